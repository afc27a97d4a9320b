//! The game's end of the live debugger.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    rc::Weak,
    time::{Duration, Instant},
};

use godot::{
    classes::{Engine, Os},
    prelude::*,
};
use gumption::{Badge, DebugLink, EntityId, SharedBlackboard, Value};
use gumption_host::{Behavior, Core};

use crate::{
    directory::directory,
    files,
    host::GodotHost,
    log,
    value::{self, Held},
};

const DESCRIBE_INTERVAL: Duration = Duration::from_millis(100);

thread_local! {
    static DESCRIBED: Cell<Option<Instant>> = const { Cell::new(None) };
    /// The outer `None` is for a link that has not been asked for yet.
    static LINK: RefCell<Option<Option<DebugLink>>> = const { RefCell::new(None) };
    /// While the debugger holds the game: whether the game had paused itself.
    static HELD: Cell<Option<bool>> = const { Cell::new(None) };
    static NAMED: RefCell<BTreeSet<EntityId>> = const { RefCell::new(BTreeSet::new()) };
}

fn link() -> Option<DebugLink> {
    LINK.with_borrow(|link| link.clone().flatten())
}

fn open() -> Option<DebugLink> {
    let setting =
        |name: &str, default: Variant| files::project_settings().call("get_setting", &[name.to_variant(), default]);
    let is_enabled = setting("gumption/debugger/enabled", true.to_variant()).booleanize();
    if !is_enabled || !Os::singleton().is_debug_build() || Engine::singleton().is_editor_hint() {
        return None;
    }
    let name = setting("application/config/name", "".to_variant()).to_string();
    let link = DebugLink::named(if name.is_empty() { "Godot" } else { &name });
    let link =
        link.inspect_err(|cause| log::warning(&format!("gumption's debugger cannot reach this game: {cause}"))).ok()?;
    link.name_objects(|held: &Held| Held::kind(&held.0));
    // Having asked once, the game is never held inside a tick, and goes on drawing.
    link.is_paused();
    Some(link)
}

pub(crate) fn attach(behavior: &Behavior<GodotHost>) {
    if LINK.with_borrow(Option::is_none) {
        LINK.set(Some(open()));
    }
    link().inspect(|link| link.attach(behavior));
}

/// Names a squad after its resource, or else its file.
pub(crate) fn name_squad(squad: &Gd<Resource>, board: &SharedBlackboard) {
    let file = Some(squad.get_path()).filter(|path| !path.contains("::")).map(|path| path.get_file().get_basename());
    let name = Some(squad.get_name()).into_iter().chain(file).find(|name| !name.is_empty());
    link().zip(name).inspect(|(link, name)| link.name_squad(board, name));
}

pub(crate) fn close() {
    LINK.set(Some(None));
}

pub(crate) fn is_holding() -> bool {
    HELD.get().is_some()
}

/// Pauses the scene tree for as long as the debugger says.
pub(crate) fn follow_pause() {
    let Some(link) = link() else { return };
    if link.is_paused() == is_holding() {
        return;
    }
    let Some(mut tree) = Engine::singleton().get_main_loop().and_then(|tree| tree.try_cast::<SceneTree>().ok()) else {
        return;
    };
    match HELD.take() {
        Some(was_paused) => tree.set_pause(was_paused),
        None => {
            HELD.set(Some(tree.is_paused()));
            tree.set_pause(true);
        }
    }
}

/// It is no part of a tick, so that a page also finds the agents of a game that is paused, or waits for a turn.
pub(crate) fn describe_agents() {
    let is_due = DESCRIBED.get().is_none_or(|last| last.elapsed() >= DESCRIBE_INTERVAL);
    let Some(link) = link().filter(|_| is_due) else { return };
    DESCRIBED.set(Some(Instant::now()));
    NAMED.with_borrow_mut(|named| {
        named.extract_if(.., |&node| value::is_gone(node)).for_each(|node| link.forget_name(node));
    });
    for agent in directory().all().iter().filter_map(Weak::upgrade) {
        _ = agent.run(|core, _| describe(&link, core, agent.host()));
    }
}

/// Gives a page that is looking the actor's name and place, and the names of the nodes in its keys.
fn describe(link: &DebugLink, core: &mut Core<GodotHost>, host: &GodotHost) {
    let mut is_asked = false;
    core.describe(|| {
        is_asked = true;
        value::object(host.actor).map(badge).unwrap_or_default()
    });
    if !is_asked {
        return;
    }
    let held = core
        .activity()
        .keys()
        .filter_map(|(_, held)| if let Some(&Value::Entity(node)) = held { Some(node) } else { None });
    for entity in held.chain([host.actor]) {
        if let Some(node) = value::object::<Node>(entity) {
            link.name(entity, node.get_name());
            NAMED.with_borrow_mut(|named| named.insert(entity));
        }
    }
}

fn badge(actor: Gd<Node>) -> Badge {
    let badge = Badge::new(actor.get_name());
    let position = if actor.is_inside_tree() { actor.get("global_position") } else { Variant::nil() };
    match (position.try_to::<Vector2>(), position.try_to::<Vector3>()) {
        (Ok(at), _) => badge.at(at.x, at.y),
        (_, Ok(at)) => badge.at(at.x, at.z),
        _ => badge,
    }
}
