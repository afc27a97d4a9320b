//! `states`, with its `state`, `to`, `enter`, `exit` and `leave` lines.

mod chart;
mod layout;
mod node;
mod parts;

pub use self::{
    chart::Mode,
    parts::{After, Hook, Line, OneState, States},
};
pub(crate) use self::{
    node::STATES,
    parts::{ENTER, EXIT, LEAVE, STATE, TO},
};
