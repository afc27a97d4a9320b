//! Gives a tree, key, parameter, state, label, signal, claim or cooldown another name, wherever it is named.

use std::path::Path;

use gumption::{Kind, Value};
use gumption_nodes::compat::LOOSE;

use super::{Result, place, refuse, spelling::typed_name};
use crate::{
    change::{Change, TextEdit},
    mention::{self, Mention, SymbolKind},
    project::Project,
    scope::{Found, is_global},
    symbol::Symbol,
    syntax::{Line, LineKind, Part, Role, Syntax},
};

impl Project {
    /// The symbol at this byte, if it is one that can be renamed.
    pub fn can_rename(&self, path: &Path, offset: usize) -> Result<Symbol> {
        self.editable(path)?;
        match self.symbol_at(path, offset) {
            None => refuse("there is no tree, key, parameter, state, label or signal here"),
            Some(Symbol { kind: SymbolKind::Task, name, .. }) => {
                refuse(format!("`{name}` is one of the game's tasks, so the game's code names it"))
            }
            Some(Symbol { kind: SymbolKind::File, .. }) => refuse("this is a file's path, and not a name"),
            Some(symbol) => Ok(symbol),
        }
    }

    /// Renames the symbol at this byte. Of two definitions that clash, it renames only the one that is there.
    pub fn rename(&self, path: &Path, offset: usize, new_name: &str) -> Result<Change> {
        let kind = self.can_rename(path, offset)?.kind;
        let start = (path, self.mention_at(path, offset).expect("a symbol is there"));
        let (old, written) = (self.name_of(start), typed_name(kind, new_name)?);
        if written == start.1.name {
            return Ok(Change::default());
        }
        let mut uses = self.uses_of(start);
        let definition = [&start].into_iter().chain(&uses).copied().find(|(_, mention)| mention.is_definition);
        let new = match definition {
            Some((path, _)) if kind == SymbolKind::Tree => self.tree_name(path, &written),
            _ => written.clone(),
        };
        self.refuse_taken(start, &uses, [&old, &new])?;
        if uses.iter().any(|&other| self.clash(start, other)) {
            uses = vec![start];
        }
        self.refuse_hidden_uses(start, &uses, [&old, &new])?;
        if kind == SymbolKind::Tree {
            self.refuse_new_entry(&uses, &written, &new)?;
        }

        let mut change = Change::default();
        for (path, mention) in uses {
            let name = if definition.is_some_and(|(own, _)| own == path) { &written } else { &new };
            let edit = TextEdit::new(mention.range.clone(), mention.spelling.spell(name));
            change.files.entry(path.into()).or_default().push(edit);
        }
        for (path, edits) in &change.files {
            self.refuse_other_meaning(path, edits, &written)?;
        }
        self.checked(change)
    }

    fn refuse_taken<'a>(&'a self, start: Found<'a>, uses: &[Found<'a>], names: [&str; 2]) -> Result<()> {
        let order = |&(path, mention): &Found<'a>| (path, mention.range.start);
        let others = self.namesakes(start, &names).into_iter();
        let others = others.filter(|other| uses.binary_search_by_key(&order(other), order).is_err());
        let Some((path, other)) = others.min_by_key(|(_, other)| (other.name == names[0], !other.is_definition)) else {
            return Ok(());
        };
        refuse(format!("the name `{}` is taken, by the {} at {}", names[1], other.kind, place(path, other.line)))
    }

    /// Whether two definitions of one name are an error together.
    fn clash(&self, (path, own): Found<'_>, (other_path, other): Found<'_>) -> bool {
        let tree = |mention: &Mention| self.syntax_of(path).lines()[mention.line].tree;
        let is_global = |mention| is_global(self.syntax_of(path), mention);
        let are_two = own.is_definition && other.is_definition && (path, own) != (other_path, other);
        are_two
            && match own.kind {
                SymbolKind::Tree => self.loaded_with(path).contains(other_path),
                SymbolKind::Key | SymbolKind::Parameter => {
                    path == other_path && tree(own) == tree(other) && !is_global(own) && !is_global(other)
                }
                _ => true,
            }
    }

    /// Refuses if the name may also be meant where no mention of it can be seen.
    fn refuse_hidden_uses(&self, (path, start): Found<'_>, uses: &[Found<'_>], names: [&str; 2]) -> Result<()> {
        let [old, new] = names;
        let is_key = matches!(start.kind, SymbolKind::Key | SymbolKind::Parameter);
        let is_remapped = |(caller, callee): (_, _)| {
            let mut trees = uses
                .iter()
                .filter_map(|&(path, mention)| Some((path, self.syntax_of(path).lines()[mention.line].tree?)));
            trees.any(|tree| tree == caller || tree == callee)
        };
        if is_key && old.starts_with('_') != new.starts_with('_') && self.remapping_calls().any(is_remapped) {
            return refuse("under `compat.autoremap`, a `_` in front decides whether a key is its caller's");
        }
        let is_name = |syntax: &Syntax, part: &Part| {
            syntax.value(part).as_ref().and_then(Value::as_text).is_some_and(|text| names.contains(&text))
        };
        let files = || self.loaded_with(path).into_iter().filter_map(|path| Some((path, self.syntax(path)?)));
        let takes_argument =
            files().any(|(_, syntax)| syntax.lines().iter().any(|line| takes_argument(syntax, line, start.kind)));
        for (path, syntax) in files() {
            for (index, line) in syntax.lines().iter().enumerate() {
                let is_broken = |part: &Part| part.role == Role::Unreadable && has_word(syntax.slice(&part.range), old);
                let is_call = matches!(line.kind, LineKind::Tree | LineKind::Node(Kind::Run));
                let has_text = || {
                    line.parts
                        .iter()
                        .any(|part| matches!(part.role, Role::Setting | Role::Value) && is_name(syntax, part))
                };
                let why = if line.kind != LineKind::Comment && line.parts.iter().any(is_broken) {
                    "cannot be read, and may use the name"
                } else if takes_argument && is_call && has_text() {
                    "may pass the name as an argument"
                } else if is_key && syntax.has_flag(index, LOOSE.name()) && has_text() {
                    "may name the key without its `$`"
                } else {
                    continue;
                };
                return refuse(format!("{} {why}", place(path, index)));
            }
        }
        Ok(())
    }

    /// Agents start in `main`, or else in the first tree, and must still start where they did.
    fn refuse_new_entry(&self, uses: &[Found<'_>], written: &str, new: &str) -> Result<()> {
        for &(path, mention) in uses.iter().filter(|(_, mention)| mention.is_definition) {
            let syntax = self.syntax_of(path);
            let first = syntax.trees().next().filter(|&first| first != mention.line);
            let has_two_mains =
                syntax.trees().filter(|&tree| syntax.name_on(tree).is_some_and(|name| name == "main")).count() > 1;
            if written == "main" && syntax.entry() != Some(mention.line) {
                return refuse(format!("agents would start in `main`, and no longer in `{}`", entry_name(syntax)));
            }
            if let Some(first) = first.filter(|_| mention.name == "main" && !has_two_mains) {
                let first = syntax.name_on(first).unwrap_or_default();
                return refuse(format!("with no `main`, agents would start in `{first}`: put this tree first"));
            }
            let is_stranger = |&&(own, other): &&Found<'_>| own != path && (new == "main" || other.is_definition);
            if let Some(&(path, other)) = uses.iter().find(is_stranger).filter(|_| written == "main") {
                return refuse(format!("at {}, `main` would be another tree", place(path, other.line)));
            }
        }
        Ok(())
    }

    /// In `to urgent` the word is a flag, and under `random` a `weight=` is no argument.
    fn refuse_other_meaning(&self, path: &Path, edits: &[TextEdit], name: &str) -> Result<()> {
        let edited = Syntax::for_game(TextEdit::apply(edits, self.editable(path)?.text()), self.manifest_for(path));
        let mut after = mention::find(&edited).into_iter();
        let mut is_kept =
            |before: &Mention| after.next().is_some_and(|after| (after.line, after.kind) == (before.line, before.kind));
        match self.mentions(path).iter().find(|before| !is_kept(before)) {
            Some(lost) => refuse(format!("`{name}` has a meaning of its own at {}", place(path, lost.line))),
            None => Ok(()),
        }
    }
}

fn entry_name(syntax: &Syntax) -> String {
    syntax.entry().and_then(|entry| syntax.name_on(entry)).unwrap_or_default()
}

/// Whether a line has a parameter where it would name a symbol of this kind, as `to $next` has.
fn takes_argument(syntax: &Syntax, line: &Line, kind: SymbolKind) -> bool {
    let names_one = matches!(
        (line.node(), kind),
        (Some(Kind::State | Kind::To), SymbolKind::State)
            | (Some(Kind::Await), SymbolKind::Signal)
            | (Some(Kind::Cooldown), SymbolKind::Cooldown)
    );
    let is_subject = |part: &&Part| match part.role {
        Role::Setting => syntax.name(part).eq_ignore_ascii_case("name"),
        role => role == Role::Value && kind != SymbolKind::Cooldown,
    };
    names_one && line.parts.iter().filter(is_subject).any(|part| matches!(syntax.value(part), Some(Value::Key(_))))
}

fn has_word(text: &str, word: &str) -> bool {
    let goes_on = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(goes_on) && !text[at + word.len()..].starts_with(goes_on))
}
