//! What an agent remembers between ticks.

use alloc::boxed::Box;

use crate::{
    Fault, FaultKind, Place,
    program::{Code, NONE, PARKED_LANE, Pc, Program, ROOT_LANE},
    store::{Column, Remarks, Store},
};

/// The state that every agent has. For a tree of sequences, selectors, tasks and waits it is all there is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Core {
    /// All the time handed in.
    pub clock: u64,
    /// How far time has been used. Pending time is what lies between this and the end of the tick.
    pub cursor: u64,
    /// The root lane's time: when its action started, or when its wait ends.
    pub since: u64,
    /// The root lane's leaf.
    pub leaf: Leaf,
    pub pause: Pause,
}

impl Core {
    pub(crate) fn starting_at(clock: u64) -> Self {
        Self { clock, cursor: clock, ..Self::default() }
    }
}

const PC_BITS: u32 = (1 << 28) - 1;

/// The op that a lane is running, with flags.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Leaf(pub u32);

impl Leaf {
    pub(crate) const NONE: Self = Self(0);
    /// A parallel's child that has finished.
    pub(crate) const DONE: Self = Self(1 << 31);
    /// Its branch has forgotten its run, but the abort is still owed.
    pub(crate) const STALE: u32 = 1 << 30;
    /// No leaf, but a branch that was reset and keeps its place. The lane's time holds its site.
    pub(crate) const RESTART: u32 = 1 << 29;

    pub(crate) fn pc(self) -> Pc {
        self.0 & PC_BITS
    }

    pub(crate) fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub(crate) fn is_empty(self) -> bool {
        self.pc() == 0
    }

    /// Whether control can come back to it.
    pub(crate) fn is_live(self) -> bool {
        !self.is_empty() && !self.has(Self::STALE)
    }
}

/// The op at which a tick is suspended, with flags. Zero is the usual case, in which the fast path applies.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Pause(pub u32);

impl Pause {
    /// A reactive node is trying a child other than its running one. For a late node the parked leaf shows that.
    pub(crate) const PROBING: u32 = 1 << 31;
    /// The machine is at work. It is still set afterwards only if a task panicked.
    pub(crate) const BUSY: u32 = 1 << 30;
    /// A time overflow that the game has not taken. It lives here because any tree can have one.
    pub(crate) const OVERFLOWED: u32 = 1 << 29;

    pub(crate) fn pc(self) -> Pc {
        self.0 & PC_BITS
    }

    pub(crate) fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    /// Replaces all but the kept fault.
    pub(crate) fn set(&mut self, state: u32) {
        self.0 = self.0 & Self::OVERFLOWED | state;
    }
}

/// One agent's state, wherever it is kept.
pub(crate) struct Row<'a> {
    pub core: &'a mut Core,
    pub store: Option<&'a mut Store>,
    pub index: usize,
}

impl Row<'_> {
    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Row<'_> {
        Row { core: self.core, store: self.store.as_deref_mut(), index: self.index }
    }

    #[inline(always)]
    pub(crate) fn columns(&mut self) -> &mut [Box<dyn Column>] {
        self.store.as_mut().map_or(&mut [], |store| &mut store.columns)
    }

    pub(crate) fn seed(&mut self, program: &Program, seed: u64) {
        if let Some(store) = self.store.as_mut().filter(|_| program.registers.random != NONE) {
            store.words[self.index * program.shape.words + program.registers.random as usize] = seed;
        }
    }

    pub(crate) fn take_fault(&mut self, program: &Program) -> Option<Fault> {
        let index = self.index;
        let remarks = self.columns().first_mut().and_then(|column| column.get_mut::<Remarks>(index));
        if let Some((site, score)) = remarks.and_then(|remarks| remarks.bad_score.take()) {
            return Some(Fault::new(Place { program, site }, FaultKind::BadScore(score)));
        }
        let overflowed = self.core.pause.has(Pause::OVERFLOWED);
        self.core.pause.0 &= !Pause::OVERFLOWED;
        overflowed.then(|| Fault::new(Place { program, site: 0 }, FaultKind::TimeOverflow))
    }
}

/// What an agent is doing. [`Agent`](crate::Agent) has the same methods; a crowd hands this out for its members.
#[derive(Clone, Copy)]
pub struct Activity<'a> {
    pub(crate) program: &'a Program,
    pub(crate) core: &'a Core,
    pub(crate) store: Option<&'a Store>,
    pub(crate) index: usize,
}

impl<'a> Activity<'a> {
    /// Whether the last tick ran out of steps before it was decided.
    pub fn is_suspended(self) -> bool {
        self.core.pause.pc() != 0
    }

    /// The actions, waits and `running` nodes that have started and not ended, in document order.
    pub fn active(self) -> impl Iterator<Item = Place<'a>> {
        let program = self.program;
        let running = move |lane: u32| {
            let leaf = self.leaf(lane)?;
            let op = program.op(leaf.pc());
            let is_active =
                matches!(op.code, Code::Action { .. } | Code::Wait { .. } | Code::Idle) && !leaf.has(Leaf::RESTART);
            is_active.then_some(op.site)
        };
        let mut sites = program.lane_order.iter().copied().filter_map(running).peekable();
        let mut parked = running(PARKED_LANE);
        let next_site =
            move || parked.take_if(|parked| sites.peek().is_none_or(|site| *parked < *site)).or_else(|| sites.next());
        core::iter::from_fn(next_site).map(move |site| Place { program, site })
    }

    /// The last task that gave a reason for failing, and the reason. A reset clears it.
    pub fn failure(self) -> Option<(Place<'a>, &'a str)> {
        let (site, reason) = self.store?.columns.first()?.get::<Remarks>(self.index)?.failure.as_ref()?;
        Some((Place { program: self.program, site: *site }, reason))
    }

    fn leaf(self, lane: u32) -> Option<Leaf> {
        if lane == ROOT_LANE {
            return Some(self.core.leaf);
        }
        let slot = Some(self.program.lane(lane).slot).filter(|&slot| slot != NONE)?;
        Some(Leaf(self.store?.words[self.index * self.program.shape.words + slot as usize] as u32))
    }
}

impl core::fmt::Debug for Activity<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_list().entries(self.active()).finish()
    }
}
