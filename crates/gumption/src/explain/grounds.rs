//! The facts that made a node end as it did, or go to one of its children.

use alloc::{format, string::String, sync::Arc};

use super::{
    memory::{Ending, How, Memory, Remark},
    words::{self, Fact, Grounds},
};
use crate::{machine::Locus, tree::Kind};

impl Ending {
    /// What to give as the reason for something that followed from this.
    pub(super) fn cause(&self) -> Grounds {
        self.grounds.clone().unwrap_or_else(|| self.fact.clone().into())
    }
}

impl Memory {
    pub(super) fn ending(&self, locus: Locus, how: How, reason: Option<&str>) -> Ending {
        let (run, kind, name) = (&self.runs[&locus], self.outline.kind(locus.site), self.outline.name(locus.site));
        let latest = run.latest.and_then(|child| self.ending_of(locus, child));
        let is_question = matches!(kind, Kind::Condition | Kind::Check | Kind::On) && run.fault.is_none();
        let verb: String = match (kind, how, &run.remark) {
            (_, How::Succeeded, _) if is_question => "was true".into(),
            (_, How::Failed, _) if is_question => "was false".into(),
            (Kind::Wait, How::Succeeded, _) => "ended".into(),
            (_, How::Skipped, _) => "was skipped".into(),
            (_, How::Failed, _) if run.fault.is_some() => "failed".into(),
            (Kind::Timeout, How::Failed, _) if latest.is_none_or(|child| child.how != How::Failed) => {
                return self.own_ending(how, format!("{name} ran out"), None);
            }
            (_, _, _) if run.latest.is_some() => usual_verb(how),
            (Kind::Cooldown, _, Some((_, Remark::Cooling(left @ 1..)))) => format!("had {} left", words::span(*left)),
            (Kind::Cooldown, ..) => "had not cooled down".into(),
            (Kind::Limit, ..) => "was used up".into(),
            (Kind::Switch, ..) => "had no such case".into(),
            (Kind::Ensure, ..) => "found a value".into(),
            (Kind::Utility, ..) => "had no option that scored above 0".into(),
            _ => usual_verb(how),
        };
        let read = if let Some((_, Remark::Read(values))) = &run.remark { values.clone() } else { None };
        let detail = reason.map(Arc::from).or(run.fault.clone()).or(read.filter(|_| run.latest.is_none()));
        let grounds = if run.fault.is_some() { None } else { self.grounds(locus, how) };
        Ending { grounds, ..self.own_ending(how, format!("{name} {verb}"), detail) }
    }

    fn own_ending(&self, how: How, claim: String, detail: Option<Arc<str>>) -> Ending {
        Ending { how, fact: Fact::new(self.tick, claim).with(detail), grounds: None }
    }

    /// How a child ended, if it has in its parent's last run.
    pub(super) fn ending_of(&self, parent: Locus, child: u32) -> Option<&Ending> {
        self.child_run(parent, child)?.ending.as_ref().filter(|ending| ending.how != How::Aborted)
    }

    fn causes(&self, parent: Locus, children: impl Iterator<Item = u32>, how: Option<How>) -> Grounds {
        let mut grounds = Grounds::default();
        let endings = children.filter_map(|child| self.ending_of(parent, child));
        endings.filter(|ending| how.is_none_or(|how| how == ending.how)).for_each(|end| grounds.append(&end.cause()));
        grounds
    }

    /// `None` if no other node had a part in it.
    fn grounds(&self, locus: Locus, how: How) -> Option<Grounds> {
        let (children, kind) = (self.outline.children(locus.site), self.outline.kind(locus.site));
        let Some(latest) = self.runs[&locus].latest else {
            let source = match kind {
                // It repeats its last answer, and the facts say when that was.
                Kind::Every => Locus { site: locus.site + 1, ..locus },
                Kind::Run => self.last_ended.filter(|root| root.frame != locus.frame)?,
                _ => return None,
            };
            return self.runs.get(&source)?.ending.as_ref().map(Ending::cause);
        };
        let grounds = match (kind, how) {
            (Kind::Sequence, How::Succeeded)
            | (Kind::Selector | Kind::Utility, How::Failed)
            | (Kind::Parallel | Kind::Race, _) => self.causes(locus, children, Some(how)),
            (Kind::If, _) => self.causes(locus, [locus.site + 1, latest].into_iter(), None),
            (Kind::Finally, _) => self.causes(locus, children.take(1), None),
            (Kind::Custom, _) | (Kind::Ensure, How::Failed) => return None,
            _ => self.causes(locus, [latest].into_iter(), None),
        };
        grounds.listed(self.tick).map(|_| grounds)
    }

    /// Why a node has gone to this child.
    pub(super) fn way(&self, parent: Locus, child: u32) -> Grounds {
        let Some(run) = self.runs.get(&parent) else { return Grounds::default() };
        let (name, child_name) = (self.outline.name(parent.site), self.outline.name(child));
        let earlier = self.outline.children(parent.site).take_while(|&sibling| sibling != child);
        let began = self.child_run(parent, child).and_then(|run| run.began);
        let fact = match (self.outline.kind(parent.site), &run.remark) {
            (Kind::Sequence | Kind::Selector, _) if self.outline.is_shuffled(parent.site) => {
                began.map(|tick| Fact::new(tick, format!("the shuffled {name} came to {child_name}")))
            }
            (Kind::Selector, _) => return self.causes(parent, earlier, Some(How::Failed)),
            (Kind::Sequence, _) => return self.causes(parent, earlier, Some(How::Succeeded)),
            (Kind::If, _) => return self.causes(parent, earlier.take(1), None),
            (Kind::Ensure, _) if self.outline.children(parent.site).last() == Some(child) => {
                match self.ending_of(parent, parent.site + 1).filter(|_| child != parent.site + 1) {
                    Some(test) => return test.cause(),
                    None => began.map(|tick| Fact::new(tick, format!("{name} found no value"))),
                }
            }
            (Kind::Random, _) => began.map(|tick| Fact::new(tick, format!("{name} drew {child_name}"))),
            (Kind::Custom, Some((tick, _))) => Some(Fact::new(*tick, format!("{name} picked {child_name}"))),
            (Kind::Switch, Some((tick, Remark::Read(values)))) => {
                Some(Fact::new(*tick, format!("{name} went to {child_name}")).with(values.clone()))
            }
            (Kind::Utility, Some((tick, Remark::Weighed(weighing)))) => weighing.chosen.map(|(_, own)| {
                let best = weighing.scores.iter().copied().fold(own, f64::max);
                let verb = if own < best { "stayed the choice" } else { "won" };
                Fact::new(*tick, format!("{child_name} {verb} with a score of {}", words::score(own, best)))
            }),
            _ => None,
        };
        fact.map(Grounds::from).unwrap_or_default()
    }

    /// Why control has come from the root to a node, through any recursive calls.
    pub(super) fn way_to(&self, locus: Locus) -> Grounds {
        let mut grounds = Grounds::default();
        let calls = core::iter::successors(Some(locus), |locus| self.callers.get(&locus.frame).copied());
        for end in calls.collect::<alloc::vec::Vec<_>>().into_iter().rev() {
            for step in self.outline.path(end.site).windows(2) {
                grounds.append(&self.way(Locus { site: step[0], ..end }, step[1]));
            }
        }
        grounds
    }
}

fn usual_verb(how: How) -> String {
    if how == How::Succeeded { "succeeded" } else { "failed" }.into()
}
