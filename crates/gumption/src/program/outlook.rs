//! Where control can get without a commit, which tells an instant whether an abort is certain.
//!
//! ```text
//! selector
//!   sequence
//!     play! flinch     # sure, so `stagger` is next, and that commits: `walk` is aborted first
//!     stagger
//!   walk
//! ```
//!
//! Nothing here looks at the agent: a task that can fail, a check, a cooldown and a score may go either way.

use alloc::vec::Vec;
use core::ops::BitOr;

use super::{Code, Program};
use crate::{
    check::{Amount, End, Passes, Plan, Rule, Spent},
    status::Status,
    task::Needs,
    task_kind::TaskKind,
};

/// A set of [`End`]s.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Ends(pub u8);

impl Ends {
    pub(crate) const NONE: Self = Self(0);
    const EITHER: Self = Self(0b11);

    pub(crate) fn of(end: impl Into<End>) -> Self {
        Self(1 << end.into() as u8)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }

    /// What they all lead to.
    pub(crate) fn then(self, leads_to: impl Fn(End) -> Self) -> Self {
        End::ALL.into_iter().filter(|&end| self.meets(Self::of(end))).map(leads_to).fold(Self::NONE, Self::bitor)
    }
}

impl BitOr for Ends {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What can follow at one site, with no commit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outlook {
    /// How it may end, if it starts now.
    pub ends: Ends,
    /// By how it ends: how its parent may.
    pub leads_to: [Ends; 3],
    /// The ends after which its parent may go on to another child.
    pub goes_on: Ends,
    /// The first later sibling that control cannot get past. A shuffle has none, since its order is not known.
    pub barrier: u32,
}

impl Outlook {
    fn lets_pass(self) -> bool {
        self.ends.meets(self.goes_on)
    }
}

pub(super) fn outlooks(plan: &Plan, program: &Program, needs: &[Needs]) -> Vec<Outlook> {
    let is_instant = |code| matches!(code, Code::Test { is_instant: true, .. } | Code::Set { is_instant: true, .. });
    if program.calls.is_empty() && !program.ops.iter().any(|op| is_instant(op.code)) {
        return Vec::new();
    }
    let mut all = alloc::vec![Outlook { barrier: u32::MAX, ..Outlook::default() }; plan.nodes.len()];
    for site in (0..plan.nodes.len() as u32).rev() {
        let is_branch = |&child: &u32| !matches!(plan.rule(child), Rule::Consider(_));
        let mut node = Node { plan, children: plan.children(site).filter(is_branch).collect(), all: &mut all };
        all[site as usize].ends = match *plan.rule(site) {
            Rule::Task { kind: TaskKind::Action, .. } => Ends::NONE,
            Rule::Task { call, .. } if needs[call as usize].is_sure => Ends::of(true),
            // A call that is the last thing its tree does yields, unless time has passed.
            Rule::Call { .. } => Ends::EITHER.when(program.site(site).ops.len() == 1),
            ref rule => node.ends(rule),
        };
    }
    all
}

struct Node<'a> {
    plan: &'a Plan,
    children: Vec<u32>,
    all: &'a mut [Outlook],
}

/// For a node that counts a skipped child as a success.
fn result(end: End) -> bool {
    end != End::Failure
}

impl Node<'_> {
    /// Fills in where its children lead, and returns how it may end.
    fn ends(&mut self, rule: &Rule) -> Ends {
        let same = |end| Ends::of(result(end));
        match *rule {
            Rule::Wait { .. } | Rule::Parallel { .. } | Rule::Fixed(Status::Running) => Ends::NONE,
            Rule::Fixed(status) => Ends::of(status == Status::Success),
            Rule::Set { .. } => Ends::of(true),
            Rule::Task { .. } | Rule::Call { .. } | Rule::Check { .. } | Rule::Consider(_) | Rule::Unusable => {
                Ends::EITHER
            }
            Rule::Run { .. } | Rule::Timeout { .. } => self.lead(0, Ends::of),
            Rule::Option { .. } | Rule::Case(_) => self.lead(0, same),
            Rule::Map(results) => {
                self.lead(0, |end| results.get(end as usize).map_or(Ends::of(end), |&to| Ends::of(to)))
            }
            Rule::Cooldown { .. } => self.lead(0, same) | Ends::of(false),
            Rule::Every { .. } => self.lead(0, same) | Ends::EITHER,
            Rule::Limit { spent, .. } => {
                self.lead(0, Ends::of)
                    | match spent {
                        Spent::Fails => Ends::of(false),
                        Spent::Skips => Ends::of(End::Skipped),
                        Spent::RepeatsResult => Ends::EITHER,
                    }
            }
            // The machine knows how the body has ended, and so where the clean-up leads.
            Rule::Finally { .. } => self.lead(0, Ends::of),
            Rule::Ensure { .. } => {
                let provided = self.lead(self.children.len() - 1, |_| Ends::EITHER);
                match self.children.len() {
                    1 => provided | Ends::of(true),
                    _ => provided | self.lead(0, |end| if result(end) { Ends::of(true) } else { provided }),
                }
            }
            Rule::Random { ref weights, .. } => self.lead_all(|index| weights[index] > 0.0, same),
            Rule::Switch { .. } => {
                let has_default = self.children.iter().any(|&case| matches!(self.plan.rule(case), Rule::Case(None)));
                self.lead_all(|_| true, same) | Ends::of(false).when(!has_default)
            }
            Rule::Custom { .. } => {
                self.go_on_after(Ends::EITHER | Ends::of(End::Skipped));
                self.lead_all(|_| true, |_| Ends::EITHER) | Ends::EITHER
            }
            Rule::Utility { .. } => self.utility(),
            Rule::If { skips, .. } => self.if_else(skips),
            Rule::Chain { goes_on, shuffle, keeps_place, .. } => self.chain(goes_on, shuffle, keeps_place),
            Rule::Repeat { passes, until, last_result } => self.repeat(passes, until, last_result),
        }
    }

    fn child(&mut self, index: usize) -> &mut Outlook {
        &mut self.all[self.children[index] as usize]
    }

    /// Sets where a child leads. Returns how the node may end once that child starts.
    fn lead(&mut self, index: usize, leads_to: impl Fn(End) -> Ends) -> Ends {
        let child = self.child(index);
        child.leads_to = End::ALL.map(&leads_to);
        child.ends.then(leads_to)
    }

    fn lead_all(&mut self, can_start: impl Fn(usize) -> bool, leads_to: impl Fn(End) -> Ends) -> Ends {
        (0..self.children.len())
            .map(|index| self.lead(index, &leads_to).when(can_start(index)))
            .fold(Ends::NONE, Ends::bitor)
    }

    fn go_on_after(&mut self, ends: Ends) {
        (0..self.children.len()).for_each(|index| self.child(index).goes_on = ends);
    }

    fn utility(&mut self) -> Ends {
        self.go_on_after(Ends::of(false));
        let may_succeed = |all: &[Outlook], option: u32| all[option as usize].ends.meets(Ends::of(true));
        let hopeful = self.children.iter().filter(|&&option| may_succeed(self.all, option)).count();
        for index in 0..self.children.len() {
            let others = hopeful - usize::from(may_succeed(self.all, self.children[index]));
            self.lead(index, |end| Ends::of(result(end)) | Ends::of(true).when(others > 0));
        }
        Ends::of(false) | Ends::of(true).when(hopeful > 0)
    }

    fn if_else(&mut self, skips: bool) -> Ends {
        let no_else = Ends::of(if skips { End::Skipped } else { End::Failure });
        let otherwise = if self.children.len() == 3 { self.lead(2, Ends::of) } else { no_else };
        let then = self.lead(1, Ends::of);
        self.lead(0, |end| [otherwise, then, Ends::of(End::Skipped)][end as usize])
    }

    fn chain(&mut self, goes_on: bool, shuffle: bool, keeps_place: bool) -> Ends {
        self.go_on_after(Ends::of(goes_on) | Ends::of(End::Skipped));
        let children = || self.children.iter().map(|&child| self.all[child as usize]);
        let is_skipped = !shuffle && children().all(|child| child.ends.meets(Ends::of(End::Skipped)));
        let (mut rest, mut barrier) = (Ends::of(goes_on) | Ends::of(End::Skipped).when(is_skipped), u32::MAX);
        let decided = Ends::of(!goes_on).when(children().any(|child| child.ends.meets(Ends::of(!goes_on))));
        let shuffled = shuffle.then_some(decided | rest.when(children().all(Outlook::lets_pass)));
        let mut from_any = Ends::NONE;
        for index in (0..self.children.len()).rev() {
            rest =
                self.lead(index, |end| if end == (!goes_on).into() { Ends::of(end) } else { shuffled.unwrap_or(rest) });
            from_any = from_any | rest;
            self.child(index).barrier = barrier;
            if !shuffle && !self.child(index).lets_pass() {
                barrier = self.children[index];
            }
        }
        if shuffle || keeps_place { from_any } else { rest }
    }

    fn repeat(&mut self, passes: Passes, until: Option<bool>, last_result: bool) -> Ends {
        let is_counted = matches!(passes, Passes::Counted(_));
        let last_pass = |end: End| match end {
            End::Skipped => Ends::of(end).when(!matches!(passes, Passes::OneEachTick)),
            _ if until == Some(result(end)) => Ends::of(result(end) || !last_result),
            _ => Ends::of(if last_result { result(end) } else { until.is_none() }).when(is_counted),
        };
        let goes_round = match passes {
            Passes::Counted(count) => count != Amount::Fixed(1),
            Passes::Eager | Passes::Yielding { hurries: true } => true,
            Passes::Yielding { hurries: false } | Passes::OneEachTick => false,
        };
        let ends = self.child(0).ends.then(last_pass);
        self.lead(0, |end| last_pass(end) | ends.when(goes_round && end != End::Skipped && until != Some(result(end))));
        let no_pass = Ends::of(until.is_none_or(|until| last_result && !until));
        ends | no_pass.when(matches!(passes, Passes::Counted(Amount::Fixed(0) | Amount::Live { .. })))
    }
}
