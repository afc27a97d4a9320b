//! What agents keep for the game to read: why a task failed, and faults.

use alloc::{borrow::Cow, boxed::Box, sync::Arc, vec::Vec};

use gumption_nodes::api::FaultCause;

use super::rows::Rows;

/// A task's site, and the reason that it gave.
pub(crate) type Failure = (u32, Cow<'static, str>);

/// A site, what went wrong there, and what its task has said of that.
type KeptFault = (u32, FaultCause, Option<Arc<str>>);

/// Each list is by row, as far as it goes.
#[derive(Clone, Default)]
pub(crate) struct Remarks {
    /// Whether a task can give a reason. Only then is there room for one from the start.
    explains: bool,
    /// The last.
    failures: Vec<Option<Failure>>,
    /// The first that is not yet taken, with its site. A sound tree has none, so room is made when one comes.
    faults: Vec<Option<KeptFault>>,
    /// What a task has said of its fault, until the trace has been told.
    pub untraced: Option<Arc<str>>,
}

impl Remarks {
    pub(crate) fn new(explains: bool) -> Self {
        Self { explains, ..Self::default() }
    }

    pub(crate) fn failure(&self, row: usize) -> Option<&Failure> {
        self.failures.get(row)?.as_ref()
    }

    pub(crate) fn failure_mut(&mut self, row: usize) -> &mut Option<Failure> {
        entry(&mut self.failures, row)
    }

    pub(crate) fn take_failure(&mut self, row: usize) -> Option<Failure> {
        self.failures.get_mut(row)?.take()
    }

    pub(crate) fn fault(&self, row: usize) -> Option<KeptFault> {
        self.faults.get(row)?.clone()
    }

    #[inline]
    pub(crate) fn has_fault(&self, row: usize) -> bool {
        matches!(self.faults.get(row), Some(Some(_)))
    }

    pub(crate) fn note_fault(&mut self, row: usize, site: u32, cause: FaultCause) {
        self.keep_fault(row, (site, cause, None));
    }

    pub(crate) fn keep_fault(&mut self, row: usize, fault: KeptFault) {
        entry(&mut self.faults, row).get_or_insert(fault);
    }

    pub(crate) fn take_fault(&mut self, row: usize) -> Option<KeptFault> {
        self.faults.get_mut(row)?.take()
    }

    fn put(&mut self, row: usize, (failure, fault): (Option<Failure>, Option<KeptFault>)) {
        failure.into_iter().for_each(|failure| *self.failure_mut(row) = Some(failure));
        fault.into_iter().for_each(|fault| self.keep_fault(row, fault));
    }

    fn take(&mut self, row: usize) -> (Option<Failure>, Option<KeptFault>) {
        (self.take_failure(row), self.take_fault(row))
    }
}

fn entry<V>(list: &mut Vec<Option<V>>, row: usize) -> &mut Option<V> {
    if list.len() <= row {
        list.resize_with(row + 1, || None);
    }
    &mut list[row]
}

impl Rows for Remarks {
    fn add_row(&mut self) {
        if self.explains {
            self.failures.add_row();
        }
    }

    fn set_capacity(&mut self, rows: usize) {
        if self.explains {
            self.failures.set_capacity(rows);
        }
    }

    fn clear_row(&mut self, row: usize) {
        self.take(row);
    }

    fn swap_row(&mut self, row: usize, other: &mut dyn Rows, other_row: usize) {
        let Some(other) = other.downcast_mut::<Self>() else { return };
        let (own, others) = (self.take(row), other.take(other_row));
        self.put(row, others);
        other.put(other_row, own);
    }

    fn duplicate(&self) -> Box<dyn Rows> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, other: &dyn Rows) {
        let Some(Self { explains: _, failures, faults, untraced: _ }) = other.downcast() else { return };
        self.failures.clone_from(failures);
        self.faults.clone_from(faults);
    }

    #[cfg(feature = "debug")]
    fn copy_row(&mut self, row: usize, other: &dyn Rows, other_row: usize) {
        let Some(other) = other.downcast::<Self>() else { return };
        self.take(row);
        self.put(row, (other.failure(other_row).cloned(), other.fault(other_row)));
    }

    fn bytes(&self) -> usize {
        self.failures.bytes() + self.faults.bytes()
    }
}
