use alloc::{string::String, vec::Vec};
use core::fmt;

use gumption_script::diagnostic::NodeId;

/// A few lines that answer "why?". It prints as those lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation(Vec<(NodeId, String)>);

impl Explanation {
    /// Each line, after the node that it is about. A task's reason for failing is in it as the task gave it.
    pub fn lines(&self) -> impl Iterator<Item = (NodeId, &str)> {
        self.0.iter().map(|(node, line)| (*node, line.as_str()))
    }

    /// Recursion, and subtrees that run at several places, would say the same many times.
    pub(super) fn add(&mut self, node: NodeId, line: String) {
        if self.0.iter().all(|(_, known)| *known != line) {
            self.0.push((node, line));
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines().map(|(_, line)| line).collect::<Vec<_>>().join("\n"))
    }
}
