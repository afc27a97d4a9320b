//! A lone agent or a crowd, and one way to handle an agent of either.

use std::cell::RefCell;

use gumption::{Activity, Agent, Crowd, EntityId, Handle, Member, SharedBlackboard, Tree};
use serde::{Deserialize, Serialize};
use slab::Slab;

use crate::{script::Scripted, watch::Watch};

pub(crate) struct Cast {
    /// Borrowed for as long as the engine runs.
    pub body: RefCell<Body>,
    /// A crowd's members, by their numbers less one. One that was spawned in the middle of a frame has no handle yet.
    pub members: Option<Box<RefCell<Slab<Option<Handle>>>>>,
}

pub(crate) enum Body {
    Lone(Agent<Scripted>, Tag),
    Crowd(Box<Crowd<Scripted, Tag>>),
    Despawned,
}

/// What is kept beside each agent. A crowd's save has only the entity.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Tag {
    /// Its context.
    pub entity: Option<EntityId>,
    #[serde(skip)]
    pub member: u32,
    /// It has been despawned, and stays in its crowd only until the end of the frame.
    #[serde(skip)]
    pub is_leaving: bool,
    #[serde(skip)]
    pub extras: Option<Box<Extras>>,
}

/// What most agents do without.
#[derive(Default)]
pub(crate) struct Extras {
    /// With its number.
    pub board: Option<(u32, SharedBlackboard)>,
    /// The objects that the script has been told to keep for it.
    pub held: Vec<EntityId>,
    pub watch: Option<Box<Watch>>,
}

pub(crate) enum Hand<'a, 'm> {
    Lone(&'a mut Agent<Scripted>),
    Member(&'a mut Member<'m, Scripted>),
}

/// Calls a method that lone agents and members both have.
macro_rules! either {
    ($hand:expr, $agent:ident => $call:expr) => {
        match $hand {
            $crate::cast::Hand::Lone($agent) => $call,
            $crate::cast::Hand::Member($agent) => $call,
        }
    };
}
pub(crate) use either;

impl Tag {
    pub(crate) fn new(entity: Option<EntityId>, member: u32) -> Self {
        Self { entity, member, is_leaving: false, extras: None }
    }

    pub(crate) fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    pub(crate) fn board(&self) -> Option<&(u32, SharedBlackboard)> {
        self.extras.as_ref()?.board.as_ref()
    }

    pub(crate) fn watch(&mut self) -> Option<&mut Watch> {
        self.extras.as_mut()?.watch.as_deref_mut()
    }
}

impl Cast {
    pub(crate) fn handle(&self, member: u32) -> Option<Handle> {
        *self.members.as_ref()?.borrow().get((member as usize).checked_sub(1)?)?
    }

    /// `None` if that agent has been despawned.
    pub(crate) fn visit<R>(
        &self,
        body: &mut Body,
        member: u32,
        visit: impl FnOnce(Hand<'_, '_>, &mut Tag) -> R,
    ) -> Option<R> {
        match body {
            Body::Lone(agent, tag) => Some(visit(Hand::Lone(agent), tag)),
            Body::Crowd(crowd) => {
                crowd.get_mut(self.handle(member)?).map(|(mut member, tag)| visit(Hand::Member(&mut member), tag))
            }
            Body::Despawned => None,
        }
    }
}

impl Body {
    pub(crate) fn agents(&self) -> impl Iterator<Item = (Activity<'_>, &Tag)> {
        let lone = if let Self::Lone(agent, tag) = self { Some((agent.activity(), tag)) } else { None };
        let crowd = if let Self::Crowd(crowd) = self { Some(crowd.iter()) } else { None };
        lone.into_iter().chain(crowd.into_iter().flatten().map(|(_, agent, tag)| (agent, tag)))
    }

    /// If so, it will never again call a task that its behavior no longer has.
    pub(crate) fn is_up_to_date(&self) -> bool {
        match self {
            Self::Lone(agent, _) => agent.behavior().successor().is_none(),
            Self::Crowd(crowd) => crowd.behavior().successor().is_none() && !crowd.has_leftovers(),
            Self::Despawned => true,
        }
    }

    /// The version that its agents are on.
    pub(crate) fn tree(&self) -> Option<&Tree> {
        match self {
            Self::Lone(agent, _) => Some(agent.behavior().tree()),
            Self::Crowd(crowd) => Some(crowd.behavior().tree()),
            Self::Despawned => None,
        }
    }
}
