//! Names for the keys of subtrees, which tasks reach only through their settings, and for those of shared cooldowns.

use alloc::{collections::BTreeMap, format, string::String};

use gumption_nodes::Kind;
use gumption_script::value::{FromValue, Value};

use crate::{behavior::Behavior, blackboard::Output, program::Program, task::Tasks};

impl<T: Tasks> Behavior<T> {
    /// A subtree's own key as a replay's [`Input`](super::Input) names it, for a stand-in task to write.
    ///
    /// `travel.path` is `$path` in the first `run travel`, in document order, and `travel#2.path` is that in the second.
    #[doc(hidden)]
    pub fn subtree_key(&self, name: &str) -> Option<Output<Value>> {
        let program = &self.engine().program;
        let calls = call_names(program);
        let is_named = |&slot: &usize| {
            let key = &program.keys.keys[slot];
            key.owner.and_then(|owner| calls.get(&owner)).is_some_and(|call| name == format!("{call}.{}", key.name))
        };
        Output::from_value(Value::Int((0..program.keys.keys.len()).find(is_named)? as i64))
    }

    /// The same for the keys in which a replay is told that other agents have used a shared cooldown.
    #[doc(hidden)]
    pub fn cooldown_key(&self, name: &str) -> Option<Output<Value>> {
        let keys = &self.engine().program.keys;
        let mut slots = keys.timers.values().filter_map(|timer| Some([timer.last_used, timer.offset?])).flatten();
        Output::from_value(Value::Int(slots.find(|&slot| &*keys.keys[slot as usize].name == name)?.into()))
    }
}

/// By the site that owns a call's keys: its `run` node, or for recursive calls, which come last, the root of their tree.
pub(super) fn call_names(program: &Program) -> BTreeMap<u32, String> {
    let tree = &program.tree;
    let runs = (0..).zip(&program.sites).map(|(index, site)| (index, tree.node(site.node), site.end > index + 1));
    let runs = runs.filter(|(_, node, has_body)| node.kind() == Kind::Run && *has_body);
    let routines = program.routines.iter().filter_map(|routine| {
        let subtree = tree.subtrees().find(|subtree| subtree.root().id() == program.site(routine.root).node)?;
        Some((routine.root, subtree.name()))
    });
    let mut counts = BTreeMap::<&str, u32>::new();
    let numbered = |(site, name)| match *counts.entry(name).and_modify(|count| *count += 1).or_insert(1) {
        1 => (site, String::from(name)),
        count => (site, format!("{name}#{count}")),
    };
    runs.map(|(site, node, _)| (site, node.name())).chain(routines).map(numbered).collect()
}
