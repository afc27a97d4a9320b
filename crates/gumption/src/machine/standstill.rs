//! Lanes that stand still. Nothing in one is touched meanwhile, and its times are moved on once, when it goes on.

use alloc::collections::BTreeMap;
use core::ops::Range;

use gumption_nodes::api::{Deadline, FieldType, Flow, Role, Sleep};

use super::interpreter::Interpreter;
use crate::{
    note::{Detail, Reply},
    program::{Program, ROOT_LANE},
    state::{Leaf, Walk, since},
    trace::EventKind,
};

impl Interpreter<'_> {
    /// Tells the actions under a lane that have not been told. It can be called again after running out of steps.
    #[cold]
    pub(super) fn tell_of_pause(&mut self, lane: u32) -> Flow {
        let (program, mut walk) = (self.program, Walk::from(self.frame, lane));
        loop {
            if let Some(leaf) = walk.leaf(program, self.level(walk.frame))
                && !leaf.has(Leaf::RESTART | Leaf::PAUSED)
                && let Role::Action { call, cell, .. } = program.op(leaf.pc()).role
            {
                self.spend()?;
                self.change_lane(&walk, |leaf, _| leaf.0 |= Leaf::PAUSED);
                let site = program.op(leaf.pc()).site;
                self.note(Detail::Frame(walk.frame));
                self.with_memory_in(walk.frame, site, cell, |game, memory| game.pause(call, memory));
                self.note_reply(site, Reply::Told, false);
                self.emit(site, EventKind::Paused);
                self.note(Detail::Frame(self.frame));
            }
            if !walk.enter(program, self.level(walk.frame)) {
                return Ok(());
            }
        }
    }

    /// Moves on all times under a lane.
    #[inline(never)]
    pub(super) fn stand_still(&mut self, lane: u32, time: u64) {
        if time == 0 {
            return;
        }
        let (program, own) = (self.program, self.frame);
        let (mut walk, mut ceilings) = (Walk::from(own, lane), BTreeMap::new());
        shift_nodes(program, self.words, program.lane(lane).site, time, self.ceiling);
        loop {
            let ceiling = ceilings.get(&walk.frame).copied().unwrap_or(self.ceiling);
            if walk.lane == ROOT_LANE {
                let root = program.routines[self.frames().get(walk.frame).routine as usize].root;
                shift_nodes(program, self.level_mut(walk.frame).1, root, time, ceiling);
            }
            let leaf = walk.leaf(program, self.level(walk.frame)).filter(|leaf| !leaf.has(Leaf::RESTART));
            match leaf.map(|leaf| (program.op(leaf.pc()).role, program.op(leaf.pc()).timeout)) {
                Some((role @ (Role::Action { .. } | Role::Wait), _)) => {
                    self.change_lane(&walk, |_, since| *since = since.saturating_add(time));
                    if let Role::Action { sleep: Some(slot), .. } = role {
                        let words = self.level_mut(walk.frame).1;
                        let sleep = slot.get(words);
                        slot.set(words, Sleep { last_ticked: sleep.last_ticked + time, ..sleep });
                    }
                }
                Some((Role::Call(_), timeout)) => {
                    let level = self.level(walk.frame);
                    ceilings.insert(
                        since(program, level, walk.lane) as u32,
                        ceiling_in(program, level.1, timeout, ceiling),
                    );
                }
                _ => {}
            }
            if !walk.enter(program, self.level(walk.frame)) {
                return;
            }
        }
    }

    fn change_lane(&mut self, walk: &Walk, change: impl FnOnce(&mut Leaf, &mut u64)) {
        let slot = self.program.lane(walk.lane).slot as usize;
        let (core, words) = self.level_mut(walk.frame);
        let Some([word, since, ..]) = words.get_mut(slot..) else { return change(&mut core.leaf, &mut core.since) };
        let mut leaf = Leaf(*word as u32);
        change(&mut leaf, since);
        *word = leaf.0.into();
    }
}

/// Moves on the times in the states of a branch. `ceiling` is that of its frame's callers.
fn shift_nodes(program: &Program, words: &mut [u64], top: u32, time: u64, ceiling: u64) {
    let top = program.site(top);
    for state in within(&program.states, &top.words, |state| state.words.start as u32) {
        let words = &mut words[state.words.clone()];
        for (_, place) in state.spec.fields().filter(|(field, _)| field.field_type == FieldType::Moment) {
            place.write(words, place.read(words).saturating_add(time));
        }
    }
    for timeout in within(&program.timeouts, &top.ops, |timeout| timeout.start) {
        let (old, outer) =
            (timeout.slot.get(words), ceiling_in(program, words, program.op(timeout.start).timeout, ceiling));
        let deadline = old.deadline.saturating_add(time);
        // Some imported timeouts let time go past their deadline.
        let ceiling = if old.ceiling > old.deadline { outer } else { outer.min(deadline) };
        timeout.slot.set(words, Deadline { deadline, ceiling });
    }
}

fn ceiling_in(program: &Program, words: &[u64], timeout: u32, otherwise: u64) -> u64 {
    program.timeouts.get(timeout as usize).map_or(otherwise, |timeout| timeout.slot.get(words).ceiling)
}

/// The items are in the order of their keys.
fn within<'a, V>(items: &'a [V], range: &Range<u32>, key: impl Fn(&V) -> u32) -> &'a [V] {
    let [start, end] = [range.start, range.end].map(|bound| items.partition_point(|item| key(item) < bound));
    &items[start..end]
}
