//! Binds a script's tasks.

use std::sync::Arc;

use gumption::{Binding, Call, Plain, Setting, Status, TaskKind, Value};

use crate::{
    action::{self, Run},
    agent::Context,
    host::{Answer, Host, Role},
};

/// Binds a task of any kind but a composite. An instant that `is_sure` cannot fail.
pub fn bind<H: Host>(
    binding: Binding<'_, Plain<Context<H>>>,
    (kind, is_sure): (TaskKind, bool),
    settings: Vec<Setting<Value>>,
    task: Arc<H::Task>,
) {
    let binding = binding.dynamic(settings).may_fault();
    match kind {
        TaskKind::Condition => binding.condition(move |agent, call| test(agent, &task, kind, call)),
        TaskKind::Instant if is_sure => binding.instant(move |agent, call| do_surely(agent, &task, call)),
        TaskKind::Instant => binding.instant(move |agent, call| test(agent, &task, kind, call)),
        TaskKind::Scorer => binding.scorer(move |agent, call| match ask(agent, &task, kind, call) {
            Some(Answer::Score(score)) => score,
            _ => 0.0,
        }),
        TaskKind::Targets => binding.targets(move |agent, call, index| offer(agent, &task, call, index)),
        TaskKind::Action => {
            let [aborted, paused] = [(); 2].map(|()| Arc::clone(&task));
            binding.check_saved_state(Run::check_saved).pausable_action(
                move |agent, call, run| action::tick(agent, &task, call, run),
                move |agent, call, run| action::abort(agent, &aborted, call, run),
                move |agent, call, run| action::pause(agent, &paused, call, run),
            );
        }
        _ => {}
    }
}

/// Calls a task that must answer at once. `None` after a fault.
fn ask<H: Host>(
    agent: &Context<H>,
    task: &H::Task,
    kind: TaskKind,
    call: &mut Call<'_>,
) -> Option<Answer<H::Coroutine>> {
    match agent.call(task, Role::Task(kind), call)? {
        Answer::Status(Status::Running) | Answer::Sleep(_) | Answer::Suspended(..) => {
            call.fault(format!("`{}` did not finish at once, and only an action can wait", call.place().node().name()));
            None
        }
        answer => Some(answer),
    }
}

fn test<H: Host>(agent: &Context<H>, task: &H::Task, kind: TaskKind, call: &mut Call<'_>) -> Result<bool, String> {
    match ask(agent, task, kind, call) {
        Some(Answer::Failed(reason)) => Err(reason),
        answer => Ok(matches!(answer, Some(Answer::Status(Status::Success)))),
    }
}

/// The engine may have aborted an action because this cannot fail, so a failure must not pass in silence.
fn do_surely<H: Host>(agent: &Context<H>, task: &H::Task, call: &mut Call<'_>) {
    if let Some(Answer::Failed(_) | Answer::Status(Status::Failure)) = ask(agent, task, TaskKind::Instant, call) {
        call.fault(format!(
            "`{}` has failed, so it must be declared to return a truth value",
            call.place().node().name()
        ));
    }
}

/// The engine asks for one target at a time, and a script gives a list. That is kept for the round, within one tick.
fn offer<H: Host>(agent: &Context<H>, task: &H::Task, call: &mut Call<'_>, index: usize) -> Option<Value> {
    let node = call.place().node().id();
    let kept = agent.targets.borrow_mut().remove(&node).filter(|_| index > 0);
    let targets = kept.or_else(|| match ask(agent, task, TaskKind::Targets, call)? {
        Answer::Targets(targets) => Some(targets),
        _ => None,
    })?;
    let target = targets.get(index).cloned();
    agent.targets.borrow_mut().insert(node, targets);
    target
}
