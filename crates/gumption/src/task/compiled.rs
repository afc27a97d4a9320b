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
    /// The arm of an op is this plus its position.
    pub first_arm: u32,
}

/// A use of a task: its op, its site, and its settings if they are in the code.
pub(crate) type TaskAt<C> = (u32, u32, Option<C>);

/// One agent in a plain steady tick. `C` is a task with its settings.
pub trait Quick<F: Family + ?Sized, C>: Sized {
    /// How the tick has ended, or how it is to go on.
    type Outcome;

    /// The whole tick, by the behavior's tables.
    fn interpret(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Self::Outcome;

    /// Starts a tick of so many steps, for an agent whose leaf is running.
    fn begin(&mut self, cost: u64) -> ControlFlow<Self::Outcome>;
    /// Whether the fact holds that is at this place on the way to the leaf, counted from 1.
    fn holds<const KIND: u8>(&self, place: u8) -> bool;
    fn test<const TASK: u64>(&mut self, task: TaskAt<C>, context: &mut Lent<'_, '_, '_, F>) -> bool;
    /// The guard at this place has answered otherwise.
    fn surprised(&mut self, place: u8) -> Self::Outcome;
    fn wait(&mut self) -> Self::Outcome;
    /// Ticks the running action. It continues with its result if that has finished.
    fn act<const TASK: u64>(
        &mut self,
        task: TaskAt<C>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> ControlFlow<Self::Outcome, bool>;
    /// Leaves it to the interpreter to end that action.
    fn finished(&mut self, result: bool) -> Self::Outcome;

    /// Starts a tick of an agent that has nothing running.
    fn begin_afresh(&mut self) -> ControlFlow<Self::Outcome>;
    /// The agent with no leaf running, for the methods below. It is a copy, so that this can stay in registers.
    fn onward(&mut self) -> impl Quick<F, C, Outcome = Self::Outcome>;
    /// Takes the step of the op at `pc`.
    fn spend(&mut self, pc: u32) -> ControlFlow<Self::Outcome>;
    /// Starts an action that has no state and never sleeps.
    fn start<const TASK: u64>(
        &mut self,
        task: TaskAt<C>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> ControlFlow<Self::Outcome, bool>;
    /// The root has finished.
    fn end(&mut self, result: bool) -> Self::Outcome;
    fn hand_over(&mut self, pc: u32) -> Self::Outcome;
}
