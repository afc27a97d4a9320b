//! The server, through its socket, with no browser.

mod client;
mod files;
mod games;
mod handover;
mod outlines;
mod project;
mod recordings;
mod safety;
mod trials;
