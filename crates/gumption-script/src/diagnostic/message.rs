//! A diagnostic, and the error that lists them.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::{fmt, str::FromStr};

use super::{
    fix::Fix,
    lint::{Lint, Severity},
    node_id::NodeId,
    source::Position,
    text::Excerpt,
};

/// One error, warning or hint.
///
/// `{}` prints it with the line it is about; `{:#}` does so in terminal colours.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    severity: Severity,
    lint: Option<Lint>,
    node: Option<NodeId>,
    /// The `<variable>` whose lack of a value it reports.
    variable: Option<String>,
    message: String,
    help: Option<String>,
    fixes: Vec<Fix>,
    position: Option<Position>,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            severity,
            lint: None,
            node: None,
            variable: None,
            message,
            help: None,
            fixes: Vec::new(),
            position: None,
        }))
    }

    #[doc(hidden)]
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    #[doc(hidden)]
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    #[doc(hidden)]
    pub fn unresolved(variable: &str) -> Self {
        let mut error = Self::error(alloc::format!("the variable `<{variable}>` has no value"));
        error.0.variable = Some(variable.into());
        error
    }

    /// The name of the `<variable>` that has no value, if that is what is wrong.
    #[doc(hidden)]
    pub fn unresolved_variable(&self) -> Option<&str> {
        self.0.variable.as_deref()
    }

    #[doc(hidden)]
    pub fn error_if(mut self, is_error: bool) -> Self {
        self.0.severity = if is_error { Severity::Error } else { Severity::Warning };
        self
    }

    #[doc(hidden)]
    pub fn named(mut self, lint: Lint) -> Self {
        self.0.lint = Some(lint);
        self
    }

    #[doc(hidden)]
    pub fn on(mut self, node: NodeId) -> Self {
        self.0.node = Some(node);
        self
    }

    #[doc(hidden)]
    pub fn at(mut self, position: impl Into<Option<Position>>) -> Self {
        self.0.position = position.into();
        self
    }

    /// Adds help, unless there is some already.
    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help.get_or_insert_with(|| help.into());
        self
    }

    #[doc(hidden)]
    pub fn suggesting(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.with_help(alloc::format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Suggests `meant` in place of a word on the line, and offers that as a fix.
    #[doc(hidden)]
    pub fn correcting(self, written: &str, meant: Option<&str>) -> Self {
        self.suggesting(meant)
            .with_fixes(meant.map(|meant| Fix::Respell { written: written.into(), meant: meant.into() }))
    }

    #[doc(hidden)]
    pub fn with_fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.0.fixes.extend(fixes);
        self
    }

    /// The ways to mend it, the likeliest first.
    #[doc(hidden)]
    pub fn fixes(&self) -> &[Fix] {
        &self.0.fixes
    }

    /// Whether this stops the tree from being used.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The lint by whose name it can be allowed. Only a `Linter`'s diagnostics have one.
    pub fn lint(&self) -> Option<Lint> {
        self.0.lint
    }

    /// What is wrong. Unlike the printed diagnostic, it may hold control characters from the file.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The node that it is about, if that is known. For a whole subtree it is the root.
    pub fn node(&self) -> Option<NodeId> {
        self.0.node
    }

    /// Where it is. Trees built in code have no positions.
    pub fn position(&self) -> Option<&Position> {
        self.0.position.as_ref()
    }
}

/// Everything that is wrong with a file or a tree, in file order.
///
/// `{}` and `{:?}` print each [`Diagnostic`]; `{:#}` does so in terminal colours.
#[derive(Clone)]
pub struct Error {
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// At least one error, and the warnings found with it.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: alloc::vec![diagnostic] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            if index > 0 {
                f.write_str("\n\n")?;
            }
            fmt::Display::fmt(diagnostic, f)?;
        }
        Ok(())
    }
}

/// `unwrap` and `?` in `main` print with `Debug`, and should be as readable as `Display`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl core::error::Error for Error {}

impl FromStr for Lint {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let unknown = || Diagnostic::error(format!("there is no lint `{}`", Excerpt(name)));
        Self::named(name).ok_or_else(|| unknown().with_help(Self::help_for_unknown(name)).into())
    }
}
