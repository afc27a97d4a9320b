//! A task in a scripting language, as the engine needs it.

use gumption::{Call, Context, Tasks};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    answer::{Answer, Role},
    turn::Turn,
};

/// A script's task, for agents whose context is `T`'s.
pub trait Task<T: Tasks>: Send + Sync + 'static {
    /// How the script finds an action that has stopped half-way.
    type Run: Run;

    /// Calls the script. `None` after a fault.
    ///
    /// An action that answers [`Suspended`](Answer::Suspended) leaves something in `run`, and finds it there in its
    /// next call, be that a tick, a pause or its abort.
    fn call(
        &self,
        context: &mut Context<'_, '_, '_, T>,
        role: Role,
        run: &mut Option<Self::Run>,
        call: &mut Call<'_>,
    ) -> Option<Answer>;

    /// The turn that the agent is in, if a script has ticked it.
    fn turn<'a>(&self, context: &'a Context<'_, '_, '_, T>) -> Option<&'a Turn>;
}

/// Stands for a coroutine, or for an object with state.
pub trait Run: Sized + Send + Sync + 'static {
    /// What a save holds of it.
    type Saved: Serialize + DeserializeOwned;

    /// `None` if it has to start again after a load.
    fn save(&self) -> Option<Self::Saved> {
        None
    }

    /// Whether a save needs nothing of it, as for a plain function.
    fn is_blank(&self) -> bool {
        false
    }

    /// Makes one of what was saved.
    fn load(_: Self::Saved) -> Option<Self> {
        None
    }
}
