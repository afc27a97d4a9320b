use std::fmt;

use gumption::Diagnostic;
pub(crate) use gumption_link::http::Status;
use gumption_link::{Failure, http::Response};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why the editor could not do something, in words for its user.
#[derive(Debug)]
pub struct Error {
    status: Status,
    message: String,
}

/// Makes an error of a status.
pub(crate) trait Because {
    fn because(self, message: impl Into<String>) -> Error;
}

impl Because for Status {
    fn because(self, message: impl Into<String>) -> Error {
        Error { status: self, message: message.into() }
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Self {
        Self::refusal(error.status, error.message)
    }
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Status::Unprocessable.because(message)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::new(failure.to_string())
    }
}

impl From<gumption::Error> for Error {
    fn from(error: gumption::Error) -> Self {
        let errors = error.diagnostics().iter().filter(|diagnostic| diagnostic.is_error());
        Self::new(errors.take(5).map(sentence).collect::<Vec<_>>().join("\n"))
    }
}

/// A diagnostic on one line.
pub(crate) fn sentence(diagnostic: &Diagnostic) -> String {
    let line = diagnostic.position().map(|position| format!("line {}: ", position.line()));
    let help = diagnostic.help().map(|help| format!(" ({help})"));
    format!("{}{}{}", line.unwrap_or_default(), diagnostic.message(), help.unwrap_or_default())
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
