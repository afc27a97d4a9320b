//! The story of each game over many seeds, and the screen around them.

mod colony;
mod cook;
mod debugging;
mod editing;
mod guard;
mod lumberjack;
mod overworld;
mod screen;
mod stealth;
mod support;
