//! `pause`. Each child has a lane, and the node itself is the leaf of its own.
//!
//! While the body runs, the interruption is tried under a watch, with a stand-in for the body as its lane's leaf. So the
//! machine comes to abort the stand-in just where a selector would abort the body, and then tells the body's actions.

use alloc::format;

use super::api::*;

pub(super) static PAUSE: Spec = Spec::new(
    "pause",
    Children::Two,
    Effect::Lasts,
    "Makes its second child stand still for as long as its first does not fail.",
);

pub struct Pause;

pub struct PauseStep {
    slot: Slot<Pausing>,
    turns: Slot<Turns>,
    /// The interruption's. The body's is the next.
    lane: u32,
    phase: Phase,
}

#[derive(Clone, Copy)]
enum Phase {
    /// Its `other` is the stand-in.
    Fork,
    /// The stand-in: the interruption has failed.
    Resume,
    /// A child has finished.
    Join,
    StandStill,
    Running,
    Close(bool),
}

impl NodeType for Pause {
    type Step = PauseStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        reader.settings().map(|_| Self)
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, turns, fork) = (layout.state(), layout.further_state("turns"), layout.here());
        let ([resume, interrupted, still, body, running], joins, closes) =
            (layout.labels(), layout.labels::<2>(), layout.labels::<2>());
        let (lane, _) = (layout.lane(0, fork, still), layout.lane(1, fork, running));
        let step = |phase| PauseStep { slot, turns, lane, phase };

        layout
            .step("start", step(Phase::Fork))
            .or(resume)
            .role(Role::Fork { first_lane: lane, lanes: 2, turns })
            .costs(9);
        let retry = Retry { end: interrupted, ..layout.retry(true) };
        let watch = layout.standstill(lane, slot, retry, resume);
        layout.child(0, by_result([resume, interrupted])).lane = Some(lane);
        layout.place(resume);
        layout.step("resume", step(Phase::Resume)).to(body).in_lane(lane).role(Role::StandIn(lane + 1)).watch =
            Some(watch);
        layout.place(interrupted);
        layout.step("interrupted", step(Phase::Join)).in_lane(lane);
        layout.place(still);
        layout.step("still", step(Phase::StandStill)).holding_time();

        layout.place(body);
        layout.child(1, by_result(joins)).lane = Some(lane + 1);
        for result in [0, 1] {
            layout.place(joins[result]);
            layout.step(AFTER[result], step(Phase::Join)).in_lane(lane + 1).to(closes[result]);
        }
        layout.place(running);
        // Each action in the body may be told of a pause.
        layout.step("running", step(Phase::Running)).holding_time().repeats(body, running, 1);
        for (result, name) in [(false, "fail"), (true, "succeed")] {
            layout.place(closes[usize::from(result)]);
            layout.step(name, step(Phase::Close(result))).holding_time();
        }
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let body = outlook.lead(1, Ends::result);
        outlook.child(0).goes_on = Ends::FAILURE;
        outlook.child(1).is_entered = outlook.ends(0).may(Ends::FAILURE);
        let ends = outlook.lead(0, |end| if end.result() { Ends::RUNNING } else { body });
        Ends::RUNNING | outlook.after_commit(ends)
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match why {
            Why::Ended(_) => Reason::Children(1..2, None),
            Why::PassedOver(1) => Reason::Own(format!("{} interrupts it", run.child_name(0))),
            _ => Reason::Usual,
        }
    }

    fn order(&self) -> Order {
        Order::Together
    }
}

impl Step for PauseStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        match self.phase {
            Phase::Fork => {
                let (is_still, cursor) = (!machine.commit()? && machine.get(self.slot).is_still, *machine.cursor());
                machine.set(self.turns, Turns { start: cursor, latest: cursor });
                if !is_still {
                    machine.set(self.slot, Pausing { is_still, since: Moment(cursor) });
                    // After a reload in mid-tick, the interruption may have started already.
                    if machine.lane(self.lane + 1) == LaneIs::Running && machine.lane(self.lane) == LaneIs::Empty {
                        machine.stand_in_for_next(self.lane);
                    }
                }
                Ok(machine.enter_lane(self.lane))
            }
            Phase::Resume => {
                if !machine.is_leaf() {
                    machine.settle()?;
                }
                machine.spend()?;
                machine.end_leaf();
                let (cursor, since) = (*machine.cursor(), machine.get(self.slot).since);
                machine.set(self.slot, Pausing { is_still: false, since: Moment(cursor) });
                machine.stand_still(self.lane + 1, cursor.saturating_sub(since.0));
                Ok(machine.enter_lane(self.lane + 1))
            }
            Phase::Join => {
                machine.settle()?;
                machine.spend()?;
                machine.end_lane(None);
                Ok(Go::Next)
            }
            Phase::StandStill => {
                machine.spend()?;
                machine.update(self.slot, |pausing| pausing.is_still = true);
                machine.keep_running()
            }
            Phase::Running => Ok(machine.spend().map(|()| Go::Running)?),
            Phase::Close(result) => {
                machine.spend()?;
                machine.end_leaf();
                Ok(result.into())
            }
        }
    }

    /// The machine looks at the lanes, and at what the interruption would do.
    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        let lane = self.lane + u32::from(!view.get(self.slot).is_still);
        (matches!(self.phase, Phase::Fork) && view.lane(lane) == LaneIs::Running).then_some(Go::Running.for_good())
    }
}
