//! The behaviors of one run of a game: their trees, their files, and the page's marks on them.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    sync::Arc,
};

use gumption::Tree;
use gumption_link::{
    Failure, Game,
    message::{BehaviorInfo, Reloaded},
};

use super::{marks::Marked, tree_files::TreeFiles};
use crate::{error::Result, folder::Folder};

pub(super) struct Behaviors {
    game: Game,
    pub listed: Vec<BehaviorInfo>,
    /// Those whose trees have been needed.
    known: HashMap<u64, Known>,
    /// Those that have the page's marks as they are now.
    marked: HashMap<u64, Placement>,
}

/// The newest version of a behavior.
pub(super) struct Known {
    pub version: u64,
    pub manifest: Arc<str>,
    pub tree: Tree,
    pub home: TreeFiles,
}

/// How a version of a behavior took the marks of the open file.
struct Placement {
    version: u64,
    /// The marked nodes that it has, each with the reason if it refused their breakpoints.
    nodes: BTreeMap<String, Option<String>>,
}

impl Behaviors {
    pub(super) fn new(game: Game) -> Self {
        Self { game, listed: Vec::new(), known: HashMap::new(), marked: HashMap::new() }
    }

    pub(super) fn list(&mut self, listed: &[BehaviorInfo]) {
        let version = |id: &u64| listed.iter().find(|info| info.id == *id).map(|info| info.version);
        self.known.retain(|id, known| version(id).is_some_and(|version| version <= known.version));
        self.marked.retain(|id, placement| version(id).is_some_and(|version| version <= placement.version));
        listed.clone_into(&mut self.listed);
    }

    /// If it has been [fetched](Self::fetch).
    pub(super) fn get(&self, id: u64) -> Option<&Known> {
        self.known.get(&id)
    }

    /// `None` if the game no longer has it.
    pub(super) fn fetch(&mut self, id: u64, folder: &Folder) -> Result<Option<&mut Known>> {
        let Some(info) = self.listed.iter().find(|info| info.id == id) else { return Ok(None) };
        if !self.known.contains_key(&id) {
            let Some(sent) = unless_refused(self.game.tree(id))? else { return Ok(None) };
            let tree = Tree::read("the game's tree", &sent.bytecode);
            let home = TreeFiles::find(&tree, &info.files, folder);
            self.known.insert(id, Known { version: sent.version, manifest: sent.manifest.into(), tree, home });
        }
        Ok(self.known.get_mut(&id))
    }

    /// For when the marks have changed, or the game may have lost them.
    pub(super) fn mark_again(&mut self) {
        self.marked.clear();
    }

    /// Gives each behavior the marks of its files, unless it has them. The open file is the first.
    pub(super) fn mark(&mut self, files: &[Arc<Marked>], folder: &Folder) -> Result<()> {
        let unmarked = self.listed.iter().filter(|info| !self.marked.contains_key(&info.id));
        for (id, mut version) in unmarked.map(|info| (info.id, info.version)).collect::<Vec<_>>() {
            let (mut breakpoints, mut answers, mut nodes) = (Vec::new(), Vec::new(), BTreeMap::new());
            // For each breakpoint, its node if that is in the open file.
            let mut origins = Vec::new();
            for (index, file) in files.iter().enumerate().filter(|(_, file)| !file.marks.is_empty()) {
                let Some(known) = self.fetch(id, folder)?.filter(|known| known.home.has(&file.path)) else { continue };
                version = known.version;
                for (node, name, marks) in file.in_game(&known.tree) {
                    breakpoints.extend(marks.breakpoints(&name));
                    origins.resize(breakpoints.len(), (index == 0).then_some(node));
                    if index == 0 {
                        answers.extend(marks.answers().map(|mark| (name.clone(), mark)));
                        nodes.insert(node.to_owned(), None);
                    }
                }
            }
            // It refuses if it has reloaded since, and the next look then finds the new version.
            let answered = unless_refused(self.game.mark(id, version, answers))?;
            let refusals = unless_refused(self.game.set_breakpoints(id, version, breakpoints))?;
            if let Some(refusals) = answered.and(refusals) {
                let refused = origins.into_iter().zip(refusals).filter(|(_, refusal)| refusal.is_some());
                nodes.extend(refused.filter_map(|(node, refusal)| Some((node?.to_owned(), refusal))));
                self.marked.insert(id, Placement { version, nodes });
            }
        }
        Ok(())
    }

    /// The marked nodes of the open file whose marks do not hold, each with the reason.
    pub(super) fn troubles<'a>(&'a self, file: &'a Marked) -> BTreeMap<&'a str, &'a str> {
        let is_settled = self.marked.len() == self.listed.len();
        let trouble = |node: &'a String| {
            let outcomes: Vec<_> = self.marked.values().filter_map(|placement| placement.nodes.get(node)).collect();
            let absence = (is_settled && outcomes.is_empty()).then_some("not in the game");
            Some((&**node, outcomes.into_iter().flatten().map(String::as_str).min().or(absence)?))
        };
        file.marks.keys().filter_map(trouble).collect()
    }

    /// Has the game read a file for all the behaviors that it belongs to, and tells how each fared.
    pub(super) fn reload(&mut self, path: &Path, folder: &Folder) -> Result<Vec<Reloaded>> {
        let (real, mut owners) = (folder.resolve(path)?, Vec::new());
        for BehaviorInfo { id, files, .. } in self.listed.clone() {
            let Some(known) = self.fetch(id, folder)? else { continue };
            if known.home.files.is_empty() {
                // It may have got its file just now.
                known.home = TreeFiles::find(&known.tree, &files, folder);
            }
            owners.extend((known.home.has(path) || known.home.has(folder.shown(&real))).then_some(id));
        }
        Ok(if owners.is_empty() { Vec::new() } else { self.game.reload_all(owners, &real)? })
    }
}

/// `None` if the game said no.
pub(super) fn unless_refused<T>(outcome: std::result::Result<T, Failure>) -> Result<Option<T>> {
    match outcome {
        Err(Failure::Refused(_)) => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}
