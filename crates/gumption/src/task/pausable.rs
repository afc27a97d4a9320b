//! States that hear of a pause with no handler of the game's.

use crate::codec::Probe;

/// An action's state that must know when a `pause` makes its run stand still, as one that drives an engine does.
///
/// [`#[tasks]`](macro@crate::tasks) tells it, before any `#[pause]` handler. The run goes on when it is next ticked.
pub trait Pausable {
    /// The run stands still from now on.
    fn pause(&mut self);
}

impl<S: Pausable> Probe<S> {
    /// Hides that of [`Unpausable`].
    pub const PAUSE: Option<fn(&mut S)> = Some(S::pause);
}

/// For `#[tasks]`: what `Probe::<S>::PAUSE` is for any other state.
pub trait Unpausable<S> {
    /// None.
    const PAUSE: Option<fn(&mut S)> = None;
}

impl<S> Unpausable<S> for Probe<S> {}
