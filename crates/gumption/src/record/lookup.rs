//! Finds the recorded answer to a call of an edited tree, which may ask in another order.

use alloc::{collections::BTreeSet, sync::Arc};

use gumption_nodes::TaskKind;

use super::{
    behaviors::{Behaviors, Edit, Request, is_effect},
    entry::{Answer, Response},
};
use crate::task::Tasks;

/// The indices of one step's answers.
#[derive(Default)]
pub(super) struct Lookup {
    effects: BTreeSet<usize>,
    /// Questions, by the site in the edited tree that asks the same and has yet to have the answer.
    own: BTreeSet<(u32, usize)>,
    /// Questions whose answer holds for any node that asks the same.
    repeatable: BTreeSet<(Arc<Request>, usize)>,
}

impl Lookup {
    pub(super) fn new<T: Tasks + 'static>(behaviors: &Behaviors<T>, edit: &Edit<T>, answers: &[Answer]) -> Self {
        let mut lookup = Self::default();
        for (index, Answer(site, reply)) in answers.iter().enumerate() {
            let Some(Some(request)) = edit.requests[0].get(*site as usize) else { continue };
            let kind = behaviors.program().site(*site).task;
            if is_effect(kind) {
                lookup.effects.insert(index);
                continue;
            }
            let twin = behaviors.site(*site).filter(|&twin| edit.requests[1][twin as usize].as_ref() == Some(request));
            lookup.own.extend(twin.map(|twin| (twin, index)));
            if request.arguments.is_none() && (kind == Some(TaskKind::Condition) || matches!(reply, Response::Score(_)))
            {
                lookup.repeatable.insert((Arc::clone(request), index));
            }
        }
        lookup
    }

    /// An effect must be the next one from `cursor` on. A question may be any that was asked since the last effect, which
    /// may have changed the world, and before the next.
    pub(super) fn take(
        &mut self,
        edit: &Edit<impl Tasks>,
        answers: &[Answer],
        cursor: usize,
        site: u32,
    ) -> Option<usize> {
        let request = edit.requests[1][site as usize].as_ref()?;
        let next_effect = self.effects.range(cursor..).next().copied();
        if is_effect(edit.behavior.engine().program.site(site).task) {
            return next_effect.filter(|&index| edit.requests[0][answers[index].0 as usize].as_ref() == Some(request));
        }
        let end = next_effect.unwrap_or(answers.len());
        if let Some(&(_, index)) = self.own.range((site, cursor)..(site, end)).next() {
            self.own.remove(&(site, index));
            return Some(index);
        }
        self.repeatable.range((Arc::clone(request), cursor)..(Arc::clone(request), end)).next().map(|&(_, index)| index)
    }
}
