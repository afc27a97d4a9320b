//! The set of ways in which a node may come out of a tick.

use core::ops::{BitOr, BitOrAssign};

use crate::check::End;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ends(u8);

impl Ends {
    pub(super) const NONE: Self = Self(0);
    pub(super) const FAILURE: Self = Self::of(End::Failure);
    pub(super) const SUCCESS: Self = Self::of(End::Success);
    pub(super) const SKIPPED: Self = Self::of(End::Skipped);
    pub(super) const RUNNING: Self = Self(1 << End::ALL.len());
    /// Success or failure.
    pub(super) const RESULT: Self = Self(Self::FAILURE.0 | Self::SUCCESS.0);
    /// Anything but running.
    pub(super) const FINISHED: Self = Self(Self::RESULT.0 | Self::SKIPPED.0);
    pub(super) const ANY: Self = Self(Self::FINISHED.0 | Self::RUNNING.0);

    pub(super) const fn of(end: End) -> Self {
        Self(1 << end as u8)
    }

    /// Whether it has any of these.
    pub(super) fn may(self, ends: Self) -> bool {
        self.0 & ends.0 != 0
    }

    pub(super) fn without(self, ends: Self) -> Self {
        Self(self.0 & !ends.0)
    }

    pub(super) fn only(self, ends: Self) -> Self {
        Self(self.0 & ends.0)
    }

    pub(super) fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }

    /// As it looks to a parent for which a skipped child has succeeded.
    pub(super) fn unskipped(self) -> Self {
        self.without(Self::SKIPPED) | Self::SUCCESS.when(self.may(Self::SKIPPED))
    }

    /// Puts other ends in place of failure and of success.
    pub(super) fn map(self, mut result: impl FnMut(bool) -> Self) -> Self {
        let results = [false, true].into_iter().filter(|&own| self.may(own.into()));
        results.fold(self.without(Self::RESULT), |ends, own| ends | result(own))
    }
}

impl From<bool> for Ends {
    fn from(result: bool) -> Self {
        Self::of(result.into())
    }
}

impl BitOr for Ends {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Ends {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
