//! The keys that nodes keep for themselves. A tree cannot name them, and saves do.

use alloc::format;

use gumption_nodes::api::Timer;
use gumption_script::value::ValueType;

use super::checker::Checker;
use crate::shared_blackboard::{COOLDOWN, HAS_CLAIMS};

const NANOSECONDS: ValueType = ValueType::Int(i64::MIN, i64::MAX);

impl Checker<'_> {
    /// A slot for the current node's own use.
    pub(super) fn hidden_key(&mut self, name: &str, value_type: ValueType) -> u32 {
        self.add_slot(name, value_type, Some(self.site))
    }

    /// The slot that is true while the agent hears this signal.
    pub(super) fn signal(&mut self, name: &str, is_queued: bool) -> u32 {
        let slot = self.plan.keys.signals.get(name).copied().unwrap_or_else(|| {
            let [slot, _] = ["on", "sent"].map(|role| {
                let slot = self.add_slot(&format!("{role} {name}"), ValueType::Bool, None);
                self.plan.keys.keys[slot as usize].initial = Some(false.into());
                slot
            });
            self.plan.keys.signals.insert(name.into(), slot);
            slot
        });
        if is_queued {
            self.plan.keys.queued.entry(slot).or_insert(self.site);
        }
        slot
    }

    pub(super) fn timer(&mut self, name: &str, is_shared: bool) -> Timer {
        if let Some(&timer) = self.plan.keys.timers.get(name) {
            return timer;
        }
        let timer = if is_shared {
            let offset =
                self.plan.keys.clock_offset().unwrap_or_else(|| self.add_slot("clock offset", NANOSECONDS, None));
            Timer { last_used: self.shared_key(&format!("{COOLDOWN}{name}")), offset: Some(offset) }
        } else {
            Timer { last_used: self.add_slot(&format!("cooldown {name}"), NANOSECONDS, None), offset: None }
        };
        self.plan.keys.timers.insert(name.into(), timer);
        timer
    }

    /// It is never written. Like any shared key, it ties the agent to its blackboard.
    pub(super) fn claims_key(&mut self) -> u32 {
        let keys = &self.plan.keys;
        let known = keys.shared.iter().copied().find(|&slot| &*keys.keys[slot as usize].name == HAS_CLAIMS);
        known.unwrap_or_else(|| self.shared_key(HAS_CLAIMS))
    }

    fn shared_key(&mut self, name: &str) -> u32 {
        let slot = self.add_slot(name, NANOSECONDS, None);
        self.plan.keys.keys[slot as usize].is_shared = true;
        self.plan.keys.shared.push(slot);
        slot
    }
}
