//! `plan`, `achieve` and `effect`.

#[cfg(feature = "save")]
mod disturbances;
mod exhaustive;
mod finding;
mod limits;
mod random;
mod recursion;
mod reloading;
mod replanning;
#[cfg(feature = "save")]
mod saves;
mod why;
mod world;
