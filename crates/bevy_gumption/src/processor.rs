//! Sees that Bevy's asset processor, which passes over any file that no loader claims, copies the files that trees use.

use std::io;

use bevy_asset::{AssetLoader, AssetPath, LoadContext, io::Reader, prelude::*, processor::AssetProcessor};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_tasks::futures::now_or_never;

/// Claims endings so that their files are copied, and loads nothing. Processed `.meta` files hold its path.
#[derive(TypePath)]
pub(crate) struct CopiedFile(pub Vec<&'static str>);

/// What a folder's load makes of such a file.
#[derive(Asset, TypePath)]
pub(crate) struct Unread;

impl AssetLoader for CopiedFile {
    type Asset = Unread;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, _: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> io::Result<Unread> {
        Ok(Unread)
    }

    fn extensions(&self) -> &[&str] {
        &self.0
    }
}

/// Runs once the game's own loaders are there, and before the processor starts.
pub(crate) fn claim_free_endings(server: Res<AssetServer>, processor: Option<Res<AssetProcessor>>) {
    let is_free = |ending: &&str| matches!(now_or_never(server.get_asset_loader_with_extension(ending)), Some(Err(_)));
    let endings = ["xml", "json"].into_iter().filter(|ending| processor.is_some() && is_free(ending));
    server.register_loader(CopiedFile(endings.collect()));
}

/// A read of such a file would wait for ever.
pub(crate) async fn passes_over(processor: &AssetProcessor, path: &AssetPath<'_>) -> bool {
    let Ok(source) = processor.get_source(path.source()) else { return false };
    path.get_full_extension().and_then(|ending| processor.get_default_processor(ending)).is_none()
        && processor.server().get_path_asset_loader(path).await.is_err()
        && source.reader().read_meta_bytes(path.path()).await.is_err()
}
