//! Saves as bytes. A node has another id in each run of a game, so a save has the paths of those that it names.

use std::collections::BTreeMap;

use godot::{classes::Engine, prelude::*};
use gumption::{Carryover, EntityId, Save};

use crate::{log, value};

type Paths = BTreeMap<u64, String>;

pub(crate) fn to_bytes(save: Result<Save, gumption::Error>, owner: &str) -> PackedByteArray {
    let packed = save.and_then(|mut save| {
        let mut paths = Paths::new();
        save.remap_entities(|entity| {
            let node = value::object::<Node>(entity).filter(|node| node.is_inside_tree());
            paths.extend(node.map(|node| (entity.0, node.get_path().to_string())));
            entity
        })?;
        Save::from_data(&(save, paths))
    });
    packed.map(|save| save.as_bytes().into()).inspect_err(|error| refuse(owner, error)).unwrap_or_default()
}

/// The save, with the nodes that are now at its paths.
pub(crate) fn from_bytes(bytes: &PackedByteArray) -> Result<Save, gumption::Error> {
    let root = Engine::singleton().get_main_loop().and_then(|tree| tree.try_cast::<SceneTree>().ok()?.get_root());
    let (mut save, paths): (Save, Paths) = Save::from_bytes(bytes.to_vec())?.data()?;
    let find = |EntityId(id)| root.as_ref()?.get_node_or_null(paths.get(&id)?);
    save.remap_entities(|old| find(old).map_or(EntityId(0), |node| value::entity(node.instance_id())))?;
    Ok(save)
}

/// Logs what could not go on.
pub(crate) fn report(loaded: Result<Carryover, gumption::Error>, owner: &str) -> godot::global::Error {
    match loaded {
        Ok(report) if report.is_whole() => {}
        Ok(report) => log::warning(format!("{owner}: not all of the save could go on.\n{report}").trim_end()),
        Err(error) => {
            refuse(owner, &error);
            return godot::global::Error::ERR_INVALID_DATA;
        }
    }
    godot::global::Error::OK
}

fn refuse(owner: &str, error: &gumption::Error) {
    error.diagnostics().iter().for_each(|problem| log::error(&format!("{owner}: {}", log::describe(problem))));
}
