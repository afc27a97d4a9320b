//! Trees written in Rust.

use alloc::{string::String, vec::Vec};
use core::{fmt, time::Duration};

use gumption_nodes::Kind;
use gumption_script::value::Value;

use super::node::NodeData;

/// A node and all that is under it, on its way into a [`Tree`](crate::Tree).
///
/// Settings have the names they have in a `.bt` file, and are checked when a behavior is built.
///
/// ```
/// use gumption::{Branch, Kind, Tree};
/// use std::time::Duration;
///
/// let tree = Tree::new(Branch::selector([
///     Branch::sequence([Branch::condition("can_see").with("range", 4), Branch::action("chase")]).label("hunt"),
///     Branch::new(Kind::Repeat).with("count", 3).child(Branch::wait(Duration::from_secs(2))),
/// ]));
/// assert_eq!(tree.nodes().count(), 6);
/// ```
#[must_use]
pub struct Branch {
    node: NodeData,
    children: Vec<Branch>,
}

impl Branch {
    /// A node of any kind that needs no name.
    pub fn new(kind: Kind) -> Self {
        Self::named(kind, "")
    }

    /// A node that names something: a task, a scorer, an option or a tree to run.
    pub fn named(kind: Kind, name: &str) -> Self {
        Self { node: NodeData::new(kind, name), children: Vec::new() }
    }

    /// A `sequence` of these children.
    pub fn sequence(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::Sequence).children(children)
    }

    /// A `selector` of these children.
    pub fn selector(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::Selector).children(children)
    }

    /// The condition `name?`.
    pub fn condition(name: &str) -> Self {
        Self::named(Kind::Condition, name)
    }

    /// The instant `name!`.
    pub fn instant(name: &str) -> Self {
        Self::named(Kind::Instant, name)
    }

    /// The action `name`.
    pub fn action(name: &str) -> Self {
        Self::named(Kind::Action, name)
    }

    /// A `wait` of this length.
    pub fn wait(duration: Duration) -> Self {
        Self::new(Kind::Wait).with("duration", duration)
    }

    /// `check EXPRESSION`
    pub fn check(expression: &str) -> Self {
        Self::new(Kind::Check).with("expression", Value::Expression(expression.into()))
    }

    /// `set ASSIGNMENTS`
    pub fn set(assignments: &str) -> Self {
        Self::new(Kind::Set).with("expression", Value::Expression(assignments.into()))
    }

    /// `effect ASSIGNMENTS`, which needs a child.
    pub fn effect(assignments: &str) -> Self {
        Self::new(Kind::Effect).with("expression", Value::Expression(assignments.into()))
    }

    /// `achieve GOAL`, which needs children.
    pub fn achieve(goal: &str) -> Self {
        Self::new(Kind::Achieve).with("expression", Value::Expression(goal.into()))
    }

    /// The declaration `key $name`, for [`Tree::add_key`](crate::Tree::add_key).
    pub fn key(name: &str) -> Self {
        Self::new(Kind::Key).with("key", Value::Key(name.into()))
    }

    /// Adds a child.
    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    /// Adds children.
    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Gives a setting. A flag word is a setting too: `with("reactive", true)`.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.node.set(String::from(key), value);
        self
    }

    /// Gives the `@label`, without the `@`.
    pub fn label(mut self, label: &str) -> Self {
        self.node.notes_mut().label = Some(label.into());
        self
    }

    /// Gives the title.
    pub fn title(mut self, title: &str) -> Self {
        self.node.notes_mut().title = Some(title.into());
        self
    }

    /// Gives the description.
    pub fn description(mut self, description: &str) -> Self {
        self.node.notes_mut().description = Some(description.into());
        self
    }

    /// Gives a free property.
    pub fn property(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.node.notes_mut().set_property(key, value.into());
        self
    }

    pub(super) fn into_parts(mut self) -> (NodeData, Vec<Self>) {
        let node = core::mem::replace(&mut self.node, NodeData::new(Kind::Invalid, ""));
        (node, core::mem::take(&mut self.children))
    }
}

/// The derived drop would recurse, and a deep branch would overflow a small stack.
impl Drop for Branch {
    fn drop(&mut self) {
        while let Some(mut child) = self.children.pop() {
            self.children.append(&mut child.children);
        }
    }
}

impl fmt::Debug for Branch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Branch").field("kind", &self.node.kind).field("name", &self.node.name).finish_non_exhaustive()
    }
}
