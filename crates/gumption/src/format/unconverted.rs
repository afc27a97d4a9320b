//! Nodes of other formats that cannot be converted. Each keeps a line of `.bt` text that has the same fault, so that
//! whoever edits the converted text sees the node and the cause.

use alloc::{format, string::String, vec};
use core::fmt::Write;

use gumption_nodes::{Kind, TaskKind};
use gumption_script::{
    diagnostic::Span,
    value::{Value, quoting::Name},
};

use crate::tree::{NodeData, Setting, spelling::TaskUse};

/// An error only for the trees that reach it, so the rest of a project stays usable.
pub(super) fn with_line(why: &str, span: Option<Span>, line: String) -> NodeData {
    let settings = vec![Setting { key: None, value: line.into(), span: None }];
    NodeData { span, settings, ..NodeData::new(Kind::Invalid, why) }
}

/// A node that has no counterpart, as its file wrote it.
pub(super) fn as_written<'a>(why: &str, name: &str, settings: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    let mut line = format!("{}", TaskUse(TaskKind::Action, name));
    for (key, value) in settings {
        _ = write!(line, " {}={value}", Name(key));
    }
    format!("{line} compat.error={}", Value::from(why))
}

/// A built-in node with text where its count or its duration belongs. Mending that value mends the line.
pub(super) fn with_bad_value(keyword: &str, setting: &str, text: &str, rest: &str) -> String {
    format!("{keyword} {setting}={}{rest}", Value::from(text))
}
