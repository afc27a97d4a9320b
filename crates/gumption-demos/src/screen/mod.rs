//! Playing a game in the terminal.

pub(crate) mod canvas;
mod help;
mod inspector;
mod notice;
mod outline;
pub(crate) mod palette;
mod panes;
mod plan;
mod shell;
mod terminal;
mod view;

pub use shell::Shell;
pub use terminal::play;
pub use view::{AgentView, CharacterView, View};
