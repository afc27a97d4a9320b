//! Takes up a saved file in every behavior that it belongs to, or in none.

use alloc::{
    collections::BTreeMap,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};
use core::fmt::Display;
use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use gumption_link::message::Reloaded;

use super::{
    attachment::{Attachment, canonical},
    jobs::Boards,
};
use crate::{hook::lock, reload::Reload, tree::Tree};

type Check = Arc<dyn Fn(&Path, &Tree) -> Result<(), String> + Send + Sync>;

/// The game's own rules for its trees.
#[derive(Default)]
pub(super) struct Checks(Mutex<Vec<Check>>);

impl Checks {
    pub(super) fn add<E: Display>(&self, check: impl Fn(&Path, &Tree) -> Result<(), E> + Send + Sync + 'static) {
        lock(&self.0).push(Arc::new(move |path, tree| check(path, tree).map_err(|why| why.to_string())));
    }

    fn run(&self, trees: &BTreeMap<PathBuf, Tree>) -> Result<(), String> {
        let checks = lock(&self.0).clone();
        trees.iter().try_for_each(|(path, tree)| checks.iter().try_for_each(|check| check(path, tree)))
    }
}

/// The file belongs to the behaviors with these ids, and to those that were read from it.
pub(super) fn reload(
    (ids, file): (&[u64], &Path),
    attachments: &[Arc<Attachment>],
    boards: &Boards,
    checks: &Checks,
) -> Result<Vec<Reloaded>, String> {
    if ids.iter().any(|&id| attachments.iter().all(|attachment| attachment.id != id)) {
        return Err("the game no longer has this behavior".into());
    }
    let (saved, mut reload) = (canonical(file), Reload::new());
    // Each file is read once, so that all get the same text.
    let (mut trees, mut outcomes) = (BTreeMap::new(), Vec::new());
    for attachment in attachments {
        let Some((version, files)) = attachment.newest_with_files() else { continue };
        let entry = match &files[..] {
            [entry, used @ ..] if used.contains(&saved) => entry.as_ref(),
            _ if ids.contains(&attachment.id) || files.contains(&saved) => file,
            _ => continue,
        };
        let mut tree: Tree = trees.entry(entry.into()).or_insert_with(|| Tree::read_file(entry)).clone();
        tree.take_entry_from(version.tree());
        let refusal = if version.tree().data().is_edited {
            Some(EDITED_IN_CODE.into())
        } else {
            Arc::clone(&version).stage(&tree).map(|staged| reload.0.push(staged)).err().map(|error| error.to_string())
        };
        outcomes.push((attachment.id, version, refusal));
    }
    if outcomes.iter().all(|(.., refusal)| refusal.is_none()) {
        let checked = boards.check(&reload).and_then(|()| checks.run(&trees));
        let refusal = checked.and_then(|()| reload.commit().map_err(|error| error.to_string())).err();
        outcomes.iter_mut().for_each(|(.., own)| own.clone_from(&refusal));
    }
    let outcomes = outcomes.into_iter().map(|(behavior, version, refusal)| {
        version.refusal().lock().clone_from(&refusal);
        Reloaded { behavior, name: version.tree().main().name().into(), refusal }
    });
    Ok(outcomes.collect())
}

const EDITED_IN_CODE: &str = "the game has changed this tree in code, and the file alone would undo that; \
                              let the game reload it, as with a `TreeFile`";
