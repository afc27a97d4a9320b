//! `gumption new`

use std::{
    fs,
    io::Write,
    path::{MAIN_SEPARATOR, PathBuf},
    process::ExitCode,
};

use crate::{
    error::{Error, Result},
    file,
    show::terminal::{self, Printable},
};

const TREE: &str = include_str!("../../starter/tree.bt");
const SCENARIO: &str = include_str!("../../starter/scenario.json");

#[derive(clap::Args)]
pub(crate) struct New {
    /// Where the tree goes, such as `ai/guard`. It writes `ai/guard.bt` and `ai/guard.test.json`
    #[arg(value_name = "NAME")]
    path: PathBuf,
}

impl New {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let name =
            self.path.file_name().and_then(|name| name.to_str()).map(|name| name.strip_suffix(".bt").unwrap_or(name));
        let is_folder = self.path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        let Some(name) = name.filter(|name| !name.is_empty() && !is_folder) else {
            return Err(Error::new(format!("`{}` has no name for a tree", self.path.display())).help("try `ai/guard`"));
        };
        let [tree, scenario] = ["bt", "test.json"].map(|ending| self.path.with_file_name(format!("{name}.{ending}")));
        if let Some(taken) = [&tree, &scenario].into_iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::new(format!("{} is there already", taken.display())).help("choose another name"));
        }
        let folder = self.path.with_file_name("");
        fs::create_dir_all(&folder).map_err(|cause| Error::unwritable(&folder, cause))?;
        file::write(&tree, TREE.replace("NAME", &word(name)).as_bytes())?;
        let quoted = serde_json::Value::from(format!("{name}.bt")).to_string();
        file::write(&scenario, SCENARIO.replace("\"NAME.bt\"", &quoted).as_bytes())?;

        // Every shell takes `/`, and Git Bash would drop a `\`.
        let [tree, scenario] = [&tree, &scenario].map(|path| path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        let quote = if tree.contains(' ') { "\"" } else { "" };
        let (tree, scenario) = (Printable(&tree), Printable(&scenario));
        writeln!(terminal::output(), "Wrote {tree} and {scenario}. Next:\n")?;
        writeln!(terminal::output(), "  gumption edit {quote}{tree}{quote}\n  gumption test {quote}{scenario}{quote}")?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A file's name as one that needs no quotes in a tree.
fn word(name: &str) -> String {
    let word: String = name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
    if word.starts_with(|first: char| first.is_ascii_alphabetic()) { word } else { "main".into() }
}
