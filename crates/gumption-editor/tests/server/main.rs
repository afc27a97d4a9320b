//! The server, through its socket, with no browser.

mod client;
mod files;
mod outlines;
mod safety;
mod trials;
