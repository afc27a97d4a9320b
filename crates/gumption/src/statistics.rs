//! Counts what each node does over many ticks.

use alloc::{collections::BTreeSet, vec::Vec};
use core::time::Duration;

use gumption_nodes::{Kind, Status, utility::Choice};
use gumption_script::diagnostic::NodeId;

use crate::{
    matching::pair_nodes,
    note::{Call, Detail, Note},
    place::Place,
    program::Program,
    state::{Activity, Mark},
    trace::{Event, EventKind, Trace},
    tree::{Node, Tree},
};

/// A [`Trace`] that counts visits, results and time for each node, and how utility options fare.
///
/// It can follow many agents of one behavior. It starts afresh when it meets another tree, unless it was made to
/// count [through reloads](Self::through_reloads).
///
/// ```
/// # use gumption::*;
/// # use std::time::Duration;
/// let tree = Tree::parse("tree main\n  selector\n    wait 1s\n    running @spare")?;
/// let (mut agent, mut statistics) = (Behavior::<Plain<()>>::new(&tree)?.spawn(), Statistics::new());
/// for _ in 0..8 {
///     agent.tick_with(Duration::from_millis(250), &mut (), Options::new().trace(&mut statistics));
/// }
/// assert_eq!(statistics.node(tree.main().root().id()).successes, 2);
/// assert_eq!(statistics.never_reached().map(|node| node.label()).collect::<Vec<_>>(), [Some("spare")]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Statistics {
    tree: Option<Tree>,
    follows_reloads: bool,
    /// By node. `None` for those that the entry cannot lead to.
    tallies: Vec<Option<Tally>>,
    ticks: u64,
    time: Duration,
    /// Counts the calls, and the ticks that were begun, so that nothing is counted twice in one.
    calls: u64,
    rounds: u64,
    is_in_call: bool,
    /// The address of the agent that was seen last, and how it was left. An older one may look like it after a sleep.
    last: Option<(usize, Mark)>,
    /// The sites of each utility node and its option that the agent being ticked has chosen.
    choices: BTreeSet<(u32, u32)>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    counts: NodeStatistics,
    /// Of a utility node, those of all its options.
    wins: u64,
    visited_in: u64,
    timed_in: u64,
    won_in: u64,
}

/// What one node did, at all the places where `run` has put it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NodeStatistics {
    /// The ticks in which it was tried or was running.
    pub visits: u64,
    /// How often it succeeded.
    pub successes: u64,
    /// How often it failed.
    pub failures: u64,
    /// How often it was aborted. Only an action, a `wait` and a `running` are, and a state that a line cuts short.
    pub aborts: u64,
    /// How many faults it had.
    pub faults: u64,
    /// The game time for which it was left running, from one tick to the next.
    pub time: Duration,
    /// For an option or a state, from 0 to 1: its part of the ticks in which its parent had a choice or was in a state.
    pub share: Option<f64>,
    /// For an option: how often it took over from another. For a state: how often it was entered.
    pub switches: u64,
    /// The same for each minute of all the game time.
    pub switches_a_minute: f64,
}

impl Statistics {
    /// Nothing counted yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`new`](Self::new), but at a reload each node that is still there keeps its counts.
    pub fn through_reloads() -> Self {
        Self { follows_reloads: true, ..Self::default() }
    }

    /// The tree that the counts are about, once there has been a tick.
    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_ref()
    }

    /// The ticks of all agents together. One that is suspended counts once, when it is decided.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The game time of all agents together.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The counts of a node of [`tree`](Self::tree).
    pub fn node(&self, id: NodeId) -> NodeStatistics {
        let (Some(tree), Some(tally)) = (&self.tree, self.tally(id)) else { return NodeStatistics::default() };
        let Some(utility) = tree.node(id).parent().filter(|_| is_alternative(tree.node(id))) else {
            return tally.counts;
        };
        let all = self.tally(utility.id()).map_or(0, |tally| tally.wins);
        let ratio = |count: u64, whole: f64| if whole > 0.0 { count as f64 / whole } else { 0.0 };
        NodeStatistics {
            share: Some(ratio(tally.wins, all as f64)),
            switches_a_minute: ratio(tally.counts.switches, self.time.as_secs_f64() / 60.0),
            ..tally.counts
        }
    }

    /// The top of each branch that was never visited, in document order. An option that never won is one.
    pub fn never_reached(&self) -> impl Iterator<Item = Node<'_>> {
        let is_unvisited = |node: Node<'_>| self.tally(node.id()).is_some_and(|tally| tally.counts.visits == 0);
        let nodes = self.tree.iter().flat_map(Tree::subtrees).flat_map(|subtree| subtree.root().descendants());
        // The `run` that leads to a subtree stands for its root.
        nodes.filter(move |&node| is_unvisited(node) && node.parent().is_some_and(|parent| !is_unvisited(parent)))
    }

    fn tally(&self, id: NodeId) -> Option<&Tally> {
        self.tallies.get(id.index())?.as_ref()
    }

    fn at(&mut self, place: Place<'_>) -> &mut Tally {
        self.tallies[place.node().id().index()].get_or_insert_default()
    }

    fn take_up(&mut self, program: &Program) {
        let mut tallies = alloc::vec![None; program.tree.data().nodes.len()];
        for site in &program.sites {
            tallies[site.node.index()] = Some(Tally::default());
        }
        match self.tree.as_ref().filter(|_| self.follows_reloads) {
            Some(tree) => pair_nodes(tree, &program.tree).into_iter().for_each(|(old, new)| {
                tallies[new.index()] = tallies[new.index()].map(|fresh| self.tally(old).copied().unwrap_or(fresh));
            }),
            None => *self = Self { follows_reloads: self.follows_reloads, ..Self::default() },
        }
        (self.tree, self.tallies, self.last) = (Some(program.tree.clone()), tallies, None);
    }

    fn before(&mut self, agent: Activity<'_>, call: Call) {
        if !self.tree.as_ref().is_some_and(|tree| tree.is_clone_of(&agent.program.tree)) {
            self.take_up(agent.program);
        }
        let mark = agent.mark();
        let last = self.last.filter(|&(at, last)| at == address(agent) && mark.follows(last)).map(|(_, last)| last);
        (self.calls, self.is_in_call) = (self.calls + 1, true);
        if !agent.is_suspended() || last.is_none() {
            self.rounds += 1;
            let choice =
                |(site, state): (u32, Choice)| Some((site, agent.program.children(site).nth(state.present()?)?));
            self.choices = agent.node_states().filter_map(choice).collect();
        }
        // A crowd moves its sleepers' clocks on without ticking them.
        let end = if let Call::Tick { now, .. } = call { now.clock } else { mark.clock };
        let (dt, call) = (Duration::from_nanos(end - last.unwrap_or(mark).clock), self.calls);
        self.time = self.time.saturating_add(dt);
        for place in running(agent) {
            let tally = self.at(place);
            if core::mem::replace(&mut tally.timed_in, call) != call {
                tally.counts.time = tally.counts.time.saturating_add(dt);
            }
        }
    }

    fn after(&mut self, agent: Activity<'_>, is_tick: bool) {
        (self.last, self.is_in_call) = (Some((address(agent), agent.mark())), false);
        if is_tick && !agent.is_suspended() {
            self.ticks += 1;
            for place in running(agent) {
                self.visit(place);
                self.win(place);
            }
        }
    }

    fn visit(&mut self, place: Place<'_>) {
        let round = self.rounds;
        let tally = self.at(place);
        tally.counts.visits += u64::from(core::mem::replace(&mut tally.visited_in, round) != round);
    }

    /// If the node is an option, it is running or has succeeded. If it is a state, it is running.
    fn win(&mut self, place: Place<'_>) {
        let Some(utility) = place.parent().filter(|_| is_alternative(place.node())) else { return };
        let choice = (utility.site, place.site);
        let replaced = self.choices.range((utility.site, 0)..=(utility.site, u32::MAX)).next().copied();
        let is_switch = place.node().kind() == Kind::Option
            && self.choices.insert(choice)
            && replaced.is_some_and(|other| self.choices.remove(&other));
        let (round, tally) = (self.rounds, self.at(place));
        let wins = u64::from(core::mem::replace(&mut tally.won_in, round) != round);
        tally.wins += wins;
        tally.counts.switches += u64::from(is_switch);
        self.at(utility).wins += wins;
    }
}

fn is_planned(program: &Program, site: u32) -> bool {
    program.planners.iter().any(|&planner| (planner + 1..program.site(planner).end).contains(&site))
}

fn address(agent: Activity<'_>) -> usize {
    core::ptr::from_ref(agent.core).addr()
}

/// The running leaves and all that is above them.
fn running(agent: Activity<'_>) -> impl Iterator<Item = Place<'_>> {
    let leaves = agent.live_leaves().map(move |(locus, _)| Place { program: agent.program, site: locus.site });
    leaves.flat_map(|leaf| core::iter::successors(Some(leaf), |place| place.parent()))
}

impl Trace for &mut Statistics {
    const TAKES_NOTES: bool = true;

    fn event(&mut self, Event { place, kind }: Event<'_>) {
        if !self.is_in_call || !self.tree.as_ref().is_some_and(|tree| tree.is_clone_of(&place.program.tree)) {
            return;
        }
        let status = match kind {
            EventKind::Tested { status, .. }
            | EventKind::Did { status, .. }
            | EventKind::Ticked { status, .. }
            | EventKind::Finished(status) => status,
            EventKind::Scored(_) => return self.visit(place),
            // A state with no branch is its own leaf, and then `Left` follows.
            EventKind::Aborted { by: Some(by) }
                if (place.node().kind(), by.node().kind()) == (Kind::State, Kind::To) =>
            {
                return;
            }
            EventKind::Aborted { .. } => return self.at(place).counts.aborts += 1,
            EventKind::Left => {
                self.visit(place);
                return self.at(place).counts.aborts += 1;
            }
            EventKind::Fault(_) => return self.at(place).counts.faults += 1,
            EventKind::Entered => {
                self.at(place).counts.switches += 1;
                Status::Running
            }
            EventKind::Began | EventKind::Skipped | EventKind::Yielded | EventKind::Chosen(_) => Status::Running,
            _ => return,
        };
        if status == Status::Running || is_planned(place.program, place.site) {
            // What is aborted later in this tick will not report that it was visited, nor will what a planner gives up.
            core::iter::successors(place.parent(), |place| place.parent()).for_each(|place| self.visit(place));
        }
        self.visit(place);
        if status == Status::Success {
            self.at(place).counts.successes += 1;
            if place.node().kind() == Kind::Option {
                self.win(place);
            }
        } else if status == Status::Failure {
            self.at(place).counts.failures += 1;
        }
    }

    fn note(&mut self, note: Note<'_>) {
        match note.0 {
            Detail::Before { agent, call } => self.before(agent, call),
            Detail::After { agent, status } => self.after(agent, status.is_some()),
            _ => {}
        }
    }
}

impl core::fmt::Debug for Statistics {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Statistics").field("ticks", &self.ticks).field("time", &self.time).finish_non_exhaustive()
    }
}

fn is_alternative(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Option | Kind::State)
}
