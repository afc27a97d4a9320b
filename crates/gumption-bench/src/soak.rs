//! A long run with spawns, despawns, reloads and rollbacks, in which memory must stay flat and every start must end.

use std::{mem, time::Duration};

use gumption::{Behavior, Crowd, Handle, Status, Tick, Tree};

use crate::{measure, workload::Body};

const DT: Duration = Duration::from_nanos(16_666_667);

/// A reload between these keeps some actions, changes the setting of one, and aborts the one under the timeout.
const TREES: [&str; 2] = [
    "tree soak
  key $errands int initial=0
  selector
    sequence reactive
      is? 0
      work 11
    sequence
      work 1
      timeout 150ms
        work 2
      set $errands += 1
    wait 50ms..200ms",
    "tree soak
  key $errands int initial=0
  selector
    sequence reactive
      is? 1
      work 21
    sequence
      work 1
      race
        work 2
        wait 150ms
      set $errands += 1",
];

const RELOAD_EVERY: u32 = 997;
const ROLL_BACK_EVERY: u32 = 100;
const ROLLED_BACK: u32 = 8;
/// One agent in so many is replaced in each frame.
const TURNOVER: usize = 2000;

#[derive(Clone, Copy, Default)]
struct Counts {
    starts: u64,
    finishes: u64,
    aborts: u64,
    /// Calls that came out of order, such as an abort of an action that was not running.
    slips: u64,
}

#[derive(Clone)]
struct SoakContext {
    body: Body,
    is_working: bool,
    counts: Counts,
}

#[gumption::tasks]
impl SoakContext {
    fn is(&self, k: u32) -> bool {
        self.body.is(k)
    }

    fn work(&mut self, tick: &mut Tick, k: u32) -> Status {
        self.counts.slips += u64::from(mem::replace(&mut self.is_working, true) == tick.is_first());
        self.counts.starts += u64::from(tick.is_first());
        if !self.body.work(k) {
            return Status::Running;
        }
        (self.is_working, self.counts.finishes) = (false, self.counts.finishes + 1);
        Status::Success
    }

    #[abort(work)]
    fn stop(&mut self) {
        self.counts.slips += u64::from(!mem::take(&mut self.is_working));
        self.counts.aborts += 1;
    }
}

/// All that a rollback takes back.
struct World {
    crowd: Crowd<SoakContext, SoakContext>,
    handles: Vec<Handle>,
    spawned: u32,
    /// Those of the agents that are gone.
    counts: Counts,
}

impl World {
    fn new(behavior: &Behavior<SoakContext>, agents: u32) -> Self {
        let mut world =
            Self { crowd: Crowd::new(behavior), handles: Vec::new(), spawned: 0, counts: Counts::default() };
        world.handles = (0..agents).map(|_| world.spawn()).collect();
        world
    }

    fn copy_from(&mut self, other: &Self) {
        self.crowd.clone_from(&other.crowd);
        self.handles.clone_from(&other.handles);
        (self.spawned, self.counts) = (other.spawned, other.counts);
    }

    fn spawn(&mut self) -> Handle {
        self.spawned += 1;
        self.crowd.spawn(SoakContext { body: Body::new(self.spawned), is_working: false, counts: Counts::default() })
    }

    fn despawn(&mut self, index: usize) {
        let gone = self.crowd.despawn(self.handles[index], |agent, soaked| agent.abort(soaked));
        let (own, all) = (gone.expect("each handle is of a living agent").counts, &mut self.counts);
        all.starts += own.starts;
        all.finishes += own.finishes;
        all.aborts += own.aborts;
        all.slips += own.slips;
    }

    fn frame(&mut self, frame: u32) {
        for _ in 0..self.handles.len().div_ceil(TURNOVER) {
            let index = self.spawned as usize * 7919 % self.handles.len();
            self.despawn(index);
            self.handles[index] = self.spawn();
        }
        self.crowd.par_tick(DT, |agent, soaked| {
            soaked.body.sense(frame);
            agent.tick(soaked);
        });
    }
}

/// Prints its counts, and fails if they do not match or memory has grown.
pub(crate) fn run(agents: u32, frames: u32) -> Result<(), Box<dyn std::error::Error>> {
    let mut behavior = Behavior::<SoakContext>::new(&Tree::parse(TREES[0])?)?;
    let [mut world, mut snapshot] = [agents, 0].map(|agents| World::new(&behavior, agents));
    let (mut peaks, mut reloads) = ([0; 10], 0);
    for frame in 0..frames {
        if frame % RELOAD_EVERY == RELOAD_EVERY - 1 {
            reloads += 1;
            behavior.reload(&Tree::parse(TREES[reloads % 2])?)?;
        }
        if frame % ROLL_BACK_EVERY == ROLL_BACK_EVERY - ROLLED_BACK {
            snapshot.copy_from(&world);
        } else if frame % ROLL_BACK_EVERY == 0 && frame > 0 {
            world.copy_from(&snapshot);
            (frame - ROLLED_BACK..frame).for_each(|frame| world.frame(frame));
        }
        world.frame(frame);
        let peak = &mut peaks[(u64::from(frame) * 10 / u64::from(frames)) as usize];
        *peak = measure::bytes_in_use().max(*peak);
    }
    (0..world.handles.len()).for_each(|index| world.despawn(index));

    let Counts { starts, finishes, aborts, slips } = world.counts;
    let rollbacks = (frames - 1) / ROLL_BACK_EVERY;
    println!("{agents} agents, {frames} frames, {} spawns, {reloads} reloads, {rollbacks} rollbacks", world.spawned);
    println!("{starts} starts, {finishes} finishes, {aborts} aborts, {slips} calls out of order");
    println!("the most kB in use, in each tenth of the run: {:?}", peaks.map(|bytes| bytes / 1000));
    let [early, late] = [&peaks[..5], &peaks[5..]].map(|half| half.iter().copied().max().unwrap_or(0));
    if slips > 0 || starts != finishes + aborts {
        Err("not every start had its one end".into())
    } else if late > early + early / 100 {
        Err("memory grew".into())
    } else {
        Ok(())
    }
}
