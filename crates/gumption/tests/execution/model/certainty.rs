//! Whether an abort is certain, found by trying every way on from an instant.

use std::collections::BTreeSet;

use super::{Lane, Model};
use crate::generate::{Amount, Spec};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    Failed,
    Succeeded,
    Skipped,
}

use End::*;

/// The ways in which a node may end with no commit.
type Ends = BTreeSet<End>;

impl From<bool> for End {
    fn from(result: bool) -> Self {
        if result { Succeeded } else { Failed }
    }
}

fn either() -> Ends {
    [Failed, Succeeded].into()
}

impl Model<'_> {
    /// An instant is next, after which the innermost node may end in these ways.
    pub(super) fn before_instant(&mut self, ends: Ends, lane: &mut Lane) {
        if lane.displaced.or(lane.to_pause).is_some_and(|running| !self.may_come_back(ends, running)) {
            self.commit(lane);
        }
        self.deliver(lane);
    }

    fn may_come_back(&self, mut ends: Ends, running: usize) -> bool {
        for pair in self.path.windows(2).rev() {
            let parent = &self.nodes[pair[0]];
            let index_of = |child| parent.children.iter().position(|&other| other == child);
            let (name, index) = (parent.name, index_of(pair[1]).unwrap());
            if let Some(running) = index_of(running) {
                return ends.iter().any(|&end| self.leads_to(name, index, end, running));
            }
            ends = match self.sample.specs[name] {
                Spec::Finally { .. } if index == 1 => [parent.body.unwrap()].into(),
                _ => ends.iter().flat_map(|&end| self.after(name, index, end)).collect(),
            };
        }
        unreachable!("the running branch hangs from the path")
    }

    /// Whether a node may get from the end of one child to another.
    fn leads_to(&self, name: usize, index: usize, end: End, running: usize) -> bool {
        match self.sample.specs[name] {
            Spec::Chain { sequence, shuffle, .. } => {
                let passes = |end: End| end != (!sequence).into();
                let between = if shuffle { &[] } else { &self.sample.children[name][index + 1..running] };
                passes(end) && between.iter().all(|&child| self.ends(child).into_iter().any(passes))
            }
            Spec::If(_) => index == 0 && end == (running == 1).into(),
            Spec::Utility { .. } | Spec::Pause => end == Failed,
            Spec::Custom(_) | Spec::Service(_) => true,
            _ => false,
        }
    }

    /// Of a node that starts now.
    pub(super) fn ends(&self, name: usize) -> Ends {
        let (compat, count) = (self.sample.compat[name], self.sample.children[name].len());
        let through =
            |indices: &mut dyn Iterator<Item = usize>| indices.flat_map(|index| self.through(name, index)).collect();
        let or = |ends: Ends, more: &[End]| ends.into_iter().chain(more.iter().copied()).collect();
        match self.sample.specs[name] {
            Spec::Action { .. } | Spec::Wait { .. } | Spec::Running | Spec::Parallel { .. } | Spec::Race(_) => {
                [].into()
            }
            Spec::States | Spec::Pause | Spec::Await(..) | Spec::Receive { waits: true, .. } => [].into(),
            Spec::Send { .. } | Spec::Refresh => [Succeeded].into(),
            Spec::Receive { .. } => either(),
            Spec::For { until_success, .. } => or(self.through(name, 0), &[(!until_success).into()]),
            Spec::Instant { is_sure: true } | Spec::Step(_) | Spec::Report | Spec::Provide(_) => [Succeeded].into(),
            Spec::Fixed(result) => [result.into()].into(),
            Spec::Instant { .. } | Spec::Condition | Spec::Check(..) | Spec::On => either(),
            Spec::Call(..) | Spec::Custom(_) | Spec::Every(_) => either(),
            Spec::Cooldown { .. } | Spec::Claim(_) | Spec::Recursive(_) => or(self.through(name, 0), &[Failed]),
            Spec::Limit(_) if compat.skips => or(self.through(name, 0), &[Skipped]),
            Spec::Limit(_) if compat.repeats_result => or(self.through(name, 0), &[Failed, Succeeded]),
            Spec::Limit(_) => or(self.through(name, 0), &[Failed]),
            Spec::Repeat { count: Some(Amount::Fixed(0) | Amount::Key(_)), until, last_result } => {
                or(self.through(name, 0), &[until.is_none_or(|until| last_result && !until).into()])
            }
            Spec::Ensure if count == 1 => or(self.through(name, 0), &[Succeeded]),
            Spec::Ensure => through(&mut (0..2)),
            Spec::Switch(..) => or(through(&mut (0..count)), if count == 3 { &[] } else { &[Failed] }),
            Spec::Utility { .. } => or(through(&mut (0..count)), &[Failed]),
            Spec::Random { ref weights, .. } => through(&mut (0..count).filter(|&index| weights[index] > 0)),
            Spec::Chain { shuffle, .. } if shuffle || compat.keeps_place || self.sample.modifiers[name].resumes => {
                through(&mut (0..count))
            }
            _ => self.through(name, 0),
        }
    }

    /// Of a node whose child at this index starts now.
    fn through(&self, name: usize, index: usize) -> Ends {
        self.ends(self.sample.children[name][index]).into_iter().flat_map(|end| self.after(name, index, end)).collect()
    }

    /// Of a node whose child at this index has ended so.
    fn after(&self, name: usize, index: usize, end: End) -> Ends {
        let (spec, children, compat) =
            (&self.sample.specs[name], &self.sample.children[name], self.sample.compat[name]);
        let any_child = |end| children.iter().any(|&child| self.ends(child).contains(&end));
        let only = |end: End| Ends::from([end]);
        match *spec {
            Spec::Chain { sequence, .. } if end == (!sequence).into() => only(end),
            Spec::Chain { sequence, shuffle: true, .. } => {
                let all_pass =
                    children.iter().all(|&child| self.ends(child).iter().any(|&end| end != (!sequence).into()));
                let ends = [((!sequence).into(), any_child((!sequence).into())), (sequence.into(), all_pass)];
                ends.into_iter().filter(|&(_, may)| may).map(|(end, _)| end).collect()
            }
            Spec::Chain { .. } if index + 1 < children.len() => self.through(name, index + 1),
            Spec::Chain { sequence, .. } => {
                let is_skipped = children.iter().all(|&child| self.ends(child).contains(&Skipped));
                [sequence.into()].into_iter().chain(is_skipped.then_some(Skipped)).collect()
            }
            Spec::If(_) if index > 0 || end == Skipped => only(end),
            Spec::If(_) if end == Succeeded => self.through(name, 1),
            Spec::If(_) if children.len() == 3 => self.through(name, 2),
            Spec::If(_) => only(if compat.skips { Skipped } else { Failed }),
            Spec::Utility { .. } if end == Failed => {
                let others = children.iter().filter(|&&option| option != children[index]);
                others.flat_map(|&option| self.ends(option)).chain([Failed]).collect()
            }
            Spec::Ensure if index + 1 == children.len() => either(),
            Spec::Ensure if end == Failed => self.through(name, 1),
            Spec::Service(_) if index == 0 => self.through(name, 1),
            Spec::Custom(_) => either(),
            Spec::For { until_success, .. } => {
                let stops = |end: End| (end != Failed) == until_success;
                if stops(end) {
                    return only(until_success.into());
                }
                let may_stop = self.ends(children[0]).into_iter().any(stops);
                [(!until_success).into()].into_iter().chain(may_stop.then_some(until_success.into())).collect()
            }
            Spec::Again { .. } if end != Failed => [].into(),
            Spec::Repeat { count, until, last_result } => {
                let last = |end: End| match end {
                    Skipped => (count.is_some() || !compat.yields).then_some(Skipped),
                    _ if until.map(End::from) == Some(end) => Some(if last_result { end } else { Succeeded }),
                    _ => count.map(|_| if last_result { end } else { until.is_none().into() }),
                };
                let may_go_round = count.map_or(compat.hurries || compat.is_eager, |count| count != Amount::Fixed(1));
                let goes_round = may_go_round && end != Skipped && until.map(End::from) != Some(end);
                self.ends(children[0]).into_iter().filter(|_| goes_round).chain([end]).filter_map(last).collect()
            }
            _ if end == Skipped => only(if spec.can_be_skipped() { Skipped } else { Succeeded }),
            Spec::Invert => only((end == Failed).into()),
            Spec::Force(result) => only(result.into()),
            _ => only(end),
        }
    }
}
