//! Writes a tree in the place of one call to it. The tree itself stays.

use std::{collections::BTreeMap, path::Path};

use gumption::Kind;
use gumption_nodes::compat::RUN;

use super::{
    Result, arguments,
    branch::{Branch, indent_step, mentions_on, root_of, without},
    place, refuse,
    spelling::fresh,
};
use crate::{
    change::{Change, TextEdit},
    mention::{Mention, Spelling, SymbolKind, is_argument, parents_setting},
    project::{Project, spread},
    scope::TreeLine,
    syntax::{Role, Syntax},
};

impl Project {
    /// Replaces the `run` on this line with its tree's nodes, which get its arguments.
    pub fn inline(&self, path: &Path, line: usize) -> Result<Change> {
        let syntax = self.editable(path)?;
        if syntax.lines().get(line).and_then(|line| line.node()) != Some(Kind::Run) {
            return refuse("only a `run` can be inlined");
        }
        let call = Branch::new(self, path, line)?;
        let body = self.called_branch(&call)?;
        let header = mentions_on(self.mentions(body.path), &(body.tree..body.tree + 1));
        let arguments = arguments::of_call((syntax, line), (body.syntax, header))?;
        let keys = self.move_keys(&body, (path, call.tree), arguments)?;

        let mut edits = keys.in_body;
        edits.extend(self.moved_names(&call, &body)?);
        edits.extend(moved_notes(&call, &body)?);
        let run = &syntax.lines()[line];
        let lines = body.written(edits, syntax.slice(&run.indent()), indent_step(syntax, call.tree));
        let mut edits = keys.in_caller;
        edits.push(TextEdit::new(run.range.clone(), lines.join(syntax.line_end())));
        let change = self.checked(Change { files: [(path.into(), edits)].into() })?;

        // A later keyword is one only in its own place and shape, and both may have changed.
        let after = Syntax::for_game(TextEdit::apply(&change.files[path], syntax.text()), self.manifest_for(path));
        let first = line + after.lines().len() + 1 - syntax.lines().len() - lines.len();
        let mut twins = body.lines.clone().zip(&after.lines()[first..]);
        match twins.find(|(before, after)| body.syntax.lines()[*before].kind != after.kind) {
            Some((before, _)) => refuse(format!("{} would be read as another node here", place(body.path, before))),
            None => Ok(change),
        }
    }

    fn called_branch<'a>(&'a self, call: &Branch<'a>) -> Result<Branch<'a>> {
        let name = call.syntax.name_on(call.root).unwrap_or_default();
        let (path, tree) = match self.callees(call.path, call.root)[..] {
            [callee] => callee,
            [] => return refuse(format!("there is no tree `{name}`")),
            _ => return refuse(format!("several files have a tree `{name}`")),
        };
        if let Some(flag) = RUN.iter().find(|flag| call.syntax.has_flag(call.root, flag.name())) {
            return refuse(format!("a call with `{}` has keys that no line can stand for", flag.name()));
        }
        if spread(self.trees_run_by((path, tree)), |tree| self.trees_run_by(tree)).contains(&(path, tree)) {
            return refuse(format!("`{name}` runs itself, and its inner calls would no longer start afresh"));
        }
        let syntax = self.syntax_of(path);
        let roots = syntax.children(tree).filter(|&line| syntax.lines()[line].node() != Some(Kind::Key));
        let has_mistake = syntax.lines()[tree].part(Role::Unreadable).is_some()
            || syntax.children(tree).any(|line| syntax.lines()[line].has_mistake);
        match root_of(syntax, tree).filter(|_| roots.count() == 1 && !has_mistake && call.lines.end == call.root + 1) {
            Some(root) => Branch::new(self, path, root),
            None => refuse(format!("`{name}` or this call has a mistake: mend that first")),
        }
    }

    fn trees_run_by<'a>(&'a self, (path, tree): TreeLine<'a>) -> Vec<TreeLine<'a>> {
        let mentions = mentions_on(self.mentions(path), &(tree + 1..self.syntax_of(path).lines()[tree].end));
        let mut calls: Vec<_> = mentions.iter().filter(|mention| mention.kind == SymbolKind::Tree).collect();
        calls.sort_by_key(|call| &call.name);
        calls.dedup_by_key(|call| &call.name);
        calls.into_iter().flat_map(|call| self.callees(path, call.line)).collect()
    }

    /// Labels must not meet the caller's, and `main` is each file's own.
    fn moved_names(&self, call: &Branch<'_>, body: &Branch<'_>) -> Result<Vec<TextEdit>> {
        let is_label = |mention: &&Mention| mention.kind == SymbolKind::Label;
        let callers = mentions_on(self.mentions(call.path), &(call.tree..call.syntax.lines()[call.tree].end));
        let mut labels: BTreeMap<&str, String> = BTreeMap::new();
        let mut edits = Vec::new();
        // The game may know the call by its label, so that goes to the node in its place.
        if let Some(label) = call.mentions.iter().find(is_label) {
            match body.mentions.iter().filter(is_label).find(|own| own.line == body.root) {
                Some(own) if !own.is_definition => return refuse("a `refresh` cannot take this call's label"),
                Some(own) => _ = labels.insert(&own.name, label.name.clone()),
                None => {}
            }
        }
        for mention in body.mentions {
            let name = match mention.kind {
                SymbolKind::Label => {
                    let is_taken = |name: &str| {
                        let others = body.mentions.iter().filter(|other| other.name != mention.name);
                        callers.iter().chain(others).filter(is_label).any(|other| other.name == name)
                            || labels.values().any(|given| given == name)
                    };
                    let name = labels.get(&*mention.name).cloned().unwrap_or_else(|| fresh(&mention.name, is_taken));
                    labels.insert(&mention.name, name.clone());
                    name
                }
                SymbolKind::Tree if call.path != body.path => match self.tree_name(body.path, &mention.name) {
                    name if name == "main" => return refuse("the tree runs its file's `main`, which this file cannot"),
                    name => name,
                },
                _ => continue,
            };
            edits.extend(
                (name != mention.name).then(|| TextEdit::new(mention.range.clone(), Spelling::Name.spell(&name))),
            );
        }
        Ok(edits)
    }
}

/// Gives the top node what the call's line says of its place: its weight or cost, its title, and so on.
fn moved_notes(call: &Branch<'_>, body: &Branch<'_>) -> Result<Vec<TextEdit>> {
    let (from, to, root) = (call.syntax, body.syntax, &body.syntax.lines()[body.root]);
    if let Some(name) = parents_setting(from, call.root).filter(|name| to.setting(body.root, name).is_some()) {
        return refuse(format!(
            "the `{name}=` at {} would be taken by the node above this call",
            place(body.path, body.root)
        ));
    }
    let (mut edits, end) = (Vec::new(), root.code().end);
    for part in from.lines()[call.root].parts.iter().filter(|part| !is_argument(from, call.root, part)) {
        let twin = root
            .parts
            .iter()
            .find(|own| own.role == part.role && (part.role != Role::Property || to.name(own) == from.name(part)));
        let at = match part.role {
            Role::Label if twin.is_some() => continue,
            Role::Title | Role::Property | Role::Label => {
                edits.extend(twin.map(|twin| without(to, twin)));
                end
            }
            Role::Setting
                if parents_setting(from, call.root).is_some_and(|name| from.setting(call.root, name) == Some(part)) =>
            {
                end
            }
            Role::Comment => root.parts.last().map_or(end, |last| last.range.end),
            _ => continue,
        };
        edits.push(TextEdit::new(at..at, format!(" {}", from.slice(&part.range))));
    }
    Ok(edits)
}
