//! Saving and loading one agent.

use super::{Reader, Save, SavedAgent, StateHasher, Subject, Writer};
use crate::{
    Agent, Behavior,
    carryover::{Carryover, Tally},
    diagnostic::Error,
    machine::Activity,
    task::{Context, Tasks},
};

impl Activity<'_> {
    /// As [`Agent::save`], for an agent wherever it is kept.
    pub fn save(self) -> Result<Save, Error> {
        let mut writer = Writer::new();
        let agent = writer.agent(self)?;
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
        self.activity().save()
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
        let board = self.activity().key_rows().and_then(|rows| rows.shared_board(0)).cloned();
        saved.shares &= board.is_none();
        let loaded = reader.lone_agent(&self.behavior, saved)?;
        self.replace(loaded).despawn(context);
        board.iter().for_each(|board| self.share(board));
        self.catch_up(context);
        // The saved tree may have had no shared key, and so no link.
        board.iter().for_each(|board| self.share(board));
        Ok(reader.report)
    }
}

impl Reader {
    pub(crate) fn lone_agent<T: Tasks + 'static>(
        &mut self,
        behavior: &Behavior<T>,
        saved: SavedAgent,
    ) -> Result<Agent<T>, Error> {
        let version = self.version(&behavior.0, saved.tree)?;
        let mut agent = Agent::new(Behavior(version.clone()), 0);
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
