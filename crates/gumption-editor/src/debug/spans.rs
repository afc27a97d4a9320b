//! Which tick of a worker each tick of its abilities was made in.

use gumption_link::message::AbilitySpan;

/// In order. A recording of anything but abilities has none.
#[derive(Default)]
pub(super) struct Spans(Vec<AbilitySpan>);

impl Spans {
    pub(super) fn extend(&mut self, spans: &[AbilitySpan]) {
        for span in spans {
            match self.0.last_mut() {
                Some(last) if last.first == span.first => last.clone_from(span),
                _ => self.0.push(span.clone()),
            }
        }
    }

    pub(super) fn forget_before(&mut self, tick: u64) {
        self.0.drain(..self.0.partition_point(|span| span.first + span.count <= tick));
    }

    pub(super) fn behaviors(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|span| span.behavior)
    }

    /// The worker's number for a tick of its abilities.
    pub(super) fn worker_tick(&self, tick: u64) -> Option<u64> {
        let span = self.0[..self.0.partition_point(|span| span.first <= tick)].last()?;
        Some(span.worker_tick + (tick - span.first))
    }

    /// The ticks that were made in one of the worker's.
    pub(super) fn within(&self, worker_tick: u64) -> Vec<(&AbilitySpan, u64)> {
        let begun = self.begun_by(worker_tick).iter().rev();
        let covering = begun.take_while(|span| worker_tick < span.worker_tick + span.count);
        let mut ticks: Vec<_> = covering.map(|span| (span, span.first + (worker_tick - span.worker_tick))).collect();
        ticks.reverse();
        ticks
    }

    /// The last that was made before a tick of the worker which made none.
    pub(super) fn last_before(&self, worker_tick: u64) -> Option<(&AbilitySpan, u64)> {
        let span = self.begun_by(worker_tick).last()?;
        Some((span, (span.first + span.count).checked_sub(1)?))
    }

    fn begun_by(&self, worker_tick: u64) -> &[AbilitySpan] {
        &self.0[..self.0.partition_point(|span| span.worker_tick <= worker_tick)]
    }
}
