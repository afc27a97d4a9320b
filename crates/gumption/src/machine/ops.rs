//! What each op does.

use super::{Flow, Game, Machine, Stop, state::Leaf};
use crate::{
    EventKind, Status, Trace,
    program::{Code, Op, ROOT_LANE, Target},
    random,
    task::{Memory, Tick},
};

impl<G: Game, R: Trace> Machine<'_, G, R> {
    /// Runs one op. Those that nearly every tree has are here, and the rest out of line.
    #[inline(always)]
    pub(super) fn step(&mut self) -> Flow {
        if self.pc >= self.fence {
            self.cross_fence()?;
        }
        let op = self.program.op(self.pc);
        match op.code {
            Code::Test { call } => {
                self.spend()?;
                let mut memory = Memory::new(self.columns, self.row, op.site, 0);
                let result = self.game.test(call, &mut memory);
                let explained = memory.explained;
                self.trace_test(op.site, result, explained);
                self.exit(op, result);
                Ok(())
            }
            Code::Action { call, cell } => self.act(op, call, cell),
            Code::Finish(result) => {
                self.settle(ROOT_LANE)?;
                Err(Stop::Decided(result.into()))
            }
            _ => self.other_op(op),
        }
    }

    #[inline(always)]
    fn act(&mut self, op: &Op, call: u32, cell: u32) -> Flow {
        let first = self.commit(op)?;
        let (from, to) = (self.core.cursor, self.horizon(op));
        let since = self.since(op.lane);
        if first {
            *since = from;
        }
        let mut tick = Tick { dt: to - from, elapsed: to - *since, first, reset: false };
        self.core.cursor = to;
        let mut memory = Memory::new(self.columns, self.row, op.site, cell);
        let status = self.game.act(call, &mut tick, &mut memory);
        let explained = memory.explained;
        self.trace_action(op.site, &tick, status, explained);
        self.after_action(op, cell, status, tick.reset)
    }

    #[inline(always)]
    pub(super) fn after_action(&mut self, op: &Op, cell: u32, status: Status, reset: bool) -> Flow {
        if status != Status::Running {
            self.set_leaf(op.lane, Leaf::NONE);
            self.clear_cell(cell);
        }
        if reset {
            self.reset();
            return Err(Stop::Decided(Status::Running));
        }
        if status == Status::Running {
            return self.running(op);
        }
        self.exit(op, status == Status::Success);
        Ok(())
    }

    /// The op's node is running. That ends its lane's turn, unless a timeout or a late node has a say.
    #[inline(always)]
    fn running(&mut self, op: &Op) -> Flow {
        let program = self.program;
        // Committing closed any other watch, so this one is late.
        let late = program.watches.get(self.watch as usize).filter(|watch| watch.lane == op.lane);
        let mut around = op.timeout;
        while let Some(timeout) = program.timeouts.get(around as usize) {
            let start = program.op(timeout.start);
            if start.lane != op.lane || late.is_some_and(|watch| timeout.start < watch.retry) {
                break;
            }
            if *self.word(timeout.slot) <= self.horizon(start) {
                self.pc = timeout.expire;
                return Ok(());
            }
            around = start.timeout;
        }
        self.pc = match late {
            Some(watch) => watch.replace,
            None if op.lane == ROOT_LANE => return Err(Stop::Decided(Status::Running)),
            None => program.lane(op.lane).next,
        };
        Ok(())
    }

    #[inline(never)]
    fn other_op(&mut self, op: &Op) -> Flow {
        match op.code {
            Code::Wait { shortest, longest, tick_end } => return self.wait(op, shortest, longest, tick_end),
            Code::Idle => {
                if self.commit(op)? {
                    self.emit(op.site, EventKind::Began);
                }
                return self.use_all_time(op);
            }
            Code::Yield => {
                if self.commit(op)? {
                    self.emit(op.site, EventKind::Yielded);
                    return self.use_all_time(op);
                }
                self.set_leaf(op.lane, Leaf::NONE);
                self.pc = op.next;
                return Ok(());
            }
            Code::Fork { slot, reactive, .. } => {
                let afresh = self.commit(op)? || reactive;
                let cursor = self.core.cursor;
                let [successes, failures, start, latest] = self.words(slot);
                (*start, *latest) = (cursor, cursor);
                if afresh {
                    (*successes, *failures) = (0, 0);
                }
                self.pc = op.next;
                return Ok(());
            }
            Code::Replace => {
                self.abort_parked()?;
                return self.running(op);
            }
            Code::Join { .. } => self.settle(op.lane)?,
            Code::Expire | Code::Close { .. } => self.abort_children(op)?,
            _ => {}
        }
        self.spend()?;
        self.pc = op.next;
        self.own_work(op)
    }

    /// The ops that cost one step and cannot be interrupted. Control goes to `op.next` unless they say otherwise.
    fn own_work(&mut self, op: &Op) -> Flow {
        let program = self.program;
        match op.code {
            Code::Fixed(result) => self.exit(op, result),

            Code::StartCount { slot } => *self.word(slot) = 0,
            Code::Count { slot, passes, result } => {
                *self.word(slot) += 1;
                if *self.word(slot) >= passes {
                    self.exit(op, result);
                }
            }
            Code::Jump => {}
            Code::StartLoop { slot } => *self.words(slot) = [0, self.tick_number(), self.core.cursor],
            Code::Loop { slot } => self.end_pass(op, slot),

            Code::StartTimeout { timeout } => {
                let timeout = &program.timeouts[timeout as usize];
                let outer =
                    program.timeouts.get(op.timeout as usize).map_or(u64::MAX, |outer| *self.word(outer.slot + 1));
                let deadline = self.deadline(op, timeout.limit, timeout.tick_end);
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
                if stamp.is_some_and(|stamp| self.now - stamp < length) {
                    self.exit(op, false);
                }
            }
            Code::Stamp { slot, result } => {
                *self.word(slot) = self.now + 1;
                self.exit(op, result);
            }
            Code::Limit { slot, count } => {
                if *self.word(slot) >= count {
                    self.exit(op, false);
                }
            }
            Code::Tally { slot, result } => {
                *self.word(slot) += 1;
                self.exit(op, result);
            }

            Code::Branch { slot, lane, reactive } => {
                self.core.cursor = self.gather_time(slot)[0];
                if self.leaf(lane) == Leaf::DONE && !reactive {
                    self.pc = program.lane(lane).next;
                } else {
                    self.enter_lane(lane, op.next);
                }
            }
            Code::Join { slot, result, needed } => {
                self.set_leaf(op.lane, Leaf::DONE);
                let count = self.word(slot + u32::from(!result));
                *count += 1;
                if *count < needed.into() {
                    self.pc = program.lane(op.lane).next;
                }
            }
            Code::Gather { slot } => {
                self.core.cursor = self.gather_time(slot)[1];
                return self.running(op);
            }
            Code::Close { slot, result } => {
                self.core.cursor = self.gather_time(slot)[1];
                self.exit(op, result);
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
            Code::Consider { call, slot, boost } => self.consider(op, call, slot, boost),
            Code::Choose { utility } => self.choose(op, &program.utilities[utility as usize]),
            Code::EndOption { utility, result } => self.end_option(op, &program.utilities[utility as usize], result),

            Code::Test { .. }
            | Code::Action { .. }
            | Code::Finish(_)
            | Code::Wait { .. }
            | Code::Idle
            | Code::Yield
            | Code::Fork { .. }
            | Code::Replace => unreachable!("{:?} is run before this", op.code),
        }
        Ok(())
    }

    fn wait(&mut self, op: &Op, shortest: u64, longest: u64, tick_end: bool) -> Flow {
        if self.commit(op)? {
            let extra = if shortest == longest { 0 } else { random::below(self.random(), longest - shortest + 1) };
            *self.since(op.lane) = self.deadline(op, shortest + extra, tick_end);
            self.emit(op.site, EventKind::Began);
        }
        let deadline = *self.since(op.lane);
        if deadline > self.horizon(op) {
            return self.use_all_time(op);
        }
        self.core.cursor = self.core.cursor.max(deadline);
        self.set_leaf(op.lane, Leaf::NONE);
        self.exit(op, true);
        Ok(())
    }

    fn deadline(&self, op: &Op, length: u64, tick_end: bool) -> u64 {
        if tick_end { self.horizon(op) + length + 1 } else { self.core.cursor + length }
    }

    fn use_all_time(&mut self, op: &Op) -> Flow {
        self.core.cursor = self.horizon(op);
        self.running(op)
    }

    fn end_pass(&mut self, op: &Op, slot: u32) {
        let (tick, cursor, horizon) = (self.tick_number(), self.core.cursor, self.horizon(op));
        let [passes, began_in, began_at] = *self.words(slot);
        let passes = if began_in == tick { passes + 1 } else { 1 };
        let made_progress = began_in != tick || (began_at < cursor && cursor < horizon);
        if made_progress && passes < self.program.loop_passes.into() {
            *self.words(slot) = [passes, tick, cursor];
        } else {
            self.pc = self.program.site(op.site).ops.end - 1;
        }
    }

    /// Notes how far the child that has had its turn got. Returns when children start, and the latest that one reached.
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

    fn random(&mut self) -> &mut u64 {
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
