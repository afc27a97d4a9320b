//! What all variants have in common.

use alloc::format;

use crate::api::*;

/// The parts of [`NodeType`] in which a variant is as its field `plain`.
macro_rules! as_plain {
    () => {
        fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
            self.plain.explain(why, run)
        }

        fn order(&self) -> Order {
            self.plain.order()
        }

        fn carry(&self, carry: &mut Carry<'_>) {
            self.plain.carry(carry);
        }

        fn plain(&self) -> &dyn core::any::Any {
            &self.plain
        }
    };
}
pub(super) use as_plain;

/// The meaning of whichever of these flags is given, or else `usual`. Two at once are an error.
pub(super) fn one_flag<T: Copy>(
    reader: &mut dyn Reader,
    settings: &Settings,
    flags: &[(&str, T)],
    usual: T,
) -> Option<T> {
    let mut flags = flags.iter().filter(|(name, _)| settings.flag(name));
    match (flags.next(), flags.next()) {
        (Some((first, _)), Some((second, _))) => reader.refuse(format!("`{first}` and `{second}` cannot both hold")),
        (only, _) => Some(only.map_or(usual, |&(_, meaning)| meaning)),
    }
}
