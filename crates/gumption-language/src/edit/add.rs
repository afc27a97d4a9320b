//! The edits that bring in new lines.

use std::{collections::HashSet, path::Path};

use gumption::{Node, Value};
use gumption_script::value::quoting::Name;

use super::{
    fields::set_value,
    file::{Branch, File},
    grammar::Grammar,
    keywords::{self, free_name, starter},
    place::{Load, Place},
    request::{NewNode, Result, Side},
    rewrite::{Line, Rewrite},
    snippet::Snippet,
    values,
    words::{Word, Words, unquoted},
};
use crate::syntax::{Role, read_value};

const NO_FILE_TO_USE: &str =
    "`use` needs another file of the project: one that this file does not use yet, and that does not use this one.";

impl<'a> File<'a> {
    pub(super) fn add(&self, node: &NewNode, target: Option<&Branch<'a>>, side: Side) -> Result<Rewrite> {
        let (mut rewrite, mut snippet) = (Rewrite::new(self), Snippet::new(node));
        self.add_uses(&mut rewrite, &snippet)?;
        let keywords = snippet.keywords(self);
        match (keywords.first(), target.or(self.headings().next())) {
            (None, _) if rewrite.note.is_some() => {}
            (None, _) if snippet.uses.is_empty() => return Err("There is no node in that text.".into()),
            (None, _) => return Err("That file is used already.".into()),
            (Some(&"tree"), _) => {
                number_names(&mut snippet, "tree", self.tree.subtrees().map(|tree| tree.name().into()).collect());
                self.append(&mut rewrite, snippet.indented("", self.unit()));
            }
            (Some(_), None) => {
                self.complete(&mut rewrite, &mut snippet, None)?;
                let name = Path::new(self.name).file_stem().unwrap_or("main".as_ref()).to_string_lossy();
                let heading = Line::new(format!("tree {}", Name(&name)));
                self.append(&mut rewrite, [vec![heading], snippet.indented(self.unit(), self.unit())].concat());
            }
            (Some(_), Some(target)) => {
                let place = self.place_near(target, side, &Load { keywords, moving: &[] })?;
                let parent = match place {
                    Place::Child(parent, _) => Some(parent),
                    Place::Instead(sibling) | Place::Shared(sibling, _) => self.parent(sibling),
                };
                snippet.relabel(&self.labels_around(target));
                self.complete(&mut rewrite, &mut snippet, parent)?;
                self.fill(&mut rewrite, place, |_, indent| snippet.indented(indent, self.unit()));
            }
        }
        Ok(rewrite)
    }

    pub(super) fn duplicate(&self, branches: &[&Branch<'a>]) -> Result<Rewrite> {
        self.add(&NewNode::from(&*self.text_of(branches)), branches.last().copied(), Side::After)
    }

    pub(super) fn replace(&self, branch: &Branch<'a>, node: &NewNode) -> Result<Rewrite> {
        let (mut rewrite, mut snippet) = (Rewrite::new(self), Snippet::new(node));
        let (Some(parent), [keyword]) = (self.parent(branch), &snippet.keywords(self)[..]) else {
            return Err(
                if branch.node.is_none() { "A `tree` cannot be replaced." } else { "It takes one node." }.into()
            );
        };
        check_replacement(branch, keyword, parent)?;
        self.add_uses(&mut rewrite, &snippet)?;
        self.complete(&mut rewrite, &mut snippet, Some(parent))?;
        let (old, indent) = (self.words(branch), self.indent(branch.index));
        let mut new = snippet.roots().next().cloned().ok_or("It takes one node.")?.indented(indent);
        let share = keywords::share(parent.keyword).map(|share| share.name());
        for word in &old.all {
            let is_kept = match (word.role, word.key.as_deref()) {
                // The label after `refresh` is another node's.
                (Role::Label, _) if [branch.keyword, keyword].contains(&"refresh") => false,
                (Role::Label | Role::Title, _) => new.position(word.role).is_none(),
                (role, Some(key)) => (role == Role::Property || Some(key) == share) && new.setting(key).is_none(),
                _ => false,
            };
            if is_kept {
                new.put(None, word.clone());
            }
        }
        rewrite.set(branch.index, format!("{new}{}", old.tail));
        rewrite.focus(branch.index);
        if !branch.has_children() {
            snippet.lines.retain(|&(depth, _)| depth > 0);
            rewrite.put(branch.index + 1, snippet.indented(indent, self.unit()));
        }
        Ok(rewrite)
    }

    pub(super) fn connect(&self, from: &Branch<'a>, to: Option<&Branch<'a>>) -> Result<Rewrite> {
        let place = self.place_at(from, Side::Inside, &Load { keywords: vec!["to"], moving: &[] })?;
        let (mut rewrite, states) = (Rewrite::new(self), self.states_around(from));
        let name = match to {
            Some(state) => self.state_name(from, state)?.into(),
            None => free_name("state", |name| name == "state" || states.iter().any(|state| state.name() == name)),
        };
        let line = |keyword, indent: &str| Line::new(format!("{indent}{}", naming(keyword, &name)));
        self.fill(&mut rewrite, place, |_, indent| vec![line("to", indent).focused(true)]);
        if let (None, Some(whole)) = (to, self.ancestry(from).find(|above| above.keyword == "states")) {
            self.fill(&mut rewrite, Place::Child(whole, None), |_, indent| vec![line("state", indent)]);
        }
        Ok(rewrite)
    }

    pub(super) fn retarget(&self, line: &Branch<'a>, state: &Branch<'a>) -> Result<Rewrite> {
        if line.keyword != "to" {
            return Err("Only a `to` line leads to a state.".into());
        }
        let (mut rewrite, grammar) = (Rewrite::new(self), Grammar::new(self, line));
        let mut words = grammar.read(self.words(line));
        set_value(&grammar, &mut words, "name", &values::text(self.state_name(line, state)?));
        rewrite.set(line.index, words);
        rewrite.focus(line.index);
        Ok(rewrite)
    }

    fn state_name(&self, from: &Branch<'a>, state: &Branch<'a>) -> Result<&'a str> {
        match self.states_around(from).contains(&state) {
            true => Ok(state.name()),
            false => Err("A line can lead only to a state of the same `states`.".into()),
        }
    }

    fn labels_around(&self, branch: &Branch<'a>) -> HashSet<&'a str> {
        self.whole_tree(branch).filter_map(|own| own.node.and_then(Node::label)).collect()
    }

    /// Gives new text the children and the names that it needs under this parent.
    fn complete(&self, rewrite: &mut Rewrite, snippet: &mut Snippet, parent: Option<&Branch<'a>>) -> Result<()> {
        let siblings = parent.map(|parent| self.children(parent)).unwrap_or_default();
        for keyword in ["state", "key", "option"] {
            let taken = siblings.iter().filter(|sibling| sibling.keyword == keyword);
            number_names(snippet, keyword, taken.map(|sibling| sibling.name().into()).collect());
        }
        let ([keyword], [(_, line)], true) = (&snippet.keywords(self)[..], &mut snippet.lines[..], snippet.is_typed)
        else {
            return Ok(());
        };
        let states = parent.map(|parent| self.states_around(parent)).unwrap_or_default();
        match *keyword {
            _ if line.to_string() != starter(keyword) => {}
            "refresh" => line.all[1].value = Name(&self.label_to_refresh(rewrite, parent)?).to_string(),
            // It leads to the next state.
            "to" if !states.is_empty() && states.iter().all(|state| state.name() != "name") => {
                let next = states.iter().position(|&state| Some(state) == parent).map_or(0, |own| own + 1);
                *line = naming("to", states[next % states.len()].name());
            }
            _ => {}
        }
        snippet.lines.extend(keywords::first_children(keyword).iter().map(|child| (1, Words::read(child, false))));
        Ok(())
    }

    /// That of a node which `refresh` can clear. It gets one if it has none.
    fn label_to_refresh(&self, rewrite: &mut Rewrite, near: Option<&Branch<'a>>) -> Result<String> {
        let label = |branch: &Branch<'a>| branch.node.and_then(Node::label);
        let clearable = near.into_iter().flat_map(|near| self.whole_tree(near));
        let target =
            clearable.filter(|own| matches!(own.keyword, "cooldown" | "limit")).min_by_key(|own| label(own).is_none());
        let target = target.ok_or("`refresh` clears a `cooldown` or a `limit`. Add one first.")?;
        if let Some(label) = label(target) {
            return Ok(label.into());
        }
        let (taken, mut words) = (self.labels_around(target), self.words(target));
        let label = free_name(target.keyword, |name| taken.contains(name));
        words.put(None, Word::new(Role::Label, &label));
        rewrite.set(target.index, words);
        Ok(label)
    }

    /// Puts those of its `use` lines that the file lacks after the file's own.
    fn add_uses(&self, rewrite: &mut Rewrite, snippet: &Snippet) -> Result<()> {
        let path = |words: &Words| words.all.get(1).map(|path| unquoted(&path.value));
        let directives: Vec<_> =
            (0..self.lines().len()).filter(|&index| !snippet.uses.is_empty() && self.is_directive(index)).collect();
        let mut paths: HashSet<_> =
            directives.iter().map(|&index| path(&Words::read(self.lines()[index], false))).collect();
        let new: Vec<_> = snippet.uses.iter().filter(|words| paths.insert(path(words))).collect();
        let names =
            new.iter().map(|words| path(words).ok_or(NO_FILE_TO_USE)).collect::<std::result::Result<Vec<_>, _>>()?;
        if new.is_empty() {
            return Ok(());
        }
        rewrite.note = Some(format!("This file now uses {}.", names.join(" and ")));
        let use_line = |(words, name): (&Words, String)| Line::new(format!("use {}{}", Value::from(name), words.tail));
        let mut lines: Vec<_> = new.into_iter().zip(names).map(use_line).collect();
        let first_tree = self.headings().next().map(|heading| self.extent(heading).start);
        match (directives.iter().rfind(|&&index| first_tree.is_none_or(|tree| index < tree)), first_tree) {
            (Some(last), _) => rewrite.put(last + 1, lines),
            (None, Some(tree)) => {
                lines.push(Line::new(""));
                rewrite.put(tree, lines);
            }
            (None, None) => rewrite.put(self.end(), lines),
        }
        Ok(())
    }

    /// After the last line that is not blank.
    fn end(&self) -> usize {
        (0..self.lines().len()).rfind(|&index| !self.is_blank(index)).map_or(0, |last| last + 1)
    }

    fn append(&self, rewrite: &mut Rewrite, lines: Vec<Line>) {
        rewrite.put(self.end(), (self.end() > 0).then(|| Line::new("")).into_iter().chain(lines));
    }
}

/// A node that does not suit its children may be a step on the way to one that does. These never are.
fn check_replacement(old: &Branch<'_>, keyword: &str, parent: &Branch<'_>) -> Result<()> {
    let is_leaf = keywords::builtin(keyword).is_some_and(|builtin| *builtin.children().end() == 0);
    Err(match keywords::wholes(keyword) {
        _ if keyword == "tree" => "A tree cannot stand in another.".into(),
        _ if (old.keyword == "key") != (keyword == "key") => {
            "A `key` line and a node cannot replace each other.".into()
        }
        Some(wholes) if !wholes.contains(&parent.keyword) => keywords::goes_under(keyword, wholes),
        _ if is_leaf && old.has_children() => format!("`{keyword}` takes no children, and `{}` has some.", old.head()),
        _ => return Ok(()),
    })
}

/// A `state` or a `to` line with this name.
fn naming(keyword: &str, name: &str) -> Words {
    let is_flag = keywords::builtin(keyword).is_some_and(|own| {
        own.settings().iter().any(|spec| spec.name().eq_ignore_ascii_case(name) && spec.name() != "name")
    });
    let spelt = values::text(name);
    let mut words = Words::read(keyword, false);
    words.put(
        None,
        if is_flag || spelt != name { Word::setting("name", &spelt) } else { Word::new(Role::Value, spelt) },
    );
    words
}

/// Numbers the names of the new branches with this keyword, where they are taken.
fn number_names(snippet: &mut Snippet, keyword: &str, mut taken: HashSet<String>) {
    let flags = keywords::builtin(keyword).map_or(&[][..], |builtin| builtin.settings());
    for root in snippet.roots_mut().filter(|root| root.head().eq_ignore_ascii_case(keyword)) {
        let follows = root.position(Role::Name).or(root.position(Role::Argument));
        let Some(index) = follows.or_else(|| root.clone().named(flags, &["name".into()]).setting("name")) else {
            continue;
        };
        let word = &mut root.all[index];
        let name = match read_value(&word.value) {
            Ok(Value::Key(key)) => key.to_string(),
            _ => unquoted(&word.value),
        };
        let free = free_name(&name, |name| taken.contains(name));
        word.value = match word.role {
            _ if free == name => word.value.clone(),
            Role::Name => Name(&free).to_string(),
            Role::Argument => values::key(&free),
            _ => values::bare(&values::text(&free)),
        };
        taken.insert(free);
    }
}
