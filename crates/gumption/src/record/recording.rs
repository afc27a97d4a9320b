//! A recording as bytes, and as ticks.

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::{fmt, ops::Range};
use std::{fs, io, path::Path};

use gumption_script::diagnostic::Error;

use super::entry::{Entry, Keyframe, Step};
use crate::{file::replace_file, save::refuse};

pub(super) const MAGIC: &[u8] = b"\x89BTR";
pub(super) const VERSION: u16 = 2;

/// What a [`Recorder`](super::Recorder) has kept of one agent, with its tree. Clones are cheap.
///
/// Later releases open its files. Its checksums find damage, but are no defence against forgery.
#[derive(Clone)]
pub struct Recording {
    pub(super) bytes: Arc<[u8]>,
    /// By tick, from the first.
    pub(super) ticks: Arc<[Vec<Part>]>,
    pub(super) first_tick: u64,
    pub(super) is_cut_short: bool,
}

/// A tick is any keyframes and resets that came before it, and then its own step.
pub(super) enum Part {
    Keyframe(Keyframe),
    Step(Step),
}

impl Recording {
    /// Reads a recording. One that is cut short opens up to its last whole tick.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut rest = after_header(bytes)?;
        let (mut ticks, mut parts, mut first_tick) = (Vec::new(), Vec::new(), None);
        let is_cut_short = loop {
            let offset = bytes.len() - rest.len();
            let damaged = |why: &str| refuse(format!("the recording is damaged at byte {offset}: {why}"));
            match Entry::read(&mut rest).map_err(|why| damaged(&why))? {
                None => break true,
                Some(Entry::End) if rest.is_empty() => break false,
                Some(Entry::End) => return Err(damaged("something follows its end")),
                Some(Entry::Keyframe(keyframe)) => {
                    let first = *first_tick.get_or_insert(keyframe.tick);
                    if keyframe.tick > i64::MAX as u64 || keyframe.tick != first + ticks.len() as u64 {
                        return Err(damaged("ticks are missing before it"));
                    }
                    parts.push(Part::Keyframe(keyframe));
                }
                Some(Entry::Step(_)) if first_tick.is_none() => return Err(damaged("its first keyframe is missing")),
                Some(Entry::Step(step)) => {
                    let is_tick = step.tick.is_some();
                    parts.push(Part::Step(step));
                    ticks.extend(is_tick.then(|| core::mem::take(&mut parts)));
                }
            }
        };
        Ok(Self { bytes: bytes.into(), ticks: ticks.into(), first_tick: first_tick.unwrap_or(0), is_cut_short })
    }

    /// What [`from_bytes`](Self::from_bytes) reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Reads a file that [`write`](Self::write) wrote.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes =
            read_unless_foreign(path).map_err(|why| refuse(format!("cannot read {}: {why}", path.display())))?;
        Self::from_bytes(&bytes).map_err(|error| refuse(format!("{}: {}", path.display(), message(&error))))
    }

    /// Writes a file beside `path` and renames it, so that a crash leaves the old file whole.
    pub fn write(&self, path: impl AsRef<Path>) -> io::Result<()> {
        replace_file(path.as_ref(), &self.bytes)
    }

    /// The numbers of its ticks. The first is above zero if the recorder had to drop older ones.
    pub fn ticks(&self) -> Range<u64> {
        self.first_tick..self.first_tick + self.ticks.len() as u64
    }

    /// Whether the end of its file is missing.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    pub(super) fn parts(&self, tick: u64) -> Option<&[Part]> {
        self.ticks.get(usize::try_from(tick.checked_sub(self.first_tick)?).ok()?).map(Vec::as_slice)
    }
}

pub(super) fn after_header(bytes: &[u8]) -> Result<&[u8], Error> {
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Err(refuse("this is not a gumption recording"));
    }
    let (version, rest) = bytes.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk).unwrap_or((&[1, 0], &[]));
    match u16::from_le_bytes(*version) {
        0 => Err(refuse("the recording is damaged: it has no version")),
        1..=VERSION => Ok(rest),
        newer => {
            let known = format!("this gumption reads up to version {VERSION}");
            Err(refuse(format!("the recording is in version {newer} of the format, and {known}")))
        }
    }
}

/// A file of another kind may be endless, as a device is.
fn read_unless_foreign(path: &Path) -> io::Result<Vec<u8>> {
    use io::Read;

    let (mut file, mut bytes) = (fs::File::open(path)?, Vec::new());
    (&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn message(error: &Error) -> String {
    error.diagnostics().first().map_or("", |diagnostic| diagnostic.message()).into()
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recording(ticks {:?}, {} bytes)", self.ticks(), self.bytes.len())
    }
}
