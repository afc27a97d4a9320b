//! The edits of a visual editor, as changes to the lines of one file. A line that an edit does not concern is never
//! touched, and no comment is lost but those of a deleted branch.
//!
//! ```
//! use gumption_language::edit::{Edit, File};
//!
//! let text = "tree guard\n  invert # why\n    see?\n";
//! let tree = gumption::Tree::read("guard.bt", text.as_bytes());
//! let edited = File::new("guard.bt", text, &tree, None).edit(&Edit::Unwrap { line: 2 })?;
//! assert_eq!(edited.text(), "tree guard\n  # why\n  see?\n");
//! # Ok::<(), String>(())
//! ```

mod add;
mod curve;
mod fields;
mod file;
mod form;
mod grammar;
mod keywords;
mod palette;
mod place;
mod request;
mod restructure;
mod rewrite;
mod snippet;
mod values;
mod words;

pub use self::{
    curve::CurveShape,
    file::File,
    form::{Control, Form, Renamed, Row},
    palette::{Entry, Neighbour, catalog, neighbours},
    request::{Edit, Field, NewNode, Result, Side, Way},
    rewrite::{Edited, Line},
};

impl File<'_> {
    /// The file after an edit, or why that cannot be made.
    pub fn edit(&self, edit: &Edit) -> Result<Edited> {
        let rewrite = match edit {
            Edit::Add { node, line, side } => self.add(node, line.map(|line| self.branch(line)).transpose()?, *side),
            Edit::Duplicate { lines } => self.duplicate(&self.selection(lines)?),
            Edit::Replace { line, node } => self.replace(self.branch(*line)?, node),
            Edit::Connect { line, state } => {
                self.connect(self.branch(*line)?, state.map(|state| self.branch(state)).transpose()?)
            }
            Edit::Retarget { line, state } => self.retarget(self.branch(*line)?, self.branch(*state)?),
            Edit::Move { lines, line, side } => self.drop(&self.selection(lines)?, self.branch(*line)?, *side),
            Edit::Nudge { lines, way } => self.nudge(&self.selection(lines)?, *way),
            Edit::Remove { lines } => Ok(self.remove(&self.selection(lines)?)),
            Edit::Wrap { lines, node } => self.wrap(&self.selection(lines)?, node),
            Edit::Unwrap { line } => self.unwrap(self.branch(*line)?),
            Edit::Set { line, changes } => self.set(self.branch(*line)?, changes),
        };
        let edited = rewrite?.finish();
        let is_unmoved = || edited.lines.iter().zip(1..).all(|(line, at)| line.from == Some(at) && !line.is_changed);
        match edit {
            Edit::Move { .. } | Edit::Nudge { .. } if is_unmoved() => Err(place::THERE_ALREADY.into()),
            _ => Ok(edited),
        }
    }
}
