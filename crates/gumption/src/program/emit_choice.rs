//! The ops of the nodes that pick a child at run time.

use alloc::vec::Vec;

use super::{
    Code, Kept, NONE, Occasion, Op, Target, Targets, Utility, UtilityOption,
    compile::{Item, Label},
    emit::{Edge, Emitter, Retry, SAME_RESULT},
};
use crate::check::{Each, Rule, Style};

impl Emitter<'_, '_> {
    pub(super) fn shuffled_chain(&mut self, goes_on: bool, style: Style) {
        let slot = self.compiler.words(1 + self.children.len());
        self.keep(Kept::Shuffle { slot });
        self.compiler.wants.random = true;
        let (menu, starts) = self.menu(core::iter::repeat(1.0));
        self.op(Code::Shuffle { slot, menu });
        let retry = self.start_retry(style);
        self.op(Code::FirstShuffled { slot, menu });
        let next = self.compiler.label();
        let mut edges = SAME_RESULT;
        edges[usize::from(goes_on)] = Edge::To(next);
        for (&site, start) in self.children.iter().zip(starts) {
            self.watched(self.skipping(site, edges, Edge::To(next)), start, retry);
        }
        self.place(next);
        self.op(Code::NextShuffled { slot, menu, result: goes_on });
        self.end_retry(retry);
    }

    pub(super) fn random(&mut self, style: Style, weights: &[f64]) {
        self.compiler.wants.random = true;
        let sums = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        let (menu, starts) = self.menu(sums);
        self.pick_one(Code::Pick { menu }, style, starts);
    }

    pub(super) fn switch(&mut self, style: Style, script: u32) {
        let (menu, starts) = self.menu(core::iter::repeat(1.0));
        self.pick_one(Code::Switch { script, menu }, style, starts);
    }

    fn pick_one(&mut self, pick: Code, style: Style, starts: Vec<Label>) {
        let retry = self.start_retry(style);
        self.op(pick);
        self.choices(starts, SAME_RESULT, retry);
        self.end_retry(retry);
    }

    pub(super) fn custom(&mut self, call: u32, style: Style) {
        let (slot, exclusive) = (self.compiler.words(1), self.compiler.exclusive_group());
        let cell = self.compiler.cell(call, exclusive);
        self.keep(Kept::Custom { slot, cell, call });
        let (menu, starts) = self.menu(core::iter::repeat(1.0));
        let ask = |occasion| Code::Ask { call, cell, slot, menu, occasion };
        let ends = [self.compiler.label(), self.compiler.label()];
        self.op(ask(Occasion::Start));
        let retry = self.start_retry(style);
        self.op(ask(Occasion::Again));
        self.choices(starts, ends.map(Edge::To), retry);
        self.ops_by_result(ends, |result| ask(Occasion::Finished(result)));
        self.end_retry(retry);
    }

    pub(super) fn utility(&mut self, style: Style, margin: f64, hold: u64) {
        self.compiler.wants.tick = true;
        let utility = self.compiler.program.utilities.len() as u32;
        let slot = self.compiler.words(Utility::SCORES as usize + self.children.len());
        self.keep(Kept::Utility(utility));
        let (scoring, choose) = (self.compiler.label(), self.compiler.label());
        let ends = [self.compiler.label(), self.compiler.label()];

        self.op_to(Code::Weigh { utility, again: false }, scoring);
        let retry = self.start_retry(style);
        self.op(Code::Weigh { utility, again: true });
        self.place(scoring);
        let options: Vec<_> = (0..)
            .zip(self.children)
            .map(|(option, &site)| self.scoring(utility, option, slot + Utility::SCORES + option, site))
            .collect();
        self.place(choose);
        self.op(Code::Choose { utility });
        for option in &options {
            let commits = matches!(self.compiler.plan.rule(option.site), Rule::Option { commit: true, .. });
            self.watched(
                self.child(option.site, ends.map(Edge::To)),
                option.start,
                if commits { Retry { style: Style::Memory, ..retry } } else { retry },
            );
        }
        self.place(ends[0]);
        self.op_to(Code::EndOption { utility, result: false }, choose);
        self.place(ends[1]);
        self.op(Code::EndOption { utility, result: true });
        self.end_retry(retry);
        self.compiler.program.utilities.push(Utility {
            slot,
            margin,
            hold,
            options: options.into(),
            scoring,
            ranking: NONE,
        });
    }

    /// The ops that work out one option's score, which ends up in the word `score`.
    fn scoring(&mut self, utility: u32, option: u32, score: u32, site: u32) -> UtilityOption {
        let plan = self.compiler.plan;
        let &Rule::Option { weight, keep, compensate, each, .. } = plan.rule(site) else {
            unreachable!("a checked utility has only options")
        };
        let targets = each.map(|each: Each| Targets { each, slot: self.compiler.words(Targets::WORDS) });
        let (offer, done) = (self.compiler.label(), self.compiler.label());
        let own_op = |this: &mut Self, site, code, next| {
            this.compiler.items.push(Item::Op(Op { site, ..this.new_op(code, next) }))
        };
        if targets.is_some() {
            own_op(self, site, Code::StartTargets { utility, option }, 0);
            self.place(offer);
            own_op(self, site, Code::Offer { utility, option }, done);
        }
        let considerations = plan.children(site).filter_map(|child| {
            if let Rule::Consider(consideration) = plan.rule(child) { Some((child, consideration)) } else { None }
        });
        let boost = if compensate { 1.0 - 1.0 / considerations.clone().count() as f64 } else { 0.0 };
        for (site, consideration) in considerations {
            let table = &mut self.compiler.program.considerations;
            table.push((**consideration).clone());
            let code = Code::Consider {
                consideration: table.len() as u32 - 1,
                slot: targets.map_or(score, |targets| targets.slot),
                boost,
            };
            own_op(self, site, code, 0);
        }
        if targets.is_some() {
            own_op(self, site, Code::KeepBest { utility, option }, offer);
        }
        self.place(done);
        UtilityOption {
            site,
            start: self.compiler.label(),
            weight,
            keeps_hold: keep || self.has_first_rules(),
            targets,
        }
    }

    /// A table of the children, and the label at which each must be placed.
    pub(super) fn menu(&mut self, weights: impl Iterator<Item = f64>) -> (u32, Vec<Label>) {
        let (plan, starts) = (self.compiler.plan, self.compiler.labels(self.children.len()));
        let case = |site| if let Rule::Case(value) = plan.rule(site) { value.clone() } else { None };
        let targets = starts.iter().zip(weights).zip(self.children).map(|((&start, weight), &site)| Target {
            start,
            weight,
            case: case(site),
        });
        let menus = &mut self.compiler.program.menus;
        menus.push(targets.collect());
        (menus.len() as u32 - 1, starts)
    }

    fn choices(&mut self, starts: Vec<Label>, edges: [Edge; 2], retry: Retry) {
        for (&site, start) in self.children.iter().zip(starts) {
            self.watched(self.child(site, edges), start, retry);
        }
    }
}
