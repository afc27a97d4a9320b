//! `run`, and the ops at which a tree ends.

use super::{
    api::*,
    repeat::{end_pass, start_pass, yield_to},
};

pub(super) static RUN: Spec = Spec {
    head: Head::Name,
    ..Spec::new("run", Children::None, Effect::Asks, "Runs another tree as if it were written here.")
};

pub struct Run(pub Callee);

pub enum RunStep {
    /// Computes one argument.
    Pass {
        key: u32,
        script: u32,
    },
    /// A recursive call, which is the leaf of its lane once its frame has one.
    Call(u32),
    End(bool),
    /// Where a frame is sent to deliver its aborts.
    Abandon,
}

impl NodeType for Run {
    type Step = RunStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        reader.callee().map(Self)
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (call, pass) = match &self.0 {
            Callee::InPlace { computed } => {
                computed.iter().for_each(|&(key, script)| _ = layout.step("argument", RunStep::Pass { key, script }));
                layout.child(0, SAME_END);
                return;
            }
            // Only a tree that is being linted can have one whose planner is unknown.
            Callee::Planned { .. } => {
                return (0..layout.children()).for_each(|index| _ = layout.child(index, SAME_END));
            }
            Callee::Recursive { routine, target, arguments } => layout.recursive_call(*routine, *target, arguments),
        };
        let [after_yield, calling, yields] = layout.labels();
        if let Some(slot) = pass {
            end_pass(layout, slot, false).to(calling).or(yields);
            layout.place(after_yield);
            start_pass(layout, "next_pass", slot);
        }
        layout.place(calling);
        layout.step("call", RunStep::Call(call)).role(Role::Call(call));
        layout.visit_on_reset(calling, calling);
        if pass.is_some() {
            layout.place(yields);
            yield_to(layout, after_yield);
        }
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        match self.0 {
            Callee::InPlace { .. } => outlook.lead(0, Ends::of),
            Callee::Planned { .. } if !outlook.sites.is_empty() => outlook.lead(0, Ends::of),
            Callee::Recursive { .. } | Callee::Planned { .. } => (outlook.call)(Call::Recursive),
        }
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead { shape: Shape::Run(&self.0), is_step: matches!(self.0, Callee::Recursive { .. }) }
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        if matches!(why, Why::Ended(_)) && run.latest().is_none() { Reason::Callee } else { Reason::Usual }
    }

    fn passes(&self) -> Passes {
        if let Callee::InPlace { .. } = self.0 { Passes::Once } else { Passes::Unknown }
    }
}

impl Step for RunStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        match *self {
            Self::Pass { key, script } => {
                machine.spend()?;
                let value = machine.evaluate(script)?;
                machine.store(key, Some(value))?;
                Ok(Go::Next)
            }
            Self::Call(call) => machine.call_tree(call),
            Self::End(result) => machine.end_tree(result),
            Self::Abandon => machine.abandon_frame(),
        }
    }

    /// A call's frame speaks for itself.
    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        matches!(self, Self::Call(_)).then_some(Go::Running.for_good())
    }
}
