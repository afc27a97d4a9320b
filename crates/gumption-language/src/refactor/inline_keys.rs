//! Moves the keys of an inlined tree into its caller. Private ones stay apart from the caller's, and global ones join them.

use std::collections::{BTreeMap, BTreeSet};

use gumption::Kind;

use super::{
    Result,
    arguments::Argument,
    branch::{Branch, edited_line, mentions_on},
    place, refuse,
    spelling::fresh,
};
use crate::{
    change::TextEdit,
    mention::{Mention, Spelling, SymbolKind},
    project::Project,
    scope::{TreeLine, is_global},
    syntax::{Part, Role, Syntax},
};

pub(super) struct MovedKeys {
    /// To the inlined branch.
    pub in_body: Vec<TextEdit>,
    /// To the caller's own `key` lines, and after them.
    pub in_caller: Vec<TextEdit>,
}

impl Project {
    pub(super) fn move_keys(
        &self,
        body: &Branch<'_>,
        caller: TreeLine<'_>,
        mut becomes: BTreeMap<String, Argument>,
    ) -> Result<MovedKeys> {
        let (from, to) = (body.syntax, self.syntax_of(caller.0));
        let mentions = self.keys_of((body.path, body.tree));
        let globals: BTreeSet<_> = mentions.iter().filter(|key| is_global(from, key)).map(|key| &*key.name).collect();
        let mut taken = self.taken_keys(caller);
        taken.extend(globals.iter().map(|&name| name.into()));
        for key in &mentions {
            if !becomes.contains_key(&key.name) && !globals.contains(&*key.name) {
                if self.remapping_calls().any(|(from, to)| from == caller || to == caller) {
                    return refuse(format!("under `compat.autoremap`, `${}` would no longer be private", key.name));
                }
                let is_taken = |name: &str| {
                    taken.contains(name) || (name != key.name && mentions.iter().any(|own| own.name == name))
                };
                let name = fresh(&key.name, is_taken);
                taken.insert(name.clone());
                becomes.insert(key.name.clone(), Argument::Key(name));
            }
        }
        let replace = |key: &&Mention| Some(becomes.get(&key.name)?.replacing(from, key, self.manifest_for(caller.0)));
        let in_body: Vec<_> = mentions.iter().filter(|key| key.kind == SymbolKind::Key).filter_map(replace).collect();

        let lines = to.lines();
        let last_key = to.children(caller.1).take_while(|&line| lines[line].node() == Some(Kind::Key)).last();
        let end = lines[last_key.unwrap_or(caller.1)].range.end;
        let indent = to.children(caller.1).next().map_or("", |first| to.slice(&lines[first].indent()));
        let (mut in_caller, mut added) = (Vec::new(), String::new());
        for key in mentions.iter().filter(|key| key.kind == SymbolKind::Key && key.is_definition) {
            match is_global(from, key).then(|| self.join_global(from, key, caller, &in_body)).transpose()?.flatten() {
                Some(edit) => in_caller.push(edit),
                None => (from.with_comments(key.line)..=key.line)
                    .for_each(|line| added.extend([to.line_end(), indent, &edited_line(from, line, &in_body)])),
            }
        }
        in_caller.push(TextEdit::new(end..end, added));
        in_caller.retain(|edit| !edit.text.is_empty());
        Ok(MovedKeys { in_body, in_caller })
    }

    /// Adds what a global's `key` line says to the caller's line for it. `None` if the caller needs the line itself.
    fn join_global(
        &self,
        from: &Syntax,
        key: &Mention,
        caller: TreeLine<'_>,
        edits: &[TextEdit],
    ) -> Result<Option<TextEdit>> {
        let to = self.syntax_of(caller.0);
        let namesakes: Vec<_> = self.keys_of(caller).into_iter().filter(|own| own.name == key.name).collect();
        let is_only_entry = to.entry() == Some(caller.1) && self.calls_of(caller).is_empty();
        if let Some(own) =
            namesakes.first().filter(|_| !is_only_entry && !namesakes.iter().any(|own| is_global(to, own)))
        {
            let (name, place) = (&key.name, place(caller.0, own.line));
            return refuse(format!(
                "the name `{name}` is taken: it is global in the called tree, and private at {place}"
            ));
        }
        let Some(own) = namesakes.iter().find(|own| own.kind == SymbolKind::Key && own.is_definition) else {
            return Ok(None);
        };
        let line = Syntax::new(edited_line(from, key.line, edits));
        let said: Vec<_> = to.lines()[own.line].parts.iter().filter_map(|part| key_setting(to, part)).collect();
        let is_new =
            |part: &&Part| key_setting(&line, part).is_some_and(|name| name != "global" && !said.contains(&name));
        let new = line.lines()[0].parts.iter().filter(is_new).flat_map(|part| [" ", line.slice(&part.range)]);
        let end = to.lines()[own.line].code().end;
        Ok(Some(TextEdit::new(end..end, new.collect::<String>())))
    }

    /// The mentions of a tree's own keys and parameters.
    fn keys_of(&self, (path, tree): TreeLine<'_>) -> Vec<&Mention> {
        let mentions = mentions_on(self.mentions(path), &(tree..self.syntax_of(path).lines()[tree].end)).iter();
        let is_own = |mention: &&Mention| match mention.kind {
            SymbolKind::Key => mention.spelling == Spelling::Key,
            kind => kind == SymbolKind::Parameter && mention.is_definition,
        };
        mentions.filter(is_own).collect()
    }

    /// The names that a new key of a tree cannot have.
    fn taken_keys(&self, (path, tree): TreeLine<'_>) -> BTreeSet<String> {
        let mut taken: BTreeSet<_> = self.keys_of((path, tree)).into_iter().map(|key| key.name.clone()).collect();
        for used in self.with_used(path).into_iter().filter(|_| self.syntax_of(path).entry() == Some(tree)) {
            let is_entrys = |key: &&Mention| key.spelling == Spelling::EntryKey || is_global(self.syntax_of(used), key);
            taken.extend(self.mentions(used).iter().filter(is_entrys).map(|key| key.name.clone()));
        }
        taken
    }
}

/// The setting that a part of a `key` line gives.
fn key_setting(syntax: &Syntax, part: &Part) -> Option<String> {
    match part.role {
        Role::Setting => Some(syntax.name(part).to_ascii_lowercase()),
        Role::Value => {
            Some(["global", "shared"].into_iter().find(|flag| syntax.is_word(part, flag)).unwrap_or("type").into())
        }
        _ => None,
    }
}
