//! Makes a tree of a branch, and puts a `run` in its place that passes the keys which it uses.

use std::path::Path;

use gumption::{Kind, Value};
use gumption_nodes::{SPECS, compat::RUN};

use super::{
    Result,
    branch::{Branch, indent_step, mentions_on, without},
    place, refuse,
    spelling::{fresh, typed_name},
};
use crate::{
    change::{Change, TextEdit},
    mention::{Mention, Spelling, SymbolKind, parents_setting},
    project::Project,
    syntax::{Line, LineKind, Role},
};

impl Project {
    /// A free name for the tree that the branch on this line would become, if it can become one.
    pub fn can_extract(&self, path: &Path, line: usize) -> Result<String> {
        let Branch { syntax, mentions, .. } = self.extractable(path, line)?;
        let label = mentions.iter().find(|own| own.kind == SymbolKind::Label && own.is_definition && own.line == line);
        let title = syntax.lines()[line].part(Role::Title).and_then(|title| syntax.value(title));
        let title = title.as_ref().and_then(Value::as_text).unwrap_or_default().to_lowercase();
        let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name = label.map(|label| label.name.clone()).or((!words.is_empty()).then(|| words.join("_")));
        let is_taken = |name: &str| name == "main" || !self.tree_namesakes(path, &[name]).is_empty();
        Ok(fresh(name.as_deref().unwrap_or("subtree"), is_taken))
    }

    /// Moves the branch on this line to a new tree, after the one that it was in.
    pub fn extract(&self, path: &Path, line: usize, name: &str) -> Result<Change> {
        let (branch, name) = (self.extractable(path, line)?, typed_name(SymbolKind::Tree, name)?);
        let (syntax, lines) = (branch.syntax, branch.syntax.lines());
        let namesakes = self.tree_namesakes(path, &[&self.tree_name(path, &name)]);
        if let Some((path, other)) = namesakes.into_iter().min_by_key(|(_, other)| !other.is_definition) {
            return refuse(format!("the name `{name}` is taken, by the tree at {}", place(path, other.line)));
        }
        if name == "main" {
            return refuse("agents would start in a tree called `main`");
        }

        let mut keys: Vec<&str> = Vec::new();
        for key in branch.mentions.iter().filter(|own| own.kind == SymbolKind::Key && own.spelling == Spelling::Key) {
            keys.extend((!keys.contains(&&*key.name)).then_some(&*key.name));
        }
        // The parent's setting stays with the place. An argument of its name would be taken for it, so all go by order.
        let reserved = parents_setting(syntax, line);
        let stays = reserved.and_then(|name| syntax.setting(line, name));
        let is_reserved =
            |key: &&str| RUN.iter().map(|flag| flag.name()).chain(reserved).any(|own| own.eq_ignore_ascii_case(key));
        let by_order = keys.iter().any(is_reserved);
        let name = Spelling::Name.spell(&name);
        let (mut call, mut header) =
            (format!("{}run {name}", syntax.slice(&lines[line].indent())), format!("tree {name}"));
        for key in keys {
            let setting = if by_order { String::new() } else { Spelling::Setting.spell(key) + "=" };
            call += &format!(" {setting}${}", Spelling::Key.spell(key));
            header += &format!(" {}", Spelling::Word.spell(key));
        }
        call.extend(stays.into_iter().flat_map(|part| [" ", syntax.slice(&part.range)]));

        let step = indent_step(syntax, branch.tree);
        let body = branch.written(stays.map(|part| without(syntax, part)).into_iter().collect(), step, step);
        let tree =
            [String::new(), String::new(), header].into_iter().chain(body).collect::<Vec<_>>().join(syntax.line_end());
        let is_inner_comment = |line: &&Line| line.kind == LineKind::Comment && !line.indent().is_empty();
        let (last, rest) = lines[lines[branch.tree].end - 1..].split_first().expect("a tree has its own line");
        let end = rest.iter().take_while(is_inner_comment).last().unwrap_or(last).range.end;
        let edits = vec![TextEdit::new(branch.range(), call), TextEdit::new(end..end, tree)];
        self.checked(Change { files: [(path.into(), edits)].into() })
    }

    fn extractable<'a>(&'a self, path: &'a Path, line: usize) -> Result<Branch<'a>> {
        let syntax = self.editable(path)?;
        let branch = Branch::new(self, path, line)?;
        let spec = SPECS.iter().find(|(kind, _)| Some(*kind) == syntax.lines()[line].node());
        if let Some((_, spec)) = spec.filter(|(kind, spec)| spec.only_under.is_some() || *kind == Kind::Key) {
            return refuse(format!("`{}` cannot stand alone: pick a branch under it, or the node above", spec.keyword));
        }
        let in_tree = mentions_on(self.mentions(path), &(branch.tree..syntax.lines()[branch.tree].end));
        let is_label = |mention: &&Mention| mention.kind == SymbolKind::Label;
        for inner in branch.mentions.iter().filter(is_label) {
            let mut outer = in_tree.iter().filter(is_label).filter(|outer| !branch.lines.contains(&outer.line));
            if let Some(outer) = outer.find(|outer| outer.name == inner.name) {
                let (name, place) = (&inner.name, place(path, outer.line));
                return refuse(format!(
                    "`refresh @{name}` reaches only its own tree, and {place} would be left behind"
                ));
            }
        }
        Ok(branch)
    }
}
