//! The game's conditions, instants and actions.

use super::api::*;

#[derive(Clone, Copy)]
pub struct Task {
    pub kind: TaskKind,
    pub call: u32,
}

impl NodeType for Task {
    type Step = Self;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        reader.task().map(|(kind, call)| Self { kind, call })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout.step("start", *self).role(match self.kind {
            TaskKind::Action => Role::Action { call: self.call, cell: 0, sleep: None },
            kind => Role::Test { call: self.call, is_instant: kind == TaskKind::Instant },
        });
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        (outlook.call)(Call::Task(self.call))
    }

    fn likeness(&self) -> Option<u8> {
        Some(self.kind as u8)
    }

    fn ahead(&self) -> Ahead<'_> {
        if self.kind == TaskKind::Condition {
            Ahead::followed(Shape::Condition(self.call))
        } else {
            Ahead::step(Shape::Opaque)
        }
    }

    fn explain(&self, why: Why, _: &dyn LastRun) -> Reason {
        if self.kind == TaskKind::Condition { as_answer(why) } else { Reason::Usual }
    }
}

impl Step for Task {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        match self.kind {
            TaskKind::Action => return Ok(machine.call_action()?),
            TaskKind::Instant => machine.before_instant()?,
            _ => {}
        }
        machine.spend()?;
        Ok(machine.call_test(self.call).into())
    }

    // The machine knows when an action wakes.
    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
