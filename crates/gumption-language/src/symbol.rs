//! What the name at a place stands for, where that is defined, and where it is used.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use crate::{
    file,
    mention::{Mention, SymbolKind},
    project::Project,
    scope::Found,
};

/// The name at a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// What it names.
    pub kind: SymbolKind,
    /// As it is written there, without `$`, `@` or quotes.
    pub name: String,
    /// The name with any quotes, but without `$` or `@`.
    pub range: Range<usize>,
}

/// A place where a symbol is named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Its file. If that [is converted](Project::is_converted), the place is in the converted text.
    pub path: PathBuf,
    /// The name with any quotes, but without `$` or `@`.
    pub range: Range<usize>,
    /// Its line, from 0.
    pub line: usize,
    /// It brings the name into being.
    pub is_definition: bool,
}

impl Location {
    fn new((path, mention): Found<'_>) -> Self {
        Self {
            path: path.into(),
            range: mention.range.clone(),
            line: mention.line,
            is_definition: mention.is_definition,
        }
    }
}

impl Project {
    /// The name that a caret at this byte is in or next to.
    pub fn symbol_at(&self, path: &Path, offset: usize) -> Option<Symbol> {
        let mention = self.mention_at(path, offset)?;
        let lines = self.syntax(path)?.lines();
        let is_parameter = |own: &Mention| {
            own.kind == SymbolKind::Parameter && own.name == mention.name && Some(own.line) == lines[mention.line].tree
        };
        let kind = match mention.kind {
            SymbolKind::Key if self.mentions(path).iter().any(is_parameter) => SymbolKind::Parameter,
            kind => kind,
        };
        Some(Symbol { kind, name: mention.name.clone(), range: mention.range.clone() })
    }

    /// Every place that names what this one does, definitions included, in order.
    pub fn references(&self, path: &Path, offset: usize) -> Vec<Location> {
        let found = self.mention_at(path, offset).map(|mention| self.uses_of((path, mention)));
        found.into_iter().flatten().map(Location::new).collect()
    }

    /// Where the name at this byte is defined, the nearest place first.
    ///
    /// A key with no `key` line leads to its first use, a signal to where it is sent, and a `use` line to its file.
    /// A task leads nowhere: only the manifest knows its source.
    pub fn definition(&self, path: &Path, offset: usize) -> Vec<Location> {
        let Some(start) = self.mention_at(path, offset) else { return Vec::new() };
        if start.kind == SymbolKind::File {
            let path = file::resolve(path, &start.name);
            let is_there = self.text(&path).is_some();
            return is_there
                .then_some(Location { path, range: 0..0, line: 0, is_definition: true })
                .into_iter()
                .collect();
        }
        let uses = self.uses_of((path, start));
        let line = |(path, mention): Found<'_>| &self.syntax_of(path).lines()[mention.line];
        let defines = |&found: &Found<'_>| match start.kind {
            SymbolKind::Signal => line(found).node() == Some(gumption::Kind::Send),
            _ => found.1.is_definition,
        };
        let mut found: Vec<_> = uses.iter().copied().filter(defines).collect();
        if found.is_empty()
            && !matches!(start.kind, SymbolKind::Task | SymbolKind::Tree | SymbolKind::State | SymbolKind::Label)
        {
            found.extend(uses.iter().find(|(own, _)| *own == path));
        }
        found.sort_by_key(|&own| (own.0 != path, line(own).tree != line((path, start)).tree));
        found.into_iter().map(Location::new).collect()
    }

    pub(crate) fn mention_at(&self, path: &Path, offset: usize) -> Option<&Mention> {
        let text = self.text(path)?;
        let start =
            |mention: &Mention| mention.range.start - usize::from(text[..mention.range.start].ends_with(['$', '@']));
        self.mentions(path).iter().rfind(|mention| (start(mention)..=mention.range.end).contains(&offset))
    }

    /// The name that all of a symbol's mentions have in common.
    pub(crate) fn name_of(&self, (path, mention): Found<'_>) -> String {
        let parameter = |(callee, tree)| {
            let named =
                self.mentions(callee).iter().filter(|own| own.line == tree && own.kind == SymbolKind::Parameter);
            let named = named.filter(|own| own.name.eq_ignore_ascii_case(&mention.name));
            named.min_by_key(|own| own.name != mention.name).map(|own| own.name.clone())
        };
        match mention.kind {
            SymbolKind::Tree => self.tree_name(path, &mention.name),
            SymbolKind::Parameter if !mention.is_definition => {
                self.callees(path, mention.line).into_iter().find_map(parameter).unwrap_or_else(|| mention.name.clone())
            }
            _ => mention.name.clone(),
        }
    }

    pub(crate) fn uses_of<'a>(&'a self, start: Found<'a>) -> Vec<Found<'a>> {
        self.namesakes(start, &[&self.name_of(start)])
    }
}
