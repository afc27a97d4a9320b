//! Finds the running leaves, between ticks or in the middle of one.

use alloc::vec::Vec;
use core::{any::Any, fmt};

use super::{
    frames::Frames,
    state::{Core, Leaf},
};
use crate::{
    place::Place,
    program::{Code, PARKED_LANE, Program, ROOT_LANE},
    task::{AgentView, Call},
};

/// The core and the words of an agent, or of one of its frames.
pub(super) type State<'a> = (&'a Core, &'a [u64]);

/// What the machine shows a task of the agent that it has in hand.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a> {
    pub program: &'a Program,
    /// Of the frame that the task is in.
    pub(super) own: State<'a>,
    /// Of the agent itself, if that frame is a recursive call.
    pub(super) agent: Option<&'a State<'a>>,
}

impl AgentView for Lanes<'_> {
    fn program(&self) -> &dyn Any {
        self.program
    }

    fn state(&self, of_agent: bool) -> (&dyn Any, &[u64]) {
        let &(core, words) = self.agent.filter(|_| of_agent).unwrap_or(&self.own);
        (core, words)
    }
}

impl Call<'_> {
    /// The node that makes the call.
    pub fn place(&self) -> Place<'_> {
        Place { program: self.lanes.program().downcast_ref().expect("the view is the machine's"), site: self.site }
    }

    /// As [`Agent::active`](crate::Agent::active), now. An action is among them in its tick, but not in its abort.
    pub fn active(&self) -> impl Iterator<Item = Place<'_>> {
        // The state of the task's own frame is out of its record.
        let (current, frames) = self.frames::<Frames>();
        let state_of = move |frame| match frames.filter(|_| frame != 0 && frame != current) {
            Some(frames) => (&frames.get(frame).core, &*frames.get(frame).words),
            None => {
                let (core, words) = self.lanes.state(frame == 0);
                (core.downcast_ref().expect("the view is the machine's"), words)
            }
        };
        active(self.place().program, state_of).map(|(_, place)| place)
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("place", &self.place()).finish_non_exhaustive()
    }
}

/// The actions, waits and `running` nodes that have started and not ended, in document order, each with its frame.
pub(super) fn active<'a>(
    program: &'a Program,
    state_of: impl Fn(u32) -> State<'a>,
) -> impl Iterator<Item = (u32, Place<'a>)> {
    let (mut frame, mut lanes, mut callers) = (0, busy_lanes(program, state_of(0)), Vec::new());
    core::iter::from_fn(move || {
        loop {
            let Some(lane) = lanes.next() else {
                (frame, lanes) = callers.pop()?;
                continue;
            };
            let op = program.op(leaf(program, state_of(frame), lane).pc());
            match op.code {
                Code::Action { .. } | Code::Wait { .. } | Code::Idle => {
                    return Some((frame, Place { program, site: op.site }));
                }
                Code::Call { .. } => {
                    let callee = since(program, state_of(frame), lane) as u32;
                    callers.push((
                        core::mem::replace(&mut frame, callee),
                        core::mem::replace(&mut lanes, busy_lanes(program, state_of(callee))),
                    ));
                }
                _ => {}
            }
        }
    })
}

/// The lanes that have a leaf, in the order of those.
fn busy_lanes<'a>(program: &'a Program, state: State<'a>) -> impl Iterator<Item = u32> + 'a {
    let position = move |lane: u32| {
        Some(leaf(program, state, lane)).filter(|leaf| !leaf.is_empty() && !leaf.has(Leaf::RESTART)).map(Leaf::pc)
    };
    let mut lanes = program.lane_order.iter().copied().filter(move |&lane| position(lane).is_some()).peekable();
    let mut parked = position(PARKED_LANE);
    core::iter::from_fn(move || {
        let is_next = |parked: &mut u32| lanes.peek().is_none_or(|&lane| Some(*parked) < position(lane));
        parked.take_if(is_next).map(|_| PARKED_LANE).or_else(|| lanes.next())
    })
}

pub(super) fn leaf(program: &Program, (core, words): State<'_>, lane: u32) -> Leaf {
    if lane == ROOT_LANE {
        core.leaf
    } else {
        words.get(program.lane(lane).slot as usize).map_or(Leaf::NONE, |&word| Leaf(word as u32))
    }
}

pub(super) fn since(program: &Program, (core, words): State<'_>, lane: u32) -> u64 {
    if lane == ROOT_LANE { core.since } else { words[program.lane(lane).slot as usize + 1] }
}
