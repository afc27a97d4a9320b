//! Recursive calls under a planner, on the scratch keys and on the agent's alike.

use alloc::vec::Vec;

use super::graph::{Call, Key};
use crate::api::*;

impl Call {
    /// Adds the values of the callee's keys to `aside`, and gives those keys their first ones.
    pub(super) fn enter(
        &self,
        table: &[Key],
        keys: &mut impl Slots,
        aside: &mut Vec<Option<Value>>,
    ) -> Result<(), ScriptError> {
        let start = aside.len();
        aside.extend(self.locals.iter().map(|&key| keys.load(key).cloned()));
        for (_, script) in &self.arguments {
            let value = script.as_key().map(|key| Ok(keys.load(key).cloned()));
            let value = value.unwrap_or_else(|| script.run(keys).map(Some)).inspect_err(|_| aside.truncate(start))?;
            aside.push(value);
        }
        // A parameter holds anything, and a first value fits its key.
        self.locals.iter().for_each(|&key| _ = keys.store(key, table[key as usize].initial.clone()));
        let arguments = self.arguments.iter().zip(aside.drain(start + self.locals.len()..));
        arguments.for_each(|(&(parameter, _), value)| _ = keys.store(parameter, value));
        Ok(())
    }

    /// Puts back the values that are in `aside` from `start`. A key that was passed gets what its parameter holds.
    pub(super) fn leave(&self, keys: &mut impl Slots, aside: &mut Vec<Option<Value>>, start: usize) {
        let passed = || self.arguments.iter().filter_map(|(parameter, script)| Some((*parameter, script.as_key()?)));
        let end = aside.len();
        aside.extend(passed().map(|(parameter, _)| keys.load(parameter).cloned()));
        self.locals.iter().zip(&aside[start..]).for_each(|(&key, value)| _ = keys.store(key, value.clone()));
        // One that does not fit is dropped, as the write would have been.
        passed().zip(aside.drain(end..)).for_each(|((_, key), value)| _ = keys.store(key, value));
    }
}
