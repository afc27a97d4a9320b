//! A guard in an app with no window. The player walks up to it, and then runs off.
//!
//! It runs for a few seconds of game time, as fast as it can.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_gumption::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};
use bevy_transform::prelude::*;

#[derive(Resource)]
struct Player {
    x: f32,
}

#[derive(Event)]
struct GaveUp;

struct Guard<'a> {
    transform: Mut<'a, Transform>,
    player: &'a Player,
    commands: EntityCommands<'a>,
}

impl Actor for Guard<'static> {
    type Data = &'static mut Transform;
    type Param = Res<'static, Player>;

    fn context<'a>(lent: Lent<'a, '_, '_, Self>) -> Guard<'a> {
        Guard { transform: lent.data, player: lent.param, commands: lent.commands }
    }
}

#[gumption::tasks]
impl Guard<'_> {
    /// Is the player within `range` metres?
    fn can_see(&self, range: f32) -> bool {
        (self.player.x - self.transform.translation.x).abs() < range
    }

    fn chase(&mut self, tick: &mut Tick, speed: f32) -> Status {
        if tick.is_first() {
            println!("Halt!");
        }
        let x = &mut self.transform.translation.x;
        *x += (self.player.x - *x).signum() * speed * tick.seconds();
        Status::Running
    }

    #[abort(chase)]
    fn give_up(&mut self) {
        self.commands.commands().trigger(GaveUp);
    }

    /// Is carried out by the system `patrol`.
    fn patrol(&mut self, run: &mut Run, speed: f32) -> Result<Status, &'static str> {
        run.component(&mut self.commands, || Patrol { speed, metres: 2.0 })
    }
}

struct Patrol {
    speed: f32,
    metres: f32,
}

fn patrol(mut commands: Commands, time: Res<Time>, mut guards: Query<(&mut Running<Patrol>, &mut Transform)>) {
    for (mut patrol, mut transform) in &mut guards {
        let step = patrol.speed * time.delta_secs();
        transform.translation.x += step;
        patrol.metres -= step;
        if patrol.metres <= 0.0 {
            println!("All quiet at {:.1}.", transform.translation.x);
            patrol.succeed(&mut commands);
        }
    }
}

fn spawn_guard(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Name::new("Gate guard"), Transform::default(), Agent::<Guard>::new(assets.load("guard.bt"))));
}

/// The script starts with the guard, which has to wait for its tree.
fn move_player(
    mut player: ResMut<Player>,
    guard: Single<&Agent<Guard<'static>>>,
    time: Res<Time>,
    mut seconds: Local<f32>,
) {
    if guard.status().is_some() {
        *seconds += time.delta_secs();
        player.x += if *seconds < 5.0 { -1.0 } else { 8.0 } * time.delta_secs();
    }
}

fn main() -> AppExit {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
    App::new()
        .add_plugins((TaskPoolPlugin::default(), bevy_app::ScheduleRunnerPlugin::default(), TimePlugin))
        .add_plugins(AssetPlugin { file_path: assets.into(), ..Default::default() })
        .add_plugins(AgentPlugin::<Guard>::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
        .insert_resource(Player { x: 10.0 })
        .add_systems(Startup, spawn_guard)
        .add_systems(Update, (move_player.before(AgentSystems), patrol.after(AgentSystems)))
        .add_observer(|_: On<GaveUp>, mut exit: MessageWriter<AppExit>| {
            println!("Must have been the wind.");
            exit.write(AppExit::Success);
        })
        .run()
}
