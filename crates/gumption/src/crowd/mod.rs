//! Many agents of one behavior, packed together.

mod agents;
mod backlog;
mod block;
mod frame;
mod handle;
mod letter;
mod mail;
mod member;
#[cfg(feature = "save")]
mod save;
mod schedule;
#[cfg(feature = "rayon")]
mod threads;

pub use frame::Frame;
pub use handle::Handle;
pub use member::{Aborted, Leaving, Member};

pub use self::agents::Crowd;
