//! What a search asks of the world.

use alloc::vec::Vec;

use super::{
    graph::{Act, Graph, Move},
    index::{Index, hash},
    progress::Progress,
    scratch::Scratch,
};
use crate::api::*;

/// What a search needs of the agent.
pub(super) trait World {
    /// Asks a condition with these values in the keys that its settings read, or a gate. `None` if that cannot be done.
    fn ask(&mut self, at: &Move, values: &mut [Option<Value>]) -> Option<bool>;
    fn fault(&mut self, site: u32, cause: FaultCause);
}

/// Those that have been answered, in the order of the [answers](Progress::answers).
#[derive(Clone, Default)]
pub(super) struct Questions {
    /// Each is its form, and then the numbers of its settings' values.
    words: Vec<u32>,
    ends: Vec<u32>,
    index: Index,
}

impl Questions {
    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.ends.clear();
        self.index.clear();
    }

    /// The world is asked once for the same task and settings. A search that is run again finds its answers noted.
    #[inline(never)]
    pub(super) fn answer(
        &mut self,
        at: u32,
        graph: &Graph,
        scratch: &mut Scratch,
        progress: &mut Progress,
        world: &mut dyn World,
    ) -> Option<bool> {
        let (own, start) = (graph.at(at), self.words.len());
        self.words.push(if let Act::Condition(question) = &own.act { question.form } else { !at });
        for script in own.act.scripts() {
            let value = script.run(&mut scratch.with(&graph.keys)).ok();
            self.words.push(scratch.id(value));
        }
        let (known, question) = self.words.split_at(start);
        let start_of = |number: usize| number.checked_sub(1).map_or(0, |last| self.ends[last] as usize);
        let is_same = |number: usize| known[start_of(number)..self.ends[number] as usize] == *question;
        let number = match self.index.find_or_add(hash(question.iter().map(|&id| id.into())), is_same) {
            Ok(number) => {
                self.words.truncate(start);
                return Some(progress.answers[number as usize].1);
            }
            Err(number) => number as usize,
        };
        self.ends.push(self.words.len() as u32);
        if let Some(&(asker, answer)) = progress.answers.get(number) {
            return (asker == at).then_some(answer);
        }
        let (first, ids) = (progress.asked_about.len(), &scratch.ids);
        let values = own.act.asked_keys().iter().map(|&key| scratch.value(ids[key as usize]).clone());
        progress.asked_about.extend(values);
        let answer = world.ask(own, &mut progress.asked_about[first..])?;
        progress.answers.push((at, answer));
        Some(answer)
    }

    /// A round figure, with the answers.
    pub(super) fn bytes(&self) -> usize {
        self.words.len() * 32
    }
}
