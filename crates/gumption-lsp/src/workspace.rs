//! The project as the editor has it: its folders, its open texts, and the disk behind them.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Instant,
};

use gumption_language::{Disk, Project};
use lsp_types::{TextDocumentContentChangeEvent as Change, Uri};

use crate::{
    lines::Lines,
    manifests::{self, Manifests},
    scan::{self, Scan, Stamp},
    uri,
};

/// The rest after a search of the folders, as a multiple of the time that it took.
const SEARCH_REST: u32 = 100;

pub(crate) struct Workspace {
    pub project: Project,
    pub manifests: Manifests,
    pub roots: Vec<PathBuf>,
    /// The manifest that the user has named.
    tasks: Option<PathBuf>,
    documents: BTreeMap<PathBuf, Document>,
    listing: Listing,
    scan: Scan,
    next_search: Instant,
    /// Of the trees that were found or are used, when they were last read.
    stamps: BTreeMap<PathBuf, Stamp>,
}

/// An open text, by the editor's own spelling of its URI.
struct Document {
    uri: Uri,
    version: i32,
}

/// The trees that the last search found, which the project reads.
#[derive(Clone, Default)]
struct Listing(Arc<Mutex<Vec<PathBuf>>>);

impl Disk for Listing {
    fn list(&self) -> Vec<PathBuf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        scan::read(path)
    }
}

/// What has changed on the disk.
#[derive(Default)]
pub(crate) struct Changes {
    pub files: Vec<PathBuf>,
    pub has_new_tasks: bool,
    /// The roots that have turned out to be too large to search whole.
    pub too_large: Vec<PathBuf>,
}

impl Workspace {
    pub(crate) fn new(roots: Vec<PathBuf>, tasks: Option<PathBuf>) -> Self {
        let listing = Listing::default();
        Self {
            project: Project::new(listing.clone()),
            manifests: Manifests::default(),
            roots,
            tasks,
            documents: BTreeMap::new(),
            listing,
            scan: Scan::default(),
            next_search: Instant::now(),
            stamps: BTreeMap::new(),
        }
    }

    /// Takes in what has changed on the disk. Unless it `is_urgent`, a large workspace is seldom searched for new files.
    pub(crate) fn look_at_disk(&mut self, is_urgent: bool) -> Changes {
        let (mut changes, now) = (Changes::default(), Instant::now());
        if is_urgent || now >= self.next_search {
            let folders = self.documents.keys().filter(|path| self.is_outside(path)).filter_map(|path| path.parent());
            let scan = Scan::new(&self.roots, &folders.collect(), &self.scan);
            changes.too_large = scan.too_large.difference(&self.scan.too_large).cloned().collect();
            *self.listing.0.lock().unwrap_or_else(PoisonError::into_inner) = scan.trees.iter().cloned().collect();
            (self.scan, self.next_search) = (scan, now + now.elapsed() * SEARCH_REST);
        }
        changes.has_new_tasks = self.manifests.update(match &self.tasks {
            Some(path) => manifests::named(path, &self.roots),
            None => manifests::nearest(self.scan.manifests(), &self.roots),
        });
        if changes.has_new_tasks {
            self.project.set_manifests(self.manifests.by_folder());
        }
        let used = self.project.paths().flat_map(|path| self.project.uses(path));
        let watched: BTreeSet<_> = self.scan.trees.iter().chain(used).collect();
        let stamps = watched.into_iter().map(|path| (path.clone(), scan::stamp(path))).collect();
        if is_urgent || stamps != self.stamps {
            self.stamps = stamps;
            changes.files = self.project.refresh();
        }
        changes
    }

    /// Whether a file is under none of the roots.
    fn is_outside(&self, path: &Path) -> bool {
        !self.roots.iter().any(|root| path.starts_with(root))
    }

    pub(crate) fn open(&mut self, uri: Uri, version: i32, text: &str) -> PathBuf {
        let path = self.path(&uri);
        self.project.set_text(&path, text);
        self.documents.insert(path.clone(), Document { uri, version });
        path
    }

    /// `None` if the text is not open.
    pub(crate) fn edit(&mut self, uri: &Uri, version: i32, changes: Vec<Change>) -> Option<PathBuf> {
        let path = self.path(uri);
        self.documents.get_mut(&path)?.version = version;
        let mut text = self.project.text(&path)?.to_owned();
        for change in changes {
            match change {
                Change::TextDocumentContentChangePartial(part) => {
                    text.replace_range(Lines::new(&text).bytes(part.range), &part.text)
                }
                Change::TextDocumentContentChangeWholeDocument(whole) => text = whole.text,
            }
        }
        self.project.set_text(&path, &text);
        Some(path)
    }

    pub(crate) fn close(&mut self, uri: &Uri) -> Option<PathBuf> {
        let path = self.path(uri);
        self.documents.remove(&path)?;
        self.project.close(&path);
        Some(path)
    }

    /// A text with no file counts as one in the first root, which is where its `use` lines start.
    pub(crate) fn path(&self, uri: &Uri) -> PathBuf {
        let opened = || self.documents.iter().find(|(_, open)| open.uri == *uri).map(|(path, _)| path.clone());
        uri::to_path(uri)
            .or_else(opened)
            .unwrap_or_else(|| self.roots.first().cloned().unwrap_or_default().join(uri::to_name(uri)))
    }

    pub(crate) fn uri(&self, path: &Path) -> Uri {
        self.documents.get(path).map_or_else(|| uri::from_path(path), |open| open.uri.clone())
    }

    pub(crate) fn version(&self, path: &Path) -> Option<i32> {
        Some(self.documents.get(path)?.version)
    }

    /// `None` for a file in another format, in which the project's places mean nothing.
    pub(crate) fn lines(&self, path: &Path) -> Option<Lines<'_>> {
        self.project.text(path).filter(|_| !self.project.is_converted(path)).map(Lines::new)
    }
}
