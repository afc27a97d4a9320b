//! `gumption lsp`

use std::{
    io::{self, BufReader, IsTerminal},
    path::PathBuf,
    process::ExitCode,
};

use gumption_lsp::Exit;

use crate::{
    error::{Error, Result},
    show::terminal,
};

#[derive(clap::Args)]
pub(crate) struct Lsp {
    /// Offer and check the tasks of this manifest, or of an XML node model [default: the manifest nearest to each file]
    #[arg(long, value_name = "MANIFEST")]
    tasks: Option<PathBuf>,
    /// Some editors pass this to every server
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub(super) fn execute(self) -> Result<ExitCode> {
        if io::stdin().is_terminal() {
            terminal::tell("This is for a text editor to start, and is waiting for one. Press Ctrl+C to stop.");
        }
        let exit = gumption_lsp::serve(BufReader::new(io::stdin()), io::stdout().lock(), self.tasks)
            .map_err(|cause| Error::new(format!("cannot talk to the editor: {cause}")))?;
        Ok(if exit == Exit::AfterShutdown { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
