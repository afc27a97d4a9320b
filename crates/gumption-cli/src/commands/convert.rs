//! `gumption convert`

use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
    process::ExitCode,
};

use gumption::Format;

use crate::{
    error::{Error, Result},
    file, load,
    show::terminal,
};

#[derive(clap::Args)]
pub(crate) struct Convert {
    /// A tree file in any format, or a folder of XML files
    file: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Target,
    /// Write this file in place of standard output. A `.b3` is a project that the Behavior3 editor opens
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The tree to make the entry, by name, id or title
    #[arg(long, value_name = "NAME")]
    main: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Bt,
    Postfix,
    Bytecode,
    Behavior3,
}

impl Convert {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let project =
            self.output.as_ref().filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("b3")));
        let format = match self.to {
            Target::Bt => Format::Bt,
            Target::Postfix => Format::Postfix,
            Target::Bytecode => Format::Bytecode,
            Target::Behavior3 if project.is_some() => Format::Behavior3Project,
            Target::Behavior3 => Format::Behavior3,
        };
        if format == Format::Bytecode && self.output.is_none() && io::stdout().is_terminal() {
            return Err(Error::new("bytecode is not for a terminal").help("write it to a file with `-o tree.btb`"));
        }
        let tree = load::tree(&self.file, self.main.as_deref())?;
        // Some warnings tell of nodes that were left out, and so are not in the result.
        for warning in tree.check(None)? {
            terminal::tell(format_args!("{warning:#}\n"));
        }
        let mut bytes = tree.to_bytes(format)?;
        if let (Format::Behavior3Project, Some(path)) = (format, project) {
            // The editor saves a project to the path that is written in it.
            let path = serde_json::Value::from(std::path::absolute(path)?.to_string_lossy());
            bytes.splice(1..1, format!("\n\"path\": {path},").into_bytes());
        }
        match self.output {
            Some(path) => file::write_result(&path, &self.file, &bytes)?,
            // Not `terminal::output`, which would strip the bytes that look like colours.
            None => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
