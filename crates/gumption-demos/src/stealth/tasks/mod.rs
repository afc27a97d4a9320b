//! The tasks of `stealth.bt`, in a group for each part of a guard's work. Distances are in tiles.

mod combat;
mod movement;
mod senses;
mod sentry;

pub(super) use sentry::Sentry;

#[gumption::tasks(include(combat::Combat, movement::Movement, senses::Senses))]
impl Sentry<'_> {}
