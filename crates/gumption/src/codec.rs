//! How the game's own types get into saves and hashes. Without the `save` feature none does.

use core::marker::PhantomData;

#[cfg(feature = "save")]
pub(crate) use self::with_serde::Codec;
#[cfg(feature = "save")]
pub(crate) use self::with_serde::Types;
#[cfg(feature = "save")]
pub(crate) use self::with_serde::register;

/// There is none.
#[cfg(not(feature = "save"))]
#[derive(Clone, Copy, Debug)]
pub enum Codec {}

/// For `#[tasks]`: `Probe::<S>::CODEC` is the inherent constant if `S` has serde's traits, and else [`Unsaveable`]'s.
pub struct Probe<S>(PhantomData<S>);

/// See [`Probe`].
pub trait Unsaveable {
    /// None.
    const CODEC: Option<Codec> = None;
}

impl<S> Unsaveable for Probe<S> {}

#[cfg(feature = "save")]
mod with_serde {
    use alloc::{
        string::{String, ToString},
        sync::Arc,
        vec::Vec,
    };
    use core::{
        any::{Any, TypeId},
        time::Duration,
    };
    use std::sync::{LazyLock, PoisonError, RwLock};

    use ciborium::Value as Cbor;
    use gumption_script::value::{EntityId, Value};
    use serde::{Serialize, de::DeserializeOwned};

    use super::Probe;

    /// Writes and reads one type. Each error says why it could not.
    #[derive(Clone, Copy, Debug)]
    pub struct Codec {
        pub(crate) write: fn(&dyn Any) -> Result<Cbor, String>,
        pub(crate) read_into: fn(&Cbor, &mut dyn Any) -> Result<(), String>,
        pub(crate) read_object: fn(&Cbor) -> Result<Value, String>,
        /// A state that is written as null is no state, and no state is the default.
        pub(crate) is_optional: bool,
    }

    const OTHER_TYPE: &str = "a codec is used on its own type";

    impl Codec {
        const fn of<S: Serialize + DeserializeOwned + Send + Sync + 'static>() -> Self {
            Self {
                write: |value| Cbor::serialized(value.downcast_ref::<S>().expect(OTHER_TYPE)).map_err(reason),
                read_into: |saved, value| {
                    *value.downcast_mut::<S>().expect(OTHER_TYPE) = saved.deserialized().map_err(reason)?;
                    Ok(())
                },
                read_object: |saved| Ok(Arc::new(saved.deserialized::<S>().map_err(reason)?).into()),
                is_optional: false,
            }
        }
    }

    fn reason(ciborium::value::Error::Custom(why): ciborium::value::Error) -> String {
        why
    }

    impl<S: Serialize + DeserializeOwned + Send + Sync + 'static> Probe<S> {
        /// The type's codec.
        pub const CODEC: Option<Codec> = Some(Codec::of::<S>());
    }

    /// The types that are known by name, the newest first.
    #[derive(Clone)]
    pub(crate) struct Types(Arc<Vec<(TypeId, String, Codec)>>);

    static TYPES: LazyLock<RwLock<Types>> = LazyLock::new(|| {
        macro_rules! known {
            ($($name:ty),+) => { [$((TypeId::of::<$name>(), stringify!($name).to_string(), Codec::of::<$name>())),+] };
        }
        let plain = known![bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, f32, f64, String, Duration, EntityId];
        RwLock::new(Types(Arc::new(plain.into())))
    });

    pub(crate) fn register<S: Serialize + DeserializeOwned + Send + Sync + 'static>(name: &str, is_optional: bool) {
        let mut types = TYPES.write().unwrap_or_else(PoisonError::into_inner);
        let (types, id) = (Arc::make_mut(&mut types.0), TypeId::of::<S>());
        types.retain(|(known, known_as, _)| (*known, &**known_as) != (id, name));
        types.insert(0, (id, name.into(), Codec { is_optional, ..Codec::of::<S>() }));
    }

    impl Types {
        pub(crate) fn current() -> Self {
            TYPES.read().unwrap_or_else(PoisonError::into_inner).clone()
        }

        pub(crate) fn by_id(&self, id: TypeId) -> Option<(&str, Codec)> {
            self.0.iter().find(|(known, ..)| *known == id).map(|(_, name, codec)| (&**name, *codec))
        }

        pub(crate) fn by_name(&self, name: &str) -> Option<Codec> {
            self.0.iter().find(|(_, known, _)| known == name).map(|&(.., codec)| codec)
        }
    }
}
