//! What a node sees of a reload, once its fields have been carried.

use alloc::vec::Vec;

use super::state::State;

pub struct Carry<'a> {
    /// The state and its list, in each version.
    pub old: &'a [u64],
    pub new: &'a mut [u64],
    /// If its run goes on: the new child that it goes on in, unless the node is the leaf.
    pub running: Option<Option<usize>>,
    /// By old child: the new one that it has become, or is now under.
    pub successors: &'a dyn Fn() -> Vec<Option<usize>>,
    /// How many of its new lanes have failed, and how many have succeeded.
    pub finished: [u32; 2],
}

impl Carry<'_> {
    pub fn update<S: State>(&mut self, change: impl FnOnce(S, &mut S)) {
        let mut state = S::load(self.new);
        change(S::load(self.old), &mut state);
        state.store(self.new);
    }
}
