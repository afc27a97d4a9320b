//! An agent that is saved, loaded, cloned or reloaded at any step goes on as one that is left alone.

use std::cell::Cell;

use gumption::{Agent, Behavior, Event, Options, Tree};

use crate::{
    generate::{Sample, Stream},
    properties::{ENOUGH, any_signal, duration_or_none, for_samples, frame_time, send, set_duration},
    world::{Game, World, behavior},
};

/// What a game might do to an agent. It returns what came of it.
pub(crate) fn meddle(
    agent: &mut Agent<Game>,
    world: &mut World,
    sample: &Sample,
    mut stream: Stream,
    is_traced: bool,
) -> String {
    let label = format!("n{}", stream.below(sample.specs.len() as u64));
    let (dt, options) = (frame_time(&mut stream), Options::new().budget(stream.pick(&[1, 1, 2, 3, 7, ENOUGH, ENOUGH])));
    let mut status = None;
    match (stream.below(20), agent.behavior().tree().find(&label).map(|node| node.id())) {
        (0, Some(node)) => agent.reset_node(node, world),
        (1 | 4, _) => send(agent, any_signal(&mut stream)),
        (2, _) => agent.blackboard().set("k", stream.below(3) as i64).unwrap(),
        (3, _) => set_duration(agent, duration_or_none(&mut stream)),
        _ if is_traced => status = Some(agent.tick_with(dt, world, options.trace(|_: Event<'_>| {}))),
        _ => status = Some(agent.tick_with(dt, world, options)),
    }
    let (fault, activity) = (agent.take_fault().map(|fault| fault.to_string()), agent.activity());
    let (keys, due) = (activity.keys().collect::<Vec<_>>(), [activity.next_due(), activity.idle_time()]);
    let (states, waiting) = (activity.states().collect::<Vec<_>>(), activity.waiting_signals().collect::<Vec<_>>());
    format!(
        "{status:?} {} {activity:?} {} {fault:?} {keys:?} {due:?} {states:?} {waiting:?}",
        world.take_log(),
        activity.is_suspended()
    )
}

/// Runs two agents of separate builds of each tree, as in two processes, and disturbs the second before each step.
fn assert_not_noticed(count: u64, disturb: impl Fn(&mut [(Agent<Game>, World); 2], &Sample, &mut Stream)) {
    let suspended = Cell::new(0);
    for_samples(count, |seed, sample| {
        let mut runs = [(); 2].map(|()| (behavior(&sample.text()).spawn_seeded(seed), World::seeded(seed)));
        let mut stream = Stream(!seed);
        for step in 0..60 {
            suspended.set(suspended.get() + u64::from(runs[1].0.is_suspended()));
            disturb(&mut runs, sample, &mut stream);
            let (event, [(calm, world), (disturbed, other_world)]) = (Stream(stream.next()), &mut runs);
            let expected = meddle(calm, world, sample, event, false);
            assert_eq!(meddle(disturbed, other_world, sample, event, seed % 2 == 0), expected, "step {step}");
        }
    });
    assert!(suspended.get() > count);
}

fn loaded(agent: &Agent<Game>, behavior: &Behavior<Game>) -> Agent<Game> {
    let (loaded, report) = Agent::from_save(behavior, &agent.save().unwrap()).unwrap();
    assert_eq!(report.to_string(), "");
    loaded
}

/// An agent of the same behavior in the middle of another run.
fn stranger(agent: &Agent<Game>, sample: &Sample, stream: &mut Stream) -> (Agent<Game>, World) {
    let (mut stranger, mut world) = (agent.behavior().spawn(), World::seeded(stream.next()));
    (0..3).for_each(|_| _ = meddle(&mut stranger, &mut world, sample, Stream(stream.next()), false));
    (stranger, world)
}

fn reload_same_tree((agent, world): &mut (Agent<Game>, World), sample: &Sample) {
    agent.behavior().clone().reload(&Tree::parse(&sample.text()).unwrap()).unwrap();
    agent.catch_up(world);
}

#[test]
fn an_agent_that_is_loaded_at_every_step_goes_on_exactly_and_has_the_same_hash() {
    assert_not_noticed(300, |[(calm, _), (agent, _)], _, _| {
        *agent = loaded(agent, agent.behavior());
        assert_eq!(agent.activity().state_hash(), calm.activity().state_hash());
    });
}

#[test]
fn nor_are_loads_clones_and_reloads_of_the_same_tree_noticed_in_any_mixture() {
    assert_not_noticed(300, |runs, sample, stream| {
        let [(calm, _), (agent, _)] = runs;
        match stream.below(16) {
            0 | 1 => *agent = loaded(agent, agent.behavior()),
            2 => *agent = loaded(calm, agent.behavior()),
            3 => *agent = agent.clone(),
            4 => {
                let (mut stranger, _) = stranger(agent, sample, stream);
                stranger.clone_from(agent);
                *agent = stranger;
            }
            5 => {
                let (mut stranger, mut world) = stranger(agent, sample, stream);
                stranger.load(&agent.save().unwrap(), &mut world).unwrap();
                assert_eq!((world.live, world.open), (vec![], vec![]));
                *agent = stranger;
            }
            // A reload drops a suspended tick, so then the other agent has one too.
            6 if agent.is_suspended() => runs.iter_mut().for_each(|run| reload_same_tree(run, sample)),
            6 | 7 if !agent.is_suspended() => reload_same_tree(&mut runs[1], sample),
            _ => {}
        }
    });
}
