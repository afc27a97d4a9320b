//! Ticks a whole crowd, on one thread or many, within a budget or not.

use core::{ops::Range, time::Duration};

use super::{
    Crowd, Member,
    block::{BLOCK, Block, Progress, Round},
};
use crate::{
    agent::later,
    carryover::{Carryover, Tally},
    limits,
    task::Tasks,
};

/// What one frame of a [`Crowd`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The agents that had their turn. It is all of them, unless some sleep, have an interval, or the budget ran out.
    pub turns: usize,
    /// The steps they took.
    pub steps: u64,
}

impl<T: Tasks, D> Crowd<T, D> {
    /// Lets `dt` pass for every agent, and calls `turn` with each and its data, in the order of their indices.
    ///
    /// `turn` makes the agent's context and calls [`Member::tick`]. If it does not, the agent keeps
    /// its time for a later frame. Under a [budget](Self::set_budget), the round starts where the
    /// last one stopped.
    pub fn tick(&mut self, dt: Duration, mut turn: impl FnMut(&mut Member<'_, T>, &mut D)) -> Frame {
        self.frame(dt, |blocks, slots, round, progress| in_turn(blocks, slots, round, progress, &mut turn))
    }

    /// [`tick`](Self::tick) on rayon's threads, with the same results.
    ///
    /// Under a crowd budget the results are the same as long as no turn takes more steps than the
    /// behavior's own budget; only a second tick or a larger [`Options::budget`](crate::Options::budget) can.
    #[cfg(feature = "rayon")]
    pub fn par_tick(&mut self, dt: Duration, turn: impl Fn(&mut Member<'_, T>, &mut D) + Sync) -> Frame
    where
        D: Send,
    {
        self.frame(dt, |blocks, slots, round, progress| in_waves(blocks, slots, round, progress, &turn))
    }

    /// Moves to the newest version of its behavior now, as its next frame would, and says what became of the agents' state.
    ///
    /// Aborts need a context, so each agent gets its own at its next turn.
    pub fn catch_up(&mut self) -> Carryover {
        let (old, mut tally) = (self.behavior.clone(), Tally::default());
        self.take_up_newest(Some(&mut tally));
        tally.report(&old.engine().program)
    }

    fn take_up_newest(&mut self, mut tally: Option<&mut Tally>) {
        let Some(successor) = self.behavior.0.successor() else { return };
        for block in &mut self.blocks {
            block.take_up(&self.behavior.0, &successor, self.clock, tally.as_deref_mut());
        }
        self.behavior.0 = successor.0;
    }

    /// `visit` gives turns to a range of slots, and returns the one at which steps ran out.
    fn frame(
        &mut self,
        dt: Duration,
        mut visit: impl FnMut(&mut [Block<T, D>], Range<usize>, &Round<'_, T>, &mut Progress) -> Option<usize>,
    ) -> Frame {
        self.take_up_newest(None);
        // The game may have written shared keys through its agents since the last frame.
        self.send_shared();
        let (clock, live) = (later(self.clock, dt), self.behavior.0.hook.live());
        for block in &mut self.blocks {
            block.wake_due(self.clock, if clock > limits::TIME { u64::MAX } else { clock });
            block.show_sleepers(&self.behavior.engine().program, live, self.clock);
        }
        self.frames += 1;
        // Each agent reports an overflow as its own fault; the crowd only refuses the time.
        if clock <= limits::TIME {
            self.clock = clock;
        }
        let round = Round {
            engine: self.behavior.engine(),
            live,
            clock,
            budget: self.behavior.budget(),
            frame: self.frames,
            lets_sleep: self.lets_sleep,
        };
        let allowance = self.budget.unwrap_or(u64::MAX);
        let mut progress = Progress { allowance, turns: 0 };
        let ranges = [self.first..self.slots, 0..self.first];
        let last = ranges
            .into_iter()
            .filter(|_| allowance > 0)
            .find_map(|slots| visit(&mut self.blocks, slots, &round, &mut progress));
        if let Some(last) = last {
            // One that was cut short goes first next time, unless it has just had the whole frame.
            let was_cut_short = self.blocks[last / BLOCK].cores[last % BLOCK].pause.pc() != 0 && progress.turns > 1;
            self.first = if was_cut_short { last } else { (last + 1) % self.slots };
        }
        self.send_shared();
        Frame { turns: progress.turns, steps: allowance - progress.allowance }
    }

    fn send_shared(&mut self) {
        if !self.behavior.engine().program.keys.shared.is_empty() {
            self.blocks.iter_mut().for_each(Block::send_shared);
        }
    }
}

/// The part of `slots` that lies in a block, counted from the block's start.
fn within(number: usize, slots: &Range<usize>) -> Range<usize> {
    let start = number * BLOCK;
    slots.start.saturating_sub(start)..BLOCK.min(slots.end - start)
}

fn in_turn<T: Tasks, D>(
    blocks: &mut [Block<T, D>],
    slots: Range<usize>,
    round: &Round<'_, T>,
    progress: &mut Progress,
    turn: &mut impl FnMut(&mut Member<'_, T>, &mut D),
) -> Option<usize> {
    (slots.start / BLOCK..slots.end.div_ceil(BLOCK)).find_map(|number| {
        let last = blocks[number].take_turns(number, within(number, &slots), round, progress, turn)?;
        Some(number * BLOCK + last)
    })
}

/// Runs side by side as many blocks as are sure to fit in the allowance, again and again, and the rest in turn.
#[cfg(feature = "rayon")]
fn in_waves<T: Tasks, D: Send>(
    blocks: &mut [Block<T, D>],
    mut slots: Range<usize>,
    round: &Round<'_, T>,
    progress: &mut Progress,
    turn: &(impl Fn(&mut Member<'_, T>, &mut D) + Sync),
) -> Option<usize> {
    use rayon::prelude::*;

    let most_per_block = BLOCK as u64 * u64::from(round.budget.max(1));
    while !slots.is_empty() {
        let first = slots.start / BLOCK;
        let affordable = usize::try_from((progress.allowance - 1) / most_per_block).unwrap_or(usize::MAX);
        let count = affordable.min(slots.end.div_ceil(BLOCK) - first);
        if count < 2 {
            break;
        }
        let share = (progress.allowance - 1) / count as u64;
        let wave = blocks[first..first + count].par_iter_mut().enumerate().map(|(offset, block)| {
            let mut own = Progress { allowance: share + 1, turns: 0 };
            block.take_turns(first + offset, within(first + offset, &slots), round, &mut own, &mut &*turn);
            (share + 1 - own.allowance, own.turns)
        });
        let (steps, turns) = wave.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        *progress =
            Progress { allowance: progress.allowance.saturating_sub(steps).max(1), turns: progress.turns + turns };
        slots.start = slots.end.min((first + count) * BLOCK);
    }
    in_turn(blocks, slots, round, progress, &mut &*turn)
}
