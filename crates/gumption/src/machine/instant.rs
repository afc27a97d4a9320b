//! An abort that is owed or certain comes before an instant, so that the old branch cleans up before the new one acts.

use gumption_nodes::api::{CleanUp, End, Ends, Flow, Slot};

use super::interpreter::Interpreter;
use crate::{
    program::{NONE, Op, Program, Watch},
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
            return Some(follow_ends(self.program, op.site, ends, NONE, |slot| self.body_end(slot)).1.may(comes_back));
        }
        if !leaf.is_live() {
            return (!leaf.is_empty()).then_some(false);
        }
        let watch = self.program.watches.get(self.watch as usize)?;
        Some(leads_back(self.program, watch, op.site, ends, |slot| self.body_end(slot)))
    }

    fn body_end(&self, slot: Slot<CleanUp>) -> Option<End> {
        End::of_body(self.get(slot).stage)
    }
}

/// Whether a watch may come back to its running child, after a site that it tries has ended in one of these ways.
/// `body_end` says how the body ended whose clean-up is running.
pub(super) fn leads_back(
    program: &Program,
    watch: &Watch,
    site: u32,
    ends: Ends,
    body_end: impl Fn(Slot<CleanUp>) -> Option<End>,
) -> bool {
    if watch.is_beside {
        return true;
    }
    let (child, ends) = follow_ends(program, site, ends, program.site(watch.site).parent, body_end);
    let [tried, running] = [child, watch.site].map(|site| program.forecasts[site as usize]);
    ends.only(tried.goes_on).may(running.comes_after) && tried.barrier >= watch.site
}

/// Goes up from a site to the child of `ancestor` that holds it. Returns that child, and how it may end.
fn follow_ends(
    program: &Program,
    mut site: u32,
    mut ends: Ends,
    ancestor: u32,
    body_end: impl Fn(Slot<CleanUp>) -> Option<End>,
) -> (u32, Ends) {
    while ends != Ends::NONE && ![ancestor, NONE].contains(&program.site(site).parent) {
        ends = match program.site(site).cleans_up.and_then(&body_end) {
            Some(body) => Ends::of(body),
            None => ends.then(|end| program.forecasts[site as usize].leads_to[end as usize]).without(Ends::RUNNING),
        };
        site = program.site(site).parent;
    }
    (site, ends)
}
