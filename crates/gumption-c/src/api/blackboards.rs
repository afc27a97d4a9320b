//! The blackboard
//!
//! A key is named without its `$`. The game reaches the keys of the entry tree; a task usually gets them as settings.

use std::ffi::c_char;

use gumption::{Blackboard, SharedBlackboard, Value};

use super::{
    handles::{GumptionAgent, GumptionSharedBlackboard},
    results::GumptionResult::{self, GUMPTION_ERROR_WRONG_TYPE},
    values::GumptionValue,
};
use crate::{
    access::{AgentGuard, board_of, either, key_error},
    arguments::text,
    failure::{Result, give, guard, not_found},
    lending::lend,
    pool::Pool,
    sort::Sort,
};

pub(crate) static BOARDS: Pool<SharedBlackboard> = Pool::new(Sort::SharedBlackboard);

/// Gives a key's value, which is none if it has none. Text is lent.
///
/// In a crowd, a shared key is as the agent last saw it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_get(
    agent: GumptionAgent,
    key: *const c_char,
    value: *mut GumptionValue,
) -> GumptionResult {
    fn find<'a>(mut keys: impl Iterator<Item = (&'a str, Option<&'a Value>)>, key: &str) -> Result<GumptionValue> {
        let (_, value) = keys.find(|&(name, _)| name == key).ok_or_else(|| not_found("key", key))?;
        Ok(lend("agent_get", |loan| GumptionValue::of(value, |text| loan.text(text))))
    }
    // SAFETY: the caller promises that `key` ends in a zero and `value` can be written.
    unsafe {
        give(value, "value", || {
            let key = text(key, "key")?;
            agent.in_callback(|call| find(call.keys(), key)).unwrap_or_else(|| {
                let mut held = agent.hold()?;
                // This brings shared keys up to date. In a crowd it would wake the agent, which a look must not do.
                if let AgentGuard::Lone(lease) = &mut held {
                    lease.0.blackboard();
                }
                find(held.activity().keys(), key)
            })
        })
    }
}

/// Writes a key, or with none clears it. The tree must have the key, and the value must fit its declared type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_set(
    agent: GumptionAgent,
    key: *const c_char,
    value: GumptionValue,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `key` ends in a zero and `value` is well-formed.
        let (key, value) = (unsafe { text(key, "key") }?, unsafe { value.for_key() }?);
        let write = |mut board: Blackboard<'_>| match value.clone() {
            Some(value) => board.set(key, value).map_err(key_error),
            None => board.clear(key).map_err(key_error),
        };
        agent.in_callback(|call| write(board_of(call)?)).unwrap_or_else(|| {
            let mut held = agent.hold()?;
            either!(held, |agent| write(agent.blackboard()))
        })
    })
}

/// Gives a parameter of the entry tree a value for this agent, usually before its first tick.
///
/// One that has a default must have been given to `gumption_tree_per_agent`, or it is GUMPTION_ERROR_NOT_FOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_set_parameter(
    agent: GumptionAgent,
    name: *const c_char,
    value: GumptionValue,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `name` ends in a zero and `value` is well-formed.
        let (name, value) = (unsafe { text(name, "name") }?, unsafe { value.for_key() }?);
        let value = value.ok_or_else(|| GUMPTION_ERROR_WRONG_TYPE.because("a parameter needs a value"))?;
        let mut held = agent.hold()?;
        either!(held, |agent| agent.set_parameter(name, value)).map_err(key_error)
    })
}

/// Puts the keys that an agent's tree declares `shared` on this blackboard.
/// Its claims and shared cooldowns go there too, and all who have the blackboard are its squad.
///
/// Others see what it writes there once its next tick is over, or in a crowd once the frame is.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_share(agent: GumptionAgent, board: GumptionSharedBlackboard) -> GumptionResult {
    guard(|| {
        match (agent.hold()?, BOARDS.cloned(board.id)?) {
            (AgentGuard::Lone(mut lease), board) => lease.0.share(&board),
            (AgentGuard::Member(mut crowd, handle), board) => _ = crowd.share(handle, &board),
        }
        Ok(())
    })
}

/// Makes an empty blackboard. Keys go by name, so agents of different behaviors can share it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_shared_blackboard_create(board: *mut GumptionSharedBlackboard) -> GumptionResult {
    // SAFETY: the caller promises that `board` can be written.
    unsafe { give(board, "board", || Ok(GumptionSharedBlackboard { id: BOARDS.insert(SharedBlackboard::new()) })) }
}

/// Destroys the handle. Agents that share the blackboard go on sharing it.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_shared_blackboard_destroy(board: GumptionSharedBlackboard) -> GumptionResult {
    guard(|| BOARDS.remove(board.id))
}

/// Gives a key's value, which is none if it has none. Text is lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_shared_blackboard_get(
    board: GumptionSharedBlackboard,
    key: *const c_char,
    value: *mut GumptionValue,
) -> GumptionResult {
    // SAFETY: the caller promises that `key` ends in a zero and `value` can be written.
    unsafe {
        give(value, "value", || {
            let value = BOARDS.lock(board.id)?.get::<Value>(text(key, "key")?);
            Ok(lend("shared_board_get", |loan| GumptionValue::of(value.as_ref(), |text| loan.text(text))))
        })
    }
}

/// Writes a key, or with none clears it. An agent whose tree declares it with another type sees no value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_shared_blackboard_set(
    board: GumptionSharedBlackboard,
    key: *const c_char,
    value: GumptionValue,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `key` ends in a zero.
        let (board, key) = (BOARDS.lock(board.id)?, unsafe { text(key, "key") }?);
        // SAFETY: the caller promises that `value` is well-formed.
        match unsafe { value.for_key() }? {
            Some(value) => board.set(key, value),
            None => board.clear(key),
        }
        Ok(())
    })
}
