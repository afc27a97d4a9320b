//! Joins the game to the editor's live debugger.

use std::sync::Arc;

use bevy_app::prelude::*;
use bevy_ecs::{
    prelude::*,
    system::If,
    world::{EntityRefExcept, FilteredEntityRef},
};
use bevy_time::{TimeSystems, prelude::*};
use gumption::{Badge, DebugLink};

use crate::{actor::Actor, agent::Agent, behaviors::Behaviors, entity::EntityValue};

type Locate = Arc<dyn Fn(FilteredEntityRef) -> Option<[f32; 2]> + Send + Sync>;

/// Lets `gumption edit` watch the agents of every actor. It shows each entity by its `Name`, and needs the `debug` feature.
///
/// While the debugger has paused the game, `Time<Virtual>` is paused, so the game goes on drawing.
#[derive(Default)]
#[must_use]
pub struct DebuggerPlugin {
    link: Option<DebugLink>,
    locate: Option<Locate>,
}

impl DebuggerPlugin {
    /// Uses this link, in place of one with the name of the program.
    pub fn with_link(self, link: DebugLink) -> Self {
        Self { link: Some(link), ..self }
    }

    /// Puts the agents that have a `C` on the debugger's map, where `y` goes up.
    pub fn with_positions<C: Component, P: Into<[f32; 2]>>(
        self,
        position: impl Fn(&C) -> P + Send + Sync + 'static,
    ) -> Self {
        Self { locate: Some(Arc::new(move |entity| entity.get().map(|component| position(component).into()))), ..self }
    }
}

impl Plugin for DebuggerPlugin {
    fn build(&self, app: &mut App) {
        match self.link.clone().map_or_else(DebugLink::open, Ok) {
            Ok(link) => {
                link.show_bevy_entities();
                app.insert_resource(Debugger { link, locate: self.locate.clone() })
                    .add_observer(name_at_once)
                    .add_observer(forget_name)
                    .add_systems(First, (follow_pause.before(TimeSystems), follow_names))
                    .add_systems(FixedLast, drop_further_steps);
            }
            Err(error) => log::warn!("the game runs without the debugger, whose link did not open: {error}"),
        }
    }
}

#[derive(Resource)]
pub(crate) struct Debugger {
    link: DebugLink,
    locate: Option<Locate>,
}

/// An agent may meet an entity, and stop at a breakpoint, in the frame in which that is spawned.
fn name_at_once(inserted: On<Insert<Name>>, debugger: Res<Debugger>, names: Query<&Name>) {
    names.get(inserted.entity).into_iter().for_each(|name| debugger.link.name(EntityValue(inserted.entity), name));
}

fn forget_name(removed: On<Remove<Name>>, debugger: Res<Debugger>) {
    debugger.link.forget_name(EntityValue(removed.entity));
}

/// For those that are changed in place, or were there before the plugin.
fn follow_names(debugger: Res<Debugger>, names: Query<(Entity, &Name), Changed<Name>>) {
    names.iter().for_each(|(entity, name)| debugger.link.name(EntityValue(entity), name));
}

/// A pause of the game's own outlasts the debugger's.
fn follow_pause(debugger: Res<Debugger>, mut time: ResMut<Time<Virtual>>, mut is_ours: Local<bool>) {
    if debugger.link.is_paused() {
        *is_ours |= !time.is_paused();
        time.pause();
    } else if std::mem::take(&mut *is_ours) {
        time.unpause();
    }
}

/// A frame with several fixed steps would otherwise run on past a breakpoint.
fn drop_further_steps(debugger: Res<Debugger>, mut time: ResMut<Time<Fixed>>) {
    if debugger.link.is_paused() {
        let rest = time.overstep();
        time.discard_overstep(rest);
    }
}

pub(crate) fn show_agents<T: Actor>(
    If(debugger): If<Res<Debugger>>,
    behaviors: Res<Behaviors<T>>,
    mut agents: Query<(&mut Agent<T>, EntityRefExcept<Agent<T>>)>,
) {
    behaviors.attach_to(&debugger.link);
    for (mut agent, entity) in &mut agents {
        let Some(agent) = &mut agent.bypass_change_detection().state.inner else { continue };
        agent.describe(|| {
            let badge = entity.get::<Name>().map_or_else(|| Badge::new(entity.id()), Badge::new);
            match debugger.locate.as_ref().and_then(|locate| locate((&entity).into())) {
                Some([x, y]) => badge.at(x, y),
                None => badge,
            }
        });
    }
}
