//! The files of a project, saved or not, and which uses which.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use gumption::{Diagnostic, Manifest, Tree, lint::Linter};

use crate::{
    file::{self, File},
    mention::Mention,
    syntax::Syntax,
};

/// Where a project's saved files are.
pub trait Disk: Send {
    /// The project's `.bt` files. Files that they use are found without it.
    fn list(&self) -> Vec<PathBuf>;

    /// A file's bytes.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// Files in memory.
impl Disk for BTreeMap<PathBuf, String> {
    fn list(&self) -> Vec<PathBuf> {
        self.keys().cloned().collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into())
    }
}

/// The files on a [`Disk`], and the texts that an editor has in their place. Paths have no `.` or `..` in them.
pub struct Project {
    disk: Box<dyn Disk>,
    files: BTreeMap<PathBuf, File>,
    /// By the folder whose files each is for.
    manifests: BTreeMap<PathBuf, Arc<Manifest>>,
}

impl Project {
    /// Reads the files on a disk.
    pub fn new(disk: impl Disk + 'static) -> Self {
        let mut project = Self { disk: Box::new(disk), files: BTreeMap::new(), manifests: BTreeMap::new() };
        project.refresh();
        project
    }

    /// Reads the disk again, and returns the files that have come, gone or changed. An editor's texts stay.
    pub fn refresh(&mut self) -> Vec<PathBuf> {
        let mut old: BTreeMap<_, _> = self.files.extract_if(.., |_, file| !file.is_open).collect();
        let mut wanted = self.disk.list();
        wanted.extend(self.files.values().flat_map(|file| file.uses.clone()));
        let mut changed = self.load(wanted, &mut old);
        changed.extend(old.into_keys());
        changed
    }

    /// Takes an editor's text for a file, which need not be on the disk. It is `.bt` text whatever the file's name.
    pub fn set_text(&mut self, path: &Path, text: &str) {
        if self.files.get(path).is_some_and(|file| file.is_open && file.text == text) {
            return;
        }
        let file = File::new(path, text.into(), true, manifest_in(&self.manifests, path).cloned());
        let uses = file.uses.clone();
        self.files.insert(path.into(), file);
        self.load(uses, &mut BTreeMap::new());
    }

    /// Goes back to what the disk has of a file.
    pub fn close(&mut self, path: &Path) {
        self.files.remove(path);
        self.load(vec![path.into()], &mut BTreeMap::new());
    }

    /// Gives the game's tasks, or takes them away.
    pub fn set_manifest(&mut self, manifest: Option<Manifest>) {
        self.set_manifests(manifest.map(|manifest| (PathBuf::new(), manifest)));
    }

    /// Gives the tasks of several games, each for the files under a folder.
    pub fn set_manifests(&mut self, manifests: impl IntoIterator<Item = (PathBuf, Manifest)>) {
        self.manifests = manifests.into_iter().map(|(folder, manifest)| (folder, Arc::new(manifest))).collect();
        for (path, file) in &mut self.files {
            *file = File::new(
                path,
                std::mem::take(&mut file.bytes),
                file.is_open,
                manifest_in(&self.manifests, path).cloned(),
            );
        }
    }

    /// The tasks of the game that a file belongs to.
    pub fn manifest_for(&self, path: &Path) -> Option<&Manifest> {
        manifest_in(&self.manifests, path).map(Arc::as_ref)
    }

    /// Every file, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Whether a file's text is an editor's.
    pub fn is_open(&self, path: &Path) -> bool {
        self.files.get(path).is_some_and(|file| file.is_open)
    }

    /// Whether a file is in another format. Its text and syntax are then what it would be as `.bt`.
    pub fn is_converted(&self, path: &Path) -> bool {
        self.files.get(path).is_some_and(|file| file.is_converted)
    }

    /// A file's text.
    pub fn text(&self, path: &Path) -> Option<&str> {
        Some(&self.files.get(path)?.text)
    }

    /// A file's lines.
    pub fn syntax(&self, path: &Path) -> Option<&Syntax> {
        Some(self.files.get(path)?.syntax())
    }

    /// The names in a file, in order.
    pub fn mentions(&self, path: &Path) -> &[Mention] {
        self.files.get(path).map_or(&[], File::mentions)
    }

    /// The files that a file's `use` lines name, in order. Some may be missing.
    pub fn uses(&self, path: &Path) -> &[PathBuf] {
        self.files.get(path).map_or(&[], |file| &file.uses)
    }

    /// A file, and all that it uses, directly or not. Some may be missing.
    pub fn with_used<'a>(&'a self, path: &'a Path) -> BTreeSet<&'a Path> {
        spread([path], |path| self.files.get(path).into_iter().flat_map(|file| &file.uses).map(PathBuf::as_path))
    }

    /// A file, and all that use it, directly or not: those whose diagnostics it can change.
    pub fn with_users<'a>(&'a self, path: &'a Path) -> BTreeSet<&'a Path> {
        self.with_all_users([path])
    }

    /// As [`with_users`](Self::with_users), for several files.
    pub fn with_all_users<'a>(&'a self, paths: impl IntoIterator<Item = &'a Path>) -> BTreeSet<&'a Path> {
        let mut users: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
        for (user, file) in &self.files {
            file.uses.iter().for_each(|used| users.entry(used).or_default().push(user));
        }
        spread(paths, |path| users.get(path).into_iter().flatten().copied())
    }

    /// The files that are loaded together with this one, by one that uses both.
    pub fn loaded_with<'a>(&'a self, path: &'a Path) -> BTreeSet<&'a Path> {
        let used = |path| self.files.get(path).into_iter().flat_map(|file| &file.uses).map(PathBuf::as_path);
        spread(self.with_users(path), used)
    }

    /// A file with all that it uses, as a game would load it.
    pub fn tree(&self, path: &Path) -> Tree {
        self.tree_with(path, &BTreeMap::new())
    }

    /// As [`tree`](Self::tree), if these files had these texts.
    pub(crate) fn tree_with(&self, path: &Path, texts: &BTreeMap<&Path, String>) -> Tree {
        let bytes = |path: &Path| {
            let path = file::without_dots(path);
            let known = texts.get(&*path).map(String::as_bytes).or_else(|| Some(&self.files.get(&path)?.bytes));
            known.map_or_else(|| self.disk.read(&path), |bytes| Ok(bytes.into()))
        };
        // XML may be a folder, or find its subtrees in one.
        if self.files.get(path).is_none_or(|file| file.is_converted) {
            return Tree::read_file_with(path, bytes);
        }
        Tree::join_files(path, |path| {
            let path = file::without_dots(path);
            match self.files.get(&path).filter(|_| !texts.contains_key(&*path)) {
                Some(file) => Ok(file.tree(&path).clone()),
                None => Ok(Tree::read(&path.to_string_lossy(), &bytes(&path)?)),
            }
        })
    }

    /// What `gumption check` finds in a file and in all that it uses. [`file_of`](Self::file_of) says where each is.
    pub fn diagnostics(&self, path: &Path) -> Vec<Diagnostic> {
        self.manifest_for(path).into_iter().fold(Linter::new(), Linter::manifest).diagnostics(&self.tree(path))
    }

    /// The file that a diagnostic is in, if it has a place.
    pub fn file_of(diagnostic: &Diagnostic) -> Option<PathBuf> {
        Some(file::without_dots(diagnostic.position()?.file().as_ref()))
    }

    /// Reads those of these files that it lacks, and what they use. Returns those that differ from the `old`.
    fn load(&mut self, mut wanted: Vec<PathBuf>, old: &mut BTreeMap<PathBuf, File>) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        while let Some(path) = wanted.pop() {
            let Some(Ok(bytes)) = (!self.files.contains_key(&path)).then(|| self.disk.read(&path)) else { continue };
            let file = old.remove(&path).filter(|old| old.bytes == bytes).unwrap_or_else(|| {
                changed.push(path.clone());
                File::new(&path, bytes, false, manifest_in(&self.manifests, &path).cloned())
            });
            wanted.extend(file.uses.clone());
            self.files.insert(path, file);
        }
        changed
    }
}

/// That of the nearest folder, which comes last.
fn manifest_in<'a>(manifests: &'a BTreeMap<PathBuf, Arc<Manifest>>, path: &Path) -> Option<&'a Arc<Manifest>> {
    manifests.iter().rfind(|(folder, _)| path.starts_with(folder)).map(|(_, manifest)| manifest)
}

/// All that can be reached from `start`, which is included.
pub(crate) fn spread<T: Ord + Copy, I: IntoIterator<Item = T>>(
    start: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> I,
) -> BTreeSet<T> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(item) = pending.pop() {
        if reached.insert(item) {
            pending.extend(next(item));
        }
    }
    reached
}
