//! `gumption edit`

use std::{
    env,
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use gumption::Manifest;
use gumption_editor::Editor;

use crate::{
    error::{Error, Result},
    show::terminal::{self, BOLD, Printable, paint},
};

#[derive(clap::Args)]
pub(crate) struct Edit {
    /// A tree file in any format, a new `.bt` file, a recording, or a folder
    #[arg(value_name = "FILE or FOLDER", default_value = ".")]
    path: PathBuf,
    /// The port to listen on; 0 takes any [default: 4867, or any if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Offer and check the tasks of this manifest, which the game writes, or of an XML node model
    #[arg(long, value_name = "MANIFEST")]
    tasks: Option<PathBuf>,
}

impl Edit {
    pub(super) fn execute(self) -> Result<ExitCode> {
        // The page would tell of a bad manifest too, but without showing the line.
        self.tasks.as_ref().map(Manifest::load).transpose()?;
        let editor = Editor::bind(&self.path, self.tasks, self.port).map_err(|error| Error::new(error.to_string()))?;
        announce("Editing", &self.path, &editor.address(), self.no_open)?;
        editor.serve();
        Ok(ExitCode::SUCCESS)
    }
}

/// Prints the page's address, and opens it unless told not to.
pub(super) fn announce(doing: &str, path: &Path, address: &str, no_open: bool) -> Result<()> {
    let (path, mut output) = (path.to_string_lossy(), terminal::output());
    writeln!(output, "{doing} {} at {}\nPress Ctrl+C to stop.", Printable(&path), paint(BOLD, address))?;
    output.flush()?;
    if !no_open && !open_browser(address) {
        terminal::tell("No browser could be started. Open the address yourself.");
    }
    Ok(())
}

/// Returns whether one was started. `BROWSER` comes first, as a remote shell or a container may have no other way.
fn open_browser(address: &str) -> bool {
    let chosen = env::var("BROWSER").ok().filter(|program| !program.is_empty());
    chosen.is_some_and(|program| open::with_detached(address, program).is_ok()) || open::that_detached(address).is_ok()
}
