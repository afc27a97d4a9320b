//! Help while typing.

mod caret;
mod complete;
mod describe;
mod fixes;
mod highlight;
mod hover;
mod outline;
mod places;
mod spell;

pub use self::{
    complete::{Completion, Completions},
    describe::Description,
    fixes::QuickFix,
    highlight::{Highlight, Style, highlight},
    outline::{Heading, outline},
};
