//! What a diagnostic advises, as data from which an editor makes the edit.

use alloc::string::String;

/// One way to mend what a diagnostic reports. Names are bare: they have no quotes, `$` or `@`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    /// This `.bt` text takes the place of what the diagnostic marks.
    Replace(String),
    /// The marked setting is removed.
    RemoveSetting,
    /// The marked setting gets this value, which is `.bt` text.
    SetValue(String),
    /// A word or a text on the line is misspelt.
    Respell { written: String, meant: String },
    /// A `$key` on the line is misspelt.
    RespellKey { written: String, meant: String },
    /// The node gets this setting, with a value to start from, which is `.bt` text.
    AddSetting { name: String, value: String },
    /// The node's title was meant as the value of this setting.
    TitleToSetting(String),
    /// The node's tree gets a `key` line.
    DeclareKey { name: String, is_global: bool },
    /// The tree that is called has to come from somewhere.
    ProvideTree(String),
    /// The nearest `states` gets this state.
    AddState(String),
    /// The node's children go under a `sequence`.
    GroupChildren,
    /// The node and its children become siblings under a `sequence`.
    FlattenChildren,
    /// The node's parent gets this flag, `reactive` or `memory`, in place of the other.
    SetParentMode(&'static str),
    /// The node is removed, with its branch.
    RemoveBranch,
    /// The node's tree is removed.
    RemoveTree,
}
