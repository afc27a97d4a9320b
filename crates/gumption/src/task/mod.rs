//! The game's side: its tasks, their settings, and what they are handed and hand back.

mod binding;
mod bound;
mod call;
mod callee;
mod closures;
#[cfg(feature = "std")]
mod co;
mod composite;
#[cfg(feature = "std")]
mod coroutine;
mod dynamic;
mod family;
mod handler;
mod manifest;
#[cfg(feature = "json")]
mod manifest_file;
mod needs;
mod outcome;
mod parameter;
mod registry;
mod setting;
mod spec;
mod tasks;
mod tick;

#[cfg(feature = "save")]
pub(crate) use self::bound::Bound;
pub use self::{
    binding::{Action, ActionBinding, Binding, BindingWith},
    call::Call,
    composite::{Cue, Next, Question},
    dynamic::DynamicBinding,
    family::Lend,
    manifest::Manifest,
    needs::Needs,
    outcome::{Outcome, Progress, Verdict},
    parameter::SettingType,
    registry::{Children, Registry},
    setting::{Arguments, Setting, Settings},
    spec::TaskSpec,
    tasks::{Context, OwnTest, Plain, SizedTasks, Tasks},
    tick::{Memory, Tick, TickData},
};
pub(crate) use self::{
    bound::Guard,
    callee::{Callee, Identity, StateCheck, Unbound},
    handler::{Input, LiveInput},
    tick::{AgentView, Reported, Request},
};
#[cfg(feature = "std")]
pub use self::{
    co::Co,
    coroutine::{Cancellation, Coroutine},
};
