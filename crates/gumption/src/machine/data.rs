//! The ops that read and write the blackboard, and custom nodes.

use core::time::Duration;

use gumption_script::{
    script::{Operator, ScriptError, Slots},
    value::Value,
};

use super::{Flow, Game, Machine, Reply};
use crate::{
    blackboard::Blackboard,
    check::Amount,
    fault_cause::FaultCause,
    program::{Occasion, Op, Program, Target},
    task::{Cue, Next, Question},
    trace::{EventKind, Trace},
};

impl<G: Game, R: Trace> Machine<'_, G, R> {
    pub(super) fn blackboard(&mut self) -> Blackboard<'_> {
        Blackboard::of(self.columns, self.row, self.frame)
    }

    pub(super) fn evaluate(&mut self, script: u32) -> Result<Value, ScriptError> {
        self.program.scripts[script as usize].run(&mut self.blackboard())
    }

    pub(super) fn check(&mut self, op: &Op, script: u32) -> Result<(), ScriptError> {
        let result = self.program.scripts[script as usize].test(&mut self.blackboard())?;
        self.exit(op, result);
        Ok(())
    }

    #[inline]
    pub(super) fn amount(&mut self, amount: Amount) -> Result<u64, ScriptError> {
        if let Amount::Fixed(amount) = amount {
            Ok(amount)
        } else {
            amount_of(self.program, amount, &mut self.blackboard())
        }
    }

    pub(super) fn has(&mut self, key: u32) -> bool {
        self.blackboard().load(key).is_some()
    }

    /// Notes a fault, and fails the op's node.
    #[cold]
    pub(super) fn fail(&mut self, op: &Op, cause: impl Into<FaultCause>) -> Flow {
        self.fault(op.site, cause);
        self.exit(op, false);
        Ok(())
    }

    #[cold]
    pub(super) fn fault(&mut self, site: u32, cause: impl Into<FaultCause>) {
        self.with_memory(site, 0, |_, memory| memory.fault(cause.into()));
    }

    pub(super) fn switch(&mut self, op: &Op, script: u32, menu: u32) -> Result<(), ScriptError> {
        match case_for(&self.program.menus[menu as usize], self.evaluate(script)?)? {
            Some(case) => self.pc = case.start,
            None => self.exit(op, false),
        }
        Ok(())
    }

    pub(super) fn ask(
        &mut self,
        op: &Op,
        [call, cell, slot, menu]: [u32; 4],
        occasion: Occasion,
    ) -> Result<(), FaultCause> {
        let (children, last) = (&self.program.menus[menu as usize], *self.word(slot) as usize);
        let cue = match occasion {
            Occasion::Start => Cue::Start,
            Occasion::Again => Cue::Running(last),
            Occasion::Finished(true) => Cue::Succeeded(last),
            Occasion::Finished(false) => Cue::Failed(last),
        };
        let question = Question { cue, children: children.len(), clock: Duration::from_nanos(self.now) };
        let next = self.with_memory(op.site, cell, |game, memory| game.ask(call, &question, memory)).0;
        self.note_reply(op.site, Reply::Next(next), false);
        match next {
            Next::Child(child) => {
                self.pc = children.get(child).ok_or(FaultCause::NoSuchChild(child))?.start;
                *self.word(slot) = child as u64;
                self.emit(op.site, EventKind::Picked(child));
            }
            finished => self.exit(op, finished == Next::Success),
        }
        Ok(())
    }
}

#[inline]
pub(super) fn amount_of(program: &Program, amount: Amount, slots: &mut impl Slots) -> Result<u64, ScriptError> {
    let (script, setting) = match amount {
        Amount::Fixed(amount) => return Ok(amount),
        Amount::Live { script, setting } => (script, setting),
    };
    match program.keys.fit_setting(setting, &program.scripts[script as usize].run(slots)?)? {
        Value::Duration(duration) => Ok(duration.as_nanos() as u64),
        Value::Int(count) => Ok(count as u64),
        other => Err(ScriptError::SettingMismatch(setting, other.sort())),
    }
}

/// The case with this value, or else the default. It is a fault if the value cannot be compared with any case.
pub(super) fn case_for(cases: &[Target], value: Value) -> Result<Option<&Target>, ScriptError> {
    let mut operands = [value, Value::Bool(false)];
    let mut comparison = None;
    for (target, case) in cases.iter().filter_map(|target| Some((target, target.case.clone()?))) {
        operands[1] = case;
        match Operator::Equal.apply(&operands) {
            Ok(Value::Bool(true)) => return Ok(Some(target)),
            Ok(_) => comparison = Some(Ok(())),
            Err(cause) => drop(comparison.get_or_insert(Err(cause))),
        }
    }
    comparison.unwrap_or(Ok(())).map(|()| cases.iter().find(|target| target.case.is_none()))
}
