//! A replay does what the game's agent did, and tells where an edited tree would not.

use std::sync::Arc;

use gumption::{
    Activity, Behavior, Blackboard, Branch, Crowd, Event, EventKind, Explainer, Kind, Options, Output, Plain, Progress,
    Registry, Setting, SharedBlackboard, Status, Trace, Tree, Value,
    record::{Input, Recorder, Recording},
};

use crate::{
    generate::{Sample, Stream},
    properties::{any_signal, for_samples, frame_time, send},
    world::{Game, RECURSION_LIMIT, Run, SIGNAL_LIMIT, World, bind_missing, ms, registry},
};

fn logger(log: &mut Vec<String>) -> impl Trace {
    |event: Event<'_>| match event.kind {
        // These two would print the whole tree, and an object's type.
        EventKind::Fault(fault) => log.push(format!("{} {:?}", event.place, fault.kind())),
        EventKind::Offered(Value::Object(_)) => log.push(format!("{} offered an object", event.place)),
        kind => log.push(format!("{} {kind:?}", event.place)),
    }
}

fn state(agent: Activity<'_>) -> String {
    let keys = agent.keys().map(|(key, value)| match value {
        Some(Value::Object(_)) => format!("{key}=object"),
        _ => format!("{key}={value:?}"),
    });
    let (states, waiting) = (agent.states().collect::<Vec<_>>(), agent.waiting_signals().collect::<Vec<_>>());
    format!("{agent:?} {} {:?} {states:?} {waiting:?}", agent.is_suspended(), keys.collect::<Vec<_>>())
}

/// What one tick and the resets before it did, and why.
#[derive(Debug, PartialEq)]
struct Seen {
    status: Status,
    events: Vec<String>,
    state: String,
    why: String,
}

/// Runs a random tree among all that a game can do to an agent. With `has_gaps`, not all of that is recorded.
fn play(seed: u64, sample: &Sample, mut recorder: Recorder, has_gaps: bool) -> (Recording, Vec<Seen>) {
    let tree = Tree::parse(&sample.text()).unwrap();
    let mut tasks = registry(&tree);
    // Some instants write a key that the tree reads.
    for name in tree.nodes().filter(|node| node.kind() == Kind::Instant && node.name().starts_with('i')).step_by(2) {
        let name = name.name().to_owned();
        tasks
            .bind(&name.clone())
            .instant(move |world, board| board.set("k", world.log.len() as i64 % 3).map(|()| world.test(&name)));
    }
    let mut behavior = Behavior::builder(&tree)
        .registry(&tasks)
        .recursion_limit(RECURSION_LIMIT)
        .signal_limit(SIGNAL_LIMIT)
        .build()
        .unwrap();
    let (mut agent, mut world, mut stream) = (behavior.spawn_seeded(seed), World::seeded(seed), Stream(!seed));
    let (mut seen, mut events, mut explainer) = (Vec::new(), Vec::new(), Explainer::new());
    let (mut snapshot, mut sample) = ((agent.clone(), world.clone()), Sample::new(seed));
    while seen.len() < 40 {
        let options = Options::new().trace((&mut recorder, (&mut explainer, logger(&mut events))));
        match stream.below(50) {
            0 => agent.reset_with(None, &mut world, options),
            1 | 2 => {
                let node = agent.behavior().tree().find(&format!("n{}", stream.below(9))).map(|node| node.id());
                agent.reset_with(node, &mut world, options);
            }
            3..6 => send(&mut agent, any_signal(&mut stream)),
            6 | 7 => agent.wake(),
            8..12 => agent.blackboard().set("k", stream.below(3) as i64).unwrap(),
            12 => agent.blackboard().clear("e").unwrap(),
            13 if has_gaps => _ = agent.tick(frame_time(&mut stream), &mut world),
            14 if has_gaps => snapshot = (agent.clone(), world.clone()),
            15 if has_gaps => {
                (agent, world) = snapshot.clone();
                agent.catch_up(&mut world);
            }
            16 if has_gaps => {
                sample.edit(&mut stream);
                let tree = Tree::parse(&sample.text()).unwrap();
                let bind = |tasks: &mut _| {
                    bind_missing(tasks, &tree);
                    Ok(())
                };
                behavior.update(bind).unwrap();
                behavior.reload(&tree).unwrap();
                agent.catch_up(&mut world);
            }
            _ => {
                let options = options.budget(stream.pick(&[0, 1, 2, 3, 5, 500, 500, 500]));
                let status = agent.tick_with(frame_time(&mut stream), &mut world, options);
                let (events, why) = (std::mem::take(&mut events), explainer.why().to_string());
                seen.push(Seen { status, events, state: state(agent.activity()), why });
            }
        }
    }
    (Recording::from_bytes(recorder.recording().unwrap().as_bytes()).unwrap(), seen)
}

#[test]
fn a_replay_matches_its_recording_event_for_event() {
    for_samples(400, |seed, sample| {
        let (recording, seen) = play(seed, sample, Recorder::new(), seed % 2 == 1);
        assert_eq!(recording.ticks(), 0..seen.len() as u64);
        let (mut replay, mut explainer) = (recording.replay().unwrap(), Explainer::new());
        for expected in &seen {
            let mut events = Vec::new();
            let tick = replay.step((logger(&mut events), &mut explainer)).unwrap().unwrap();
            let found =
                Seen { status: tick.status, events, state: state(replay.activity()), why: explainer.why().to_string() };
            // A replay cannot tell a reload that changed nothing, after which the game's explainer starts afresh.
            let why = if seed % 2 == 1 { expected.why.clone() } else { found.why.clone() };
            assert_eq!(&Seen { why, ..found }, expected, "tick {}", tick.number);
            assert!(seed % 2 == 1 || !tick.inputs.contains(&Input::Gap), "tick {} took a keyframe", tick.number);
        }
        assert!(replay.step(()).unwrap().is_none());
    });
}

#[test]
fn a_small_recorder_keeps_the_latest_ticks_and_a_replay_can_start_at_any() {
    let dropped = std::cell::Cell::new(0);
    for_samples(200, |seed, sample| {
        let (recording, seen) = play(seed, sample, Recorder::within(6000), seed % 2 == 1);
        let (ticks, mut replay, mut stream) = (recording.ticks(), recording.replay().unwrap(), Stream(seed));
        assert_eq!(ticks.end, seen.len() as u64);
        dropped.set(dropped.get() + u64::from(ticks.start > 0));
        for _ in 0..12 {
            let (tick, mut events) = (ticks.start + stream.below(ticks.end - ticks.start), Vec::new());
            replay.seek(tick).unwrap();
            let (status, expected) = (replay.step(logger(&mut events)).unwrap().unwrap().status, &seen[tick as usize]);
            // Of the resets before the first tick, some may have been dropped.
            assert!(
                events == expected.events || (tick == ticks.start && expected.events.ends_with(&events)),
                "tick {tick}"
            );
            assert_eq!((status, &state(replay.activity())), (expected.status, &expected.state), "tick {tick}");
        }
        if ticks.start == 0 && seed % 2 == 0 {
            assert_eq!(replay.explain(30).unwrap().why().to_string(), seen[30].why);
        }
    });
    assert!(dropped.get() > 50);
}

#[test]
fn the_same_tree_never_differs() {
    for_samples(300, |seed, sample| {
        let (recording, _) = play(seed, sample, Recorder::new(), false);
        let difference = recording.first_difference(&Tree::parse(&sample.text()).unwrap(), ..).unwrap();
        assert!(difference.is_none(), "{difference:?}");
    });
}

pub(crate) fn record(root: &str, scripts: &str, ticks: usize) -> Recording {
    let (mut run, mut recorder) = (Run::new(root, scripts), Recorder::new());
    (0..ticks).for_each(|_| _ = run.agent.tick_with(ms(100), &mut run.world, Options::new().trace(&mut recorder)));
    recorder.recording().unwrap()
}

fn difference(recording: &Recording, root: &str) -> Option<String> {
    let found = recording.first_difference(&Tree::parse(&format!("tree main\n {root}")).unwrap(), ..).unwrap()?;
    Some(format!("{}: {} / {}", found.tick, found.recorded, found.edited))
}

#[test]
fn an_edit_shows_at_the_first_tick_in_which_the_game_would_notice() {
    let old = "key $mood initial=1\n selector\n  sequence\n   hurt?\n   flee\n  sequence reactive\n   near?\n   chase\n  \
               sequence\n   wait 300ms\n   patrol";
    let recording = record(old, "hurt=F near=FFFFFFSS chase=R patrol=R", 8);
    let edited = |from, to| difference(&recording, &old.replace(from, to));
    let told = |from, to| edited(from, to).unwrap();

    assert_eq!(edited("sequence\n   hurt?\n   flee\n  ", ""), None);
    assert_eq!(edited("flee", "hide"), None);
    assert_eq!(edited("hurt?", "hurt? @first\n   hurt?\n   near?"), None);
    assert_eq!(told("chase", "pounce"), "6: starts `chase` / starts `pounce`");
    assert_eq!(told("chase", "chase speed=5"), "6: starts `chase` / starts `chase speed=5`");
    assert_eq!(told("300ms", "1s"), "2: starts `patrol` / calls nothing and is left running");
    assert_eq!(told("300ms", "250ms"), "2: starts `patrol`, handing it 0s / starts `patrol`, handing it 50ms");
    assert_eq!(told("initial=1", "initial=2"), "0: leaves 1 in $mood / leaves 2 in $mood");
    assert_eq!(
        told("near?", "near? range=9"),
        "0: calls nothing and is left running / asks `near range=9`, and the recording has no answer"
    );
}

#[test]
fn an_edited_curve_or_margin_works_on_the_scorers_own_numbers() {
    let old = "utility hold=0s\n  option rest weight=0.5\n   nap\n  option run\n   consider fear\n   flee";
    let recording = record(old, "fear=0.1,0.3,0.55,0.7 nap=R flee=R", 4);
    let tick = |from, to| difference(&recording, &old.replace(from, to)).map(|text| text[..1].to_owned());
    assert_eq!(tick("fear", "fear from=0 to=0.4").as_deref(), Some("1"));
    assert_eq!(tick("hold=0s", "hold=0s margin=0.01").as_deref(), Some("2"));
    assert_eq!(tick("hold=0s", "hold=0s margin=0.3").as_deref(), Some("3"));
    assert_eq!(tick("hold=0s", "hold=0s margin=0.15"), None);
}

struct Scout;

#[gumption::tasks]
impl Scout {
    fn plan(&self, board: &mut Blackboard, into: Output<Arc<String>>) -> Result<(), gumption::KeyError> {
        board.write(into, Arc::new(String::from("north")))
    }

    fn walk(&mut self, steps: &mut u32, route: Arc<String>, pace: u32) -> Result<Status, &'static str> {
        *steps += pace;
        if (*steps as usize) < route.len() { Ok(Status::Running) } else { Err("the bridge is out") }
    }
}

#[test]
fn a_replay_needs_none_of_the_games_types_and_follows_shared_keys_and_bound_subtrees() {
    let text = "tree main\n key $alarm bool initial=false shared\n key $pace initial=1\n selector\n  react\n  run trip $pace\n\
                tree trip pace\n sequence\n  ensure $route\n   plan! into=$route\n  walk route=$route pace=$pace";
    let mut tasks = Registry::<Scout>::new();
    tasks.bind("react").subtree(Branch::check("$alarm"));
    let mut agent = Behavior::builder(&Tree::parse(text).unwrap()).registry(&tasks).build().unwrap().spawn();
    let (board, mut recorder, mut seen) = (SharedBlackboard::new(), Recorder::within(8 * 200), Vec::new());
    let mut whole = Recorder::new();
    agent.share(&board);
    for tick in 0..14 {
        board.set("alarm", tick == 7);
        let mut events = Vec::new();
        agent.tick_with(ms(10), &mut Scout, Options::new().trace(((&mut recorder, &mut whole), logger(&mut events))));
        seen.push(events);
    }
    for recording in [recorder.recording().unwrap(), whole.recording().unwrap()] {
        let mut replay = recording.replay().unwrap();
        for tick in recording.ticks() {
            let mut events = Vec::new();
            replay.step(logger(&mut events)).unwrap();
            assert_eq!(events, seen[tick as usize]);
        }
        assert!(recording.first_difference(&Tree::parse(text).unwrap(), ..).unwrap().is_none());
    }
    let recording = whole.recording().unwrap();
    assert!(
        recording
            .replay()
            .unwrap()
            .explain(4)
            .unwrap()
            .why()
            .to_string()
            .starts_with("`walk` failed: the bridge is out")
    );
    let faster = recording.first_difference(&Tree::parse(&text.replace("trip $pace", "trip 2")).unwrap(), ..).unwrap();
    assert!(faster.is_some_and(|found| found.tick == 0 && found.edited.ends_with("with others")));
}

#[test]
fn a_sleeping_member_of_a_crowd_is_recorded_without_gaps() {
    let mut tasks = Registry::<Plain<()>>::new();
    tasks
        .bind("doze")
        .with(Setting::<u32>::new("depth").default(1))
        .action(|_, tick, _| if tick.is_first() { Progress::Sleep(ms(500)) } else { Progress::Success });
    let tree = Tree::parse("tree main\n sequence\n  doze\n  wait 300ms").unwrap();
    let mut crowd = Crowd::new(&Behavior::builder(&tree).registry(&tasks).build().unwrap());
    crowd.set_sleeping(true);
    let (chosen, mut recorder) = ([(); 3].map(|()| crowd.spawn(()))[1], Recorder::new());
    for _ in 0..30 {
        crowd.tick(ms(100), |member, ()| {
            let trace = (member.handle() == chosen).then_some(&mut recorder);
            member.tick_with(&mut (), Options::new().trace(trace));
        });
    }
    let (mut replay, mut idle) = (recorder.recording().unwrap().replay().unwrap(), Vec::new());
    while let Some(tick) = replay.step(()).unwrap() {
        assert!(!tick.inputs.contains(&Input::Gap));
        idle.extend(tick.inputs.into_iter().filter(|input| matches!(input, Input::Idle(_))));
    }
    assert_eq!(idle[..2], [Input::Idle(ms(400)), Input::Idle(ms(200))]);
}

#[test]
fn a_full_queue_makes_no_gap() {
    let (mut run, mut recorder) = (Run::new("sequence\n  wait 1s\n  receive hit into=$damage", ""), Recorder::new());
    for damage in 0..10 {
        run.agent.signal_with("hit", Value::from(damage));
        run.agent.tick_with(ms(100), &mut run.world, Options::new().trace(&mut recorder));
    }
    let mut replay = recorder.recording().unwrap().replay().unwrap();
    assert!(std::iter::from_fn(|| replay.step(()).unwrap()).all(|tick| !tick.inputs.contains(&Input::Gap)));
    assert_eq!(state(replay.activity()), state(run.agent.activity()));
}

#[test]
fn a_tick_in_which_a_task_panicked_is_left_out() {
    let mut tasks = Registry::<Game>::new();
    tasks.bind("work").action(|world, _| if world.seed == 2 { panic!("a bug in the game") } else { Status::Running });
    let tree = Tree::parse("tree main\n work").unwrap();
    let (mut agent, mut recorder) =
        (Behavior::builder(&tree).registry(&tasks).build().unwrap().spawn(), Recorder::new());
    for seed in 0..5 {
        let tick = || agent.tick_with(ms(1), &mut World::seeded(seed), Options::new().trace(&mut recorder));
        assert_eq!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(tick)).is_err(), seed == 2);
    }
    let mut replay = recorder.recording().unwrap().replay().unwrap();
    let gaps = std::iter::from_fn(|| replay.step(()).unwrap()).map(|tick| tick.inputs.contains(&Input::Gap));
    assert_eq!(gaps.collect::<Vec<_>>(), [false, false, true, false]);
}
