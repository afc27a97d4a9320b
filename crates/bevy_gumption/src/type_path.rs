//! The names under which Bevy's reflection, and so its scenes, know an actor's agents.

use std::any::type_name;

use bevy_reflect::{TypePath, utility::GenericTypePathCell};

use crate::{actor::Actor, agent::Agent, state::State};

/// Deriving it would need every actor to be a `TypePath` too.
macro_rules! type_path {
    ($name:ident) => {
        impl<T: Actor> TypePath for $name<T> {
            fn type_path() -> &'static str {
                static PATHS: GenericTypePathCell = GenericTypePathCell::new();
                PATHS.get_or_insert::<Self, _>(|| format!("bevy_gumption::{}", Self::short_type_path()))
            }

            fn short_type_path() -> &'static str {
                static PATHS: GenericTypePathCell = GenericTypePathCell::new();
                PATHS.get_or_insert::<Self, _>(|| format!("{}<{}>", stringify!($name), actor_name::<T>()))
            }

            fn type_ident() -> Option<&'static str> {
                Some(stringify!($name))
            }

            fn crate_name() -> Option<&'static str> {
                Some("bevy_gumption")
            }

            fn module_path() -> Option<&'static str> {
                Some("bevy_gumption")
            }
        }
    };
}

type_path!(Agent);
type_path!(State);

/// Without lifetimes, which some versions of Rust write and others do not.
fn actor_name<T>() -> String {
    type_name::<T>().replace("'_, ", "").replace("<'_>", "")
}
