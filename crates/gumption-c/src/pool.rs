//! Keeps objects for C, under ids that have a generation.
//!
//! Slots never move and each has its own lock, so threads that use different objects share nothing.

use std::{
    ops::{Deref, DerefMut},
    sync::{
        Mutex, MutexGuard, OnceLock, PoisonError, TryLockError,
        atomic::{AtomicU32, Ordering},
    },
};

use crate::{
    api::results::GumptionResult::*,
    failure::{Failure, Result},
    sort::Sort,
};

/// Slots in the first chunk. Each further chunk is twice the size of the one before.
const FIRST: u64 = 16;

/// Enough for every 32-bit index.
const CHUNKS: usize = 29;

/// The bits of a generation that count. Those above them hold the [`Sort`].
const COUNTING: u32 = 28;

pub(crate) struct Pool<T> {
    sort: Sort,
    chunks: [OnceLock<Box<[Slot<T>]>>; CHUNKS],
    free_list: Mutex<FreeList>,
}

struct Slot<T> {
    /// Of the id that is good now. It is outside the lock, so that a stale id cannot get in a good one's way.
    generation: AtomicU32,
    object: Mutex<Option<T>>,
}

struct FreeList {
    freed: Vec<u32>,
    never_used: std::ops::Range<u32>,
}

impl<T> Pool<T> {
    pub(crate) const fn new(sort: Sort) -> Self {
        let free_list = Mutex::new(FreeList { freed: Vec::new(), never_used: 0..u32::MAX });
        Self { sort, chunks: [const { OnceLock::new() }; CHUNKS], free_list }
    }

    pub(crate) fn insert(&self, object: T) -> u64 {
        let mut free_list = lock(&self.free_list);
        let index =
            free_list.freed.pop().or_else(|| free_list.never_used.next()).expect("there are fewer than 2³² objects");
        drop(free_list);
        let (chunk, offset) = locate(index);
        let empty = |_| Slot { generation: AtomicU32::new((self.sort as u32) << COUNTING), object: Mutex::new(None) };
        let slot = &self.chunks[chunk].get_or_init(|| (0..FIRST << chunk).map(empty).collect())[offset];
        *lock(&slot.object) = Some(object);
        u64::from(slot.generation.load(Ordering::Acquire)) << 32 | u64::from(index)
    }

    /// Waits for the object. No callback may run, and no other object be waited for, while the lease lasts.
    pub(crate) fn lock(&self, id: u64) -> Result<Lease<'_, T>> {
        let slot = self.slot(id)?;
        self.lease(id, slot, lock(&slot.object))
    }

    /// `None` if the object is in use.
    #[inline]
    pub(crate) fn try_lock(&self, id: u64) -> Result<Option<Lease<'_, T>>> {
        let slot = self.slot(id)?;
        match slot.object.try_lock() {
            Ok(object) => self.lease(id, slot, object).map(Some),
            Err(TryLockError::Poisoned(poison)) => self.lease(id, slot, poison.into_inner()).map(Some),
            Err(TryLockError::WouldBlock) => Ok(None),
        }
    }

    pub(crate) fn cloned(&self, id: u64) -> Result<T>
    where
        T: Clone,
    {
        Ok(T::clone(&*self.lock(id)?))
    }

    pub(crate) fn remove(&self, id: u64) -> Result {
        self.lock(id).map(Lease::remove)
    }

    #[inline]
    fn slot(&self, id: u64) -> Result<&Slot<T>> {
        let (chunk, offset) = locate(id as u32);
        let slot = self.chunks[chunk].get().map(|slots| &slots[offset]);
        slot.filter(|slot| slot.is_of(id)).ok_or_else(|| self.refusal(id))
    }

    #[inline]
    fn lease<'a>(&'a self, id: u64, slot: &'a Slot<T>, object: MutexGuard<'a, Option<T>>) -> Result<Lease<'a, T>> {
        // Another thread may have destroyed it on the way here.
        if slot.is_of(id) && object.is_some() {
            Ok(Lease { pool: self, id, slot, object })
        } else {
            Err(self.refusal(id))
        }
    }

    #[cold]
    fn refusal(&self, id: u64) -> Failure {
        if id == 0 || id >> (32 + COUNTING) == self.sort as u64 {
            return self.sort.refusal(id);
        }
        GUMPTION_ERROR_STALE_HANDLE.because(format_args!("the {} handle is that of something else", self.sort.noun()))
    }
}

impl<T> Slot<T> {
    fn is_of(&self, id: u64) -> bool {
        u64::from(self.generation.load(Ordering::Acquire)) == id >> 32
    }
}

/// The chunk that an index is in, and its place there.
#[inline]
fn locate(index: u32) -> (usize, usize) {
    let shifted = u64::from(index) + FIRST;
    let chunk = shifted.ilog2() - FIRST.ilog2();
    (chunk as usize, (shifted - (FIRST << chunk)) as usize)
}

/// A panic leaves every object fit to be reset or destroyed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The sole use of an object.
pub(crate) struct Lease<'a, T> {
    pool: &'a Pool<T>,
    id: u64,
    slot: &'a Slot<T>,
    object: MutexGuard<'a, Option<T>>,
}

impl<T> Lease<'_, T> {
    pub(crate) fn remove(self) {
        let Self { pool, id, slot, mut object } = self;
        let _dropped_unlocked = object.take();
        // A slot that has used up its generations stays empty.
        let next = (id >> 32) as u32 + 1;
        if next >> COUNTING == pool.sort as u32 {
            slot.generation.store(next, Ordering::Release);
            lock(&pool.free_list).freed.push(id as u32);
        }
        drop(object);
    }
}

const LEASED: &str = "only a slot with an object is leased";

impl<T> Deref for Lease<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.object.as_ref().expect(LEASED)
    }
}

impl<T> DerefMut for Lease<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.object.as_mut().expect(LEASED)
    }
}
