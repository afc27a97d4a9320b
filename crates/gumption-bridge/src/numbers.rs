//! Small numbers, for a script to index its tables with.

use std::sync::{Arc, Mutex, PoisonError};

use slab::Slab;

/// Hands out numbers from 1. One that is dropped is used again, so a script's table stays short with no word from us.
#[derive(Clone, Default)]
pub(crate) struct Numbers(Arc<Mutex<Slab<()>>>);

pub(crate) struct Number(u32, Numbers);

impl Numbers {
    pub(crate) fn take(&self) -> Number {
        Number(self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(()) as u32 + 1, self.clone())
    }
}

impl Number {
    pub(crate) fn get(&self) -> u32 {
        self.0
    }
}

impl Drop for Number {
    fn drop(&mut self) {
        self.1.0.lock().unwrap_or_else(PoisonError::into_inner).remove(self.0 as usize - 1);
    }
}
