//! An abort that is owed or certain comes before an instant, so that the old branch cleans up before the new one acts.

use gumption_nodes::api::{End, Ends, Flow};

use super::interpreter::Interpreter;
use crate::{
    program::{NONE, Op},
    state::Answer,
};

impl Interpreter<'_> {
    #[inline(always)]
    pub(super) fn before_instant(&mut self, op: &Op) -> Flow {
        if self.leaf(op.lane).is_empty() && !self.must_ask { Ok(()) } else { self.abort_before(op) }
    }

    #[inline(never)]
    fn abort_before(&mut self, op: &Op) -> Flow {
        // A clean-up that is part of an abort or a reset must not start the next one.
        if self.is_resetting || self.interrupted_op().is_some() || self.program.limits.has_first_rules {
            return Ok(());
        }
        let ends = self.program.forecasts[op.site as usize].ends;
        if self.may_come_back(op, ends) != Some(false) {
            return Ok(());
        }
        if self.must_ask {
            return Err(self.answer(Answer::WantsToCommit));
        }
        self.displace(op)
    }

    /// Whether control may come back to a running branch with no commit, after the op's node has ended in one of
    /// these ways. `None` if no branch is at stake.
    pub(super) fn may_come_back(&mut self, op: &Op, ends: Ends) -> Option<bool> {
        let leaf = self.leaf(op.lane);
        if self.must_ask {
            let frame = self.frame;
            let comes_back = self.frames().get(frame).comes_back?;
            return Some(self.follow_ends(op.site, ends, NONE).1.may(comes_back));
        }
        if !leaf.is_live() {
            return (!leaf.is_empty()).then_some(false);
        }
        let watch = self.program.watches.get(self.watch as usize)?;
        if watch.is_beside {
            return Some(true);
        }
        let (child, ends) = self.follow_ends(op.site, ends, self.program.site(watch.site).parent);
        let [tried, running] = [child, watch.site].map(|site| self.program.forecasts[site as usize]);
        Some(ends.only(tried.goes_on).may(running.comes_after) && tried.barrier >= watch.site)
    }

    /// Goes up from a site to the child of `ancestor` that holds it. Returns that child, and how it may end.
    fn follow_ends(&self, mut site: u32, mut ends: Ends, ancestor: u32) -> (u32, Ends) {
        let program = self.program;
        while ends != Ends::NONE && ![ancestor, NONE].contains(&program.site(site).parent) {
            ends = match program.site(site).cleans_up.and_then(|slot| End::of_body(self.get(slot).stage)) {
                Some(body) => Ends::of(body),
                None => ends.then(|end| program.forecasts[site as usize].leads_to[end as usize]).without(Ends::RUNNING),
            };
            site = program.site(site).parent;
        }
        (site, ends)
    }
}
