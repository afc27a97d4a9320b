//! Collects diagnostics.

use alloc::{format, vec::Vec};

use super::{
    lint::{Lint, Severity},
    message::{Diagnostic, Error},
    nearest::nearest,
    node_id::NodeId,
};

/// Diagnostics kept of each severity. More would only bury the first, and cost time to print.
const MOST: usize = 200;

/// Names searched for each suggestion, so that a file of countless trees is still refused quickly.
pub const MOST_CANDIDATES: usize = 5000;

/// The help for a task's lint that has no better.
const MATCH_THE_GAME: &str = "write it as the manifest has it, or change the game and save the manifest again";

#[derive(Clone, Default)]
pub struct Report {
    kept: Vec<Diagnostic>,
    /// By severity, kept or not.
    counts: [usize; 3],
    /// The lint and the node that all which is added belongs to.
    pub topic: Option<(Lint, NodeId)>,
}

impl Report {
    /// Adds a diagnostic, unless it is there: a subtree is checked once for each call of it.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let diagnostic = match self.topic {
            Some((lint, node)) => diagnostic.named(lint).on(node).with_help(MATCH_THE_GAME),
            None => diagnostic,
        };
        let is_same = |kept: &Diagnostic| {
            // In a tree that was built in code, only their nodes tell lints apart.
            kept.position() == diagnostic.position()
                && kept.message() == diagnostic.message()
                && (kept.position().is_some() || kept.lint().is_none() || kept.node() == diagnostic.node())
        };
        if self.kept.iter().any(is_same) {
            return;
        }
        let count = &mut self.counts[diagnostic.severity() as usize];
        *count += 1;
        if *count <= MOST {
            self.kept.push(diagnostic);
        }
    }

    pub fn append(&mut self, other: Self) {
        other.kept.into_iter().for_each(|diagnostic| self.add(diagnostic));
        self.counts.iter_mut().zip(other.counts).for_each(|(count, other)| *count += other.saturating_sub(MOST));
    }

    /// By severity, with those that are not kept.
    pub fn counts(&self) -> [usize; 3] {
        self.counts
    }

    pub fn has_errors(&self) -> bool {
        self.counts[Severity::Error as usize] > 0
    }

    /// [`nearest`], until so much is wrong that the searches would add up.
    pub fn nearest<'a>(&self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let is_affordable = self.counts.iter().sum::<usize>() < MOST;
        if is_affordable { nearest(name, known.into_iter().take(MOST_CANDIDATES)) } else { None }
    }

    /// The diagnostics in file order.
    pub fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        self.kept.sort_by(|a, b| {
            let [a, b] =
                [a, b].map(|diagnostic| diagnostic.position().map(|position| (position.file(), position.span().start)));
            a.cmp(&b)
        });
        for severity in [Severity::Error, Severity::Warning, Severity::Hint] {
            let count = self.counts[severity as usize];
            if count > MOST {
                self.kept.push(Diagnostic::new(severity, format!("{} more {severity}s are not shown", count - MOST)));
            }
        }
        self.kept
    }

    /// The warnings, or everything if there is an error.
    pub fn into_result(self) -> Result<Vec<Diagnostic>, Error> {
        let failed = self.has_errors();
        let diagnostics = self.into_diagnostics();
        if failed { Err(Error { diagnostics }) } else { Ok(diagnostics) }
    }
}
