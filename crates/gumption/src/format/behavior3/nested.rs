//! The nested dialect of behavior3lua and its editor, in which a node holds its children.
//!
//! Its composites and decorators are built in. Every leaf is the game's, as the leaves' units and expressions are.

use alloc::{boxed::Box, format, string::String, vec, vec::Vec};

use gumption_nodes::{Kind, compat::LOOSE};
use gumption_script::{
    diagnostic::{ALLOW, Diagnostic, Excerpt, FOREIGN_ALLOW, NodeId},
    value::Value,
};

use super::lower::{invalid, setting_value};
use crate::{
    format::{
        errors::room_for_node,
        json::{Json, Object},
    },
    tree::{NodeData, Notes, Setting, SubtreeData, TreeData, UseLine},
};

pub(super) fn read(file: &Object<'_>, root: Json<'_>, data: &mut TreeData) -> Result<(), Diagnostic> {
    let nodes = root.flatten("children")?;
    let (mut is_left_out, mut has_children) = (Vec::new(), vec![false; nodes.len()]);
    for (node, parent) in &nodes {
        let is_disabled = node.get("disabled").map(|flag| flag.expect("`true` or `false`")).transpose()? == Some(true);
        is_left_out.push(parent.is_some_and(|parent| is_disabled || is_left_out[parent]));
        parent.iter().for_each(|&parent| has_children[parent] = true);
    }

    // Backwards, so that each node comes after its children.
    let mut lowered = vec![Vec::new(); nodes.len()];
    for (index, (json, parent)) in nodes.iter().enumerate().rev().filter(|&(index, _)| !is_left_out[index]) {
        room_for_node(data).map_err(|error| json.json.error(error.message()))?;
        let children: Vec<_> = core::mem::take(&mut lowered[index]).into_iter().rev().collect();
        let node = match json.get("path").filter(|path| !has_children[index] && path.value() != "".into()) {
            Some(path) => call(file, path, data),
            None => lower(json, &children, data),
        };
        let node = node.unwrap_or_else(|error| data.push_over(invalid(&error, Some(json)), children));
        let own = &mut data.nodes[node.index()].notes;
        let notes = Notes { title: own.take().and_then(|own| own.title), ..notes(json)? };
        *own = (notes != Notes::default()).then(|| Box::new(notes));
        match *parent {
            Some(parent) => lowered[parent].push(node),
            None => {
                let notes = Notes { title: file.text("name")?, ..self::notes(file)? };
                data.subtrees.push(SubtreeData {
                    notes,
                    span: Some(json.json.span()),
                    ..SubtreeData::new("main", node)
                });
            }
        }
    }
    Ok(())
}

fn notes(json: &Object<'_>) -> Result<Notes, Diagnostic> {
    let properties = json.get(FOREIGN_ALLOW).map(|lints| (ALLOW.into(), lints.value())).into_iter().collect();
    Ok(Notes { description: json.text("desc")?, properties, ..Notes::default() })
}

/// A subtree in another file, which has its caller's variables. The editor's build puts its nodes in the caller's file.
fn call(file: &Object<'_>, path: Json<'_>, data: &mut TreeData) -> Result<NodeId, Diagnostic> {
    if !file.entries("$override")?.is_empty() {
        return Err(
            path.error("`$override` changes the nodes of subtrees: load the file that the editor builds from this one")
        );
    }
    let (name, span) = (path.text()?, Some(path.span()));
    let mut node = NodeData { span, ..NodeData::new(Kind::Run, &name) };
    node.set("compat.ports", true);
    node.set("compat.autoremap", true);
    data.uses.push(UseLine { is_from_workspace: true, ..UseLine::new(name, span) });
    Ok(data.push(None, node))
}

fn lower(json: &Object<'_>, children: &[NodeId], data: &mut TreeData) -> Result<NodeId, Diagnostic> {
    // A list has been taken apart already, so this refuses anything else.
    json.list("children")?;
    let at = json.require("name")?;
    Lowering { json, at, name: at.text()?, data }.lower(children)
}

struct Lowering<'a, 'd> {
    json: &'d Object<'a>,
    at: Json<'a>,
    name: String,
    data: &'d mut TreeData,
}

impl Lowering<'_, '_> {
    fn lower(mut self, children: &[NodeId]) -> Result<NodeId, Diagnostic> {
        Ok(match (&*self.name.clone(), children) {
            ("Sequence" | "Parallel", []) => self.empty(Kind::Success, "succeeds"),
            ("Selector", []) => self.empty(Kind::Failure, "fails"),
            ("Sequence", _) => self.add(Kind::Sequence, &[], children),
            ("Selector", _) => self.add(Kind::Selector, &["memory"], children),
            ("Parallel", _) => {
                let all = self.add(Kind::Parallel, &["compat.wait_all"], children);
                self.add(Kind::ForceSuccess, &[], &[all])
            }
            ("IfElse", [] | [_]) => return Err(self.at.error("`IfElse` needs a test and at least one branch")),
            ("IfElse", _) => self.over_first(3, Kind::If, children),
            ("AlwaysSuccess", []) => self.add(Kind::Success, &[], &[]),
            ("AlwaysSuccess", _) => self.over_first(1, Kind::ForceSuccess, children),
            ("AlwaysFail", []) => self.add(Kind::Failure, &[], &[]),
            ("AlwaysFail", _) => self.over_first(1, Kind::ForceFailure, children),
            ("Once", _) => {
                let first =
                    self.over_first(1, if children.is_empty() { Kind::Success } else { Kind::ForceSuccess }, children);
                let once = self.add(Kind::Limit, &[], &[first]);
                self.set(once, "count", 1)
            }
            (name @ ("Invert" | "Repeat" | "RepeatUntilSuccess" | "RepeatUntilFailure"), []) => {
                return Err(self.at.error(format!("the decorator `{name}` has no child")));
            }
            ("Invert" | "Inverter" | "Not", [_, ..]) => self.over_first(1, Kind::Invert, children),
            ("Repeat", _) => self.repeat(children)?,
            ("RepeatUntilSuccess", _) => self.retry(true, children)?,
            ("RepeatUntilFailure", _) => self.retry(false, children)?,
            _ => self.task(children)?,
        })
    }

    /// Its `args` are settings, and so are the variables in `input` and `output`: `input1=$enemy`.
    fn task(&mut self, children: &[NodeId]) -> Result<NodeId, Diagnostic> {
        let kind = if children.is_empty() { Kind::Action } else { Kind::Custom };
        let mut node = NodeData { span: Some(self.at.span()), ..NodeData::new(kind, &self.name) };
        let setting =
            |key: String, value, json: Json<'_>| Setting { key: Some(key.into()), value, span: Some(json.span()) };
        let arguments = self.json.entries("args")?.into_iter().filter(|(key, json)| !key.is_empty() && !json.is_null());
        node.settings.extend(arguments.map(|(key, json)| setting(key, setting_value(json), json)));
        for list in ["input", "output"] {
            for (number, json) in (1..).zip(self.json.list(list)?) {
                node.settings.extend(key(json)?.map(|key| setting(format!("{list}{number}"), key, json)));
            }
        }
        node.set(LOOSE.name.clone(), true);
        Ok(self.data.push_over(node, children.into()))
    }

    /// All its passes are in one tick, and it fails with its child.
    fn repeat(&mut self, children: &[NodeId]) -> Result<NodeId, Diagnostic> {
        let count = self.count("count", 0, None)?.ok_or_else(|| self.at.error("`Repeat` needs a `count`"))?;
        let children = self.first(1, children);
        let node = self.add(Kind::Repeat, &["compat.last_result"], children);
        self.set(node, "count", count);
        Ok(self.set(node, "until", "failure"))
    }

    /// It yields as a loop with no count does, and looks at its count only when it would go on.
    fn retry(&mut self, wanted: bool, children: &[NodeId]) -> Result<NodeId, Diagnostic> {
        let most = self.count("maxLoop", 1, Some(i64::MAX))?;
        let child = self.first(1, children)[0];
        let Some(most) = most else {
            let node = self.add(Kind::Repeat, &[], &[child]);
            return Ok(self.set(node, "until", if wanted { "success" } else { "failure" }));
        };
        let passes = Value::Key(format!("_passes{}", self.data.nodes.len()).into());
        let child = if wanted { child } else { self.add(Kind::Invert, &[], &[child]) };
        let is_spent = self.expression(Kind::Check, format!("{passes} > {most}"));
        let stops = self.add(Kind::Selector, &["memory"], &[is_spent, child]);
        let count = self.expression(Kind::Set, format!("{passes} += 1"));
        let pass = self.add(Kind::Sequence, &[], &[count, stops]);
        let repeat = self.add(Kind::Repeat, &[], &[pass]);
        self.set(repeat, "until", "success");
        let start = self.expression(Kind::Set, format!("{passes} = 0"));
        let was_in_time = self.expression(Kind::Check, format!("{passes} <= {most}"));
        let whole = self.add(Kind::Sequence, &[], &[start, repeat, was_in_time]);
        self.data.nodes[whole.index()].notes_mut().title = Some(self.name.clone());
        Ok(whole)
    }

    /// The count in the first input; failing that, in the argument, or else `default`. `None` if neither is given.
    fn count(&self, argument: &str, least: i64, default: Option<i64>) -> Result<Option<Value>, Diagnostic> {
        let written = self.json.get("args").map(Json::object).transpose()?.and_then(|args| args.get(argument));
        let read = |json: Json<'_>| match setting_value(json).unquoted() {
            variable @ Value::Variable(_) => Ok(variable),
            value => value.as_number().map(|count| Value::Int((count as i64).max(least))).ok_or_else(|| {
                json.error(format!("`{argument}` must be a number, but is {}", Excerpt(&format!("{value}"))))
            }),
        };
        let written = written.map(read).transpose()?;
        let input = self.json.list("input")?.first().copied().map(key).transpose()?.flatten();
        let Some(input) = input else { return Ok(written) };
        let held = format!("max(floor({input}), {least})");
        let otherwise = written.or(default.map(Value::Int));
        Ok(Some(Value::Expression(
            otherwise.map_or(held.clone(), |other| format!("has({input}) ? {held} : {other}")).into(),
        )))
    }

    fn empty(&mut self, result: Kind, verb: &str) -> NodeId {
        self.data.report.add(self.at.warning(format!("this `{}` has no children, so it always {verb}", self.name)));
        self.add(result, &[], &[])
    }

    /// The children that the node runs.
    fn first<'c>(&mut self, most: usize, children: &'c [NodeId]) -> &'c [NodeId] {
        if children.len() > most {
            let problem = format!("this `{}` has {} children, but runs only {most}", self.name, children.len());
            self.data.report.add(self.at.warning(problem));
        }
        &children[..most.min(children.len())]
    }

    fn over_first(&mut self, most: usize, kind: Kind, children: &[NodeId]) -> NodeId {
        let children = self.first(most, children);
        self.add(kind, &[], children)
    }

    fn add(&mut self, kind: Kind, flags: &[&'static str], children: &[NodeId]) -> NodeId {
        let mut node = NodeData { span: Some(self.at.span()), ..NodeData::new(kind, "") };
        flags.iter().for_each(|&flag| node.set(flag, true));
        self.data.push_over(node, children.into())
    }

    fn set(&mut self, node: NodeId, key: &'static str, value: impl Into<Value>) -> NodeId {
        self.data.nodes[node.index()].set(key, value);
        node
    }

    fn expression(&mut self, kind: Kind, text: String) -> NodeId {
        let node = self.add(kind, &[], &[]);
        self.set(node, "expression", Value::Expression(text.into()))
    }
}

/// The variable that an input or an output names. The editor leaves one that is not used empty.
fn key(json: Json<'_>) -> Result<Option<Value>, Diagnostic> {
    let name = if json.is_null() { String::new() } else { json.text()? };
    Ok((!name.is_empty()).then(|| Value::Key(name.into())))
}
