//! Runs many scenarios, and reports on them.

use std::{
    fmt,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{
    error::{Error, Result},
    scenario::{self, Scenario},
    style::{BAD, GOOD, Printable, paint},
};

/// It prints as the last line of a report.
#[derive(Default)]
pub struct Summary {
    passed: usize,
    failed: usize,
}

/// Runs the scenarios in these files and folders, and writes the first difference in each that fails.
pub fn run(paths: &[PathBuf], budget: Option<u32>, output: &mut impl Write) -> io::Result<Summary> {
    let mut summary = Summary::default();
    for (path, found) in scenario::find(paths) {
        summary.add(&path, found.and_then(|()| test(&path, budget)), output)?;
    }
    Ok(summary)
}

fn test(path: &Path, budget: Option<u32>) -> Result<()> {
    let mut scenario = Scenario::load(path)?;
    if let Some(budget) = budget {
        scenario.settle_within(budget);
    }
    scenario::test(scenario)
}

impl Summary {
    /// Counts a scenario, and writes why if it has failed.
    pub(crate) fn add(&mut self, path: &Path, result: Result<()>, output: &mut impl Write) -> io::Result<()> {
        let Err(error) = result else {
            self.passed += 1;
            return Ok(());
        };
        self.failed += 1;
        writeln!(output, "{} {}\n{error}\n", paint(BAD.bold(), "FAIL"), Printable(&path.to_string_lossy()))
    }

    pub fn is_success(&self) -> bool {
        self.passed > 0 && self.failed == 0
    }

    /// What is wrong if no scenario is to blame.
    pub fn mistake(&self) -> Option<Error> {
        (self.passed + self.failed == 0)
            .then(|| Error::new("no scenario was found").help("a scenario is a file that ends in `.json`"))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = if self.is_success() { GOOD } else { BAD };
        write!(f, "{}", paint(style, format!("{} passed, {} failed", self.passed, self.failed)))
    }
}
