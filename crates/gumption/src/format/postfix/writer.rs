//! Turns a tree into the commands that build it.

use alloc::{collections::BTreeMap, format, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::{diagnostic::Diagnostic, value::Value};

use super::{
    command::{Command, Effect, Implied, Op},
    stack::default_name,
};
use crate::{
    format::errors::refuse,
    gather::Gather,
    tree::{Node, Notes, Subtree, Tree},
};

pub(super) fn commands(tree: &Tree) -> Result<Vec<Command<'_>>, Diagnostic> {
    let plain = Writer::write(tree, false)?;
    if plain.iter().all(|command| command.op.is_plain()) { Ok(plain) } else { Writer::write(tree, true) }
}

struct Writer<'a> {
    commands: Vec<Command<'a>>,
    trees: BTreeMap<&'a str, usize>,
    /// Keep two things that change nothing in a behavior, and that plain commands cannot say:
    /// that an action must be bound as one, and that a sequence spells out its `memory`.
    is_exact: bool,
}

impl<'a> Writer<'a> {
    fn write(tree: &'a Tree, is_exact: bool) -> Result<Vec<Command<'a>>, Diagnostic> {
        let trees = tree.subtrees().map(|subtree| (subtree.name(), subtree.index())).gather();
        let mut writer = Self { commands: Vec::new(), trees, is_exact };
        tree.uses().for_each(|path| writer.add(Effect::Include, path, None));
        tree.subtrees().try_for_each(|subtree| writer.subtree(subtree))?;
        Ok(writer.commands)
    }

    fn add(&mut self, effect: Effect, name: &'a str, value: Option<&Value>) {
        self.commands.push(Command { value: value.cloned(), ..Command::new(Op::with_effect(effect), name) });
    }

    fn subtree(&mut self, subtree: Subtree<'a>) -> Result<(), Diagnostic> {
        if subtree.name() != default_name(subtree.index()) {
            self.add(Effect::Name, subtree.name(), None);
        }
        if subtree.is_main() && subtree.index() > 0 {
            self.add(Effect::Entry, "", None);
        }
        for (name, default) in subtree.parameters() {
            self.add(if default.is_some() { Effect::Optional } else { Effect::Parameter }, name, default);
        }
        self.notes(&subtree.data().notes);
        subtree.keys().try_for_each(|key| self.node(key))?;

        // Parents before children from the right, read backwards, is children before parents from the left.
        let (mut backwards, mut pending) = (Vec::new(), alloc::vec![subtree.root()]);
        while let Some(node) = pending.pop() {
            backwards.push(node);
            pending.extend(node.children());
        }
        backwards.into_iter().rev().try_for_each(|node| self.node(node))?;
        self.add(Effect::End, "", None);
        Ok(())
    }

    fn node(&mut self, node: Node<'a>) -> Result<(), Diagnostic> {
        let (data, (kind, name), count) = (node.data(), node.as_written(), node.children().len() as u64);
        let settings = match &data.settings[..] {
            [only] if !self.is_exact && data.kind == Kind::Sequence && Implied::Memory.is(only) => &[],
            all => all,
        };
        let fitting = |op: Op| {
            let Effect::Push(shape) = op.effect() else { return None };
            let fits = shape.kind == kind && shape.is_named != name.is_empty();
            if !fits || shape.children.is_some_and(|children| children != count) {
                return None;
            }
            match (shape.implied, settings) {
                (None, all) => Some((op, all)),
                (Some(implied), [others @ .., last]) if implied.is(last) => Some((op, others)),
                (Some(Implied::Loose), []) if !self.is_exact && kind == data.kind => Some((op, settings)),
                _ => None,
            }
        };
        let (op, settings) = Op::all().find_map(fitting).ok_or_else(|| refuse(node, "no command makes such a node"))?;
        let mut command = Command { count, ..Command::new(op, name) };
        if data.kind == Kind::Run {
            match (self.trees.get(&*data.name), data.name.parse::<usize>()) {
                (Some(0), _) if &*data.name == "main" && !self.trees.contains_key("0") => command.name = "0".into(),
                (None, Ok(index)) if index < self.trees.len() => {
                    return Err(refuse(node, &format!("it would call tree number {index} of this file")));
                }
                _ => {}
            }
        }
        self.commands.push(command);
        for setting in settings {
            let effect = if setting.key.is_some() { Effect::Setting } else { Effect::Argument };
            self.add(effect, setting.key.as_deref().unwrap_or_default(), Some(&setting.value));
        }
        data.notes.iter().for_each(|notes| self.notes(notes));
        Ok(())
    }

    fn notes(&mut self, notes: &'a Notes) {
        let Notes { label, title, description, .. } = notes;
        for (effect, text) in [(Effect::Label, label), (Effect::Title, title), (Effect::Description, description)] {
            text.iter().for_each(|text| self.add(effect, text, None));
        }
        notes.properties().for_each(|(key, value)| self.add(Effect::Property, key, Some(value)));
    }
}
