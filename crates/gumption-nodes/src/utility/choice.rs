//! Keeping a choice steady.
//!
//! An option becomes the choice when it returns running or success. Running passes through no op,
//! so the node only notes which option it is trying, and draws the conclusion when next reached.

use alloc::{boxed::Box, sync::Arc};
use core::{cmp::Reverse, ops::Range};

use super::{
    consider::Factor,
    option::{Each, Targets},
    rule::{best, stays},
    scoring::{Scoring, greater},
};
use crate::api::*;

state! {
    struct Choice as "utility" {
        remembered choice: Option<Child>,
        /// Set from the start of an option until the node finishes.
        run trying: Option<Child>,
        /// The choice has succeeded.
        remembered hold_has_ended: bool,
        /// With a range for its hold, it is later by as much as was drawn.
        remembered chosen_at: u64,
        run tried_at: u64,
    }
}

state! {
    struct Scores as "utility" {
        scratch scored_in: TickNumber,
    }
    each_child scores: f64
}

impl Choice {
    #[inline(always)]
    pub(super) fn forget(&mut self) {
        (self.choice, self.hold_has_ended, self.chosen_at) = (None, false, 0);
    }

    /// `extra` is how much longer than its shortest the hold is drawn.
    #[inline(always)]
    fn adopt(&mut self, extra: u64) {
        (self.choice, self.chosen_at, self.hold_has_ended) = (self.trying, self.tried_at + extra, false);
    }

    /// The option that it last ran, unless that failed.
    pub fn present(self) -> Option<usize> {
        self.trying.or(self.choice).map(|option| option.0)
    }
}

/// What the ops of one node share.
pub(super) struct Chooser {
    pub slot: Slot<Choice>,
    pub scored: Slot<Scores>,
    pub scores: ScratchList,
    pub ticks: Ticks,
    pub margin: f64,
    /// If it draws a new choice: how near to the best.
    pub within: Option<(f64, Draws)>,
    pub options: Box<[Candidate]>,
    /// If the options can be scored in one go: the node is not wide, and has no targets.
    pub scoring: Option<Scoring>,
    /// Holds a [`Bar`].
    pub memo: Option<Memo>,
    /// A wide node sorts its options here once one has failed, so that a tick in which they all fail is not
    /// quadratic: how many are left, then the options, the best last.
    pub ranking: Option<ScratchList>,
}

pub(super) struct Candidate {
    pub site: u32,
    pub weight: f64,
    pub hold: (u64, Spread),
    pub keeps_hold: bool,
    pub targets: Option<(Each, Slot<Targets>)>,
    pub factors: Box<[(usize, Factor)]>,
}

pub struct ChoiceStep(pub(super) Arc<Chooser>, pub(super) Phase);

/// Those that start the scoring go there by their `other`, or do it themselves and go on to choose.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Start,
    /// A new tick has begun while an option runs.
    Again,
    Choose,
    Failed,
    Succeeded,
}

impl Step for ChoiceStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        let chooser = &*self.0;
        Ok(match self.1 {
            Phase::Start => {
                machine.update(chooser.slot, |state| {
                    // If its last run never finished, it was displaced.
                    if state.trying.take().is_some() {
                        state.forget();
                    }
                });
                chooser.start_scoring(machine, None)
            }
            Phase::Again => {
                chooser.adopt(machine);
                chooser.start_scoring(machine, None)
            }
            Phase::Choose => chooser.choose(machine),
            Phase::Failed => chooser.strike_out(machine),
            Phase::Succeeded => {
                let option = chooser.adopt(machine);
                machine.update(chooser.slot, |state| {
                    state.trying = None;
                    state.hold_has_ended |= !option.keeps_hold;
                });
                true.into()
            }
        })
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }

    fn way(&self, bearing: Bearing) -> Option<Way> {
        let (chooser, option) = (&self.0, bearing.running?);
        let is_adopted = chooser.slot.is_like(Choice { choice: Some(Child(option)), ..Choice::default() }, &["choice"]);
        // Only the interpreter can draw the length of a new choice's hold.
        let way = Way::to(Go::pick(option)).presuming((chooser.options[option].hold.1.0 > 0).then_some(is_adopted));
        Some(way.needing(Need::Pass(chooser.scoring.as_ref()?.len() + 2, chooser.memo)))
    }

    #[inline(always)]
    fn pass(&self, machine: &mut impl Weigher, memo: &mut u64) -> bool {
        let (chooser, Choice { choice, trying, .. }) = (&*self.0, machine.get(self.0.slot));
        let (Some(scoring), Some(Child(option))) = (&chooser.scoring, trying) else { return false };
        chooser.note_scoring(machine);
        if choice == trying
            && let Some(bar) = Bar(*memo).of(option)
        {
            let best = scoring.score_others(machine, chooser.scores);
            let is_safe = if scoring.is_by_keys(option) {
                best <= bar.start
            } else {
                stays(
                    f64::from_bits(machine.scratch_list(chooser.scores)[option]),
                    greater(best, bar.end),
                    true,
                    chooser.margin,
                )
            };
            return is_safe || chooser.weigh_exactly(machine, (scoring, option), Some(best), memo);
        }
        chooser.weigh_exactly(machine, (scoring, option), None, memo)
    }

    /// If the running option fails, the next is chosen by this tick's scores.
    fn complete_pass(&self, machine: &mut impl Weigher) {
        let chooser = &*self.0;
        if let Some(scoring) = chooser.scoring.as_ref().filter(|_| chooser.has_scored(machine)) {
            scoring.score_by_keys(machine, chooser.scores);
        }
    }
}

/// What the keys say of one option, so that they need not be scored again until one is written.
///
/// For an option that follows from them, it is the score that another must pass to take over, as none of those that
/// follow from them does. For any other, it is the best of those. The option's number takes the score's last bits.
struct Bar(u64);

impl Bar {
    const OPTION: u64 = 63;

    fn new(option: usize, score: f64) -> Self {
        Self(score.to_bits() & !Self::OPTION | (option as u64 + 1))
    }

    /// Bounds on the score, if it is about this option.
    #[inline(always)]
    fn of(self, option: usize) -> Option<Range<f64>> {
        let bounds = f64::from_bits(self.0 & !Self::OPTION)..f64::from_bits(self.0 | Self::OPTION);
        (self.0 & Self::OPTION == option as u64 + 1).then_some(bounds)
    }
}

impl Chooser {
    /// The option being tried has returned running or success.
    #[inline(always)]
    fn adopt(&self, machine: &mut impl Machine) -> &Candidate {
        let trying = machine.get(self.slot).trying;
        let option = &self.options[trying.map_or(0, |option| option.0)];
        let is_retargeted = option.targets.is_some_and(|(each, _)| {
            !machine.are_equal(each.best, each.chosen) && machine.copy(each.best, each.chosen).is_ok()
        });
        if machine.get(self.slot).choice != trying || is_retargeted {
            let extra = option.hold.1.draw(machine);
            machine.update(self.slot, |state| state.adopt(extra));
        }
        option
    }

    /// An option that has just failed counts as zero.
    fn start_scoring(&self, machine: &mut impl Machine, failed: Option<usize>) -> Go {
        self.note_scoring(machine);
        let at_once = self.scoring.as_ref().filter(|scoring| machine.spend_at_once(scoring.len()));
        if let Some(scoring) = at_once {
            scoring.score_all(machine, self.scores);
        } else {
            for (score, option) in machine.scratch_list(self.scores).iter_mut().zip(&self.options) {
                *score = option.weight.to_bits();
            }
            self.ranking.inspect(|&ranking| machine.scratch_list(ranking)[0] = 0);
        }
        failed.inspect(|&option| machine.scratch_list(self.scores)[option] = 0);
        if at_once.is_some() { Go::Next } else { Go::Other }
    }

    #[inline(always)]
    fn note_scoring(&self, machine: &mut impl Weigher) {
        let scored_in = machine.tick_number(self.ticks);
        machine.set(self.scored, Scores { scored_in });
    }

    /// In this tick.
    #[inline(always)]
    fn has_scored(&self, machine: &mut impl Weigher) -> bool {
        machine.get(self.scored).scored_in == machine.tick_number(self.ticks)
    }

    /// Whether the running option stays. `others` is the best of those that have been scored already, if any have.
    #[inline(never)]
    fn weigh_exactly(
        &self,
        machine: &mut impl Weigher,
        (scoring, option): (&Scoring, usize),
        others: Option<f64>,
        memo: &mut u64,
    ) -> bool {
        let mut state = machine.get(self.slot);
        if state.choice != state.trying {
            state.adopt(0);
            machine.set(self.slot, state);
        }
        let (best, by_keys) = match others {
            Some(others) => (greater(others, scoring.score_by_keys(machine, self.scores).unwrap_or(0.0)), None),
            None => scoring.score_all(machine, self.scores),
        };
        let own = f64::from_bits(machine.scratch_list(self.scores)[option]);
        match by_keys {
            Some(rival) if !scoring.is_by_keys(option) => *memo = Bar::new(option, rival).0,
            Some(rival) if stays(own, rival, true, self.margin) => *memo = Bar::new(option, own + self.margin).0,
            _ => {}
        }
        self.stays(state, (option, own), best, machine.now())
    }

    /// Whether the present choice stays, with its own score against the best.
    #[inline(always)]
    fn stays(&self, state: Choice, (option, own): (usize, f64), best: f64, now: u64) -> bool {
        stays(own, best, state.hold_has_ended || now >= state.chosen_at + self.options[option].hold.0, self.margin)
    }

    #[inline(always)]
    fn is_ranked(&self, machine: &mut impl Machine) -> bool {
        self.ranking.is_some_and(|ranking| machine.scratch_list(ranking)[0] != 0)
    }

    /// The option with the highest positive score, and that score.
    #[inline(always)]
    fn leader(&self, machine: &mut impl Machine) -> Option<(usize, f64)> {
        let Some(ranking) = self.ranking.filter(|_| self.is_ranked(machine)) else {
            return best(machine.scratch_list(self.scores).iter().map(|&bits| f64::from_bits(bits)));
        };
        let [ranking, scores] = machine.scratch_lists([ranking, self.scores]);
        (1..=ranking[0] as usize).rev().find_map(|left| {
            ranking[0] = left as u64;
            let option = ranking[left] as usize;
            Some((option, f64::from_bits(scores[option]))).filter(|&(_, score)| score > 0.0)
        })
    }

    #[inline(always)]
    fn choose(&self, machine: &mut impl Machine) -> Go {
        let (now, state, leader) = (machine.now(), machine.get(self.slot), self.leader(machine));
        let present = state.choice.map(|Child(option)| match self.options[option].targets {
            // With targets, it defends its place with the chosen one.
            Some((_, targets)) => (option, machine.get(targets).chosen_score),
            None => (option, f64::from_bits(machine.scratch_list(self.scores)[option])),
        });
        let staying = present.filter(|&own| leader.is_some_and(|best| self.stays(state, own, best.1, now)));
        let chosen = match (staying, self.within) {
            (None, Some(within)) => leader.map(|leader| self.draw(machine, leader, within, state.choice)),
            _ => staying.or(leader),
        };
        let weighing = Weighing { chosen, held: staying.map(|_| now.saturating_sub(state.chosen_at)) };
        let is_repeat = self.is_ranked(machine);
        machine.report(Report::Weighed { scores: self.scores, is_repeat, weighing });

        let Some((index, score)) = weighing.chosen else {
            machine.update(self.slot, |state| {
                state.forget();
                state.trying = None;
            });
            return false.into();
        };
        let (option, trying) = (&self.options[index], Some(Child(index)));
        // A choice that stays changes nothing, so the steady tick need not either.
        let tried_at = if state.choice == trying && option.targets.is_none() { state.tried_at } else { now };
        machine.set(self.slot, Choice { trying, tried_at, ..state });
        if let Some((each, _)) = option.targets {
            // Each of these has been in the candidate's slot, which has the key's type.
            _ = staying.map(|_| machine.copy(each.chosen, each.best));
            _ = machine.copy(each.best, each.into);
            // The same branch on another target is another choice.
            if !machine.are_equal(each.best, each.chosen) {
                machine.forget_run(index);
            }
        }
        machine.report(Report::Chosen { site: option.site, score });
        Go::pick(index)
    }

    /// A choice that has just given way is not drawn again, unless it leads with another target.
    #[inline(never)]
    fn draw(
        &self,
        machine: &mut impl Machine,
        leader: (usize, f64),
        (within, draws): (f64, Draws),
        last: Option<Child>,
    ) -> (usize, f64) {
        let (fraction, scores) = (stream::fraction(machine.random(draws)), &*machine.scratch_list(self.scores));
        let share = |(option, &bits): (usize, &u64)| {
            let is_drawn =
                f64::from_bits(bits) >= leader.1 - within && (option == leader.0 || last != Some(Child(option)));
            if is_drawn { f64::from_bits(bits) } else { 0.0 }
        };
        let drawn = stream::weighted(scores.iter().enumerate().map(share), fraction);
        drawn.map_or(leader, |option| (option, f64::from_bits(scores[option])))
    }

    /// The option being tried has failed, and counts as zero until the node is next entered.
    fn strike_out(&self, machine: &mut impl Machine) -> Go {
        let mut state = machine.get(self.slot);
        // With no scoring in this tick, the option has been running since an earlier one.
        let was_committed = !self.has_scored(machine);
        if was_committed || state.choice == state.trying {
            state.forget();
        }
        machine.set(self.slot, state);
        let option = state.trying.map_or(0, |option| option.0);
        if was_committed {
            return self.start_scoring(machine, Some(option));
        }
        if let Some(ranking) = self.ranking.filter(|_| !self.is_ranked(machine)) {
            let [ranking, scores] = machine.scratch_lists([ranking, self.scores]);
            ranking[0] = scores.len() as u64;
            (0..).zip(&mut ranking[1..]).for_each(|(option, place)| *place = option);
            ranking[1..].sort_unstable_by_key(|&option| (scores[option as usize], Reverse(option)));
        }
        machine.scratch_list(self.scores)[option] = 0;
        Go::Next
    }
}
