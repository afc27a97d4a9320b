//! `parallel` and `race`. Each child has a lane, and the node itself is the leaf of its own.

use alloc::{format, vec::Vec};

use super::api::*;

pub(super) static PARALLEL: Spec = Spec {
    settings: &[
        REACTIVE,
        MEMORY,
        optional("success", ValueType::Int(1, i64::MAX), "How many must succeed. Default: all."),
    ],
    ..Spec::new("parallel", Children::Some, Effect::Lasts, "Runs its children side by side until enough succeed.")
};

pub(super) static RACE: Spec = Spec {
    settings: &[REACTIVE, MEMORY],
    ..Spec::new("race", Children::Some, Effect::Lasts, "Runs its children side by side until one finishes.")
};

#[derive(Clone, Copy)]
pub struct Parallel {
    pub is_reactive: bool,
    /// The failures, and the successes, at which it is decided.
    pub needed: [u32; 2],
    /// Whether a skipped child counts as a success, as it does if all must succeed.
    pub counts_skipped: bool,
}

state! {
    /// Of the children that have finished.
    struct Results as "parallel" {
        run failures: u32,
        run successes: u32,
    }
}

/// What the ops of one node share.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub results: Slot<Results>,
    pub turns: Slot<Turns>,
    pub is_reactive: bool,
    pub needed: [u32; 2],
}

pub struct ParallelStep(pub Lanes, pub Phase);

pub enum Phase {
    Fork {
        first_lane: u32,
        lanes: u32,
    },
    /// One child's turn. Its `other` is the end of the turn.
    Turn(u32),
    /// A child has finished. Its `next` closes the node, and its `other` is the end of the turn.
    Join(bool),
    /// Every child has had its turn. Its menu closes the node.
    Gather,
    Close(End),
}

impl NodeType for Parallel {
    type Step = ParallelStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        Self::with_settings(reader, &settings)
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let listing = Listing::start(layout, self.is_reactive, self.needed);
        for index in 0..layout.children() {
            let (_, next) = listing.turn(layout, index, None);
            layout.place(next);
        }
        listing.finish(layout);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.ends(outlook, false)
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        if let Why::Ended(end) = why { Reason::Children(0..run.children(), Some(end)) } else { Reason::Usual }
    }

    fn order(&self) -> Order {
        Order::Together
    }

    /// Children that have finished may be gone.
    fn carry(&self, carry: &mut Carry<'_>) {
        Results { failures: carry.finished[0], successes: carry.finished[1] }.store(carry.new);
    }
}

impl Parallel {
    pub(super) fn with_settings(reader: &mut dyn Reader, settings: &Settings) -> Option<Self> {
        let (is_reactive, children) = (reader.is_reactive(settings, false)?, reader.children() as u64);
        if reader.keyword() == RACE.keyword {
            return Some(Self { is_reactive, needed: [1, 1], counts_skipped: false });
        }
        let successes = settings.whole("success").unwrap_or(children);
        let Some(spare) = children.checked_sub(successes) else {
            let problem = format!("`success={successes}` is out of reach with {children} children");
            reader.report_shape(None, Diagnostic::error(problem));
            return None;
        };
        let counts_skipped = settings.get("success").is_none();
        Some(Self { is_reactive, needed: [spare as u32 + 1, successes as u32], counts_skipped })
    }

    pub(super) fn ends(&self, outlook: &mut Outlook<'_>, waits_for_all: bool) -> Ends {
        let ([failures, successes], everyone) = (self.needed, outlook.children().len() as u32);
        let success = Ends::SUCCESS | Ends::SKIPPED.when(self.counts_skipped);
        let sets = [Ends::FAILURE, success, Ends::RESULT, Ends::SKIPPED, Ends::FINISHED];
        // How many children may end in each of those ways, and how many must.
        let (mut may, mut must, mut ends, mut is_over) = ([0; 5], [0; 5], Ends::NONE, false);
        for index in outlook.children() {
            let child = outlook.ends(index);
            outlook.child(index).is_entered = !is_over;
            is_over |= child == Ends::NONE;
            if is_over {
                continue;
            }
            // A skipped child is tried again in the next tick.
            ends |= Ends::RUNNING.when(child.may(Ends::RUNNING | Ends::SKIPPED));
            for (set, ends) in sets.into_iter().enumerate() {
                may[set] += u32::from(child.may(ends));
                must[set] += u32::from(child.only(ends) == child);
            }
            let [failed, succeeded, resulted, ..] = must;
            is_over = !waits_for_all
                && (failed >= failures || succeeded >= successes || resulted + 1 >= failures + successes);
        }
        let [failed, succeeded, _, skipped, finished] = may;
        let results =
            Ends::FAILURE.when(failed >= failures) | Ends::SUCCESS.when(waits_for_all || succeeded >= successes);
        ends |= results.when(!waits_for_all || finished == everyone) | Ends::SKIPPED.when(skipped == everyone);
        outlook.after_commit(ends)
    }
}

/// The ops of a node, as far as they are listed.
pub(super) struct Listing {
    pub lanes: Lanes,
    pub closes: [Label; 2],
    /// By child: its lane, and the end of its turn.
    turns: Vec<(u32, Label)>,
}

impl Listing {
    pub(super) fn start(layout: &mut impl Layout, is_reactive: bool, needed: [u32; 2]) -> Self {
        let shared = Lanes { results: layout.state(), turns: layout.further_state("turns"), is_reactive, needed };
        let (fork, mut turns) = (layout.here(), Vec::new());
        for index in 0..layout.children() {
            let next = layout.label();
            turns.push((layout.lane(index, fork, next), next));
        }
        let (first_lane, lanes) = (turns[0].0, turns.len() as u32);
        let role = Role::Fork { first_lane, lanes, turns: shared.turns };
        // A leaf can be aborted twice in a tick, as it was and as it starts again, and each time the way leads in here.
        layout.step("start", ParallelStep(shared, Phase::Fork { first_lane, lanes })).role(role).costs(3);
        Self { lanes: shared, closes: layout.labels(), turns }
    }

    /// Lists a child's turn, but for the label of its end. With no label for it, a skip counts as a success.
    pub(super) fn turn(&self, layout: &mut impl Layout, index: usize, skipped: Option<Label>) -> (u32, Label) {
        let ((lane, next), joins) = (self.turns[index], layout.labels::<2>());
        // Each of two aborts takes a step for the lane, and one for its action.
        layout
            .step("turn", ParallelStep(self.lanes, Phase::Turn(lane)))
            .or(next)
            .role(Role::Turn)
            .holding_time()
            .costs(5);
        layout.child(index, [joins[0], joins[1], skipped.unwrap_or(joins[1])].map(Edge::To)).lane = Some(lane);
        for result in [0, 1] {
            layout.place(joins[result]);
            let join = ParallelStep(self.lanes, Phase::Join(result == 1));
            layout.step(AFTER[result], join).in_lane(lane).to(self.closes[result]).or(next);
        }
        (lane, next)
    }

    pub(super) fn finish(&self, layout: &mut impl Layout) {
        let menu = layout.menu(&self.closes);
        layout.step("gather", ParallelStep(self.lanes, Phase::Gather)).menu(menu).holding_time();
        self.close(layout, self.closes[0], End::Failure);
        self.close(layout, self.closes[1], End::Success);
    }

    pub(super) fn close(&self, layout: &mut impl Layout, label: Label, end: End) {
        layout.place(label);
        let name = ["fail", "succeed", "skip"][end as usize];
        layout.step(name, ParallelStep(self.lanes, Phase::Close(end))).holding_time();
    }
}

impl Step for ParallelStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        let Lanes { results, turns, is_reactive, needed } = self.0;
        match self.1 {
            Phase::Fork { .. } => {
                if machine.commit()? || is_reactive {
                    machine.set(results, Results::default());
                }
                let cursor = *machine.cursor();
                machine.set(turns, Turns { start: cursor, latest: cursor });
                Ok(Go::Next)
            }
            Phase::Turn(lane) => {
                machine.spend()?;
                *machine.cursor() = end_turn(machine, turns).start;
                Ok(match machine.lane(lane) {
                    LaneIs::Finished if !is_reactive => Go::Other,
                    LaneIs::Finished => {
                        machine.skip_sat_out();
                        Go::Next
                    }
                    _ => machine.enter_lane(lane),
                })
            }
            Phase::Join(result) => {
                machine.settle()?;
                machine.spend()?;
                machine.end_lane(Some(result));
                let count = machine.update(results, |results| {
                    let count = if result { &mut results.successes } else { &mut results.failures };
                    *count += 1;
                    *count
                });
                Ok(if count < needed[usize::from(result)] { Go::Other } else { Go::Next })
            }
            Phase::Gather => {
                machine.spend()?;
                *machine.cursor() = end_turn(machine, turns).latest;
                // Only a new version of the behavior can decide it without a child finishing.
                Ok(match machine.get(results) {
                    Results { successes, .. } if successes >= needed[1] => Go::pick(1),
                    Results { failures, .. } if failures >= needed[0] => Go::pick(0),
                    _ => Go::Running,
                })
            }
            Phase::Close(end) => {
                machine.abort_children()?;
                machine.spend()?;
                *machine.cursor() = end_turn(machine, turns).latest;
                Ok(Go::End(end))
            }
        }
    }

    /// Its lanes speak for themselves, unless one would start again.
    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        let Phase::Fork { first_lane, lanes } = self.1 else { return None };
        let stays =
            |lane| view.lane(lane) == LaneIs::Running || (view.lane(lane) == LaneIs::Finished && !self.0.is_reactive);
        (first_lane..first_lane + lanes).all(stays).then_some(Go::Running.for_good())
    }

    fn way(&self, _: Bearing) -> Option<Way> {
        let Lanes { results, is_reactive, needed, .. } = self.0;
        let are_all_running = results.is_like(Results::default(), &["failures", "successes"]);
        let is_undecided = [results.is_below("failures", needed[0]), results.is_below("successes", needed[1])];
        match self.1 {
            Phase::Fork { .. } => Some(Way::to(Go::Next).presuming(is_reactive.then_some(are_all_running))),
            Phase::Gather => Some(Way::to(Go::Running).presuming(is_undecided)),
            _ => None,
        }
    }
}

/// Notes how far the child that has had its turn got.
#[inline(always)]
fn end_turn(machine: &mut impl Machine, turns: Slot<Turns>) -> Turns {
    let cursor = *machine.cursor();
    machine.update(turns, |turns| {
        turns.latest = turns.latest.max(cursor);
        *turns
    })
}
