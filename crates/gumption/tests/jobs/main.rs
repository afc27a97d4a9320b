//! The job board.

mod choosing;
mod endings;
mod errors;
mod long_queues;
mod nearest;
mod panics;
mod properties;
mod reasons;
mod reloading;
mod reservations;
mod yard;

// The module must build here too, where it can reach only what any game can.
extern crate alloc;
extern crate self as gumption_nodes;
extern crate self as gumption_script;
use gumption::Status;
macro_rules! public_names {
    ($($module:ident: $($name:ident)+;)+) => { $(mod $module { pub(crate) use gumption::{$($name),+}; })+ };
}
public_names! {
    agent: Agent;
    behavior: Behavior;
    carryover: Carryover;
    fault: Fault;
    hook: Badge current_agent;
    options: Options;
    reload: Reload;
    task: Context Tasks;
    trace: Trace;
    value: EntityId FromValue Value;
}
#[allow(dead_code, unreachable_pub, unused_imports)]
#[path = "../../src/jobs/mod.rs"]
mod as_a_game_would_write_it;
