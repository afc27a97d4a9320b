//! Works out how each node may end, and which of its children it may enter.
//!
//! It errs only towards "may". Any task may have any result and any key any value, so whatever it
//! rules out stays ruled out through every write, signal and reset of the game's.

use alloc::vec::Vec;

use super::{ends::Ends, model::Model};
use crate::{
    check::{Amount, End, Passes, Quorum, Rule, Spent},
    status::Status,
    task_kind::TaskKind,
    tree::Kind,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outlook {
    /// Nothing has a fault, and tasks are of the kinds that they are written as.
    Usual,
    /// A fault may fail a node, and a name that no manifest vouches for may be bound to a subtree.
    Anything,
}

pub(super) struct Flow {
    /// By site.
    ends: Vec<Ends>,
    /// By site: whether the root may lead to it.
    is_reached: Vec<bool>,
}

impl Flow {
    pub(super) fn new(model: &Model<'_>, outlook: Outlook) -> Self {
        Self::supposing(model, outlook, |_| None)
    }

    /// The flow if the sites for which `suppose` has ends had only those, and entered no child.
    pub(super) fn supposing(model: &Model<'_>, outlook: Outlook, suppose: impl Fn(u32) -> Option<Ends>) -> Self {
        let count = model.sites().len();
        let mut pass =
            Pass { model, outlook, ends: alloc::vec![Ends::NONE; count], entered: alloc::vec![false; count] };
        for site in model.sites().rev() {
            pass.ends[site as usize] = suppose(site).unwrap_or_else(|| pass.node(site));
        }
        let Pass { ends, entered: mut is_reached, .. } = pass;
        for site in model.sites() {
            is_reached[site as usize] =
                model.parent(site).is_none_or(|parent| is_reached[parent as usize] && is_reached[site as usize]);
        }
        Self { ends, is_reached }
    }

    pub(super) fn ends(&self, site: u32) -> Ends {
        self.ends[site as usize]
    }

    pub(super) fn reaches(&self, site: u32) -> bool {
        self.is_reached[site as usize]
    }
}

/// Goes through the sites from the last to the first, so that children come before their parent.
struct Pass<'a> {
    model: &'a Model<'a>,
    outlook: Outlook,
    ends: Vec<Ends>,
    /// Whether a site may be entered if its parent is.
    entered: Vec<bool>,
}

impl Pass<'_> {
    fn enter(&mut self, site: u32) -> Ends {
        self.entered[site as usize] = true;
        self.ends[site as usize]
    }

    fn enter_all(&mut self, sites: impl Iterator<Item = u32>) -> Ends {
        sites.fold(Ends::NONE, |ends, site| ends | self.enter(site))
    }

    fn node(&mut self, site: u32) -> Ends {
        let model = self.model;
        let (children, first) = (model.children(site), site + 1);
        let fault = Ends::FAILURE.when(self.outlook == Outlook::Anything && model.is_live(site));
        let ends = match *model.rule(site) {
            Rule::Chain { goes_on, shuffle: true, .. } => self.shuffled_chain(site, goes_on),
            Rule::Chain { goes_on, .. } => self.chain(site, goes_on),
            Rule::If { skips, .. } => self.if_else(site, skips),
            Rule::Parallel { quorum, .. } => self.parallel(site, quorum),
            Rule::Random { ref weights, .. } => {
                let drawn = children.zip(weights).filter(|&(_, &weight)| weight > 0.0);
                self.enter_all(drawn.map(|(child, _)| child)).unskipped()
            }
            Rule::Switch { .. } => {
                let has_default = children.clone().any(|child| model.node(child).kind() == Kind::Default);
                // A value that no case can be compared with is a fault, even with a default.
                self.enter_all(children).unskipped()
                    | Ends::FAILURE.when(!has_default || self.outlook == Outlook::Anything)
            }
            Rule::Utility { .. } => self.utility(site),
            Rule::Option { .. } | Rule::Case(_) | Rule::Every { .. } => self.enter_all(children).unskipped(),
            Rule::Cooldown { .. } => self.enter(first).unskipped() | Ends::FAILURE,
            Rule::Consider(_) => Ends::NONE,
            Rule::Custom { .. } | Rule::Ensure { .. } => self.enter_all(children).only(Ends::RUNNING) | Ends::RESULT,
            Rule::Run { .. } => self.enter(first),
            Rule::Map(results) => self.enter(first).map(|own| results[usize::from(own)].into()),
            Rule::Repeat { passes, until, last_result } => self.repeat(first, passes, until, last_result),
            Rule::Timeout { tick_end, .. } => {
                let child = self.enter(first);
                child | Ends::FAILURE.when(tick_end || child.may(Ends::RUNNING))
            }
            Rule::Limit { count, spent } => self.limit(first, count, spent),
            Rule::Finally { after, after_abort } => {
                let body = self.enter(first);
                if after_abort || End::ALL.into_iter().any(|end| after[end as usize] && body.may(Ends::of(end))) {
                    self.enter_all(children);
                }
                body
            }
            Rule::Wait { .. } => Ends::SUCCESS | Ends::RUNNING,
            Rule::Fixed(Status::Running) => Ends::RUNNING,
            Rule::Fixed(status) => (status == Status::Success).into(),
            Rule::Check { .. } if model.is_live(site) => Ends::RESULT,
            Rule::Check { script } => {
                model.plan.scripts[script as usize].test(&mut ()).map_or(Ends::RESULT, Ends::from)
            }
            Rule::Set { .. } => Ends::SUCCESS,
            Rule::Call { .. } => Ends::RESULT | Ends::RUNNING,
            Rule::Task { call, .. } => {
                let is_brief = matches!(model.task_kind(site), Some(TaskKind::Condition | TaskKind::Instant))
                    && (self.outlook == Outlook::Usual || model.is_bound(call));
                Ends::RESULT | Ends::RUNNING.when(!is_brief)
            }
            Rule::Unusable => self.enter_all(children) | Ends::ANY,
        };
        ends | fault
    }

    fn chain(&mut self, site: u32, goes_on: bool) -> Ends {
        let (mut ends, passes, mut all_may_skip) = (Ends::NONE, Ends::from(goes_on) | Ends::SKIPPED, true);
        for child in self.model.children(site) {
            let child = self.enter(child);
            ends |= child.without(passes);
            all_may_skip &= child.may(Ends::SKIPPED);
            if !child.may(passes) {
                return ends;
            }
        }
        ends | goes_on.into() | Ends::SKIPPED.when(all_may_skip)
    }

    fn shuffled_chain(&mut self, site: u32, goes_on: bool) -> Ends {
        let (passes, mut children) = (Ends::from(goes_on) | Ends::SKIPPED, self.model.children(site));
        let ends = self.enter_all(children.clone()).without(passes);
        ends | Ends::from(goes_on).when(children.all(|child| self.ends[child as usize].may(passes)))
    }

    fn if_else(&mut self, site: u32, skips: bool) -> Ends {
        let mut branches = self.model.children(site).skip(1);
        let (then, otherwise) = (branches.next(), branches.next());
        self.enter(site + 1).map(|passed| match if passed { then } else { otherwise } {
            Some(branch) => self.enter(branch),
            None if skips => Ends::SKIPPED,
            None => Ends::FAILURE,
        })
    }

    fn parallel(&mut self, site: u32, quorum: Quorum) -> Ends {
        let ([failures, successes], everyone) = (quorum.needed, quorum.children);
        let counts_for = Ends::SUCCESS | Ends::SKIPPED.when(quorum.counts_skipped);
        let (mut may, mut must) = (Tally::default(), Tally::default());
        let mut ends = Ends::NONE;
        for child in self.model.children(site) {
            let child = self.enter(child);
            if child == Ends::NONE {
                break;
            }
            // A skipped child is tried again in the next tick.
            ends |= Ends::RUNNING.when(child.may(Ends::RUNNING | Ends::SKIPPED));
            may.count(|these| child.may(these), counts_for);
            must.count(|these| child.only(these) == child, counts_for);
            let is_decided =
                must.failed >= failures || must.succeeded >= successes || must.resulted + 1 >= failures + successes;
            if is_decided && !quorum.waits_for_all {
                break;
            }
        }
        let may_end = !quorum.waits_for_all || may.finished == everyone;
        let results = Ends::FAILURE.when(may.failed >= failures)
            | Ends::SUCCESS.when(quorum.waits_for_all || may.succeeded >= successes);
        ends | results.when(may_end) | Ends::SKIPPED.when(may.skipped == everyone)
    }

    fn utility(&mut self, site: u32) -> Ends {
        let (model, mut options) = (self.model, self.model.children(site));
        let ends = self.enter_all(options.clone()).unskipped().without(Ends::FAILURE);
        let is_always_there = |option| {
            matches!(*model.rule(option), Rule::Option { weight, each: None, .. } if weight > 0.0)
                && model.children(option).count() == 1
        };
        let is_sure = |option| is_always_there(option) && !self.ends[option as usize].may(Ends::FAILURE);
        ends | Ends::FAILURE.when(!options.any(is_sure))
    }

    fn repeat(&mut self, child: u32, passes: Passes, until: Option<bool>, last_result: bool) -> Ends {
        let with_no_pass = Ends::from(until.is_none_or(|until| last_result && !until));
        if let Passes::Counted(Amount::Fixed(0)) = passes {
            return with_no_pass;
        }
        let ends = self.enter(child).map(|own| match passes {
            _ if until == Some(own) => (own || !last_result).into(),
            Passes::Counted(_) => if last_result { own } else { until.is_none() }.into(),
            _ => Ends::RUNNING,
        });
        match passes {
            Passes::OneEachTick => ends.without(Ends::SKIPPED) | Ends::RUNNING.when(ends.may(Ends::SKIPPED)),
            Passes::Counted(Amount::Live { .. }) => ends | with_no_pass,
            _ => ends,
        }
    }

    fn limit(&mut self, child: u32, count: Amount, spent: Spent) -> Ends {
        let child = if count == Amount::Fixed(0) { Ends::NONE } else { self.enter(child) };
        child
            | match spent {
                Spent::Fails => Ends::FAILURE,
                Spent::Skips => Ends::SKIPPED,
                Spent::RepeatsResult => Ends::RESULT,
            }
    }
}

/// How many of a parallel's children end in each way.
#[derive(Default)]
struct Tally {
    failed: u32,
    succeeded: u32,
    skipped: u32,
    resulted: u32,
    finished: u32,
}

impl Tally {
    fn count(&mut self, ends_in: impl Fn(Ends) -> bool, success: Ends) {
        self.failed += u32::from(ends_in(Ends::FAILURE));
        self.succeeded += u32::from(ends_in(success));
        self.skipped += u32::from(ends_in(Ends::SKIPPED));
        self.resulted += u32::from(ends_in(Ends::RESULT));
        self.finished += u32::from(ends_in(Ends::FINISHED));
    }
}
