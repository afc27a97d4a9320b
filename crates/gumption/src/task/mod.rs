//! The game's side: its tasks, their settings, and what they are handed and hand back.

mod binding;
mod bound;
mod call;
mod callee;
mod closures;
#[cfg(feature = "std")]
mod co;
mod compiled;
#[cfg(feature = "std")]
mod coroutine;
mod dynamic;
mod family;
mod group;
mod handler;
mod manifest;
#[cfg(feature = "json")]
mod manifest_file;
mod needs;
mod outcome;
mod parameter;
mod pausable;
mod random;
mod registry;
mod setting;
mod spec;
mod tasks;
mod tick;

#[cfg(feature = "std")]
pub use self::co::Co;
#[cfg(feature = "std")]
pub use self::coroutine::Cancellation;
#[cfg(feature = "std")]
pub use self::coroutine::Coroutine;
pub use self::{
    binding::{Action, ActionBinding, Binding, BindingWith},
    call::Call,
    compiled::{ANY_TASK, Compiled, Onward, Quick},
    dynamic::DynamicBinding,
    family::Lend,
    group::{Group, Includes},
    manifest::Manifest,
    needs::Needs,
    outcome::{Outcome, Progress, Verdict},
    parameter::SettingType,
    pausable::{Pausable, Unpausable},
    random::Random,
    registry::{Addition, Children, Registry},
    setting::{Arguments, Setting, Settings},
    spec::TaskSpec,
    tasks::{Context, OwnTest, Plain, SizedTasks, Tasks},
    tick::{Memory, Tick, TickData},
};
pub(crate) use self::{
    bound::{Bound, Guard, Guarded},
    callee::{Callee, Unbound},
    compiled::TaskAt,
    family::{Family, Lent},
    handler::{Input, LiveInput},
    tick::{Reported, Request},
};
