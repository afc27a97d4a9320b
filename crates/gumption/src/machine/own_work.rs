//! The ops that cost one step and cannot be interrupted.

use gumption_script::script::{ScriptError, Slots};

use super::{Game, Machine, state::Leaf};
use crate::{
    check::{Amount, End, Spent},
    fault_cause::FaultCause,
    program::{Code, Op, Pc, Stage, Target},
    random,
    trace::Trace,
};

impl<G: Game, R: Trace> Machine<'_, G, R> {
    /// Control goes from `pc` to `op.next` unless the op says otherwise. A fault fails its node.
    #[inline(always)]
    pub(super) fn own_work(&mut self, op: &Op, pc: Pc) -> Result<(), FaultCause> {
        let program = self.program;
        match op.code {
            Code::Fixed(result) => self.exit(op, result),

            Code::Put { slot, value } => *self.word(slot) = value.into(),
            Code::Bump { slot } => *self.word(slot) += 1,
            Code::RunOut { skipped, children, result } => {
                let end = if *self.word(skipped) == u64::from(children) { End::Skipped } else { result.into() };
                self.leave(op, end);
            }
            Code::Resume { slot, menu } => {
                // A new version of the behavior may have fewer children.
                let children = &program.menus[menu as usize];
                self.pc = children.get(*self.word(slot) as usize).unwrap_or(&children[0]).start;
            }

            Code::Check { script } | Code::Set { script, .. } => self.check(op, script)?,
            Code::Pass { script, key } => {
                let value = self.evaluate(script)?;
                self.blackboard().store(key, Some(value))?;
            }
            Code::Switch { script, menu } => self.switch(op, script, menu)?,
            Code::IfHas { key } if self.has(key) => self.pc = pc + 1,
            Code::IfHas { .. } => {}
            Code::Clear { key } => self.blackboard().store(key, None)?,
            Code::Has { key } => {
                let has = self.has(key);
                self.exit(op, has);
            }
            Code::Ask { call, cell, slot, menu, occasion } => self.ask(op, [call, cell, slot, menu], occasion)?,

            Code::StartCount { slot, passes, result } => {
                *self.word(slot) = 0;
                if self.amount(passes)? == 0 {
                    self.exit(op, result);
                }
            }
            Code::Count { slot, passes, result } => {
                *self.word(slot) += 1;
                if *self.word(slot) >= self.amount(passes)? {
                    self.exit(op, result);
                }
            }
            Code::Jump | Code::Displace => {}
            Code::StartLoop { slot } => *self.words(slot) = [0, self.tick_number(), self.start_time(op)],
            Code::Loop { slot, hurries } => self.end_pass(op, slot, hurries),

            Code::StartTimeout { timeout } => {
                let timeout = &program.timeouts[timeout as usize];
                self.decline_sat_out(op);
                let (outer, limit) = (self.ceiling(op), self.amount(timeout.limit)?);
                let deadline = self.deadline(op, limit, timeout.tick_end);
                *self.words(timeout.slot) = [deadline, if timeout.tick_end { outer } else { outer.min(deadline) }];
            }
            Code::InTime { timeout } => {
                let deadline = *self.word(program.timeouts[timeout as usize].slot);
                self.exit(op, self.horizon(op) < deadline);
            }
            Code::Expire => self.exit(op, false),

            Code::Cooldown { slot, length, after_any } => {
                // An abort that is still owed has not left its stamp yet.
                let is_owed = after_any && program.site(op.site).ops.contains(&self.leaf(op.lane).pc());
                let stamp = if is_owed { Some(self.now) } else { self.word(slot).checked_sub(1) };
                let length = self.amount(length)?;
                if stamp.is_some_and(|stamp| self.now - stamp < length) {
                    self.exit(op, false);
                }
            }
            Code::Stamp { slot, result } => {
                *self.word(slot) = self.now + 1;
                self.exit(op, result);
            }
            Code::Limit { slot, count, spent } => match (*self.word(slot), spent) {
                (tally, _) if tally / 2 < self.amount(count)? => self.pc = pc + 1,
                (_, Spent::Skips) => self.leave(op, End::Skipped),
                (tally, _) => self.exit(op, spent == Spent::RepeatsResult && tally % 2 == 1),
            },
            Code::Tally { slot, result } => {
                *self.word(slot) = (*self.word(slot) / 2 + 1) * 2 + u64::from(result);
                self.exit(op, result);
            }

            Code::Every { slot } => {
                if let [due @ 1..=u64::MAX, answer] = *self.words(slot)
                    && self.now + 1 < due
                {
                    self.exit(op, answer != 0);
                }
            }
            Code::Answer { slot, length, result } => self.keep_answer(op, slot, length, result)?,

            Code::Open { slot } => (*self.word(slot), self.pc) = (Stage::BODY, pc + 1),
            Code::Clean { slot, end } => *self.word(slot) = Stage::FINISHED + end as u64,
            Code::Cleaned { slot } => self.cleaned(op, slot),

            Code::Branch { slot, lane, reactive } => {
                self.core.cursor = self.gather_time(slot)[0];
                match (self.leaf(lane).has(Leaf::DONE), reactive) {
                    (true, false) => self.pc = program.lane(lane).next,
                    (true, true) => self.skip_sat_out(op),
                    (false, _) => self.enter_lane(lane, op.next),
                }
            }
            Code::Join { slot, result, needed } => {
                self.set_leaf(op.lane, Leaf(Leaf::DONE));
                *self.since(op.lane) = result.into();
                let count = self.word(slot + u32::from(result));
                *count += 1;
                if *count < needed.into() {
                    self.pc = program.lane(op.lane).next;
                }
            }
            Code::PassOver { slot } => {
                self.set_leaf(op.lane, Leaf::NONE);
                *self.word(slot + 4) += 1;
            }
            Code::Judge { slot, quorum } => {
                let [failed, succeeded, _, _, skipped] = *self.words(slot);
                self.pc = quorum.verdict([failed, succeeded, skipped]).map_or(pc + 1, |end| op.next + end as Pc);
            }
            Code::Gather { slot, needed } => {
                self.core.cursor = self.gather_time(slot)[1];
                // Only a new version of the behavior can decide a parallel without a child finishing.
                let decided =
                    [1, 0].into_iter().find(|&result| *self.word(slot + result) >= needed[result as usize].into());
                self.pc = decided.map_or(pc, |result| pc + 1 + result);
            }
            Code::Close { slot, end } => {
                self.core.cursor = self.gather_time(slot)[1];
                self.leave(op, end);
            }

            Code::Pick { menu } => {
                let targets = &program.menus[menu as usize];
                self.pc = pick(targets, random::fraction(self.random())).start;
            }
            Code::Shuffle { slot, menu } => self.shuffle(slot + 1, program.menus[menu as usize].len()),
            Code::FirstShuffled { slot, menu } => self.go_to_shuffled(slot, menu, 0),
            Code::NextShuffled { slot, menu, result } => match *self.word(slot) as usize + 1 {
                position if position < program.menus[menu as usize].len() => self.go_to_shuffled(slot, menu, position),
                _ => self.exit(op, result),
            },

            Code::Weigh { utility, again } => self.weigh(&program.utilities[utility as usize], again),
            Code::StartTargets { utility, option } => self.start_targets(&program.utilities[utility as usize], option),
            Code::Offer { utility, option } => self.offer(op, pc, &program.utilities[utility as usize], option),
            Code::KeepBest { utility, option } => self.keep_best(&program.utilities[utility as usize], option),
            Code::Choose { utility } => self.choose(op, &program.utilities[utility as usize]),
            Code::EndOption { utility, result } => self.end_option(op, &program.utilities[utility as usize], result),

            Code::Test { .. }
            | Code::Action { .. }
            | Code::Finish(_)
            | Code::Wait { .. }
            | Code::Idle
            | Code::Yield
            | Code::Fork { .. }
            | Code::Call { .. }
            | Code::Consider { .. }
            | Code::Abandon
            | Code::Replace => unreachable!("{:?} is run before this", op.code),
        }
        Ok(())
    }

    fn keep_answer(&mut self, op: &Op, slot: u32, length: Amount, result: bool) -> Result<(), ScriptError> {
        let length = self.amount(length)?;
        // Agents that start together all ask in their first tick. A longer first gap spreads them out for good.
        let stagger = if *self.word(slot) == 0 { random::below(self.random(), length) } else { 0 };
        *self.words(slot) = [(self.now + length + 1).saturating_add(stagger), result.into()];
        self.exit(op, result);
        Ok(())
    }

    fn end_pass(&mut self, op: &Op, slot: u32, hurries: bool) {
        let (tick, cursor, horizon) = (self.tick_number(), self.core.cursor, self.horizon(op));
        let [passes, began_in, began_at] = *self.words(slot);
        let passes = if began_in == tick { passes + 1 } else { 1 };
        let made_progress = began_in != tick || (began_at < cursor && cursor < horizon);
        if (made_progress || hurries) && passes < self.program.limits.loop_passes.into() {
            *self.words(slot) = [passes, tick, cursor];
        } else {
            self.pc = self.program.site(op.site).ops.end - 1;
        }
    }

    /// Notes how far the child that has had its turn got. Returns when children start, and the latest that one reached.
    #[inline(always)]
    fn gather_time(&mut self, slot: u32) -> [u64; 2] {
        let cursor = self.core.cursor;
        let [_, _, start, latest] = self.words(slot);
        *latest = cursor.max(*latest);
        [*start, *latest]
    }

    fn shuffle(&mut self, slot: u32, children: usize) {
        let mut stream = *self.random();
        let order = &mut self.words[slot as usize..][..children];
        (0..).zip(&mut *order).for_each(|(child, place)| *place = child);
        for last in (1..children).rev() {
            order.swap(last, random::below(&mut stream, last as u64 + 1) as usize);
        }
        *self.random() = stream;
    }

    fn go_to_shuffled(&mut self, slot: u32, menu: u32, position: usize) {
        *self.word(slot) = position as u64;
        let child = *self.word(slot + 1 + position as u32);
        self.pc = self.program.menus[menu as usize][child as usize].start;
    }

    pub(super) fn random(&mut self) -> &mut u64 {
        self.word(self.program.registers.random)
    }

    pub(super) fn tick_number(&mut self) -> u64 {
        *self.word(self.program.registers.tick)
    }
}

/// The first target whose summed weight is above `fraction` of the total.
fn pick(targets: &[Target], fraction: f64) -> &Target {
    let total = targets[targets.len() - 1].weight;
    // Rounding can make the point the total itself, which belongs to the last child with any weight.
    &targets[targets.partition_point(|target| target.weight <= fraction * total && target.weight < total)]
}
