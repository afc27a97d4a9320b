//! Why a command could not do its work, in the same layout as the engine's diagnostics.

use std::{fmt, io, path::Path};

use gumption::__private::nearest;

use crate::{
    show::terminal::{BAD, BOLD, FRAME, Printable, paint},
    source::Location,
};

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) struct Error {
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
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Cause::Message(message.into(), None).into()
    }

    pub(crate) fn at(location: &Location, message: impl Into<String>) -> Self {
        Cause::Message(message.into(), Some(location.clone())).into()
    }

    pub(crate) fn unreadable(path: &Path, cause: io::Error) -> Self {
        Self::new(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn unwritable(path: &Path, cause: io::Error) -> Self {
        Self::new(format!("cannot write {}: {cause}", path.display()))
    }

    pub(crate) fn note(mut self, heading: &'static str, text: impl Into<String>) -> Self {
        self.notes.push((heading, text.into()));
        self
    }

    pub(crate) fn help(self, text: impl Into<String>) -> Self {
        self.note("help", text)
    }

    /// Names the one of `known` that `name` is likely a misspelling of. If none is close, gives the other help.
    pub(crate) fn suggest_or<'a>(
        self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
        help: impl Into<String>,
    ) -> Self {
        self.help(nearest(name, known).map_or_else(|| help.into(), |near| format!("did you mean `{near}`?")))
    }

    /// Whether the reader of the output has left, as `head` does.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        matches!(&self.cause, Cause::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { cause, notes: Vec::new() }
    }
}

impl From<gumption::Error> for Error {
    fn from(error: gumption::Error) -> Self {
        Cause::Engine(error).into()
    }
}

impl From<gumption_demos::Error> for Error {
    fn from(error: gumption_demos::Error) -> Self {
        match error {
            gumption_demos::Error::Engine(error) => error.into(),
            gumption_demos::Error::Game(why) => Self::new(why),
        }
    }
}

/// For writing only: an error in reading names its file, through [`Error::unreadable`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Cause::Output(error).into()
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
