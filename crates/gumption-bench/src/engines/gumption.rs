//! Trees are read from text at run time, also where there is code for them.

use std::hint::black_box;

use gumption::{Behavior, Crowd, Member, Plain, Registry, Setting, Tasks, Tree, Value};

use super::{
    Population, list,
    tasks::{CompiledWorker, Worker},
};
use crate::workload::{Body, DT, FRAMES, Workload, checksum};

fn registry() -> Registry<Plain<Body>> {
    let mut registry = Registry::<Plain<Body>>::new();
    let k = || Setting::<u32>::new("k");
    registry.bind("is").with(k()).condition(|body, &k| Worker(body).is(k));
    registry.bind("is_not").with(k()).condition(|body, &k| Worker(body).is_not(k));
    registry.bind("is_either").with((Setting::new("j"), k())).condition(|body, &(j, k)| Worker(body).is_either(j, k));
    registry.bind("is_below").with(k()).condition(|body, &k| Worker(body).is_below(k));
    registry.bind("is_dozy").condition(|body| Worker(body).is_dozy());
    registry.bind("is_double").with(k()).condition(|body, &k| Worker(body).is_double(k));
    registry.bind("alarm").scorer(|body| Worker(body).alarm());
    registry.bind("work").with(k()).action(|body, _, &k| Worker(body).work(k));
    registry.bind("hurry").with(k()).action(|body, _, &k| Worker(body).hurry(k));
    registry.bind("toil").with(k()).action(|body, _, &k| Worker(body).toil(k));
    registry.bind("dabble").with(k()).action(|body, tick, &k| Worker(body).dabble(tick, k));
    registry.bind("rest").action(|body, _| Worker(body).rest());
    registry
}

/// A crowd of which 99% are in a long wait, and the rest run errands.
pub(crate) fn dozing(count: u32) -> Box<dyn Population> {
    let errand = Workload::Errand.text();
    let behavior = behavior(format!("tree main\n  if\n    is_dozy?\n    wait 10s..1000s\n    run errand\n{errand}"));
    let mut population = packed(
        &behavior,
        count,
        false,
        #[inline(always)]
        |member, body, _| _ = member.tick(&mut Worker(body)),
    );
    population.crowd.set_sleeping(true);
    // Everyone is ticked once, to fall asleep.
    population.frame(0);
    population
}

/// Soldiers in mid-run, whose every frame is only a snapshot and a rollback.
pub(crate) fn rolling_back(count: u32) -> Box<dyn Population> {
    struct Rollback([Crowd<Worker<'static>, Body>; 2]);

    impl Population for Rollback {
        fn frame(&mut self, _: u32) {
            let [crowd, snapshot] = &mut self.0;
            snapshot.clone_from(crowd);
            crowd.clone_from(black_box(snapshot));
        }

        fn checksum(&self) -> u32 {
            checksum(self.0[0].iter().map(|(_, _, body)| body))
        }
    }

    let behavior = behavior(Workload::Soldier.text());
    let mut soldiers = packed(&behavior, count, false, |member, body, _| _ = member.tick(&mut Worker(body)));
    (0..FRAMES).for_each(|frame| soldiers.frame(frame));
    Box::new(Rollback([soldiers.crowd.clone(), soldiers.crowd]))
}

fn tree(text: &str) -> Tree {
    Tree::parse(black_box(text)).expect("the benchmark's trees are well formed")
}

pub(crate) fn behavior(file: impl AsRef<[u8]>) -> Behavior<Worker<'static>> {
    Behavior::new(&Tree::read("benchmark", black_box(file.as_ref()))).expect("the benchmark's tasks are bound")
}

/// A crowd, and how to tick one of its members.
struct Packed<T: Tasks, F> {
    crowd: Crowd<T, Body>,
    tick: F,
    threaded: bool,
}

fn packed<T: Tasks, F: Fn(&mut Member<'_, T>, &mut Body, u32)>(
    behavior: &Behavior<T>,
    count: u32,
    threaded: bool,
    tick: F,
) -> Box<Packed<T, F>> {
    let mut crowd = Crowd::new(behavior);
    crowd.reserve(count as usize);
    (0..count).for_each(|id| _ = crowd.spawn(Body::new(id)));
    Box::new(Packed { crowd, tick, threaded })
}

impl<T: Tasks, F: Fn(&mut Member<'_, T>, &mut Body, u32) + Sync> Population for Packed<T, F> {
    fn frame(&mut self, frame: u32) {
        let (dt, tick) = (black_box(DT), &self.tick);
        if self.threaded {
            self.crowd.par_tick(dt, |member, body| {
                body.sense(frame);
                tick(member, body, frame);
            });
        } else {
            self.crowd.tick(dt, |member, body| {
                body.sense(frame);
                tick(member, body, frame);
            });
        }
    }

    fn checksum(&self) -> u32 {
        checksum(self.crowd.iter().map(|(_, _, body)| body))
    }
}

/// Only troopers are sent signals, and the others' loops have no code for that.
fn signalled<T: Tasks + 'static>(
    (workload, behavior): (Workload, &Behavior<T>),
    count: u32,
    threaded: bool,
    tick: impl Fn(&mut Member<'_, T>, &mut Body, u32) + Sync + 'static,
) -> Box<dyn Population> {
    if workload != Workload::Trooper {
        return packed(behavior, count, threaded, tick);
    }
    packed(
        behavior,
        count,
        threaded,
        #[inline(always)]
        move |member, body, frame| {
            if let Some(damage) = body.hit(frame) {
                member.signal_with("hit", Value::from(damage));
            }
            tick(member, body, frame);
        },
    )
}

pub(crate) fn crowd(workload: Workload, count: u32, threaded: bool) -> Box<dyn Population> {
    signalled(
        (workload, &behavior(workload.text())),
        count,
        threaded,
        #[inline(always)]
        |member, body, _| _ = member.tick(&mut Worker(body)),
    )
}

pub(super) fn spawn_crowd(workload: Workload, count: u32) -> Option<Box<dyn Population>> {
    Some(crowd(workload, count, false))
}

pub(super) fn spawn_compiled(workload: Workload, count: u32) -> Option<Box<dyn Population>> {
    let behavior = Behavior::<CompiledWorker>::new(&tree(workload.text())).expect("the benchmark's tasks are bound");
    assert!(behavior.is_compiled(), "{} has no code", workload.name());
    Some(signalled(
        (workload, &behavior),
        count,
        false,
        #[inline(always)]
        |member, body, _| _ = member.tick(&mut CompiledWorker(body)),
    ))
}

pub(super) fn spawn_registry(workload: Workload, count: u32) -> Option<Box<dyn Population>> {
    let behavior = Behavior::builder(&tree(workload.text())).registry(&registry()).build();
    Some(signalled(
        (workload, &behavior.expect("the benchmark's tasks are bound")),
        count,
        false,
        #[inline(always)]
        |member, body, _| _ = member.tick(body),
    ))
}

pub(super) fn spawn_alone(workload: Workload, count: u32) -> Option<Box<dyn Population>> {
    let (behavior, dt) = (behavior(workload.text()), black_box(DT));
    if workload != Workload::Trooper {
        return list(count, || behavior.spawn(), move |body, agent, _| _ = agent.tick(dt, &mut Worker(body)));
    }
    list(
        count,
        || behavior.spawn(),
        move |body, agent, frame| {
            if let Some(damage) = body.hit(frame) {
                agent.signal_with("hit", Value::from(damage));
            }
            agent.tick(dt, &mut Worker(body));
        },
    )
}
