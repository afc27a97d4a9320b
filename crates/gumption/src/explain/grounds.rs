//! The facts that made a node end as it did, or go to one of its children.

use alloc::{format, string::String, sync::Arc};
use core::ops::Range;

use gumption_nodes::{
    Kind,
    api::{End, Reason, Remark, Why},
};

use super::{
    last_run::RunOf,
    memory::{Ending, Memory},
    words::{Fact, Grounds, Weight},
};
use crate::state::FrameSite;

impl Memory {
    /// Asks a node. `target` is the site that the question is about.
    pub(super) fn ask(&self, at: FrameSite, why: Why, target: u32) -> Reason {
        self.outline.rule(at.site).explain(why, &RunOf { memory: self, at, target })
    }

    pub(super) fn ending(&self, at: FrameSite, end: End, given: Option<&str>) -> Ending {
        let run = &self.runs[&at];
        let reason = if run.fault.is_some() { Reason::Nothing } else { self.ask(at, Why::Ended(end), at.site) };
        let verb = match (&reason, end) {
            (_, End::Skipped) => "was skipped",
            (Reason::Own(verb), _) => verb,
            (_, End::Success) => "succeeded",
            (_, End::Failure) => "failed",
        };
        let read = if let Some((_, Remark::Read(values))) = &run.remark { values.clone() } else { None };
        let obstacle = self.plan_of(at).and_then(|(_, plan)| plan.plan.as_ref().err()).map(String::as_str);
        let detail = given
            .map(Arc::from)
            .or(run.fault.clone())
            .or(obstacle.map(Arc::from))
            .or(read.filter(|_| run.latest.is_none()));
        let weight = match self.outline.kind(at.site) {
            _ if end != End::Success => Weight::Usual,
            Kind::Condition | Kind::Check | Kind::On | Kind::Receive => Weight::Guard,
            _ => Weight::Progress,
        };
        let fact = Fact::new(self.tick, format!("{} {verb}", self.outline.name(at.site))).with(detail).weighing(weight);

        let cause_of = |source: FrameSite| self.runs.get(&source)?.ending.as_ref().map(Ending::cause);
        let grounds = match reason {
            Reason::Own(_) | Reason::Nothing => None,
            Reason::Usual => run.latest.and_then(|child| {
                // Which child it picked is half of the reason.
                let picks = matches!(self.outline.kind(at.site), Kind::Utility | Kind::Switch | Kind::Random);
                let mut grounds = if picks { self.way(at, child) } else { Grounds::default() };
                grounds.append(&self.ending_of(at, child)?.cause());
                Some(grounds)
            }),
            Reason::Children(children, end) => Some(self.causes(at, children, end)),
            // The facts say when that was.
            Reason::EarlierAnswer => cause_of(FrameSite { site: at.site + 1, ..at }),
            Reason::Callee => self.last_ended.filter(|root| root.frame != at.frame).and_then(cause_of),
        };
        Ending { end: Some(end), fact, grounds: grounds.filter(|grounds| !grounds.is_empty()) }
    }

    fn causes(&self, parent: FrameSite, children: Range<usize>, end: Option<End>) -> Grounds {
        let (mut grounds, children) =
            (Grounds::default(), self.outline.children(parent.site).take(children.end).skip(children.start));
        let endings = children.filter_map(|child| self.ending_of(parent, child));
        for ending in endings.filter(|ending| end.is_none() || end == ending.end) {
            // What a sibling picked led to that sibling, and not to here.
            grounds.append(&ending.cause().without_choices());
        }
        grounds
    }

    /// Why a node has gone to this child.
    pub(super) fn way(&self, parent: FrameSite, child: u32) -> Grounds {
        let Some(run) = self.runs.get(&parent) else { return Grounds::default() };
        if self.outline.is_planned(parent.site) {
            return Grounds::default();
        }
        match self.ask(parent, Why::Entered(self.outline.index(child)), child) {
            Reason::Children(children, end) => self.causes(parent, children, end),
            Reason::Own(claim) => {
                let tick = run.remark.as_ref().map(|&(tick, _)| tick).or_else(|| self.child_run(parent, child)?.began);
                let read = if let Some((_, Remark::Read(values))) = &run.remark { values.clone() } else { None };
                let mut grounds = run.failed_choices.1.clone();
                if let Some(tick) = tick {
                    grounds.push(Fact::new(tick, claim).with(read).weighing(Weight::Choice));
                }
                grounds
            }
            _ => Grounds::default(),
        }
    }

    /// Why control has come from the root to a node, through any recursive calls.
    pub(super) fn way_to(&self, at: FrameSite) -> Grounds {
        let mut grounds = Grounds::default();
        let calls = core::iter::successors(Some(at), |at| self.callers.get(&at.frame).copied());
        for end in calls.collect::<alloc::vec::Vec<_>>().into_iter().rev() {
            for step in self.outline.path(end.site).windows(2) {
                grounds.append(&self.way(FrameSite { site: step[0], ..end }, step[1]));
            }
        }
        grounds
    }
}
