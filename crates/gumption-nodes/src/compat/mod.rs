//! The variants of nodes that imported trees need. A node with any `compat.` setting is one of these.

mod chain;
mod finally;
mod if_else;
mod late;
mod limit;
mod parallel;
mod repeat;
mod settings;
mod time;
mod variant;

pub use self::{
    chain::ImportedChain,
    finally::ImportedFinally,
    if_else::ImportedIf,
    limit::ImportedLimit,
    parallel::ImportedParallel,
    repeat::ImportedRepeat,
    settings::{LOOSE, RUN, settings_of},
    time::{ImportedTimeout, ImportedWait},
};
