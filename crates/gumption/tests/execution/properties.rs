//! Properties of random trees. `GUMPTION_SEEDS=100000` tries more of them.

use std::time::Duration;

use gumption::{Agent, Behavior, Event, Kind, Node, Options, Place, Status};

use crate::{
    generate::{Amount, Key, Sample, Spec, Stream, TIMES},
    methods::task_name,
    model::Model,
    world::{Game, World, behavior, ms},
};

const TICKS: usize = 30;
pub(crate) const ENOUGH: u32 = 10_000_000;

/// Calls `check` with each seed and its tree, and prints the tree that fails.
pub(crate) fn for_samples(count: u64, check: impl Fn(u64, &Sample)) {
    struct Culprit<'a>(u64, &'a Sample);

    impl Drop for Culprit<'_> {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("seed {}:\n{}", self.0, self.1.text());
            }
        }
    }

    for seed in 0..std::env::var("GUMPTION_SEEDS").map_or(count, |count| count.parse().unwrap()) {
        let sample = Sample::new(seed);
        let culprit = Culprit(seed, &sample);
        check(seed, culprit.1);
    }
}

pub(crate) fn frame_time(stream: &mut Stream) -> Duration {
    ms(stream.pick(&[0, 10, 50, 50, 100, 125, 1000]))
}

/// A value for the key `d`.
pub(crate) fn duration_or_none(stream: &mut Stream) -> Option<Duration> {
    TIMES.get(stream.below(TIMES.len() as u64 + 1) as usize).copied().map(ms)
}

pub(crate) fn set_duration(agent: &mut Agent<Game>, value: Option<Duration>) {
    match value {
        Some(value) => agent.blackboard().set("d", value).unwrap(),
        None => agent.blackboard().clear("d").unwrap(),
    }
}

fn reset_node(agent: &mut Agent<Game>, world: &mut World, index: usize) {
    if let Some(node) = agent.behavior().tree().find(&format!("n{index}")).map(Node::id) {
        agent.reset_node(node, world);
    }
}

/// Ticks within `budget`, then goes on with no time until the tick is decided.
fn settle(agent: &mut Agent<Game>, world: &mut World, mut dt: Duration, budget: u32) -> Status {
    loop {
        let before = world.log.len();
        let status = agent.tick_with(std::mem::take(&mut dt), world, Options::new().budget(budget));
        // A reset ignores the budget.
        let counted = world.log[before..].iter().take_while(|call| !call.ends_with('X')).count();
        assert!(counted <= budget as usize, "{:?} is more than {budget} steps", &world.log[before..]);
        if !agent.is_suspended() {
            return status;
        }
        assert_eq!(status, Status::Running);
    }
}

pub(crate) fn active_actions<'a>(active: impl Iterator<Item = Place<'a>>) -> Vec<String> {
    active.map(Place::node).filter(|node| node.kind() == Kind::Action).map(|node| task_name(node).to_owned()).collect()
}

/// Ticks agents beside the model, after `before_tick`.
pub(crate) fn assert_agrees_with_model(
    seed: u64,
    sample: &Sample,
    budgets: &[u32],
    mut before_tick: impl FnMut(&mut Behavior<Game>),
) {
    let (mut behavior, mut stream) = (behavior(&sample.text()), Stream(!seed));
    let mut model = Model::new(sample, World::seeded(seed), seed);
    let mut runs: Vec<_> =
        budgets.iter().map(|&budget| (budget, behavior.spawn_seeded(seed), World::seeded(seed))).collect();
    for tick in 0..TICKS {
        // The model does not know which of its copies a node's reset would reach.
        let reset = stream
            .one_in(10)
            .then(|| if sample.has_recursion() { 0 } else { stream.below(sample.specs.len() as u64) as usize });
        let (dt, signals, k) =
            (frame_time(&mut stream), stream.one_in(5), stream.one_in(4).then(|| stream.below(3) as i64));
        let d = stream.one_in(5).then(|| duration_or_none(&mut stream));
        reset.into_iter().for_each(|index| model.reset(index));
        k.into_iter().for_each(|k| *model.entry_key(Key::K) = Some(k));
        d.into_iter().for_each(|d| *model.entry_key(Key::D) = d.map(|d| d.as_millis() as i64));
        if signals {
            model.signal();
        }
        let (status, keys) = (model.tick(dt), [Key::K, Key::P, Key::Own].map(|key| *model.entry_key(key)));
        let expected = (status, model.world.take_log(), model.active(0), keys, std::mem::take(&mut model.has_fault));
        before_tick(&mut behavior);
        for (budget, agent, world) in &mut runs {
            reset.into_iter().for_each(|index| reset_node(agent, world, index));
            k.into_iter().for_each(|k| agent.blackboard().set("k", k).unwrap());
            d.into_iter().for_each(|d| set_duration(agent, d));
            if signals {
                agent.signal("hit");
            }
            let status = settle(agent, world, dt, *budget);
            let keys = ["k", "p", "_own"].map(|key| agent.blackboard().get(key));
            let found = (status, world.take_log(), active_actions(agent.active()), keys, agent.take_fault().is_some());
            assert_eq!(found, expected, "tick {tick}, budget {budget}, reset {reset:?}, signal {signals}");
        }
    }
}

#[test]
fn the_engine_agrees_with_the_model_at_any_budget() {
    for_samples(1500, |seed, sample| assert_agrees_with_model(seed, sample, &[ENOUGH, 1, 2 + seed as u32 % 8], |_| {}));
}

/// Ticks with tiny budgets among resets, clones and `meddle`. The world itself refuses an abort of what is not running.
pub(crate) fn assert_every_start_ends(
    seed: u64,
    sample: &Sample,
    mut meddle: impl FnMut(&mut Behavior<Game>, &mut Stream),
) {
    let (mut behavior, mut stream) = (behavior(&sample.text()), Stream(!seed));
    let (mut agent, mut world) = (behavior.spawn_seeded(seed), World::seeded(seed));
    for _ in 0..5 * TICKS {
        match stream.below(40) {
            0 => {
                agent.reset(&mut world);
                assert!(world.live.is_empty() && world.open.is_empty() && !agent.is_suspended());
            }
            1..6 => reset_node(&mut agent, &mut world, stream.below(sample.specs.len() as u64) as usize),
            6 => agent = agent.clone(),
            7 => _ = agent.signal("hit"),
            8 | 9 => meddle(&mut behavior, &mut stream),
            _ => {
                _ = agent.tick_with(
                    frame_time(&mut stream),
                    &mut world,
                    Options::new().budget(stream.pick(&[0, 1, 1, 2, 3, 5, 50])),
                )
            }
        }
        let mut active = active_actions(agent.active());
        active.sort();
        assert_eq!(active, world.live);
    }
    agent.despawn(&mut world);
    assert_eq!((world.live, world.open), (vec![], vec![]));
}

#[test]
fn every_start_has_one_end_however_ticks_are_interrupted() {
    for_samples(1500, |seed, sample| assert_every_start_ends(seed, sample, |_, _| {}));
}

/// A traced agent never takes the fast path, so this also holds that path to the general machine, step for step.
#[test]
fn a_trace_changes_nothing() {
    for_samples(1000, |seed, sample| {
        let (mut plain, mut world) = (behavior(&sample.text()).spawn_seeded(seed), World::seeded(seed));
        let (mut traced, mut twin) = (plain.clone(), world.clone());
        let mut stream = Stream(!seed);
        for _ in 0..2 * TICKS {
            let (dt, options) = (frame_time(&mut stream), Options::new().budget(1 + stream.below(12) as u32));
            let expected = traced.tick_with(dt, &mut twin, options.trace(|_: Event<'_>| {}));
            assert_eq!(plain.tick_with(dt, &mut world, options), expected);
            assert_eq!((plain.is_suspended(), world.take_log()), (traced.is_suspended(), twin.take_log()));
        }
    });
}

#[test]
fn the_default_budget_is_enough_without_loops() {
    for_samples(1500, |seed, sample| {
        let (mut agent, mut world) = (behavior(&sample.text()).spawn_seeded(seed), World::seeded(seed));
        let mut stream = Stream(!seed);
        for _ in (0..TICKS).filter(|_| !sample.has_loop()) {
            agent.tick(frame_time(&mut stream), &mut world);
            assert!(!agent.is_suspended());
        }
    });
}

#[test]
fn a_chain_of_waits_ends_at_the_same_time_however_frames_are_cut() {
    for seed in 0..500 {
        let mut stream = Stream(seed);
        let mut sample = Sample::default();
        let total = timed_chain(&mut sample, &mut stream, 0);
        let behavior = behavior(&sample.text());
        for longest_frame in [7, 100, 5000] {
            let (mut agent, mut world, mut clock) = (behavior.spawn(), World::default(), 0);
            loop {
                let dt = stream.below(longest_frame);
                clock += dt;
                let status = settle(&mut agent, &mut world, ms(dt), stream.pick(&[1, 3, ENOUGH]));
                assert_eq!(status != Status::Running, clock >= total, "at {clock} of {total} ms:\n{}", sample.text());
                if clock >= total {
                    break;
                }
            }
        }
    }
}

/// Adds waits under nodes that pass time on, and returns how long they take together.
fn timed_chain(sample: &mut Sample, stream: &mut Stream, depth: u64) -> u64 {
    use crate::generate::Style::Memory;

    let time = stream.below(200);
    let (spec, count) = match stream.below(6) {
        _ if stream.below(4) < depth => (Spec::Wait { shortest: Amount::Fixed(time), spread: 0, tick_end: false }, 0),
        0 => (Spec::Parallel { style: Memory, success: Some(2) }, 2),
        1 => (Spec::Repeat { count: Some(Amount::Fixed(3)), until: None, last_result: false }, 1),
        2 => (Spec::Timeout { limit: Amount::Fixed(time), tick_end: false }, 1),
        _ => (Spec::Chain { sequence: true, style: Memory, shuffle: false }, 3),
    };
    let (succeeds, id) = (sample.add(Spec::Force(true)), sample.add(spec.clone()));
    sample.children[succeeds].push(id);
    let mut times = Vec::new();
    for _ in 0..count {
        sample.children[id].push(sample.specs.len());
        times.push(timed_chain(sample, stream, depth + 1));
    }
    match spec {
        Spec::Wait { .. } => time,
        Spec::Parallel { .. } => times[0].max(times[1]),
        Spec::Repeat { .. } => 3 * times[0],
        Spec::Timeout { .. } => times[0].min(time),
        _ => times.iter().sum(),
    }
}
