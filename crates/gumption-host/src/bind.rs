//! Binds a script's tasks.

use std::sync::Arc;

use gumption::{__private::is_reserved, Call, Context, DynamicBinding, Save, Status, TaskKind, Tasks, Value};

use crate::{
    action::{self, State},
    answer::{Answer, Role},
    task::Task,
};

/// The name to bind, so that trees can call a task that is named like a reserved keyword.
pub fn quoted(name: &str) -> String {
    if is_reserved(name) { format!("`{name}`") } else { name.into() }
}

/// Binds a task of any kind but a composite. An instant that `is_sure` cannot fail.
pub fn bind<T: Tasks, S: Task<T>>(binding: DynamicBinding<'_, T>, (kind, is_sure): (TaskKind, bool), task: Arc<S>) {
    let binding = binding.may_fault();
    match kind {
        TaskKind::Instant if is_sure => binding.instant(move |context, call| do_surely(context, &*task, call)),
        TaskKind::Instant => binding.instant(move |context, call| test(context, &*task, kind, call)),
        TaskKind::Condition => binding.condition(move |context, call| test(context, &*task, kind, call)),
        TaskKind::Scorer => binding.scorer(move |context, call| match ask(context, &*task, kind, call) {
            Some(Answer::Score(score)) => score,
            _ => 0.0,
        }),
        TaskKind::Targets => binding.targets(move |context, call, index| offer(context, &*task, call, index)),
        TaskKind::Action => {
            Save::register_optional::<State<S::Run>>("a script's action");
            let [aborted, paused] = [(); 2].map(|()| Arc::clone(&task));
            binding.check_saved_state(State::<S::Run>::check_saved).pausable_action(
                move |context, call, state| action::tick(context, &*task, call, state),
                move |context, call, state| action::abort(context, &*aborted, call, state),
                move |context, call, state| action::hook(context, &*paused, Role::Pause, call, state),
            );
        }
        _ => {}
    }
}

/// Calls a task that must answer at once. `None` after a fault.
#[inline(always)]
fn ask<T: Tasks>(
    context: &mut Context<'_, '_, '_, T>,
    task: &impl Task<T>,
    kind: TaskKind,
    call: &mut Call<'_>,
) -> Option<Answer> {
    match task.call(context, Role::Task(kind), &mut None, call)? {
        Answer::Status(Status::Running) | Answer::Sleep(_) | Answer::Suspended(..) => {
            call.fault(format!("`{}` did not finish at once, and only an action can wait", call.place().node().name()));
            None
        }
        answer => Some(answer),
    }
}

#[inline(always)]
fn test<T: Tasks>(
    context: &mut Context<'_, '_, '_, T>,
    task: &impl Task<T>,
    kind: TaskKind,
    call: &mut Call<'_>,
) -> Result<bool, String> {
    match ask(context, task, kind, call) {
        Some(Answer::Failed(reason)) => Err(reason),
        answer => Ok(matches!(answer, Some(Answer::Status(Status::Success)))),
    }
}

/// The engine may have aborted an action because this cannot fail, so a failure must not pass in silence.
fn do_surely<T: Tasks>(context: &mut Context<'_, '_, '_, T>, task: &impl Task<T>, call: &mut Call<'_>) {
    if let Some(Answer::Failed(_) | Answer::Status(Status::Failure)) = ask(context, task, TaskKind::Instant, call) {
        call.fault(format!(
            "`{}` has failed, so it must be declared to return a truth value",
            call.place().node().name()
        ));
    }
}

/// The engine asks for one target at a time, and a script gives a list. That is kept for the round, within one tick.
fn offer<T: Tasks>(
    context: &mut Context<'_, '_, '_, T>,
    task: &impl Task<T>,
    call: &mut Call<'_>,
    index: usize,
) -> Option<Value> {
    let node = call.place().node().id();
    let kept = task.turn(context).and_then(|turn| turn.targets.borrow_mut().remove(&node)).filter(|_| index > 0);
    let targets = kept.or_else(|| match ask(context, task, TaskKind::Targets, call)? {
        Answer::Targets(targets) => Some(targets),
        _ => None,
    })?;
    let target = targets.get(index).cloned();
    if let Some(turn) = task.turn(context) {
        turn.targets.borrow_mut().insert(node, targets);
    }
    target
}
