//! The utility node: scoring, and the rule that keeps a choice steady.
//!
//! An option becomes the choice when it returns running or success. Running passes through no op,
//! so the node only notes which option it is trying, and draws the conclusion when next reached.

use super::{Game, Machine};
use crate::{
    EventKind, Fault, FaultKind, Trace,
    program::{Op, Utility},
    store::Remarks,
};

/// A node's first words. Options are numbered from 1, and 0 is none.
#[derive(Clone, Copy)]
struct State {
    choice: u64,
    chosen_at: u64,
    /// Set from the start of an option until the node finishes.
    trying: u64,
    tried_at: u64,
    scored_in: u64,
}

impl State {
    /// The option being tried has returned running or success.
    fn adopt(&mut self) {
        if self.choice != self.trying {
            (self.choice, self.chosen_at) = (self.trying, self.tried_at);
        }
    }
}

impl<G: Game, R: Trace> Machine<'_, G, R> {
    fn update<V>(&mut self, utility: &Utility, change: impl FnOnce(&mut State) -> V) -> V {
        let words = self.words::<{ Utility::SCORES as usize }>(utility.slot);
        let [choice, chosen_at, trying, tried_at, scored_in] = *words;
        let mut state = State { choice, chosen_at, trying, tried_at, scored_in };
        let value = change(&mut state);
        *words = [state.choice, state.chosen_at, state.trying, state.tried_at, state.scored_in];
        value
    }

    /// The scores, as the bits of `f64`s.
    fn scores(&mut self, utility: &Utility) -> &mut [u64] {
        &mut self.words[(utility.slot + Utility::SCORES) as usize..][..utility.options.len()]
    }

    pub(super) fn weigh(&mut self, utility: &Utility, again: bool) {
        self.update(utility, |state| {
            if again {
                state.adopt();
            } else if core::mem::take(&mut state.trying) != 0 {
                // Its last run never finished, so it was displaced.
                state.choice = 0;
            }
        });
        self.start_scoring(utility);
    }

    fn start_scoring(&mut self, utility: &Utility) {
        let tick = self.tick_number();
        self.update(utility, |state| state.scored_in = tick);
        for (score, option) in self.scores(utility).iter_mut().zip(&utility.options) {
            *score = option.weight.to_bits();
        }
        self.pc = utility.scoring;
    }

    pub(super) fn consider(&mut self, op: &Op, call: u32, slot: u32, boost: f64) {
        let mut value = self.game.score(call);
        self.emit(op.site, EventKind::Scored(value));
        if !(0.0..=1.0).contains(&value) {
            self.bad_score(op.site, value);
            value = 0.0;
        }
        let score = f64::from_bits(*self.word(slot));
        let product = score * (value + value * (1.0 - value) * boost);
        // Tiny factors must not round an available option down to an unavailable one.
        let least = u64::from(score > 0.0 && value > 0.0);
        *self.word(slot) = product.abs().to_bits().max(least);
    }

    #[cold]
    fn bad_score(&mut self, site: u32, score: f64) {
        if let Some(remarks) = self.columns[0].get_mut::<Remarks>(self.row) {
            remarks.bad_score.get_or_insert((site, score));
        }
        if R::ON {
            self.emit(site, EventKind::Fault(&Fault::new(self.place(site), FaultKind::BadScore(score))));
        }
    }

    pub(super) fn choose(&mut self, op: &Op, utility: &Utility) {
        let now = self.now;
        let state = self.update(utility, |state| *state);
        let current =
            (state.choice as usize).checked_sub(1).map(|option| (option, now - state.chosen_at >= utility.hold));
        let Some((option, score)) = choose(self.scores(utility), current, utility.margin) else {
            self.update(utility, |state| (state.choice, state.trying) = (0, 0));
            return self.exit(op, false);
        };
        self.update(utility, |state| (state.trying, state.tried_at) = (option as u64 + 1, now));
        self.pc = utility.options[option].start;
        self.trace_choice(op.site, score);
    }

    pub(super) fn end_option(&mut self, op: &Op, utility: &Utility, succeeded: bool) {
        if succeeded {
            self.update(utility, |state| {
                state.adopt();
                state.trying = 0;
            });
            return self.exit(op, true);
        }
        let tick = self.tick_number();
        let (failed, was_committed) = self.update(utility, |state| {
            // With no scoring in this tick, the option has been running since an earlier one.
            let was_committed = state.scored_in != tick;
            if was_committed || state.choice == state.trying {
                state.choice = 0;
            }
            (state.trying as usize - 1, was_committed)
        });
        if was_committed {
            self.start_scoring(utility);
        }
        self.scores(utility)[failed] = 0;
    }
}

/// The option to try and its score. `current` is the choice, and whether its hold has passed.
fn choose(scores: &[u64], current: Option<(usize, bool)>, margin: f64) -> Option<(usize, f64)> {
    let scored = scores.iter().map(|&bits| f64::from_bits(bits)).enumerate();
    let best =
        scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).filter(|&(_, score)| score > 0.0)?;
    let Some((option, hold_has_passed)) = current else { return Some(best) };
    let own = f64::from_bits(scores[option]);
    let gives_way = own == 0.0 || (hold_has_passed && best.1 > own + margin);
    Some(if gives_way { best } else { (option, own) })
}
