//! Saves a random generator as its state, for `#[serde(with)]`.

use fastrand::Rng;
use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn serialize<S: Serializer>(dice: &Rng, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(dice.get_seed())
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rng, D::Error> {
    u64::deserialize(deserializer).map(Rng::with_seed)
}
