//! Counts this thread's allocations. The peers make so many that atomic counters would add much to their times.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static ALLOCATED: Cell<[usize; 2]> = const { Cell::new([0; 2]) };
}

/// The bytes and the allocations so far, whether freed or not.
pub(crate) fn allocated() -> [usize; 2] {
    ALLOCATED.get()
}

fn count(size: usize) {
    ALLOCATED.with(|counts| counts.update(|[bytes, allocations]| [bytes + size, allocations + 1]));
}

// SAFETY: each call goes to the system's allocator as it is, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size());
        // SAFETY: the caller has promised the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size.saturating_sub(layout.size()));
        // SAFETY: the caller has promised the same.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller has promised the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}
