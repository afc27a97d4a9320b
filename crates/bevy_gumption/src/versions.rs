//! Which version of each tree is live. An edit goes live in every tree and actor that it reaches, or in none.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use gumption::{Reload, Tree};

use crate::{
    asset::{TreeAsset, Used},
    lock::lock,
};

/// One tree's behavior for one actor.
pub(crate) trait Build: Send + Sync {
    /// Adds its next version to `reload`. Says whether that builds, and logs why not.
    fn stage(&self, tree: &Tree, reload: &mut Reload) -> bool;

    /// This tree is now the live one.
    fn went_live(&self, tree: &Tree);
}

/// All actors share it.
#[derive(Resource, Clone)]
pub(crate) struct Versions {
    entries: Arc<Mutex<Entries>>,
    /// Whether a change to a file loads all its users again.
    is_watching: bool,
}

type Entries = HashMap<AssetId<TreeAsset>, Entry>;

struct Entry {
    live: TreeAsset,
    /// The last that was loaded.
    latest: TreeAsset,
    /// Whether `latest` is still to be tried.
    is_due: bool,
    builds: Vec<Arc<dyn Build>>,
}

impl Versions {
    pub(crate) fn new(is_watching: bool) -> Self {
        Self { entries: Arc::default(), is_watching }
    }

    /// Adds an actor's build of an asset. Gives the live tree, which after a refused edit is older than the asset's.
    pub(crate) fn add(&self, id: AssetId<TreeAsset>, asset: &TreeAsset, build: Arc<dyn Build>) -> Arc<Tree> {
        let first = || Entry { live: asset.clone(), latest: asset.clone(), is_due: false, builds: Vec::new() };
        let mut entries = lock(&self.entries);
        let entry = entries.entry(id).or_insert_with(first);
        entry.builds.push(build);
        Arc::clone(&entry.live.tree)
    }

    pub(crate) fn forget(&self, id: AssetId<TreeAsset>) {
        let mut entries = lock(&self.entries);
        // It may have been the one that refused an edit.
        if entries.remove(&id).is_some_and(|entry| entry.is_edited()) {
            entries.values_mut().for_each(|entry| entry.is_due = entry.is_edited());
        }
    }

    /// Builds the trees that have changed. Their agents move over at their next tick.
    pub(crate) fn refresh(&self, trees: &Assets<TreeAsset>) {
        let entries = &mut *lock(&self.entries);
        let mut just_loaded = Vec::new();
        for (&id, entry) in entries.iter_mut() {
            if let Some(asset) = trees.get(id).filter(|asset| !Arc::ptr_eq(&asset.tree, &entry.latest.tree)) {
                (entry.latest, entry.is_due) = (asset.clone(), true);
                just_loaded.push(id);
            }
        }
        let due: Vec<_> = entries.iter().filter(|(_, entry)| entry.is_due).map(|(&id, _)| id).collect();
        for id in due {
            // It may have been tried with an earlier one.
            if !entries[&id].is_due {
                continue;
            }
            let group = edited_with(id, entries);
            // Trees that share a file finish loading in different frames.
            let behind = entries.iter().find(|&(&other, entry)| {
                self.is_watching && trees.contains(other) && group.iter().any(|id| entry.lacks_edit_of(&entries[id]))
            });
            match behind {
                None => {
                    reload_together(entries.iter_mut().filter(|(id, _)| group.contains(id)).map(|(_, entry)| entry))
                }
                Some((_, behind)) if just_loaded.contains(&id) => {
                    let [own, other] = [&entries[&id], behind].map(|entry| entry.latest.main().name());
                    log::info!(
                        "the edit of the tree `{own}` waits until `{other}`, which shares a file, has loaded too"
                    );
                }
                Some(_) => {}
            }
        }
    }
}

impl Entry {
    fn is_edited(&self) -> bool {
        !Arc::ptr_eq(&self.live.tree, &self.latest.tree)
    }

    /// The files that are not as they were in the live version.
    fn edited_files(&self) -> impl Iterator<Item = &Used> {
        self.latest.files().filter(|file| self.live.files().any(|old| old.differs_from(file)))
    }

    fn shares_edit_with(&self, other: &Self) -> bool {
        self.edited_files().any(|own| other.edited_files().any(|file| file.path == own.path))
    }

    fn lacks_edit_of(&self, other: &Self) -> bool {
        other.edited_files().any(|file| self.latest.files().any(|own| own.differs_from(file)))
    }
}

/// This tree, and all that are joined to it by edits to files that they share.
fn edited_with(first: AssetId<TreeAsset>, entries: &Entries) -> Vec<AssetId<TreeAsset>> {
    let mut group = vec![first];
    while let Some((&next, _)) = entries
        .iter()
        .find(|(id, entry)| !group.contains(id) && group.iter().any(|member| entry.shares_edit_with(&entries[member])))
    {
        group.push(next);
    }
    group
}

fn reload_together<'a>(group: impl Iterator<Item = &'a mut Entry>) {
    let (mut group, mut reload, mut all_build) = (group.collect::<Vec<_>>(), Reload::new(), true);
    for entry in &mut group {
        entry.is_due = false;
        // It goes on after a failure, so that the log has every actor's errors.
        entry.builds.iter().for_each(|build| all_build &= build.stage(&entry.latest, &mut reload));
    }
    if !all_build {
        return;
    }
    if let Err(error) = reload.commit() {
        log::error!("{error}");
    }
    for entry in group {
        entry.live = entry.latest.clone();
        entry.builds.iter().for_each(|build| build.went_live(&entry.live));
    }
}
