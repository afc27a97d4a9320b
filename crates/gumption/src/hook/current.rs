//! Whose turn it is on this thread, so that an ability finds its worker.

use core::cell::Cell;

std::thread_local! {
    /// Zero is nobody.
    static CURRENT: Cell<u64> = const { Cell::new(0) };
}

/// The debugger's id of the agent whose turn it is on this thread. `None` unless a page is looking.
///
/// A system that agents call into, as the job board is, keeps it so that the page can lead from there to the agent.
#[inline]
pub fn current_agent() -> Option<u64> {
    Some(CURRENT.get()).filter(|&id| id != 0)
}

#[inline(always)]
pub(super) fn set(id: u64) {
    CURRENT.set(id);
}

/// Gives the turn back to the agent that had it, after a panic too.
pub(super) struct Turn(u64);

impl Turn {
    #[inline(always)]
    pub(super) fn of(id: u64) -> Self {
        Self(CURRENT.replace(id))
    }

    #[inline(always)]
    pub(super) fn unchanged() -> Self {
        Self(CURRENT.get())
    }
}

impl Drop for Turn {
    #[inline(always)]
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}
