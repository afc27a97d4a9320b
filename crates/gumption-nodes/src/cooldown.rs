//! `cooldown`

use alloc::{format, sync::Arc};

use super::api::*;

pub(super) static COOLDOWN: Spec = Spec {
    positional: Some("duration"),
    settings: &[
        required("duration", ValueType::DurationRange, "The time before the child may run again."),
        optional("after", one_of!("success", "any"), "`any` counts failure and abort too."),
        optional("name", ValueType::Text, "All the cooldowns with this name are one."),
        flag("shared", "So are those of all agents that share the blackboard."),
    ],
    ..Spec::new("cooldown", Children::One, Effect::Instant, "Fails for a while after its child succeeds.")
};

#[derive(Clone, Copy)]
pub struct Cooldown {
    pub length: Span,
    pub after_any: bool,
    /// If it has a name.
    pub timer: Option<Timer>,
}

state! {
    struct Cooling as "cooldown" {
        /// With a range, it is later by as much as was drawn.
        remembered last_used: Option<u64>,
    }
}

/// With no result it is the gate.
pub struct CooldownStep(Arc<Cooldown>, Slot<Cooling>, Option<bool>);

impl NodeType for Cooldown {
    type Step = CooldownStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let timer = match (settings.word("name"), settings.flag("shared")) {
            (None, true) => return reader.refuse("a `shared` cooldown needs a `name=`, by which other agents know it"),
            (Some(name), is_shared) => Some(reader.timer(name, is_shared)?),
            (None, false) => None,
        };
        Some(Self {
            length: reader.span(&settings, "duration")?,
            after_any: settings.word("after") == Some("any"),
            timer,
        })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (node, slot) = (Arc::new(*self), layout.state());
        let (gate, [failed, succeeded]) = (layout.here(), layout.labels());
        let step = |result| CooldownStep(Arc::clone(&node), slot, result);
        layout.allow_for(self.length.spread);
        self.timer.inspect(|timer| layout.writes(timer.last_used));
        let start = layout.step("start", step(None)).role(Role::Guard);
        if self.after_any {
            // It may hear of two aborts: of the run that was, and of the one that starts.
            start.costs(3);
            layout.child(0, by_result([failed, succeeded])).listener = Some(gate);
            layout.step_by_result([failed, succeeded], |result| step(Some(result)));
        } else {
            layout.child(0, [Edge::FAILS, Edge::To(succeeded), Edge::To(succeeded)]);
            layout.place(succeeded);
            layout.step("succeeded", step(Some(true)));
        }
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.lead(0, Ends::result) | Ends::FAILURE
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::step(Shape::Gate)
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match run.remark() {
            Some((&Remark::TimeLeft(left @ 1..), _)) => {
                if_no_child(why, run, &format!("had {} left", span_in_words(left)))
            }
            _ => if_no_child(why, run, "had not cooled down"),
        }
    }
}

impl CooldownStep {
    /// When it has cooled down, or zero if it has not been used.
    #[inline(always)]
    fn ready(&self, view: &mut impl View, length: u64) -> u64 {
        let Some(timer) = self.0.timer else {
            return view.get(self.1).last_used.map_or(0, |last_used| last_used.saturating_add(length));
        };
        let last_used = time_in(view, timer.last_used).map(|time| time.saturating_sub(offset(view, timer)));
        last_used.map_or(0, |last_used| length.saturating_add_signed(last_used))
    }

    fn set_last_used(&self, machine: &mut impl Machine, last_used: Option<u64>) {
        let Some(timer) = self.0.timer else { return machine.set(self.1, Cooling { last_used }) };
        let time = last_used.map(|time| offset(machine, timer).saturating_add_unsigned(time));
        _ = machine.store(timer.last_used, time.map(Value::Int));
    }
}

fn time_in(view: &mut impl View, key: u32) -> Option<i64> {
    if let Some(&Value::Int(time)) = view.scripts().2.load(key) { Some(time) } else { None }
}

fn offset(view: &mut impl View, timer: Timer) -> i64 {
    timer.offset.and_then(|key| time_in(view, key)).unwrap_or(0)
}

impl Step for CooldownStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        if let Some(result) = self.2 {
            self.aborted(machine);
            return Ok(result.into());
        }
        let (now, length) = (machine.now(), machine.amount(self.0.length.shortest)?);
        let ready = self.ready(machine, length);
        if ready > 0 {
            machine.report(Report::TimeLeft(ready.saturating_sub(now)));
        }
        // An abort that is still owed has not been heard of yet.
        let is_owed = self.0.after_any && machine.has_leaf_inside();
        Ok(gate(if is_owed { now.saturating_add(length) } else { ready }, now).go)
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        self.2.is_none().then_some(())?;
        let length = view.amount(self.0.length.shortest).ok()?;
        let steady = gate(self.ready(view, length), view.now());
        // Others move a shared one's clock on, so there is no telling when it ends by the agent's.
        (steady.go == Go::Next || self.0.timer.is_none_or(|timer| timer.offset.is_none())).then_some(steady)
    }

    fn way(&self, bearing: Bearing) -> Option<Way> {
        let Cooldown { length: Span { shortest: Amount::Fixed(length), .. }, timer: None, .. } = *self.0 else {
            return None;
        };
        Some(match bearing.likely {
            Go::End(End::Failure) => {
                Way::to(bearing.likely).needing(Need::State(self.1.is_within("last_used", length)))
            }
            _ => Way::to(Go::Next).needing(Need::State(self.1.is_over("last_used", length))),
        })
    }

    fn refresh(&self, machine: &mut impl Machine) {
        self.set_last_used(machine, None);
    }

    fn aborted(&self, machine: &mut impl Machine) {
        let last_used = machine.now() + self.0.length.spread.draw(machine);
        self.set_last_used(machine, Some(last_used));
    }
}

#[inline(always)]
fn gate(ready: u64, now: u64) -> Steady {
    if ready > now { Go::from(false).until(ready) } else { Go::Next.for_good() }
}
