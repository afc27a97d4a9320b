//! What the checker offers a node that reads its settings.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::any::Any;

use gumption_script::{
    diagnostic::{Diagnostic, NodeId},
    script::Script,
    value::{SettingSpec, Sort, Value, ValueType},
};

use super::{
    keys::{KeyInfo, Timer},
    step::{Amount, Span, Spread},
    task_kind::TaskKind,
};

/// One node of a tree that is being checked. Keys go by slot; scripts and calls of tasks by their index.
pub trait Reader {
    fn keyword(&self) -> &'static str;
    fn children(&self) -> usize;
    /// A child's keyword and name, either of which may be empty. `None` if the child could not be read.
    fn child(&self, index: usize) -> Option<(&'static str, &str)>;
    /// The parent's [`NodeType`](super::node_type::NodeType).
    fn parent(&self) -> Option<&dyn Any>;
    /// Whether no earlier sibling has asked with this text.
    fn is_first_with(&mut self, text: String) -> bool;

    /// Checks the settings against the node's spec.
    fn settings(&mut self) -> Option<Settings>;
    /// A setting that a child has for this node, if it has it.
    fn child_setting(&mut self, index: usize, spec: &SettingSpec) -> Option<Option<Given>>;

    /// Reports a problem at the node, or at one of its children.
    fn report(&mut self, child: Option<usize>, problem: Diagnostic);
    /// The same for a problem with what is under what. It is left out if it may only follow from a wrong indent.
    fn report_shape(&mut self, child: Option<usize>, problem: Diagnostic);
    fn report_missing(&mut self, spec: &SettingSpec);

    fn script(&mut self, given: &Given) -> u32;
    fn sort_of_script(&self, script: u32) -> Option<Sort>;
    /// Enters a setting that is read at run time in the table by which its values are fitted.
    fn live_setting(&mut self, spec: &SettingSpec) -> u32;
    fn key(&self, slot: u32) -> &KeyInfo;
    /// A key of the node's own, which no tree can name.
    fn hidden_key(&mut self, name: &str, value_type: ValueType) -> u32;
    /// Notes that the node may write a value of any type to a key.
    fn writes(&mut self, slot: u32);
    /// The word that follows its keyword: a tree, an option, a signal or a state. It may be empty.
    fn name(&self) -> &str;
    /// The key that is true in the tick that hears a signal. If it `is_queued`, each also waits until it is taken.
    fn signal(&mut self, name: &str, is_queued: bool) -> u32;
    /// The keys of a named cooldown. It reports a name that is shared in one place and not in another.
    fn timer(&mut self, name: &str, is_shared: bool) -> Option<Timer>;
    /// Notes that the node changes the agent's shared blackboard. Returns a key to give [`Layout::writes`](super::layout::Layout::writes).
    fn shares(&mut self) -> u32;
    /// The keyword and the id of the node in this tree that has the label on the node's line. It reports a missing one.
    fn labelled(&mut self) -> Option<(&'static str, NodeId)>;

    fn has_task(&self) -> bool;
    /// Checks the node's call of a task.
    fn task(&mut self) -> Option<(TaskKind, u32)>;
    /// Follows a `run` to its tree.
    fn callee(&mut self) -> Option<Callee>;
}

#[derive(Clone)]
pub enum Callee {
    /// Its root follows as the node's child. `computed` has the key and script of each argument that is an expression.
    InPlace { computed: Box<[(u32, u32)]> },
    /// The node is inside of it, and its root is the site `target`. There is a script for each parameter.
    Recursive { routine: u32, target: u32, arguments: Box<[u32]> },
    /// The same under a planner, which makes the call itself. One copy of the tree follows the `run` at the site
    /// `holder`. There is a key and a script for each parameter that does not stand for a key outside the recursion.
    Planned { holder: u32, arguments: Box<[(u32, u32)]> },
}

impl dyn Reader + '_ {
    /// Reports an error at the node.
    pub fn refuse<T>(&mut self, message: impl Into<String>) -> Option<T> {
        self.report(None, Diagnostic::error(message));
        None
    }

    /// A count, or a duration that is no range. `None` if it is not given.
    pub fn amount(&mut self, settings: &Settings, name: &str) -> Option<Amount> {
        match settings.entry(name)? {
            (_, Given::Fixed(_)) => settings.whole(name).map(Amount::Fixed),
            (spec, live) => Some(Amount::Live { script: self.script(live), setting: self.live_setting(spec) }),
        }
    }

    /// A duration or a range. `None` if it is not given.
    pub fn span(&mut self, settings: &Settings, name: &str) -> Option<Span> {
        if let Some(Value::Range(bounds)) = settings.get(name) {
            let (shortest, longest) = (whole(&bounds[0])?, whole(&bounds[1])?);
            return Some(Span { shortest: Amount::Fixed(shortest), spread: Spread(longest - shortest) });
        }
        Some(Span { shortest: self.amount(settings, name)?, spread: Spread(0) })
    }

    /// What the flags `reactive` and `memory` come to.
    pub fn is_reactive(&mut self, settings: &Settings, by_default: bool) -> Option<bool> {
        match (settings.truth("reactive"), settings.truth("memory")) {
            (Some(reactive), Some(memory)) if reactive == memory => {
                self.refuse("a node is either `reactive` or `memory`")
            }
            (reactive, memory) => Some(reactive.or(memory.map(|memory| !memory)).unwrap_or(by_default)),
        }
    }
}

/// A checked value.
#[derive(Clone)]
pub enum Given {
    Fixed(Value),
    /// It reads keys.
    Live(Script),
}

impl Given {
    pub fn fixed(&self) -> Option<&Value> {
        if let Self::Fixed(value) = self { Some(value) } else { None }
    }

    pub fn sort(&self) -> Option<Sort> {
        match self {
            Self::Fixed(value) => value.sort(),
            Self::Live(script) => script.sort,
        }
    }
}

/// A node's checked settings, by name.
pub struct Settings {
    pub specs: &'static [SettingSpec],
    /// It may be empty if none has a value.
    pub values: Vec<Option<Given>>,
}

impl Settings {
    fn entry(&self, name: &str) -> Option<(&'static SettingSpec, &Given)> {
        let (spec, given) = self.specs.iter().zip(&self.values).find(|(spec, _)| spec.name == name)?;
        Some((spec, given.as_ref()?))
    }

    pub fn given(&self, name: &str) -> Option<&Given> {
        self.entry(name).map(|(_, given)| given)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.given(name)?.fixed()
    }

    fn truth(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| *value == Value::Bool(true))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.truth(name) == Some(true)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_number()
    }

    pub fn word(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_text()
    }

    /// A count, or a duration in nanoseconds.
    pub fn whole(&self, name: &str) -> Option<u64> {
        whole(self.get(name)?)
    }

    pub fn key(&self, name: &str) -> Option<u32> {
        self.whole(name)?.try_into().ok()
    }
}

/// A count, or a duration in nanoseconds.
pub fn whole(value: &Value) -> Option<u64> {
    match *value {
        Value::Int(count) => count.try_into().ok(),
        Value::Duration(duration) => duration.as_nanos().try_into().ok(),
        _ => None,
    }
}
