//! Names the parts of a program by the tree's nodes, so that a save does not depend on how they are numbered.

use alloc::{borrow::Cow, collections::BTreeMap, string::String, vec::Vec};

use gumption_nodes::api::{KeyTable, Role};
use gumption_script::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

use super::parts::{NONE, Op, Pc, Site, SiteState};

/// A point in a node's run: its site, the name that the node gives the point, and how many of that name come before.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Position(pub u32, pub Cow<'static, str>, pub u32);

/// Tells apart the ops by which one site can be a leaf.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LeafKind {
    Usual,
    Yield,
    /// It stands for a branch that it lacks, or for one in another lane.
    StandIn,
}

impl LeafKind {
    pub(crate) fn of(op: &Op) -> Self {
        match op.role {
            Role::Yield => Self::Yield,
            _ if op.own_listener().is_some() => Self::StandIn,
            _ => Self::Usual,
        }
    }
}

pub(crate) struct Names {
    /// By op.
    pub positions: Vec<Position>,
    pub ops: BTreeMap<Position, Pc>,
    /// The ops by which a site can be a lane's leaf.
    pub leaves: BTreeMap<(u32, LeafKind), Pc>,
    /// By its site and its name: a state, a scratch state or both, among the program's.
    pub states: BTreeMap<(u32, Cow<'static, str>), [u32; 2]>,
    /// The sites of the custom nodes whose tasks have a state.
    pub customs: Vec<u32>,
    /// The slot of each key, by its owner and its name.
    pub keys: BTreeMap<(Option<u32>, String), u32>,
    /// The part of the tree that runs, as bytecode; or why it cannot be written.
    pub bytecode: Result<Vec<u8>, Diagnostic>,
}

impl Names {
    pub(super) fn new(
        ops: &[Op],
        op_names: &[&'static str],
        sites: &[Site],
        states: [&[SiteState]; 2],
        keys: &KeyTable,
        bytecode: Result<Vec<u8>, Diagnostic>,
    ) -> Self {
        let mut counts = BTreeMap::new();
        let position = |(op, &name): (&Op, &&'static str)| {
            let count = counts.entry((op.site, name)).or_insert(0);
            *count += 1;
            Position(op.site, name.into(), *count - 1)
        };
        let positions: Vec<_> = ops.iter().zip(op_names).map(position).collect();
        let listeners = sites.iter().map(|site| site.scope.listener).filter(|&listener| listener != 0);
        let leaves = (0..).zip(ops).filter(|(_, op)| op.role.is_leaf()).map(|(pc, _)| pc).chain(listeners);
        let leaf = |pc: Pc| ((ops[pc as usize].site, LeafKind::of(&ops[pc as usize])), pc);
        let mut by_name = BTreeMap::new();
        for (list, states) in states.into_iter().enumerate() {
            for (index, state) in (0..).zip(states) {
                by_name.entry((state.site, state.name.into())).or_insert([NONE; 2])[list] = index;
            }
        }
        Self {
            states: by_name,
            customs: (0..)
                .zip(sites)
                .filter(|(_, site)| site.task.is_none() && site.call != NONE && site.cell != NONE)
                .map(|(site, _)| site)
                .collect(),
            ops: positions.iter().cloned().zip(0..).collect(),
            positions,
            leaves: leaves.map(leaf).collect(),
            keys: keys.keys.iter().map(|key| (key.owner, String::from(&*key.name))).zip(0..).collect(),
            bytecode,
        }
    }
}
