//! Saves
//!
//! A save holds its tree, so it loads after that has been edited, as if by a reload. It holds the tasks' states, but
//! no `user_data`. A state whose `state_size` has changed is zeroed, and its action starts again in its place. From one
//! size above zero to another, `elapsed` goes on and no report tells of it. Each `carryover` may be NULL.

use std::{
    ffi::{c_char, c_void},
    fs,
};

use gumption::{Agent, Carryover, Crowd, EntityId, Save};

use super::{
    behaviors::BEHAVIORS, blackboards::BOARDS, calls::GumptionStatus, handles::*, results::GumptionResult,
    selectors::SELECTORS,
};
use crate::{
    access::{AGENTS, keep_crowd},
    arguments::{self, list},
    extras::Extras,
    failure::{Result, bad_save, fill, give, give_if_wanted, guard, null_pointer, put, refused_file},
    lending::lend,
    pool::Pool,
    sort::Sort,
};

static SAVES: Pool<Save> = Pool::new(Sort::Save);

/// What a load or a reload kept, and what it did not.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GumptionCarryover {
    /// Whether everything was kept.
    pub is_whole: bool,
    /// A line for each thing. It is lent.
    pub report: *const c_char,
    /// Room for later fields.
    pub reserved: [u64; 4],
}

impl GumptionCarryover {
    fn of(carryover: &Carryover, function: &'static str) -> Self {
        let report = lend(function, |loan| loan.text(&carryover.to_string()));
        Self { is_whole: carryover.is_whole(), report, reserved: [0; 4] }
    }
}

fn keep(save: std::result::Result<Save, gumption::Error>) -> Result<GumptionSave> {
    Ok(GumptionSave { id: SAVES.insert(save.map_err(bad_save)?) })
}

/// Saves all of an agent's state, a suspended tick included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_save(agent: GumptionAgent, save: *mut GumptionSave) -> GumptionResult {
    // SAFETY: the caller promises that `save` can be written.
    unsafe { give(save, "save", || keep(agent.hold()?.activity().save())) }
}

/// Makes an agent on its own, which goes on as the saved one would. It calls no task.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_from_save(
    behavior: GumptionBehavior,
    save: GumptionSave,
    user_data: *mut c_void,
    agent: *mut GumptionAgent,
    carryover: *mut GumptionCarryover,
) -> GumptionResult {
    // SAFETY: the caller promises that `agent` and `carryover` can be written.
    unsafe {
        put(carryover, GumptionCarryover::default());
        give(agent, "agent", || {
            let (agent, report) =
                Agent::from_save(&BEHAVIORS.cloned(behavior.id)?, &SAVES.cloned(save.id)?).map_err(bad_save)?;
            put(carryover, GumptionCarryover::of(&report, "agent_from_save"));
            Ok(GumptionAgent { id: AGENTS.insert((agent, Extras::new(user_data))), crowd: GumptionCrowd::default() })
        })
    }
}

/// Aborts what an agent on its own runs, and makes it the saved one. It keeps its handle, data and shared blackboard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_load(
    agent: GumptionAgent,
    save: GumptionSave,
    context: *mut c_void,
    carryover: *mut GumptionCarryover,
) -> GumptionResult {
    // SAFETY: the caller promises that `carryover` can be written.
    unsafe {
        give_if_wanted(carryover, || {
            let ((mut held, mut host), save) = (agent.hold_with(context)?, SAVES.cloned(save.id)?);
            let report =
                held.lone("load that with `gumption_crowd_from_save`")?.load(&save, &mut host).map_err(bad_save)?;
            held.extras().status = GumptionStatus::GUMPTION_RUNNING;
            Ok(GumptionCarryover::of(&report, "agent_load"))
        })
    }
}

/// Moves an agent on its own to the newest version of its behavior now, as its next tick would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_catch_up(
    agent: GumptionAgent,
    context: *mut c_void,
    carryover: *mut GumptionCarryover,
) -> GumptionResult {
    // SAFETY: the caller promises that `carryover` can be written.
    unsafe {
        give_if_wanted(carryover, || {
            let (mut held, mut host) = agent.hold_with(context)?;
            Ok(GumptionCarryover::of(
                &held.lone("use `gumption_crowd_catch_up`")?.catch_up(&mut host),
                "agent_catch_up",
            ))
        })
    }
}

/// Gives a hash of an agent's state, to find where two machines have parted ways. Tasks' states count byte for byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_state_hash(agent: GumptionAgent, hash: *mut u64) -> GumptionResult {
    // SAFETY: the caller promises that `hash` can be written.
    unsafe { give(hash, "hash", || Ok(agent.hold()?.activity().state_hash())) }
}

/// Saves every agent of a crowd, and its options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_crowd_save(crowd: GumptionCrowd, save: *mut GumptionSave) -> GumptionResult {
    // SAFETY: the caller promises that `save` can be written.
    unsafe { give(save, "save", || keep(crowd.hold()?.save())) }
}

/// Makes a crowd that goes on as the saved one would. It calls no task.
///
/// Its agents have the `id`s that they had. Give each its `user_data` and its shared blackboard again before the next frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_crowd_from_save(
    behavior: GumptionBehavior,
    save: GumptionSave,
    crowd: *mut GumptionCrowd,
    carryover: *mut GumptionCarryover,
) -> GumptionResult {
    // SAFETY: the caller promises that `crowd` and `carryover` can be written.
    unsafe {
        put(carryover, GumptionCarryover::default());
        give(crowd, "crowd", || {
            let (crowd, report) =
                Crowd::from_save(&BEHAVIORS.cloned(behavior.id)?, &SAVES.cloned(save.id)?).map_err(bad_save)?;
            put(carryover, GumptionCarryover::of(&report, "crowd_from_save"));
            Ok(keep_crowd(crowd))
        })
    }
}

/// Moves a crowd to the newest version of its behavior now. Each agent gets its aborts at its next turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_crowd_catch_up(
    crowd: GumptionCrowd,
    carryover: *mut GumptionCarryover,
) -> GumptionResult {
    // SAFETY: the caller promises that `carryover` can be written.
    unsafe { give_if_wanted(carryover, || Ok(GumptionCarryover::of(&crowd.hold()?.catch_up(), "crowd_catch_up"))) }
}

/// As `gumption_agent_state_hash`, for all the agents of a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_crowd_state_hash(crowd: GumptionCrowd, hash: *mut u64) -> GumptionResult {
    // SAFETY: the caller promises that `hash` can be written.
    unsafe { give(hash, "hash", || Ok(crowd.hold()?.state_hash())) }
}

/// Saves a selector's choice, by name, and how long it has held.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_selector_save(selector: GumptionSelector, save: *mut GumptionSave) -> GumptionResult {
    // SAFETY: the caller promises that `save` can be written.
    unsafe { give(save, "save", || keep(SELECTORS.cloned(selector.id)?.save())) }
}

/// Takes up a saved choice, if the selector still has that option.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_selector_load(
    selector: GumptionSelector,
    save: GumptionSave,
    carryover: *mut GumptionCarryover,
) -> GumptionResult {
    // SAFETY: the caller promises that `carryover` can be written.
    unsafe {
        give_if_wanted(carryover, || {
            let save = SAVES.cloned(save.id)?;
            Ok(GumptionCarryover::of(&SELECTORS.lock(selector.id)?.load(&save).map_err(bad_save)?, "selector_load"))
        })
    }
}

/// Saves a shared blackboard's keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_shared_blackboard_save(
    board: GumptionSharedBlackboard,
    save: *mut GumptionSave,
) -> GumptionResult {
    // SAFETY: the caller promises that `save` can be written.
    unsafe { give(save, "save", || keep(BOARDS.cloned(board.id)?.save())) }
}

/// Gives it the saved keys, in place of all its own. Aborts may write to it, so load its agents first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_shared_blackboard_load(
    board: GumptionSharedBlackboard,
    save: GumptionSave,
    carryover: *mut GumptionCarryover,
) -> GumptionResult {
    // SAFETY: the caller promises that `carryover` can be written.
    unsafe {
        give_if_wanted(carryover, || {
            let report = BOARDS.cloned(board.id)?.load(&SAVES.cloned(save.id)?).map_err(bad_save)?;
            Ok(GumptionCarryover::of(&report, "shared_board_load"))
        })
    }
}

/// Fills a buffer with a save's bytes, for a game that keeps them among its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_save_to_bytes(
    save: GumptionSave,
    buffer: *mut c_void,
    capacity: usize,
    count: *mut usize,
) -> GumptionResult {
    // SAFETY: the caller promises that `buffer` has room for `capacity` items and `count` can be written.
    unsafe { fill(buffer.cast(), capacity, count, || Ok(SAVES.lock(save.id)?.as_bytes().to_vec())) }
}

/// Makes a save from such bytes. Their checksum finds damage, but is no defence against forgery.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_save_from_bytes(
    bytes: *const c_void,
    size: usize,
    save: *mut GumptionSave,
) -> GumptionResult {
    // SAFETY: the caller promises that `bytes` has `size` bytes and `save` can be written.
    unsafe { give(save, "save", || keep(Save::from_bytes(list(bytes.cast::<u8>(), size, "bytes")?))) }
}

/// Writes a file beside `path` and renames it, so that a crash leaves the old file whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_save_write(save: GumptionSave, path: *const c_char) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `path` ends in a zero.
        let path = unsafe { arguments::path(path) }?;
        SAVES.lock(save.id)?.write(path).map_err(|cause| refused_file("write", path, cause))
    })
}

/// Reads such a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_save_read(path: *const c_char, save: *mut GumptionSave) -> GumptionResult {
    // SAFETY: the caller promises that `path` ends in a zero and `save` can be written.
    unsafe {
        give(save, "save", || {
            let path = arguments::path(path)?;
            keep(Save::from_bytes(fs::read(path).map_err(|cause| refused_file("read", path, cause))?))
        })
    }
}

/// Returns the number that a saved entity has now.
pub type GumptionRemapFn = Option<unsafe extern "C-unwind" fn(entity: u64, context: *mut c_void) -> u64>;

/// Changes every entity in a save's keys, before a load. Tasks' states are only bytes, and stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_save_remap_entities(
    save: GumptionSave,
    function: GumptionRemapFn,
    context: *mut c_void,
) -> GumptionResult {
    guard(|| {
        // The callback may use the save, so this works on a copy.
        let (mut copy, function) = (SAVES.cloned(save.id)?, function.ok_or_else(|| null_pointer("function"))?);
        // SAFETY: the caller promises that `function` can be called with its own `context`.
        copy.remap_entities(|EntityId(entity)| EntityId(unsafe { function(entity, context) })).map_err(bad_save)?;
        *SAVES.lock(save.id)? = copy;
        Ok(())
    })
}

/// Destroys a save.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_save_destroy(save: GumptionSave) -> GumptionResult {
    guard(|| SAVES.remove(save.id))
}
