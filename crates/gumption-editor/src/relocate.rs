//! Paths from one file to another, and `use` lines that still lead to their files from another folder.

use std::path::{Path, PathBuf};

use gumption::{__private::without_dots, Value};
use gumption_language::{
    Syntax, TextEdit, relative,
    syntax::{LineKind, Role},
};

use crate::error::{Error, Result};

/// The text of the file `from`, as the file `to` must have it.
pub(crate) fn moved(text: &str, from: &Path, to: &Path) -> Result<String> {
    let (syntax, mut edits) = (Syntax::new(text), Vec::new());
    for line in syntax.lines().iter().filter(|line| line.kind == LineKind::Use) {
        let Some(part) = line.part(Role::Argument) else { continue };
        let Some(Value::Text(written)) = syntax.value(part) else { continue };
        let written = PathBuf::from(written.replace('\\', "/"));
        let used = without_dots(&from.with_file_name("").join(&written));
        if used == to && from != to {
            return Err(Error::new(format!(
                "the tree uses {}, so it cannot take that file's place",
                written.display()
            )));
        }
        if written.is_relative() && from.parent() != to.parent() {
            edits.push(TextEdit::new(part.range.clone(), Value::from(path_between(to, &used)?).to_string()));
        }
    }
    Ok(TextEdit::apply(&edits, text))
}

/// How the file `from` names the file `to`.
pub(crate) fn path_between(from: &Path, to: &Path) -> Result<String> {
    relative(from, to).ok_or_else(|| Error::new(format!("no path to {} can be written in that file", to.display())))
}
