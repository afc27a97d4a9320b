//! How a node may end. The lints ask that, and so does an instant, to know whether an abort is certain.

use core::{
    any::Any,
    ops::{BitOr, BitOrAssign},
};

use super::state::Stage;

/// How a node ends. Only imported trees skip, and the game never sees that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Failure,
    Success,
    Skipped,
}

impl End {
    pub const ALL: [Self; 3] = [Self::Failure, Self::Success, Self::Skipped];

    /// For a parent to which a skipped child has succeeded.
    pub fn result(self) -> bool {
        self != Self::Failure
    }

    /// How the body has ended whose clean-up is running, unless it was aborted.
    pub fn of_body(stage: Stage) -> Option<Self> {
        Self::ALL.into_iter().find(|&end| Stage::ENDED[end as usize] == stage)
    }
}

impl From<bool> for End {
    #[inline(always)]
    fn from(result: bool) -> Self {
        if result { Self::Success } else { Self::Failure }
    }
}

/// A set of ways to come out of a tick.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Ends(pub u8);

impl Ends {
    pub const NONE: Self = Self(0);
    pub const FAILURE: Self = Self(1);
    pub const SUCCESS: Self = Self(2);
    pub const SKIPPED: Self = Self(4);
    pub const RUNNING: Self = Self(8);
    /// Success or failure.
    pub const RESULT: Self = Self(3);
    /// Anything but running.
    pub const FINISHED: Self = Self(7);
    pub const ANY: Self = Self(15);

    pub fn of(end: impl Into<End>) -> Self {
        Self(1 << end.into() as u8)
    }

    /// The same end, with a skip as a success.
    pub fn result(end: End) -> Self {
        Self::of(end.result())
    }

    /// Whether it has any of these.
    pub fn may(self, ends: Self) -> bool {
        self.0 & ends.0 != 0
    }

    pub fn only(self, ends: Self) -> Self {
        Self(self.0 & ends.0)
    }

    pub fn without(self, ends: Self) -> Self {
        Self(self.0 & !ends.0)
    }

    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }

    /// What its ends lead to. Running stays running.
    pub fn then(self, leads_to: impl Fn(End) -> Self) -> Self {
        let own = End::ALL.into_iter().filter(|&end| self.may(Self::of(end)));
        own.map(leads_to).fold(self.only(Self::RUNNING), Self::bitor)
    }
}

impl BitOr for Ends {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Ends {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// What is asked of a tree.
#[derive(Clone, Copy, PartialEq)]
pub enum Assuming {
    /// Where control can get with no commit. Whatever commits is running, and that is the last that is known of it.
    NoCommit,
    /// Nothing has a fault, and tasks are of the kinds that they are written as.
    Usual,
    /// A fault may fail a node, and a name that no manifest vouches for may be bound to a subtree.
    Anything,
}

/// What is known of one site.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// How it may end, if it starts now.
    pub ends: Ends,
    /// By how it ends: how its parent may.
    pub leads_to: [Ends; 3],
    /// The ends after which its parent may go on to another child.
    pub goes_on: Ends,
    /// The ends of a sibling after which its parent may come to it.
    pub comes_after: Ends,
    /// The first later sibling that control cannot get past.
    pub barrier: u32,
    /// Whether it may be entered if its parent is.
    pub is_entered: bool,
}

impl Forecast {
    pub const BLANK: Self = Self {
        ends: Ends::NONE,
        leads_to: [Ends::NONE; 3],
        goes_on: Ends::NONE,
        comes_after: Ends::FINISHED,
        barrier: u32::MAX,
        is_entered: true,
    };
}

/// What a node has to go by, once its children's ends are known.
pub struct Outlook<'a> {
    pub assuming: Assuming,
    pub sites: &'a [u32],
    /// By site.
    pub forecasts: &'a mut [Forecast],
    /// The [`NodeType`](super::node_type::NodeType) of a site.
    pub rule: &'a dyn Fn(u32) -> &'a dyn Any,
    /// How the node's task, script or recursive call may end.
    pub call: &'a dyn Fn(Call) -> Ends,
}

#[derive(Clone, Copy)]
pub enum Call {
    Task(u32),
    Script(u32),
    Recursive,
}

impl<'a> Outlook<'a> {
    pub fn children(&self) -> core::ops::Range<usize> {
        0..self.sites.len()
    }

    pub fn child(&mut self, index: usize) -> &mut Forecast {
        &mut self.forecasts[self.sites[index] as usize]
    }

    pub fn ends(&self, index: usize) -> Ends {
        self.forecasts[self.sites[index] as usize].ends
    }

    pub fn child_rule<N: Any>(&self, index: usize) -> Option<&'a N> {
        (self.rule)(self.sites[index]).downcast_ref()
    }

    /// Ends that only follow a commit.
    pub fn after_commit(&self, ends: Ends) -> Ends {
        ends.when(self.assuming != Assuming::NoCommit)
    }

    /// Says where each end of a child leads. Returns how the node may end once that child starts.
    pub fn lead(&mut self, index: usize, leads_to: impl Fn(End) -> Ends) -> Ends {
        let child = self.child(index);
        child.leads_to = End::ALL.map(&leads_to);
        child.ends.then(leads_to)
    }

    /// The same for all children, any of which may start.
    pub fn lead_all(&mut self, leads_to: impl Fn(End) -> Ends) -> Ends {
        self.children().fold(Ends::NONE, |ends, index| ends | self.lead(index, &leads_to))
    }

    /// Says that after these ends of one child, any other may be next.
    pub fn go_on_after(&mut self, ends: Ends) {
        self.children().for_each(|index| self.child(index).goes_on = ends);
    }
}
