//! Decides what game characters do, with behavior trees and utility AI.
//!
//! A [`Tree`] is plain data, read from a file or built in code. With the game's [tasks](macro@tasks)
//! it becomes a [`Behavior`], which is checked once and shared. An [`Agent`] is one character's
//! progress through it, and a [`Crowd`] packs many. [`jobs`] shares out a colony's work among them.
//!
//! ```
//! use gumption::{Behavior, Status, Tick, Tree};
//! use std::time::Duration;
//!
//! struct Guard<'a> { position: &'a mut f32, player: f32 }
//!
//! #[gumption::tasks]
//! impl Guard<'_> {
//!     /// Is the player within `range` metres?
//!     fn can_see(&self, range: f32) -> bool {
//!         (self.player - *self.position).abs() < range
//!     }
//!
//!     fn chase(&mut self, tick: &mut Tick, speed: f32) -> Status {
//!         *self.position += (self.player - *self.position).signum() * speed * tick.seconds();
//!         Status::Running
//!     }
//! }
//!
//! let tree = Tree::parse("
//! tree guard
//!   selector
//!     sequence reactive
//!       can_see? range=4
//!       chase speed=2
//!     wait 2s
//! ")?;
//! let mut agent = Behavior::<Guard>::new(&tree)?.spawn();
//!
//! let mut position = 0.0;
//! agent.tick(Duration::from_secs(1), &mut Guard { position: &mut position, player: 3.0 });
//! assert_eq!(position, 2.0);
//! # Ok::<(), gumption::Error>(())
//! ```
//!
//! # Where to look
//!
//! | To | Start at |
//! | --- | --- |
//! | Write tasks | [`#[tasks]`](macro@tasks), [`Tick`], [`Progress`]; for `async` ones, `Co` |
//! | Bind tasks at run time, or for a script | [`Registry`] |
//! | Read, build or change a tree | [`Tree`], [`Branch`], [`Node`] |
//! | Run agents | [`Behavior`], [`Agent`], [`Crowd`], [`Activity`] |
//! | Hand them data | [`Blackboard`], [`SharedBlackboard`], [`Value`] |
//! | Choose by utility with no tree | [`utility`] |
//! | Share out a colony's work | [`jobs`] |
//! | Save, roll back and reload | `Save`, [`Agent::clone_from`], [`Behavior::reload`], [`Reload`] |
//! | See why an agent did what it did | `DebugLink`, [`Explainer`], [`Trace`], `record` |
//! | Find mistakes in a tree | [`lint`], [`Manifest`] |
//!
//! # What stays the same
//!
//! A program that is written against one release works with every later one, and so do its trees, bytecode, saves and
//! recordings. That leaves out what is hidden from these pages, the wording of messages, and hashes of state.
//! [`Tasks`], [`Outcome`], [`Verdict`] and [`Settings`] are not for implementing by hand.
//!
//! # Features
//!
//! | Feature | Default | What it adds |
//! | --- | --- | --- |
//! | `std` | yes | Files by path, coroutines and background actions. Without it the crate is `no_std` and needs only `alloc`. |
//! | `macros` | yes | `#[tasks]` and `#[derive(FromValue)]` |
//! | `text` | yes | `.bt` and postfix text. Bytecode needs no feature. |
//! | `json` | yes | Behavior3 files and task manifests |
//! | `spatial` | yes | An index that finds the nearest of many [job requests](jobs::Request::with_position) quickly |
//! | `xml` | no | BehaviorTree.CPP and Groot files |
//! | `save` | no | Saves for serde, hashes of state, and recordings |
//! | `debug` | no | `DebugLink`, which lets the editor watch a running game |
//! | `rayon` | no | `Crowd::par_tick` |

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod agent;
mod behavior;
mod blackboard;
mod carryover;
mod catalog;
mod census;
mod check;
mod claims;
mod codec;
mod compile;
mod crowd;
mod explain;
mod fault;
#[cfg(feature = "std")]
mod file;
mod format;
mod gather;
mod hook;
pub mod jobs;
mod limits;
#[cfg(feature = "debug")]
mod link;
pub mod lint;
mod machine;
mod mailbox;
mod matching;
#[cfg(feature = "debug")]
mod names;
mod note;
mod options;
mod outline;
mod panics;
mod parameters;
mod place;
mod program;
#[cfg(feature = "save")]
pub mod record;
mod reload;
#[cfg(feature = "save")]
mod save;
mod shared_blackboard;
mod staged;
mod state;
mod statistics;
mod store;
mod task;
mod time_scale;
mod trace;
mod tree;
pub mod utility;
mod version;

#[cfg(feature = "macros")]
pub use gumption_macros::FromValue;
#[cfg(feature = "macros")]
pub use gumption_macros::tasks;
pub use gumption_nodes::{
    Kind, Recipient, Status, TaskKind,
    api::{Cue, Next, Question},
};
pub use gumption_script::{
    Diagnostic, EntityId, Error, FromValue, NodeId, Object, Position, SettingSpec, Severity, Value, ValueType,
};

#[cfg(feature = "std")]
pub use crate::format::TreeFile;
#[cfg(feature = "debug")]
pub use crate::link::DebugLink;
#[cfg(feature = "save")]
pub use crate::save::Save;
#[cfg(feature = "std")]
pub use crate::task::Cancellation;
#[cfg(feature = "std")]
pub use crate::task::Co;
pub use crate::{
    agent::Agent,
    behavior::{Behavior, BehaviorBuilder},
    blackboard::{Blackboard, KeyError, Output},
    carryover::{Carryover, Fate},
    catalog::Builtin,
    crowd::{Aborted, Crowd, Frame, Handle, Leaving, Member},
    explain::{Explainer, Explanation},
    fault::{Fault, FaultKind},
    format::Format,
    hook::{Badge, current_agent},
    mailbox::Signal,
    options::Options,
    place::Place,
    reload::Reload,
    shared_blackboard::SharedBlackboard,
    state::Activity,
    statistics::{NodeStatistics, Statistics},
    task::{
        Action, ActionBinding, Binding, BindingWith, Call, Children, Context, DynamicBinding, Manifest, Outcome,
        Pausable, Plain, Progress, Random, Registry, Setting, Settings, SizedTasks, TaskSpec, Tasks, Tick, Verdict,
    },
    time_scale::TimeScaleError,
    trace::{Event, EventKind, Trace},
    tree::{Branch, Node, Subtree, Tree},
};

/// What the code from `#[tasks]` and gumption's own tools need. It is no part of the API, and changes without notice.
#[doc(hidden)]
pub mod __private {
    pub use alloc::{sync::Arc, vec::Vec};

    #[cfg(feature = "macros")]
    pub use gumption_macros::collect_tasks;
    pub use gumption_script::diagnostic::nearest;

    #[cfg(feature = "std")]
    pub use crate::file::replace_file;
    #[cfg(feature = "text")]
    pub use crate::format::text::{LineKind, Part, Role, read_line, read_value};
    #[cfg(feature = "std")]
    pub use crate::format::uses::without_dots;
    #[cfg(feature = "save")]
    pub use crate::record::buffer::RecordingBuffer;
    #[cfg(feature = "save")]
    pub use crate::record::buffer::ReplaySnapshot;
    #[cfg(feature = "std")]
    pub use crate::task::Coroutine;
    pub use crate::{
        catalog::is_reserved,
        census::{Census, NodeShare, Suspicion},
        codec::{Probe, Unsaveable},
        format::encoding::{decode_text, normalize_text},
        machine::{CallOutline, GuardOutline, OpOutline, Outline, Start},
        matching::{is_same_tree, pair_nodes},
        note::Note,
        outline::outline,
        task::{
            ANY_TASK, Addition, Arguments, Compiled, Group, Includes, Lend, Memory, Needs, Onward, OwnTest, Quick,
            SettingType, TickData, Unpausable,
        },
    };
}

#[cfg(all(doctest, feature = "std", feature = "macros", feature = "text"))]
#[doc = include_str!("../../../README.md")]
struct Readme;

/// The pages of the manual that have Rust in them. A test of `gumption-cli` fails if one is missing.
#[cfg(all(doctest, feature = "debug", feature = "macros"))]
mod manual {
    #[doc = include_str!("../../../docs/blackboard.md")]
    struct Blackboard;
    #[doc = include_str!("../../../docs/composition.md")]
    struct Composition;
    #[doc = include_str!("../../../docs/coroutines.md")]
    struct Coroutines;
    #[doc = include_str!("../../../docs/crowds.md")]
    struct Crowds;
    #[doc = include_str!("../../../docs/execution.md")]
    struct Execution;
    #[doc = include_str!("../../../docs/debugging.md")]
    struct Debugging;
    #[doc = include_str!("../../../docs/formats.md")]
    struct Formats;
    #[doc = include_str!("../../../docs/interruptions.md")]
    struct Interruptions;
    #[doc = include_str!("../../../docs/jobs.md")]
    struct Jobs;
    #[doc = include_str!("../../../docs/lints.md")]
    struct Lints;
    #[doc = include_str!("../../../docs/planning.md")]
    struct Planning;
    #[doc = include_str!("../../../docs/saving.md")]
    struct Saving;
    #[doc = include_str!("../../../docs/sleep.md")]
    struct Sleep;
    #[doc = include_str!("../../../docs/squads.md")]
    struct Squads;
    #[doc = include_str!("../../../docs/states.md")]
    struct States;
    #[doc = include_str!("../../../docs/tasks.md")]
    struct Tasks;
    #[doc = include_str!("../../../docs/utility.md")]
    struct Utility;
}
