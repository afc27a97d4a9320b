//! The language server: `gumption-language` in the terms of the Language Server Protocol.
//!
//! One thread does all the work. It answers what the editor has sent, then checks one file whose diagnostics are out of
//! date, and so on. When it has nothing to do it looks at the disk.

mod client;
mod diagnostics;
mod lines;
mod manifests;
mod requests;
mod scan;
mod server;
mod transport;
mod uri;
mod workspace;

pub use self::server::{Exit, serve};
