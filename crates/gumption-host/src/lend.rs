//! Lends a task's [`Call`] to a script, which reaches it by calling back.

#![expect(unsafe_code, reason = "a borrow cannot be passed through another language")]

use std::{cell::Cell, ptr::NonNull};

use gumption::Call;

type Pointer = Option<NonNull<Call<'static>>>;

/// The call that an agent is making, if any.
#[derive(Default)]
pub struct Lent(Cell<Pointer>);

/// Puts a pointer back, also after a panic.
struct Restore<'a>(&'a Lent, Pointer);

impl Drop for Restore<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.0.set(self.1);
    }
}

impl Lent {
    #[inline(always)]
    pub(crate) fn lend<R>(&self, call: &mut Call<'_>, script: impl FnOnce() -> R) -> R {
        let _restore = Restore(self, self.0.replace(Some(NonNull::from(call).cast())));
        script()
    }

    /// Calls `borrower` with the call. `None` if no task is being called, or another borrower has it.
    pub fn with<R>(&self, borrower: impl FnOnce(&mut Call<'_>) -> R) -> Option<R> {
        let restore = Restore(self, self.0.take());
        // SAFETY: The pointer is there only while `lend` holds the call's one borrow, and is taken out while it is used.
        // `borrower` works for any lifetimes, so it can neither keep the call nor put a shorter borrow into it.
        Some(borrower(unsafe { restore.1?.as_mut() }))
    }
}
