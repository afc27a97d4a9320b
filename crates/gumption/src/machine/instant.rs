//! An abort that is owed or certain comes before an instant, so that the old branch cleans up before the new one acts.

use super::{Flow, Game, Machine, frames::Answer};
use crate::{
    check::End,
    program::{Code, Ends, NONE, Op, Stage, Watch},
    trace::Trace,
    tree::Kind,
};

impl<G: Game, R: Trace> Machine<'_, G, R> {
    #[inline(always)]
    pub(super) fn before_instant(&mut self, op: &Op) -> Flow {
        if self.leaf(op.lane).is_empty() && !self.must_ask { Ok(()) } else { self.abort_before(op) }
    }

    #[inline(never)]
    fn abort_before(&mut self, op: &Op) -> Flow {
        // A clean-up that is part of an abort or a reset must not start the next one.
        if self.is_resetting || self.interrupted_op().is_some() {
            return Ok(());
        }
        let ends = self.program.outlooks[op.site as usize].ends;
        if self.may_come_back(op, ends) != Some(false) {
            return Ok(());
        }
        if self.must_ask {
            return self.answer(Answer::WantsToCommit);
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
            return Some(self.follow_ends(op.site, ends, NONE).1.meets(comes_back));
        }
        if !leaf.is_live() {
            return (!leaf.is_empty()).then_some(false);
        }
        let watch = self.program.watches.get(self.watch as usize)?;
        let (child, ends) = self.follow_ends(op.site, ends, self.program.site(watch.site).parent);
        Some(self.leads_back(watch, child, ends))
    }

    /// Goes up from a site to the child of `ancestor` that holds it. Returns that child, and how it may end.
    fn follow_ends(&self, mut site: u32, mut ends: Ends, ancestor: u32) -> (u32, Ends) {
        let program = self.program;
        while ends != Ends::NONE && ![ancestor, NONE].contains(&program.site(site).parent) {
            let parent = program.site(site).parent;
            ends = match program.op(program.site(parent).ops.end - 1).code {
                Code::Cleaned { slot } if program.site(site).index == 1 && self.kind(parent) == Kind::Finally => {
                    Ends::of(End::ALL[(self.words[slot as usize] - Stage::FINISHED) as usize])
                }
                _ => ends.then(|end| program.outlooks[site as usize].leads_to[end as usize]),
            };
            site = parent;
        }
        (site, ends)
    }

    fn leads_back(&self, watch: &Watch, child: u32, ends: Ends) -> bool {
        let (program, running) = (self.program, self.program.site(watch.site));
        let outlook = program.outlooks[child as usize];
        match self.kind(running.parent) {
            Kind::If => program.site(child).index == 0 && ends.meets(Ends::of(running.index == 1)),
            _ => ends.meets(outlook.goes_on) && outlook.barrier >= watch.site,
        }
    }

    fn kind(&self, site: u32) -> Kind {
        self.place(site).node().kind()
    }
}
