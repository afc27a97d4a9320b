//! People who see to the greatest of four needs: as agents, and as a hand-written system. big-brain runs them too.

use std::hint::select_unpredictable;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_gumption::prelude::*;
use gumption::Tree;

use super::app::app;
use crate::{
    engines::Population,
    workload::{AGENTS, Body, NEEDS, checksum},
};

#[derive(Resource)]
struct Frame(u32);

#[derive(Component)]
struct Person(Body);

/// big-brain takes a frame to start an action, and one to cancel it. Ours idle for the same frames, so that every engine
/// does the same work and reaches the same checksum.
#[derive(Component, Clone, Copy, PartialEq)]
enum Phase {
    Cancelled,
    Idle,
    Requested,
    Executing,
}

impl Phase {
    /// One frame of job `k`. Says whether it is done.
    #[inline]
    fn work(&mut self, body: &mut Body, k: u32) -> bool {
        let is_done = matches!(self, Self::Requested | Self::Executing) && body.work(k);
        *self = match self {
            Self::Cancelled => Self::Idle,
            Self::Idle => Self::Requested,
            _ if is_done => Self::Idle,
            _ => Self::Executing,
        };
        is_done
    }

    fn cancel(&mut self) {
        *self = if *self == Self::Executing { Self::Cancelled } else { Self::Idle };
    }
}

fn sense(mut people: Query<&mut Person>, frame: Res<Frame>) {
    people.iter_mut().for_each(|mut person| person.0.sense(frame.0));
}

struct Needy<'a> {
    person: Mut<'a, Person>,
    phase: Mut<'a, Phase>,
}

impl Actor for Needy<'static> {
    type Data = (&'static mut Person, &'static mut Phase);
    type Param = ();

    fn context<'a>(lent: Lent<'a, '_, '_, Self>) -> Needy<'a> {
        Needy { person: lent.data.0, phase: lent.data.1 }
    }
}

#[gumption::tasks]
impl Needy<'_> {
    fn need(&self, k: u32) -> f64 {
        self.person.0.need(k).into()
    }

    fn work(&mut self, k: u32) -> Status {
        if self.phase.work(&mut self.person.0, k) { Status::Success } else { Status::Running }
    }

    #[abort(work)]
    fn cancel(&mut self) {
        self.phase.cancel();
    }
}

pub(super) fn with_agents() -> Box<dyn Population> {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Needy>::default()).add_systems(Update, sense.before(AgentSystems));
    let tree = app.world_mut().add_asset(Tree::parse(include_str!("needs.bt")).expect("the file is a tree"));
    populate(app, || Agent::<Needy>::new(tree.clone()))
}

#[derive(Component)]
struct Job(u32);

fn think(mut people: Query<(&mut Job, &mut Person, &mut Phase)>) {
    people.iter_mut().for_each(|(mut job, mut person, mut phase)| {
        let body = &mut person.0;
        let needs = (1..NEEDS + 1).map(|k| (body.need(k), k));
        let (_, greatest) = needs.fold((0.0, 0), |best, next| select_unpredictable(next.0 > best.0, next, best));
        if job.0 != greatest {
            job.0 = greatest;
            phase.cancel();
        }
        phase.work(body, greatest);
    });
}

pub(super) fn by_hand() -> Box<dyn Population> {
    let mut app = app();
    app.add_systems(Update, (sense, think).chain());
    populate(app, || Job(0))
}

fn populate<C: Component>(mut app: App, mind: impl Fn() -> C) -> Box<dyn Population> {
    // The first frame takes no time.
    app.insert_resource(Frame(0)).update();
    app.world_mut().spawn_batch((0..AGENTS).map(|id| (Person(Body::new(id)), Phase::Idle, mind())));
    // Agents start in this one, so what they take for that is counted. Like a thinker's first, it does no work.
    app.update();
    app.world_mut().query::<&mut Phase>().iter_mut(app.world_mut()).for_each(|mut phase| *phase = Phase::Idle);
    Box::new(Town(app))
}

struct Town(App);

impl Population for Town {
    fn frame(&mut self, frame: u32) {
        self.0.insert_resource(Frame(frame)).update();
    }

    fn checksum(&self) -> u32 {
        checksum(self.0.world().iter_entities().filter_map(|entity| Some(&entity.get::<Person>()?.0)))
    }
}
