//! The sizes past which input is refused.

/// Levels in a tree, counting the root, after subtrees are expanded.
pub(crate) const DEPTH: u32 = 4096;

/// Nodes in a tree, after subtrees are expanded.
pub(crate) const NODES: u32 = 1_000_000;

/// The words that expanding subtrees may add to a tree. `check/words.rs` counts them.
pub(crate) const WORDS: usize = 2_000_000;

/// Bytes in a text that an expression makes.
pub(crate) const TEXT: usize = 64 << 10;

/// Bytes of such text for all of a tree's keys and expressions, which get equal shares if there are many.
pub(crate) const ALL_TEXT: usize = 64 << 20;

/// How many of the longest texts the operators of one expression may go through.
pub(crate) const TEXTS_IN_A_STEP: usize = 16;

/// Bytes in a file.
pub(crate) const FILE_BYTES: usize = 64 << 20;

/// Nanoseconds on a clock or in a setting: about 292 years.
///
/// It is half of what a `u64` holds, so a clock plus a setting never overflows.
pub(crate) const TIME: u64 = i64::MAX as u64;
