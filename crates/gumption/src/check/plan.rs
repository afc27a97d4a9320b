//! What checking makes of a tree: its nodes with subtrees expanded, each with a typed meaning.

use alloc::{boxed::Box, collections::BTreeMap, string::String, sync::Arc, vec::Vec};

use gumption_nodes::{
    Rule,
    api::{Assuming, Call, Ends, Forecast, KeyTable, Outlook},
};
use gumption_script::{diagnostic::NodeId, script::Script};

use crate::task::Input;

/// It is whole only if the purpose was to build and there are no errors.
#[derive(Default)]
pub(crate) struct Plan {
    /// The entry tree in document order, then each routine. An index here is a site.
    pub nodes: Vec<Planned>,
    /// By site.
    pub rules: Vec<Rule>,
    pub uses: Vec<Use>,
    pub scripts: Vec<Script>,
    /// As in [`Program`](crate::program::Program).
    pub ignored_settings: BTreeMap<u32, Vec<Option<Script>>>,
    /// By the site of a condition under a planner: its task with the names of its settings, and their values.
    pub questions: BTreeMap<u32, (String, Vec<Script>)>,
    pub keys: KeyTable,
    pub routines: Vec<Routine>,
    /// In order of site. They are only gathered for lints.
    pub mentions: Vec<Mention>,
}

/// A node's naming of a key.
pub(crate) struct Mention {
    pub site: u32,
    pub slot: u32,
    /// As it is written there, which for a parameter is not the key's own name.
    pub name: Arc<str>,
}

pub(crate) struct Planned {
    pub node: NodeId,
    pub parent: Option<u32>,
    /// The site after the last one under it.
    pub end: u32,
    /// Whether it is the root of a tree that something under it calls.
    pub is_called_back: bool,
    pub standing: Standing,
}

/// What a node is to the planner above it, whose site it may have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    Free,
    /// A plan goes straight through it.
    Structure(u32),
    /// A step, a test or a `set` that a plan can list.
    Item(u32),
    InStep,
}

/// One node's call of a task.
pub(crate) struct Use {
    pub node: NodeId,
    /// The index in the manifest, unless the task is unbound.
    pub task: Option<usize>,
    pub inputs: Vec<Input>,
}

/// A tree as recursive calls run it, each in a frame of its own.
pub(crate) struct Routine {
    pub root: u32,
    pub parameters: Box<[u32]>,
}

impl Plan {
    pub(crate) fn children(&self, site: u32) -> impl Iterator<Item = u32> + Clone {
        let end = self.nodes[site as usize].end;
        let within = move |child: u32| (child < end).then_some(child);
        core::iter::successors(within(site + 1), move |&child| within(self.nodes[child as usize].end))
    }

    pub(crate) fn rule(&self, site: u32) -> &Rule {
        &self.rules[site as usize]
    }

    /// Asks each node how it may end, children first. `call` knows that of tasks and scripts, and `revise` has the last word.
    pub(crate) fn forecasts<'a>(
        &self,
        assuming: Assuming,
        rule: &dyn Fn(u32) -> &'a Rule,
        call: &dyn Fn(u32, Call) -> Ends,
        revise: &dyn Fn(u32, Ends) -> Ends,
    ) -> Vec<Forecast> {
        let (mut forecasts, mut sites) = (alloc::vec![Forecast::BLANK; self.nodes.len()], Vec::new());
        for site in (0..self.nodes.len() as u32).rev() {
            sites.clear();
            sites.extend(self.children(site));
            let (plain, call) = (&|site| rule(site).plain(), &|own| call(site, own));
            let ends = rule(site).may_end(&mut Outlook {
                assuming,
                sites: &sites,
                forecasts: &mut forecasts,
                rule: plain,
                call,
            });
            forecasts[site as usize].ends = revise(site, ends);
        }
        forecasts
    }
}
