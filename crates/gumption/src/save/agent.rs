//! Saving and loading one agent.

use gumption_script::diagnostic::Error;

use super::{
    document::SavedAgent,
    file::{Save, Subject, refuse},
    hash::StateHasher,
    read::Reader,
    write::Writer,
};
use crate::{
    agent::Agent,
    behavior::Behavior,
    carryover::{Carryover, Tally},
    machine::move_sent,
    program::Program,
    state::Activity,
    task::{Context, Tasks},
    time_scale::{ScaledClock, TimeScale},
};

impl Activity<'_> {
    /// As [`Agent::save`], for an agent wherever it is kept.
    pub fn save(self) -> Result<Save, Error> {
        self.save_with(None)
    }

    fn save_with(self, seed: Option<u64>) -> Result<Save, Error> {
        let mut writer = Writer::new();
        let agent = SavedAgent { seed, ..writer.agent(self)? };
        writer.finish(Subject::Agent, agent)
    }

    /// A hash of its state, to find where two machines have parted ways.
    ///
    /// It is the same on every platform, for one tree and one release of gumption. It takes in the tasks' states and
    /// the objects that a save would hold, but no key that is on a shared blackboard.
    pub fn state_hash(self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.agent(self);
        hasher.digest.finish()
    }
}

impl<T: Tasks> Agent<T> {
    /// All its state, a suspended tick included. What cannot be saved is listed when it is loaded.
    pub fn save(&self) -> Result<Save, Error> {
        self.activity().save_with(Some(self.seed))
    }

    /// As [`Activity::state_hash`].
    pub fn state_hash(&self) -> u64 {
        self.activity().state_hash()
    }
}

impl<T: Tasks + 'static> Agent<T> {
    /// An agent that goes on as the saved one would, and what became of that one's state.
    ///
    /// If it was saved with another tree, it moves to the behavior's at its first tick, as after a
    /// [reload](Behavior::reload). The report tells of that move already.
    pub fn from_save(behavior: &Behavior<T>, save: &Save) -> Result<(Self, Carryover), Error> {
        let (mut reader, saved) = Reader::open(save, Subject::Agent)?;
        Ok((reader.lone_agent(behavior, saved)?, reader.report))
    }

    /// Aborts what this agent runs, and makes it the saved one. It keeps its shared blackboard.
    ///
    /// After an error it is as it was.
    pub fn load(&mut self, save: &Save, context: &mut Context<'_, '_, '_, T>) -> Result<Carryover, Error> {
        let (mut reader, mut saved) = Reader::open::<SavedAgent>(save, Subject::Agent)?;
        let board = self.shared_blackboard().cloned();
        saved.shares &= board.is_none();
        let mut loaded = reader.lone_agent(&self.behavior, saved)?;
        board.iter().for_each(|board| loaded.share(board));
        let mut old = self.replace(loaded);
        old.reset(context);
        self.catch_up(context);
        // What its clean-ups have sent to others is still for the game to take.
        let [(from, mut old), (to, mut new)] = [old.parts(), self.parts()];
        move_sent([&from.program, &to.program], &mut old, &mut new, |_| 0);
        Ok(reader.report)
    }
}

impl SavedAgent {
    /// As a lone agent has it. A crowd adds how it relates to the crowd's.
    pub(crate) fn scaled_clock(&self) -> Result<Option<ScaledClock>, Error> {
        let Some((scale, fraction)) = self.time_scale else { return Ok(None) };
        let clock = ScaledClock { scale: TimeScale(scale), game: self.clock, own: self.clock, fraction };
        if clock.is_valid() { Ok(Some(clock)) } else { Err(refuse("the saved time scale is out of range")) }
    }

    /// Hands it the time up to `clock`, as a tick with no steps would.
    pub(crate) fn advance(&mut self, program: &Program, clock: u64) {
        // If it does not fit, loading it says so.
        super::version_1::migrate(self, program);
        let handed = clock - core::mem::replace(&mut self.clock, clock);
        self.level.suspension.iter_mut().filter(|tick| !tick.holds_time).for_each(|tick| tick.now += handed);
    }
}

impl Reader {
    pub(crate) fn lone_agent<T: Tasks + 'static>(
        &mut self,
        behavior: &Behavior<T>,
        saved: SavedAgent,
    ) -> Result<Agent<T>, Error> {
        let version = self.version(&behavior.0, saved.tree)?;
        let mut agent = Agent::new(Behavior(version.clone()), saved.seed.unwrap_or_else(|| behavior.next_seed()));
        if saved.shares || saved.time_scale.is_some() {
            agent.make_store();
        }
        self.agent(&version.engine.program, agent.parts().1, saved)?;
        if let Some(successor) = version.successor() {
            // The move needs a context, so a copy shows what it will do.
            let (mut copy, mut heir, mut tally) =
                (agent.clone(), Agent::new(Behavior(successor.0.clone()), 0), Tally::default());
            version.hand_on(&successor, copy.parts().1, heir.parts().1, Some(&mut tally));
            self.report.extend([tally.report(&version.engine.program)]);
        }
        Ok(agent)
    }
}
