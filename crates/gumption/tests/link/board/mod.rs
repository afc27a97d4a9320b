//! Job boards, squads and names.

mod jobs;
mod mine;
mod names;
mod reloading;
mod squads;
