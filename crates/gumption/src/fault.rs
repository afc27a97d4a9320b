use core::fmt;

use crate::{
    Place,
    diagnostic::Position,
    tree::{Node, NodeId, Tree, spelling::Quoted},
};

/// A mistake that showed only at run time. The game goes on, and the agent keeps this until it is taken.
#[derive(Clone, Debug)]
pub struct Fault {
    tree: Tree,
    node: NodeId,
    kind: FaultKind,
}

/// What went wrong in a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A scorer gave this, which is NaN or outside 0 to 1. It counted as zero.
    BadScore(f64),
    /// A tick would have taken the clock past 292 years. Its time was refused, the agent was reset, and the root failed.
    TimeOverflow,
}

impl Fault {
    pub(crate) fn new(place: Place<'_>, kind: FaultKind) -> Self {
        Self { tree: place.program.tree.clone(), node: place.node().id(), kind }
    }

    /// What went wrong.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The node at which it did.
    pub fn node(&self) -> Node<'_> {
        self.tree.node(self.node)
    }

    /// Where that node stands in its file.
    pub fn position(&self) -> Option<Position> {
        self.node().position()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = self.position() {
            write!(f, "{position}: ")?;
        }
        let node = self.node();
        match self.kind {
            FaultKind::BadScore(score) => {
                let [option, scorer] = [node.parent().unwrap_or(node), node].map(|node| Quoted('`', node.name()));
                write!(f, "option {option} got the score {score} from {scorer}, but scores are from 0 to 1")
            }
            FaultKind::TimeOverflow => f.write_str("time overflowed: the clock cannot pass 292 years"),
        }
    }
}

impl core::error::Error for Fault {}
