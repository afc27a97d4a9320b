//! `gumption fmt`

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use gumption::Tree;

use crate::{
    error::{Error, Result},
    file,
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
        let mut pending: Vec<_> = self.files.iter().rev().cloned().collect();
        while let Some(path) = pending.pop() {
            let changed = if path.is_dir() {
                let entries = list(&path).map_err(|error| Error::unreadable(&path, error));
                entries.map(|entries| pending.extend(entries.into_iter().rev())).map(|()| false)
            } else {
                self.format(&path)
            };
            match changed {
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

/// The `.bt` files and the folders in a folder, in order. Links to folders are left out, as they can form a cycle.
fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
        let is_tree = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bt")) && path.is_file();
        if !is_hidden && (is_tree || entry.file_type()?.is_dir()) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}
