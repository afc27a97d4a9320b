//! Is the [`LastRun`] from which a node explains itself.

use alloc::string::String;
use core::any::Any;

use gumption_nodes::api::{End, LastRun, Remark};

use super::{
    memory::{Memory, Run},
    words::when,
};
use crate::state::FrameSite;

pub(super) struct RunOf<'a> {
    pub memory: &'a Memory,
    pub at: FrameSite,
    /// The site that the question is about.
    pub target: u32,
}

impl RunOf<'_> {
    fn run(&self) -> &Run {
        &self.memory.runs[&self.at]
    }

    fn child(&self, index: usize) -> u32 {
        self.memory.outline.children(self.at.site).nth(index).expect("a node asks only of its own children")
    }
}

impl LastRun for RunOf<'_> {
    fn name(&self) -> String {
        self.memory.outline.name(self.at.site)
    }

    fn children(&self) -> usize {
        self.memory.outline.children(self.at.site).count()
    }

    fn child_name(&self, index: usize) -> String {
        self.memory.outline.name(self.child(index))
    }

    fn subject(&self, index: usize) -> String {
        if self.child(index) == self.target { "it".into() } else { self.child_name(index) }
    }

    fn child_rule(&self, index: usize) -> &dyn Any {
        self.memory.outline.rule(self.child(index)).plain()
    }

    fn latest(&self) -> Option<usize> {
        self.run().latest.map(|child| self.memory.outline.index(child))
    }

    fn child_end(&self, index: usize) -> Option<End> {
        self.memory.ending_of(self.at, self.child(index))?.end
    }

    fn ended_when(&self) -> Option<String> {
        self.run().ending.as_ref().map(|ending| when(ending.fact.tick, self.memory.tick))
    }

    fn remark(&self) -> Option<(&Remark, String)> {
        self.run().remark.as_ref().map(|(tick, remark)| (remark, when(*tick, self.memory.tick)))
    }

    fn is_remark_old(&self) -> bool {
        self.memory.is_open(self.at) && self.run().remarked_in != self.memory.round
    }

    fn failure_since_remark(&self, index: usize) -> Option<(f64, String)> {
        let run =
            self.memory.child_run(self.at, self.child(index)).filter(|run| run.round == self.run().remarked_in)?;
        let ending = run.ending.as_ref().filter(|ending| ending.end == Some(End::Failure))?;
        Some((run.chosen_with?, ending.cause().because(self.memory.tick)))
    }

    fn is_fallback(&self) -> bool {
        !self.run().failed_choices.1.is_empty()
    }

    fn zero_under(&self, index: usize) -> Option<String> {
        let Memory { outline, runs, .. } = self.memory;
        let remark = |site| runs.get(&FrameSite { site, ..self.at }).and_then(|run| run.remark.as_ref());
        let site =
            outline.children(self.child(index)).find(|&site| matches!(remark(site), Some((_, Remark::Scored(0.0)))));
        site.map(|site| outline.name(site))
    }
}
