//! A crowd's unit of storage and of work for one thread.

use alloc::vec::Vec;
use core::{num::NonZeroU32, ops::Range};

use super::{Handle, Member};
use crate::{
    machine::{Core, Engine, Row},
    store::{Shape, Store},
    task::Tasks,
};

/// Agents in a full block: enough that handing one to a thread costs next to nothing.
pub(super) const BLOCK: usize = 1024;

/// An agent never moves, so that handles need no table and frames go in handle order.
#[derive(Clone)]
pub(super) struct Block<D> {
    pub cores: Vec<Core>,
    pub occupants: Vec<Option<(NonZeroU32, D)>>,
    pub store: Store,
}

/// What is the same for every agent in a frame.
pub(super) struct Round<'a, T: Tasks> {
    pub engine: &'a Engine<T>,
    pub clock: u64,
    pub budget: u32,
}

/// How far a frame has got.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub allowance: u64,
    pub turns: usize,
}

impl<D> Block<D> {
    pub(super) fn new(shape: &Shape) -> Self {
        Self { cores: Vec::new(), occupants: Vec::new(), store: Store::new(shape) }
    }

    pub(super) fn set_capacity(&mut self, shape: &Shape, agents: usize) {
        self.cores.reserve_exact(agents.saturating_sub(self.cores.len()));
        self.occupants.reserve_exact(agents.saturating_sub(self.occupants.len()));
        self.store.set_capacity(shape, agents);
    }

    pub(super) fn add_slot(&mut self, shape: &Shape) {
        if self.cores.len() == self.cores.capacity() {
            self.set_capacity(shape, (self.cores.len() * 2).clamp(4, BLOCK));
        }
        self.cores.push(Core::default());
        self.occupants.push(None);
        self.store.add_row(shape);
    }

    /// The bytes allocated for agents, without the game's data.
    pub(super) fn heap_bytes(&self) -> usize {
        let occupant = size_of::<Option<(NonZeroU32, D)>>() - size_of::<D>();
        self.cores.capacity() * size_of::<Core>() + self.occupants.capacity() * occupant + self.store.heap_bytes()
    }

    /// Gives each agent in `slots` its turn. Returns the slot in whose turn the allowance ran out, if it did.
    #[inline(always)]
    pub(super) fn take_turns<T: Tasks>(
        &mut self,
        number: usize,
        slots: Range<usize>,
        round: &Round<'_, T>,
        progress: &mut Progress,
        mut turn: impl FnMut(&mut Member<'_, T>, &mut D),
    ) -> Option<usize> {
        let &Round { engine, clock, budget } = round;
        let Progress { mut allowance, mut turns } = *progress;
        let mut last = None;
        let agents = self.cores[slots.clone()].iter_mut().zip(&mut self.occupants[slots.clone()]);
        for (slot, (core, occupant)) in slots.zip(agents) {
            let Some((generation, data)) = occupant else { continue };
            let handle = Handle { index: (number * BLOCK + slot) as u32, generation: *generation };
            let row = Row { core, store: Some(&mut self.store), index: slot };
            let mut member = Member { engine, row, handle, clock, budget, allowance };
            turn(&mut member, data);
            (allowance, turns) = (member.allowance, turns + 1);
            if allowance == 0 {
                last = Some(slot);
                break;
            }
        }
        *progress = Progress { allowance, turns };
        last
    }
}
