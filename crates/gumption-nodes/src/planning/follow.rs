//! A planner's ops, which follow its plan.

use alloc::sync::Arc;

use super::{
    graph::{Act, NOWHERE},
    progress::{Entry, Occasion, Own, insert},
    think::{Mind, Planning, Thinker, Thought},
};
use crate::{api::*, switch::find_case};

/// How often plans may go astray with no step done, before the test at which they do is left out.
const MOST_DETOURS: u32 = 16;

pub enum PlanStep {
    Of(Arc<Thinker>, Phase),
    /// The only op of a node that a plan goes straight through. Control comes to it after a reset of that node.
    Restart,
}

/// The first five are also the entries of the node's menu.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Next,
    Think,
    /// These three are for while a step runs.
    Rethink,
    Abort,
    /// Stands for the running step. Control goes there in its place.
    Body,
    Look,
    Start,
    Failed,
    Succeeded,
}

impl From<Phase> for Go {
    fn from(phase: Phase) -> Self {
        Self::pick(phase as usize)
    }
}

impl Step for PlanStep {
    #[inline(never)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        let Self::Of(thinker, phase) = self else { return Ok(machine.spend().map(|()| Go::Next)?) };
        match phase {
            // The node's last run may be owed its abort, which it must not hear of in this one.
            Phase::Start if machine.has_leaf_inside() => machine.settle()?,
            Phase::Abort => machine.abort_watched(thinker.site, false)?,
            _ => {}
        }
        let mut mind = machine.cell::<Planning>().0.take().unwrap_or_default();
        let outcome = thinker.run(*phase, &mut mind, machine);
        machine.cell::<Planning>().0 = Some(mind);
        match outcome? {
            Go::Running if machine.commit()? => machine.report(Report::Began),
            Go::Running => {}
            go => return Ok(go),
        }
        machine.keep_running()
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        let Self::Of(thinker, phase) = self else { return None };
        let (Planning(mind), keys) = view.cell_and_keys()?;
        let progress = &mind.as_ref()?.progress;
        let go = match phase {
            Phase::Start if progress.refusal.is_some() && progress.answers.is_empty() => false.into(),
            Phase::Look if !progress.is_stale && progress.states.is_none() && progress.entry().is_some() => {
                Phase::Body.into()
            }
            _ => return None,
        };
        progress.has_seen(&thinker.graph, &keys).then_some(Go::for_good(go))
    }

    fn aborted(&self, machine: &mut impl Machine) {
        machine.cell::<Planning>().0.iter_mut().for_each(|mind| mind.end_run());
    }
}

impl Thinker {
    /// Running means that the node must commit.
    fn run(&self, phase: Phase, mind: &mut Mind, machine: &mut impl Machine) -> Flow<Go> {
        if let Phase::Think | Phase::Rethink = phase {
            return self.go_on_thinking(phase == Phase::Rethink, mind, machine);
        }
        machine.spend()?;
        Ok(match (phase, mind.progress.entry()) {
            (Phase::Start, _) => self.start(mind, machine),
            (Phase::Look, Some(entry)) => self.look(entry, mind, machine),
            (Phase::Look, None) => Phase::Abort.into(),
            (Phase::Failed | Phase::Succeeded, Some(entry)) => {
                self.ended(entry, (phase == Phase::Succeeded).into(), mind, machine)
            }
            (Phase::Next, Some(entry)) => self.next(entry, mind, machine),
            (Phase::Abort, Some(_)) => Phase::Next.into(),
            // A reload has kept only the step that was running.
            _ => {
                let last =
                    mind.progress.plan.last().map(|&Entry { at, branch }| (at, self.graph.at(at).target(branch)));
                let occasion =
                    last.map(|(at, next)| Occasion { at, next, is_running: false, is_review: false, suspect: None });
                mind.reconsider(occasion, &self.graph, &machine.scripts().2);
                Phase::Think.into()
            }
        })
    }

    fn start(&self, mind: &mut Mind, machine: &mut impl Machine) -> Go {
        mind.end_run();
        if mind.progress.refusal.is_none() || !mind.progress.has_seen(&self.graph, &machine.scripts().2) {
            mind.progress.seen.clear();
            mind.reconsider(None, &self.graph, &machine.scripts().2);
        } else if mind.progress.answers.is_empty() {
            self.refuse_again(mind, machine);
            return false.into();
        }
        Phase::Think.into()
    }

    fn go_on_thinking(&self, is_step_running: bool, mind: &mut Mind, machine: &mut impl Machine) -> Flow<Go> {
        if mind.progress.states.is_none() && mind.progress.refusal.is_none() {
            mind.reconsider(None, &self.graph, &machine.scripts().2);
        }
        let go = match (self.think(mind, machine)?, is_step_running) {
            (Thought::Unfinished, false) => return Ok(Go::Running),
            // The new plan may well begin with that step, so it runs on meanwhile.
            (Thought::Unfinished | Thought::GoOn, true) => Phase::Body.into(),
            (Thought::NewPlan, true) => Phase::Abort.into(),
            (Thought::NewPlan | Thought::GoOn, false) => Phase::Next.into(),
            (Thought::NoPlan, _) => false.into(),
        };
        if machine.is_leaf() {
            machine.end_leaf();
        }
        Ok(go)
    }

    /// A new tick has begun while a step runs.
    fn look(&self, Entry { at, .. }: Entry, mind: &mut Mind, machine: &mut impl Machine) -> Go {
        let (graph, progress) = (&*self.graph, &mut mind.progress);
        if progress.states.is_none() {
            progress.look(graph, &machine.scripts().2);
            if !progress.is_stale {
                return Phase::Body.into();
            }
            let is_review = progress.plan.last().is_some_and(|last| matches!(graph.at(last.at).act, Act::Done));
            let occasion = Occasion {
                at,
                next: graph.inside(at, machine.leaf_site()),
                is_running: true,
                is_review,
                suspect: None,
            };
            mind.reconsider(Some(occasion), graph, &machine.scripts().2);
        }
        Phase::Rethink.into()
    }

    /// Goes to the node of the plan's next move, or makes that move.
    fn next(&self, entry: Entry, mind: &mut Mind, machine: &mut impl Machine) -> Go {
        let (graph, progress) = (&*self.graph, &mut mind.progress);
        let own = graph.at(entry.at);
        // What belongs to the step that has just ended comes first.
        if progress.is_doubtful && !matches!(own.act, Act::Effect { .. } | Act::Return(_) | Act::Arrive(_)) {
            let occasion = Occasion { at: entry.at, next: entry.at, is_running: false, is_review: true, suspect: None };
            mind.reconsider(Some(occasion), graph, &machine.scripts().2);
            return Phase::Think.into();
        }
        progress.look(graph, &machine.scripts().2);
        let branch = match &own.act {
            Act::Step { .. } if entry.branch == 1 => {
                progress.moved.clear();
                return machine.go_to(own.site, false);
            }
            Act::Pass(_) | Act::Check(_) | Act::Condition(_) | Act::Set(_) => return machine.go_to(own.site, false),
            Act::Effect { .. } => return machine.go_to(own.site, true),
            Act::Done => {
                mind.end_run();
                return true.into();
            }
            Act::Goal(script) => {
                script.test(&mut Own { graph, keys: machine.scripts().2, seen: &mut [] }).map(u32::from)
            }
            Act::Switch(script, cases, _) => {
                let value = script.run(&mut Own { graph, keys: machine.scripts().2, seen: &mut [] });
                value.and_then(|value| find_case(cases, value)).map(|case| case.unwrap_or(cases.len()) as u32)
            }
            Act::Argument(..) | Act::Call(_) => self.pass_keys(entry.at, progress, machine).map(u32::from),
            Act::Return(result) => {
                let call = progress.leave_call(graph, machine.scripts().2);
                progress.position += 1;
                if let Some((call, next)) = call.zip(progress.entry()) {
                    let (site, next) = (graph.at(call).site, graph.at(next.at).site);
                    machine.report(Report::Passed { site, result: *result, is_unreported: true, next });
                }
                return Phase::Next.into();
            }
            Act::Arrive(_) => {
                progress.done.clear();
                Ok(entry.branch)
            }
            _ => Ok(entry.branch),
        };
        let failed = if let Act::Switch(_, cases, _) = &own.act { cases.len() as u32 } else { 0 };
        let branch = branch.map_err(|error| machine.fault_at(own.site, graph.in_slots(error))).unwrap_or(failed);
        if branch != entry.branch {
            return self.go_astray(entry.at, branch, mind, machine);
        }
        progress.position += 1;
        let has_failed = match &own.act {
            Act::Switch(.., targets) | Act::Choose(targets) => branch as usize >= targets.len(),
            Act::Step { .. } | Act::Argument(..) | Act::Call(_) => branch == 0,
            _ => false,
        };
        if let Some(next) = progress.entry().filter(|_| has_failed) {
            // A step that is passed over has not been run.
            let (is_unreported, next) = (!matches!(own.act, Act::Step { .. }), graph.at(next.at).site);
            machine.report(Report::Passed { site: own.site, result: false, is_unreported, next });
        }
        Phase::Next.into()
    }

    /// The node of the plan's present move has ended.
    fn ended(&self, entry: Entry, branch: u32, mind: &mut Mind, machine: &mut impl Machine) -> Go {
        let (graph, own) = (&*self.graph, self.graph.at(entry.at));
        if mind.progress.states.is_some() {
            mind.drop_search();
            mind.progress.is_doubtful = true;
        }
        if branch != entry.branch {
            return self.go_astray(entry.at, branch, mind, machine);
        }
        let (progress, keys) = (&mut mind.progress, machine.scripts().2);
        match &own.act {
            Act::Step { promises, .. } => {
                (progress.last_step, progress.detours) = (Some(entry.at), 0);
                progress.look(graph, &keys);
                progress.expect(promises.iter().copied());
            }
            Act::Effect { script, is_expected: true } => progress.expect(script.writes()),
            Act::Effect { script, .. } | Act::Set(script) => {
                for key in script.writes() {
                    progress.seen[key as usize] = keys.load(graph.keys[key as usize].slot).cloned();
                    progress.promises.retain(|&(promised, _)| promised != key);
                }
            }
            _ => {}
        }
        drop(keys);
        if own.act.is_deed() {
            insert(&mut progress.done, entry.at);
        }
        progress.position += 1;
        if let Some(next) = progress.entry() {
            machine.report(Report::Passed {
                site: own.site,
                result: branch == 1,
                is_unreported: false,
                next: graph.at(next.at).site,
            });
        }
        Phase::Next.into()
    }

    /// A move has gone by another branch than the plan's.
    fn go_astray(&self, at: u32, branch: u32, mind: &mut Mind, machine: &mut impl Machine) -> Go {
        let (own, progress) = (self.graph.at(at), &mut mind.progress);
        progress.detours += 1;
        let is_step = matches!(own.act, Act::Step { .. });
        let is_stuck = !is_step && progress.detours > MOST_DETOURS;
        if is_step || is_stuck {
            insert(&mut progress.left_out, at);
        }
        let before = progress.last_step.filter(|step| progress.left_out.binary_search(step).is_err());
        let suspect = Some(before.filter(|_| !own.act.is_deed()).unwrap_or(at));
        let next = if is_stuck || matches!(own.act, Act::Goal(_)) { NOWHERE } else { own.target(branch) };
        let occasion = Occasion { at, next, is_running: false, is_review: false, suspect };
        mind.reconsider(Some(occasion), &self.graph, &machine.scripts().2);
        Phase::Think.into()
    }
}
