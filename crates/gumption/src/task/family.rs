//! Names a context type apart from its lifetimes.

pub(crate) type Lent<'a, 'b, 'c, F> = <F as Lend<'a, 'b, 'c>>::Context;

/// Names a context type at any lifetimes, as `dyn for<'a, 'b, 'c> Lend<'a, 'b, 'c, Context = Guard<'a>>`.
///
/// A generic associated type would have to say which lifetime outlives which, and that differs
/// from context to context. Under the `dyn` binder the reference to the context implies it.
pub trait Lend<'a, 'b, 'c> {
    /// The context at these lifetimes.
    type Context: ?Sized;
}

/// A [`Lend`] for all lifetimes.
pub trait Family: for<'a, 'b, 'c> Lend<'a, 'b, 'c> + 'static {}

impl<F: for<'a, 'b, 'c> Lend<'a, 'b, 'c> + ?Sized + 'static> Family for F {}
