//! What agents do: each rule on a small tree, and all of them at once on random trees.

mod budget;
mod crowd;
#[cfg(feature = "save")]
mod disturbances;
mod dynamic;
mod generate;
mod lints;
mod methods;
mod model;
mod nodes;
mod ordering;
mod panics;
mod properties;
#[cfg(feature = "save")]
mod recordings;
#[cfg(feature = "save")]
mod replays;
mod reset;
#[cfg(feature = "save")]
mod saves;
mod service;
mod sleep;
#[cfg(feature = "save")]
mod soak;
mod squads;
mod states;
mod statistics;
#[cfg(feature = "save")]
mod together;
mod trace;
mod versions;
mod why;
mod wide;
mod world;
