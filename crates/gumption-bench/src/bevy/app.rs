//! The app that every workload in Bevy starts from.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

/// A 32nd of a second, which floats hold exactly, so that agents and hand-written systems reach the same bits.
const FRAME: Duration = Duration::from_micros(31_250);

pub(super) fn app() -> App {
    let mut app = App::new();
    // One thread, as the hand-written systems have.
    let pools = TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(1) };
    app.add_plugins((pools, TimePlugin, AssetPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app
}
