//! Finds the recorded answer to a call of an edited tree, which may ask in another order.

use alloc::{collections::BTreeSet, sync::Arc};

use super::{
    cast::{Cast, Edit, Request},
    entry::{Answer, Said},
    understudy::is_deed,
};
use crate::tree::TaskKind;

/// The indices of one step's answers.
#[derive(Default)]
pub(super) struct Lookup {
    deeds: BTreeSet<usize>,
    /// Questions, by the site in the edited tree that asks the same and has yet to have the answer.
    own: BTreeSet<(u32, usize)>,
    /// Questions whose answer holds for any node that asks the same.
    repeatable: BTreeSet<(Arc<Request>, usize)>,
}

impl Lookup {
    pub(super) fn new(cast: &Cast, edit: &Edit, answers: &[Answer]) -> Self {
        let mut lookup = Self::default();
        for (index, Answer(site, said)) in answers.iter().enumerate() {
            let Some(Some(request)) = edit.requests[0].get(*site as usize) else { continue };
            let kind = cast.program().site(*site).task;
            if is_deed(kind) {
                lookup.deeds.insert(index);
                continue;
            }
            let twin = cast.site(*site).filter(|&twin| edit.requests[1][twin as usize].as_ref() == Some(request));
            lookup.own.extend(twin.map(|twin| (twin, index)));
            if request.arguments.is_none() && (kind == Some(TaskKind::Condition) || matches!(said, Said::Score(_))) {
                lookup.repeatable.insert((Arc::clone(request), index));
            }
        }
        lookup
    }

    /// A deed must be the next one from `cursor` on. A question may be any that was asked since the last deed, which
    /// may have changed the world, and before the next.
    pub(super) fn take(&mut self, edit: &Edit, answers: &[Answer], cursor: usize, site: u32) -> Option<usize> {
        let request = edit.requests[1][site as usize].as_ref()?;
        let next_deed = self.deeds.range(cursor..).next().copied();
        if is_deed(edit.behavior.engine().program.site(site).task) {
            return next_deed.filter(|&index| edit.requests[0][answers[index].0 as usize].as_ref() == Some(request));
        }
        let end = next_deed.unwrap_or(answers.len());
        if let Some(&(_, index)) = self.own.range((site, cursor)..(site, end)).next() {
            self.own.remove(&(site, index));
            return Some(index);
        }
        self.repeatable.range((Arc::clone(request), cursor)..(Arc::clone(request), end)).next().map(|&(_, index)| index)
    }
}
