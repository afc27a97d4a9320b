//! Turns a diagnostic's advice into edits.

use std::{ops::Range, path::Path};

use gumption::{Diagnostic, Kind, Value, lint::Lint};
use gumption_script::{
    diagnostic::{ALLOW, Excerpt, Fix},
    value::{
        quoting::{Name, Quoted},
        tokens::Token,
    },
};

use super::{
    places::{description_lines, nearest_above, part_at, tokens_in, trees_of},
    spell::{key, use_line, word},
};
use crate::{
    change::{Change, TextEdit},
    mention::{Mention, SymbolKind, is_argument},
    project::Project,
    syntax::{Line, LineKind, Part, Role, Syntax},
};

/// An edit that mends what a diagnostic reports.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QuickFix {
    /// What it does, for a menu or a button.
    pub title: String,
    /// It is in the diagnostic's file.
    pub change: Change,
    /// It is the likeliest, and neither removes anything nor silences a lint.
    pub is_preferred: bool,
}

/// A title and its edits.
type Offer = (String, Vec<TextEdit>);

impl Project {
    /// The ways to mend one of the project's present [diagnostics](Self::diagnostics), the likeliest first.
    pub fn fixes(&self, diagnostic: &Diagnostic) -> Vec<QuickFix> {
        let path = Self::file_of(diagnostic).filter(|path| !self.is_converted(path));
        let Some((path, position)) = path.zip(diagnostic.position()) else { return Vec::new() };
        let Some(syntax) = self.syntax(&path) else { return Vec::new() };
        let marked = syntax.range_of(position);
        let fixer = Fixer { project: self, path: &path, syntax, index: syntax.line_at(marked.start), marked };

        let mut fixes: Vec<QuickFix> = Vec::new();
        let mut add = |(title, mut edits): Offer, is_safe: bool| {
            edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
            let change = Change { files: [(path.clone(), edits)].into() };
            fixes.push(QuickFix { title, change, is_preferred: is_safe && fixes.is_empty() });
        };
        for fix in diagnostic.fixes() {
            if let Fix::ProvideTree(name) = fix {
                fixer.uses_for(name).into_iter().for_each(|offer| add(offer, true));
            }
            let removes = matches!(fix, Fix::RemoveSetting | Fix::RemoveBranch | Fix::RemoveTree);
            fixer.offer(fix).into_iter().for_each(|offer| add(offer, !removes));
        }
        diagnostic.lint().and_then(|lint| fixer.allow(lint)).into_iter().for_each(|offer| add(offer, false));
        fixes
    }
}

struct Fixer<'a> {
    project: &'a Project,
    path: &'a Path,
    syntax: &'a Syntax,
    /// What the diagnostic marks, and the line that it is on.
    marked: Range<usize>,
    index: usize,
}

impl<'a> Fixer<'a> {
    /// `None` if the text has no place for it.
    fn offer(&self, fix: &Fix) -> Option<Offer> {
        let (syntax, line) = (self.syntax, self.line());
        let marked_part = || part_at(syntax, self.marked.start).filter(|part| !part.value.is_empty());
        Some(match fix {
            Fix::Replace(text) => change_to(self.marked.clone(), text),
            Fix::SetValue(value) => change_to(marked_part()?.value.clone(), value),
            Fix::RemoveSetting => {
                let part = marked_part()?;
                (format!("Remove `{}`", Excerpt(syntax.slice(&part.range))), vec![remove_part(line, part)?])
            }
            Fix::Respell { written, meant } => {
                let mut parts = line.parts.iter().filter(|part| part.range.end > self.marked.start);
                let edit = parts.find_map(|part| self.respell(part, written, meant))?;
                (format!("Change to `{}`", Excerpt(meant)), vec![edit])
            }
            Fix::RespellKey { written, meant } => {
                let key = key(meant);
                let uses = self.mentions_on(self.index, SymbolKind::Key).filter(|own| own.name == *written);
                let edits: Vec<_> = uses.map(|own| TextEdit::new(own.range.clone(), &key[1..])).collect();
                (!edits.is_empty()).then(|| (format!("Change to `{}`", Excerpt(&key)), edits))?
            }
            Fix::AddSetting { name, value } => {
                let is_bare = line.builtin().is_some_and(|builtin| builtin.positional() == Some(name));
                let text = if is_bare { value.clone() } else { format!("{}={value}", Name(name)) };
                (format!("Add `{}`", Excerpt(&text)), vec![self.add_to_line(self.index, &text)?])
            }
            Fix::TitleToSetting(name) => {
                let edit = insert(line.part(Role::Title)?.range.start, format!("{}=", Name(name)));
                (format!("Give the text to `{name}`"), vec![edit])
            }
            Fix::DeclareKey { name, is_global } => self.declare(name, *is_global)?,
            Fix::ProvideTree(name) => self.create_tree(name),
            Fix::AddState(name) => {
                let states = nearest_above(syntax, self.index, Kind::States)?;
                let text = format!("{}state {}", self.indent(syntax.children(states).next()?), word(name));
                (
                    format!("Add the state `{}`", Excerpt(name)),
                    vec![self.line_after(syntax.lines()[states].end - 1, &text)],
                )
            }
            Fix::GroupChildren => {
                let first = syntax.children(self.index).next()?;
                ("Put the children under a `sequence`".into(), self.sequence_over(first..line.end, self.indent(first))?)
            }
            Fix::FlattenChildren => {
                let edits = self.sequence_over(self.index..self.index + 1, self.indent(self.index))?;
                ("Line them up under a `sequence`".into(), edits)
            }
            Fix::SetParentMode(mode) => self.set_mode(line.parent?, mode)?,
            Fix::RemoveBranch => {
                syntax.children(line.parent?).nth(1)?;
                ("Remove the branch".into(), vec![self.remove_lines(self.index)])
            }
            Fix::RemoveTree => ("Remove the tree".into(), vec![self.remove_lines(line.tree?)]),
        })
    }

    fn respell(&self, part: &Part, written: &str, meant: &str) -> Option<TextEdit> {
        let syntax = self.syntax;
        let is_keyword = part.role == Role::Head && self.line().builtin().is_some();
        if !is_keyword && part.role != Role::Property && syntax.name(part) == written {
            return Some(TextEdit::new(part.name.clone(), Name(meant).to_string()));
        }
        let (range, text) = (part.value.clone(), syntax.slice(&part.value));
        match syntax.value(part).filter(|_| part.role != Role::Title)? {
            Value::Text(own) if *own == *written => {
                let quote = text.chars().next().filter(|&mark| matches!(mark, '"' | '`'));
                Some(TextEdit::new(range, quote.map_or_else(|| word(meant), |mark| Quoted(mark, meant).to_string())))
            }
            Value::Text(_) if part.role == Role::Property => {
                let own = text.split([' ', ',', '"', '`']).find(|&own| own == written)?;
                let start = range.start + (own.as_ptr().addr() - text.as_ptr().addr());
                Some(TextEdit::new(start..start + own.len(), meant))
            }
            Value::Expression(_) => {
                let (range, _) =
                    tokens_in(syntax, &range).find(|(_, token)| *token == Token::Literal(written.into()))?;
                Some(TextEdit::new(range, Quoted('"', meant).to_string()))
            }
            _ => None,
        }
    }

    fn declare(&self, name: &str, is_global: bool) -> Option<Offer> {
        let (syntax, tree) = (self.syntax, self.line().tree?);
        let names = |line, kind| self.mentions_on(line, kind).any(|own| own.name == name && own.is_definition);
        if names(tree, SymbolKind::Parameter) {
            return None;
        }
        let key = key(name);
        let keys: Vec<_> =
            syntax.children(tree).take_while(|&line| syntax.lines()[line].node() == Some(Kind::Key)).collect();
        let edit = match keys.iter().find(|&&line| names(line, SymbolKind::Key)) {
            Some(&line) if is_global && !syntax.has_flag(line, "global") => self.add_to_line(line, "global")?,
            Some(_) => return None,
            None => {
                let (indent, flag) =
                    (self.indent(syntax.children(tree).next()?), if is_global { " global" } else { "" });
                self.line_after(keys.last().copied().unwrap_or(tree), &format!("{indent}key {key}{flag}"))
            }
        };
        Some((format!("Declare `{key}`{}", if is_global { " as global" } else { "" }), vec![edit]))
    }

    /// A `use` line for each file that has the tree, unless it would close a cycle.
    fn uses_for(&self, name: &str) -> Vec<Offer> {
        let (project, users) = (self.project, self.project.with_users(self.path));
        let has_tree = |path: &&Path| trees_of(project, path, self.path).any(|(_, own)| own == name);
        let files = project.paths().filter(|path| !users.contains(path)).filter(has_tree);
        let lines = files.filter_map(|path| use_line(self.syntax, self.path, path));
        lines.map(|(text, edit)| (format!("Add `{text}`"), vec![edit])).collect()
    }

    /// It takes what the call gives by name.
    fn create_tree(&self, name: &str) -> Offer {
        let (syntax, end) = (self.syntax, self.syntax.line_end());
        let named =
            self.line().parts.iter().filter(|part| part.role == Role::Setting && is_argument(syntax, self.index, part));
        let parameters: String = named.map(|part| format!(" {}", word(&syntax.name(part)))).collect();
        let indent = self.line().tree.and_then(|tree| self.step(tree)).unwrap_or("  ");
        let last = syntax.lines().iter().rposition(|line| line.kind != LineKind::Blank).unwrap_or(0);
        let edit = self.line_after(last, &format!("{end}tree {}{parameters}{end}{indent}success", Name(name)));
        (format!("Create the tree `{}`", Excerpt(name)), vec![edit])
    }

    fn set_mode(&self, index: usize, mode: &str) -> Option<Offer> {
        let (syntax, line) = (self.syntax, &self.syntax.lines()[index]);
        let keyword = line.builtin()?.keyword();
        let is_mode = |part: &&Part| {
            ["reactive", "memory"].into_iter().any(|mode| match part.role {
                Role::Value => syntax.is_word(part, mode),
                role => role == Role::Setting && syntax.name(part).eq_ignore_ascii_case(mode),
            })
        };
        let removals = line.parts.iter().filter(is_mode).filter_map(|part| remove_part(line, part));
        let edits = removals.chain([insert(line.part(Role::Head)?.range.end, format!(" {mode}"))]).collect();
        Some((format!("Make it a `{keyword} {mode}`"), edits))
    }

    fn allow(&self, lint: Lint) -> Option<Offer> {
        let (syntax, line) = (self.syntax, self.line());
        if line.node() == Some(Kind::Key) {
            return None;
        }
        let edit = match line.parts.iter().find(|part| part.role == Role::Property && syntax.name(part) == ALLOW) {
            Some(part) => {
                let list = format!("{} {lint}", syntax.value(part)?.as_text()?);
                TextEdit::new(part.value.clone(), Quoted('"', list.trim_start()).to_string())
            }
            None => self.add_to_line(self.index, &format!("meta.{ALLOW}={lint}"))?,
        };
        Some((format!("Allow `{lint}` here"), vec![edit]))
    }

    /// Puts a `sequence` with this indent above some lines, and moves them one step in.
    fn sequence_over(&self, lines: Range<usize>, indent: &str) -> Option<Vec<TextEdit>> {
        let (syntax, step) = (self.syntax, self.step(self.index)?);
        let moved = &syntax.lines()[syntax.with_comments(lines.start)..lines.end];
        let heading = insert(moved[0].range.start, format!("{indent}sequence{}", syntax.line_end()));
        let steps =
            moved.iter().filter(|line| line.kind != LineKind::Blank).map(|line| insert(line.indent().end, step));
        Some([heading].into_iter().chain(steps).collect())
    }

    /// Removes a line with its description and all under it. Comments above it may be about more, and stay.
    fn remove_lines(&self, index: usize) -> TextEdit {
        let lines = self.syntax.lines();
        let described = description_lines(self.syntax, index).start;
        let below = lines[index].end;
        match lines[..described].iter().rfind(|line| line.kind != LineKind::Blank) {
            Some(above) => TextEdit::new(above.range.end..lines[below - 1].range.end, ""),
            None => {
                let next = lines[below..].iter().find(|line| line.kind != LineKind::Blank);
                TextEdit::new(lines[0].range.start..next.map_or(self.syntax.text().len(), |next| next.range.start), "")
            }
        }
    }

    /// Adds a word after a line's settings.
    fn add_to_line(&self, index: usize, text: &str) -> Option<TextEdit> {
        let is_note = |part: &&Part| matches!(part.role, Role::Label | Role::Title | Role::Comment);
        Some(insert(
            self.syntax.lines()[index].parts.iter().rfind(|part| !is_note(part))?.range.end,
            format!(" {text}"),
        ))
    }

    fn line_after(&self, index: usize, text: &str) -> TextEdit {
        insert(self.syntax.lines()[index].range.end, format!("{}{text}", self.syntax.line_end()))
    }

    fn line(&self) -> &'a Line {
        &self.syntax.lines()[self.index]
    }

    fn indent(&self, index: usize) -> &'a str {
        self.syntax.slice(&self.syntax.lines()[index].indent())
    }

    /// How much further in than a line its first child is.
    fn step(&self, index: usize) -> Option<&'a str> {
        self.indent(self.syntax.children(index).next()?)
            .strip_prefix(self.indent(index))
            .filter(|step| !step.is_empty())
    }

    fn mentions_on(&self, line: usize, kind: SymbolKind) -> impl Iterator<Item = &'a Mention> + use<'a> {
        self.project.mentions(self.path).iter().filter(move |own| own.line == line && own.kind == kind)
    }
}

fn change_to(range: Range<usize>, text: &str) -> Offer {
    (format!("Change to `{}`", Excerpt(text)), vec![TextEdit::new(range, text)])
}

fn insert(at: usize, text: impl Into<String>) -> TextEdit {
    TextEdit::new(at..at, text)
}

/// Removes a part with the space before it.
fn remove_part(line: &Line, part: &Part) -> Option<TextEdit> {
    let before = line.parts.iter().rfind(|own| own.range.end <= part.range.start)?;
    Some(TextEdit::new(before.range.end..part.range.end, ""))
}
