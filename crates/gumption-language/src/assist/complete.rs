//! Offers what can be written at a caret.

use std::{collections::BTreeSet, ops::Range, path::Path};

use gumption::{Builtin, Kind, SettingSpec, TaskKind, TaskSpec, ValueType, lint::Lint};
use gumption_nodes::api::Head;
use gumption_script::{
    diagnostic::ALLOW,
    script::Operator,
    value::quoting::{Name, Quoted},
};

use super::{
    caret::{Slot, slot_at},
    describe::{Description, is_everyday},
    highlight::Style,
    places::{builtin_on, nearest_above, settings_on, spec_of, task_on, trees_of},
    spell::{self, word},
};
use crate::{
    change::TextEdit,
    file::relative,
    mention::{Mention, SymbolKind},
    project::Project,
    syntax::{Line, LineKind, Role, Syntax},
};

/// What can be written at a caret.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// What is typed of the word so far, which an item replaces.
    pub range: Range<usize>,
    /// The likeliest first. It is for the caller to hold them against what is typed.
    pub items: Vec<Completion>,
}

/// One thing that can be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// As it is written: `can_see?`, `range=`, `$health`.
    pub text: String,
    /// What it is.
    pub style: Style,
    /// Help on it.
    pub description: Description,
    /// The `use` line that a tree in another file needs.
    pub import: Option<TextEdit>,
}

impl Project {
    /// What can be written at this byte.
    pub fn completions(&self, path: &Path, caret: usize) -> Completions {
        let found = self.syntax(path).and_then(|syntax| Some((syntax, slot_at(syntax, caret)?)));
        let Some((syntax, (start, slot))) = found else {
            return Completions { range: caret..caret, items: Vec::new() };
        };
        let index = syntax.line_at(caret);
        let builtin = builtin_on(self, path, index);
        let mut list = List { project: self, path, syntax, index, builtin, typed: start..caret, items: Vec::new() };
        match slot {
            Slot::Head => list.heads(),
            Slot::Argument => list.arguments(),
            Slot::Item => list.items(),
            Slot::Setting(name) => list.values_of(&name),
            Slot::Property(name) if name == ALLOW => list.lints(),
            Slot::Property(_) => {}
            Slot::Expression => list.expression(),
            Slot::Key => list.keys(),
            Slot::Label => list.labels(),
            Slot::Path { is_quoted } => list.paths(is_quoted),
        }
        let mut seen = BTreeSet::new();
        list.items.retain(|item| seen.insert((item.text.clone(), item.import.as_ref().map(|edit| edit.text.clone()))));
        Completions { range: list.typed, items: list.items }
    }
}

struct List<'a> {
    project: &'a Project,
    path: &'a Path,
    syntax: &'a Syntax,
    /// The caret's line, and the node that its keyword stands for.
    index: usize,
    builtin: Option<&'static Builtin>,
    typed: Range<usize>,
    items: Vec<Completion>,
}

impl<'a> List<'a> {
    fn heads(&mut self) {
        // A blank line has no parent yet, so it goes by where the caret is.
        let (syntax, width) = (self.syntax, self.typed.start - self.line().range.start);
        let is_above =
            |line: &Line| (line.kind == LineKind::Tree || line.node().is_some()) && line.indent().len() < width;
        let Some(parent) = syntax.lines()[..self.index].iter().rposition(is_above) else {
            return ["tree", "use"]
                .into_iter()
                .for_each(|word| self.add(word, Style::Keyword, Description::of_word(word).unwrap_or_default()));
        };
        let above = builtin_on(self.project, self.path, parent);
        let only = above.and_then(|above| spec_of(above.kind())?.only_over).map(|(keywords, _)| keywords);
        let is_before_root = syntax.lines()[parent].kind == LineKind::Tree
            && syntax.lines()[parent..self.index].iter().filter_map(Line::node).all(|kind| kind == Kind::Key);
        for builtin in Builtin::all() {
            let wholes = spec_of(builtin.kind()).and_then(|spec| spec.only_under);
            let is_in_place =
                wholes.is_none_or(|(wholes, _)| above.is_some_and(|above| wholes.contains(&above.keyword())));
            let is_wanted = only.is_none_or(|only| only.contains(&builtin.keyword()));
            let fits = if builtin.kind() == Kind::Key { is_before_root } else { is_in_place && is_wanted };
            if fits {
                self.add(builtin.keyword(), Style::Keyword, Description::of_builtin(builtin));
            }
        }
        if only.is_none() {
            self.tasks(|kind| kind.is_leaf() || kind == TaskKind::Composite, TaskSpec::spell_call);
        }
    }

    fn arguments(&mut self) {
        match self.kind() {
            Some(Kind::Run) => self.trees(),
            Some(Kind::On) => self.names(SymbolKind::Signal, Style::Signal, |name| Name(name).to_string()),
            Some(Kind::Consider) => {
                self.tasks(|kind| kind == TaskKind::Scorer, |_, name| Name(name).to_string());
                self.keys();
            }
            Some(Kind::Key | Kind::Ensure) => self.keys(),
            _ => {}
        }
    }

    fn items(&mut self) {
        let (syntax, line) = (self.syntax, self.line());
        let others = || line.parts.iter().filter(|part| !part.range.contains(&self.typed.start));
        let is_given = |name: &str| {
            others().any(|part| match part.role {
                Role::Value => syntax.is_word(part, name),
                role => role == Role::Setting && syntax.name(part).eq_ignore_ascii_case(name),
            })
        };
        let specs = settings_on(self.project, self.path, self.index);
        let is_flag =
            |part| specs.iter().any(|spec| spec.value_type == ValueType::Bool && syntax.is_word(part, spec.name()));
        let has_value =
            others().any(|part| part.role == Role::Expression || (part.role == Role::Value && !is_flag(part)));
        let positional = self.builtin.and_then(Builtin::positional);
        let bare = if self.kind() == Some(Kind::Key) { Some("type") } else { positional };
        let wanted = bare.filter(|&name| !has_value && !is_given(name));

        let free = specs.iter().filter(|spec| is_everyday(spec) && !is_given(spec.name()));
        let mut settings: Vec<_> =
            free.filter(|spec| ![bare, positional].contains(&Some(spec.name()))).map(|spec| setting(spec)).collect();
        let named = self.parameters().into_iter().chain(self.settings_in_use()).filter(|(name, _)| !is_given(name));
        settings.extend(
            named.map(|(name, description)| completion(format!("{}=", Name(&name)), Style::Setting, description)),
        );

        match (self.kind().and_then(spec_of).map(|spec| spec.head), wanted) {
            (Some(Head::Expression), Some(_)) => self.expression(),
            (Some(Head::Nothing), Some(name)) => self.values_of(name),
            _ if self.kind() == Some(Kind::Key) && wanted.is_some() => self.values_of("type"),
            _ => self.labels(),
        }
        self.items.extend(settings);
        self.add(
            format!("meta.{ALLOW}="),
            Style::Setting,
            Description::new("", "Turns a lint off for this line and all under it."),
        );
    }

    fn values_of(&mut self, name: &str) {
        let spec = self.kind().and_then(spec_of);
        match (self.kind(), &*name.to_ascii_lowercase()) {
            (Some(Kind::To | Kind::State), "name") => return self.states(),
            (Some(Kind::Send | Kind::Receive | Kind::Await), "name") => {
                return self.names(SymbolKind::Signal, Style::Signal, word);
            }
            (Some(Kind::Claim), "name") => return self.names(SymbolKind::Claim, Style::Word, word),
            (Some(Kind::Cooldown), "name") => return self.names(SymbolKind::Cooldown, Style::Word, word),
            (Some(Kind::To), "after") => self.words(["success", "failure"]),
            (Some(Kind::Send), "to") => self.words(["squad"]),
            (_, name) if spec.and_then(|spec| spec.targets) == Some(name) => {
                return self.tasks(|kind| kind == TaskKind::Targets, |_, name| word(name));
            }
            _ => {}
        }
        let own = settings_on(self.project, self.path, self.index)
            .into_iter()
            .find(|own| own.name().eq_ignore_ascii_case(name));
        match own.map(|own| &own.value_type) {
            Some(ValueType::Choice(words)) => {
                words.iter().for_each(|own| self.add(word(own), Style::Word, Description::default()))
            }
            Some(ValueType::Bool) => self.words(["true", "false"]),
            _ => {}
        }
        let is_fixed = spec.zip(own).is_some_and(|(spec, own)| {
            let is_live = spec.positional == Some(own.name()) || spec.live.contains(&own.name());
            spec.settings.contains(own) && !is_live && !matches!(own.value_type, ValueType::Output(_))
        });
        if !is_fixed && self.line().kind != LineKind::Tree {
            self.keys();
        }
    }

    fn expression(&mut self) {
        self.keys();
        let functions =
            Operator::functions().map(|function| (function.spelling(), ["a", "b", "c"][..function.arity()].join(", ")));
        for (name, values) in [("has", "$key".into())].into_iter().chain(functions) {
            self.add(name, Style::Function, Description::new(format!("{name}({values})"), ""));
        }
        self.words(["true", "false"]);
        ["not", "and", "or"].into_iter().for_each(|word| self.add(word, Style::Keyword, Description::default()));
    }

    /// Each call of a tree has its own keys, so those of other trees are only for a `key` line to make global.
    fn keys(&mut self) {
        let (project, syntax, tree) = (self.project, self.syntax, self.tree());
        let is_key =
            |own: &Mention| own.kind == SymbolKind::Key || (own.kind == SymbolKind::Parameter && own.is_definition);
        let own = self.mentions(self.path).filter(|own| is_key(own) && syntax.lines()[own.line].tree == tree);
        let mut keys: Vec<_> = own.map(|own| (syntax, own)).collect();
        if self.kind() == Some(Kind::Key) {
            let declared: BTreeSet<_> =
                keys.iter().filter(|(_, own)| own.is_definition).map(|(_, own)| &own.name).collect();
            for path in project.loaded_with(self.path) {
                let others = self.mentions(path).filter(|own| own.kind == SymbolKind::Key && own.is_definition);
                keys.extend(others.map(|own| (project.syntax_of(path), own)));
            }
            keys.retain(|(_, own)| !declared.contains(&own.name));
        }
        for (syntax, key) in keys {
            let description =
                if key.is_definition { Description::of_line(syntax, key.line) } else { Description::default() };
            self.add(spell::key(&key.name), Style::Key, description);
        }
    }

    fn trees(&mut self) {
        let (project, path) = (self.project, self.path);
        let (used, users) = (project.with_used(path), project.with_users(path));
        // A file that is loaded together with this one has its trees at hand, and one that uses this cannot be used.
        let near = project.loaded_with(path);
        let mut files: Vec<_> = project.paths().collect();
        files.sort_by_key(|&file| (file != path, !used.contains(file), !near.contains(file)));
        for file in files {
            let import = if used.contains(file) || users.contains(file) {
                None
            } else {
                spell::use_line(self.syntax, path, file)
            };
            for (line, name) in trees_of(project, file, path).filter(|_| near.contains(file) || import.is_some()) {
                let mut item = completion(
                    Name(&name).to_string(),
                    Style::Tree,
                    Description::of_line(project.syntax_of(file), line),
                );
                if let Some((text, edit)) = &import {
                    item.description.code += &format!(" # {text}");
                    item.import = Some(edit.clone());
                }
                self.items.push(item);
            }
        }
    }

    /// For a `to` line, the states. For a `state` line, those that lines lead to and that are missing.
    fn states(&mut self) {
        let (syntax, defines) = (self.syntax, self.kind() == Some(Kind::State));
        let machine = nearest_above(syntax, self.index, Kind::States);
        let is_here =
            |own: &&Mention| own.kind == SymbolKind::State && nearest_above(syntax, own.line, Kind::States) == machine;
        let (states, targets): (Vec<_>, Vec<_>) =
            self.mentions(self.path).filter(is_here).partition(|own| own.is_definition);
        let missing = targets.into_iter().filter(|target| states.iter().all(|state| state.name != target.name));
        for own in if defines { missing.collect() } else { states.clone() } {
            self.add(word(&own.name), Style::State, Description::of_line(syntax, own.line));
        }
    }

    /// Only `refresh` names another node's label.
    fn labels(&mut self) {
        let (syntax, tree, is_wanted) = (self.syntax, self.tree(), self.kind() == Some(Kind::Refresh));
        for label in self.mentions(self.path).filter(|own| is_wanted && own.kind == SymbolKind::Label) {
            let line = &syntax.lines()[label.line];
            if line.tree == tree && matches!(line.node(), Some(Kind::Cooldown | Kind::Limit)) {
                self.add(format!("@{}", Name(&label.name)), Style::Label, Description::of_line(syntax, label.line));
            }
        }
    }

    fn paths(&mut self, is_quoted: bool) {
        let (project, users) = (self.project, self.project.with_users(self.path));
        let written: BTreeSet<_> =
            self.mentions(self.path).filter(|own| own.kind == SymbolKind::File).map(|own| &own.name).collect();
        let is_closed = self.syntax.text()[self.typed.end..self.line().range.end].contains('"');
        let files = project.paths().filter(|file| !users.contains(file)).filter_map(|file| relative(self.path, file));
        for file in files.filter(|file| !written.contains(file)) {
            let text = Quoted('"', &file).to_string();
            self.add(
                &text[usize::from(is_quoted)..text.len() - usize::from(is_quoted && is_closed)],
                Style::Text,
                Description::default(),
            );
        }
    }

    fn lints(&mut self) {
        Lint::ALL.iter().for_each(|lint| self.add(lint.name(), Style::Word, Description::new("", lint.summary())));
    }

    /// The manifest's, or with none, those that the project calls.
    fn tasks(&mut self, is_wanted: fn(TaskKind) -> bool, spell: fn(TaskKind, &str) -> String) {
        if let Some(manifest) = self.project.manifest_for(self.path) {
            let tasks = manifest.tasks().iter().filter(|task| is_wanted(task.kind()));
            return tasks
                .for_each(|task| self.add(spell(task.kind(), task.name()), Style::Task, Description::of_task(task)));
        }
        let called: BTreeSet<_> =
            self.everywhere(SymbolKind::Task).filter_map(|(syntax, own)| task_on(syntax, own.line)).collect();
        for (name, kind) in called.into_iter().filter(|&(_, kind)| is_wanted(kind)) {
            self.add(spell(kind, &name), Style::Task, Description::default());
        }
    }

    /// Those of the tree that a `run` line calls.
    fn parameters(&self) -> Vec<(String, Description)> {
        let callees =
            if self.kind() == Some(Kind::Run) { self.project.callees(self.path, self.index) } else { Vec::new() };
        let of_tree = |(path, tree): (&'a Path, usize)| {
            let description = Description::of_line(self.project.syntax_of(path), tree);
            let parameters =
                self.mentions(path).filter(move |own| own.line == tree && own.kind == SymbolKind::Parameter);
            parameters.map(move |own| (own.name.clone(), description.clone()))
        };
        callees.into_iter().flat_map(of_tree).collect()
    }

    /// With no manifest, the settings that the line's task is given elsewhere.
    fn settings_in_use(&self) -> Vec<(String, Description)> {
        let task = task_on(self.syntax, self.index)
            .filter(|_| self.project.manifest_for(self.path).is_none() && self.builtin.is_none());
        let calls = task
            .iter()
            .flat_map(|(name, _)| self.everywhere(SymbolKind::Task).filter(move |(_, own)| own.name == *name));
        let names = calls.flat_map(|(syntax, own)| {
            let settings = syntax.lines()[own.line].parts.iter().filter(|part| part.role == Role::Setting);
            settings.map(|part| syntax.name(part))
        });
        names.collect::<BTreeSet<_>>().into_iter().map(|name| (name, Description::default())).collect()
    }

    fn names(&mut self, kind: SymbolKind, style: Style, spell: fn(&str) -> String) {
        let names: BTreeSet<_> = self.everywhere(kind).map(|(_, own)| &own.name).collect();
        names.into_iter().for_each(|name| self.add(spell(name), style, Description::default()));
    }

    fn words(&mut self, words: impl IntoIterator<Item = &'static str>) {
        words.into_iter().for_each(|word| self.add(word, Style::Word, Description::default()));
    }

    fn add(&mut self, text: impl Into<String>, style: Style, description: Description) {
        self.items.push(completion(text.into(), style, description));
    }

    fn everywhere(&self, kind: SymbolKind) -> impl Iterator<Item = (&'a Syntax, &'a Mention)> {
        self.project.paths().flat_map(move |path| {
            let syntax = self.project.syntax_of(path);
            self.mentions(path).filter(move |own| own.kind == kind).map(move |own| (syntax, own))
        })
    }

    /// A file's names, but for the one that is being typed.
    fn mentions(&self, path: &Path) -> impl Iterator<Item = &'a Mention> + use<'a> {
        let caret = (path == self.path).then_some(self.typed.end);
        let is_typed =
            move |own: &Mention| caret.is_some_and(|caret| (own.range.start..=own.range.end).contains(&caret));
        self.project.mentions(path).iter().filter(move |own| !is_typed(own))
    }

    fn line(&self) -> &'a Line {
        &self.syntax.lines()[self.index]
    }

    fn tree(&self) -> Option<usize> {
        self.line().tree
    }

    fn kind(&self) -> Option<Kind> {
        self.builtin.map(Builtin::kind)
    }
}

fn setting(spec: &SettingSpec) -> Completion {
    let is_flag = spec.value_type == ValueType::Bool && spec.default != Some(true.into());
    completion(
        format!("{}{}", Name(spec.name()), if is_flag { "" } else { "=" }),
        Style::Setting,
        Description::of_setting(spec),
    )
}

fn completion(text: String, style: Style, description: Description) -> Completion {
    Completion { text, style, description, import: None }
}
