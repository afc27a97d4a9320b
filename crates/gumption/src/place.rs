use alloc::vec::Vec;
use core::fmt;

use gumption_nodes::Kind;
use gumption_script::value::quoting::Name;

use crate::{
    program::{NONE, Program},
    tree::Node,
};

/// A node at one place in a behavior. A subtree's node has a place for each `run` that leads to it.
///
/// It prints as its path from the root, such as `selector/@rounds/wait[1]`: each step is a label,
/// the name of a state, or another node's name with its index among its siblings.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub(crate) program: &'a Program,
    pub(crate) site: u32,
}

impl<'a> Place<'a> {
    /// The node, in the behavior's [`Tree`](crate::Tree).
    pub fn node(self) -> Node<'a> {
        self.program.tree.node(self.program.site(self.site).node)
    }

    /// The place above it. Above a subtree's root is the `run` node.
    pub fn parent(self) -> Option<Self> {
        let site = self.program.site(self.site).parent;
        (site != NONE).then_some(Self { site, ..self })
    }

    /// The places from the root down to this one.
    pub fn path(self) -> Vec<Self> {
        let mut path: Vec<_> = core::iter::successors(Some(self), |place| place.parent()).collect();
        path.reverse();
        path
    }
}

impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.program, other.program) && self.site == other.site
    }
}

impl Eq for Place<'_> {}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, place) in self.path().into_iter().enumerate() {
            if depth > 0 {
                f.write_str("/")?;
            }
            let node = place.node();
            match (node.label(), node.parent().map(|_| self.program.site(place.site).index)) {
                (Some(label), _) => write!(f, "@{}", Name(label))?,
                _ if let (Kind::State, Some(state)) = (node.kind(), node.subject()) => Name(state).fmt(f)?,
                (None, Some(index)) => write!(f, "{}[{index}]", Name(node.name()))?,
                (None, None) => Name(node.name()).fmt(f)?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
