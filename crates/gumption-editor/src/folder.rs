//! The only way to the user's files. It reaches trees, scenarios and recordings under one folder, and nothing else.

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hasher},
    io::{self, Read},
    path::{Component, Path, PathBuf},
    sync::Mutex,
};

use gumption::__private::{RecordingBuffer, replace_file};

use crate::{
    encoding::Encoding,
    error::{Because, Error, Result, Status},
};

pub(crate) const MOST_BYTES: usize = 16 << 20;
/// The entries after which a listing stops, so that a home folder does not hang the page.
const MOST_ENTRIES: usize = 50_000;
const ENDINGS: [&str; 8] = ["bt", "btp", "btb", "b3", "btproj", "json", "xml", "rec"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Tree,
    Scenario,
    Recording,
}

pub(crate) struct Folder {
    /// With no link in it.
    root: PathBuf,
    /// Held from the look at a file's version until it is replaced.
    writing: Mutex<()>,
}

impl Folder {
    pub(crate) fn new(root: &Path) -> Result<Self> {
        let root = root.canonicalize().map_err(|cause| failed("open", root, &cause))?;
        Ok(Self { root, writing: Mutex::default() })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Where a path really leads, links followed. Neither the file nor its folder need exist.
    pub(crate) fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let refuse = |why: &str| Status::Forbidden.because(format!("{} {why}", self.shown(path).display()));
        let joined = self.root.join(path);
        let real = real_path(&joined);
        // One answer for both, which tells nothing of what exists outside.
        let inside = real.as_ref().and_then(|real| real.strip_prefix(&self.root).ok());
        let inside = inside.ok_or_else(|| refuse("is in no folder under the one that the editor was given"))?;
        if inside.components().any(is_hidden) {
            return Err(refuse("is hidden"));
        }
        if !ENDINGS.contains(&&*ending(inside)) || joined.metadata().is_ok_and(|entry| !entry.is_file()) {
            return Err(refuse("is not a tree, a scenario or a recording"));
        }
        Ok(self.root.join(inside))
    }

    /// A path as the page knows it.
    pub(crate) fn shown<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// A message with its paths as the page knows them.
    pub(crate) fn without_root(&self, message: &str) -> String {
        let root = self.root.join("");
        if root.parent().is_some() { message.replace(&*root.to_string_lossy(), "") } else { message.into() }
    }

    /// `None` if there is no such file.
    pub(crate) fn read(&self, path: &Path, wanted: Content) -> Result<Option<Vec<u8>>> {
        let (real, path) = (self.resolve(path)?, self.shown(path));
        let mut bytes = Vec::new();
        match File::open(&real).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(failed("read", path, &cause)),
            Ok(length) if length > MOST_BYTES => Err(too_large(path)),
            Ok(_) if content(&real, &bytes) == Some(wanted) => Ok(Some(bytes)),
            Ok(_) => {
                let noun = match wanted {
                    Content::Tree => "tree",
                    Content::Scenario => "scenario",
                    Content::Recording => "recording",
                };
                Err(Status::Forbidden.because(format!("{} is not a {noun} file", path.display())))
            }
        }
    }

    /// Replaces the version `over`, or with `None` makes a new file. A crash leaves the old contents or the new.
    pub(crate) fn write(&self, path: &Path, kind: Content, bytes: &[u8], over: Option<&str>) -> Result<String> {
        let _one_at_a_time = self.writing.lock();
        let (real, old) = (self.resolve(path)?, self.read(path, kind)?);
        if bytes.len() > MOST_BYTES {
            return Err(too_large(path));
        }
        if content(&real, bytes) != Some(kind) {
            return Err(Status::Forbidden.because(format!("{} has the wrong ending for its contents", path.display())));
        }
        if old.as_deref().map(version).as_deref() != over {
            return Err(Status::Conflict.because(format!("{} has changed on disk", path.display())));
        }
        let made = real.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| replace_file(&real, bytes)).map_err(|cause| failed("write", path, &cause))?;
        Ok(version(bytes))
    }

    /// The files of one kind, in order. Links to folders are not followed, as they can form a cycle.
    pub(crate) fn list(&self, wanted: Content) -> Vec<String> {
        let is_wanted = |path: &Path| {
            let ending = ending(path);
            ENDINGS.contains(&&*ending)
                && (ending == "rec") == (wanted == Content::Recording)
                && self.read(path, wanted).is_ok()
        };
        let (mut files, mut pending, mut seen) = (Vec::new(), std::collections::VecDeque::from([String::new()]), 0);
        while let Some(prefix) = pending.pop_front().filter(|_| seen < MOST_ENTRIES) {
            for entry in fs::read_dir(self.root.join(&prefix)).into_iter().flatten().flatten() {
                seen += 1;
                let Ok(name) = entry.file_name().into_string() else { continue };
                let path = format!("{prefix}{name}");
                if name.starts_with('.') || ["node_modules", "target"].contains(&&*name) {
                    continue;
                } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.push_back(path + "/");
                } else if is_wanted(path.as_ref()) {
                    files.push(path);
                }
            }
        }
        files.sort();
        files
    }
}

/// Follows the links in the part that exists. `None` if one leads nowhere, or the rest has more than plain names.
fn real_path(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    let mut rest = path.strip_prefix(existing).ok()?.components();
    rest.try_fold(existing.canonicalize().ok()?, |mut real, part| {
        real.push(part);
        matches!(part, Component::Normal(_)).then_some(real)
    })
}

/// Names a file's contents. Times of change are too coarse for that.
pub(crate) fn version(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// JSON and XML hold all sorts of things, so their endings are not enough.
fn content(path: &Path, bytes: &[u8]) -> Option<Content> {
    let text = || Some(Encoding::decode(bytes)?.0);
    match &*ending(path) {
        "xml" => {
            let text = text()?;
            (text.contains("<root") && (text.contains("<BehaviorTree") || text.contains("<include")))
                .then_some(Content::Tree)
        }
        "json" => {
            let json: serde_json::Value = serde_json::from_str(&text()?).ok()?;
            let project = json.get("data").unwrap_or(&json);
            let is_tree = project["trees"].is_array() || (json.get("nodes").is_some() && json.get("root").is_some());
            if is_tree { Some(Content::Tree) } else { json["tree"].is_string().then_some(Content::Scenario) }
        }
        "rec" => RecordingBuffer::is_recording(bytes).then_some(Content::Recording),
        _ => Some(Content::Tree),
    }
}

fn is_hidden(part: Component<'_>) -> bool {
    part.as_os_str().as_encoded_bytes().starts_with(b".")
}

fn failed(verb: &str, path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot {verb} {}: {cause}", path.display()))
}

fn too_large(path: &Path) -> Error {
    Status::TooLarge.because(format!("{} is larger than the editor's limit of {} MB", path.display(), MOST_BYTES >> 20))
}
