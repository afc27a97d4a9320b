//! Properties of random trees. `GUMPTION_SEEDS=100000` tries more of them, and `GUMPTION_SEEDS=7..8` just one.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::LazyLock,
    time::Duration,
};

use gumption::{Agent, Behavior, Event, Kind, Node, Options, Place, SharedBlackboard, Status, Value};

use crate::{
    generate::{Amount, Key, Sample, Signal, Spec, Stream, TIMES},
    methods::task_name,
    model::{Claimed, Model},
    world::{Game, World, behavior, ms},
};

const TICKS: usize = 30;
pub(crate) const ENOUGH: u32 = 10_000_000;

/// The first seeds for which `check` panics, each with its message. It tries those below `count`, unless asked for others.
fn failures(count: u64, check: impl Fn(u64)) -> Vec<(u64, String)> {
    let asked = std::env::var("GUMPTION_SEEDS").unwrap_or(count.to_string());
    let (first, end) = asked.split_once("..").unwrap_or(("0", &asked));
    let failure = |seed| {
        let panic = catch_unwind(AssertUnwindSafe(|| check(seed))).err()?;
        Some((seed, panic.downcast_ref::<String>().cloned().unwrap_or_default()))
    };
    (first.parse().unwrap()..end.parse().unwrap()).filter_map(failure).take(20).collect()
}

#[cfg(feature = "save")]
pub(crate) fn for_seeds(count: u64, check: impl Fn(u64)) {
    let seeds: Vec<_> = failures(count, check).into_iter().map(|(seed, _)| seed).collect();
    assert!(seeds.is_empty(), "the seeds {seeds:?} fail");
}

/// Calls `check` with each seed and its tree. Of the trees that fail, it shows the smallest.
pub(crate) fn for_samples(count: u64, check: impl Fn(u64, &Sample)) {
    let failures = failures(count, |seed| check(seed, &Sample::new(seed)));
    if let Some((seed, message)) = failures.iter().min_by_key(|&&(seed, _)| Sample::new(seed).specs.len()) {
        let (seeds, text) = (failures.iter().map(|(seed, _)| seed).collect::<Vec<_>>(), Sample::new(*seed).text());
        panic!("the seeds {seeds:?} fail, of which {seed} has the smallest tree:\n{text}{message}");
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

/// What other agents on the blackboard try to claim.
const RIVALS: [(Claimed, &str); 4] = [
    (("post", None), "claim post"),
    (("cover", Some(1)), "claim cover of=1"),
    (("attack", None), "claim attack slots=2"),
    (("attack", None), "claim attack slots=2"),
];

/// A signal, with a value if it needs one.
pub(crate) fn any_signal(stream: &mut Stream) -> (Signal, Option<i64>) {
    let value = Some(stream.below(3) as i64);
    stream.pick(&[(Signal::Hit, value), (Signal::Hit, value), (Signal::Call, value), (Signal::Call, None)])
}

pub(crate) fn send(agent: &mut Agent<Game>, (signal, value): (Signal, Option<i64>)) {
    agent.signal_with(&signal.to_string(), value.map(Value::from));
}

/// Ticks agents beside the model, after `before_tick`.
pub(crate) fn assert_agrees_with_model(
    seed: u64,
    sample: &Sample,
    budgets: &[u32],
    mut before_tick: impl FnMut(&mut Behavior<Game>),
) {
    static RIVAL_BEHAVIORS: LazyLock<[Behavior<Game>; 4]> =
        LazyLock::new(|| RIVALS.map(|(_, claim)| behavior(&format!("tree main\n {claim}\n  running"))));
    let (mut behavior, mut stream) = (behavior(&sample.text()), Stream(!seed));
    let (mut model, mut rival_holds) = (Model::new(sample, World::seeded(seed), seed), [false; 4]);
    let start = |&budget| {
        let (mut agent, mut rivals) = (behavior.spawn_seeded(seed), RIVAL_BEHAVIORS.each_ref().map(Behavior::spawn));
        let board = SharedBlackboard::new();
        rivals.iter_mut().chain([&mut agent]).for_each(|agent| agent.share(&board));
        (budget, agent, World::seeded(seed), rivals)
    };
    let mut runs: Vec<_> = budgets.iter().map(start).collect();
    for tick in 0..TICKS {
        // The model does not know which of its copies a node's reset would reach.
        let node = Some(stream.below(sample.specs.len() as u64) as usize)
            .filter(|&index| sample.has_label(index) && !sample.has_recursion() && !stream.one_in(6));
        let reset = stream.one_in(10).then_some(node);
        let (dt, k) = (frame_time(&mut stream), stream.one_in(4).then(|| stream.below(3) as i64));
        let signals: Vec<_> = (0..stream.pick(&[0, 0, 0, 0, 0, 0, 1, 2])).map(|_| any_signal(&mut stream)).collect();
        let (d, rival) = (stream.one_in(5).then(|| duration_or_none(&mut stream)), stream.below(4) as usize);

        // One rival lets go of its place, or tries for it.
        let (place, lets_go) = (RIVALS[rival].0, rival_holds[rival]);
        let holders = model.claimed_by_others.iter().filter(|&&other| other == place).count();
        let slots = RIVALS.iter().filter(|other| other.0 == place).count();
        rival_holds[rival] = !lets_go && holders + usize::from(model.has_claimed(place)) < slots;
        model.claimed_by_others = (0..4).filter(|&rival| rival_holds[rival]).map(|rival| RIVALS[rival].0).collect();

        reset.into_iter().for_each(|node| model.reset(node));
        k.into_iter().for_each(|k| *model.entry_key(Key::K) = Some(k));
        d.into_iter().for_each(|d| *model.entry_key(Key::D) = d.map(|d| d.as_millis() as i64));
        signals.iter().for_each(|&(signal, value)| model.signal(signal, value));
        let (status, keys) = (model.tick(dt), [Key::K, Key::P, Key::Own].map(|key| *model.entry_key(key)));
        let mut states = model.open_states(0);
        states.sort();
        let expected = (status, model.world.take_log(), model.active(0), keys, std::mem::take(&mut model.has_fault));
        let expected = (expected, states, model.waiting_signals());
        let soonest =
            Some(model.soonest_timer()).filter(|&time| time < u64::MAX).map_or(Duration::MAX, Duration::from_nanos);
        before_tick(&mut behavior);
        for (budget, agent, world, rivals) in &mut runs {
            match lets_go {
                true => rivals[rival].reset(world),
                false => assert_eq!(
                    rivals[rival].tick(dt, world) == Status::Running,
                    rival_holds[rival],
                    "tick {tick}, {place:?}"
                ),
            }
            match reset {
                Some(Some(index)) => reset_node(agent, world, index),
                Some(None) => agent.reset(world),
                None => {}
            }
            k.into_iter().for_each(|k| agent.blackboard().set("k", k).unwrap());
            d.into_iter().for_each(|d| set_duration(agent, d));
            signals.iter().for_each(|&signal| send(agent, signal));
            let status = settle(agent, world, dt, *budget);
            let keys = ["k", "p", "_own"].map(|key| agent.blackboard().get(key));
            let found = (status, world.take_log(), active_actions(agent.active()), keys, agent.take_fault().is_some());
            let mut states: Vec<_> = agent.activity().states().map(String::from).collect();
            states.sort();
            let waiting = agent
                .activity()
                .waiting_signals()
                .map(|(name, value)| (name.into(), value.and_then(Value::as_number).map(|value| value as i64)));
            assert_eq!(
                (found, states, waiting.collect()),
                expected,
                "tick {tick}, budget {budget}, reset {reset:?}, {signals:?}"
            );
            // It is zero as well after a yield, or with a signal to hear.
            let due = agent.activity().next_due();
            assert!(due == soonest || due.is_zero(), "tick {tick}: due in {due:?}, not {soonest:?}");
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
            7 | 10 => send(&mut agent, any_signal(&mut stream)),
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
