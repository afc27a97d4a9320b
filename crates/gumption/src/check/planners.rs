//! What is under `plan` and `achieve`: which nodes a plan goes straight through, recursion, and conditions.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use gumption_nodes::{
    Rule,
    api::{Ahead, Callee, Given, KeyInfo, Shape, Sites, ValueType},
};
use gumption_script::script::Script;

use super::{
    checker::{Binding, Checker, Meaning, TreeCopy},
    plan::{Plan, Standing},
    settings::into_script,
};
use crate::tree::{Node, Subtree, settings::for_task};

impl<'a> Checker<'a> {
    pub(super) fn standing_under(&self, parent: Option<u32>) -> Standing {
        let Some(parent) = parent else { return Standing::Free };
        match (self.plan.nodes[parent as usize].standing, self.plan.rule(parent)) {
            (Standing::Structure(planner), _) => Standing::Item(planner),
            (_, Rule::Planner(_)) => Standing::Item(parent),
            (Standing::Free, _) => Standing::Free,
            _ => Standing::InStep,
        }
    }

    /// For the present node, once it has its rule.
    pub(super) fn note_standing(&mut self, node: Node<'a>, site: u32) {
        let (ahead, standing) = (self.plan.rules[site as usize].ahead(), &mut self.plan.nodes[site as usize].standing);
        match (*standing, ahead.shape) {
            (Standing::Item(planner), _) if ahead.is_structure() => *standing = Standing::Structure(planner),
            (Standing::Item(_) | Standing::InStep, Shape::Condition(_)) => self.note_question(node, site),
            _ => {}
        }
    }

    /// It goes by the settings as they are written, so that a replay's stand-in tasks are asked as often as the game's.
    fn note_question(&mut self, node: Node<'a>, site: u32) {
        let mut settings: Vec<_> = for_task(node).collect();
        settings.sort_by_key(|setting| &setting.key);
        let form = format!("{:?}", (node.name(), settings.iter().map(|setting| &setting.key).collect::<Vec<_>>()));
        // What is wrong with them has been said.
        let report = core::mem::take(&mut self.report);
        let scripts = settings.into_iter().filter_map(|setting| self.evaluate_setting(node, setting)).map(into_script);
        let scripts = scripts.collect();
        self.report = report;
        self.plan.questions.insert(site, (form, scripts));
    }

    /// How the parameters of a recursive call are bound, if its planner makes it.
    pub(super) fn bindings(&self, arguments: &[Given]) -> Vec<Binding> {
        let key = |argument: &Given| if let Given::Live(script) = argument { script.as_key() } else { None };
        let is_local =
            |slot: u32| self.first_copy.is_some_and(|first| self.plan.keys.keys[slot as usize].owner >= Some(first));
        let mut firsts = alloc::collections::BTreeMap::new();
        let binding = |(index, argument)| match key(argument) {
            Some(slot) if !is_local(slot) => Binding::Key(slot),
            Some(slot) => Some(*firsts.entry(slot).or_insert(index))
                .filter(|&first| first < index)
                .map_or(Binding::Own, Binding::Like),
            None => Binding::Own,
        };
        arguments.iter().enumerate().map(binding).collect()
    }

    /// Returns the instance of a copy that the present node is to hold, and the slots of its parameters.
    pub(super) fn enter_copy(&mut self, subtree: Subtree<'a>, bindings: &[Binding]) -> (usize, Box<[u32]>) {
        let (instance, mut slots) = (self.add_instance(subtree, Some(self.site)), Vec::new());
        for ((name, _), &binding) in subtree.parameters().zip(bindings) {
            let slot = match binding {
                Binding::Own => self.add_key(instance, name, ValueType::Any),
                Binding::Key(slot) => slot,
                Binding::Like(first) => slots[first],
            };
            if binding != Binding::Own {
                self.define(name, Meaning::Key(slot));
            }
            slots.push(slot);
        }
        self.declare_keys(subtree);
        (instance, slots.into())
    }

    pub(super) fn planned_call(
        &mut self,
        (holder, slots): &TreeCopy,
        bindings: &[Binding],
        arguments: Vec<Given>,
    ) -> Callee {
        let own = slots.iter().zip(arguments).zip(bindings).filter(|&(_, &binding)| binding == Binding::Own);
        Callee::Planned {
            holder: *holder,
            arguments: own.map(|((&slot, given), _)| (slot, self.script_of(given))).collect(),
        }
    }
}

impl Plan {
    /// Gives each planner its graph.
    pub(super) fn link_planners(&mut self) {
        for site in 0..self.nodes.len() {
            let Rule::Planner(planner) = &self.rules[site] else { continue };
            let is_own = !matches!(self.nodes[site].standing, Standing::Structure(_));
            let graph = is_own.then(|| planner.graph_at(site as u32, self));
            if let (Rule::Planner(planner), Some(graph)) = (&mut self.rules[site], graph) {
                planner.graph = graph;
            }
        }
    }
}

impl Sites for Plan {
    fn ahead(&self, site: u32) -> Ahead<'_> {
        match (self.rule(site), self.nodes[site as usize].standing) {
            // Inside a step it makes its own plan.
            (Rule::Planner(_), Standing::InStep) => Ahead::step(Shape::Opaque),
            (rule, _) => rule.ahead(),
        }
    }

    fn end(&self, site: u32) -> u32 {
        self.nodes[site as usize].end
    }

    fn script(&self, script: u32) -> &Script {
        &self.scripts[script as usize]
    }

    fn keys(&self) -> &[KeyInfo] {
        &self.keys.keys
    }

    fn question(&self, site: u32) -> (&str, &[Script]) {
        let (form, settings): &(String, _) = &self.questions[&site];
        (form, settings)
    }
}
