//! The bytes that a C task keeps for one agent.

use std::ffi::c_void;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

/// What a task's callbacks see as `state`.
pub(crate) trait State: Default + Clone + Send + Sync + 'static {
    /// The bytes, which are zeroes at first.
    fn open(&mut self, size: usize) -> *mut c_void;
}

/// For a task that has none, and so costs its agents nothing.
impl State for () {
    fn open(&mut self, _: usize) -> *mut c_void {
        std::ptr::null_mut()
    }
}

const CHUNK: usize = 16;

/// Aligned as `malloc`'s memory is.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
struct Chunk([u8; CHUNK]);

/// Empty until the task is first called.
#[derive(Clone, Default)]
pub(crate) struct Bytes {
    size: usize,
    chunks: SmallVec<[Chunk; 2]>,
}

impl Bytes {
    /// What saves call it.
    pub(crate) const NAME: &str = "C state";

    /// A save may come from another build of the game.
    pub(crate) fn check_size(&self, size: usize) -> Result<(), String> {
        if [0, size].contains(&self.size) {
            return Ok(());
        }
        Err(format!("it has {} bytes, and `state_size` is now {size}", self.size))
    }

    fn zeroed(size: usize) -> Self {
        Self { size, chunks: SmallVec::from_elem(Chunk::default(), size.div_ceil(CHUNK)) }
    }
}

impl State for Bytes {
    fn open(&mut self, size: usize) -> *mut c_void {
        if self.size != size {
            *self = Self::zeroed(size);
        }
        self.chunks.as_mut_ptr().cast()
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.chunks.iter().flat_map(|chunk| chunk.0).take(self.size).collect::<Vec<u8>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Vec::<u8>::deserialize(deserializer)?;
        let mut bytes = Self::zeroed(saved.len());
        for (chunk, part) in bytes.chunks.iter_mut().zip(saved.chunks(CHUNK)) {
            chunk.0[..part.len()].copy_from_slice(part);
        }
        Ok(bytes)
    }
}
