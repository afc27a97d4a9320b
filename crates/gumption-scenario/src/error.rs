//! Why a command or a scenario could not do its work, in the same layout as the engine's diagnostics.

use std::{fmt, io, iter::successors, path::Path};

use gumption::__private::nearest;

use crate::{
    source::Location,
    style::{BAD, BOLD, FRAME, Printable, paint},
};

pub type Result<T> = std::result::Result<T, Error>;

pub struct Error {
    cause: Cause,
    /// Lines to show under it, each with its heading.
    notes: Vec<(&'static str, String)>,
}

enum Cause {
    Message(String, Option<Location>),
    Engine(gumption::Error),
    Output(io::Error),
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Cause::Message(message.into(), None).into()
    }

    pub fn at(location: &Location, message: impl Into<String>) -> Self {
        Cause::Message(message.into(), Some(location.clone())).into()
    }

    /// A tick did not do what a scenario expects.
    pub(crate) fn difference(location: &Location, tick: usize, what: &str, expected: String, actual: String) -> Self {
        Self::at(location, format!("tick {tick} differs in {what}")).note("expected", expected).note("  actual", actual)
    }

    pub fn unreadable(path: &Path, cause: io::Error) -> Self {
        Self::new(format!("cannot read {}: {cause}", path.display()))
    }

    pub fn unwritable(path: &Path, cause: io::Error) -> Self {
        Self::new(format!("cannot write {}: {cause}", path.display()))
    }

    pub fn note(mut self, heading: &'static str, text: impl Into<String>) -> Self {
        self.notes.push((heading, text.into()));
        self
    }

    pub fn help(self, text: impl Into<String>) -> Self {
        self.note("help", text)
    }

    /// Names the one of `known` that `name` is likely a misspelling of. If none is close, gives the other help.
    pub fn suggest_or<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>, help: impl Into<String>) -> Self {
        self.help(nearest(name, known).map_or_else(|| help.into(), |near| format!("did you mean `{near}`?")))
    }

    /// Whether the reader of the output has left, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(&self.cause, Cause::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { cause, notes: Vec::new() }
    }
}

/// An [`io::Error`] is taken for one in writing. One in reading names its file, through [`Error::unreadable`].
impl<E: std::error::Error + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        let error: &dyn std::error::Error = &error;
        let engine = successors(Some(error), |&error| error.source()).find_map(|error| error.downcast_ref());
        match (engine, error.downcast_ref::<io::Error>()) {
            (Some(engine), _) => Cause::Engine(gumption::Error::clone(engine)),
            (None, Some(output)) => Cause::Output(io::Error::new(output.kind(), output.to_string())),
            (None, None) => Cause::Message(error.to_string(), None),
        }
        .into()
    }
}

/// Always in colour, which the output streams strip where it is not wanted.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = paint(BAD.bold(), "error");
        match &self.cause {
            Cause::Engine(error) => write!(f, "{error:#}")?,
            Cause::Output(error) => write!(f, "{word}: cannot write the output: {error}")?,
            Cause::Message(message, location) => {
                write!(f, "{word}: {}", paint(BOLD, Printable(message)))?;
                if let Some(location) = location {
                    write!(f, "\n{location}")?;
                }
            }
        }
        for (heading, text) in &self.notes {
            write!(f, "\n  {} {}: {}", paint(FRAME, "="), paint(BOLD, heading), Printable(text))?;
        }
        Ok(())
    }
}
