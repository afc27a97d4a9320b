//! For bindings to other languages
//!
//! A call across a language's boundary is dear, its files may be in an archive, and its collector frees on any thread.

use std::{
    ffi::{c_char, c_void},
    future::ready,
    io,
    pin::pin,
    task::{Context, Poll, Waker},
};

use gumption::{Options, TaskKind, Tree};

use self::GumptionTaskKind::*;
use super::{
    activity::GumptionFault,
    calls::GumptionStatus,
    handles::{GumptionAgent, GumptionTree},
    results::GumptionResult,
    signals::{GumptionSignal, take_sent},
    trees::TREES,
};
use crate::{
    access::AgentGuard,
    arguments::{budget, duration, list, text},
    failure::{bad_tree, fill, give, guard, null_pointer},
    lending::{c_text, lend},
};

/// Gives the bytes of a file and their count, or NULL if there is none. They must last until it is next called, or
/// until `gumption_tree_load_with` returns.
pub type GumptionOpenFn =
    Option<unsafe extern "C-unwind" fn(path: *const c_char, size: *mut usize, context: *mut c_void) -> *const c_void>;

/// `gumption_tree_load`, with a function that is asked once for each file. Its paths have `/`, and no `.` or `..`
/// that can be worked out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_load_with(
    path: *const c_char,
    open: GumptionOpenFn,
    context: *mut c_void,
    tree: *mut GumptionTree,
) -> GumptionResult {
    let load = || {
        let open = open.ok_or_else(|| null_pointer("open"))?;
        let read = |path: std::path::PathBuf| {
            let (path, mut size) = (c_text(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")), 0);
            // SAFETY: the caller promises that `open` can be called, and that what it gives has `size` bytes.
            let bytes = unsafe {
                let bytes = open(path.as_ptr(), &mut size, context).cast::<u8>();
                (!bytes.is_null()).then(|| list(bytes, size, "bytes").ok()).flatten()
            };
            ready(bytes.map(Vec::from).ok_or(io::ErrorKind::NotFound.into()))
        };
        // SAFETY: the caller promises that `path` ends in a zero.
        let loading = pin!(Tree::load_async(unsafe { text(path, "path") }?, read));
        let Poll::Ready(loaded) = loading.poll(&mut Context::from_waker(Waker::noop())) else {
            unreachable!("every file is ready at once")
        };
        loaded.map(GumptionTree::new).map_err(bad_tree)
    };
    // SAFETY: the caller promises that `tree` can be written.
    unsafe { give(tree, "tree", load) }
}

/// Finds the errors in a tree that do not depend on the game's tasks.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_tree_check(tree: GumptionTree) -> GumptionResult {
    guard(|| TREES.lock(tree.id)?.tree.check(None).map(drop).map_err(bad_tree))
}

/// How a tree calls a task. Later releases may add kinds.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GumptionTaskKind {
    /// `name?`
    GUMPTION_TASK_CONDITION = 0,
    /// `name!`
    GUMPTION_TASK_INSTANT = 1,
    /// `name`
    GUMPTION_TASK_ACTION = 2,
    /// `consider name`
    GUMPTION_TASK_SCORER = 3,
    /// `each=name`
    GUMPTION_TASK_TARGETS = 4,
    /// `name`, with children.
    GUMPTION_TASK_COMPOSITE = 5,
}

/// A task that a tree names.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionTaskUse {
    /// It is lent.
    pub name: *const c_char,
    /// How it is called.
    pub kind: GumptionTaskKind,
}

/// Fills a buffer with the tasks that a tree names, once each, in document order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_tasks(
    tree: GumptionTree,
    buffer: *mut GumptionTaskUse,
    capacity: usize,
    count: *mut usize,
) -> GumptionResult {
    let kind_of = |kind| match kind {
        TaskKind::Condition => GUMPTION_TASK_CONDITION,
        TaskKind::Instant => GUMPTION_TASK_INSTANT,
        TaskKind::Scorer => GUMPTION_TASK_SCORER,
        TaskKind::Targets => GUMPTION_TASK_TARGETS,
        TaskKind::Composite => GUMPTION_TASK_COMPOSITE,
        _ => GUMPTION_TASK_ACTION,
    };
    let tasks = || {
        let draft = TREES.lock(tree.id)?;
        Ok(lend("tree_tasks", |loan| {
            draft
                .tree
                .tasks()
                .map(|(name, kind)| GumptionTaskUse { name: loan.text(name), kind: kind_of(kind) })
                .collect()
        }))
    };
    // SAFETY: the caller promises that `buffer` has room for `capacity` items, and that `count` can be written.
    unsafe { fill(buffer, capacity, count, tasks) }
}

/// Fills a buffer with the names of the keys that `gumption_agent_get` can read. They are lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_keys(
    agent: GumptionAgent,
    buffer: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
) -> GumptionResult {
    let names = || {
        let held = agent.hold()?;
        Ok(lend("agent_keys", |loan| held.activity().keys().map(|(name, _)| loan.text(name)).collect()))
    };
    // SAFETY: the caller promises that `buffer` has room for `capacity` items, and that `count` can be written.
    unsafe { fill(buffer, capacity, count, names) }
}

/// All that a game asks after a tick.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GumptionTickReport {
    /// The tick's.
    pub status: GumptionStatus,
    /// As `gumption_agent_is_suspended` gives it.
    pub is_suspended: bool,
    /// As `gumption_agent_take_fault` gives it, and lends it.
    pub fault: GumptionFault,
    /// As `gumption_agent_take_sent` gives it, and lends it. If there is one, there may be more.
    pub sent: GumptionSignal,
}

/// Ticks an agent on its own, and takes its fault and the first signal that it has sent, all in one call.
///
/// `steps` is the tick's budget, or GUMPTION_DEFAULT_BUDGET. A callback's bad answer is only a failure here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_tick_and_report(
    agent: GumptionAgent,
    seconds: f64,
    steps: i64,
    context: *mut c_void,
    report: *mut GumptionTickReport,
) -> GumptionResult {
    let tick = || {
        let (dt, options) =
            (duration(seconds, "seconds")?, budget(steps)?.into_iter().fold(Options::new(), Options::budget));
        let (mut held, mut host) = agent.hold_with(context)?;
        held.lone("use `gumption_crowd_tick`")?;
        let status = held.tick(dt, &mut host, options)?.into();
        held.extras().status = status;
        let agent = held.lone("")?;
        let (is_suspended, fault) =
            (agent.is_suspended(), agent.take_fault().map(GumptionFault::lent).unwrap_or_default());
        Ok(GumptionTickReport { status, is_suspended, fault, sent: take_sent(&mut held)? })
    };
    // SAFETY: the caller promises that `report` can be written.
    unsafe { give(report, "report", tick) }
}

/// Destroys an agent on its own, and calls nothing: what it runs gets no abort. It is for a finalizer.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_discard(agent: GumptionAgent) -> GumptionResult {
    guard(|| {
        let mut held = agent.hold()?;
        held.lone("use `gumption_agent_destroy`")?;
        if let AgentGuard::Lone(lease) = held {
            lease.remove();
        }
        Ok(())
    })
}
