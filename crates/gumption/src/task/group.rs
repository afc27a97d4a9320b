//! The traits that join several `#[tasks]` blocks of one context.

use alloc::vec::Vec;

use gumption_nodes::{
    Status,
    api::{Next, Question},
};
use gumption_script::value::Value;

use super::{
    needs::Needs,
    setting::Arguments,
    spec::TaskSpec,
    tasks::{Context, OwnTest, Tasks},
    tick::{Memory, TickData},
};

/// What `#[tasks(group = G)]` implements in place of [`Tasks`], whose methods these are.
///
/// `G` is the enum of the group's calls. The block that includes it has a variant for it, and passes such calls on.
#[diagnostic::on_unimplemented(
    message = "`{G}` is not a group of the tasks of `{Self}`",
    label = "this must be the name in a `#[gumption::tasks(group = ...)]` on the same type"
)]
#[allow(missing_docs)]
pub trait Group<G>: Tasks + Includes<G> {
    /// The length of `specs()`.
    const LEN: usize;

    fn specs() -> Vec<TaskSpec>;
    fn needs() -> Vec<Needs>;
    fn read(task: usize, arguments: &mut Arguments<'_>) -> Option<G>;
    fn test<const TASK: u64>(call: &G, context: &mut Context<'_, '_, '_, Self>, memory: &mut Memory<'_>) -> bool;
    fn own_test(call: &G) -> Option<OwnTest<Self::Family>>;
    fn score(call: &G, context: &mut Context<'_, '_, '_, Self>) -> f64;
    fn offer(call: &G, context: &mut Context<'_, '_, '_, Self>, index: usize) -> Option<Value>;
    fn ask(call: &G, context: &mut Context<'_, '_, '_, Self>, question: &Question, memory: &mut Memory<'_>) -> Next;
    fn act<const TASK: u64>(
        call: &G,
        context: &mut Context<'_, '_, '_, Self>,
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
    ) -> Status;
    fn abort(call: &G, context: &mut Context<'_, '_, '_, Self>, memory: &mut Memory<'_>);
    fn pause(call: &G, context: &mut Context<'_, '_, '_, Self>, memory: &mut Memory<'_>);
}

/// What `include(G)` implements, so that the compiler refuses a group that is left out or included twice.
#[diagnostic::on_unimplemented(
    message = "no `#[gumption::tasks]` block of `{Self}` includes the group `{G}`",
    label = "trees could not call these tasks",
    note = "list the group in the type's main block: `#[gumption::tasks(include(...))]`"
)]
pub trait Includes<G> {}
