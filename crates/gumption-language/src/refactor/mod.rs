//! Changes across files that keep the behaviour. Where one could not, it is refused with the reason.

mod arguments;
mod branch;
mod extract;
mod inline;
mod inline_keys;
mod rename;
mod spelling;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use gumption::Tree;

use crate::{
    change::{Change, Refusal, TextEdit},
    project::Project,
    syntax::Syntax,
};

type Result<T> = std::result::Result<T, Refusal>;

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Refusal(why.into()))
}

/// `guard.bt:12`
fn place(path: &Path, line: usize) -> String {
    format!("{}:{}", path.file_name().unwrap_or_default().display(), line + 1)
}

impl Project {
    fn editable(&self, path: &Path) -> Result<&Syntax> {
        let name = path.file_name().unwrap_or_default().display();
        match self.syntax(path) {
            Some(_) if self.is_converted(path) => refuse(format!("{name} would have to change, and is not `.bt` text")),
            Some(syntax) => Ok(syntax),
            None => refuse(format!("{name} is not in the project")),
        }
    }

    /// Puts the edits in order, and has the checker look for what no rule foresaw: they may add no error.
    fn checked(&self, mut change: Change) -> Result<Change> {
        let mut texts = BTreeMap::new();
        for (path, edits) in &mut change.files {
            edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
            texts.insert(&**path, TextEdit::apply(edits, self.editable(path)?.text()));
        }
        // A check covers all that a file uses, so the topmost files are enough.
        let users: BTreeSet<_> = texts.keys().flat_map(|path| self.with_users(path)).collect();
        for top in users.into_iter().filter(|path| self.with_users(path).is_subset(&self.with_used(path))) {
            let (before, after) = (self.errors(top, &self.tree(top)), self.errors(top, &self.tree_with(top, &texts)));
            if after.len() > before.len() {
                let new = after.iter().find(|error| !before.contains(error)).unwrap_or(&after[0]);
                return refuse(format!("that would make an error: {new}"));
            }
        }
        Ok(change)
    }

    fn errors(&self, path: &Path, tree: &Tree) -> Vec<String> {
        let Err(error) = tree.check(self.manifest_for(path)) else { return Vec::new() };
        error.diagnostics().iter().filter(|found| found.is_error()).map(|found| found.message().into()).collect()
    }
}
