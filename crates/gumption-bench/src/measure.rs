//! Times the engines, and counts what they allocate.

use std::{
    alloc::System,
    time::{Duration, Instant},
};

use cpu_time::ProcessTime;
use gumption::Crowd;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::{
    engines::{Population, gumption as ours},
    workload::{AGENTS, Body, FRAMES, Workload},
};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// One engine on one workload. All but the checksum are for one agent, or one agent's tick.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub engine: &'static str,
    pub workload: String,
    pub ns: f64,
    pub bytes: f64,
    pub allocs: f64,
    pub checksum: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Clock {
    Cpu,
    Wall,
}

impl Clock {
    fn time(self, work: impl FnOnce()) -> Duration {
        let (cpu, wall) = (ProcessTime::now(), Instant::now());
        work();
        match self {
            Self::Cpu => cpu.elapsed(),
            Self::Wall => wall.elapsed(),
        }
    }
}

/// A way to get a [`Row`].
pub(crate) struct Benchmark {
    pub engine: &'static str,
    pub workload: String,
    pub run: Box<dyn Fn() -> Option<Figures>>,
}

/// `ns`, `bytes`, `allocs` and `checksum`.
pub(crate) type Figures = (f64, f64, f64, u32);

/// The best of `rounds` for each trial. Trials take turns, so that a noisy spell hits them all alike.
pub(crate) fn best_of(rounds: u32, trials: &[Benchmark]) -> Result<Vec<Row>, String> {
    let mut rows: Vec<Option<Row>> = vec![None; trials.len()];
    for (trial, index) in (0..rounds).flat_map(|_| trials.iter().zip(0..)) {
        let Some((ns, bytes, allocs, checksum)) = (trial.run)() else { continue };
        let row = rows[index].get_or_insert(Row {
            engine: trial.engine,
            workload: trial.workload.clone(),
            ns,
            bytes,
            allocs,
            checksum,
        });
        if row.checksum != checksum {
            return Err(format!("{} on {} gave two different checksums", row.engine, row.workload));
        }
        row.ns = row.ns.min(ns);
    }
    Ok(rows.into_iter().flatten().collect())
}

/// Spawns agents and runs them. Bytes are all that spawning left allocated, less the game's own data.
pub(crate) fn ticks(
    agents: u32,
    frames: u32,
    clock: Clock,
    spawn: impl FnOnce() -> Option<Box<dyn Population>>,
) -> Option<Figures> {
    let (population, bytes, _) = counted(spawn);
    let mut population = population?;
    let (time, _, allocs) = counted(|| clock.time(|| (0..frames).for_each(|frame| population.frame(frame))));
    let ticks = f64::from(agents) * f64::from(frames);
    let bytes = bytes / f64::from(agents) - size_of::<Body>() as f64;
    Some((time.as_nanos() as f64 / ticks, bytes, allocs / ticks, population.checksum()))
}

/// Spawns into a reserved crowd. The figures are for one spawn.
pub(crate) fn spawns() -> Figures {
    let mut crowd = Crowd::new(&ours::behavior(Workload::Soldier.text()));
    crowd.reserve(AGENTS as usize);
    let (time, bytes, allocs) =
        counted(|| Clock::Cpu.time(|| (0..AGENTS).for_each(|id| _ = crowd.spawn(Body::new(id)))));
    let each = f64::from(AGENTS);
    (time.as_nanos() as f64 / each, bytes / each, allocs / each, crowd.len() as u32)
}

/// Loads a file and builds its tree. The figures are for one node.
pub(crate) fn load(file: impl AsRef<[u8]>) -> Figures {
    let mut behavior = None;
    let (time, bytes, allocs) = counted(|| Clock::Cpu.time(|| behavior = Some(ours::behavior(&file))));
    let count = behavior.map_or(0, |behavior| behavior.tree().nodes().count()) as u32;
    (time.as_nanos() as f64 / f64::from(count), bytes / f64::from(count), allocs / f64::from(count), count)
}

pub(crate) fn bytes_in_use() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// The bytes and the allocations so far, whether freed or not.
pub(crate) fn allocated() -> [usize; 2] {
    let stats = ALLOCATOR.stats();
    [stats.bytes_allocated, stats.allocations + stats.reallocations]
}

/// The result of `work`, the bytes that it left allocated, and the number of its allocations.
fn counted<T>(work: impl FnOnce() -> T) -> (T, f64, f64) {
    let region = Region::new(ALLOCATOR);
    let result = work();
    let change = region.change();
    (
        result,
        change.bytes_allocated as f64 - change.bytes_deallocated as f64,
        (change.allocations + change.reallocations) as f64,
    )
}

const MILLION: u32 = 1_000_000;

/// Enough frames at a million agents to cover every phase of their jobs.
const MILLION_FRAMES: u32 = FRAMES / 5;

pub(crate) fn million(workload: Workload) -> Option<Figures> {
    ticks(MILLION, MILLION_FRAMES, Clock::Cpu, || Some(ours::crowd(workload, MILLION, false)))
}

pub(crate) fn million_dozing() -> Option<Figures> {
    ticks(MILLION, MILLION_FRAMES, Clock::Cpu, || Some(ours::dozing(MILLION)))
}

pub(crate) fn million_on(workload: Workload, threads: usize) -> Option<Figures> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?;
    pool.install(|| ticks(MILLION, MILLION_FRAMES, Clock::Wall, || Some(ours::crowd(workload, MILLION, true))))
}
