//! Lends a coroutine the current tick's context while it is polled. This is the crate's only `unsafe` code.
//!
//! A future outlives every tick, so it cannot hold a borrow from one. The borrow waits in a
//! thread-local instead, and the future takes it out for the length of a closure.

#![allow(unsafe_code)]

use core::{any::TypeId, cell::Cell, ptr::NonNull};

use super::timing::{Remembered, Timing};
use crate::task::{
    family::{Family, Lent},
    tick::Tick,
};

/// What a coroutine can reach while it is polled.
pub(crate) struct Loan<'x, 't> {
    pub tick: &'x mut Tick<'t>,
    pub(in crate::task) timing: &'x mut Timing,
    pub(in crate::task) remembered: &'x mut Remembered,
}

#[derive(Clone, Copy)]
struct Current {
    family: TypeId,
    /// Points to a `&mut Lent<F>`, for the `F` whose id is `family`.
    context: NonNull<()>,
    /// Points to a [`Loan`].
    loan: NonNull<()>,
}

std::thread_local! {
    /// Set only while the borrows behind it are alive and nothing else uses them.
    static CURRENT: Cell<Option<Current>> = const { Cell::new(None) };
}

/// Puts the earlier value back, after a panic too.
struct Restore(Option<Current>);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

pub(in crate::task) fn lend<F: Family + ?Sized, R>(
    mut context: &mut Lent<'_, '_, '_, F>,
    mut loan: Loan<'_, '_>,
    poll: impl FnOnce() -> R,
) -> R {
    let current = Current {
        family: TypeId::of::<F>(),
        context: NonNull::from(&mut context).cast(),
        loan: NonNull::from(&mut loan).cast(),
    };
    let _earlier = Restore(CURRENT.replace(Some(current)));
    poll()
}

/// Takes the loan out, so that a nested call finds none.
#[track_caller]
fn take() -> (Current, Restore) {
    let current = CURRENT
        .take()
        .expect("a `Co` works only in its coroutine's own code: not on another thread, in a drop, or inside `with`");
    (current, Restore(Some(current)))
}

#[track_caller]
pub(in crate::task) fn with_loan<R>(user: impl FnOnce(&mut Loan<'_, '_>) -> R) -> R {
    let (current, _put_back) = take();
    // SAFETY: `lend` is further up this thread's stack and keeps the loan borrowed. It is out of the
    // thread-local, so this is the only reference. `user` works for any lifetimes, so it can neither
    // keep the borrow nor put a shorter one into it.
    user(unsafe { current.loan.cast().as_mut() })
}

#[track_caller]
pub(in crate::task) fn with_context<F: Family + ?Sized, R>(user: impl FnOnce(&mut Lent<'_, '_, '_, F>) -> R) -> R {
    let (current, _put_back) = take();
    assert!(current.family == TypeId::of::<F>(), "a `Co` was used in a coroutine with another context type");
    // SAFETY: as in `with_loan`; and the family is the same, so the type differs only in its lifetimes.
    user(unsafe { current.context.cast::<&mut Lent<'_, '_, '_, F>>().as_mut() })
}
