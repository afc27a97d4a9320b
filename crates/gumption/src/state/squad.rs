//! Keeps an agent in step with its squad: its claims, and the clock of shared cooldowns.

use alloc::sync::Arc;

use gumption_script::{script::Slots, value::Value};

use super::{activity::Activity, inspect::Keys, row::Row};
use crate::{
    claims::{Claim, Claims},
    program::Program,
    shared_blackboard::{Link, SharedBlackboard},
};

impl<'a> Activity<'a> {
    pub(crate) fn claims(self) -> Option<&'a Claims> {
        self.store?.columns.get(self.program.claims_column as usize)?.get(self.index)
    }

    /// Whether its places count on its blackboard, as a snapshot's do not.
    pub(crate) fn has_lease(self) -> bool {
        self.claims().is_some_and(|claims| claims.lease.is_some())
    }

    /// The places that it holds, each with its site.
    fn held(self, lease: &'a Arc<()>) -> impl Iterator<Item = (u32, Claim<'a>)> {
        self.frame_numbers().flat_map(move |frame| {
            let keys = Keys::of(self.store.map_or(&[], |store| &store.columns), self.index, frame);
            let held =
                self.program.claims.iter().filter(move |(_, places)| places.slot.get(self.parts(frame).1).is_held);
            held.map(move |(site, places)| {
                (*site, Claim { places, of: places.of.and_then(|key| keys.get(key)?.1), lease, frame })
            })
        })
    }

    /// The name and the value of each place that its state says it holds.
    #[cfg(feature = "debug")]
    pub(crate) fn places(self) -> alloc::vec::Vec<(Arc<str>, Option<Value>)> {
        static NO_LEASE: std::sync::LazyLock<Arc<()>> = std::sync::LazyLock::new(Arc::default);
        self.held(&NO_LEASE).map(|(_, claim)| (Arc::clone(&claim.places.name), claim.of.cloned())).collect()
    }

    /// The site of a place that it has entered without asking, and for which there is no room.
    pub(crate) fn lost_claim(self) -> Option<u32> {
        let lease = self.claims().filter(|claims| claims.is_unconfirmed)?.lease.as_ref()?;
        let holders = self.shared_board()?.0.holders.lock();
        self.held(lease).find(|(_, claim)| holders.is_overfull(claim)).map(|(site, _)| site)
    }
}

impl Row<'_> {
    pub(crate) fn claims(&mut self, program: &Program) -> Option<&mut Claims> {
        let index = self.index;
        self.columns().get_mut(program.claims_column as usize)?.get_mut(index)
    }

    /// What the game does by giving it a blackboard.
    pub(crate) fn join(&mut self, program: &Program, board: &SharedBlackboard) {
        self.link(program, Link::To(board.clone()));
        self.enter_claims(program);
    }

    /// Makes its entries on its blackboard those that its state says it holds.
    pub(crate) fn enter_claims(&mut self, program: &Program) -> Option<()> {
        let old = self.claims(program)?.lease.take();
        // The entries of a lease go with it.
        let (lease, agent) = (old.filter(|old| Arc::weak_count(old) == 0).unwrap_or_default(), self.activity(program));
        if let Some((board, claims)) = agent.shared_board().zip(agent.claims()) {
            let mut holders = board.0.holders.lock();
            agent.held(&lease).for_each(|(_, claim)| holders.enter(&claim, claims.number));
        }
        let claims = self.claims(program)?;
        (claims.is_unconfirmed, claims.lease) = (Arc::weak_count(&lease) > 0, Some(lease));
        Some(())
    }

    /// For what an earlier version has yet to abort, which keeps its places until then, under its agent's lease.
    pub(crate) fn enter_leftover_claims(&mut self, program: &Program, board: &SharedBlackboard, lease: &Arc<()>) {
        let Some(claims) = self.claims(program) else { return };
        claims.lease = Some(Arc::clone(lease));
        let (number, mut holders) = (claims.number, board.0.holders.lock());
        self.activity(program).held(lease).for_each(|(_, claim)| holders.enter(&claim, number));
    }

    /// As [`enter_claims`](Self::enter_claims), unless it is a snapshot.
    pub(crate) fn renew_claims(&mut self, program: &Program) {
        if self.activity(program).has_lease() {
            self.enter_claims(program);
        }
    }

    /// Takes in what other agents have done to its blackboard. Says whether that is all there is to do before a tick.
    #[inline(never)]
    pub(crate) fn catch_up_quietly(&mut self, program: &Program, clock: u64) -> bool {
        self.blackboard();
        self.compare_clocks(program, clock);
        let agent = self.activity(program);
        !agent.lacks_board() && agent.claims().is_none_or(|claims| claims.lease.is_some() && !claims.is_unconfirmed)
    }

    /// Agents' clocks start at different times and run at different speeds, so a blackboard has its own. It runs as
    /// fast as the fastest of theirs.
    pub(crate) fn compare_clocks(&mut self, program: &Program, clock: u64) -> Option<()> {
        let (slot, clock) = (program.keys.clock_offset()?, i64::try_from(clock).ok()?);
        let board = self.activity(program).shared_board()?.clone();
        let mut keys = self.blackboard();
        let offset = if let Some(&Value::Int(offset)) = keys.load(slot) { offset } else { -clock };
        keys.store(slot, Some(Value::Int(board.advance(clock.saturating_add(offset)) - clock))).ok()
    }
}
