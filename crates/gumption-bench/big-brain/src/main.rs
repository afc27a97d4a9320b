//! One round of the workload `bevy-utility` on big-brain. It prints the time, the bytes, the allocations and the checksum.

#[path = "../../src/workload.rs"]
#[allow(dead_code, reason = "it has the other workloads too")]
mod workload;

use std::{alloc::System, time::Duration};

use bevy::{
    ecs::system::{LocalBuilder, ParamBuilder, RunSystemOnce},
    prelude::*,
};
use big_brain::{
    prelude::*,
    thinker::{ThinkerIterations, thinker_component_attach_system, thinker_system},
};
use cpu_time::ProcessTime;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::workload::{AGENTS, Body, FRAMES, NEEDS, checksum};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[derive(Resource)]
struct Frame(u32);

#[derive(Component)]
struct Person(Body);

#[derive(Component, ScorerBuilder, Clone, Debug)]
struct Need(u32);

#[derive(Component, ActionBuilder, Clone, Debug)]
struct Work(u32);

fn sense(mut people: Query<&mut Person>, frame: Res<Frame>) {
    people.iter_mut().for_each(|mut person| person.0.sense(frame.0));
}

fn score(mut scorers: Query<(&Actor, &Need, &mut Score)>, people: Query<&Person>) {
    scorers.iter_mut().for_each(|(actor, need, mut score)| {
        if let Ok(person) = people.get(actor.0) {
            score.set(person.0.need(need.0));
        }
    });
}

fn work(mut actions: Query<(&Actor, &Work, &mut ActionState)>, mut people: Query<&mut Person>) {
    actions.iter_mut().for_each(|(actor, work, mut state)| match *state {
        ActionState::Requested | ActionState::Executing => {
            if let Ok(mut person) = people.get_mut(actor.0) {
                *state = if person.0.work(work.0) { ActionState::Success } else { ActionState::Executing };
            }
        }
        ActionState::Cancelled => *state = ActionState::Failure,
        ActionState::Init | ActionState::Success | ActionState::Failure => {}
    });
}

/// Of `BigBrainPlugin`'s systems it has only the one that these agents need in every frame.
fn app() -> App {
    let mut app = App::new();
    // By default it stops after 10 ms and leaves the other agents for later frames, so no two runs would agree.
    let unhurried = LocalBuilder(ThinkerIterations::new(Duration::MAX));
    let think = (ParamBuilder, unhurried, ParamBuilder, ParamBuilder, ParamBuilder, ParamBuilder, ParamBuilder)
        .build_state(app.world_mut())
        .build_system(thinker_system);
    app.add_plugins(MinimalPlugins).add_systems(Update, (sense, score, think, work).chain()).insert_resource(Frame(0));

    let thinker = (1..=NEEDS).fold(Thinker::build().picker(Highest), |thinker, k| thinker.when(Need(k), Work(k)));
    app.world_mut().spawn_batch((0..AGENTS).map(|id| (Person(Body::new(id)), thinker.clone())));
    app.world_mut().run_system_once(thinker_component_attach_system).expect("it needs no resource");
    // Thinkers start in this frame, and choose from the next on.
    app.update();
    app
}

fn main() {
    let mut region = Region::new(ALLOCATOR);
    let mut app = app();
    let spawning = region.change_and_reset();

    let start = ProcessTime::now();
    (0..FRAMES).for_each(|frame| app.insert_resource(Frame(frame)).update());
    let (time, running) = (start.elapsed(), region.change());

    let ticks = f64::from(AGENTS * FRAMES);
    let ns = time.as_nanos() as f64 / ticks;
    let bytes = (spawning.bytes_allocated - spawning.bytes_deallocated) / AGENTS as usize - size_of::<Body>();
    let allocs = (running.allocations + running.reallocations) as f64 / ticks;
    let checksum = checksum(app.world_mut().query::<&Person>().iter(app.world()).map(|person| &person.0));
    println!("[{ns}, {bytes}, {allocs}, {checksum}]");
}
