//! Dynamic tasks see their agent as it is in the middle of a tick.

use gumption::{Agent, Behavior, Call, Event, Options, Registry, TaskKind, Tree};

use crate::{
    generate::{Sample, Stream},
    properties::{active_actions, for_samples, frame_time},
    world::{Game, RECURSION_LIMIT, World, unbound},
};

fn assert_sees_what_runs(world: &World, call: &Call<'_>) {
    let mut active = active_actions(call.active());
    active.sort();
    assert_eq!(active, world.live, "from {}, after {:?}", call.place(), world.log);
}

fn seeing<R>(world: &mut World, call: &Call<'_>, task: impl FnOnce(&mut World, &str) -> R) -> R {
    assert_sees_what_runs(world, call);
    task(world, call.place().node().name())
}

fn registry(tree: &Tree) -> Registry<Game> {
    let mut registry = Registry::<Game>::new();
    for (name, kind) in unbound(&registry, tree) {
        let (binding, name) = (registry.bind(name).dynamic([]), name.to_owned());
        match kind {
            TaskKind::Condition => binding.condition(|world, call| seeing(world, call, World::test)),
            TaskKind::Instant => binding.instant(|world, call| seeing(world, call, World::test)),
            TaskKind::Scorer => binding.scorer(|world, call| seeing(world, call, World::score)),
            TaskKind::Targets => binding.targets(move |world, call, index| {
                seeing(world, call, |world, _| world.offer(&name, index).map(Into::into))
            }),
            TaskKind::Composite => binding.composite(|world, call, question, _: &mut u8| {
                seeing(world, call, |world, name| world.ask(name, question.cue, question.children))
            }),
            _ => binding.action(
                move |world, call, ticks: &mut u32| {
                    let (first, dt) = call.tick().map(|tick| (tick.is_first(), tick.dt())).unwrap();
                    assert_eq!(first, *ticks == 0);
                    *ticks += 1;
                    let mut started = world.clone();
                    started.live.extend(first.then(|| name.clone()));
                    started.live.sort();
                    assert_sees_what_runs(&started, call);
                    let (status, reset) = world.act(&name, first, dt);
                    if reset {
                        call.tick().unwrap().request_reset();
                    }
                    status
                },
                |world, call, _| {
                    world.abort(call.place().node().name());
                    assert_sees_what_runs(world, call);
                },
            ),
        }
    }
    registry
}

fn spawn(seed: u64, sample: &Sample) -> (Agent<Game>, World) {
    let tree = Tree::parse(&sample.text()).unwrap();
    let behavior = Behavior::builder(&tree).registry(&registry(&tree)).recursion_limit(RECURSION_LIMIT).build();
    (behavior.unwrap().spawn_seeded(seed), World::seeded(seed))
}

#[test]
fn every_call_sees_the_actions_that_have_started_and_not_ended() {
    for_samples(1000, |seed, sample| {
        let (mut agent, mut world) = spawn(seed, sample);
        let mut stream = Stream(!seed);
        for _ in 0..40 {
            if stream.one_in(20) {
                agent.reset(&mut world);
            }
            agent.tick_with(frame_time(&mut stream), &mut world, Options::new().budget(stream.pick(&[1, 3, 50, 50])));
            world.log.clear();
        }
        agent.despawn(&mut world);
        assert!(world.live.is_empty());
    });
}

/// A traced agent never takes a fast path.
#[test]
fn their_fast_path_makes_the_machines_calls_in_the_same_steps() {
    for_samples(500, |seed, sample| {
        let (mut plain, mut world) = spawn(seed, sample);
        let (mut traced, mut twin, mut stream) = (plain.clone(), world.clone(), Stream(!seed));
        for _ in 0..60 {
            let (dt, options) = (frame_time(&mut stream), Options::new().budget(stream.below(12) as u32));
            let expected = traced.tick_with(dt, &mut twin, options.trace(|_: Event<'_>| {}));
            assert_eq!(plain.tick_with(dt, &mut world, options), expected);
            assert_eq!((plain.is_suspended(), world.take_log()), (traced.is_suspended(), twin.take_log()));
        }
    });
}
