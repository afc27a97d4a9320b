//! Holds a tree to the limits on words and on text.

use alloc::vec::Vec;

use gumption_script::value::Sort;

use super::{
    checker::Checker,
    words::{FRAMES, too_many},
};
use crate::{limits, task::Input};

impl Checker<'_> {
    /// Counts words at the current site, and says whether they are within the limit.
    pub(super) fn spend(&mut self, words: usize) -> bool {
        self.words.spent = self.words.spent.saturating_add(words);
        if self.words.are_spent() && self.is_exact() {
            let node = self.plan.nodes.get(self.site as usize).map(|planned| self.tree.node(planned.node));
            let node = node.unwrap_or(self.tree.main().root());
            self.report.add(too_many().at(node.position()).on(node.id()));
        }
        !self.words.are_spent()
    }

    /// Each key may come to hold a text of its own, and each expression may make one in every tick.
    pub(super) fn share_out_text(&mut self) {
        let keys = &self.plan.keys;
        let holders = keys.keys.iter().enumerate().filter(|(_, key)| key.value_type.may_hold(Sort::Text));
        let holders: usize = holders.map(|(slot, _)| if slot < keys.own { 1 } else { FRAMES }).sum();
        let inputs = self.plan.uses.iter_mut().flat_map(|task_use| &mut task_use.inputs);
        let inputs =
            inputs.filter_map(|input| if let Input::Live(live) = input { Some(&mut live.script) } else { None });
        let scripts: Vec<_> = self.plan.scripts.iter_mut().chain(inputs).collect();
        let share = limits::ALL_TEXT / (holders + scripts.len()).max(1);
        scripts.into_iter().for_each(|script| script.longest_text = share.min(limits::TEXT));
    }
}
