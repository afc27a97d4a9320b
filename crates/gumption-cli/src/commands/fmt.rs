//! `gumption fmt`

use std::{
    fs::File,
    io::{Read, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use gumption::Tree;

use crate::{
    error::{Error, Result},
    file, folder,
    show::terminal::{self, ALERT, GOOD, Printable, paint},
};

/// One byte past the engine's limit is enough for it to refuse a file, even an endless one.
const MOST_BYTES: u64 = (64 << 20) + 1;

#[derive(clap::Args)]
pub(crate) struct Fmt {
    /// `.bt` files, or folders to search for them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing: name the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let verdict = if self.check { paint(ALERT, "would change") } else { paint(GOOD, "formatted") };
        let mut output = terminal::output();
        let mut failed = false;
        for (path, listed) in self.files.iter().flat_map(|path| folder::bt_files(path)) {
            match listed.and_then(|()| self.format(&path)) {
                Ok(false) => {}
                Ok(true) => {
                    failed |= self.check;
                    writeln!(output, "{}: {verdict}", Printable(&path.to_string_lossy()))?;
                }
                Err(error) => {
                    failed = true;
                    terminal::tell(error);
                }
            }
        }
        Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    /// Whether the file was out of shape.
    fn format(&self, path: &Path) -> Result<bool> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
            .map_err(|error| Error::unreadable(path, error))?;
        let text = Tree::reformat(&path.to_string_lossy(), &bytes)?;
        let differs = text.as_bytes() != bytes;
        if differs && !self.check {
            file::write(path, text.as_bytes())?;
        }
        Ok(differs)
    }
}
