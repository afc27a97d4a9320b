//! The text of a file, however an editor saved it, and places in it.

use std::{fmt, fs::File, io::Read, path::Path, rc::Rc};

use gumption::__private::{decode_text, normalize_text};

use crate::{
    error::{Error, Result},
    style::{BAD, FRAME, Printable, paint, width},
};

/// The same limit as a tree file has.
const MOST_MEGABYTES: u64 = 64;

/// Characters shown on each side of a place. Minified JSON is one very long line.
const SHOWN: usize = 50;

pub struct Source {
    name: String,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Rc<Self>> {
        let (name, limit) = (path.display().to_string(), MOST_MEGABYTES << 20);
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::unreadable(path, error))?;
        if bytes.len() as u64 > limit {
            return Err(Error::new(format!("{name} is larger than the file size limit of {MOST_MEGABYTES} MB")));
        }
        match decode_text(&bytes) {
            (text, _, true) => Ok(Self::of(&name, normalize_text(&text))),
            _ => Err(Error::new(format!("{name} is not UTF-8 or UTF-16 text")).help("save it as UTF-8")),
        }
    }

    pub fn of(name: &str, text: String) -> Rc<Self> {
        Rc::new(Self { name: name.into(), text })
    }

    /// The place that is this many bytes into the text.
    pub fn at(self: &Rc<Self>, offset: usize) -> Location {
        Location { source: Rc::clone(self), offset: self.text.floor_char_boundary(offset) }
    }
}

/// A place in a file. It prints as `file:line:column`, above the line with a mark under it.
#[derive(Clone)]
pub struct Location {
    source: Rc<Source>,
    offset: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (above, below) = self.source.text.split_at(self.offset);
        let before = above.rsplit('\n').next().unwrap_or_default();
        let after = below.lines().next().unwrap_or_default();
        let (line, column) = (above.matches('\n').count() + 1, before.chars().count() + 1);

        let before = match before.char_indices().nth_back(SHOWN) {
            Some((cut, _)) => format!("...{}", Printable(&before[cut..])),
            None => Printable(before).to_string(),
        };
        let after = match after.char_indices().nth(SHOWN) {
            Some((cut, _)) => format!("{}...", Printable(&after[..cut])),
            None => Printable(after).to_string(),
        };
        let (margin, bar) = (" ".repeat(line.to_string().len()), paint(FRAME, "|"));
        writeln!(f, "{margin}{} {}:{line}:{column}", paint(FRAME, "-->"), Printable(&self.source.name))?;
        writeln!(f, "{} {bar} {before}{after}", paint(FRAME, line))?;
        write!(f, "{margin} {bar} {}{}", " ".repeat(width(&before)), paint(BAD.bold(), "^"))
    }
}
