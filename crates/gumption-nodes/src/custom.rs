//! A composite or decorator of the game's own. It only says which child goes next.

use alloc::format;

use super::api::*;

pub static SETTINGS: [SettingSpec; 2] = [REACTIVE, MEMORY];

pub struct Custom {
    pub call: u32,
    pub is_reactive: bool,
}

state! {
    struct Named as "custom" {
        /// The child that it named last.
        run child: Option<Child>,
    }
}

pub struct Ask {
    call: u32,
    slot: Slot<Named>,
    children: u32,
    /// It is given the child that was named last.
    cue: fn(usize) -> Cue,
}

impl NodeType for Custom {
    type Step = Ask;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let is_reactive = reader.is_reactive(&settings, false);
        Some(Self { call: reader.task()?.1, is_reactive: is_reactive? })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, (starts, menu), ends) = (layout.state(), layout.starts(), layout.labels());
        let children = starts.len() as u32;
        // Two of its ops ask at most once for each child.
        let (ask, cost) = (|cue| Ask { call: self.call, slot, children, cue }, children.div_ceil(2));
        layout.task_state(self.call);
        layout.may_fault();
        layout.step("start", ask(|_| Cue::Start)).menu(menu).costs(cost);
        let retry = layout.retry(self.is_reactive);
        layout.step("again", ask(Cue::Running)).menu(menu).costs(cost);
        starts
            .into_iter()
            .enumerate()
            .for_each(|(index, start)| layout.watched_child(index, by_result(ends), start, retry));
        for (result, cue) in [Cue::Failed, Cue::Succeeded].into_iter().enumerate() {
            layout.place(ends[result]);
            layout.step(AFTER[result], ask(cue)).menu(menu).costs(cost);
        }
        layout.place(retry.end);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.go_on_after(Ends::FINISHED);
        outlook.lead_all(|_| Ends::RESULT) | Ends::RESULT
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match why {
            Why::Ended(_) => Reason::Nothing,
            Why::Entered(child) if run.remark().is_some() => {
                Reason::Own(format!("{} picked {}", run.name(), run.child_name(child)))
            }
            _ => Reason::Usual,
        }
    }

    fn order(&self) -> Order {
        Order::Picked
    }

    fn passes(&self) -> Passes {
        Passes::Unknown
    }
}

impl Step for Ask {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        let last = machine.get(self.slot).child.map_or(0, |child| child.0);
        match machine.call_composite(self.call, (self.cue)(last), self.children as usize) {
            Next::Child(child) if child >= self.children as usize => Err(Halt::Fault(FaultCause::NoSuchChild(child))),
            Next::Child(child) => {
                machine.set(self.slot, Named { child: Some(Child(child)) });
                machine.report(Report::Picked(child));
                Ok(Go::pick(child))
            }
            finished => Ok((finished == Next::Success).into()),
        }
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
