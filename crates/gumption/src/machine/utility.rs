//! The utility node: scoring, targets, and keeping a choice steady.
//!
//! An option becomes the choice when it returns running or success. Running passes through no op,
//! so the node only notes which option it is trying, and draws the conclusion when next reached.

use alloc::vec::Vec;
use core::cmp::Reverse;

use gumption_script::{
    script::{Operator, ScriptError, Slots},
    value::{Sort, Value},
};

use super::{Detail, Flow, Game, Machine, Reply, Weighing};
use crate::{
    check::{Consideration, Source},
    fault_cause::FaultCause,
    program::{Code, Op, Targets, Utility},
    trace::{EventKind, Trace},
    utility::{best, multiply, stays},
};

/// A node's first words. Options are numbered from 1, and 0 is none.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub choice: u64,
    /// With [`HOLD_ENDED`] once it has succeeded.
    chosen_at: u64,
    /// Set from the start of an option until the node finishes.
    pub trying: u64,
    tried_at: u64,
    scored_in: u64,
}

/// No time has this bit.
const HOLD_ENDED: u64 = 1 << 63;

impl State {
    /// How long the choice has stood, and for how long it is held.
    #[inline(always)]
    fn held(self, utility: &Utility, now: u64) -> [u64; 2] {
        [now - (self.chosen_at & !HOLD_ENDED), if self.chosen_at & HOLD_ENDED == 0 { utility.hold } else { 0 }]
    }

    #[inline(always)]
    pub(super) fn update<V>(words: &mut [u64], utility: &Utility, change: impl FnOnce(&mut Self) -> V) -> V {
        let words: &mut [u64; Utility::SCORES as usize] =
            words[utility.slot as usize..].first_chunk_mut().expect("a node's words are in the row");
        let [choice, chosen_at, trying, tried_at, scored_in] = *words;
        let mut state = Self { choice, chosen_at, trying, tried_at, scored_in };
        let value = change(&mut state);
        *words = [state.choice, state.chosen_at, state.trying, state.tried_at, state.scored_in];
        value
    }
}

impl<G: Game, R: Trace> Machine<'_, G, R> {
    #[inline(always)]
    fn state(&mut self, utility: &Utility) -> State {
        State::update(self.words, utility, |state| *state)
    }

    /// The scores, as the bits of `f64`s.
    fn scores(&mut self, utility: &Utility) -> &mut [u64] {
        &mut self.words[(utility.slot + Utility::SCORES) as usize..][..utility.options.len()]
    }

    /// The option being tried has returned running or success.
    #[inline(always)]
    fn adopt(&mut self, utility: &Utility) {
        let trying = self.state(utility).trying;
        let is_retargeted = utility.options[trying as usize - 1].targets.is_some_and(|Targets { each, .. }| {
            let mut board = self.blackboard();
            board.load(each.best) != board.load(each.chosen) && board.copy(each.best, each.chosen).is_ok()
        });
        State::update(self.words, utility, |state| {
            if state.choice != trying || is_retargeted {
                (state.choice, state.chosen_at) = (trying, state.tried_at);
            }
        });
    }

    #[inline(always)]
    pub(super) fn weigh(&mut self, utility: &Utility, again: bool) {
        if again {
            self.adopt(utility);
        } else {
            State::update(self.words, utility, |state| {
                // If its last run never finished, it was displaced.
                if core::mem::take(&mut state.trying) != 0 {
                    state.choice = 0;
                }
            });
        }
        self.start_scoring(utility);
    }

    #[inline(always)]
    fn start_scoring(&mut self, utility: &Utility) {
        let tick = self.tick_number();
        State::update(self.words, utility, |state| state.scored_in = tick);
        for (score, option) in self.scores(utility).iter_mut().zip(&utility.options) {
            *score = option.weight.to_bits();
        }
        if let Some(left) = self.register(utility.ranking) {
            *left = 0;
        }
        self.pc = utility.scoring;
    }

    /// Sorts the options of a wide node, so that a tick in which they all fail is not quadratic.
    #[cold]
    fn rank(&mut self, utility: &Utility) {
        let (nodes, ranking) = self.words.split_at_mut(utility.ranking as usize);
        let (scores, count) = (&nodes[(utility.slot + Utility::SCORES) as usize..], utility.options.len());
        ranking[0] = count as u64;
        (0..).zip(&mut ranking[1..=count]).for_each(|(option, place)| *place = option);
        ranking[1..=count].sort_unstable_by_key(|&option| (scores[option as usize], Reverse(option)));
    }

    /// The option with the highest positive score, and that score.
    #[inline(always)]
    fn leader(&mut self, utility: &Utility) -> Option<(usize, f64)> {
        let Some(&mut left @ 1..) = self.register(utility.ranking) else {
            return best(self.scores(utility).iter().map(|&bits| f64::from_bits(bits)));
        };
        (1..=left as u32).rev().find_map(|left| {
            *self.word(utility.ranking) = left.into();
            let option = *self.word(utility.ranking + left) as usize;
            Some((option, f64::from_bits(self.scores(utility)[option]))).filter(|&(_, score)| score > 0.0)
        })
    }

    /// Runs this op and those of its kind that follow it, which is most of what a utility node does.
    #[inline(never)]
    pub(super) fn consider_all(&mut self) -> Flow {
        let program = self.program;
        while let op @ &Op { code: Code::Consider { consideration, slot, boost }, .. } = program.op(self.pc) {
            self.spend()?;
            self.pc = op.next;
            self.consider(op, &program.considerations[consideration as usize], slot, boost);
        }
        Ok(())
    }

    #[inline(always)]
    fn consider(&mut self, op: &Op, consideration: &Consideration, slot: u32, boost: f64) {
        let input = match consideration.source {
            Source::Scorer { call } => {
                let input = self.with_memory(op.site, 0, |game, memory| game.score(call, memory)).0;
                self.note_reply(op.site, Reply::Score(input), false);
                Ok(input)
            }
            Source::Script(script) => {
                self.program.scripts[script as usize].with_value(&mut self.blackboard(), number).map(Some)
            }
        };
        let value = input
            .map_err(FaultCause::from)
            .and_then(|input| input.map_or(Ok(0.0), |input| shape(consideration, input)));
        self.emit(
            op.site,
            EventKind::Scored(if let Err(FaultCause::BadScore(score)) = value { score } else { value.unwrap_or(0.0) }),
        );
        let value = value.map_err(|cause| self.fault(op.site, cause)).unwrap_or(0.0);
        *self.word(slot) = multiply(f64::from_bits(*self.word(slot)), value, boost).to_bits();
    }

    pub(super) fn start_targets(&mut self, utility: &Utility, option: u32) {
        // The score holds the weight, or zero if the option has just failed.
        let weight = core::mem::take(&mut self.scores(utility)[option as usize]);
        *self.words(targets(utility, option).slot) = [0, weight, 0, 0];
    }

    pub(super) fn offer(&mut self, op: &Op, pc: u32, utility: &Utility, option: u32) {
        let Targets { each, slot } = targets(utility, option);
        let [_, weight, index, chosen] = *self.words(slot);
        let target = self.with_memory(op.site, 0, |game, memory| game.offer(each.call, index as usize, memory)).0;
        self.note_reply(op.site, Reply::Target(target.as_ref()), false);
        let Some(target) = target else { return };
        *self.words(slot) = [weight, weight, index + 1, chosen];
        self.emit(op.site, EventKind::Offered(&target));
        match self.blackboard().store(each.candidate, Some(target)) {
            Ok(()) => self.pc = pc + 1,
            Err(cause) => self.fault(op.site, cause),
        }
    }

    pub(super) fn keep_best(&mut self, utility: &Utility, option: u32) {
        let Targets { each, slot } = targets(utility, option);
        let score = *self.word(slot);
        // The bits of scores are in the same order as the scores.
        if score > self.scores(utility)[option as usize] && self.blackboard().copy(each.candidate, each.best).is_ok() {
            self.scores(utility)[option as usize] = score;
        }
        let board = self.blackboard();
        if board.load(each.candidate) == board.load(each.chosen) {
            *self.word(slot + 3) = score;
        }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, op: &Op, utility: &Utility) {
        let (now, state) = (self.now, self.state(utility));
        let Some(leader) = self.leader(utility) else {
            State::update(self.words, utility, |state| (state.choice, state.trying) = (0, 0));
            self.note_weighing(op, utility, None, None);
            return self.exit(op, false);
        };
        let current = (state.choice as usize)
            .checked_sub(1)
            .map(|option| (option, f64::from_bits(*self.own_score(utility, option))));
        let [held, hold] = state.held(utility, now);
        let staying = current.filter(|&(_, own)| stays(own, leader.1, held >= hold, utility.margin));
        let (index, score) = staying.unwrap_or(leader);
        self.note_weighing(op, utility, Some((index, score)), staying.map(|_| held));
        let option = &utility.options[index];
        State::update(self.words, utility, |state| (state.trying, state.tried_at) = (index as u64 + 1, now));
        self.pc = option.start;

        if let Some(Targets { each, .. }) = option.targets {
            let mut board = self.blackboard();
            // Each of these has been in the candidate's slot, which has the key's type.
            _ = staying.map(|_| board.copy(each.chosen, each.best));
            _ = board.copy(each.best, each.into);
            if board.load(each.best) != board.load(each.chosen) && self.pc == self.fence {
                // The same branch on another target is another choice.
                self.leave_behind(op.lane);
            }
        }
        self.emit(option.site, EventKind::Chosen(score));
    }

    #[inline(always)]
    fn note_weighing(&mut self, op: &Op, utility: &Utility, chosen: Option<(usize, f64)>, held: Option<u64>) {
        if R::TAKES_NOTES {
            let is_repeat = self.register(utility.ranking).is_some_and(|left| *left != 0);
            let scores = &self.words[(utility.slot + Utility::SCORES) as usize..][..utility.options.len()];
            let weighing = &Weighing { scores: Vec::new(), chosen, held, hold: utility.hold, margin: utility.margin };
            self.trace.note(Detail::Weighed { site: op.site, scores, is_repeat, weighing }.into());
        }
    }

    /// The score with which an option defends its place as the choice: with targets, that of the chosen one.
    #[inline(always)]
    fn own_score(&mut self, utility: &Utility, option: usize) -> &mut u64 {
        self.word(
            utility.options[option]
                .targets
                .map_or(utility.slot + Utility::SCORES + option as u32, |targets| targets.slot + 3),
        )
    }

    pub(super) fn end_option(&mut self, op: &Op, utility: &Utility, succeeded: bool) {
        if succeeded {
            self.adopt(utility);
            State::update(self.words, utility, |state| {
                if !utility.options[core::mem::take(&mut state.trying) as usize - 1].keeps_hold {
                    state.chosen_at |= HOLD_ENDED;
                }
            });
            return self.exit(op, true);
        }
        let tick = self.tick_number();
        let (failed, was_committed) = State::update(self.words, utility, |state| {
            // With no scoring in this tick, the option has been running since an earlier one.
            let was_committed = state.scored_in != tick;
            if was_committed || state.choice == state.trying {
                state.choice = 0;
            }
            (state.trying as usize - 1, was_committed)
        });
        if was_committed {
            self.start_scoring(utility);
        } else if self.register(utility.ranking).is_some_and(|left| *left == 0) {
            self.rank(utility);
        }
        self.scores(utility)[failed] = 0;
    }
}

fn targets(utility: &Utility, option: u32) -> Targets {
    utility.options[option as usize].targets.expect("only an option with targets has ops for them")
}

#[inline(always)]
fn number(value: &Value) -> Result<f64, ScriptError> {
    value.as_number().map_or_else(|| converted(value), Ok)
}

#[inline(never)]
fn converted(value: &Value) -> Result<f64, ScriptError> {
    let number = Operator::ToNumber.apply(core::slice::from_ref(value)).ok().filter(|_| value.as_text().is_none());
    number.and_then(|number| number.as_number()).ok_or_else(|| ScriptError::unexpected(value, Sort::Float))
}

#[inline(always)]
fn shape(consideration: &Consideration, input: f64) -> Result<f64, FaultCause> {
    let scaled = consideration.range.map_or(input, |[from, to]| ((input - from) / (to - from)).clamp(0.0, 1.0));
    if (0.0..=1.0).contains(&scaled) {
        Ok(consideration.curve.between(consideration.ends, scaled))
    } else {
        Err(FaultCause::BadScore(input))
    }
}
