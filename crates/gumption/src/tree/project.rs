//! Trees from files that form a project, in which any file may declare what another uses.

use alloc::{collections::BTreeSet, format};

use gumption_nodes::{
    Kind, TaskKind,
    compat::{LOOSE, RUN},
};
use gumption_script::{diagnostic::Diagnostic, value::Value};

use super::{
    data::{Tree, TreeData},
    node::Setting,
};
use crate::gather::Gather;

impl Tree {
    /// The error for a project that [has no tree](Project::has_no_tree).
    pub(crate) fn lack_of_trees(&self) -> Diagnostic {
        let name = self.data().sources.first().map_or("the file", |(_, source)| &source.name);
        match self.data().project.tasks.len() {
            0 => Diagnostic::error(format!("{name} has no tree")),
            count => Diagnostic::error(format!(
                "{name} has no tree: it is a manifest, which declares {count} of the game's nodes"
            ))
            .with_help("check trees against it, with `gumption check --tasks` or `Manifest::load`"),
        }
    }
}

impl TreeData {
    /// Marks what has been read as a project's first file.
    #[cfg(feature = "xml")]
    pub(crate) fn start_project(&mut self, entry: Option<(alloc::string::String, gumption_script::diagnostic::Span)>) {
        let project = &mut self.project;
        (project.is_open, project.picks_entry, project.missing_entry) = (true, true, entry);
        project.has_no_tree = self.subtrees.is_empty();
        self.link();
    }

    /// Applies what each file declares to all, and finds the entry. It is run again when files are added.
    pub(crate) fn link(&mut self) {
        self.apply_declarations();
        self.complete_indirect_writes();
        if self.project.picks_entry {
            self.pick_entry();
        }
    }

    /// Gives tasks their declared kinds, and calls the arguments that they lack.
    pub(crate) fn apply_declarations(&mut self) {
        let Self { nodes, project, .. } = self;
        for node in nodes {
            let has = |spec| node.settings.iter().any(|setting| setting.is(spec));
            let [ports, autoremap, _] = &RUN;
            match (node.kind, project.tasks.get(&*node.name)) {
                (Kind::Action, Some(TaskKind::Condition)) if has(&LOOSE) => node.kind = Kind::Condition,
                (Kind::Run, _) if has(ports) && !has(autoremap) => {
                    let mut given: BTreeSet<_> = node.settings.iter().filter_map(|own| own.key.clone()).gather();
                    let enums = project.enums.get(&*node.name).into_iter().flatten();
                    let enums = enums.map(|name| (name.clone(), Value::Key(format!("@{name}").into())));
                    let defaults = project.defaults.get(&*node.name).into_iter().flatten().cloned().chain(enums);
                    let missing = defaults.filter(|(port, _)| given.insert(port.clone().into()));
                    node.settings.splice(
                        ..0,
                        missing.map(|(port, value)| Setting { key: Some(port.into()), value, span: None }),
                    );
                }
                _ => {}
            }
        }
    }

    /// The one that is named; failing that, one that no other runs, and by preference that its own file names.
    fn pick_entry(&mut self) {
        let named = self.project.missing_entry.as_ref().map(|(name, _)| name);
        if let Some(index) = self.subtrees.iter().position(|subtree| Some(&subtree.name) == named) {
            (self.project.picks_entry, self.project.missing_entry, self.main) = (false, None, index);
            return;
        }
        let called: BTreeSet<&str> =
            self.nodes.iter().filter(|node| node.kind == Kind::Run).map(|node| &*node.name).gather();
        let rank = |&index: &usize| (called.contains(&*self.subtrees[index].name), !self.subtrees[index].is_nominated);
        self.main = (0..self.subtrees.len()).min_by_key(rank).unwrap_or(0);
    }
}
