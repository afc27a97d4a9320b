//! `gumption check`

use std::{io::Write, path::PathBuf, process::ExitCode};

use gumption::{Manifest, Tree};

use crate::{
    error::Result,
    show::terminal::{self, BAD, GOOD, Printable, counted, paint},
};

#[derive(clap::Args)]
pub(crate) struct Check {
    /// Tree files in any format, or folders of XML files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check tasks and their settings against this manifest, which the game writes, or an XML node model
    #[arg(long, value_name = "MANIFEST")]
    tasks: Option<PathBuf>,
}

impl Check {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let manifest = self.tasks.map(Manifest::load).transpose()?;
        let mut output = terminal::output();
        let mut code = ExitCode::SUCCESS;
        for file in &self.files {
            let checked = Tree::read_file(file).check(manifest.as_ref());
            let diagnostics = checked.as_deref().unwrap_or_else(|error| error.diagnostics());
            for diagnostic in diagnostics {
                terminal::tell(format_args!("{diagnostic:#}\n"));
            }
            let verdict = match &checked {
                Ok(warnings) if warnings.is_empty() => paint(GOOD, "ok".into()),
                Ok(warnings) => paint(GOOD, format!("ok, with {}", counted(warnings.len() as u64, "warning"))),
                Err(_) => {
                    code = ExitCode::FAILURE;
                    paint(BAD, "not usable".into())
                }
            };
            writeln!(output, "{}: {verdict}", Printable(&file.to_string_lossy()))?;
        }
        Ok(code)
    }
}
