//! Moves an agent's recursive calls to another version of its behavior. Frames keep their numbers.

use alloc::{collections::BTreeMap, vec::Vec};

use super::carry_level::{Carrier, Side};
use crate::{
    blackboard::Blackboard,
    matching::Matching,
    state::{Control, Core, Frames},
    store::{Cell, Column, FIRST_FRAMED_CELL, FRAME_CELLS, FrameCells},
};

/// Carries the `pending` frames, and those that go on under them.
pub(super) fn carry_frames(
    old: &mut Side<'_>,
    new: &mut Side<'_>,
    matching: &Matching,
    can_go_on: &[bool],
    mut pending: Vec<u32>,
) {
    let (mut frames, mut old_cells) =
        (core::mem::take(Frames::of(old.parts.2, old.row)), core::mem::take(cells_of(old)));
    let mut new_cells: Vec<_> = new.program.shape.columns[new.program.cell_columns()].to_vec();
    new_cells.iter_mut().for_each(|column| (0..frames.len()).for_each(|_| column.add_row()));

    let mut carried = BTreeMap::new();
    while let Some(frame) = pending.pop() {
        let (record, row) = (frames.get_mut(frame), frame as usize - 1);
        let Some(routine) = matching.routines[record.routine as usize] else { continue };
        let (mut core, mut words) = (Core::default(), alloc::vec![0; new.program.shape.frame_words()]);
        let first_column = FIRST_FRAMED_CELL;
        let (old_words, scratch) = record.words.split_at_mut(old.program.shape.words);
        let parts = (&mut record.core, old_words, &mut old_cells[..]);
        let from = Side { program: old.program, parts, scratch, row, first_column };
        let parts = (&mut core, &mut words[..], &mut new_cells[..]);
        let to = Side { program: new.program, parts, scratch: &[], row, first_column };
        new.parts.0.cursor = new.parts.0.cursor.min(from.shared_out_from().unwrap_or(u64::MAX));

        let mut carrier = Carrier::new(from, to, matching, can_go_on);
        carrier.carry_tree(old.program.routines[record.routine as usize].root);
        pending.append(&mut carrier.callees);
        if core.leaf.is_empty() {
            // Nothing in it goes on, so the call starts again with the arguments that it has.
            core.control = Control(new.program.routines[routine as usize].start);
        }
        carry_keys(old, new, matching, frame);
        carried.insert(frame, (core, words, routine));
    }

    (*Frames::of(new.parts.2, new.row), *cells_of(new)) = (frames.succeeding(carried), new_cells);
    (*Frames::of(old.parts.2, old.row), *cells_of(old)) = (frames, old_cells);
}

fn cells_of<'s>(side: &'s mut Side<'_>) -> &'s mut Vec<Column> {
    &mut side.parts.2[FRAME_CELLS].get_mut::<FrameCells>(side.row).expect("a tree that calls itself has frames").0
}

fn carry_keys(old: &mut Side<'_>, new: &mut Side<'_>, matching: &Matching, frame: u32) -> Option<()> {
    let (from, to) =
        (Blackboard::of(old.parts.2, old.row, frame).rows?, Blackboard::of(new.parts.2, new.row, frame).rows?);
    let (old_own, new_own, width) = (from.table.own, to.table.own, from.addresses_of(frame).len());
    let new_address = |address: usize| match address.checked_sub(old_own) {
        None => Some(matching.key(address as u32)? as usize),
        Some(cell) => Some(
            to.addresses_of((cell / width) as u32 + 1).start + matching.key((old_own + cell % width) as u32)? as usize
                - new_own,
        ),
    };
    let cell = |&(slot, new_slot): &(u32, u32)| {
        let address = from.address(old.row, frame, slot);
        let alias =
            Some(address).filter(|&address| address != from.addresses_of(frame).start + slot as usize - old_own);
        let value =
            || from.read(old.row, address).and_then(|value| to.table.keys[new_slot as usize].value_type.fit(value));
        (new_slot, alias.and_then(new_address).map_or_else(|| Cell::Value(value()), Cell::Alias))
    };
    let cells: Vec<_> = matching.keys.iter().filter(|&&(slot, _)| slot as usize >= old_own).map(cell).collect();
    to.start_frame(new.row, frame, cells.into_iter());
    Some(())
}
