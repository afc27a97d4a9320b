//! Ticks a whole crowd, on one thread or many, within a budget or not.

use core::{ops::Range, time::Duration};

use super::{
    agents::Crowd,
    block::{Block, Progress, Round},
    handle::BLOCK,
    member::Member,
};
use crate::{
    agent::later,
    carryover::{Carryover, Tally},
    limits,
    shared_blackboard::shared_writes,
    store::KeyRows,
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

    /// Moves to the newest version of its behavior now, as its next frame would, and says what became of the agents' state.
    ///
    /// Aborts need a context, so each agent gets its own at its next turn.
    pub fn catch_up(&mut self) -> Carryover {
        let (old, mut tally) = (self.behavior.clone(), Tally::default());
        self.take_up_newest(Some(&mut tally));
        tally.report(&old.engine().program)
    }

    pub(super) fn take_up_newest(&mut self, mut tally: Option<&mut Tally>) {
        // These were sent outside a frame.
        self.deliver_signals();
        let Some(successor) = self.behavior.0.successor() else { return };
        for (number, block) in self.blocks.iter_mut().enumerate() {
            block.take_up(number, &self.behavior.0, &successor, self.clock, tally.as_deref_mut());
        }
        self.behavior.0 = successor.0;
        if self.is_live {
            self.enter_claims();
        }
    }

    /// `visit` gives turns to a range of slots, and returns the one at which steps ran out.
    pub(super) fn frame(
        &mut self,
        dt: Duration,
        mut visit: impl FnMut(&mut [Block<T, D>], Range<usize>, &Round<'_, T>, &mut Progress) -> Option<usize>,
    ) -> Frame {
        self.go_live();
        self.take_up_newest(None);
        let program = &self.behavior.engine().program;
        let shares = !program.keys.shared.is_empty();
        if shares {
            // A frame on threads that ended in a panic has left its writes held back.
            self.blocks.iter_mut().filter_map(Block::key_rows).for_each(KeyRows::send_all);
        }
        let shared_writes = shares.then(shared_writes);
        let (clock, live) = (later(self.clock, dt), self.behavior.0.hook.live());
        for block in &mut self.blocks {
            block.wake_due(program, self.clock, if clock > limits::TIME { u64::MAX } else { clock });
            block.show_frame_start(program, live, self.clock);
        }
        (self.frames, self.frame_start) = (self.frames + 1, self.clock);
        // Each agent reports an overflow as its own fault; the crowd only refuses the time.
        if clock <= limits::TIME {
            self.clock = clock;
        }
        // Between an agent's `check $tokens > 0` and its `set`, the frame's budget must let no other in.
        let is_suspended = |blocks: &[Block<T, D>], slot: usize| {
            blocks
                .get(slot / BLOCK)
                .and_then(|block| block.cores.get(slot % BLOCK))
                .is_some_and(|core| core.control.pc() != 0)
        };
        let keeps_ticks_whole = program.writes_shared_keys && self.budget.is_some();
        let round = Round {
            resumed: Some(self.first).filter(|&slot| keeps_ticks_whole && is_suspended(&self.blocks, slot)),
            engine: self.behavior.engine(),
            live,
            clock,
            frame_start: self.frame_start,
            shared_writes,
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
        self.lead = if progress.turns == 1 && last.is_some() { self.lead.saturating_add(allowance) } else { 0 };
        if let Some(last) = last {
            // One that was cut short goes first next time, unless it has had its share.
            let has_had_share = progress.turns == 1 && !(keeps_ticks_whole && self.lead < round.budget.into());
            if is_suspended(&self.blocks, last) && !has_had_share {
                self.first = last;
            } else {
                (self.first, self.lead) = ((last + 1) % self.slots, 0);
            }
        }
        self.deliver_signals();
        let (program, live) = (&self.behavior.engine().program, self.behavior.0.hook.live());
        if live.is_on() {
            self.blocks.iter_mut().for_each(|block| block.show_frame_end(program, live, self.clock));
            live.hold_while_paused();
        }
        Frame { turns: progress.turns, steps: allowance - progress.allowance }
    }
}

/// The part of `slots` that lies in a block, counted from the block's start.
pub(super) fn within(number: usize, slots: &Range<usize>) -> Range<usize> {
    let start = number * BLOCK;
    slots.start.saturating_sub(start)..BLOCK.min(slots.end - start)
}

pub(super) fn in_turn<T: Tasks, D>(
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
