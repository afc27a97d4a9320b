//! Reloads a tree when a file that it uses changes.
//!
//! Bevy follows only the files of a load that succeeded, so mending a used file that broke the load, or writing one that
//! was missing, would go unnoticed. Nor can a used file be watched as an asset of its own, since a `.meta` file ties it to
//! one loader. So while Bevy watches for changes, used files are read again every so often.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bevy_asset::{AssetLoadError, AssetLoadFailedEvent, AssetPath, AssetServerMode, prelude::*};
use bevy_ecs::prelude::*;
use bevy_tasks::{IoTaskPool, Task, futures::check_ready};
use bevy_time::{Real, Time};

use crate::asset::{LoadError, TreeAsset, Used, read_all};

const INTERVAL: Duration = Duration::from_millis(100);

/// `None` if the file could not be read.
type Contents = Option<Arc<[u8]>>;

#[derive(Resource, Default)]
pub(crate) struct Watched {
    /// For each tree, the files that its last load used, whether or not that succeeded.
    trees: HashMap<AssetId<TreeAsset>, Vec<Used>>,
    files: HashMap<AssetPath<'static>, File>,
    next_reading: Duration,
}

#[derive(Default)]
struct File {
    reading: Option<Task<Contents>>,
    last: Option<Contents>,
}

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
    watched.trees.extend(loaded.chain(failed).map(|(tree, used)| (tree, used.clone())));
    watched.trees.retain(|&tree, used| !used.is_empty() && server.is_managed(tree));
}

pub(crate) fn reload_users(time: Res<Time<Real>>, server: Res<AssetServer>, mut watched: ResMut<Watched>) {
    let Watched { trees, files, next_reading } = &mut *watched;
    if time.elapsed() < *next_reading {
        return;
    }
    *next_reading = time.elapsed() + INTERVAL;

    let mut known = std::mem::take(files);
    let mut settled = HashMap::new();
    for Used { path, .. } in trees.values().flatten() {
        files.entry(path.clone()).or_insert_with(|| {
            let mut file = known.remove(path).unwrap_or_default();
            settled.extend(file.poll(path, &server).map(|contents| (path.clone(), contents)));
            file
        });
    }
    for (&tree, used) in trees {
        let mut is_outdated = false;
        for Used { path, bytes } in used {
            if let Some(now) = settled.get(path).filter(|&now| now != bytes) {
                (*bytes, is_outdated) = (now.clone(), true);
            }
        }
        if is_outdated && let Some(path) = server.get_path(tree) {
            server.reload(path);
        }
    }
}

impl File {
    /// Its contents once two readings agree, so that it is not taken half written.
    fn poll(&mut self, path: &AssetPath<'static>, server: &AssetServer) -> Option<Contents> {
        let now = match &mut self.reading {
            Some(reading) => Some(check_ready(reading)?),
            None => None,
        };
        self.reading = Some(IoTaskPool::get().spawn(read(server.clone(), path.clone())));
        std::mem::replace(&mut self.last, now.clone()).filter(|last| Some(last) == now.as_ref())
    }
}

async fn read(server: AssetServer, path: AssetPath<'static>) -> Contents {
    let source = server.get_source(path.source()).ok()?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader().ok()?,
    };
    Some(read_all(&mut *reader.read(path.path()).await.ok()?).await.ok()?.into())
}
