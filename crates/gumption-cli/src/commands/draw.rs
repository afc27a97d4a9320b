//! `gumption draw`

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
    process::ExitCode,
};

use anstream::StripStream;

use crate::{
    draw::Format,
    error::{Error, Result},
    file, load,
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
        let format = match (self.to, &self.output) {
            (Some(format), _) => format,
            (None, None) => Format::Text,
            (None, Some(path)) => Format::of(path).ok_or_else(|| {
                Error::new(format!("no kind of drawing has the ending of {}", path.display()))
                    .help("end it in `.svg` for a picture, or in `.dot`, `.mmd` or `.txt`; or name the kind with --to")
            })?,
        };
        let draw = |output: &mut dyn Write| -> io::Result<()> {
            let mut output = BufWriter::new(output);
            format.draw(&tree, &mut output)?;
            output.flush()
        };
        match &self.output {
            None => draw(&mut terminal::output())?,
            Some(path) => {
                let mut plain = StripStream::new(Vec::new());
                draw(&mut plain)?;
                file::write_result(path, &self.file, &plain.into_inner())?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
