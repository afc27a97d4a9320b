//! What outlasts a tick or an agent: coroutines, sleep, signals, shared boards, and behaviors that change as they run.

mod background;
mod claims;
mod clean_up;
mod composition;
mod coroutines;
mod custom;
mod imported;
mod mail;
mod matching;
mod parameters;
mod pausing;
mod reloading;
#[cfg(feature = "save")]
mod saves;
mod scripting;
mod sharing;
mod signals;
mod sitting_out;
mod sleep;
mod states;
#[cfg(feature = "rayon")]
mod threads;
mod time_scale;
mod variety;
mod world;
