//! Runs many agents with stand-ins, and measures them.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Duration, Instant},
};

use gumption::{
    __private::Census, Behavior, Crowd, EntityId, Kind, Node, NodeId, Options, Plain, SharedBlackboard, Tree, Value,
};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::{
    census::CrowdStatistics,
    datum::{self, Datum},
    error::{Error, Result},
    show::names,
    signal::TimedSignal,
    stand_ins::StandInContext,
};

/// The system hands out more memory than it has and kills the program later, so asking it is not enough.
const MOST_BYTES: u64 = 4_000_000_000;

/// What a shared blackboard is taken to need.
const BOARD_BYTES: u64 = 1000;

/// A signal to a squad is one for each member, so one squad of a million would take hours.
const USUAL_SQUAD: u64 = 100;

pub(crate) struct CrowdRun<'a> {
    pub agents: u64,
    /// How many share each blackboard.
    pub squad: Option<u64>,
    /// One for each core, if not given.
    pub threads: Option<u16>,
    pub ticks: u64,
    pub dt: Duration,
    pub seed: u64,
    pub budget: u32,
    /// What every agent's keys start as.
    pub keys: &'a [(String, Datum)],
    /// Every agent gets them.
    pub signals: &'a [TimedSignal],
    /// Whether to look at every agent after every tick.
    pub stats: bool,
}

/// The result of a [`CrowdRun`]. The counts of agents are from after the last tick.
#[derive(Serialize)]
pub(crate) struct Measurements {
    pub agents: u64,
    /// How many share each blackboard, if any do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub squad: Option<u64>,
    pub ticks: u64,
    pub threads: usize,
    pub seconds: f64,
    pub agent_ticks_per_second: f64,
    pub bytes_per_agent: f64,
    /// The agents in each action and wait.
    pub active: BTreeMap<String, u64>,
    /// The agents in none.
    pub idle: u64,
    pub suspended: u64,
    /// The agents in each state.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub states: BTreeMap<String, u64>,
    /// The agents that had each fault.
    pub faults: BTreeMap<String, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statistics: Option<CrowdStatistics>,
}

impl CrowdRun<'_> {
    pub(crate) fn run(&self, behavior: &Behavior<Plain<StandInContext>>) -> Result<Measurements> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build()
            .map_err(|error| Error::new(format!("cannot start the threads: {error}")))?;
        let squad = self.squad.or(works_in_squads(behavior.tree()).then_some(USUAL_SQUAD));
        let squad = squad.map(|squad| squad.min(self.agents)).filter(|&squad| squad > 1);
        let mut crowd = self.spawn(behavior, squad)?;

        // It draws on standard error, and only if that is a terminal.
        let progress = ProgressBar::new(self.ticks).with_style(
            ProgressStyle::with_template("{bar:40.cyan/blue} tick {human_pos} of {human_len}, {eta} left")
                .expect("the template is valid"),
        );
        let (model, mut time) = (behavior.spawn_seeded(0), Duration::ZERO);
        let mut census = self.stats.then(|| Census::new(model.activity()));
        pool.install(|| {
            for tick in 0..self.ticks {
                let start = Instant::now();
                let signals: Vec<_> = self.signals.iter().filter(|signal| signal.tick == tick).collect();
                crowd.par_tick(self.dt, |agent, ()| {
                    signals.iter().for_each(|signal| _ = agent.signal_with(&signal.name, signal.value.clone()));
                    let mut now = StandInContext { seed: self.seed_of(agent.handle().index()), tick };
                    agent.tick_with(&mut now, Options::new().budget(self.budget));
                });
                time += start.elapsed();
                if let Some(census) = &mut census {
                    let clock = self.dt.saturating_mul((tick + 1).try_into().unwrap_or(u32::MAX));
                    census.observe(crowd.iter().map(|(_, activity, ())| activity), clock);
                }
                progress.inc(1);
            }
        });
        let seconds = time.as_secs_f64().max(1e-9);
        progress.finish_and_clear();

        Ok(Measurements {
            agents: self.agents,
            squad,
            ticks: self.ticks,
            threads: pool.current_num_threads(),
            seconds,
            agent_ticks_per_second: self.agents as f64 * self.ticks as f64 / seconds,
            bytes_per_agent: crowd.heap_bytes() as f64 / self.agents as f64,
            active: count_active(&crowd),
            idle: crowd.iter().filter(|(_, activity, ())| activity.active().next().is_none()).count() as u64,
            suspended: crowd.iter().filter(|(_, activity, ())| activity.is_suspended()).count() as u64,
            states: count_states(&crowd),
            faults: take_faults(&mut crowd),
            statistics: census
                .map(|census| CrowdStatistics::new(&census, behavior.tree(), |index| self.seed_of(index))),
        })
    }

    /// The stride is odd and large, so that crowds with nearby seeds have no agent in common.
    fn seed_of(&self, index: usize) -> u64 {
        self.seed.wrapping_add((index as u64).wrapping_mul(0xd134_2543_de82_ef95))
    }

    fn spawn(
        &self,
        behavior: &Behavior<Plain<StandInContext>>,
        squad: Option<u64>,
    ) -> Result<Crowd<Plain<StandInContext>>> {
        let each = bytes_per_agent(behavior) + squad.map_or(0, |squad| BOARD_BYTES / squad);
        let each = each + if self.stats { Census::BYTES_PER_AGENT as u64 } else { 0 };
        let bytes = self.agents.saturating_mul(each);
        let too_many = |limit: String| {
            Error::new(format!("{} agents of {each} bytes each would take more than {limit}", self.agents))
        };
        if bytes > MOST_BYTES {
            let error = too_many(format!("the memory limit of {} GB", MOST_BYTES / 1_000_000_000));
            return Err(error.help(format!("the most for this tree is {}", MOST_BYTES / each)));
        }
        Vec::<u8>::new().try_reserve_exact(bytes as usize).map_err(|_| too_many("the memory there is".into()))?;

        let mut crowd = Crowd::new(behavior);
        crowd.reserve(self.agents as usize);
        // The stand-ins' targets are the entities from 1 on.
        crowd.set_entities(|handle, ()| EntityId(handle.index() as u64 + 1));
        let mut board = SharedBlackboard::new();
        for index in 0..self.agents as usize {
            let handle = crowd.spawn_seeded(self.seed_of(index), ());
            if let Some(squad) = squad {
                if (index as u64).is_multiple_of(squad) {
                    board = SharedBlackboard::new();
                }
                crowd.share(handle, &board);
            }
            if !self.keys.is_empty()
                && let Some((mut agent, ())) = crowd.get_mut(handle)
            {
                datum::write_all(self.keys, &mut agent.blackboard())?;
            }
        }
        Ok(crowd)
    }
}

/// Whether the tree claims places, calls its squad or shares a cooldown.
fn works_in_squads(tree: &Tree) -> bool {
    let is_for_squad = |node: Node<'_>| match node.kind() {
        Kind::Claim => true,
        Kind::Send => node.setting("to").and_then(Value::as_text) == Some("squad"),
        Kind::Cooldown => node.setting("shared") == Some(&Value::Bool(true)),
        _ => false,
    };
    tree.nodes().any(is_for_squad)
}

/// What room for one more agent costs.
fn bytes_per_agent(behavior: &Behavior<Plain<StandInContext>>) -> u64 {
    let [one, two] = [1, 2].map(|agents| {
        let mut crowd = Crowd::<_>::new(behavior);
        crowd.reserve(agents);
        crowd.heap_bytes() as u64
    });
    two - one
}

fn count_active(crowd: &Crowd<Plain<StandInContext>>) -> BTreeMap<String, u64> {
    let tree = crowd.behavior().tree();
    let (mut rows, mut counts) = (BTreeMap::<String, usize>::new(), Vec::new());
    // Nodes of one name share a row, and an agent that is in two of them counts once.
    let mut row_of = BTreeMap::<NodeId, usize>::new();
    for (handle, activity, ()) in crowd.iter() {
        for id in activity.active().map(|place| place.node().id()) {
            let row = *row_of.entry(id).or_insert_with(|| {
                *rows.entry(names::active(tree.node(id))).or_insert_with(|| {
                    counts.push((0, None));
                    counts.len() - 1
                })
            });
            let (count, last_counted) = &mut counts[row];
            *count += u64::from(last_counted.replace(handle) != Some(handle));
        }
    }
    rows.into_iter().map(|(name, row)| (name, counts[row].0)).collect()
}

fn count_states(crowd: &Crowd<Plain<StandInContext>>) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::<&str, u64>::new();
    for (_, activity, ()) in crowd.iter() {
        for state in activity.states().collect::<BTreeSet<_>>() {
            *counts.entry(state).or_default() += 1;
        }
    }
    counts.into_iter().map(|(state, count)| (state.into(), count)).collect()
}

fn take_faults(crowd: &mut Crowd<Plain<StandInContext>>) -> BTreeMap<String, u64> {
    let mut faults = BTreeMap::new();
    crowd.tick(Duration::ZERO, |agent, ()| {
        while let Some(fault) = agent.take_fault() {
            *faults.entry(fault.to_string()).or_default() += 1;
        }
    });
    faults
}
