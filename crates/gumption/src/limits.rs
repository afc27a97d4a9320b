//! The sizes past which input is refused.

/// Levels in a tree, counting the root, after subtrees are expanded.
pub(crate) const DEPTH: u32 = 4096;

/// Nodes in a tree, after subtrees are expanded.
pub(crate) const NODES: u32 = 1_000_000;

/// Bytes in a file.
pub(crate) const FILE_BYTES: usize = 64 << 20;

/// Nanoseconds on a clock or in a setting: about 292 years.
///
/// It is half of what a `u64` holds, so a clock plus a setting never overflows.
pub(crate) const TIME: u64 = i64::MAX as u64;
