//! What a node is written against. Nothing here knows a particular node, a tree or an agent.

mod ahead;
mod carry;
mod ends;
mod explain;
mod fault_cause;
mod go;
mod keys;
mod layout;
mod node_type;
mod question;
mod read;
mod spec;
mod state;
mod status;
mod step;
pub mod stream;
mod task_kind;
mod way;

pub use gumption_script::{
    diagnostic::Diagnostic,
    script::{ScriptError, Slots},
    value::{SettingSpec, Value, ValueType},
};

pub use self::{
    ahead::*,
    carry::*,
    ends::*,
    explain::*,
    fault_cause::*,
    go::*,
    keys::*,
    layout::*,
    node_type::*,
    question::{Cue, Next, Question},
    read::*,
    spec::*,
    state::*,
    status::*,
    step::*,
    task_kind::*,
    way::*,
};
