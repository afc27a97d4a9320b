//! One file of a project. What is known about it is worked out when it is first needed.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

pub(crate) use gumption::__private::without_dots;
use gumption::{__private::decode_text, Manifest, Tree};

use crate::{
    mention::{self, Mention},
    syntax::{LineKind, Role, Syntax},
};

pub(crate) struct File {
    /// What the engine reads.
    pub bytes: Vec<u8>,
    /// It is an editor's text, and not the disk's.
    pub is_open: bool,
    /// It is in another format, so its text is only what it would be as `.bt`.
    pub is_converted: bool,
    pub text: String,
    pub uses: Vec<PathBuf>,
    manifest: Option<Arc<Manifest>>,
    tree: OnceLock<Tree>,
    syntax: OnceLock<Syntax>,
    mentions: OnceLock<Vec<Mention>>,
}

impl File {
    pub(crate) fn new(path: &Path, bytes: Vec<u8>, is_open: bool, manifest: Option<Arc<Manifest>>) -> Self {
        let is_bt = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bt"));
        let (text, is_converted) = match decode_text(&bytes) {
            // Decoding drops a byte-order mark, which an editor's places count.
            _ if is_open => (String::from_utf8_lossy(&bytes).into(), false),
            (text, _, true) if is_bt && !text.trim_start().starts_with(['<', '{', '[']) => (text, false),
            _ => (Tree::read(&path.to_string_lossy(), &bytes).to_string(), true),
        };
        let uses = written_uses(&text).iter().map(|used| resolve(path, used)).collect();
        Self {
            bytes,
            is_open,
            is_converted,
            text,
            uses,
            manifest,
            tree: OnceLock::new(),
            syntax: OnceLock::new(),
            mentions: OnceLock::new(),
        }
    }

    /// By itself, without the files that it uses.
    pub(crate) fn tree(&self, path: &Path) -> &Tree {
        self.tree.get_or_init(|| Tree::read(&path.to_string_lossy(), &self.bytes))
    }

    pub(crate) fn syntax(&self) -> &Syntax {
        self.syntax.get_or_init(|| Syntax::for_game(&self.text, self.manifest.as_deref()))
    }

    pub(crate) fn mentions(&self) -> &[Mention] {
        self.mentions.get_or_init(|| mention::find(self.syntax()))
    }
}

/// Every keystroke needs these, so only lines that may be `use` lines are read.
fn written_uses(text: &str) -> Vec<String> {
    let may_be = |line: &&str| line.trim_start().get(..3).is_some_and(|word| word.eq_ignore_ascii_case("use"));
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).filter(may_be);
    let syntax = Syntax::new(lines.collect::<Vec<_>>().join("\n"));
    let lines = syntax.lines().iter().filter(|line| line.kind == LineKind::Use);
    lines.filter_map(|line| Some(syntax.value(line.part(Role::Argument)?)?.as_text()?.into())).collect()
}

/// The file that a `use` line of `user` names.
pub(crate) fn resolve(user: &Path, written: &str) -> PathBuf {
    without_dots(&user.with_file_name("").join(written.replace('\\', "/")))
}

/// What a file's tree `main` is called by the files that use it.
pub(crate) fn name_for_main(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().split('.').next().unwrap_or_default().into()
}

/// The path by which the file `user` names another, unless they have no root in common or it is not Unicode.
pub fn relative(user: &Path, used: &Path) -> Option<String> {
    let folder = user.parent()?;
    let shared = folder.iter().zip(used).take_while(|(a, b)| a == b).count();
    let down = used.iter().skip(shared).map(|part| part.to_str());
    let parts: Option<Vec<_>> = folder.iter().skip(shared).map(|_| Some("..")).chain(down).collect();
    let is_reachable = shared > 0 || !(user.has_root() || used.has_root());
    // An editor's untitled text has no root, no ending, and no place on the disk.
    let is_on_disk = used.has_root() || used.extension().is_some();
    Some(parts?.join("/")).filter(|_| is_reachable && is_on_disk)
}
