//! A folder of files as one project.

use alloc::{format, string::String, vec::Vec};
use std::{fs, io, path::Path};

use gumption_script::diagnostic::Diagnostic;

use super::markup::is_foreign;
use crate::{
    format::encoding,
    tree::{TreeData, UseLine},
};

/// Starts a project that uses every tree file under the folder, in the order of their paths.
pub(in crate::format) fn read_folder(folder: &Path, data: &mut TreeData) -> Result<(), Diagnostic> {
    let levels = Levels::new(folder).collect::<io::Result<Vec<_>>>();
    let mut paths = levels.map_err(|cause| encoding::unreadable(folder, &cause))?.concat();
    // Other XML, such as a package's description, often lies beside trees.
    paths.retain(|path| !encoding::read_file(&folder.join(path)).is_ok_and(|source| is_foreign(&source.text)));
    if paths.is_empty() {
        return Err(Diagnostic::error(format!("the folder {} has no BehaviorTree.CPP file", folder.display()))
            .with_help("only XML is read by the folder; for a `.bt` tree, name its file"));
    }
    paths.sort();
    data.uses.extend(paths.into_iter().map(|path| UseLine::new(path, None)));
    data.start_project(None);
    Ok(())
}

/// Lists a folder's files of XML by their paths from it: first its own, then those one folder down, and so on.
///
/// Hidden entries are left out, and so are links to folders, which can form a cycle.
pub(in crate::format) struct Levels<'a> {
    folder: &'a Path,
    prefixes: Vec<String>,
}

impl<'a> Levels<'a> {
    pub(in crate::format) fn new(folder: &'a Path) -> Self {
        Self { folder, prefixes: alloc::vec![String::new()] }
    }

    /// How many folders the next level has.
    pub(in crate::format) fn width(&self) -> usize {
        self.prefixes.len()
    }

    fn level(&mut self) -> io::Result<Vec<String>> {
        let mut paths = Vec::new();
        for prefix in core::mem::take(&mut self.prefixes) {
            for entry in fs::read_dir(self.folder.join(&prefix))? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
                match ending.as_deref() {
                    _ if name.starts_with('.') => {}
                    _ if entry.file_type()?.is_dir() => self.prefixes.push(format!("{prefix}{name}/")),
                    Some("xml" | "btproj") if entry.path().is_file() => paths.push(format!("{prefix}{name}")),
                    _ => {}
                }
            }
        }
        paths.sort();
        Ok(paths)
    }
}

impl Iterator for Levels<'_> {
    type Item = io::Result<Vec<String>>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.prefixes.is_empty()).then(|| self.level())
    }
}
