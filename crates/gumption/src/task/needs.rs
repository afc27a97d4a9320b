use gumption_nodes::TaskKind;

#[cfg(feature = "std")]
use super::coroutine::{Coroutine, Resume};
use super::{
    outcome::{Outcome, Verdict},
    parameter::State,
};

use crate::{codec::Codec, store::StateType};

/// What an agent must have room for to call a task.
#[derive(Clone, Copy)]
pub struct Needs {
    pub(crate) state: Option<StateType>,
    /// Whether it can give a reason for failing.
    pub(crate) explains: bool,
    pub(crate) sleeps: bool,
    pub(crate) is_coroutine: bool,
    pub(crate) is_dynamic: bool,
    /// Whether it draws from the agent's random stream.
    pub(crate) draws: bool,
    /// Whether it is known to write no key, though it is of a kind that can.
    pub(crate) writes_no_keys: bool,
    /// As in its [`TaskSpec`].
    pub(crate) is_sure: bool,
    #[cfg(feature = "std")]
    pub(crate) resume: Option<Resume>,
}

impl Needs {
    /// For a task with the state `S` that returns an `O`.
    pub fn of<S: State, O: Outcome>() -> Self {
        Self {
            state: StateType::of::<S>(),
            explains: O::EXPLAINS,
            sleeps: O::SLEEPS,
            is_coroutine: false,
            is_dynamic: false,
            draws: false,
            writes_no_keys: false,
            is_sure: false,
            #[cfg(feature = "std")]
            resume: None,
        }
    }

    /// For a condition or an instant that returns an `O`.
    pub fn of_test<O: Verdict>() -> Self {
        Self::of::<(), O>()
    }

    /// For a task that makes no use of the blackboard.
    #[must_use]
    pub fn writing_no_keys(self) -> Self {
        Self { writes_no_keys: true, ..self }
    }

    pub(crate) fn may_write(self, kind: TaskKind) -> bool {
        matches!(kind, TaskKind::Instant | TaskKind::Action) && !self.writes_no_keys
    }

    /// For a task that takes a [`Random`](crate::Random).
    #[must_use]
    pub fn drawing(self) -> Self {
        Self { draws: true, ..self }
    }

    /// With a way to save the state, if there is one.
    #[must_use]
    pub fn saved_by(self, codec: Option<Codec>) -> Self {
        Self { state: self.state.map(|state| StateType { codec, ..state }), ..self }
    }

    /// For a coroutine that returns an `O`.
    #[cfg(feature = "std")]
    pub fn of_coroutine<O: Verdict + 'static>() -> Self {
        Self {
            sleeps: true,
            is_coroutine: true,
            resume: Some(Coroutine::resume_if_running::<O>),
            ..Self::of::<Coroutine, O>()
        }
    }
}
