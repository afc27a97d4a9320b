//! What outlasts a tick or an agent: coroutines, sleep, signals, shared boards, and behaviors that change as they run.

mod background;
mod clean_up;
mod composition;
mod coroutines;
mod custom;
mod imported;
mod matching;
mod parameters;
mod reloading;
#[cfg(feature = "save")]
mod saves;
mod sharing;
mod signals;
mod sitting_out;
mod sleep;
#[cfg(feature = "rayon")]
mod threads;
mod time_scale;
mod world;
