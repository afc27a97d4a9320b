//! `gumption test`

use std::{io::Write, path::PathBuf, process::ExitCode};

use clap::value_parser;
use gumption_scenario::suite;

use crate::{error::Result, show::terminal};

#[derive(clap::Args)]
pub(crate) struct Test {
    /// Scenario files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Cut every tick into calls of this many steps, which must change nothing
    #[arg(long, value_name = "STEPS", value_parser = value_parser!(u32).range(1..))]
    budget: Option<u32>,
}

impl Test {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let mut output = terminal::output();
        let summary = suite::run(&self.paths, self.budget, &mut output)?;
        summary.mistake().into_iter().for_each(terminal::tell);
        writeln!(output, "{summary}")?;
        Ok(if summary.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
