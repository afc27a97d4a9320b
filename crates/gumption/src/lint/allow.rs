//! `meta.allow`

use alloc::vec::Vec;
use core::ops::BitOr;

use gumption_script::{
    diagnostic::{ALLOW, Lint, NodeId},
    value::Value,
};

use crate::tree::{Subtree, Tree};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LintSet(u32);

const _: () = assert!(Lint::ALL.len() <= u32::BITS as usize);

impl LintSet {
    pub(super) fn with(self, lint: Lint) -> Self {
        Self(self.0 | 1 << lint as u32)
    }

    pub(super) fn has(self, lint: Lint) -> bool {
        self.0 & 1 << lint as u32 != 0
    }

    fn with_listed<'a>(self, properties: impl Iterator<Item = (&'a str, &'a Value)>) -> Self {
        listed(properties).flatten().filter_map(Lint::named).fold(self, Self::with)
    }
}

impl BitOr for LintSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What each node allows, by its own word or that of anything above it in its tree.
pub(super) struct Allowances {
    everywhere: LintSet,
    by_node: Vec<LintSet>,
}

impl Allowances {
    pub(super) fn new(tree: &Tree, everywhere: LintSet) -> Self {
        let mut this = Self { everywhere, by_node: alloc::vec![everywhere; tree.data().nodes.len()] };
        for subtree in tree.subtrees() {
            let top = this.of_tree(subtree);
            for node in subtree.root().descendants() {
                let above = node.parent().map_or(top, |parent| this.at(parent.id()));
                this.by_node[node.id().index()] = above.with_listed(node.properties());
            }
        }
        this
    }

    pub(super) fn at(&self, node: NodeId) -> LintSet {
        self.by_node[node.index()]
    }

    pub(super) fn of_tree(&self, subtree: Subtree<'_>) -> LintSet {
        self.everywhere.with_listed(subtree.properties())
    }
}

/// Each name that is allowed, or else a value that is no text.
pub(super) fn listed<'a>(
    properties: impl Iterator<Item = (&'a str, &'a Value)>,
) -> impl Iterator<Item = Result<&'a str, &'a Value>> {
    properties.filter(|&(key, _)| key == ALLOW).flat_map(|(_, value)| {
        let names = value.as_text().unwrap_or_default().split([' ', ',']).filter(|name| !name.is_empty());
        names.map(Ok).chain(value.as_text().is_none().then_some(Err(value)))
    })
}
