//! One abort handler that panics must not cost the other actions their aborts.

/// Calls `work` until it returns, and then `finish`. If `work` panicked, the first panic then goes on.
///
/// Each call of `work` must get further than the one before.
#[cfg(feature = "std")]
pub(crate) fn despite_panics<S>(subject: &mut S, mut work: impl FnMut(&mut S), finish: impl FnOnce(&mut S)) {
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

    let mut first = None;
    while let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(subject))) {
        first.get_or_insert(panic);
    }
    finish(subject);
    if let Some(panic) = first {
        resume_unwind(panic);
    }
}

/// Without `std`, nothing catches a panic.
#[cfg(not(feature = "std"))]
pub(crate) fn despite_panics<S>(subject: &mut S, mut work: impl FnMut(&mut S), finish: impl FnOnce(&mut S)) {
    work(subject);
    finish(subject);
}
