//! `gumption completions`

use std::{io::Write, process::ExitCode};

use clap::CommandFactory;
use clap_complete::Shell;

use super::Arguments;
use crate::{error::Result, show::terminal};

#[derive(clap::Args)]
pub(crate) struct Completions {
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(self) -> Result<ExitCode> {
        // Written whole, since the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "gumption", &mut script);
        terminal::output().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}
