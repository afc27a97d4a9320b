//! Walks a tree with its `run` nodes expanded, since a subtree means something else for each call's arguments.

use alloc::{format, vec::Vec};

use gumption_nodes::{
    Kind, Rule,
    api::{Callee, ChildLimit, Given},
    compat::RUN,
    unknown::Unknown,
};
use gumption_script::value::Value;

use super::{
    calls::too_large,
    checker::{Calls, Checker},
    plan::{Planned, Routine, Standing},
    words::FRAMES,
};
use crate::{
    catalog, limits,
    tree::{Node, Subtree},
};

/// How often a subtree is expanded where nothing will be built from it. More calls would hardly find more errors.
const SAMPLED_CALLS: u32 = 8;

/// The strictest limit on the branches that a node is in.
type Allowed = Option<ChildLimit>;

enum Step<'a> {
    Visit {
        node: Node<'a>,
        parent: Option<u32>,
        instance: usize,
        allowed: Allowed,
    },
    End(u32),
    /// With what its calls and the checker had before.
    Return(Subtree<'a>, Calls, Option<u32>),
}

impl<'a> Checker<'a> {
    pub(super) fn expand_all(&mut self, reached: &[Subtree<'a>]) {
        let main = self.tree.main();
        self.spend(self.words.of_heading(main));
        self.enter_entry(main, reached);
        self.expand(main, 0);
        self.plan.keys.own = self.plan.keys.keys.len();

        // A recursive call cannot be expanded in place, so its tree is laid out once more, to run in a frame.
        let mut index = 0;
        while let Some(&subtree) = self.called_back.get(index) {
            let (root, keys) = (self.plan.nodes.len() as u32, self.plan.keys.keys.len());
            let (instance, parameters) = self.enter_routine(subtree);
            self.plan.routines.push(Routine { root, parameters });
            self.expand(subtree, instance);
            self.site = root;
            self.spend(self.words.of_heading(subtree) + (self.plan.keys.keys.len() - keys) * FRAMES);
            index += 1;
        }
        self.share_out_text();
        self.is_past_entry = true;
        for &subtree in reached {
            if self.calls[subtree.index()].expansions == 0 {
                let instance = self.enter_unbound(subtree, Some(self.plan.nodes.len() as u32));
                self.expand(subtree, instance);
            }
        }
    }

    fn expand(&mut self, subtree: Subtree<'a>, instance: usize) {
        let mut steps = Vec::new();
        self.open(subtree, instance, None, None, &mut steps);
        while let Some(step) = steps.pop() {
            match step {
                Step::End(site) => self.plan.nodes[site as usize].end = self.plan.nodes.len() as u32,
                Step::Return(subtree, Calls { open, copied_for, .. }, first_copy) => {
                    let calls = &mut self.calls[subtree.index()];
                    (calls.open, calls.copied_for, self.first_copy) = (open, copied_for, first_copy);
                }
                Step::Visit { node, parent, instance, allowed } => {
                    if self.plan.nodes.len() == limits::NODES as usize && self.is_exact() {
                        self.report.add(too_large(node));
                    }
                    self.site = self.plan.nodes.len() as u32;
                    let standing = self.standing_under(parent);
                    self.plan.nodes.push(Planned { node: node.id(), parent, end: 0, is_called_back: false, standing });
                    self.plan.rules.push(Rule::Unknown(Unknown));
                    steps.push(Step::End(self.site));
                    self.spend(self.words.of_node(node));
                    self.visit(node, instance, allowed, &mut steps);
                }
            }
        }
    }

    /// Whether every call must be expanded: the entry's, as long as it could still be built.
    pub(super) fn is_exact(&self) -> bool {
        !self.is_past_entry && !self.report.has_errors()
    }

    fn open(
        &mut self,
        subtree: Subtree<'a>,
        instance: usize,
        parent: Option<u32>,
        allowed: Allowed,
        steps: &mut Vec<Step<'a>>,
    ) {
        let calls = &mut self.calls[subtree.index()];
        steps.push(Step::Return(subtree, *calls, self.first_copy));
        calls.open = Some(self.plan.nodes.len() as u32);
        calls.expansions += 1;
        if calls.expansions == 1 {
            self.check_labels(subtree);
        }
        steps.push(Step::Visit { node: subtree.root(), parent, instance, allowed });
    }

    fn check_labels(&mut self, subtree: Subtree<'a>) {
        for node in subtree.root().descendants() {
            if let Some(label) = node.label()
                && self.labels.insert((subtree.index(), label), node.id()).is_some()
            {
                self.error(node, format!("the label `@{label}` is used twice in this tree"));
            }
        }
    }

    fn visit(&mut self, node: Node<'a>, instance: usize, allowed: Allowed, steps: &mut Vec<Step<'a>>) {
        let site = self.site;
        self.instance = instance;
        self.misindented = self.instances[instance].subtree.data().misindented;
        self.check_place(node);
        let own = catalog::by_kind(node.kind()).and_then(|builtin| builtin.spec.child_limit);
        steps.extend(node.children().enumerate().rev().map(|(index, child)| {
            let own = own.filter(|own| own.child == index && allowed.is_none_or(|outer| own.effect < outer.effect));
            Step::Visit { node: child, parent: Some(site), instance, allowed: own.or(allowed) }
        }));
        let rule = self.check_node(node, &mut |this| this.call(node, allowed, steps));
        if rule.is_none() && (node.task().is_some() || matches!(node.kind(), Kind::Set | Kind::Effect)) {
            self.assume_writes(node);
        }
        if let Some(limit) = allowed {
            self.check_effect(node, rule.as_ref(), limit);
        }
        self.plan.rules[site as usize] = rule.unwrap_or(Rule::Unknown(Unknown));
        self.note_standing(node, site);
    }

    fn call(&mut self, node: Node<'a>, allowed: Allowed, steps: &mut Vec<Step<'a>>) -> Option<Callee> {
        // Past the limit, only a tree that has yet to be checked is worth a look.
        let is_affordable = |this: &mut Self, callee: Subtree<'_>| {
            this.spend(this.words.of_heading(callee)) || this.calls[callee.index()].expansions == 0
        };
        let Some(callee) = self.callee(node).filter(|&callee| is_affordable(self, callee)) else {
            self.check_unknown_settings(node);
            self.assume_writes(node);
            return None;
        };
        let arguments = self.check_arguments(node, callee);
        let is_range = |argument: &Given| matches!(argument, Given::Fixed(Value::Range(_)));
        if self.calls[callee.index()].open.is_some() && arguments.iter().flatten().any(is_range) {
            self.error(node, "a recursive call cannot pass a range, since no key can hold one");
        }
        if self.calls[callee.index()].open.is_some() && RUN.iter().any(|flag| node.has_flag(flag.name())) {
            self.error(node, format!("`{}` is called from inside itself, which is a cycle of subtrees", node.name()));
            return None;
        }
        let calls = &mut self.calls[callee.index()];
        if let (Some(_), Standing::Item(planner)) = (calls.open, self.plan.nodes[self.site as usize].standing)
            // A planner inside a step of the copy would need a copy of its own, and so on for ever.
            && calls.copied_for.is_none_or(|own| own == planner)
        {
            return self.call_for(planner, callee, arguments?, allowed, steps);
        }
        if let Some(target) = calls.open {
            let arguments = arguments?;
            let routine = *calls.routine.get_or_insert_with(|| {
                self.called_back.push(callee);
                self.called_back.len() as u32 - 1
            });
            self.plan.nodes[target as usize].is_called_back = true;
            return Some(Callee::Recursive {
                routine,
                target,
                arguments: arguments.into_iter().map(|argument| self.script_of(argument)).collect(),
            });
        }
        if calls.expansions >= SAMPLED_CALLS && !self.is_exact() {
            return None;
        }
        let site = self.site;
        let (instance, computed) = match arguments {
            Some(arguments) => self.enter_call(node, callee, arguments),
            None => {
                self.assume_writes(node);
                (self.enter_blind(callee), Default::default())
            }
        };
        self.open(callee, instance, Some(site), allowed, steps);
        Some(Callee::InPlace { computed })
    }

    /// A recursive call that a planner makes itself. The first with its bindings holds a copy of the tree.
    fn call_for(
        &mut self,
        planner: u32,
        callee: Subtree<'a>,
        arguments: Vec<Given>,
        allowed: Allowed,
        steps: &mut Vec<Step<'a>>,
    ) -> Option<Callee> {
        let (site, name) = (self.site, (planner, callee.index(), self.bindings(&arguments)));
        if !self.copies.contains_key(&name) {
            (self.calls[callee.index()].expansions < SAMPLED_CALLS || self.is_exact()).then_some(())?;
            let (instance, slots) = self.enter_copy(callee, &name.2);
            self.copies.insert(name.clone(), (site, slots));
            self.open(callee, instance, Some(site), allowed, steps);
            self.calls[callee.index()].copied_for = Some(planner);
            self.first_copy.get_or_insert(site);
        }
        Some(self.planned_call(&self.copies[&name].clone(), &name.2, arguments))
    }
}
