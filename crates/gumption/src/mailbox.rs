//! The signals that wait for an agent, and those that it has sent.

use alloc::{collections::VecDeque, sync::Arc};

use gumption_nodes::Recipient;
use gumption_script::value::Value;

/// A signal that a `send` node has sent.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub(crate) name: Arc<str>,
    pub(crate) value: Option<Value>,
    pub(crate) to: Recipient,
    pub(crate) site: u32,
}

impl Signal {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it carries.
    pub fn value(&self) -> Option<&Value> {
        self.value.as_ref()
    }

    /// Who it is for. An agent delivers its own itself, so that is never [`Recipient::Sender`].
    pub fn to(&self) -> Recipient {
        self.to
    }
}

/// A signal in an agent's queue.
#[derive(Clone, PartialEq)]
pub(crate) struct Waiting {
    /// Its slot among the keys.
    pub signal: u32,
    pub value: Option<Value>,
    /// When it came, by the agent's clock.
    pub at: u64,
}

/// Both are oldest first.
#[derive(Default)]
pub(crate) struct Mailbox {
    pub waiting: VecDeque<Waiting>,
    pub sent: VecDeque<Signal>,
}

impl Mailbox {
    /// The most that may be sent and not taken, for each that may wait.
    pub(crate) const SENT_FOR_EACH: u32 = 64;

    /// Says whether there was room. If not, the oldest of its name is gone.
    pub(crate) fn put(&mut self, new: Waiting, limit: u32) -> bool {
        let signal = new.signal;
        self.waiting.push_back(new);
        let has_room = self.waiting.iter().filter(|waiting| waiting.signal == signal).count() <= limit as usize;
        if !has_room {
            self.take(signal);
        }
        has_room
    }

    /// How many of the newest have been put in since the queue was `before`. `None` if more than that has happened.
    #[cfg(feature = "save")]
    pub(crate) fn added_to(&self, before: &[Waiting], limit: u32) -> Option<usize> {
        let length = self.waiting.len();
        (length.checked_sub(before.len())?..=length).find(|&added| {
            let mut copy = Self { waiting: before.iter().cloned().collect(), sent: VecDeque::new() };
            self.waiting.range(length - added..).for_each(|new| _ = copy.put(new.clone(), limit));
            copy.waiting == self.waiting
        })
    }

    #[inline(always)]
    pub(crate) fn has(&self, signal: u32) -> bool {
        !self.waiting.is_empty() && self.finds(signal)
    }

    #[inline(never)]
    fn finds(&self, signal: u32) -> bool {
        self.waiting.iter().any(|waiting| waiting.signal == signal)
    }

    pub(crate) fn take(&mut self, signal: u32) -> Option<Waiting> {
        self.waiting.remove(self.waiting.iter().position(|waiting| waiting.signal == signal)?)
    }

    /// The oldest that it has sent to itself, or to others.
    pub(crate) fn take_sent(&mut self, is_own: bool) -> Option<Signal> {
        self.sent.remove(self.sent.iter().position(|signal| (signal.to == Recipient::Sender) == is_own)?)
    }
}

/// The derived `clone_from` would allocate.
impl Clone for Mailbox {
    fn clone(&self) -> Self {
        Self { waiting: self.waiting.clone(), sent: self.sent.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.waiting.clone_from(&source.waiting);
        self.sent.clone_from(&source.sent);
    }
}
