//! The debug link
//!
//! It lets `gumption edit` watch agents, stop at breakpoints, force results and reload trees. It listens on 127.0.0.1
//! only, and needs a token that only this user can read. It has threads of its own, which never run a callback.

use std::{ffi::c_char, io::ErrorKind};

#[cfg(feature = "debug")]
use gumption::DebugLink;
use gumption::{Badge, EntityId};

use super::{
    behaviors::BEHAVIORS,
    blackboards::BOARDS,
    handles::{GumptionAgent, GumptionBehavior, GumptionDebugLink, GumptionSharedBlackboard},
    results::GumptionResult::{self, *},
};
#[cfg(not(feature = "debug"))]
use crate::absent_link::DebugLink;
use crate::{
    access::either,
    arguments::{optional_text, text},
    failure::{give, guard},
    pool::Pool,
    sort::Sort,
};

static LINKS: Pool<DebugLink> = Pool::new(Sort::DebugLink);

/// Opens a link that the editor lists under this name, or with NULL under the program's.
///
/// In a library that was built without the `debug` feature, the result is GUMPTION_ERROR_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_debug_link_open(name: *const c_char, link: *mut GumptionDebugLink) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero and `link` can be written.
    unsafe {
        give(link, "link", || {
            let link =
                optional_text(name, "name")?.map_or_else(DebugLink::open, DebugLink::named).map_err(|cause| {
                    let code = if cause.kind() == ErrorKind::Unsupported {
                        GUMPTION_ERROR_UNSUPPORTED
                    } else {
                        GUMPTION_ERROR_IO
                    };
                    code.because(format_args!("cannot open a debug link: {cause}"))
                })?;
            Ok(GumptionDebugLink { id: LINKS.insert(link) })
        })
    }
}

/// Destroys the handle. The link closes once the behaviors that are attached to it, and their agents, are gone too.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_debug_link_destroy(link: GumptionDebugLink) -> GumptionResult {
    guard(|| LINKS.remove(link.id))
}

/// Shows the debugger every agent and crowd of a behavior, and of its later versions. Ticks need no change.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_debug_link_attach(link: GumptionDebugLink, behavior: GumptionBehavior) -> GumptionResult {
    guard(|| {
        LINKS.cloned(link.id)?.attach(&BEHAVIORS.cloned(behavior.id)?);
        Ok(())
    })
}

/// Gives whether the debugger has paused the game.
///
/// At a pause, the watched agent's tick does not return until the debugger lets it. A game that would rather go on
/// drawing asks this before each step of its simulation, and skips the step. Once it has asked, no tick is ever held.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_debug_link_is_paused(
    link: GumptionDebugLink,
    is_paused: *mut bool,
) -> GumptionResult {
    // SAFETY: the caller promises that `is_paused` can be written.
    unsafe { give(is_paused, "is_paused", || Ok(LINKS.cloned(link.id)?.is_paused())) }
}

/// Has the debugger show an entity by this name, which is copied. NULL frees the name of one that is gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_debug_link_name_entity(
    link: GumptionDebugLink,
    entity: u64,
    name: *const c_char,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `name` ends in a zero.
        let name = unsafe { optional_text(name, "name") }?;
        LINKS.cloned(link.id)?.name(EntityId(entity), name.unwrap_or_default());
        Ok(())
    })
}

/// Names the squad that shares a blackboard, which otherwise goes by its first member.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_debug_link_name_squad(
    link: GumptionDebugLink,
    board: GumptionSharedBlackboard,
    name: *const c_char,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `name` ends in a zero.
        let name = unsafe { text(name, "name") }?;
        LINKS.cloned(link.id)?.name_squad(&BOARDS.cloned(board.id)?, name);
        Ok(())
    })
}

/// Gives the debugger an agent's name, and its place on a map where `y` goes up. With NAN it has no place.
///
/// They are taken only when the debugger has asked, so call it each frame. It wakes an agent that sleeps in a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_describe(
    agent: GumptionAgent,
    name: *const c_char,
    x: f32,
    y: f32,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `name` ends in a zero.
        let (mut held, name) = (agent.hold()?, unsafe { text(name, "name") }?);
        either!(held, |agent| agent.describe(|| Badge::new(name).at(x, y)));
        Ok(())
    })
}
