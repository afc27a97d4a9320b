//! The values of settings and properties.

mod convert;
mod data;
#[cfg(feature = "serde")]
mod entity_serde;
mod numbers;
mod object;
pub mod quoting;
mod setting;
pub mod tokens;
mod variables;
mod word;

pub use self::{
    convert::FromValue,
    data::{Sort, Value},
    numbers::{limiter_count, max_loop, milliseconds},
    object::{EntityId, Object},
    setting::{SettingSpec, ValueType},
    word::{DECIMAL_POINT, has_decimal_comma, variable_name},
};
