//! Saving what has no tree: a standalone selector, and a shared blackboard.

use alloc::{string::String, vec::Vec};
use core::time::Duration;

use gumption_script::{diagnostic::Error, value::Value};

use super::{
    document::Datum,
    file::{Save, Subject},
    hash::{Digest, StateHasher},
    read::Reader,
    write::Writer,
};
use crate::{carryover::Carryover, shared_blackboard::SharedBlackboard, utility::Selector};

impl Selector {
    /// Its choice, by name, and how long it has held.
    pub fn save(&self) -> Result<Save, Error> {
        Writer::new().finish(Subject::Selector, self.held())
    }

    /// Takes up a saved choice, if it still has that option. After an error it is as it was.
    pub fn load(&mut self, save: &Save) -> Result<Carryover, Error> {
        let (mut reader, saved) = Reader::open::<Option<(String, Duration)>>(save, Subject::Selector)?;
        self.current = saved.and_then(|(name, held)| {
            let option = self.options().position(|option| option == name);
            if option.is_none() {
                reader.drop(format_args!("the choice `{}`", name.escape_debug()), "there is no such option");
            }
            Some((option?, held))
        });
        Ok(reader.report)
    }

    /// As [`Activity::state_hash`](crate::Activity::state_hash).
    pub fn state_hash(&self) -> u64 {
        let mut digest = Digest::default();
        digest.data(&self.held());
        digest.finish()
    }

    fn held(&self) -> Option<(&str, Duration)> {
        Some((self.choice()?.name(), self.current?.1))
    }
}

type SavedBoard = Vec<(String, Option<Datum>)>;

impl SharedBlackboard {
    /// Its keys and their values.
    pub fn save(&self) -> Result<Save, Error> {
        let mut writer = Writer::new();
        let entries = self.entries().into_iter();
        let saved: SavedBoard =
            entries.map(|(key, value)| ((*key).into(), value.map(|value| writer.datum(&value)))).collect();
        writer.finish(Subject::SharedBlackboard, saved)
    }

    /// Takes the saved values, in place of all its own. After an error it is as it was.
    pub fn load(&self, save: &Save) -> Result<Carryover, Error> {
        let ((mut reader, saved), loaded) = (Reader::open::<SavedBoard>(save, Subject::SharedBlackboard)?, Self::new());
        for (key, datum) in saved {
            let value = datum.map(|datum| reader.value(datum)).transpose();
            let lose = |why| reader.drop(format_args!("the shared `{}`", Value::Key(key.as_str().into())), why);
            loaded.write(&key, value.map_err(lose).unwrap_or(None));
        }
        self.restore(&loaded);
        Ok(reader.report)
    }

    /// As [`Activity::state_hash`](crate::Activity::state_hash).
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        for (key, value) in self.entries() {
            hasher.digest.bytes(key.as_bytes());
            hasher.value(value.as_ref());
        }
        hasher.digest.finish()
    }
}
