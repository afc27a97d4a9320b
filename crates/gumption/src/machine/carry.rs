//! Moves an agent's state from one version of its behavior to another.
//!
//! What can go on is taken out of the old row and put in the new. What stays behind is an agent
//! of the old version that only needs a reset, so its aborts go to the tasks that it started.

use alloc::vec::Vec;

use gumption_script::script::Slots;

use super::{
    carry_frames::carry_frames,
    carry_level::{Carrier, Side},
};
use crate::{
    blackboard::Blackboard,
    mailbox::{Signal, Waiting},
    matching::Matching,
    program::Program,
    state::{Control, Core, Frames, Leaf, Row},
    store::FRAMES,
};

/// Fills a fresh row. Says whether the old one has anything left to abort or clean up.
///
/// A suspended tick is dropped, and its time kept.
pub(crate) fn carry(programs: [&Program; 2], matching: &Matching, mut old: Row<'_>, mut new: Row<'_>) -> bool {
    *new.core = Core {
        leaf: Leaf::NONE,
        control: Control(old.core.control.0 & Control::LASTING & !Control::SHARING),
        ..*old.core
    };
    if !old.core.is_between_runs() {
        new.core.since = Core::WAS_IDLE;
    }
    if let Some(link) = old.activity(programs[0]).link() {
        new.link(programs[1], link);
    }
    carry_keys(matching, &mut old, &mut new);
    carry_signals(programs, matching, &mut old, &mut new);
    // Its places stay taken until what is left of it has been aborted.
    if let Some((old, new)) = old.claims(programs[0]).zip(new.claims(programs[1])) {
        (new.number, new.lease) = (old.number, old.lease.take());
    }

    let ([old_program, new_program], old_row, new_row) = (programs, old.index, new.index);
    let (parts, scratch) = old.split_with_scratch(old_program);
    let old = Side { program: old_program, parts, scratch, row: old_row, first_column: 0 };
    let new = Side { program: new_program, parts: new.split(new_program), scratch: &[], row: new_row, first_column: 0 };
    let frames = old.parts.2.get(FRAMES).and_then(|column| column.get::<Frames>(old_row));
    let routines = frames.iter().flat_map(|frames| (1..=frames.len()).map(|frame| frames.get(frame as u32).routine));
    let can_go_on: Vec<bool> = routines.map(|routine| matching.routines[routine as usize].is_some()).collect();
    let mut carrier = Carrier::new(old, new, matching, &can_go_on);
    carrier.registers();
    if !carrier.old.parts.0.control.has(Control::BUSY) {
        carrier.rewind_time();
        carrier.carry_tree(0);
    }
    if !carrier.callees.is_empty() {
        carry_frames(&mut carrier.old, &mut carrier.new, matching, &can_go_on, core::mem::take(&mut carrier.callees));
    }
    carrier.remarks();
    carrier.has_leftovers()
}

/// A key that has never been written takes the new version's `initial`, so that an edit to it tunes running agents.
fn carry_keys(matching: &Matching, old: &mut Row<'_>, new: &mut Row<'_>) -> Option<()> {
    let (old_row, new_row) = (old.index, new.index);
    let (from, to) = (old.blackboard().rows?, new.blackboard().rows?);
    let (own, shares) = (from.table.own, to.shared_board(new_row).is_some());
    for (slot, new_slot) in matching.keys.iter().map(|&(old, new)| (old as usize, new as usize)) {
        let Some(value) = from.row(old_row).get(slot) else { continue };
        let is_written = from.written[old_row * own + slot] || *value != from.table.keys[slot].initial;
        // What is on a shared blackboard is others' too, so the agent's own value must not replace it.
        if is_written && new_slot < to.table.own && !(shares && to.table.keys[new_slot].is_shared) {
            // If its type has changed, the key starts anew.
            _ = to.write(new_row, new_slot, value.clone());
        }
    }
    Some(())
}

fn carry_signals(programs: [&Program; 2], matching: &Matching, old: &mut Row<'_>, new: &mut Row<'_>) -> Option<()> {
    for waiting in old.mailbox(programs[0])?.waiting.drain(..) {
        matching
            .key(waiting.signal)
            .into_iter()
            .for_each(|signal| new.enqueue(programs[1], Waiting { signal, ..waiting.clone() }));
    }
    move_sent(programs, old, new, |site| matching.twin(site).unwrap_or(0))
}

/// Moves the signals that have been sent, with the sites that they came from.
pub(crate) fn move_sent(
    programs: [&Program; 2],
    old: &mut Row<'_>,
    new: &mut Row<'_>,
    site: impl Fn(u32) -> u32,
) -> Option<()> {
    let (from, to) = (old.mailbox(programs[0])?, new.mailbox(programs[1])?);
    to.sent.extend(from.sent.drain(..).map(|signal| Signal { site: site(signal.site), ..signal }));
    Some(())
}

/// Copies the values that differ and fit, given the slots to copy from and to.
pub(crate) fn copy_keys(from: &mut Row<'_>, to: &mut Row<'_>, slots: impl Iterator<Item = (u32, u32)>) {
    let (from, mut to): (Blackboard<'_>, _) = (from.blackboard(), to.blackboard());
    for (from_slot, to_slot) in slots {
        if from.load(from_slot) != to.load(to_slot) {
            // If its type has changed, the key starts anew.
            _ = to.store(to_slot, from.load(from_slot).cloned());
        }
    }
}
