//! Points in the game's world, and how far apart they are.

pub(crate) type Position = [f32; 3];

/// A length that can be sorted. It holds the bits of an `f32` that is not negative, which sort as the number does.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Distance(pub u32);

impl Distance {
    pub(super) fn between(from: Position, to: Position) -> Self {
        Self::of([0, 1, 2].map(|axis| f64::from(to[axis]) - f64::from(from[axis])))
    }

    /// The length of a vector. Every step is rounded as IEEE 754 says, so all machines agree.
    pub(super) fn of([x, y, z]: [f64; 3]) -> Self {
        Self((libm::sqrt(x * x + y * y + z * z) as f32).to_bits())
    }

    pub(super) fn get(self) -> f32 {
        f32::from_bits(self.0)
    }
}

pub(crate) fn is_finite(position: &Position) -> bool {
    position.iter().all(|coordinate| coordinate.is_finite())
}
