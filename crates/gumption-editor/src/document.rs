//! Files as the `.bt` text that the page edits, and that text as a tree.

use std::{
    io,
    path::{Path, PathBuf},
};

use gumption::{Format, Kind, Tree};
use serde::{Deserialize, Serialize};

use crate::{
    encoding::Encoding,
    error::{self, Error, Result},
    folder::{self, Content, Folder},
};

/// What the page has of a file.
#[derive(Deserialize)]
pub(crate) struct Draft {
    pub path: PathBuf,
    pub text: String,
}

/// A tree, and the files that it was read from besides its own.
pub(crate) struct Reading {
    pub tree: Tree,
    /// What positions call its own file.
    pub file: String,
    pub used: Vec<PathBuf>,
}

impl Draft {
    pub(crate) fn read(&self, folder: &Folder) -> Result<Reading> {
        read(folder, &self.path, self.text.as_bytes())
    }
}

pub(crate) fn read(folder: &Folder, path: &Path, bytes: &[u8]) -> Result<Reading> {
    folder.resolve(path)?;
    let (path, mut own, mut used) = (folder.root().join(path), Some(bytes), Vec::new());
    let tree = Tree::read_file_with(&path, |file| match own.take() {
        Some(bytes) => Ok(bytes.into()),
        None => {
            used.push(folder.shown(file).into());
            folder.read(file, Content::Tree).map_err(io::Error::other)?.ok_or(io::ErrorKind::NotFound.into())
        }
    });
    Ok(Reading { tree, file: path.to_string_lossy().into(), used })
}

/// Whether the engine would read this as `.bt` with a tree in it.
pub(crate) fn has_tree_line(text: &str) -> bool {
    let starts_tree = |line: &str| line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("tree"));
    !text.trim_start().starts_with(['<', '{', '[']) && text.split(['\n', '\r']).any(starts_tree)
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Opened {
    text: String,
    /// `None` for a file that does not exist.
    version: Option<String>,
    encoding: Encoding,
    /// The file is in another format, so the text cannot be saved over it.
    is_converted: bool,
    /// What the conversion left out or could not read.
    losses: Vec<String>,
}

pub(crate) fn open(folder: &Folder, path: &Path) -> Result<Opened> {
    let is_named_bt = folder::ending(path) == "bt";
    let Some(bytes) = folder.read(path, Content::Tree)? else {
        let missing = || Error::new(format!("there is no file {}, and a new one must end in `.bt`", path.display()));
        return is_named_bt.then(Opened::default).ok_or_else(missing);
    };
    let (version, tree) = (Some(folder::version(&bytes)), read(folder, path, &bytes)?.tree);
    let is_readable = tree.nodes().any(|node| node.kind() != Kind::Invalid);
    if let Some((text, encoding)) = Encoding::decode(&bytes).filter(|_| is_named_bt)
        && (has_tree_line(&text) || !is_readable)
    {
        return Ok(Opened { text, version, encoding, ..Opened::default() });
    }
    let losses = match tree.to_bytes(Format::Bt).and_then(|_| tree.check(None)) {
        Ok(warnings) => warnings.iter().map(error::sentence).collect(),
        Err(error) if is_readable => error.diagnostics().iter().map(error::sentence).collect(),
        Err(error) => return Err(Error::new(format!("cannot open {}\n{}", path.display(), Error::from(error)))),
    };
    Ok(Opened { text: tree.to_string(), version, is_converted: true, losses, ..Opened::default() })
}
