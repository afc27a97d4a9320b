//! `repeat`

use super::api::*;

pub(super) static REPEAT: Spec = Spec {
    positional: Some("count"),
    settings: &[
        optional("count", COUNT, "The most passes. Default: no limit."),
        optional("until", one_of!("success", "failure"), "Succeed when the child has this result."),
        RESUME,
    ],
    ..Spec::new("repeat", Children::One, Effect::Lasts, "Runs its child again and again.")
};

pub struct Repeat {
    pub count: Option<Amount>,
    pub until: Option<bool>,
    /// Its result, by that of its last pass.
    pub results: [bool; 2],
    /// Its result if its count is zero.
    pub with_no_pass: bool,
    pub resumes: bool,
}

state! {
    struct Count as "count" {
        run passes: u64,
    }
}

state! {
    struct KeptCount as "resume" {
        remembered passes: u64,
    }
}

pub enum RepeatStep {
    /// These three are for a loop that resumes: it starts, a pass ends, and the loop is decided by `until`.
    Resume(Slot<KeptCount>, Amount, bool),
    CountKept(Slot<KeptCount>, Amount, bool),
    Finish(Slot<KeptCount>, bool),
    /// These two end with `result` if no pass is left.
    StartCount {
        slot: Slot<Count>,
        count: Amount,
        result: bool,
    },
    Count {
        slot: Slot<Count>,
        count: Amount,
        result: bool,
    },
    StartPass(Slot<Pass>, Ticks),
    /// It goes to its `other` to yield. With `hurries`, even a pass that made no progress goes round at once.
    EndPass {
        slot: Slot<Pass>,
        ticks: Ticks,
        most: u32,
        hurries: bool,
    },
    Yield,
}

impl NodeType for Repeat {
    type Step = RepeatStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        Self::with_settings(reader, &settings).checked(reader)
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let Some(count) = self.count else { return self.lay_out_yielding(layout, false) };
        if self.resumes {
            return self.lay_out_resumed(layout, count);
        }
        let (slot, again) = (layout.state(), layout.labels());
        layout.step("start", RepeatStep::StartCount { slot, count, result: self.with_no_pass });
        let body = layout.here();
        layout.child(0, self.edges(again));
        for last in [false, true].into_iter().filter(|&last| self.until != Some(last)).map(usize::from) {
            layout.place(again[last]);
            layout.step(AFTER[last], RepeatStep::Count { slot, count, result: self.results[last] }).to(body);
        }
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.ends(outlook, self.passes())
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }

    fn passes(&self) -> Passes {
        self.count.map_or(Passes::Yielding, Passes::Counted)
    }
}

impl Repeat {
    pub(super) fn with_settings(reader: &mut dyn Reader, settings: &Settings) -> Self {
        let until = settings.word("until").map(|word| word == "success");
        let results = [false, true].map(|last| until.is_none_or(|until| until == last));
        Self {
            count: reader.amount(settings, "count"),
            until,
            results,
            with_no_pass: until.is_none(),
            resumes: settings.flag("resume"),
        }
    }

    pub(super) fn checked(self, reader: &mut dyn Reader) -> Option<Self> {
        if self.resumes && self.count.is_none() {
            reader.refuse("`resume` is for a `repeat` with a count")
        } else {
            Some(self)
        }
    }

    /// `again` is where a pass that does not end the loop leads, by its result.
    pub(super) fn edges(&self, again: [Label; 2]) -> Edges {
        let edge = |last: bool| match self.until == Some(last) {
            true => Edge::Ends(self.results[usize::from(last)].into()),
            false => Edge::To(again[usize::from(last)]),
        };
        [edge(false), edge(true), Edge::SKIPS]
    }

    fn lay_out_resumed(&self, layout: &mut impl Layout, count: Amount) {
        let (slot, ended) = (layout.state(), layout.labels());
        layout.step("start", RepeatStep::Resume(slot, count, self.with_no_pass));
        let body = layout.here();
        layout.child(0, by_result(ended));
        for (last, label) in [false, true].into_iter().zip(ended) {
            let (name, result) = (AFTER[usize::from(last)], self.results[usize::from(last)]);
            let is_met = self.until == Some(last);
            layout.place(label);
            layout
                .step(
                    name,
                    if is_met { RepeatStep::Finish(slot, result) } else { RepeatStep::CountKept(slot, count, result) },
                )
                .to(body);
        }
    }

    pub(super) fn lay_out_yielding(&self, layout: &mut impl Layout, hurries: bool) {
        let (slot, start, [again, yields]) = (layout.state(), layout.here(), layout.labels());
        start_pass(layout, "start", slot);
        let body = layout.here();
        layout.child(0, self.edges([again; 2]));
        layout.place(again);
        end_pass(layout, slot, hurries).to(body).or(yields);
        layout.place(yields);
        yield_to(layout, start);
    }

    pub(super) fn ends(&self, outlook: &mut Outlook<'_>, passes: Passes) -> Ends {
        let goes_on = |end: End| end != End::Skipped && self.until != Some(end.result());
        let last_pass = |end: End| match end {
            End::Skipped if passes == Passes::OneEachTick => Ends::RUNNING,
            End::Skipped => Ends::SKIPPED,
            _ if goes_on(end) && self.count.is_none() => Ends::RUNNING,
            _ => Ends::of(self.results[end as usize]),
        };
        let goes_round = !matches!(passes, Passes::Counted(Amount::Fixed(1)) | Passes::Yielding | Passes::OneEachTick);
        let ends = outlook.ends(0).then(last_pass);
        outlook.lead(0, |end| last_pass(end) | ends.when(goes_round && goes_on(end)));

        let is_entered = self.count != Some(Amount::Fixed(0)) || outlook.assuming == Assuming::NoCommit;
        outlook.child(0).is_entered = is_entered;
        let may_be_zero = matches!(self.count, Some(Amount::Fixed(0) | Amount::Live { .. }));
        ends.when(is_entered) | Ends::of(self.with_no_pass).when(may_be_zero)
    }
}

pub fn start_pass(layout: &mut impl Layout, name: &'static str, slot: Slot<Pass>) {
    let ticks = layout.ticks();
    layout.step(name, RepeatStep::StartPass(slot, ticks));
}

pub(super) fn end_pass(layout: &mut impl Layout, slot: Slot<Pass>, hurries: bool) -> &mut Draft {
    let step = RepeatStep::EndPass { slot, ticks: layout.ticks(), most: layout.loop_passes(), hurries };
    layout.step("passed", step)
}

pub(super) fn yield_to(layout: &mut impl Layout, next_pass: Label) -> &mut Draft {
    layout.step("yield", RepeatStep::Yield).to(next_pass).role(Role::Yield)
}

impl Step for RepeatStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        match *self {
            Self::StartCount { slot, count, result } | Self::Count { slot, count, result } => {
                machine.spend()?;
                let passes = if let Self::Count { .. } = self { machine.get(slot).passes + 1 } else { 0 };
                machine.set(slot, Count { passes });
                Ok(if passes < machine.amount(count)? { Go::Next } else { result.into() })
            }
            Self::Resume(slot, count, result) | Self::CountKept(slot, count, result) => {
                machine.spend()?;
                let passes = machine.get(slot).passes + u64::from(matches!(self, Self::CountKept(..)));
                machine.set(slot, KeptCount::default());
                if passes >= machine.amount(count)? {
                    return Ok(result.into());
                }
                machine.set(slot, KeptCount { passes });
                Ok(Go::Next)
            }
            Self::Finish(slot, result) => {
                machine.spend()?;
                machine.set(slot, KeptCount::default());
                Ok(result.into())
            }
            Self::StartPass(slot, ticks) => {
                machine.spend()?;
                let pass = Pass { passes: 0, began_in: machine.tick_number(ticks), began_at: machine.start_time() };
                machine.set(slot, pass);
                Ok(Go::Next)
            }
            Self::EndPass { slot, ticks, most, hurries } => {
                machine.spend()?;
                let (tick, cursor, pass) = (machine.tick_number(ticks), *machine.cursor(), machine.get(slot));
                let passes = if pass.began_in == tick { pass.passes + 1 } else { 1 };
                let made_progress = pass.began_in != tick || (pass.began_at < cursor && cursor < machine.horizon());
                if !(made_progress || hurries) || passes >= most.into() {
                    return Ok(Go::Other);
                }
                machine.set(slot, Pass { passes, began_in: tick, began_at: cursor });
                Ok(Go::Next)
            }
            Self::Yield => {
                if !machine.commit()? {
                    machine.end_yield();
                    return Ok(Go::Next);
                }
                machine.report(Report::Yielded);
                let left_over = machine.horizon() - *machine.cursor();
                machine.set_leaf_time(left_over);
                machine.keep_running()
            }
        }
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
