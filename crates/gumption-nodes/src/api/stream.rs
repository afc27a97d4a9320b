//! An agent's random stream: SplitMix64, whose state starts as the seed.
//!
//! Saves and replays depend on these exact draws, so nothing here may ever change.

pub fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// A whole number from 0 up to, but not including, `bound`.
pub fn below(state: &mut u64, bound: u64) -> u64 {
    ((u128::from(next(state)) * u128::from(bound)) >> 64) as u64
}

/// A number from 0 up to, but not including, 1.
pub fn fraction(state: &mut u64) -> f64 {
    (next(state) >> 11) as f64 / (1_u64 << 53) as f64
}

/// The index of the share that a fraction of their total falls in. `None` if none is positive.
pub fn weighted(shares: impl Iterator<Item = f64> + Clone, fraction: f64) -> Option<usize> {
    let (mut left, mut found) = (fraction * shares.clone().sum::<f64>(), None);
    for (index, share) in shares.enumerate().filter(|&(_, share)| share > 0.0) {
        (left, found) = (left - share, Some(index));
        if left < 0.0 {
            break;
        }
    }
    found
}
