//! Finds the running leaves, between ticks or in the middle of one.

use alloc::vec::Vec;

use gumption_nodes::api::Role;

use super::{
    core::{Core, Leaf},
    frames::Frames,
};
use crate::{
    place::Place,
    program::{Program, ROOT_LANE, SIDE_LANE},
};

/// The core and the words of an agent, or of one of its frames.
pub(crate) type Level<'a> = (&'a Core, &'a [u64]);

/// What the machine shows a task of the agent that it has in hand.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a> {
    pub program: &'a Program,
    /// The frame that the machine is in, whose state is out of its record, and that state.
    pub frame: u32,
    pub own: Level<'a>,
    /// Of the agent itself, if that frame is a recursive call.
    pub agent: Option<&'a Level<'a>>,
}

impl<'a> Lanes<'a> {
    /// As [`active`].
    pub(crate) fn active(self, frames: Option<&'a Frames>) -> impl Iterator<Item = (u32, Place<'a>)> {
        active(self.program, move |frame| match (self.agent, frames) {
            (Some(&agent), _) if frame == 0 => agent,
            (_, Some(frames)) if frame != self.frame => (&frames.get(frame).core, &frames.get(frame).words),
            _ => self.own,
        })
    }
}

/// The actions, waits and `running` nodes that have started and not ended, in document order, each with its frame.
pub(super) fn active<'a>(
    program: &'a Program,
    state_of: impl Fn(u32) -> Level<'a>,
) -> impl Iterator<Item = (u32, Place<'a>)> {
    let (mut frame, mut lanes, mut callers) = (0, busy_lanes(program, state_of(0)), Vec::new());
    core::iter::from_fn(move || {
        loop {
            let Some(lane) = lanes.next() else {
                (frame, lanes) = callers.pop()?;
                continue;
            };
            let op = program.op(leaf(program, state_of(frame), lane).pc());
            match op.role {
                Role::Action { .. } | Role::Wait | Role::Running => {
                    return Some((frame, Place { program, site: op.site }));
                }
                Role::Call(_) => {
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
fn busy_lanes<'a>(program: &'a Program, state: Level<'a>) -> impl Iterator<Item = u32> + 'a {
    let leaf =
        move |lane: u32| Some(leaf(program, state, lane)).filter(|leaf| !leaf.has(Leaf::RESTART)).unwrap_or_default();
    let mut lanes = program.lane_order.iter().copied().filter(move |&lane| !leaf(lane).is_empty()).peekable();
    let mut side = Some(SIDE_LANE).filter(|&lane| !leaf(lane).is_empty());
    core::iter::from_fn(move || {
        side.take_if(|side| lanes.peek().is_none_or(|&lane| leaf(*side).pc() < leaf(lane).pc()))
            .or_else(|| lanes.next())
    })
}

#[inline(always)]
pub(crate) fn leaf(program: &Program, (core, words): Level<'_>, lane: u32) -> Leaf {
    if lane == ROOT_LANE {
        core.leaf
    } else {
        words.get(program.lane(lane).slot as usize).map_or(Leaf::NONE, |&word| Leaf(word as u32))
    }
}

#[inline(always)]
pub(crate) fn since(program: &Program, (core, words): Level<'_>, lane: u32) -> u64 {
    if lane == ROOT_LANE { core.since } else { words[program.lane(lane).slot as usize + 1] }
}
