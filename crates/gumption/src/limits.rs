//! The sizes past which input is refused.

pub(crate) use gumption_script::limits::{TEXT, TIME};

/// Levels in a tree, counting the root, after subtrees are expanded.
pub(crate) const DEPTH: u32 = 4096;

/// Nodes in a tree, after subtrees are expanded.
pub(crate) const NODES: u32 = 1_000_000;

/// The words that expanding subtrees may add to a tree. `check/words.rs` counts them.
pub(crate) const WORDS: usize = 2_000_000;

/// Bytes of text that expressions make, for all of a tree's keys and expressions, which get equal shares if there are many.
pub(crate) const ALL_TEXT: usize = 64 << 20;

/// Bytes in a file.
pub(crate) const FILE_BYTES: usize = 64 << 20;
