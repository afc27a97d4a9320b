//! Why a request was refused.

use gumption::{Diagnostic, Error, KeyError, TimeScaleError, utility::SelectorError};
use gumption_host::Busy;

/// A script raises it as an error.
#[derive(Debug)]
pub struct Failure {
    /// All of it, as text.
    pub message: String,
    /// The mistakes in a tree, if that is the cause.
    pub(crate) problems: Vec<Diagnostic>,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), problems: error.diagnostics().into() }
    }
}

macro_rules! from_text {
    ($($Cause:ty),+) => {$(
        impl From<$Cause> for Failure {
            fn from(cause: $Cause) -> Self {
                Self { message: cause.to_string(), problems: Vec::new() }
            }
        }
    )+};
}

from_text!(String, &str, Busy, KeyError, SelectorError, TimeScaleError, std::io::Error);
