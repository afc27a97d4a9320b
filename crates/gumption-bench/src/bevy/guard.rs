//! The guard in a whole Bevy app: as agents, and as a hand-written system.

use std::{marker::PhantomData, time::Duration};

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::{component::Mutable, prelude::*};
use bevy_gumption::prelude::*;
use bevy_time::prelude::*;
use bevy_transform::prelude::*;
use gumption::Tree;

use super::app::app;
use crate::engines::Population;

pub(super) const GUARDS: u32 = 100_000;

const ROUND: Duration = Duration::from_secs(2);

#[derive(Resource)]
pub(super) struct Player([f32; 2]);

/// What a guard moves.
pub(super) trait Body: Component<Mutability = Mutable> {
    fn new(at: [f32; 2]) -> Self;
    fn at(&self) -> [f32; 2];
    fn can_see(&self, player: [f32; 2], range: f32) -> bool;
    fn chase(&mut self, player: [f32; 2], metres: f32);
    fn walk(&mut self, metres: f32);
}

/// As a Bevy game would write it.
impl Body for Transform {
    fn new([x, z]: [f32; 2]) -> Self {
        Self::from_xyz(x, 0.0, z)
    }

    fn at(&self) -> [f32; 2] {
        [self.translation.x, self.translation.z]
    }

    #[inline]
    fn can_see(&self, [x, z]: [f32; 2], range: f32) -> bool {
        self.translation.distance([x, 0.0, z].into()) < range
    }

    #[inline]
    fn chase(&mut self, [x, z]: [f32; 2], metres: f32) {
        self.translation = self.translation.move_towards([x, 0.0, z].into(), metres);
    }

    #[inline]
    fn walk(&mut self, metres: f32) {
        self.translation += self.forward() * metres;
    }
}

/// Next to no work, so that what is left is the cost of deciding.
#[derive(Component)]
pub(super) struct Dot([f32; 2]);

impl Body for Dot {
    fn new(at: [f32; 2]) -> Self {
        Self(at)
    }

    fn at(&self) -> [f32; 2] {
        self.0
    }

    #[inline]
    fn can_see(&self, [x, y]: [f32; 2], range: f32) -> bool {
        (x - self.0[0]).powi(2) + (y - self.0[1]).powi(2) < range * range
    }

    #[inline]
    fn chase(&mut self, [x, _]: [f32; 2], metres: f32) {
        self.0[0] += metres.copysign(x - self.0[0]);
    }

    #[inline]
    fn walk(&mut self, metres: f32) {
        self.0[1] -= metres;
    }
}

/// The chases that a guard has given up.
#[derive(Component)]
pub(super) struct Escapes(u32);

/// An actor, with these arguments for its tasks.
macro_rules! guard {
    ($name:ident, $($arguments:tt)*) => {
        pub(super) struct $name<'a, B> {
            body: Mut<'a, B>,
            escapes: Mut<'a, Escapes>,
            player: &'a Player,
        }

        impl<B: Body> Actor for $name<'static, B> {
            type Data = (&'static mut B, &'static mut Escapes);
            type Param = Res<'static, Player>;

            fn context<'a>(lent: Lent<'a, '_, '_, Self>) -> $name<'a, B> {
                $name { body: lent.data.0, escapes: lent.data.1, player: lent.param }
            }
        }

        #[gumption::tasks($($arguments)*)]
        impl<B: Body> $name<'_, B> {
            fn can_see(&self, range: f32) -> bool {
                self.body.can_see(self.player.0, range)
            }

            fn chase(&mut self, tick: &mut Tick, speed: f32) -> Status {
                self.body.chase(self.player.0, speed * tick.seconds());
                Status::Running
            }

            #[abort(chase)]
            fn give_up(&mut self) {
                self.escapes.0 += 1;
            }

            fn patrol(&mut self, tick: &mut Tick, speed: f32) -> Status {
                self.body.walk(speed * tick.seconds());
                if tick.elapsed() < ROUND { Status::Running } else { Status::Success }
            }
        }
    };
}

guard!(Guard,);
guard!(CompiledGuard, compile("../../examples/guard.bt"));

pub(super) fn with_agents<B: Body, A: Actor>() -> Box<dyn Population> {
    let mut app = app();
    app.add_plugins(AgentPlugin::<A>::default());
    let tree = Tree::parse(include_str!("../../../../examples/guard.bt")).expect("the example is a tree");
    let tree = app.world_mut().add_asset(tree);
    populate::<B, _>(app, || Agent::<A>::new(tree.clone()))
}

#[derive(Component, Clone, Copy)]
enum State {
    Chasing,
    /// The seconds into its rounds, of which the third is the rest.
    OnRounds(f32),
}

fn think<B: Body>(mut guards: Query<(&mut State, &mut B, &mut Escapes)>, player: Res<Player>, time: Res<Time>) {
    let dt = time.delta_secs();
    guards.iter_mut().for_each(|(mut state, mut body, mut escapes)| {
        if body.can_see(player.0, 4.0) {
            body.chase(player.0, 3.0 * dt);
            *state = State::Chasing;
            return;
        }
        let seconds = match *state {
            State::OnRounds(seconds) => seconds + dt,
            State::Chasing => {
                escapes.0 += 1;
                dt
            }
        };
        if seconds <= 2.0 {
            body.walk(dt);
        }
        *state = State::OnRounds(if seconds < 3.0 { seconds } else { 0.0 });
    });
}

pub(super) fn by_hand<B: Body>() -> Box<dyn Population> {
    let mut app = app();
    app.add_systems(Update, think::<B>);
    populate::<B, _>(app, || State::OnRounds(0.0))
}

/// Scatters the guards over a field of 32 by 32 metres, which the player then runs across.
fn populate<B: Body, C: Component>(mut app: App, mind: impl Fn() -> C) -> Box<dyn Population> {
    // The first frame takes no time.
    app.insert_resource(Player([0.0; 2])).update();
    let place = |id: u32| [0xc13f_a9a9_u32, 0x91e1_0da5].map(|step| (id.wrapping_mul(step) >> 16) as f32 / 2048.0);
    app.world_mut().spawn_batch((0..GUARDS).map(|id| (B::new(place(id)), Escapes(0), mind())));
    // Agents start in this one, so what they take for that is counted.
    app.update();
    Box::new(Field::<B>(app, PhantomData))
}

struct Field<B>(App, PhantomData<B>);

impl<B: Body> Population for Field<B> {
    fn frame(&mut self, frame: u32) {
        self.0.insert_resource(Player([frame as f32 * 0.16; 2])).update();
    }

    fn checksum(&self) -> u32 {
        let guards = self.0.world().iter_entities().filter_map(|guard| guard.get::<B>().zip(guard.get::<Escapes>()));
        guards.fold(0, |sum, (body, escapes)| {
            let [x, y] = body.at().map(f32::to_bits);
            sum.wrapping_add(x ^ y).wrapping_add(escapes.0)
        })
    }
}
