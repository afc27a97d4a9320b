//! gumption's built-in nodes, each in a file of its own, and the one list of them.
//!
//! A node knows no tree, no agent and no other part of the engine: it is written against the traits of `api`.
//! Games depend on `gumption`, which re-exports the names that are shown here. The rest has no stable API.

#![no_std]

extern crate alloc;

// Rustdoc lists nothing that is defined in a hidden module, so to it `api` and `utility` are private.
#[cfg(doc)]
mod api;
#[cfg(not(doc))]
#[doc(hidden)]
pub mod api;
#[doc(hidden)]
pub mod chain;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod claim;
#[doc(hidden)]
pub mod compat;
#[doc(hidden)]
pub mod cooldown;
#[doc(hidden)]
pub mod custom;
mod ensure;
#[doc(hidden)]
pub mod every;
#[doc(hidden)]
pub mod finally;
#[doc(hidden)]
pub mod fixed;
mod for_each;
#[doc(hidden)]
pub mod if_else;
#[doc(hidden)]
pub mod invert;
mod key;
mod limit;
mod list;
#[doc(hidden)]
pub mod parallel;
mod pause;
#[doc(hidden)]
pub mod planning;
#[doc(hidden)]
pub mod random;
#[doc(hidden)]
pub mod receive;
mod refresh;
#[doc(hidden)]
pub mod repeat;
#[doc(hidden)]
pub mod run;
#[doc(hidden)]
pub mod send;
mod service;
#[doc(hidden)]
pub mod set;
#[doc(hidden)]
pub mod states;
#[doc(hidden)]
pub mod switch;
#[doc(hidden)]
pub mod task;
#[doc(hidden)]
pub mod timeout;
mod uninterrupted;
#[doc(hidden)]
pub mod unknown;
#[cfg(doc)]
mod utility;
#[cfg(not(doc))]
#[doc(hidden)]
pub mod utility;
#[doc(hidden)]
pub mod wait;

use self::api::*;
#[doc(inline)]
pub use self::{
    api::{Cue, Next, Question, Recipient, Status, TaskKind},
    utility::Curve,
};

// Each line is a type, the kinds that it reads with their specs, and any variant of it for imported trees.
list::nodes! {
    chain::Chain [Sequence = SEQUENCE, Selector = SELECTOR] or ImportedChain,
    if_else::If [If = IF] or ImportedIf,
    parallel::Parallel [Parallel = PARALLEL, Race = RACE] or ImportedParallel,
    random::Random [Random = RANDOM],
    utility::Utility [Utility = UTILITY],
    utility::UtilityOption [Option = OPTION],
    utility::Consider [Consider = CONSIDER],
    invert::Remap [Invert = INVERT, ForceSuccess = FORCE_SUCCESS, ForceFailure = FORCE_FAILURE],
    repeat::Repeat [Repeat = REPEAT] or ImportedRepeat,
    timeout::Timeout [Timeout = TIMEOUT] or ImportedTimeout,
    cooldown::Cooldown [Cooldown = COOLDOWN],
    limit::Limit [Limit = LIMIT] or ImportedLimit,
    wait::Wait [Wait = WAIT] or ImportedWait,
    fixed::Fixed [Success = SUCCESS, Failure = FAILURE, Running = RUNNING],
    run::Run [Run = RUN],
    switch::Switch [Switch = SWITCH],
    switch::Case [Case = CASE, Default = DEFAULT],
    every::Every [Every = EVERY],
    finally::Finally [Finally = FINALLY] or ImportedFinally,
    ensure::Ensure [Ensure = ENSURE],
    check::Check [Check = CHECK, On = ON],
    set::Set [Set = SET, Effect = EFFECT],
    service::Service [Service = SERVICE],
    states::States [States = STATES],
    states::OneState [State = STATE],
    states::Line [To = TO],
    states::Hook [Enter = ENTER, Exit = EXIT, Leave = LEAVE],
    uninterrupted::Uninterrupted [Uninterrupted = UNINTERRUPTED],
    pause::Pause [Pause = PAUSE],
    for_each::For [For = FOR],
    refresh::Refresh [Refresh = REFRESH],
    receive::Receive [Receive = RECEIVE, Await = AWAIT],
    send::SendSignal [Send = SEND],
    claim::Claim [Claim = CLAIM],
    planning::Planner [Plan = PLAN, Achieve = ACHIEVE],
    task::Task [],
    custom::Custom [],
    unknown::Unknown [],
}
