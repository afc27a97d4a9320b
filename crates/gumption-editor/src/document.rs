//! Files as the `.bt` text that the page edits, and that text as a tree.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use gumption::{Format, Kind, Manifest, Tree};
use gumption_language::{Disk, Project};
use serde::{Deserialize, Serialize};

use crate::{
    encoding::Encoding,
    error::{self, Error, Result},
    folder::{self, Content, Folder},
};

/// The text of the file that the page shows, and its unsaved texts of the others.
#[derive(Deserialize)]
pub(crate) struct Draft {
    pub path: PathBuf,
    pub text: String,
    #[serde(default)]
    pub unsaved: BTreeMap<PathBuf, String>,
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
        read_with(folder, &self.path, self.text.as_bytes(), |file| self.bytes(file, folder))
    }

    /// The whole folder as the page sees it. Its paths are absolute.
    pub(crate) fn project(&self, folder: &Folder, manifest: Option<Manifest>) -> Result<Project> {
        folder.resolve(&self.path)?;
        let mut project = Project::new(Folder::new(folder.root())?);
        project.set_manifest(manifest);
        for (path, text) in self.texts().filter(|(path, _)| folder.resolve(path).is_ok()) {
            project.set_text(&folder.root().join(path), text);
        }
        Ok(project)
    }

    /// Every text that the page has sent.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.unsaved.iter().chain([(&self.path, &self.text)]).map(|(path, text)| (&**path, &**text))
    }

    /// A file as the page sees it.
    pub(crate) fn bytes(&self, path: &Path, folder: &Folder) -> io::Result<Vec<u8>> {
        let real = folder.resolve(path).map_err(io::Error::other)?;
        let names = [folder.shown(path), folder.shown(&real)];
        let sent = self.texts().find(|(own, _)| names.contains(own));
        sent.map_or_else(|| saved_bytes(path, folder), |(_, text)| Ok(text.into()))
    }
}

impl Disk for Folder {
    fn list(&self) -> Vec<PathBuf> {
        let paths = self.list(Content::Tree).into_iter().map(|path| self.root().join(path));
        // Only these can use a `.bt` file.
        paths.filter(|path| ["bt", "btp"].contains(&&*folder::ending(path))).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        saved_bytes(path, self)
    }
}

fn saved_bytes(path: &Path, folder: &Folder) -> io::Result<Vec<u8>> {
    folder.read(path, Content::Tree).map_err(io::Error::other)?.ok_or(io::ErrorKind::NotFound.into())
}

/// Reads a file's bytes, with the saved versions of the files that it uses.
pub(crate) fn read(folder: &Folder, path: &Path, bytes: &[u8]) -> Result<Reading> {
    read_with(folder, path, bytes, |file| saved_bytes(file, folder))
}

pub(crate) fn read_with(
    folder: &Folder,
    path: &Path,
    bytes: &[u8],
    open: impl Fn(&Path) -> io::Result<Vec<u8>>,
) -> Result<Reading> {
    folder.resolve(path)?;
    let (path, mut own, mut used) = (folder.root().join(path), Some(bytes), Vec::new());
    let tree = Tree::read_file_with(&path, |file| match own.take() {
        Some(bytes) => Ok(bytes.into()),
        None => {
            used.push(folder.shown(&folder.resolve(file).unwrap_or_else(|_| file.into())).into());
            open(file)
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
    pub text: String,
    /// `None` for a file that does not exist.
    version: Option<String>,
    encoding: Encoding,
    /// The file is in another format, so the text cannot be saved over it.
    pub is_converted: bool,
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
    let is_readable = tree.nodes().any(|node| node.kind() != Kind::Invalid || !node.name().is_empty());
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
