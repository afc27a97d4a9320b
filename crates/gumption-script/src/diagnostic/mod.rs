//! Errors, warnings and hints that point at a place in a file.

mod fix;
mod lint;
mod message;
mod nearest;
mod node_id;
mod render;
mod report;
mod source;
mod text;

pub use self::{
    fix::Fix,
    lint::{ALLOW, FOREIGN_ALLOW, Lint, Severity},
    message::{Diagnostic, Error},
    nearest::nearest,
    node_id::NodeId,
    report::{MOST_CANDIDATES, Report},
    source::{Position, Source, Span},
    text::{Excerpt, steers_terminal},
};
