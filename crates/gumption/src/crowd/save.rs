//! Saving, loading and hashing a whole crowd.

use alloc::{sync::Arc, vec::Vec};
use core::num::NonZeroU32;

use gumption_script::diagnostic::Error;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    agents::Crowd,
    block::Block,
    handle::{BLOCK, Handle},
    member::{Aborted, Leaving},
};
use crate::{
    agent::Agent,
    behavior::Behavior,
    carryover::Carryover,
    save::{Reader, Save, SavedAgent, StateHasher, Subject, Writer, is_default, refuse},
    state::{Activity, Control},
    task::Tasks,
    time_scale::ScaledClock,
    version::{Leftover, Version},
};

/// Its tree is the save's first.
#[derive(Serialize, Deserialize)]
struct SavedCrowd<D> {
    slots: Vec<Option<SavedMember<D>>>,
    free: Vec<Handle>,
    clock: u64,
    /// The first release had none, and made no difference between the present frame and those that were sat out.
    #[serde(default)]
    frame_start: Option<u64>,
    budget: Option<u64>,
    first: usize,
    #[serde(default)]
    lead: u64,
    spawned: u64,
    frames: u64,
    lets_sleep: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedMember<D> {
    generation: NonZeroU32,
    data: D,
    agent: SavedAgent,
    #[serde(default, skip_serializing_if = "is_default")]
    interval: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    sleeps_until: Option<u64>,
    /// The end of the frames that it sat out before a tick that is still suspended.
    #[serde(default, skip_serializing_if = "is_default")]
    sat_out: u64,
    /// If it has a time scale: the crowd's clock and its own, at one moment.
    #[serde(default, skip_serializing_if = "is_default")]
    clocks: Option<(u64, u64)>,
    /// What earlier versions of the tree have yet to abort.
    #[serde(default, skip_serializing_if = "is_default")]
    leftovers: Vec<SavedAgent>,
}

impl<D> SavedMember<D> {
    fn scaled_clock(&self) -> Option<ScaledClock> {
        let ((game, own), clock) = self.clocks.zip(self.agent.scaled_clock().ok()?)?;
        Some(ScaledClock { game, own, ..clock })
    }

    /// Whether it is not ahead of its crowd.
    fn is_in_time(&self, clock: u64) -> bool {
        match self.scaled_clock() {
            Some(scaled) => scaled.game <= clock && self.agent.clock <= scaled.at(clock).own,
            None => self.agent.time_scale.is_none() && self.agent.clock <= clock,
        }
    }
}

impl<T: Tasks, D> Crowd<T, D> {
    /// Every agent with its data, and the crowd's own settings. Handles stay good in the loaded crowd.
    pub fn save(&self) -> Result<Save, Error>
    where
        D: Serialize,
    {
        let mut writer = Writer::new();
        writer.tree(&self.behavior.engine().program)?;
        let mut member = |index: usize| {
            let Some((handle, agent, data)) = self.at(index) else { return Ok(None) };
            let (block, slot) = (&self.blocks[index / BLOCK], index % BLOCK);
            let (interval, mut sleeps_until) =
                block.schedule.as_ref().map(|schedule| schedule.of(slot)).unwrap_or_default();
            let mut core = *agent.core;
            // The next frame would wake it, and a loaded blackboard cannot tell that it has changed.
            if sleeps_until.take_if(|_| agent.has_news()).is_some() {
                core.skip_to(agent.clock_at(self.clock));
            }
            let clocks = agent.scaled_clock().map(|clock| (clock.game, clock.own));
            let leftovers =
                block.leftovers_of(slot).map(|leftover| writer.agent(leftover)).collect::<Result<_, _>>()?;
            let (generation, agent) = (handle.generation, writer.agent(Activity { core: &core, ..agent })?);
            let sat_out = block.backlog.sat_out(slot);
            Ok(Some(SavedMember { generation, data, agent, interval, sleeps_until, sat_out, clocks, leftovers }))
        };
        let slots = (0..self.slots).map(&mut member).collect::<Result<_, Error>>()?;
        let &Self { clock, frame_start, budget, first, lead, spawned, frames, lets_sleep, .. } = self;
        let frame_start = Some(frame_start);
        let saved = SavedCrowd {
            slots,
            free: self.free.clone(),
            clock,
            frame_start,
            budget,
            first,
            lead,
            spawned,
            frames,
            lets_sleep,
        };
        writer.finish(Subject::Crowd, saved)
    }

    /// As [`Activity::state_hash`], for all its agents. The game's data is left for the game to hash.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.digest.words([self.clock, self.frame_start, self.first as u64, self.lead, self.spawned, self.frames]);
        // The order of the free slots decides the next handles, and so the order of turns.
        hasher.digest.data(&(self.budget, &self.free));
        for (handle, agent, _) in self.iter() {
            let (block, slot) = (&self.blocks[handle.index() / BLOCK], handle.index() % BLOCK);
            let (interval, sleeps_until) =
                block.schedule.as_ref().map(|schedule| schedule.of(slot)).unwrap_or_default();
            hasher.digest.words([handle.index, handle.generation.get(), interval.unwrap_or(1).into()].map(u64::from));
            hasher.digest.word(block.backlog.sat_out(slot));
            hasher.digest.words(Some(agent.clock_at(self.clock)).filter(|&own| own != self.clock));
            let mut core = *agent.core;
            if sleeps_until.is_some() {
                core.skip_to(agent.clock_at(self.clock));
            }
            hasher.agent(Activity { core: &core, ..agent });
        }
        hasher.digest.finish()
    }
}

impl<T: Tasks + 'static, D: DeserializeOwned> Crowd<T, D> {
    /// A crowd that goes on as the saved one would, and what became of that one's state.
    ///
    /// If it was saved with another tree, it [catches up](Self::catch_up) with the behavior's.
    pub fn from_save(behavior: &Behavior<T>, save: &Save) -> Result<(Self, Carryover), Error> {
        let (mut reader, saved) = Reader::open::<SavedCrowd<D>>(save, Subject::Crowd)?;
        let SavedCrowd { mut slots, free, clock, frame_start, budget, first, lead, spawned, frames, lets_sleep } =
            saved;
        let is_free = |handle: &Handle| matches!(slots.get(handle.index()), Some(None));
        let is_in_time = |member: &SavedMember<D>| member.is_in_time(clock);
        if first > slots.len() || !free.iter().all(is_free) || !slots.iter().flatten().all(is_in_time) {
            return Err(refuse("the saved crowd does not agree with itself"));
        }
        let (version, blocks) = (reader.version(&behavior.0, 0)?, Vec::new());
        let frame_start = frame_start.unwrap_or_else(|| {
            let awake =
                slots.iter_mut().flatten().filter(|member| member.sleeps_until.is_none() && member.clocks.is_none());
            awake.for_each(|member| member.agent.advance(&version.engine.program, clock));
            clock
        });
        let living = slots.iter().flatten().count();
        let mut crowd = Self {
            behavior: Behavior(Arc::clone(&version)),
            blocks,
            slots: slots.len(),
            living,
            free,
            clock,
            frame_start,
            budget,
            first,
            lead,
            spawned,
            frames,
            lets_sleep,
            ..Self::new(behavior)
        };

        let (shape, mut slots) = (&version.engine.program.shape, slots.into_iter());
        while slots.len() > 0 {
            let mut block = Block::new(shape);
            block.set_capacity(shape, slots.len().min(BLOCK));
            for member in slots.by_ref().take(BLOCK) {
                block.add_slot(shape);
                member.map_or(Ok(()), |member| block.load_last(&mut reader, &version, member, clock))?;
            }
            block.backlog.leftovers.sort_by_key(|&(slot, _)| core::cmp::Reverse(slot));
            crowd.blocks.push(block);
        }
        reader.report.extend([crowd.catch_up()]);
        Ok((crowd, reader.report))
    }

    /// Despawns every agent through `abort`, and becomes the saved crowd. After an error it is as it was.
    pub fn load(
        &mut self,
        save: &Save,
        mut abort: impl FnMut(Leaving<'_, T>, &mut D) -> Aborted,
    ) -> Result<Carryover, Error> {
        let (loaded, report) = Self::from_save(&self.behavior, save)?;
        for handle in self.iter().map(|(handle, ..)| handle).collect::<Vec<_>>() {
            self.despawn(handle, &mut abort);
        }
        *self = Self { entity_of: self.entity_of, ..loaded };
        Ok(report)
    }
}

impl<T: Tasks, D> Block<T, D> {
    fn leftovers_of(&self, slot: usize) -> impl Iterator<Item = Activity<'_>> {
        self.backlog.leftovers[self.backlog.leftovers_of(slot)].iter().map(|(_, leftover)| {
            let Leftover { version, core, store } = leftover;
            Activity { program: &version.engine.program, core, store: store.as_deref(), index: 0 }
        })
    }

    fn load_last(
        &mut self,
        reader: &mut Reader,
        version: &Arc<Version<T>>,
        member: SavedMember<D>,
        clock: u64,
    ) -> Result<(), Error>
    where
        T: 'static,
    {
        let (program, slot) = (&version.engine.program, self.cores.len() - 1);
        let scaled = member.scaled_clock();
        self.occupants[slot] = Some((member.generation, member.data));
        let losses = reader.losses;
        reader.agent(program, self.row(slot), member.agent)?;
        scaled.into_iter().for_each(|clock| self.row(slot).set_scaled_clock(clock));
        self.backlog.set_sat_out(slot, member.sat_out);
        self.backlog.note_mail(Activity { program, core: &self.cores[slot], store: Some(&self.store), index: slot });
        member.interval.into_iter().for_each(|frames| self.schedule().set_interval(slot, frames));
        if let Some(until) = member.sleeps_until {
            self.schedule().put_to_sleep(slot, until, None);
            self.schedule().has_newcomers = true;
            // An action that starts again is due at once, and a guard may read a key that is lost.
            if reader.losses > losses {
                self.wake(slot, clock);
            }
        }
        for mut saved in member.leftovers {
            let version = reader.version(version, saved.tree)?;
            let mut leftover = Agent::new(Behavior(Arc::clone(&version)), 0);
            saved.shares = false;
            reader.agent(&version.engine.program, leftover.parts().1, saved)?;
            self.backlog.leftovers.push((slot, Leftover { version, core: leftover.core, store: leftover.store }));
            self.cores[slot].control.0 |= Control::LEFTOVER;
        }
        Ok(())
    }
}
