//! The sizes past which values are refused.

/// Bytes in a text that an expression makes.
pub const TEXT: usize = 64 << 10;

/// How many of the longest texts the operators of one expression may go through.
pub(crate) const TEXTS_IN_A_STEP: usize = 16;

/// Nanoseconds on a clock or in a setting: about 292 years.
///
/// It is half of what a `u64` holds, so a clock plus a setting never overflows.
pub const TIME: u64 = i64::MAX as u64;
