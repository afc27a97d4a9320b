//! Ticks a crowd on rayon's threads, a block on each.
//!
//! Agents that may write to one shared blackboard must go in the order of their handles. So a frame of such agents is
//! cut into phases, in each of which a blackboard belongs to one block.

use alloc::vec::Vec;
use core::{ops::Range, time::Duration};
use std::collections::HashMap;

use rayon::prelude::*;

use super::{
    agents::{Crowd, Phase},
    block::{Block, Progress, Round},
    frame::{Frame, in_turn, within},
    handle::BLOCK,
    member::Member,
};
use crate::{state::Activity, store::KeyRows, task::Tasks};

impl<T: Tasks, D> Crowd<T, D> {
    /// [`tick`](Self::tick) on rayon's threads, with the same results.
    ///
    /// Under a crowd budget the results are the same as long as no turn takes more steps than the
    /// behavior's own budget; only a second tick or a larger [`Options::budget`](crate::Options::budget) can.
    pub fn par_tick(&mut self, dt: Duration, turn: impl Fn(&mut Member<'_, T>, &mut D) + Sync) -> Frame
    where
        D: Send,
    {
        let mut phases = core::mem::take(&mut self.phases);
        let frame = self.frame(dt, |blocks, slots, round, progress| {
            // An earlier version's clean-ups may write what this one only reads.
            let has_leftovers = blocks.iter().any(|block| !block.backlog.leftovers.is_empty());
            let is_ordered = round.engine.program.writes_shared_keys || has_leftovers;
            if is_ordered && phases.is_empty() {
                phases = plan(blocks, round);
            }
            in_waves(blocks, slots, is_ordered.then_some(&phases[..]), round, progress, &turn)
        });
        self.phases = phases;
        frame
    }
}

fn plan<T: Tasks, D>(blocks: &[Block<T, D>], round: &Round<'_, T>) -> Vec<Phase> {
    let boards = || {
        blocks.iter().enumerate().flat_map(|(number, block)| {
            block.cores.iter().enumerate().map(move |(index, core)| {
                let agent = Activity { program: &round.engine.program, core, store: Some(&block.store), index };
                (number, number * BLOCK + index, agent.shared_board().map(|board| board.address()))
            })
        })
    };
    let last_blocks: HashMap<_, _> = boards().map(|(block, _, board)| (board, block)).collect();
    // Blackboards that span many blocks start in different phases, so that they move through the blocks side by side.
    let mut first_phases = (0..rayon::current_num_threads().min(blocks.len())).cycle();
    let (mut phases, mut places) = (Vec::<Phase>::new(), HashMap::new());
    for (block, slot, board) in boards() {
        let phase = board.map_or(0, |address| {
            let first_phase = || (last_blocks[&board] > block + 1).then(|| first_phases.next()).flatten().unwrap_or(0);
            let (last_block, phase) = places.entry(address).or_insert_with(|| (block, { first_phase }()));
            *phase += usize::from(core::mem::replace(last_block, block) != block);
            *phase
        });
        phases.resize(phases.len().max(phase + 1), Phase::new());
        match phases[phase].last_mut() {
            Some(run) if run.end == slot && slot % BLOCK != 0 => run.end += 1,
            _ => phases[phase].push(slot..slot + 1),
        }
    }
    phases
}

/// Runs side by side as many blocks as are sure to fit in the allowance, again and again, and the rest in turn.
fn in_waves<T: Tasks, D: Send>(
    blocks: &mut [Block<T, D>],
    mut slots: Range<usize>,
    phases: Option<&[Phase]>,
    round: &Round<'_, T>,
    progress: &mut Progress,
    turn: &(impl Fn(&mut Member<'_, T>, &mut D) + Sync),
) -> Option<usize> {
    let most_per_block = BLOCK as u64 * u64::from(round.budget.max(1));
    while !slots.is_empty() {
        let first = slots.start / BLOCK;
        let affordable = usize::try_from((progress.allowance - 1) / most_per_block).unwrap_or(usize::MAX);
        let count = affordable.min(slots.end.div_ceil(BLOCK) - first);
        if count < 2 {
            break;
        }
        let wave = slots.start..slots.end.min((first + count) * BLOCK);
        let share = (progress.allowance - 1) / count as u64;
        let mut run = |blocks: &mut [Block<T, D>], runs: &[Range<usize>]| {
            let (steps, turns) = side_by_side(blocks, runs, &wave, share, round, turn);
            *progress =
                Progress { allowance: progress.allowance.saturating_sub(steps).max(1), turns: progress.turns + turns };
        };
        match phases {
            Some(phases) => phases.iter().for_each(|phase| run(blocks, phase)),
            None => {
                // No tick writes a shared key, but the game's closure might.
                blocks[first..first + count]
                    .iter_mut()
                    .filter_map(Block::key_rows)
                    .for_each(|rows| rows.holds_back = true);
                run(blocks, core::slice::from_ref(&wave));
                blocks[first..first + count].iter_mut().filter_map(Block::key_rows).for_each(KeyRows::send_all);
            }
        }
        slots.start = wave.end;
    }
    in_turn(blocks, slots, round, progress, &mut &*turn)
}

/// Gives turns to the slots that are both in `runs` and in `wave`, with `share` steps for each block. Returns the steps and the turns.
fn side_by_side<T: Tasks, D: Send>(
    blocks: &mut [Block<T, D>],
    runs: &[Range<usize>],
    wave: &Range<usize>,
    share: u64,
    round: &Round<'_, T>,
    turn: &(impl Fn(&mut Member<'_, T>, &mut D) + Sync),
) -> (u64, usize) {
    let (Some(first), Some(last)) = (runs.first(), runs.last()) else { return (0, 0) };
    let slots = wave.start.max(first.start)..wave.end.min(last.end);
    let numbers = slots.start / BLOCK..slots.end.div_ceil(BLOCK);
    let Some(blocks) = blocks.get_mut(numbers.clone()).filter(|_| !slots.is_empty()) else { return (0, 0) };
    let outcomes = blocks.par_iter_mut().zip(numbers).map(|(block, number)| {
        let own = slots.start.max(number * BLOCK)..slots.end.min((number + 1) * BLOCK);
        let mut progress = Progress { allowance: share + 1, turns: 0 };
        for run in runs[runs.partition_point(|run| run.end <= own.start)..].iter().take_while(|run| run.start < own.end)
        {
            let run = within(number, &(run.start.max(own.start)..run.end.min(own.end)));
            block.take_turns(number, run, round, &mut progress, &mut &*turn);
        }
        (share + 1 - progress.allowance, progress.turns)
    });
    outcomes.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
}
