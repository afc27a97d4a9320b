//! Makes trees' files resources.

use std::cell::RefCell;

use godot::{
    classes::{FileAccess, IResourceFormatLoader, ResourceLoader},
    prelude::*,
};

use crate::{
    files::{self, ENDINGS},
    tree::GumptionTree,
};

thread_local! {
    static LOADER: RefCell<Option<Gd<GumptionTreeLoader>>> = const { RefCell::new(None) };
}

pub(crate) fn add() {
    let loader = GumptionTreeLoader::new_gd();
    // Before Godot's own loader for JSON.
    ResourceLoader::singleton().add_resource_format_loader_ex(&loader).at_front(true).done();
    LOADER.set(Some(loader));
}

pub(crate) fn remove() {
    LOADER.take().inspect(|loader| ResourceLoader::singleton().remove_resource_format_loader(loader));
}

/// Loads the files of GumptionTree. The addon registers it by itself.
#[derive(GodotClass)]
#[class(tool, init, base = ResourceFormatLoader)]
struct GumptionTreeLoader;

#[godot_api]
impl IResourceFormatLoader for GumptionTreeLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        ENDINGS.into_iter().map(GString::from).collect()
    }

    fn handles_type(&self, name: StringName) -> bool {
        name == "GumptionTree"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        let path = path.to_string().to_lowercase();
        let is_tree = ENDINGS.iter().any(|ending| path.strip_suffix(ending).is_some_and(|stem| stem.ends_with('.')));
        (if is_tree { "GumptionTree" } else { "" }).into()
    }

    fn get_dependencies(&self, path: GString, _add_types: bool) -> PackedStringArray {
        files::read(&path.to_string()).1.iter().map(GString::from).collect()
    }

    /// A tree with mistakes loads too, so that the scenes which have it still open.
    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        if !FileAccess::file_exists(&path) {
            return godot::global::Error::ERR_FILE_NOT_FOUND.ord().to_variant();
        }
        let mut tree = GumptionTree::new_gd();
        tree.bind_mut().set_file(path);
        tree.to_variant()
    }
}
