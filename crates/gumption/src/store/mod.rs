//! The state of agents whose tree needs more than the fixed few bytes.

mod column;
mod keys;
mod remarks;
mod rows;
mod sharing;
mod table;

pub(crate) use self::{
    column::{Column, FIRST_FRAMED_CELL, FRAME_CELLS, FRAMES, FrameCells, StateType, cell_of},
    keys::{Cell, KeyRows},
    remarks::Remarks,
    table::{Shape, Store},
};
