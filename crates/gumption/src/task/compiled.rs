//! What a tree that is compiled ahead of time is written against. The rules are all on the other side of it.

#![allow(missing_docs, reason = "only generated code sees these")]

use core::ops::ControlFlow;

use super::family::{Family, Lent};

/// For `TASK`: whichever it is. Any other number is that of a task's name, and leaves no code for the rest.
pub const ANY_TASK: u64 = 0;

/// A tree that a context has code for.
pub struct Compiled {
    /// That of the outline which the code was made from.
    pub fingerprint: u64,
    /// The uses of tasks whose settings are in the code.
    pub literal_calls: &'static [u32],
    /// By op: the arm of the steady tick that has its guards, or zero.
    pub arms: &'static [u32],
    /// Ops are numbered through all the context's trees, from 1.
    pub first_op: u32,
}

/// A use of a task: its op, its site, and its settings if they are in the code.
pub(crate) type TaskAt<C> = (u32, u32, Option<C>);

/// One agent in a plain steady tick. `C` is a task with its settings.
pub trait Quick<F: Family + ?Sized, C>: Sized {
    /// How the tick has ended, or how it is to go on.
    type Outcome;

    /// The whole tick, by the behavior's tables.
    fn interpret(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Self::Outcome;
    fn begin(&mut self) -> ControlFlow<Self::Outcome>;
    /// A copy to lend to a function, so that this can stay in registers.
    fn aside(&mut self) -> impl Quick<F, C>;
    /// Whether the fact holds that is at this place on the way to the leaf, counted from 1.
    fn holds<const KIND: u8>(&self, place: u8) -> bool;
    fn test<const TASK: u64>(&mut self, task: TaskAt<C>, context: &mut Lent<'_, '_, '_, F>) -> bool;
    /// The guard at this place has answered otherwise.
    fn surprised(&mut self, place: u8) -> Self::Outcome;
    fn wait(&mut self) -> Self::Outcome;
    fn act<const TASK: u64>(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Self::Outcome;
}

/// One agent in a tick, while no leaf is running.
pub trait Onward<F: Family + ?Sized, C>: Sized {
    type Outcome;

    /// The rest of the tick, by the behavior's tables.
    fn interpret(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Self::Outcome;
    /// Takes the step of the op at `pc`.
    fn spend(&mut self, pc: u32) -> ControlFlow<Self::Outcome>;
    fn test<const TASK: u64>(&mut self, task: TaskAt<C>, context: &mut Lent<'_, '_, '_, F>) -> bool;
    /// Starts an action that has no state and never sleeps. It continues with the result if that finishes at once.
    fn start<const TASK: u64>(
        &mut self,
        task: TaskAt<C>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> ControlFlow<Self::Outcome, bool>;
    /// The root has finished.
    fn end(&mut self, result: bool) -> Self::Outcome;
    fn hand_over(&mut self, pc: u32) -> Self::Outcome;
}
