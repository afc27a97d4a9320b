//! How long a turn may be.

use super::Model;
use crate::generate::Spec;

impl Model<'_> {
    /// The time until the first of the timers that are running, in nanoseconds.
    pub(crate) fn soonest_timer(&mut self) -> u64 {
        let had_fault = self.has_fault;
        let soonest = self.soonest_under(0, self.clock);
        self.has_fault = had_fault;
        soonest
    }

    /// `now` is the clock, less the time for which the branch has stood still.
    fn soonest_under(&mut self, id: usize, now: u64) -> u64 {
        let node = self.nodes[id].clone();
        if node.stands_still {
            return u64::MAX;
        }
        let own = match *self.spec(id) {
            _ if !node.running => u64::MAX,
            Spec::Action { .. } => {
                node.nap.map_or(0, |(due, _)| if due == u64::MAX { due } else { due.saturating_sub(now) })
            }
            Spec::Timeout { tick_end: true, .. } => node.timer + 1 - now,
            Spec::Wait { .. } | Spec::Timeout { .. } => node.timer,
            Spec::Service(interval) => {
                self.time(id, interval).map_or(0, |time| (node.timer + time).saturating_sub(self.clock))
            }
            Spec::States => self.soonest_line(id),
            _ => u64::MAX,
        };
        let is_pause = node.running && matches!(self.spec(id), Spec::Pause);
        let children = node.children.iter().enumerate();
        let below = children.map(|(index, &child)| {
            self.soonest_under(child, if is_pause && index == 1 { now - node.timer } else { now })
        });
        below.fold(own, u64::min)
    }
}
