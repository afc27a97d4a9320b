//! The stack machine, which turns commands into trees.

use alloc::{
    collections::BTreeSet,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::mem::{replace, take};

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{Diagnostic, NodeId, Span},
    value::Value,
};

use super::command::{Command, Effect, Implied, Shape};
use crate::{
    catalog,
    gather::Gather,
    limits,
    tree::{NodeData, Notes, Setting, SubtreeData, TreeData, UseLine},
};

/// The name of a tree that has no `Name` command.
pub(super) fn default_name(index: usize) -> String {
    if index == 0 { "main".into() } else { index.to_string() }
}

/// Where a command stands. Bytecode has no text, so there it has only its number.
#[derive(Clone, Copy)]
struct At {
    word: &'static str,
    number: usize,
    span: Option<Span>,
}

/// A node of the tree that is being built.
struct Made {
    node: NodeData,
    children: Vec<usize>,
    implied: Option<Implied>,
    at: At,
}

/// The tree that is being built.
#[derive(Default)]
struct Open {
    made: Vec<Made>,
    stack: Vec<usize>,
    keys: Vec<usize>,
    name: Option<String>,
    parameters: Vec<(String, Option<Value>)>,
    notes: Notes,
    first: Option<At>,
}

pub(super) struct Machine<'a> {
    data: &'a mut TreeData,
    open: Open,
    commands: usize,
    has_entry: bool,
}

impl<'a> Machine<'a> {
    pub(super) fn new(data: &'a mut TreeData) -> Self {
        Self { data, open: Open::default(), commands: 0, has_entry: false }
    }

    pub(super) fn run(&mut self, command: Command<'_>, span: Option<Span>) -> Result<(), Diagnostic> {
        self.commands += 1;
        let at = At { word: command.op.word(), number: self.commands, span };
        self.open.first.get_or_insert(at);
        self.step(command, at).map_err(|why| self.error(at, &why))
    }

    /// The end of the file, which counts as `End`.
    pub(super) fn finish(mut self, file: &str) -> Result<(), Diagnostic> {
        if let Some(first) = self.open.first {
            self.end().map_err(|_| self.error(first, "begins a tree that has no root"))?;
        }
        let TreeData { nodes, subtrees, .. } = self.data;
        if subtrees.is_empty() {
            return Err(Diagnostic::error(format!("{file} has no tree")));
        }
        let names: BTreeSet<&str> = subtrees.iter().map(|subtree| &*subtree.name).gather();
        let mut copied = 0;
        for call in nodes.iter_mut().filter(|node| node.kind == Kind::Run && !names.contains(&*node.name)) {
            if let Some(callee) = call.name.parse().ok().and_then(|index: usize| subtrees.get(index)) {
                copied += callee.name.len();
                if copied > limits::FILE_BYTES {
                    return Err(Diagnostic::error(format!("{file} passes the file size limit with its calls named")));
                }
                call.name = callee.name.as_str().into();
            }
        }
        Ok(())
    }

    /// The error says what is wrong with the command, after its name.
    fn step(&mut self, Command { op, name, count, value }: Command<'_>, at: At) -> Result<(), String> {
        let name = name.into_owned();
        match op.effect() {
            Effect::Push(shape) => return self.push(shape, &name, count, at),
            Effect::End => return self.end(),
            effect @ (Effect::Setting | Effect::Argument) => {
                let last = self.open.made.last_mut().ok_or("has no node before it")?;
                // A built-in's settings may be in any letter case, as in `.bt`.
                let specs = catalog::settings_of(last.node.kind);
                let known = specs.iter().find(|spec| spec.name.eq_ignore_ascii_case(&name));
                let key = (effect == Effect::Setting).then(|| known.map_or(name.into(), |spec| spec.name.clone()));
                last.node.settings.extend(value.map(|value| Setting { key, value, span: at.span }));
            }
            Effect::Label if self.open.made.is_empty() => return Err("has no node before it".into()),
            Effect::Label => return once(self.notes().label.replace(name).is_some()),
            Effect::Title => return once(self.notes().title.replace(name).is_some()),
            Effect::Description => return once(self.notes().description.replace(name).is_some()),
            Effect::Property => self.notes().properties.extend(value.map(|value| (name, value))),
            Effect::Name => return once(self.open.name.replace(name).is_some()),
            Effect::Parameter | Effect::Optional => self.open.parameters.push((name, value)),
            Effect::Entry => {
                self.data.main = self.data.subtrees.len();
                return once(replace(&mut self.has_entry, true));
            }
            Effect::Include => self.data.uses.push(UseLine::new(name, at.span)),
        }
        Ok(())
    }

    /// Those of the newest node; before the first node, those of the tree.
    fn notes(&mut self) -> &mut Notes {
        self.open.made.last_mut().map_or(&mut self.open.notes, |last| last.node.notes_mut())
    }

    fn push(&mut self, shape: Shape, name: &str, count: u64, at: At) -> Result<(), String> {
        let Open { made, stack, keys, .. } = &mut self.open;
        if self.data.nodes.len() + made.len() >= limits::NODES as usize {
            return Err(format!("makes more nodes than the node limit of {}", limits::NODES));
        }
        if shape.is_named && name.is_empty() {
            return Err("has an empty name".into());
        }
        let count = shape.children.unwrap_or(count);
        let Some(kept) = (stack.len() as u64).checked_sub(count) else {
            return Err(format!("underflows the stack: it pops {count}, and the stack holds {}", stack.len()));
        };
        let children = stack.split_off(kept as usize);
        if shape.kind == Kind::Key { keys } else { stack }.push(made.len());
        let node = NodeData { span: at.span, ..NodeData::new(shape.kind, name) };
        made.push(Made { node, children, implied: shape.implied, at });
        Ok(())
    }

    fn end(&mut self) -> Result<(), String> {
        let Open { mut made, mut stack, keys, name, parameters, notes, first } = take(&mut self.open);
        let root = stack.pop().ok_or("underflows the stack: there is no node to be the root")?;
        if let Some(&stray) = stack.first() {
            let more = if stack.len() > 1 { format!(" with {} more", stack.len() - 1) } else { String::new() };
            let warning = self.error(made[stray].at, &format!("is left on the stack{more}, and is not in the tree"));
            self.data.report.add(warning.error_if(false));
        }
        let keys = keys.into_iter().map(|key| self.keep(&mut made, key)).collect();
        let root = self.keep(&mut made, root);
        let name = name.unwrap_or_else(|| default_name(self.data.subtrees.len()));
        let span = first.and_then(|first| first.span);
        self.data.subtrees.push(SubtreeData { parameters, keys, notes, span, ..SubtreeData::new(&name, root) });
        Ok(())
    }

    /// Moves a branch into the tree from the top down, so that its nodes have the ids they have in any other format.
    fn keep(&mut self, made: &mut [Made], top: usize) -> NodeId {
        let first = self.data.next_id();
        let mut pending = alloc::vec![(None, top)];
        while let Some((parent, index)) = pending.pop() {
            let Made { node, children, implied, .. } = &mut made[index];
            node.settings.extend(implied.map(Implied::setting));
            let id = self.data.push(parent, replace(node, NodeData::new(Kind::Invalid, "")));
            pending.extend(children.iter().rev().map(|&child| (Some(id), child)));
        }
        first
    }

    fn error(&self, At { word, number, span }: At, why: &str) -> Diagnostic {
        let position = self.data.sources.first().zip(span).map(|((_, source), span)| source.position(span));
        Diagnostic::error(format!("`{word}` (command {number}) {why}")).at(position)
    }
}

fn once(was_given: bool) -> Result<(), String> {
    if was_given { Err("is given twice".into()) } else { Ok(()) }
}
