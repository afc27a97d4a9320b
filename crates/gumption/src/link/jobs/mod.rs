//! The game's job boards. The game's thread copies each, and the link's thread searches the copy.

mod boards;
mod copy;
mod search;

pub(super) use self::boards::{Attention, Boards};
