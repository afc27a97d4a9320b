//! Finds the trees and the manifests on the disk, and tells when a file has changed.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use gumption::__private::decode_text;

/// The entries that are looked at under one root, the shallowest first. An editor may well open a home folder.
pub(crate) const MOST_ENTRIES: usize = 200_000;

/// One byte past the engine's limit is enough for it to refuse a file.
const MOST_BYTES: u64 = (64 << 20) + 1;

/// The manual's name for a manifest.
pub(crate) const USUAL_MANIFEST: &str = "tasks.json";

/// What changes when a file does. `None` if there is no file.
pub(crate) type Stamp = Option<(Option<SystemTime>, u64)>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| (file.modified().ok(), file.len()))
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_start(path, MOST_BYTES)
}

/// A pipe or a device might never end, and could be the server's own input.
fn read_start(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[derive(Default)]
pub(crate) struct Scan {
    pub trees: BTreeSet<PathBuf>,
    /// Each JSON file as it was when it was looked into, and whether it is a manifest.
    json: BTreeMap<PathBuf, (Stamp, bool)>,
    /// The roots that have more than [`MOST_ENTRIES`].
    pub too_large: BTreeSet<PathBuf>,
}

impl Scan {
    /// Searches under the `roots`, and directly in the `folders`. A manifest may also lie above either.
    pub(crate) fn new(roots: &[PathBuf], folders: &BTreeSet<&Path>, earlier: &Self) -> Self {
        let mut scan = Self::default();
        let starts = roots.iter().map(|root| (&**root, true)).chain(folders.iter().map(|&folder| (folder, false)));
        for (start, goes_down) in starts {
            scan.search(start, goes_down, earlier);
            start.ancestors().skip(1).for_each(|above| scan.add(above.join(USUAL_MANIFEST), earlier));
        }
        scan
    }

    pub(crate) fn manifests(&self) -> impl Iterator<Item = &Path> {
        self.json.iter().filter(|(_, (_, is_manifest))| *is_manifest).map(|(path, _)| &**path)
    }

    /// Links to folders are left out, as they can form a cycle.
    fn search(&mut self, start: &Path, goes_down: bool, earlier: &Self) {
        let (mut pending, mut seen) = (VecDeque::from([start.to_owned()]), 0);
        while let Some(folder) = pending.pop_front() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                seen += 1;
                if seen > MOST_ENTRIES {
                    self.too_large.insert(start.into());
                    return;
                }
                match entry.file_type() {
                    _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                    Ok(kind) if kind.is_dir() => {
                        pending.extend(Some(entry.path()).filter(|path| goes_down && !is_generated(path)))
                    }
                    _ => self.add(entry.path(), earlier),
                }
            }
        }
    }

    fn add(&mut self, path: PathBuf, earlier: &Self) {
        if has_ending(&path, "bt") {
            self.trees.insert(path);
        } else if has_ending(&path, "json")
            && let stamp @ Some(_) = stamp(&path)
        {
            // One that breaks is still the manifest.
            let known = earlier.json.get(&path).filter(|&&(own, is_manifest)| is_manifest || own == stamp);
            let is_manifest = known.map_or_else(|| is_manifest(&path), |&(_, is_manifest)| is_manifest);
            self.json.insert(path, (stamp, is_manifest));
        }
    }
}

pub(crate) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Cargo's `target` has that tag, whatever it is called.
fn is_generated(folder: &Path) -> bool {
    folder.ends_with("node_modules") || folder.join("CACHEDIR.TAG").exists()
}

/// A game writes the version field first.
fn is_manifest(path: &Path) -> bool {
    let length = if path.ends_with(USUAL_MANIFEST) { MOST_BYTES } else { 4096 };
    read_start(path, length).is_ok_and(|bytes| decode_text(&bytes).0.contains("\"gumption_tasks\""))
}
