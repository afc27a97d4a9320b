//! The outline of a program or of a subtree, which is all that pairing looks at.

use alloc::vec::Vec;

use crate::{
    program::{NONE, Program},
    tree::{Node, Subtree},
};

/// Nodes in document order.
pub(super) struct Shape<'a> {
    pub sites: Vec<Site<'a>>,
}

pub(super) struct Site<'a> {
    pub node: Node<'a>,
    pub parent: u32,
    /// The first site after its branch.
    end: u32,
}

impl<'a> Shape<'a> {
    pub(super) fn of_program(program: &'a Program) -> Self {
        let site = |site: &crate::program::Site| Site {
            node: program.tree.node(site.node),
            parent: site.parent,
            end: site.end,
        };
        Self { sites: program.sites.iter().map(site).collect() }
    }

    pub(super) fn of_subtree(subtree: Subtree<'a>) -> Self {
        let (mut sites, mut pending) = (Vec::new(), alloc::vec![(subtree.root(), NONE)]);
        while let Some((node, parent)) = pending.pop() {
            let index = sites.len() as u32;
            sites.push(Site { node, parent, end: index + 1 });
            pending.extend(node.children().rev().map(|child| (child, index)));
        }
        for index in (1..sites.len()).rev() {
            let Site { parent, end, .. } = sites[index];
            sites[parent as usize].end = sites[parent as usize].end.max(end);
        }
        Self { sites }
    }

    pub(super) fn end(&self, site: u32) -> u32 {
        self.sites[site as usize].end
    }

    pub(super) fn children(&self, site: u32) -> impl Iterator<Item = u32> + Clone {
        let within = move |child: u32| (child < self.end(site)).then_some(child);
        core::iter::successors(within(site + 1), move |&child| within(self.end(child)))
    }
}
