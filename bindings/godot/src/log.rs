//! Shows problems in Godot's output, at their lines in a tree.

use godot::global::{PrintLevel, PrintRecord, PrintSource, print_custom};
use gumption::{Diagnostic, Position};

use crate::files;

pub(crate) fn error(message: &str) {
    print(PrintLevel::Error, message, None);
}

pub(crate) fn warning(message: &str) {
    print(PrintLevel::Warn, message, None);
}

pub(crate) fn diagnostics(problems: &[Diagnostic]) {
    for problem in problems {
        let level = if problem.is_error() { PrintLevel::Error } else { PrintLevel::Warn };
        print(level, &describe(problem), problem.position());
    }
}

/// One line: `res://guard.bt:4:7: ...`.
pub(crate) fn describe(problem: &Diagnostic) -> String {
    let place =
        problem.position().map(|at| format!("{}:{}:{}: ", files::in_project(at.file()), at.line(), at.column()));
    let help = problem.help().map(|help| format!(" ({help})"));
    files::localized(&format!("{}{}{}", place.unwrap_or_default(), problem.message(), help.unwrap_or_default()))
}

pub(crate) fn print(level: PrintLevel, message: &str, position: Option<&Position>) {
    let file = position.map(|position| files::in_project(position.file())).unwrap_or_default();
    let line = position.map_or(0, |position| position.line() as u32);
    let source = Some(PrintSource { function: "gumption", file: &file, line });
    print_custom(PrintRecord { level, message, rationale: None, source, editor_notify: false });
}
