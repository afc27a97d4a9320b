//! Recursive calls. Each runs in a frame, which is a small agent of its own.
//!
//! A frame never calls into another. It leaves a message in the callee's record, suspends itself,
//! and has the [`Driver`](super::driver::Driver) take up the other.

use alloc::vec::Vec;

use gumption_nodes::{
    Status,
    api::{Calling, Ends, FaultCause, Go, Halt, Outcome, Pass, Stop},
};
use gumption_script::script::ScriptError;

use super::interpreter::Interpreter;
use crate::{
    program::{Op, Pc, Program, ROOT_LANE, RecursiveCall},
    state::{Answer, Control, Core, Frame, Frames, Leaf, Level},
    store::{Cell, Column, FRAME_CELLS, FRAMES, FrameCells},
};

impl Interpreter<'_> {
    pub(super) fn frames(&mut self) -> &mut Frames {
        Frames::of(self.columns, self.row)
    }

    /// The state of this frame, or of one that it has called.
    pub(super) fn level(&self, frame: u32) -> Level<'_> {
        match (frame != self.frame).then(|| self.columns[FRAMES].get::<Frames>(self.row)).flatten() {
            Some(frames) => (&frames.get(frame).core, &frames.get(frame).words),
            None => (self.core, self.words),
        }
    }

    pub(super) fn level_mut(&mut self, frame: u32) -> (&mut Core, &mut [u64]) {
        if frame == self.frame {
            return (self.core, self.words);
        }
        let record = self.frames().get_mut(frame);
        (&mut record.core, &mut record.words)
    }

    /// Runs again each time that its frame answers.
    pub(super) fn call(&mut self, op: &Op, call: &RecursiveCall) -> Outcome {
        if call.reuses {
            return self.take_over_frame(call);
        }
        let mut frame = self.get(call.slot).frame;
        if frame == 0 && self.leaf(op.lane) == Leaf(self.pc) {
            frame = *self.since(op.lane) as u32;
        }
        match (frame != 0).then(|| self.frames().get(frame).answer).flatten() {
            Some(Answer::Decided(status)) => {
                self.frames().get_mut(frame).answer = None;
                return Ok(self.after_call(op, call, frame, status));
            }
            Some(_) => {
                self.commit(op)?;
                *self.since(op.lane) = frame.into();
                call.slot.set(self.words, Calling::default());
                self.frames().get_mut(frame).is_committed = true;
            }
            None => self.spend()?,
        }
        if frame == 0 {
            self.decline_sat_out(op);
            frame = self.new_frame(call).map_err(Halt::Fault)?;
            call.slot.set(self.words, Calling { frame });
            self.frames().get_mut(frame).comes_back = self.ends_that_come_back(op);
        }
        let (ceiling, holds) = (self.ceiling(op), self.holds_time_at(self.pc));
        let is_inside_hold = self.is_inside_hold(op);
        let record = self.frames().get_mut(frame);
        record.is_inside_hold = is_inside_hold;
        (record.ceiling, record.holds_time, record.answer) = (ceiling, holds, None);
        Err(self.switch_to(frame).into())
    }

    fn ends_that_come_back(&mut self, op: &Op) -> Option<Ends> {
        let mut ends = Ends::NONE;
        for result in [false, true].map(Ends::of) {
            if self.may_come_back(op, result)? {
                ends |= result;
            }
        }
        // A skipped call counts as a success.
        Some(ends | Ends::SKIPPED.when(ends.may(Ends::SUCCESS)))
    }

    fn after_call(&mut self, op: &Op, call: &RecursiveCall, frame: u32, status: Status) -> Go {
        if status == Status::Running {
            return Go::Running;
        }
        let record = self.frames().get(frame);
        let (is_committed, owes_abort) = (record.is_committed, !record.core.leaf.is_empty());
        if owes_abort {
            // As if it were written here, the abort waits for the next commit. No node of this frame is displaced.
            self.forget(op.lane, Pc::MAX);
        } else {
            self.free_frame(frame);
            call.slot.set(self.words, Calling::default());
            if is_committed {
                self.set_leaf(op.lane, Leaf::NONE);
            }
        }
        (status == Status::Success).into()
    }

    #[cold]
    pub(super) fn answer(&mut self, answer: Answer) -> Stop {
        let frame = self.frame;
        let record = self.frames().get_mut(frame);
        record.answer = Some(answer);
        let parent = record.parent;
        self.switch_to(parent)
    }

    pub(super) fn switch_to(&mut self, frame: u32) -> Stop {
        self.frames().current = frame;
        Stop::Switch
    }

    fn new_frame(&mut self, call: &RecursiveCall) -> Result<u32, FaultCause> {
        let (program, parent) = (self.program, self.frame);
        // The entry tree has no frame to hand over, so its last call takes one, but no depth.
        let depth = if parent == 0 { u32::from(call.pass.is_none()) } else { self.frames().get(parent).depth + 1 };
        if depth > program.limits.recursion {
            return Err(FaultCause::TooDeep(program.limits.recursion));
        }
        if self.frames().records.len() - self.frames().free.len() >= program.most_frames as usize {
            return Err(FaultCause::TooManyCalls(program.most_frames));
        }
        let arguments = self.arguments(call)?;
        let frames = self.frames();
        let frame = frames.free.pop().unwrap_or(frames.records.len() as u32 + 1);
        if frame as usize > frames.records.len() {
            frames.records.push(Frame::default());
            let cells = self.frame_cells();
            if cells.is_empty() {
                cells.extend(program.shape.columns[program.cell_columns()].iter().cloned());
            }
            cells.iter_mut().for_each(|column| column.add_row());
        }
        self.start_keys(frame, call, arguments);

        let pass = call.pass.map(|slot| self.get(slot));
        let record = self.frames().get_mut(frame);
        let mut words = core::mem::take(&mut record.words);
        words.resize(program.shape.frame_words(), 0);
        let start = start_routine(program, &mut words[program.shape.words..], call, pass);
        *record = Frame {
            core: Core { control: Control(start), ..Core::default() },
            words,
            parent,
            depth,
            routine: call.routine,
            ..Frame::default()
        };
        Ok(frame)
    }

    /// A call that leaves its frame nothing more to do starts afresh in it.
    fn take_over_frame(&mut self, call: &RecursiveCall) -> Outcome {
        self.settle(ROOT_LANE)?;
        self.spend()?;
        let mut arguments = self.arguments(call)?;
        self.keep_own_keys(call, &mut arguments);
        self.start_keys(self.frame, call, arguments);
        let frame = self.frame;
        self.clear_frame_cells(frame);
        self.frames().get_mut(frame).routine = call.routine;
        let pass = call.pass.map(|slot| self.get(slot));
        self.words[..self.program.node_words].fill(0);
        self.pc = start_routine(self.program, self.scratch, call, pass);
        Ok(Go::Moved)
    }

    fn arguments(&mut self, call: &RecursiveCall) -> Result<Vec<Cell>, ScriptError> {
        let (program, mut board) = (self.program, self.blackboard());
        let argument = |&script: &u32| match (&program.scripts[script as usize], &board.rows) {
            (script, Some(rows)) if let Some(slot) = script.as_key() => {
                Ok(Cell::Alias(rows.address(board.row, board.frame, slot)))
            }
            (script, _) => script.run(&mut board).map(Some).map(Cell::Value),
        };
        call.arguments.iter().map(argument).collect()
    }

    /// A key of the frame that is being taken over lives on in the first parameter that it is passed for.
    fn keep_own_keys(&mut self, call: &RecursiveCall, arguments: &mut [Cell]) {
        let (program, row, frame) = (self.program, self.row, self.frame);
        let Some(rows) = self.blackboard().rows else { return };
        let (own, parameters) = (rows.addresses_of(frame), &program.routines[call.routine as usize].parameters);
        let mut moved: Vec<(usize, u32)> = Vec::new();
        for (argument, &parameter) in arguments.iter_mut().zip(parameters) {
            if let Cell::Alias(address) = *argument
                && own.contains(&address)
            {
                *argument = match moved.iter().find(|&&(from, _)| from == address) {
                    Some(&(_, to)) => Cell::Alias(own.start + to as usize - rows.table.own),
                    None => Cell::Value(rows.read(row, address).cloned()),
                };
                moved.push((address, parameter));
            }
        }
    }

    fn start_keys(&mut self, frame: u32, call: &RecursiveCall, arguments: Vec<Cell>) {
        let (parameters, row) = (&self.program.routines[call.routine as usize].parameters, self.row);
        if let Some(rows) = self.blackboard().rows {
            rows.start_frame(row, frame, parameters.iter().copied().zip(arguments));
        }
    }

    pub(super) fn free_frame(&mut self, frame: u32) {
        self.clear_frame_cells(frame);
        let row = self.row;
        if let Some(rows) = self.blackboard().rows {
            rows.start_frame(row, frame, core::iter::empty());
        }
        let frames = self.frames();
        frames.get_mut(frame).words.clear();
        frames.free.push(frame);
        if frames.current == frame {
            frames.current = frames.get(frame).parent;
        }
    }

    fn clear_frame_cells(&mut self, frame: u32) {
        self.frame_cells().iter_mut().for_each(|column| column.clear_row(frame as usize - 1));
    }

    pub(super) fn frame_cells(&mut self) -> &mut Vec<Column> {
        &mut self.columns[FRAME_CELLS].get_mut::<FrameCells>(self.row).expect("a tree that calls itself has frames").0
    }
}

/// The op at which a routine starts. A last call goes on with its caller's count of passes.
fn start_routine(program: &Program, scratch: &mut [u64], call: &RecursiveCall, pass: Option<Pass>) -> Pc {
    let routine = &program.routines[call.routine as usize];
    let Some(pass) = pass else { return routine.start };
    routine.pass.set(scratch, pass);
    routine.start + 1
}
