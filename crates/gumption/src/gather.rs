//! Collects into B-trees at less cost to a game's build.

/// `collect` compiles a whole sort for each map or set that it makes, and those came to a sixth of this crate's code.
pub(crate) trait Gather: Iterator + Sized {
    /// As `collect`, by inserting one item after another.
    fn gather<C: Default + Extend<Self::Item>>(self) -> C {
        let mut all = C::default();
        all.extend(self);
        all
    }
}

impl<I: Iterator> Gather for I {}
