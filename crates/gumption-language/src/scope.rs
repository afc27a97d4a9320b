//! Which mentions name the same thing.
//!
//! Each search takes a list of names and treats them as one. With one name it finds that name's uses. With the old name and
//! the new, it finds whatever a rename would run into.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use gumption::Kind;

use crate::{
    file::name_for_main,
    mention::{Mention, Spelling, SymbolKind},
    project::{Project, spread},
    syntax::{LineKind, Syntax},
};

/// A mention, and the file that it is in.
pub(crate) type Found<'a> = (&'a Path, &'a Mention);

/// A file and a `tree` line in it.
pub(crate) type TreeLine<'a> = (&'a Path, usize);

impl Project {
    /// The mentions of these names that would name what `start` does, in order.
    pub(crate) fn namesakes<'a>(&'a self, (path, start): Found<'a>, names: &[&str]) -> Vec<Found<'a>> {
        let is_named = |mention: &Mention| mention.kind == start.kind && names.contains(&&*mention.name);
        let syntax = self.syntax_of(path);
        let within = |scope: fn(&Syntax, usize) -> Option<usize>| {
            let is_in_scope = |mention: &Mention| scope(syntax, mention.line) == scope(syntax, start.line);
            self.found_in([path]).filter(|(_, mention)| is_named(mention) && is_in_scope(mention)).collect()
        };
        match start.kind {
            SymbolKind::Tree => self.tree_namesakes(path, names),
            SymbolKind::Key | SymbolKind::Parameter => self.key_namesakes((path, start), names),
            SymbolKind::State => within(states_above),
            SymbolKind::Label => within(|syntax, line| syntax.lines()[line].tree),
            SymbolKind::File => {
                let used = |(path, mention): Found<'_>| crate::file::resolve(path, &mention.name);
                let is_same = |&found: &Found<'_>| found.1.kind == start.kind && used(found) == used((path, start));
                self.found_in(self.paths()).filter(is_same).collect()
            }
            // The game and other agents know these by name, whichever file they run.
            _ => self.found_in(self.paths()).filter(|(_, mention)| is_named(mention)).collect(),
        }
    }

    /// The name by which every file that is loaded with this one knows a tree.
    pub(crate) fn tree_name(&self, path: &Path, written: &str) -> String {
        if written == "main" && self.with_users(path).len() > 1 { name_for_main(path) } else { written.into() }
    }

    /// The `tree` lines that a `run` line may lead to: several, if several files supply the tree.
    pub(crate) fn callees<'a>(&'a self, path: &'a Path, run: usize) -> Vec<TreeLine<'a>> {
        self.lines_of_tree(path, run, true)
    }

    /// The `run` lines that may lead to a tree.
    pub(crate) fn calls_of<'a>(&'a self, (path, tree): TreeLine<'a>) -> Vec<(&'a Path, usize)> {
        self.lines_of_tree(path, tree, false)
    }

    fn lines_of_tree<'a>(&'a self, path: &'a Path, line: usize, is_definition: bool) -> Vec<(&'a Path, usize)> {
        let Some(name) = self.syntax_of(path).name_on(line) else { return Vec::new() };
        self.tree_mentions(self.loaded_with(path), &[&self.tree_name(path, &name)])
            .filter(|(_, mention)| mention.is_definition == is_definition)
            .map(|(path, mention)| (path, mention.line))
            .collect()
    }

    /// For a file that the project is known to have.
    pub(crate) fn syntax_of(&self, path: &Path) -> &Syntax {
        self.syntax(path).expect("the file is in the project")
    }

    fn found_in<'a>(&'a self, paths: impl IntoIterator<Item = &'a Path>) -> impl Iterator<Item = Found<'a>> {
        paths.into_iter().flat_map(|path| self.mentions(path).iter().map(move |mention| (path, mention)))
    }

    fn tree_mentions<'a>(
        &'a self,
        paths: impl IntoIterator<Item = &'a Path>,
        names: &[&str],
    ) -> impl Iterator<Item = Found<'a>> {
        let may_be =
            move |path, name: &str| names.contains(&name) || (name == "main" && names.contains(&&*name_for_main(path)));
        self.found_in(paths).filter(move |(path, mention)| {
            mention.kind == SymbolKind::Tree
                && may_be(path, &mention.name)
                && names.contains(&&*self.tree_name(path, &mention.name))
        })
    }

    /// Trees share one set of names in all the files that are loaded together. A file that two games load joins both sets.
    pub(crate) fn tree_namesakes<'a>(&'a self, path: &'a Path, names: &[&str]) -> Vec<Found<'a>> {
        let having: BTreeSet<_> = self.tree_mentions(self.paths(), names).map(|(path, _)| path).collect();
        let joined = spread([path], |path| &self.loaded_with(path) & &having);
        self.tree_mentions(joined, names).collect()
    }

    fn key_namesakes<'a>(&'a self, start: Found<'a>, names: &[&str]) -> Vec<Found<'a>> {
        let is_named = |&(_, mention): &Found<'_>| match mention.kind {
            // An argument's name may be in another letter case.
            SymbolKind::Parameter if !mention.is_definition => {
                names.iter().any(|name| name.eq_ignore_ascii_case(&mention.name))
            }
            kind => matches!(kind, SymbolKind::Key | SymbolKind::Parameter) && names.contains(&&*mention.name),
        };
        let named = self.found_in(self.paths()).filter(is_named).map(|found| (found, self.homes(found, names)));
        let named: Vec<_> = named.collect();

        let mut links: BTreeMap<Home<'a>, BTreeSet<Home<'a>>> = BTreeMap::new();
        let mut link = |homes: &[Home<'a>]| {
            for pair in homes.windows(2) {
                links.entry(pair[0]).or_default().insert(pair[1]);
                links.entry(pair[1]).or_default().insert(pair[0]);
            }
        };
        named.iter().for_each(|(_, homes)| link(homes));
        self.remapping_calls().for_each(|(caller, callee)| link(&[Home::Tree(caller), Home::Tree(callee)]));
        let homes = spread(self.homes(start, names), |home| links.get(&home).cloned().unwrap_or_default());
        let is_linked =
            |(found, own): &(Found<'_>, Vec<_>)| *found == start || own.iter().any(|home| homes.contains(home));
        named.into_iter().filter(is_linked).map(|(found, _)| found).collect()
    }

    /// The sets of keys that a mention may be of.
    fn homes<'a>(&'a self, (path, mention): Found<'a>, names: &[&str]) -> Vec<Home<'a>> {
        let (syntax, line) = (self.syntax_of(path), mention.line);
        if mention.kind == SymbolKind::Parameter && !mention.is_definition {
            let is_meant = |&(path, tree): &TreeLine<'_>| {
                let parameters = self.mentions(path).iter().filter(|own| own.line == tree && own.kind == mention.kind);
                names.contains(&&*mention.name) || parameters.into_iter().all(|own| own.name != mention.name)
            };
            return self.callees(path, line).into_iter().filter(is_meant).map(Home::Tree).collect();
        }
        let mut homes = Vec::new();
        if mention.spelling != Spelling::EntryKey {
            homes.extend(syntax.lines()[line].tree.map(|tree| Home::Tree((path, tree))));
        }
        if mention.spelling == Spelling::EntryKey || is_global(syntax, mention) {
            let entry = |path| Some(Home::Tree((path, self.syntax(path)?.entry()?)));
            homes.extend(self.with_users(path).into_iter().filter_map(entry));
        }
        homes.extend((is_global(syntax, mention) && syntax.has_flag(line, "shared")).then_some(Home::SharedBlackboard));
        homes
    }

    /// The calls by which an imported tree has its caller's keys.
    pub(crate) fn remapping_calls(&self) -> impl Iterator<Item = (TreeLine<'_>, TreeLine<'_>)> {
        let calls = self
            .found_in(self.paths())
            .filter(|(path, mention)| mention.kind == SymbolKind::Tree && remaps(self.syntax_of(path), mention.line));
        calls.flat_map(|(path, mention)| {
            let caller = self.syntax_of(path).lines()[mention.line].tree.map(|tree| (path, tree));
            self.callees(path, mention.line).into_iter().filter_map(move |callee| Some((caller?, callee)))
        })
    }
}

/// A set of keys.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Home<'a> {
    Tree(TreeLine<'a>),
    SharedBlackboard,
}

/// Whether this is a `key` line's, and makes it the entry tree's key.
pub(crate) fn is_global(syntax: &Syntax, key: &Mention) -> bool {
    let is_declaration = key.kind == SymbolKind::Key && key.is_definition;
    is_declaration && (syntax.has_flag(key.line, "global") || syntax.has_flag(key.line, "shared"))
}

pub(crate) fn remaps(syntax: &Syntax, line: usize) -> bool {
    syntax.lines()[line].node() == Some(Kind::Run) && syntax.has_flag(line, "compat.autoremap")
}

fn states_above(syntax: &Syntax, line: usize) -> Option<usize> {
    let mut above = std::iter::successors(syntax.lines()[line].parent, |&line| syntax.lines()[line].parent);
    above.find(|&line| syntax.lines()[line].kind == LineKind::Node(Kind::States))
}
