//! What an editor can ask for. A node goes by the number of its line, counted from 1.

use serde::{Deserialize, Serialize};

/// The error says why an edit cannot be made, in words for the user.
pub type Result<T> = std::result::Result<T, String>;

/// One step to undo.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Edit {
    /// Adds on that side of `line`, or as near as it can stand. With no line, it goes into the first tree.
    Add { node: NewNode, line: Option<usize>, side: Side },
    /// Adds a copy after the last of them.
    Duplicate { lines: Vec<usize> },
    /// Puts another node in its place, over the same children and with the same notes.
    Replace { line: usize, node: NewNode },
    /// Adds a `to` line to a state or to `states`. With no `state` to lead to, it adds one.
    Connect { line: usize, state: Option<usize> },
    /// Has a `to` line lead to another state.
    Retarget { line: usize, state: usize },
    /// Moves `lines` to that side of `line`, or as near as they can stand.
    Move { lines: Vec<usize>, line: usize, side: Side },
    /// Moves siblings by one step.
    Nudge { lines: Vec<usize>, way: Way },
    /// Deletes branches with their own comments.
    Remove { lines: Vec<usize> },
    /// Puts one new node over siblings, where the first of them is.
    Wrap { lines: Vec<usize>, node: NewNode },
    /// Takes a node away, and puts its children in its place.
    Unwrap { line: usize },
    /// Fills fields, in order, with what a user typed. Empty text clears one.
    Set { line: usize, changes: Vec<(Field, String)> },
}

/// What was typed, picked or pasted.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct NewNode {
    /// `.bt` text. A line with no line end gets the children and the names that it needs.
    pub text: String,
    /// To put after the first word: `?` or `!`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<char>,
    /// A file that it needs, as a `use` line names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needs: Option<String>,
}

impl From<&str> for NewNode {
    fn from(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Where something goes, by another node.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    /// As its last child.
    Inside,
    /// As the sibling above it.
    Before,
    /// As the sibling below it.
    After,
}

/// The direction of a step.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Way {
    /// Past the sibling above.
    Up,
    /// Past the sibling below.
    Down,
    /// To after the parent.
    Out,
    /// Into the sibling above.
    In,
}

/// Something about a node that a user can type.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Field {
    /// All of its line.
    Line,
    /// The task that it calls.
    Task,
    /// The name, value or expression after its keyword.
    Argument,
    /// `reactive` or `memory`.
    Mode,
    /// The setting or the `meta.` property of this name.
    Setting(String),
    /// The default of this parameter of a tree.
    Default(String),
    /// A word that no setting accounts for, counted from the head.
    Word(usize),
    /// A setting or a parameter to add.
    More,
    /// Its title.
    Title,
    /// The label on its line.
    Label,
    /// Its `##` lines.
    Description,
}
