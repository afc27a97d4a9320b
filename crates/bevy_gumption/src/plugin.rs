use std::sync::Arc;

use bevy_app::prelude::*;
use bevy_asset::{AssetApp, AssetEventSystems, AssetServer};
use bevy_ecs::{
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel},
};
use gumption::BehaviorBuilder;

use crate::{
    actor::Actor,
    agent::Agent,
    agent_commands::AgentCommands,
    asset::{TreeAsset, TreeLoader},
    behaviors::{Behaviors, Configure, forget_unused},
    entity::EntityValue,
    mail::{Mail, SignalSent, deliver_after_ticks},
    orphans::Orphans,
    processor::{Unread, claim_free_endings},
    recipients::hand_out,
    running::Updates,
    stop,
    tick::{prepare_agents, tick_agents, time_passes, warn_of_unmatched},
    versions::Versions,
    watch::{Watched, is_watching, note_used_files, reload_users},
};

/// The systems that tick agents. Put what agents sense before it, and what carries out their decisions after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AgentSystems;

/// Every actor is through one before the next begins.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    Prepare,
    Tick,
    Deliver,
}

/// One actor's part of a stage, by the order in which the plugins were added.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ActorSystems(Stage, usize);

/// Ticks every [`Agent<T>`](Agent), by default in `Update`. Add one for each actor, after Bevy's `AssetPlugin`.
#[must_use]
pub struct AgentPlugin<T: Actor> {
    schedule: InternedScheduleLabel,
    configure: Configure<T>,
}

impl<T: Actor> Default for AgentPlugin<T> {
    fn default() -> Self {
        Self { schedule: Update.intern(), configure: Arc::new(|builder| builder) }
    }
}

impl<T: Actor> AgentPlugin<T> {
    /// Ticks in this schedule, such as `FixedUpdate`, and by its `Time`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Sets how each tree is built: with a registry of more tasks, a budget, a signal limit, or unbound tasks allowed.
    pub fn with_builder(
        self,
        configure: impl Fn(BehaviorBuilder<T>) -> BehaviorBuilder<T> + Send + Sync + 'static,
    ) -> Self {
        Self { configure: Arc::new(configure), ..self }
    }
}

impl<T: Actor> Plugin for AgentPlugin<T> {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<CommonPlugin>() {
            app.add_plugins(CommonPlugin);
        }
        let earlier = app.world().resource::<Mail>().actors.len();
        app.world_mut().resource_mut::<Mail>().actors.push(hand_out::<T>);
        let stages = [Stage::Prepare, Stage::Tick, Stage::Deliver];
        let [prepare, tick, deliver] = stages.map(|stage| ActorSystems(stage, earlier));
        app.configure_sets(
            self.schedule,
            (stages[0], stages[1], stages[2]).chain_ignore_deferred().in_set(AgentSystems),
        );
        for own @ ActorSystems(stage, _) in [prepare, tick, deliver] {
            app.configure_sets(self.schedule, own.in_set(stage));
            // Actors take turns, since their agents may share a blackboard.
            for other in 0..earlier {
                app.configure_sets(self.schedule, own.after_ignore_deferred(ActorSystems(stage, other)));
            }
        }
        let versions = app.world().resource::<Versions>().clone();
        app.register_type::<Agent<T>>()
            .insert_resource(Behaviors::new(Arc::clone(&self.configure), versions))
            .init_resource::<Orphans<T>>()
            .init_resource::<AgentCommands<T>>()
            .add_systems(
                self.schedule,
                (
                    prepare_agents::<T>.run_if(time_passes).in_set(prepare),
                    tick_agents::<T>.run_if(time_passes).in_set(tick),
                    deliver_after_ticks.in_set(deliver),
                ),
            )
            .add_systems(Last, (forget_unused::<T>, warn_of_unmatched::<T>));
        #[cfg(feature = "debug")]
        app.add_systems(Last, crate::debugger::show_agents::<T>);
        stop::observe::<T>(app.world_mut());
    }
}

/// What all actors share.
struct CommonPlugin;

impl Plugin for CommonPlugin {
    fn build(&self, app: &mut App) {
        let has_assets = app.world().contains_resource::<AssetServer>();
        assert!(has_assets, "add `AgentPlugin` after Bevy's `DefaultPlugins`, or its `AssetPlugin`");
        let loader = TreeLoader::new(app);
        let versions = Versions::new(app.world().resource::<AssetServer>().watching_for_changes());
        app.init_asset::<TreeAsset>()
            .init_asset::<Unread>()
            .register_asset_loader(loader)
            .register_asset_reflect::<TreeAsset>()
            .register_type::<EntityValue>()
            .init_resource::<Updates>()
            .init_resource::<Mail>()
            .add_message::<SignalSent>()
            .init_resource::<Watched>()
            .insert_resource(versions)
            .add_systems(PreStartup, claim_free_endings)
            .add_systems(
                PostUpdate,
                (note_used_files, reload_users).chain().run_if(is_watching).after(AssetEventSystems),
            );
    }
}
