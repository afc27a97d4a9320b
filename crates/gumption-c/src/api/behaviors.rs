//! Behaviors

use std::{ffi::c_char, mem::MaybeUninit};

use gumption::Behavior;

use super::{
    handles::{GumptionBehavior, GumptionRegistry, GumptionTree},
    results::GumptionResult::{self, GUMPTION_ERROR_BAD_NUMBER},
    tasks::REGISTRIES,
    trees::TREES,
};
use crate::{
    arguments::{budget, check_reserved, flag, reserved},
    callback::Game,
    failure::{bad_tree, give, guard},
    lending::lend,
    pool::Pool,
    sort::Sort,
};

pub(crate) static BEHAVIORS: Pool<Behavior<Game>> = Pool::new(Sort::Behavior);

/// In place of a number of steps: no budget in particular.
pub const GUMPTION_DEFAULT_BUDGET: i64 = -1;

/// The options of a behavior.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionBehaviorDef {
    /// The steps that a tick may take, below 2^32. Default: 64, or more if a tick without loops could need more.
    /// A step is one callback, or a small piece of the engine's own work.
    pub budget: i64,
    /// The passes in one tick after which a loop with no count yields. Default: 64.
    pub loop_passes: u32,
    /// The recursive calls that may be nested before one fails with a fault. Default: 256.
    pub recursion_limit: u32,
    /// Whether an unbound task is only a warning, and fails when it is reached.
    pub allows_unbound: MaybeUninit<bool>,
    /// The signals of one name that may wait for a `receive` or an `await`, from 1 and below 2^32. Default: 64.
    /// One more drops the oldest, and is a fault.
    pub signal_limit: u64,
    /// Leave it as it is.
    pub reserved: [u64; 7],
}

/// The usual options.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_default_behavior_def() -> GumptionBehaviorDef {
    GumptionBehaviorDef {
        budget: GUMPTION_DEFAULT_BUDGET,
        loop_passes: 64,
        recursion_limit: 256,
        allows_unbound: MaybeUninit::new(false),
        signal_limit: 64,
        reserved: reserved(),
    }
}

/// Checks a tree against the tasks, and compiles it. Later changes to either do not reach it. `def` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_behavior_create(
    tree: GumptionTree,
    registry: GumptionRegistry,
    def: *const GumptionBehaviorDef,
    behavior: *mut GumptionBehavior,
) -> GumptionResult {
    // SAFETY: the caller promises that `def` is well-formed and `behavior` can be written.
    unsafe {
        give(behavior, "behavior", || {
            let def = def.as_ref().copied().unwrap_or_else(|| gumption_default_behavior_def());
            check_reserved(&def.reserved, "gumption_default_behavior_def")?;
            let mut builder =
                TREES.lock(tree.id).map(|draft| Behavior::builder(&draft.tree).per_agent(&draft.per_agent))?;
            builder = builder.registry(&*REGISTRIES.lock(registry.id)?);
            builder = builder.loop_passes(def.loop_passes).recursion_limit(def.recursion_limit);
            let Ok(signals @ 1..) = u32::try_from(def.signal_limit) else {
                let why = format_args!("`signal_limit` is {}, not from 1 to {}", def.signal_limit, u32::MAX);
                return Err(GUMPTION_ERROR_BAD_NUMBER.because(why));
            };
            builder = builder.signal_limit(signals);
            if let Some(steps) = budget(def.budget)? {
                builder = builder.budget(steps);
            }
            if flag(def.allows_unbound) {
                builder = builder.allow_unbound();
            }
            Ok(GumptionBehavior { id: BEHAVIORS.insert(builder.build().map_err(bad_tree)?) })
        })
    }
}

/// Destroys the handle. Its agents and crowds go on, so this is safe in their callbacks too.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_behavior_destroy(behavior: GumptionBehavior) -> GumptionResult {
    guard(|| BEHAVIORS.remove(behavior.id))
}

/// Lends what was odd in the tree, though not wrong, or "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_behavior_warnings(
    behavior: GumptionBehavior,
    warnings: *mut *const c_char,
) -> GumptionResult {
    // SAFETY: the caller promises that `warnings` can be written.
    unsafe {
        give(warnings, "warnings", || {
            let each: Vec<_> = BEHAVIORS.lock(behavior.id)?.warnings().iter().map(ToString::to_string).collect();
            Ok(lend("behavior_warnings", |loan| loan.text(&each.join("\n\n"))))
        })
    }
}

/// Gives a behavior another tree, which each agent takes up at its next tick.
///
/// Running actions, timers and keys carry over where their nodes still exist. Any other action gets its one abort.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_behavior_reload(behavior: GumptionBehavior, tree: GumptionTree) -> GumptionResult {
    guard(|| {
        let tree = TREES.lock(tree.id)?.tree.clone();
        BEHAVIORS.lock(behavior.id)?.reload(&tree).map_err(bad_tree)
    })
}

/// Gives a behavior the tasks that a registry has now, as a reload gives it a tree.
///
/// A running action that was bound anew is aborted through its old callback.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_behavior_update(behavior: GumptionBehavior, registry: GumptionRegistry) -> GumptionResult {
    guard(|| {
        let registry = REGISTRIES.cloned(registry.id)?;
        let replace = |own: &mut _| {
            Clone::clone_from(own, &registry);
            Ok(())
        };
        BEHAVIORS.lock(behavior.id)?.update(replace).map_err(bad_tree)
    })
}
