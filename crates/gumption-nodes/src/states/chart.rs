//! What a `states` node does.

use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;

use super::parts::{After, Line};
use crate::api::*;

state! {
    struct Mode as "states" {
        run current: Option<Child>,
        /// Of the line that has been taken.
        remembered target: Option<Child>,
        run is_leaving: bool,
        run is_urgent: bool,
        /// The lines are still to be asked in its first state.
        run is_starting: bool,
        /// The branch has finished. Until a line is taken, the lines are being asked about its result.
        run has_ended: bool,
        run has_failed: bool,
        /// The last state, until the node finishes.
        remembered place: Option<Child>,
        /// It starts there once, though it does not `resume`.
        remembered returns: bool,
        run entered_at: Moment,
        /// Drawn on entering. The time of each line with a range follows from it.
        run luck: u64,
    }
}

state! {
    /// What has happened in one tick: the lines taken, and each branch's start plus one.
    struct Visit as "states" {
        scratch changes: u32,
        /// The site of the last of those lines.
        scratch line: u32,
        scratch visited_in: TickNumber,
    }
    each_child started_at: u64
}

/// What the ops of one node share.
pub(super) struct Chart {
    pub slot: Slot<Mode>,
    pub visit: Slot<Visit>,
    pub started: ScratchList,
    pub ticks: Ticks,
    pub draws: Option<Draws>,
    pub most_changes: u32,
    pub first: usize,
    pub resumes: bool,
    /// By child.
    pub states: Vec<StateInfo>,
    /// The lines directly under it that wait for a time.
    pub timed: Vec<Rule>,
}

#[derive(Default)]
pub(super) struct StateInfo {
    pub is_sealed: bool,
    pub has_leave: bool,
    /// Its site.
    pub branch: Option<u32>,
    pub timed: Vec<Rule>,
}

/// A line at its site.
pub(super) struct Rule {
    pub line: Line,
    /// It stands directly under `states`.
    pub is_common: bool,
    pub site: u32,
    /// Among its parent's children.
    pub index: u32,
}

/// The node's menu has these for each child.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Open,
    Lines,
    Body,
    Leave,
    Close,
}

impl Entry {
    fn of(self, state: usize) -> Go {
        Go::pick(state * (Self::Close as usize + 1) + self as usize)
    }
}

pub struct ChartStep(pub(super) Arc<Chart>, pub(super) Phase);

pub(super) enum Phase {
    Start,
    /// It goes to the lines of the present state, if that is one of these.
    OwnLines(Range<u32>),
    Pass,
    /// It goes to its `other` unless the line's guard is to be asked.
    Ask(Arc<Rule>),
    /// It goes to its `other` if the line keeps the node as it is.
    Take(Arc<Rule>),
    Stay,
    Change,
    Open(usize, Slot<CleanUp>),
    /// It goes to its `other` to ask the lines.
    Entered(Slot<CleanUp>),
    /// It goes to its `other` to yield.
    Begin(usize),
    Ended(bool),
    Close(Slot<CleanUp>),
    /// It goes to its `other` if a line has cut the branch short, so that the state has no result.
    Exited(Slot<CleanUp>),
    Left(bool),
}

impl ChartStep {
    /// The ops that may change the node's state.
    #[inline(never)]
    fn change(&self, machine: &mut impl Machine) -> Outcome {
        let Self(chart, phase) = self;
        let mut mode = machine.get(chart.slot);
        match phase {
            Phase::Start => {
                machine.commit()?;
                machine.end_leaf();
                let place = mode.place.filter(|_| chart.resumes || mode.returns);
                let visited_in = machine.tick_number(chart.ticks);
                machine.set(chart.slot, Mode { is_starting: true, place, ..Mode::default() });
                machine.set(chart.visit, Visit { visited_in, ..Visit::default() });
                machine.scratch_list(chart.started).fill(0);
                return Ok(Entry::Open.of(place.map_or(chart.first, |place| place.0)));
            }
            Phase::Change => machine.abort_watched(machine.get(chart.visit).line, mode.is_urgent)?,
            Phase::Ended(_) | Phase::Close(_) => machine.settle()?,
            _ => {}
        }
        machine.spend()?;
        let current = mode.state();
        let go = match *phase {
            Phase::Start | Phase::Pass | Phase::OwnLines(_) | Phase::Ask(_) | Phase::Begin(_) => Go::Next,
            Phase::Take(ref rule) if rule.stays(current) => Go::Other,
            Phase::Take(ref rule) => {
                let waited = rule.time(machine, mode).ok().flatten();
                let branch = chart.states[current].branch.filter(|_| mode.has_result());
                machine.report(Report::Moved { line: rule.site, branch, waited });
                let visit = chart.visit(machine);
                machine.set(chart.visit, Visit { changes: visit.changes + 1, line: rule.site, ..visit });
                mode.target = Some(Child(rule.line.target as usize));
                (mode.is_leaving, mode.is_urgent) = (true, rule.line.is_urgent);
                Go::Next
            }
            // The state has been reset, and so exited. It starts afresh, and its lines are asked then.
            Phase::Stay => {
                mode.is_starting = true;
                Entry::Open.of(current)
            }
            Phase::Change if mode.current.is_none() => Entry::Open.of(mode.target.map_or(current, |to| to.0)),
            Phase::Change if chart.states[current].has_leave && !mode.is_urgent => Entry::Leave.of(current),
            Phase::Change => Entry::Close.of(current),
            Phase::Open(state, clean_up) => {
                machine.set(clean_up, CleanUp { stage: Stage::Entering });
                machine.report(Report::Entered);
                let (state, entered_at) = (Some(Child(state)), Moment(machine.horizon()));
                let luck = chart.draws.map_or(0, |draws| stream::next(machine.random(draws)));
                let is_starting = mode.is_starting;
                mode = Mode { current: state, place: state, entered_at, is_starting, luck, ..Mode::default() };
                Go::Next
            }
            Phase::Entered(clean_up) => {
                machine.set(clean_up, CleanUp { stage: Stage::Body });
                if core::mem::take(&mut mode.is_starting) { Go::Other } else { Go::Next }
            }
            Phase::Ended(result) => {
                (mode.has_ended, mode.has_failed) = (true, !result);
                Go::Next
            }
            Phase::Close(clean_up) => {
                machine.set(clean_up, CleanUp { stage: Stage::ENDED[usize::from(!mode.has_failed)] });
                Go::Next
            }
            Phase::Exited(clean_up) => {
                let stage = machine.update(clean_up, |state| core::mem::take(&mut state.stage));
                (mode.current, mode.is_leaving) = (None, mode.is_leaving && stage != Stage::Aborted);
                if mode.is_leaving && !mode.has_ended {
                    machine.report(Report::Left);
                    Go::Other
                } else {
                    End::of_body(stage).map_or_else(|| machine.resume_abort(), Go::End)
                }
            }
            // A reload may have taken the target away.
            Phase::Left(_) if mode.is_leaving => {
                Entry::Open.of(mode.target.or(mode.place).map_or(chart.first, |to| to.0))
            }
            Phase::Left(result) => {
                mode = Mode::default();
                result.into()
            }
        };
        machine.set(chart.slot, mode);
        Ok(go)
    }
}

impl Step for ChartStep {
    /// The ops that most ticks go through read only the fields that they need.
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        let Self(chart, phase) = self;
        let go = match *phase {
            Phase::Pass => machine.spend().map(|()| Go::Next)?,
            Phase::OwnLines(ref states) => {
                machine.spend().map(|()| own_lines(states, machine.get(chart.slot).state()))?
            }
            Phase::Ask(ref rule) => machine.spend().map(|()| chart.ask_now(machine, rule))?,
            Phase::Begin(state) => machine.spend().map(|()| chart.begin(machine, state))?,
            Phase::Stay if let mode @ Mode { current: Some(Child(state)), .. } = machine.get(chart.slot) => {
                machine.spend()?;
                // To come to the watched child is to come back to what runs in it.
                let onward = if machine.has_leaf_inside() { Entry::Open } else { Entry::Body };
                (if mode.has_result() { Entry::Close } else { onward }).of(state)
            }
            _ => return self.change(machine),
        };
        Ok(go)
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        let mode = view.get(self.0.slot);
        match &self.1 {
            Phase::Pass => Some(Go::Next.for_good()),
            Phase::OwnLines(states) => Some(own_lines(states, mode.state()).for_good()),
            Phase::Ask(rule) if rule.is_held_off(view) => Some(Go::Other.for_good()),
            Phase::Ask(rule) => self.0.ask(view, rule, mode).ok(),
            Phase::Take(rule) if rule.stays(mode.state()) => Some(Go::Other.for_good()),
            Phase::Stay => Some(Entry::Open.of(mode.state()).for_good()),
            _ => None,
        }
    }

    /// Later ops count on what the first presumes: that it is in the running state, and is not leaving it.
    fn way(&self, bearing: Bearing) -> Option<Way> {
        let (chart, state) = (&self.0, bearing.running?);
        let mode = Mode { current: Some(Child(state)), ..Mode::default() };
        let way = match &self.1 {
            Phase::Pass => Way::to(Go::Next),
            Phase::OwnLines(states) => Way::to(own_lines(states, state)),
            Phase::Ask(rule) if (bearing.is_held && !rule.line.is_urgent) || !chart.may_ask(rule, mode) => {
                Way::to(Go::Other)
            }
            Phase::Ask(rule) => match rule.line.after {
                After::Time(Amount::Fixed(time), 0) => {
                    Way::to(Go::Other).needing(Need::State(chart.slot.is_within("entered_at", time)))
                }
                After::Time(..) => Way::to(Go::Other).needing(Need::Steady),
                _ => Way::to(Go::Next),
            },
            Phase::Take(rule) if rule.stays(state) => Way::to(Go::Other),
            Phase::Stay => Way::to(Entry::Open.of(state)),
            _ => return None,
        };
        Some(way.presuming(bearing.is_first.then(|| chart.slot.is_like(mode, &["current", "is_leaving", "has_ended"]))))
    }

    fn due(&self, view: &mut impl View) -> u64 {
        let (chart, mode) = (&self.0, view.get(self.0.slot));
        let lines = chart.timed.iter().chain(&chart.states[mode.state()].timed);
        lines.map(|rule| chart.ask(view, rule, mode).map_or(0, |steady| steady.until)).min().unwrap_or(u64::MAX)
    }
}

fn own_lines(states: &Range<u32>, current: usize) -> Go {
    if states.contains(&(current as u32)) { Entry::Lines.of(current) } else { Go::Next }
}

impl Mode {
    /// Whether the lines are being asked about the branch's result.
    fn has_result(self) -> bool {
        self.has_ended && !self.is_leaving
    }

    fn state(self) -> usize {
        self.current.or(self.place).map_or(0, |state| state.0)
    }
}

impl Rule {
    fn stays(&self, current: usize) -> bool {
        self.is_common && self.line.target as usize == current
    }

    fn is_held_off(&self, view: &impl View) -> bool {
        !self.line.is_urgent && view.is_held()
    }

    /// The time in the state that it waits for, if any.
    #[inline(always)]
    fn time(&self, view: &mut impl View, mode: Mode) -> Result<Option<u64>, ScriptError> {
        let After::Time(shortest, spread) = self.line.after else { return Ok(None) };
        // An edit elsewhere in the tree must not change what has been drawn.
        let number = 2 * u64::from(self.index) + u64::from(self.is_common);
        let extra = if spread == 0 { 0 } else { stream::below(&mut (mode.luck ^ number), spread + 1) };
        Ok(Some(view.amount(shortest)? + extra))
    }
}

impl Chart {
    /// A line whose time cannot be read does not apply.
    #[inline(always)]
    fn ask_now(&self, machine: &mut impl Machine, rule: &Rule) -> Go {
        if rule.is_held_off(machine) {
            return Go::Other;
        }
        let steady = self.ask(machine, rule, machine.get(self.slot));
        steady.map_err(|error| machine.fault(error.into())).map_or(Go::Other, |steady| steady.go)
    }

    /// Whether a line's guard is to be asked, unless the branch is uninterrupted.
    #[inline(always)]
    fn ask(&self, view: &mut impl View, rule: &Rule, mode: Mode) -> Result<Steady, ScriptError> {
        if !self.may_ask(rule, mode) {
            return Ok(Go::Other.for_good());
        }
        let due = rule.time(view, mode)?.map(|time| mode.entered_at.0.saturating_add(time));
        Ok(due.filter(|&due| view.horizon() < due).map_or(Go::Next.for_good(), |due| Go::Other.until(due)))
    }

    /// The same, whatever the time.
    #[inline(always)]
    fn may_ask(&self, rule: &Rule, mode: Mode) -> bool {
        let is_left_out = rule.is_common && self.states[mode.state()].is_sealed;
        let is_passed_over = rule.stays(mode.state()) && rule.line.after != After::Nothing;
        match rule.line.after {
            // Its state has been reset, and is to be entered again.
            _ if mode.current.is_none() => false,
            _ if is_left_out || is_passed_over || (mode.is_leaving && !rule.line.is_urgent) => false,
            After::Result(result) => mode.has_result() && result != mode.has_failed,
            _ => !mode.has_result(),
        }
    }

    /// Forgets the changes and the starts of an earlier tick.
    fn visit(&self, machine: &mut impl Machine) -> Visit {
        let visited_in = machine.tick_number(self.ticks);
        if machine.get(self.visit).visited_in != visited_in {
            machine.set(self.visit, Visit { visited_in, ..Visit::default() });
            machine.scratch_list(self.started).fill(0);
        }
        machine.get(self.visit)
    }

    /// A branch starts a second time in one tick only as a loop would go round.
    fn begin(&self, machine: &mut impl Machine, state: usize) -> Go {
        let changes = self.visit(machine).changes;
        let (cursor, horizon) = (*machine.cursor(), machine.horizon());
        let started = &mut machine.scratch_list(self.started)[state];
        let may_start = started.checked_sub(1).is_none_or(|started| started < cursor && cursor < horizon);
        if !may_start || changes >= self.most_changes {
            return Go::Other;
        }
        *started = cursor + 1;
        Go::Next
    }
}
