//! Reloads a tree when a file that it uses changes.
//!
//! Bevy follows only the files that a load read and that it went on to succeed with. Mending a used file that broke
//! the first load, or writing one that was missing, would go unnoticed.

use std::{collections::HashMap, io};

use bevy_asset::{AssetLoadError, AssetLoadFailedEvent, AssetLoader, LoadContext, io::Reader, prelude::*};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

use crate::asset::{LoadError, TreeAsset, Used, read_all};

/// A used file as it is now. It is an asset of its own so that Bevy watches it.
#[derive(Asset, TypePath)]
pub(crate) struct UsedFile(Vec<u8>);

#[derive(TypePath)]
pub(crate) struct UsedFileLoader;

impl AssetLoader for UsedFileLoader {
    type Asset = UsedFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> io::Result<UsedFile> {
        read_all(reader).await.map(UsedFile)
    }
}

/// For each tree, the files that its last load used, whether or not that succeeded.
#[derive(Resource, Default)]
pub(crate) struct Watched(HashMap<AssetId<TreeAsset>, Vec<(Handle<UsedFile>, Used)>>);

pub(crate) fn is_watching(server: Res<AssetServer>) -> bool {
    server.watching_for_changes()
}

pub(crate) fn note_used_files(
    mut loads: MessageReader<AssetEvent<TreeAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<TreeAsset>>,
    trees: Res<Assets<TreeAsset>>,
    server: Res<AssetServer>,
    mut watched: ResMut<Watched>,
) {
    let loaded = loads.read().filter_map(|event| match *event {
        AssetEvent::LoadedWithDependencies { id } => Some((id, &trees.get(id)?.used)),
        _ => None,
    });
    let failed = failures.read().filter_map(|event| match &event.error {
        AssetLoadError::AssetLoaderError(error) => Some((event.id, &error.error().downcast_ref::<LoadError>()?.used)),
        _ => None,
    });
    for (tree, used) in loaded.chain(failed) {
        watched.0.insert(tree, used.iter().map(|used| (server.load(used.path.clone()), used.clone())).collect());
    }
    watched.0.retain(|&tree, used| !used.is_empty() && server.is_managed(tree));
}

pub(crate) fn reload_users(
    mut changes: MessageReader<AssetEvent<UsedFile>>,
    files: Res<Assets<UsedFile>>,
    server: Res<AssetServer>,
    watched: Res<Watched>,
) {
    for change in changes.read() {
        let AssetEvent::LoadedWithDependencies { id } = *change else { continue };
        let now = files.get(id).map(|file| &file.0[..]);
        for (&tree, used) in &watched.0 {
            if used.iter().any(|(file, then)| file.id() == id && then.bytes.as_deref() != now)
                && let Some(path) = server.get_path(tree)
            {
                server.reload(path);
            }
        }
    }
}
