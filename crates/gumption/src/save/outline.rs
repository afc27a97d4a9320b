//! Saves of the engine's part of an agent alone, for a replay, which has none of the game's types.

use alloc::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use gumption_script::{
    diagnostic::Error,
    value::{Object, Value},
};

use super::{
    document::{Datum, SavedAgent, SavedTree},
    file::{Save, Subject, refuse},
    read::Reader,
    write::Writer,
};
use crate::{
    program::Program,
    state::{Activity, Row},
};

/// An object for each token, so that values are equal where the game's were.
#[derive(Default)]
pub(crate) struct Tokens(BTreeMap<u64, Weak<u64>>);

impl Tokens {
    /// The token that one of these objects was made for.
    pub(crate) fn of(object: &Object) -> u64 {
        object.as_any().downcast_ref().copied().unwrap_or_default()
    }

    pub(crate) fn value(&mut self, datum: &Datum) -> Option<Value> {
        match *datum {
            Datum::Token(token) => {
                let object = self.0.get(&token).and_then(Weak::upgrade).unwrap_or_else(|| Arc::new(token));
                self.0.insert(token, Arc::downgrade(&object));
                Some(object.into())
            }
            _ => datum.clone().into_plain().ok(),
        }
    }

    /// Without those whose objects nothing holds.
    pub(crate) fn in_use(&self) -> Self {
        let held = self.0.iter().filter(|(_, object)| object.strong_count() > 0);
        Self(held.map(|(&token, object)| (token, object.clone())).collect())
    }
}

impl Activity<'_> {
    pub(crate) fn outline(self, token: fn(&Object) -> u64) -> Result<Save, Error> {
        let mut writer = Writer::new();
        writer.token = Some(token);
        let mut agent = SavedAgent { fault: None, shares: false, time_scale: None, ..writer.agent(self)? };
        let frames = agent.calls.iter_mut().flat_map(|calls| calls.frames.iter_mut().flatten());
        for level in frames.map(|frame| &mut frame.level).chain([&mut agent.level]) {
            level.states.clear();
            level.lanes.iter_mut().for_each(|lane| (lane.state, lane.remembered) = Default::default());
        }
        writer.finish(Subject::Agent, agent)
    }
}

impl Reader {
    pub(crate) fn open_outline(save: &Save) -> Result<(Self, SavedTree, SavedAgent), Error> {
        let (mut reader, agent) = Self::open(save, Subject::Agent)?;
        let tree = reader.trees.pop().ok_or_else(|| refuse("the save holds no tree"))?;
        Ok((reader, tree, agent))
    }

    /// As [`agent`](Self::agent).
    pub(crate) fn outline(
        mut self,
        program: &Program,
        row: Row<'_>,
        mut agent: SavedAgent,
        tokens: &mut Tokens,
    ) -> Result<(), Error> {
        let frames = agent.calls.iter_mut().flat_map(|calls| calls.frames.iter_mut().flatten());
        let keys = frames.flat_map(|frame| &mut frame.keys).chain(&mut agent.keys).map(|key| &mut key.value);
        let waiting = agent.waiting.iter_mut().map(|(_, value, _)| value);
        for value in keys.chain(waiting).chain(agent.sent.iter_mut().map(|signal| &mut signal.value)) {
            if let Some(token @ Datum::Token(_)) = value {
                self.objects.extend(tokens.value(token).map(Ok));
                *token = Datum::Object(self.objects.len() as u32 - 1);
            }
        }
        self.agent(program, row, agent)
    }
}
