//! The `compat.` settings.

use crate::api::*;

/// Any task may have this.
pub static LOOSE: SettingSpec =
    flag("compat.loose", "Take the kind from what the name is bound to, and only warn of unknown settings.");

/// The checker reads these, since they decide which keys a tree has.
pub static RUN: [SettingSpec; 3] = [
    flag("compat.ports", "Any argument makes a key of that name in the tree that is run."),
    flag("compat.autoremap", "Its other keys are the caller's, unless they start with `_`."),
    flag("compat.remap_all", "With `compat.autoremap`, those that start with `_` are the caller's too."),
];

static CHAIN: [SettingSpec; 2] = [
    flag("compat.late", "Tick the other child before aborting the running one."),
    flag("compat.keep_place", "Start from the child that it last stopped at."),
];
static IF: [SettingSpec; 2] = [
    flag("compat.late", "Tick the test before aborting the running branch, and abort that before ticking the other."),
    flag("compat.skip", "With no third child, a failed test skips the node."),
];
static PARALLEL: [SettingSpec; 3] = [
    optional("compat.failures", ValueType::Int(1, i64::MAX), "Fail once this many have failed."),
    flag("compat.wait_all", "Decide only when every child has finished."),
    flag("compat.count_skipped", "Count skipped children towards `success`."),
];
static REPEAT: [SettingSpec; 5] = [
    flag("compat.eager", "Never yield."),
    flag("compat.hurry", "Yield only at the limit of passes in one tick."),
    flag("compat.yield", "Yield after every pass."),
    flag("compat.last_result", "Return the last pass's result."),
    optional("compat.max_loop", NUMBER, "The count, rounded up; zero or less means no limit."),
];
static TIME: [SettingSpec; 2] = [
    flag("compat.tick_end", "Count from the end of the first tick, and end only past the limit."),
    optional("compat.ms", NUMBER, "The duration as a bare number of milliseconds."),
];
static LIMIT: [SettingSpec; 3] = [
    optional("compat.max_loop", NUMBER, "The count, rounded up; zero or less means never."),
    flag("compat.skip", "Past the limit, be skipped."),
    flag("compat.last_result", "Past the limit, repeat the child's last result."),
];
static FINALLY: [SettingSpec; 3] = [
    flag("compat.on_failure", "Clean up after a failure, and only for the endings that are named."),
    flag("compat.on_success", "Clean up after a success, and only for the endings that are named."),
    flag("compat.on_abort", "Clean up after an abort, and only for the endings that are named."),
];

pub fn settings_of(keyword: &str) -> &'static [SettingSpec] {
    match keyword {
        "sequence" | "selector" => &CHAIN,
        "if" => &IF,
        "parallel" => &PARALLEL,
        "repeat" => &REPEAT,
        "timeout" | "wait" => &TIME,
        "limit" => &LIMIT,
        "finally" => &FINALLY,
        "run" => &RUN,
        _ => &[],
    }
}
