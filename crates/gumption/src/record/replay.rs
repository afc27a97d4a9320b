//! Runs a recording again.

use alloc::{format, sync::Arc, vec::Vec};
use core::{fmt, time::Duration};

use gumption_nodes::Status;
use gumption_script::diagnostic::Error;

use super::{
    budget,
    entry::{Keyframe, Setup, Step, result_of},
    input::{Input, ReplayedTick},
    names::Names,
    recording::{Part, Recording},
    tasks::{ReplayBehaviors, ReplayContext, ReplayTask, ReplayTasks},
};
use crate::{
    agent::Agent,
    explain::Explainer,
    machine::{Unsteady, carry},
    mailbox::Waiting,
    options::Options,
    save::{Reader, Save, Tokens, refuse},
    state::{Activity, Now},
    trace::{Lent, Trace},
    tree::Tree,
};

/// The steps after which an edited tree's tick is given up, since on made-up answers a loop may never end.
const MOST_EDITED_STEPS: u32 = 1 << 20;

/// A [`Recording`] being run again on the real engine, with no game.
///
/// Every tick is held to what was recorded, so a replay that does not fail has made the same decisions.
pub struct Replay {
    recording: Recording,
    edited: Option<Tree>,
    /// What the recorded tree needed for the tick that the edited one runs next.
    pub(super) edited_budget: u32,
    /// One for each version of the behavior that it has met.
    versions: Vec<Arc<ReplayBehaviors>>,
    pub(super) agent: Agent<ReplayTasks>,
    pub(super) context: ReplayContext,
    pub(super) names: Names,
    next_tick: u64,
}

impl Recording {
    /// A replay that stands before the first tick. It is an error if there is none.
    pub fn replay(&self) -> Result<Replay, Error> {
        let empty = || refuse("the recording holds no whole tick");
        let (next_tick, keyframe) = self.keyframe_before(self.first_tick, |_| true).ok_or_else(empty)?;
        let (mut versions, mut tokens) = (Vec::new(), Tokens::default());
        let (agent, behaviors) = restore(&keyframe.agent, &keyframe.setup, None, &mut versions, &mut tokens)?;
        let context = ReplayContext::new(self.clone(), behaviors, tokens);
        Ok(Replay {
            recording: self.clone(),
            edited: None,
            edited_budget: 0,
            versions,
            agent,
            context,
            names: Names::default(),
            next_tick,
        })
    }

    /// The last keyframe that is not after the start of a tick, with its own tick.
    fn keyframe_before(&self, tick: u64, is_wanted: impl Fn(&Keyframe) -> bool) -> Option<(u64, &Keyframe)> {
        (self.first_tick..=tick).rev().find_map(|tick| match self.parts(tick)?.first()? {
            Part::Keyframe(keyframe) if tick == self.first_tick || is_wanted(keyframe) => Some((tick, keyframe)),
            _ => None,
        })
    }
}

impl Replay {
    /// One that takes up an agent just before the recording's first tick.
    pub(super) fn resume(
        recording: Recording,
        agent: Agent<ReplayTasks>,
        behaviors: Arc<ReplayBehaviors>,
        tokens: Tokens,
    ) -> Self {
        let (versions, next_tick) = (alloc::vec![Arc::clone(&behaviors)], recording.first_tick);
        let context = ReplayContext::new(recording.clone(), behaviors, tokens);
        Self { recording, edited: None, edited_budget: 0, versions, agent, context, names: Names::default(), next_tick }
    }

    /// From here on another tree plays, and is not held to the recording.
    pub(super) fn hand_to(&mut self, edited: &Tree) -> Result<(), Error> {
        (self.edited, self.versions) = (Some(edited.clone()), Vec::new());
        self.load(&self.activity().outline(Tokens::of)?, &self.context.behaviors.setup.clone())
    }

    /// The tree that the agent has now. It is another after a recorded reload.
    pub fn tree(&self) -> &Tree {
        self.agent.behavior().tree()
    }

    /// The instants of that tree which cannot fail, by name.
    #[doc(hidden)]
    pub fn sure_instants(&self) -> impl Iterator<Item = &str> {
        self.context.behaviors.setup.sure.iter().map(|name| &**name)
    }

    /// What the agent is doing, and what its keys hold. A placeholder stands for each of the game's objects.
    pub fn activity(&self) -> Activity<'_> {
        self.agent.activity()
    }

    /// What the game called its entities and objects in the last tick that was run.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The same for the next tick, for a trace that puts its events into words.
    #[doc(hidden)]
    pub fn next_names(&self) -> Names {
        self.names.clone().after(self.recording.parts(self.next_tick).unwrap_or_default())
    }

    /// The number of the tick that [`step`](Self::step) runs.
    pub fn next_tick(&self) -> u64 {
        self.next_tick
    }

    /// Runs the next tick, with any resets that came before it. `None` after the last.
    pub fn step(&mut self, mut trace: impl Trace) -> Result<Option<ReplayedTick>, Error> {
        let (recording, number) = (self.recording.clone(), self.next_tick);
        let Some(parts) = recording.parts(number) else { return Ok(None) };
        let mut tick = ReplayedTick::new(number);
        self.context.start_tick();
        self.names = core::mem::take(&mut self.names).after(parts);
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Keyframe(keyframe) if !keyframe.follows => {
                    self.load(&keyframe.agent, &keyframe.setup)?;
                    tick.inputs.extend((number > recording.first_tick || index > 0).then_some(Input::Gap));
                }
                Part::Keyframe(_) => {}
                Part::Step(step) => {
                    self.context.start_step(number, index, step);
                    let (status, budget) = self.play(step, Lent(&mut trace));
                    if self.edited.is_none() && !self.has_matched(step, status) {
                        return Err(refuse(format!("the replay differs from the recording in tick {number}")));
                    }
                    tick.add(step, status, budget, &mut self.context);
                }
            }
        }
        self.next_tick += 1;
        Ok(Some(ReplayedTick { clock: Duration::from_nanos(self.agent.core.clock), ..tick }))
    }

    /// Goes back or on to just before a tick, by way of the nearest keyframe.
    pub fn seek(&mut self, tick: u64) -> Result<(), Error> {
        if tick != self.recording.ticks().end {
            self.check(tick)?;
        }
        self.rewind(tick, |_| true, true)?;
        while self.next_tick < tick {
            self.step(())?;
        }
        Ok(())
    }

    /// Runs up to the end of a tick, and returns what can say why it went as it did.
    pub fn explain(&mut self, tick: u64) -> Result<Explainer, Error> {
        self.check(tick)?;
        // What runs in that tick may have been decided any time since the last gap.
        self.rewind(tick, |keyframe| !keyframe.follows, false)?;
        let mut explainer = Explainer::starting_at(self.next_tick);
        while self.next_tick <= tick {
            self.step(&mut explainer)?;
        }
        Ok(explainer)
    }

    fn check(&self, tick: u64) -> Result<(), Error> {
        let ticks = self.recording.ticks();
        let missing =
            || format!("the recording has no tick {tick}: its ticks are {} to {}", ticks.start, ticks.end - 1);
        if ticks.contains(&tick) { Ok(()) } else { Err(refuse(missing())) }
    }

    /// Loads a keyframe before a tick, unless it `may_stay` and is nearer as it is.
    fn rewind(&mut self, tick: u64, is_wanted: impl Fn(&Keyframe) -> bool, may_stay: bool) -> Result<(), Error> {
        let recording = self.recording.clone();
        let Some((start, keyframe)) = recording.keyframe_before(tick, is_wanted) else { return Ok(()) };
        if !may_stay || self.next_tick <= start || self.next_tick > tick {
            self.load(&keyframe.agent, &keyframe.setup)?;
            (self.next_tick, self.names) = (start, Names::default());
        }
        Ok(())
    }

    fn load(&mut self, agent: &Save, setup: &Setup) -> Result<(), Error> {
        let Self { edited, versions, context, .. } = self;
        (self.agent, context.behaviors) = restore(agent, setup, edited.as_ref(), versions, &mut context.tokens)?;
        Ok(())
    }

    /// Returns the result, and the budget that this release needs for it.
    fn play(&mut self, step: &Step, mut trace: impl Trace) -> (Status, u32) {
        let Self { agent, context, .. } = self;
        if step.idle > 0 {
            agent.core.skip_to(agent.core.clock.saturating_add(step.idle));
        }
        context.write(&step.writes, &mut agent.blackboard());
        let (engine, mut row) = agent.parts();
        let program = &engine.program;
        step.signals.iter().for_each(|name| _ = row.raise(program, name));
        for (name, datum, at) in &step.queued {
            let value = datum.as_ref().and_then(|datum| context.tokens.value(datum));
            program
                .keys
                .signals
                .get(&**name)
                .inspect(|&&signal| row.enqueue(program, Waiting { signal, value, at: *at }));
        }
        // The game has taken these.
        while row.take_sent(program).is_some() {}
        if let Some(claims) = row.claims(program) {
            claims.recorded =
                step.claims.iter().map(|(name, holders)| (name.as_str().into(), holders.clone())).collect();
        }
        if step.woke {
            agent.wake();
        }
        let Some((dt, budget)) = step.tick else {
            let site = if step.site == 0 { Some(0) } else { context.behaviors.site(step.site) };
            if let Some(node) = site.map(|site| agent.behavior().engine().program.site(site).node) {
                agent.reset_with(Some(node), context, Options::new().trace(trace));
            }
            return (Status::Running, 0);
        };
        let now = Now { clock: agent.core.clock.saturating_add(dt), sat_out: step.sat_out };
        let steps = match (&self.edited, step.suspended) {
            (None, true) => budget::exact(agent, context, step, now).unwrap_or(budget),
            (None, false) => budget::ample(budget),
            (Some(_), true) => self.edited_budget.min(MOST_EDITED_STEPS),
            // A larger tree has a larger budget by default.
            (Some(_), false) => self.edited_budget.min(MOST_EDITED_STEPS).max(agent.behavior().budget()),
        };
        let (engine, row) = agent.parts();
        let (status, left) = engine.finish(row, now, Unsteady::Declined, context, steps, &mut trace);
        (status, if step.suspended { steps } else { budget.max(steps - left) })
    }

    fn has_matched(&self, step: &Step, status: Status) -> bool {
        self.context.was_followed()
            && (result_of(status), self.agent.is_suspended()) == (step.result, step.suspended)
            && self.agent.active().map(|place| place.site).eq(step.active.iter().copied())
    }
}

pub(super) fn restore(
    agent: &Save,
    setup: &Setup,
    edited: Option<&Tree>,
    versions: &mut Vec<Arc<ReplayBehaviors>>,
    tokens: &mut Tokens,
) -> Result<(Agent<ReplayTasks>, Arc<ReplayBehaviors>), Error> {
    let (reader, tree, saved) = Reader::open_outline(agent)?;
    let behaviors = match versions.iter().find(|behaviors| behaviors.is_for(setup, &tree)) {
        Some(behaviors) => Arc::clone(behaviors),
        None => ReplayBehaviors::new(setup.clone(), tree, edited, &ReplayTask)
            .inspect(|behaviors| versions.push(Arc::clone(behaviors)))?,
    };
    let mut agent = behaviors.recorded.spawn_seeded(0);
    reader.outline(behaviors.program(), agent.parts().1, saved, tokens)?;
    let Some(edit) = &behaviors.edit else { return Ok((agent, behaviors)) };

    let (programs, mut heir) = ([behaviors.program(), &edit.behavior.engine().program], edit.behavior.spawn_seeded(0));
    carry(programs, &edit.matching, agent.parts().1, heir.parts().1);
    Ok((heir, behaviors))
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("next_tick", &self.next_tick).field("active", &self.activity()).finish()
    }
}
