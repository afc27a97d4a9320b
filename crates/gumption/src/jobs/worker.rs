use gumption_script::value::EntityId;

use super::{board::JobBoard, request::Request};
use crate::{agent::Agent, task::Tasks};

/// A context that can work a [`JobBoard`]. Abilities are ticked with this same context.
pub trait Worker {
    /// The type that names the abilities' tasks: `Colonist<'static>` for the context `Colonist<'_>`, or `Plain<Self>`.
    type Tasks: Tasks;
    /// What can be reserved: [`EntityId`], or an enum of the game's piles and places.
    type Resource: Ord + Clone;

    /// Which character this is.
    fn id(&self) -> EntityId;

    /// The board that it works.
    fn jobs(&self) -> &JobBoard<Self::Tasks, Self::Resource>;

    /// The same board.
    fn jobs_mut(&mut self) -> &mut JobBoard<Self::Tasks, Self::Resource>;

    /// Where this worker is, so that it takes the nearest of the requests that have a
    /// [position](Request::with_position). One that is not finite counts as `None`.
    fn position(&self) -> Option<[f32; 3]> {
        None
    }

    /// What a request would cost this worker, such as the way to it. `None` or NaN leaves it to others.
    ///
    /// Among requests of one priority the cheapest is taken, the earliest on a tie. If both the worker and the request
    /// have a position, it costs at least the straight line between them. Otherwise zero or less ends the search. So
    /// by default requests are taken nearest first, or else in their order.
    fn cost(&self, _request: &Request) -> Option<f32> {
        Some(0.0)
    }

    /// Called when this worker takes a request, before the ability's first tick. It may write the ability's other
    /// keys, or give it a [shared board](Agent::share).
    fn prepare(&mut self, _ability: &mut Agent<Self::Tasks>) {}
}
