//! The project's files, and how many errors and warnings each has.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use gumption::{Manifest, Severity, lint::Linter};
use serde::Serialize;

use crate::{
    document::{self, Draft},
    folder::{self, Content, Folder},
};

/// Remembers each file's last check, so that only what has changed is checked again.
#[derive(Default)]
pub(crate) struct Survey(Mutex<HashMap<PathBuf, Check>>);

struct Check {
    manifest: Option<String>,
    /// The file and those that it uses, with their versions.
    sources: Vec<(PathBuf, Option<String>)>,
    findings: BTreeSet<Finding>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    file: PathBuf,
    line: usize,
    message: String,
    is_error: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Listed {
    path: String,
    is_on_disk: bool,
    errors: usize,
    warnings: usize,
}

impl Survey {
    pub(crate) fn list(&self, draft: &Draft, folder: &Folder, manifest: Option<&Manifest>) -> Vec<Listed> {
        let on_disk: BTreeSet<_> = folder.list(Content::Tree).into_iter().collect();
        let mut paths = on_disk.clone();
        paths.extend(draft.texts().map(|(path, _)| path.to_string_lossy().into_owned()));

        let tasks = manifest.map(|manifest| folder::version(manifest.to_json().as_bytes()));
        let mut versions = HashMap::new();
        let mut version = |path: &Path| {
            let read = || draft.bytes(path, folder).ok().map(|bytes| folder::version(&bytes));
            versions.entry(path.to_owned()).or_insert_with(read).clone()
        };
        let mut checks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        checks.retain(|path, check| {
            paths.contains(&*path.to_string_lossy())
                && check.manifest == tasks
                && check.sources.iter().all(|(source, known)| version(source) == *known)
        });
        for path in &paths {
            checks.entry(path.into()).or_insert_with_key(|path| {
                // Taken first, so that a change during the check shows in the next survey.
                let own = (path.clone(), version(path));
                let (findings, used) = check(path, draft, folder, manifest);
                let used = used.into_iter().map(|path| (path.clone(), version(&path)));
                Check { manifest: tasks.clone(), sources: used.chain([own]).collect(), findings }
            });
        }

        let listed = |path: String| {
            // What is wrong in a used file on its own counts there.
            let is_own = |finding: &&Finding| {
                finding.file == Path::new(&path)
                    || !checks.get(&finding.file).is_some_and(|other| other.findings.contains(finding))
            };
            let (errors, warnings): (Vec<_>, _) =
                checks[Path::new(&path)].findings.iter().filter(is_own).partition(|finding| finding.is_error);
            Listed { is_on_disk: on_disk.contains(&path), errors: errors.len(), warnings: warnings.len(), path }
        };
        paths.into_iter().map(listed).collect()
    }
}

/// What is wrong in a file, and the files that it uses.
fn check(
    path: &Path,
    draft: &Draft,
    folder: &Folder,
    manifest: Option<&Manifest>,
) -> (BTreeSet<Finding>, Vec<PathBuf>) {
    let bytes = draft.bytes(path, folder).ok().filter(|bytes| !bytes.trim_ascii().is_empty());
    let Some(Ok(reading)) =
        bytes.map(|bytes| document::read_with(folder, path, &bytes, |file| draft.bytes(file, folder)))
    else {
        return Default::default();
    };
    let review = manifest.into_iter().fold(Linter::new(), Linter::manifest).review(&reading.tree);
    let findings = review.diagnostics().iter().filter(|found| found.severity() != Severity::Hint).map(|found| {
        let file = found.position().and_then(|at| folder.resolve(at.file().as_ref()).ok());
        Finding {
            file: file.as_deref().map_or(path, |file| folder.shown(file)).into(),
            line: found.position().map_or(0, |at| at.line()),
            message: found.message().into(),
            is_error: found.is_error(),
        }
    });
    (findings.collect(), reading.used)
}
