//! An agent's state, and what can be read from it or done to it between ticks.

mod activity;
mod core;
mod frames;
mod inspect;
mod lanes;
mod row;
mod scaled;
mod signals;
mod squad;
mod walk;

pub use self::activity::Activity;
pub(crate) use self::{
    core::{Control, Core, Leaf, Now},
    frames::{Answer, Frame, Frames},
    inspect::{FrameSite, Keys, Mark},
    lanes::{Lanes, Level, leaf, since},
    row::{Parts, Row},
    walk::{Walk, holds, is_still},
};
