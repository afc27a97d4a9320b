//! Tree files as assets.

use std::{
    error::Error,
    fmt, io,
    ops::Deref,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use bevy_app::App;
use bevy_asset::{
    Asset, AssetLoader, AssetPath, LoadContext,
    io::{AssetSourceId, Reader},
    processor::AssetProcessor,
};
use bevy_ecs::error::BevyError;
use bevy_reflect::{Reflect, TypePath};
use gumption::Tree;

use crate::{lock::lock, processor::passes_over};

/// A [`Tree`] as an asset: a file of any format with the files that it uses, or a tree that was built in code.
///
/// When the asset changes, its agents move to the new tree and keep what they can of their state.
#[derive(Asset, Reflect, Clone, Debug)]
#[reflect(opaque, Clone, Debug)]
pub struct TreeAsset {
    /// Its address tells one version of the asset from the next.
    pub(crate) tree: Arc<Tree>,
    /// `None` if it was built in code.
    own_file: Option<Used>,
    pub(crate) used: Vec<Used>,
}

impl TreeAsset {
    /// All that it was read from.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Used> {
        self.own_file.iter().chain(&self.used)
    }
}

impl From<Tree> for TreeAsset {
    fn from(tree: Tree) -> Self {
        Self { tree: Arc::new(tree), own_file: None, used: Vec::new() }
    }
}

impl Deref for TreeAsset {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.tree
    }
}

/// A file that a tree is read from, as a load found it.
#[derive(Clone, Debug)]
pub(crate) struct Used {
    pub path: AssetPath<'static>,
    /// `None` if it could not be read.
    pub bytes: Option<Arc<[u8]>>,
}

impl Used {
    /// Whether it is the same file with other contents.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        self.path == other.path && self.bytes != other.bytes
    }
}

#[derive(Debug)]
pub(crate) struct LoadError {
    error: gumption::Error,
    pub used: Vec<Used>,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl Error for LoadError {}

/// `.meta` files hold its path.
#[derive(TypePath)]
pub(crate) struct TreeLoader {
    /// Where the default source is on disk, or nothing. With it, the log and the debugger name files that can be opened.
    folder: PathBuf,
    processor: Option<AssetProcessor>,
}

impl TreeLoader {
    pub(crate) fn new(app: &App) -> Self {
        Self { folder: asset_folder(app).unwrap_or_default(), processor: app.world().get_resource().cloned() }
    }

    async fn read_used(&self, context: &LoadContext<'_>, path: &Path, used: &Mutex<Vec<Used>>) -> io::Result<Vec<u8>> {
        let path = AssetPath::from_path_buf(path.into()).with_source(context.path().source().clone_owned());
        if path.is_unapproved() && !context.path().is_unapproved() {
            return Err(outside());
        }
        if let Some(processor) = &self.processor
            && passes_over(processor, &path).await
        {
            return Err(io::Error::other(
                "Bevy's asset processor passes over files with this ending; end it in `.bt`, `.xml` or `.json`",
            ));
        }
        // Through a context that is thrown away, so that it is `watch` that follows the file, and not Bevy too.
        let bytes = context.begin_labeled_asset().read_asset_bytes(path.clone()).await;
        lock(used).push(Used { path, bytes: bytes.as_deref().ok().map(Arc::from) });
        bytes.map_err(io::Error::other)
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn asset_folder(app: &App) -> Option<PathBuf> {
    let assets = app.get_added_plugins::<bevy_asset::AssetPlugin>().pop()?;
    let folder = bevy_asset::io::file::FileAssetReader::get_base_path().join(&assets.file_path).canonicalize().ok()?;
    let here = Path::new(".").canonicalize().unwrap_or_default();
    Some(folder.strip_prefix(here).unwrap_or(&folder).into())
}

#[cfg(target_arch = "wasm32")]
fn asset_folder(_: &App) -> Option<PathBuf> {
    None
}

impl AssetLoader for TreeLoader {
    type Asset = TreeAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TreeAsset, BevyError> {
        let mut first = Some(read_all(reader).await?);
        let own_file = Some(Used { path: context.path().clone_owned(), bytes: first.as_deref().map(Arc::from) });
        let (context, used) = (&*context, &Mutex::default());
        let is_in_folder = *context.path().source() == AssetSourceId::Default && !context.path().is_unapproved();
        let folder = if is_in_folder { &self.folder } else { Path::new("") };
        let open = |path: PathBuf| {
            let first = first.take();
            async move {
                match first {
                    Some(bytes) => Ok(bytes),
                    None => self.read_used(context, path.strip_prefix(folder).map_err(|_| outside())?, used).await,
                }
            }
        };
        let loaded = Tree::load_async(folder.join(context.path().path()), open).await;
        let used = lock(used).split_off(0);
        match loaded {
            Ok(tree) => Ok(TreeAsset { own_file, used, ..tree.into() }),
            Err(error) => Err(BevyError::error(LoadError { error, used })),
        }
    }

    /// Only for loads of no given type, such as a folder's. A `Handle<TreeAsset>` loads from a file of any name.
    fn extensions(&self) -> &[&str] {
        &["bt", "btp", "btb", "b3", "btproj", "bt.json", "b3.json", "bt.xml"]
    }
}

pub(crate) async fn read_all(reader: &mut dyn Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

fn outside() -> io::Error {
    io::Error::other("it is outside the asset folder")
}
