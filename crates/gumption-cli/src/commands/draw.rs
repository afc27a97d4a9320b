//! `gumption draw`

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anstream::StripStream;

use crate::{
    draw::Format,
    error::{Error, Result},
    load,
    show::terminal,
};

#[derive(clap::Args)]
pub(crate) struct Draw {
    /// A tree file
    file: PathBuf,
    /// The kind of drawing [default: by the ending of OUT, or else text]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// The tree to draw first, as the entry
    #[arg(long, value_name = "NAME")]
    main: Option<String>,
    /// Write to this file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Draw {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let tree = load::tree(&self.file, self.main.as_deref())?;
        let format = self.to.or_else(|| Format::of(self.output.as_deref()?)).unwrap_or(Format::Text);
        let draw = |output: &mut dyn Write| -> io::Result<()> {
            let mut output = BufWriter::new(output);
            format.draw(&tree, &mut output)?;
            output.flush()
        };
        match &self.output {
            None => draw(&mut terminal::output())?,
            Some(path) if is_same_file(path, &self.file) => {
                return Err(Error::new(format!("the drawing would overwrite the tree, {}", path.display())));
            }
            Some(path) => File::create(path)
                .and_then(|file| draw(&mut StripStream::new(file)))
                .map_err(|error| Error::unwritable(path, error))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
