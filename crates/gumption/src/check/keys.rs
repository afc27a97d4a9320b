//! Gives each `$name` its slot: in its own call's keys, its caller's, or the entry tree's.

use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};

use gumption_nodes::{
    Kind,
    api::{Given, KeyInfo},
    utility::UtilityOption,
};
use gumption_script::{
    diagnostic::Diagnostic,
    script::{Name, Names, Signatures},
    value::{SettingSpec, Value, ValueType, tokens},
};

use super::{
    checker::{Checker, Instance, Meaning, Traffic, error},
    plan::Mention,
    settings::Leeway,
    words,
};
use crate::{
    catalog,
    gather::Gather,
    tree::{Node, Subtree, settings::is_for_engine},
};

const ENTRY: usize = 0;

impl<'a> Checker<'a> {
    pub(super) fn add_instance(&mut self, subtree: Subtree<'a>, owner: Option<u32>) -> usize {
        self.instances.push(Instance { subtree, names: BTreeMap::new(), owner, caller: None, remaps_all: false });
        self.instance = self.instances.len() - 1;
        self.instance
    }

    /// Global keys are declared before anything runs, so that their types are known at every use.
    pub(super) fn enter_entry(&mut self, main: Subtree<'a>, reached: &[Subtree<'a>]) {
        self.enter_unbound(main, None);
        for key in reached
            .iter()
            .filter(|subtree| !subtree.is_main())
            .flat_map(|subtree| subtree.keys())
            .filter(|&key| is_global(key))
        {
            self.declare(key);
        }
    }

    /// With no caller, a parameter is its default. Without one it is a key of the entry, and unknown elsewhere.
    pub(super) fn enter_unbound(&mut self, subtree: Subtree<'a>, owner: Option<u32>) -> usize {
        let instance = self.add_instance(subtree, owner);
        for (name, default) in subtree.parameters() {
            match default.map(|default| self.check_default(subtree, name, default)) {
                None if instance == ENTRY => drop(self.add_key(instance, name, ValueType::Any)),
                default => self.define(name, default.flatten().map_or(Meaning::Unknown, Meaning::Constant)),
            }
        }
        self.declare_keys(subtree);
        instance
    }

    /// For a call whose arguments are wrong or not yet known: the callee is checked for all that does not depend on them.
    pub(super) fn enter_blind(&mut self, subtree: Subtree<'a>) -> usize {
        let instance = self.add_instance(subtree, Some(self.site));
        subtree.parameters().for_each(|(name, _)| self.define(name, Meaning::Unknown));
        self.declare_keys(subtree);
        instance
    }

    /// Returns the instance, and the slots of its parameters.
    pub(super) fn enter_routine(&mut self, subtree: Subtree<'a>) -> (usize, Box<[u32]>) {
        let instance = self.add_instance(subtree, Some(self.plan.nodes.len() as u32));
        let parameters = subtree.parameters().map(|(name, _)| self.add_key(instance, name, ValueType::Any)).collect();
        self.declare_keys(subtree);
        (instance, parameters)
    }

    /// Returns the instance, and the slot and script of each argument that is computed when the call starts.
    pub(super) fn enter_call(
        &mut self,
        node: Node<'_>,
        subtree: Subtree<'a>,
        arguments: Vec<Given>,
    ) -> (usize, Box<[(u32, u32)]>) {
        let caller = node.has_flag("compat.autoremap").then_some(self.instance);
        let instance = self.add_instance(subtree, Some(self.site));
        self.instances[instance].caller = caller;
        self.instances[instance].remaps_all = node.has_flag("compat.remap_all");
        let mut computed = Vec::new();
        let parameters = subtree.parameters().map(|(name, _)| (name, false));
        for ((name, is_port), argument) in
            parameters.chain(ports(node, subtree).map(|name| (name, true))).zip(arguments)
        {
            match argument {
                Given::Fixed(value) if is_port && value.sort().is_some() => {
                    let slot = self.add_key(instance, name, ValueType::Any);
                    self.plan.keys.keys[slot as usize].initial = Some(value);
                }
                Given::Fixed(value) => self.define(name, Meaning::Constant(value)),
                Given::Live(script) => match script.as_key() {
                    Some(slot) => self.define(name, Meaning::Key(slot)),
                    None => computed
                        .push((self.add_key(instance, name, ValueType::Any), self.script_of(Given::Live(script)))),
                },
            }
        }
        self.declare_keys(subtree);
        (instance, computed.into())
    }

    /// A value or a script for each of the callee's parameters, then for each of the call's [`ports`].
    pub(super) fn check_arguments(&mut self, node: Node<'_>, callee: Subtree<'_>) -> Option<Vec<Given>> {
        let (mut specs, mut complete) = (Vec::new(), true);
        for (name, written) in callee.parameters().chain(ports(node, callee).map(|name| (name, None))) {
            let default = written.and_then(|default| self.check_default(callee, name, default));
            complete &= default.is_some() == written.is_some();
            let (name, required) = (alloc::string::String::from(name).into(), written.is_none());
            specs.push(SettingSpec { name, value_type: ValueType::Any, required, default, doc: "".into() });
        }
        self.check_settings(node, &specs, Leeway::BareValues, |_| true).filter(|_| complete)?.into_iter().collect()
    }

    fn check_default(&mut self, subtree: Subtree<'_>, name: &str, default: &Value) -> Option<Value> {
        let position = self.tree.position(subtree.data().span);
        match self.evaluate(default, false, |_, _| position.clone())? {
            Given::Fixed(value) => Some(value),
            Given::Live(_) => {
                self.report.add(Diagnostic::error(format!("the default of `{name}` cannot read a key")).at(position));
                None
            }
        }
    }

    pub(super) fn define(&mut self, name: &str, meaning: Meaning) {
        let instance = &mut self.instances[self.instance];
        if instance.names.insert(name.into(), meaning).is_some() {
            let position = self.tree.position(instance.subtree.data().span);
            self.report
                .add(Diagnostic::error(format!("this tree has two parameters or keys called `{name}`")).at(position));
        }
    }

    pub(super) fn declare_keys(&mut self, subtree: Subtree<'a>) {
        for key in subtree.keys() {
            self.declare(key);
        }
    }

    fn declare(&mut self, node: Node<'_>) -> Option<()> {
        let (Kind::Key, Some(Value::Key(name))) = (node.kind(), node.setting("key")) else {
            if node.kind() != Kind::Invalid {
                self.error(node, "a declaration is written `key $name`");
            }
            return None;
        };
        let specs = &catalog::settings_of(Kind::Key)[1..];
        let given = self.check_settings(node, specs, Leeway::None, |setting| setting.key.as_deref() != Some("key"))?;
        let fixed = |index: usize| given[index].as_ref().map(Given::fixed);
        let (type_name, initial, is_shared) =
            (fixed(0).flatten(), fixed(1), fixed(3).flatten() == Some(&Value::Bool(true)));
        let value_type = named_type(type_name.and_then(Value::as_text).unwrap_or("any"));
        let initial = match initial.map(|initial| {
            initial.and_then(|initial| value_type.accept(initial)).filter(|initial| initial.sort().is_some())
        }) {
            Some(None) => {
                self.error(node, format!("the initial value of `${name}` must be fixed, and be {value_type}"));
                return None;
            }
            initial => initial.flatten(),
        };

        let home = if is_global(node) { ENTRY } else { self.instance };
        let slot = match self.instances[home].names.get(name) {
            None => self.add_key(home, name, value_type.clone()),
            Some(&Meaning::Key(slot)) if is_global(node) => slot,
            Some(_) => {
                self.error(node, format!("this tree already has a parameter or a key `${name}`"));
                return None;
            }
        };
        let key = &mut self.plan.keys.keys[slot as usize];
        let types_differ = key.value_type != value_type && ![&key.value_type, &value_type].contains(&&ValueType::Any);
        if types_differ || (initial.is_some() && key.initial.is_some() && initial != key.initial) {
            self.report.add(error(
                node,
                format!("the global key `${name}` is declared elsewhere with another type or initial value"),
            ));
            return None;
        }
        if value_type != ValueType::Any {
            key.value_type = value_type;
        }
        key.initial = initial.or(key.initial.take());
        if is_shared && !core::mem::replace(&mut key.is_shared, true) {
            self.plan.keys.shared.push(slot);
        }
        if home != self.instance {
            self.define(name, Meaning::Key(slot));
        }
        Some(())
    }

    pub(super) fn add_key(&mut self, instance: usize, name: &str, value_type: ValueType) -> u32 {
        let slot = self.add_slot(name, value_type, self.instances[instance].owner);
        let current = core::mem::replace(&mut self.instance, instance);
        self.define(name, Meaning::Key(slot));
        self.instance = current;
        if instance == ENTRY {
            self.plan.keys.by_name.insert(name.into(), slot);
        }
        slot
    }

    pub(super) fn add_slot(&mut self, name: &str, value_type: ValueType, owner: Option<u32>) -> u32 {
        let keys = &mut self.plan.keys.keys;
        keys.push(KeyInfo { name: name.into(), value_type, initial: None, is_shared: false, owner });
        keys.len() as u32 - 1
    }

    /// A node that could not be checked may write anything to the keys that it names.
    pub(super) fn assume_writes(&mut self, node: Node<'_>) {
        for (_, value) in node.settings() {
            let names = match value {
                Value::Key(name) => alloc::vec![(**name).into()],
                Value::Expression(text) if matches!(node.kind(), Kind::Set | Kind::Effect) => {
                    tokens::keys(text).collect()
                }
                _ => continue,
            };
            for name in names {
                if let Name::Key(slot, _) = self.lookup(&name) {
                    self.traffic.entry(slot).or_default().written.push(ValueType::Any);
                }
            }
        }
    }

    /// A key with no declared type is still wrong if a task reads what no writer of it can have written.
    pub(super) fn check_traffic(&mut self) {
        for (slot, Traffic { written, read }) in core::mem::take(&mut self.traffic) {
            let key = &self.plan.keys.keys[slot as usize];
            let Some(first) = written.first().filter(|_| key.value_type == ValueType::Any && key.initial.is_none())
            else {
                continue;
            };
            let mut types = Vec::new();
            written.iter().for_each(|written| types.extend((!types.contains(&written)).then_some(written)));
            for (wanted, position) in
                read.into_iter().filter(|(wanted, _)| !types.iter().any(|written| wanted.may_take(written)))
            {
                let problem =
                    Diagnostic::error(format!("this must be {wanted}, but `${}` is written as {first}", key.name));
                self.report.add(problem.at(position));
            }
        }
    }
}

impl Names for Checker<'_> {
    /// A name that was not declared is a key that holds anything.
    fn lookup(&mut self, written: &str) -> Name<'_> {
        let own = &self.instances[self.instance];
        let (mut home, name) = match written.strip_prefix('@') {
            Some(name) => (ENTRY, name),
            None if own.subtree.data().is_bound && !own.names.contains_key(written) => (ENTRY, written),
            None => (self.instance, written),
        };
        while let Some(caller) = self.instances[home].caller
            && (self.instances[home].remaps_all || !name.starts_with('_'))
            && !self.instances[home].names.contains_key(name)
        {
            if !self.spend(1) {
                return Name::Unknown;
            }
            home = caller;
        }
        if !self.instances[home].names.contains_key(name) {
            self.add_key(home, name, ValueType::Any);
        }
        // Each use of an argument may copy it, as when it is joined to another.
        if let Meaning::Constant(value) = &self.instances[home].names[name]
            && !self.spend(words::in_text(value))
        {
            return Name::Unknown;
        }
        match self.instances[home].names[name] {
            Meaning::Constant(ref value) => Name::Constant(value),
            Meaning::Unknown => Name::Unknown,
            Meaning::Key(slot) => {
                let slot = self.candidate_for(slot).unwrap_or(slot);
                if self.allows.is_some() {
                    self.plan.mentions.push(Mention { site: self.site, slot, name: written.into() });
                }
                Name::Key(slot, &self.plan.keys.keys[slot as usize].value_type)
            }
        }
    }

    fn signatures(&mut self) -> &mut Signatures {
        &mut self.signatures
    }
}

impl Checker<'_> {
    /// In an option's considerations, its `into` key is the target being scored. The running branch keeps its own.
    fn candidate_for(&self, slot: u32) -> Option<u32> {
        let planned = self
            .plan
            .nodes
            .get(self.site as usize)
            .filter(|planned| self.tree.node(planned.node).kind() == Kind::Consider)?;
        let each = self.plan.rule(planned.parent?).get::<UtilityOption>()?.each?;
        (each.into == slot).then_some(each.candidate)
    }
}

/// Under `compat.ports`, the arguments of a call that are not for parameters.
fn ports<'n>(call: Node<'n>, callee: Subtree<'n>) -> impl Iterator<Item = &'n str> {
    let settings = if call.has_flag("compat.ports") { &call.data().settings[..] } else { &[] };
    let names = settings.iter().filter(move |setting| !is_for_engine(call, setting));
    let parameters: BTreeSet<_> = callee.parameters().filter(|_| !settings.is_empty()).map(|(name, _)| name).gather();
    names.filter_map(|setting| setting.key.as_deref()).filter(move |name| !parameters.contains(name))
}

fn is_global(key: Node<'_>) -> bool {
    key.has_flag("global") || key.has_flag("shared")
}

fn named_type(name: &str) -> ValueType {
    match name {
        "bool" => ValueType::Bool,
        "int" => ValueType::Int(i64::MIN, i64::MAX),
        "float" => ValueType::Float(f64::MIN, f64::MAX),
        "text" => ValueType::Text,
        "duration" => ValueType::Duration,
        "vector" => ValueType::Vector,
        "entity" => ValueType::Entity,
        "object" => ValueType::Object("".into()),
        _ => ValueType::Any,
    }
}
