//! A folder of files as one project.

use alloc::{format, string::String, vec::Vec};
use std::{fs, io, path::Path};

use super::markup::is_foreign;
use crate::{
    diagnostic::Diagnostic,
    format::encoding,
    tree::{TreeData, UseLine},
};

/// Starts a project that uses every tree file under the folder, in the order of their paths.
pub(in crate::format) fn read_folder(folder: &Path, data: &mut TreeData) -> Result<(), Diagnostic> {
    let mut paths =
        list(folder).map_err(|error| Diagnostic::error(format!("cannot read {}: {error}", folder.display())))?;
    // Other XML, such as a package's description, often lies beside trees.
    paths.retain(|path| !encoding::read_file(&folder.join(path)).is_ok_and(|source| is_foreign(&source.text)));
    if paths.is_empty() {
        return Err(Diagnostic::error(format!("the folder {} has no BehaviorTree.CPP file", folder.display()))
            .with_help("only XML is read by the folder; for a `.bt` tree, name its file"));
    }
    paths.sort();
    data.uses.extend(paths.into_iter().map(|path| UseLine { path, span: None }));
    data.start_project(None);
    Ok(())
}

/// Paths from the folder. Hidden entries are left out, and so are links to folders, which can form a cycle.
fn list(folder: &Path) -> io::Result<Vec<String>> {
    let (mut paths, mut pending) = (Vec::new(), alloc::vec![String::new()]);
    while let Some(prefix) = pending.pop() {
        for entry in fs::read_dir(folder.join(&prefix))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
            match ending.as_deref() {
                _ if name.starts_with('.') => {}
                _ if entry.file_type()?.is_dir() => pending.push(format!("{prefix}{name}/")),
                Some("xml" | "btproj") if entry.path().is_file() => paths.push(format!("{prefix}{name}")),
                _ => {}
            }
        }
    }
    Ok(paths)
}
