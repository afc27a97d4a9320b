//! What a coroutine's run keeps beside its future.

use alloc::{borrow::Cow, collections::BTreeMap};
use core::task::Poll;

use gumption_script::value::Value;

use super::background::Cancellation;

/// One run's account of time.
#[derive(Default)]
pub(in crate::task) struct Timing {
    pub ticks: u64,
    /// The point in the elapsed time from which the next wait counts.
    pub used: u64,
    /// The waits that have ended in this tick.
    pub waits: u32,
    /// The least that any of its awaits can be put off, in this tick.
    pub sleep: Option<u64>,
    pub cancellation: Option<Cancellation>,
}

impl Timing {
    pub(in crate::task) fn sleep_at_most(&mut self, span: u64) -> Poll<()> {
        self.sleep = Some(self.sleep.map_or(span, |sleep| sleep.min(span)));
        Poll::Pending
    }
}

impl Drop for Timing {
    fn drop(&mut self) {
        self.cancellation.iter().for_each(Cancellation::trip);
    }
}

pub(in crate::task) type Remembered = BTreeMap<Cow<'static, str>, Value>;
