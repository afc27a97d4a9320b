//! A behavior as the link knows it: its versions, their trees, and the marks on their nodes.

use alloc::{
    boxed::Box,
    collections::BTreeMap,
    format,
    string::{String, ToString},
    sync::{Arc, Weak},
    vec::Vec,
};
use std::{path::Path, sync::Mutex};

use gumption_link::message::{BehaviorInfo, GameTree, Mark, NodeName};
use gumption_script::diagnostic::Error;

use crate::{
    behavior::Behavior,
    hook::{AnyVersion, Marks, lock},
    matching::Matching,
    program::Program,
    staged::Staged,
    task::{Manifest, Tasks},
    tree::Tree,
    version::Version,
};

pub(super) struct Attachment {
    pub id: u64,
    /// Those that may still be in use, oldest first.
    versions: Mutex<Vec<Known>>,
}

#[derive(Clone)]
struct Known {
    version: Weak<dyn AnyVersion>,
    number: u64,
    /// Looked up once, since a game may change its working folder.
    files: Arc<[String]>,
    marks: Marks,
}

impl<T: Tasks + 'static> AnyVersion for Version<T> {
    fn program(&self) -> &Program {
        &self.engine.program
    }

    fn tree(&self) -> &Tree {
        &self.recipe.tree
    }

    fn manifest(&self) -> Manifest {
        self.recipe.registry.manifest()
    }

    fn newest(self: Arc<Self>) -> Arc<dyn AnyVersion> {
        Version::newest(&self)
    }

    fn stage(self: Arc<Self>, tree: &Tree) -> Result<Box<dyn Staged>, Error> {
        Behavior(self).stage(tree)
    }

    fn refusal(&self) -> &spin::mutex::SpinMutex<Option<String>> {
        &self.refusal
    }
}

impl Attachment {
    pub(super) fn new(id: u64) -> Self {
        Self { id, versions: Mutex::default() }
    }

    /// Takes note of a new version, and carries the marks over to it.
    pub(super) fn follow(&self, version: Arc<dyn AnyVersion>) {
        let mut versions = lock(&self.versions);
        // Another thread may have published since.
        let newest = version.newest();
        let last = versions.last();
        if last.is_some_and(|last| Weak::ptr_eq(&last.version, &Arc::downgrade(&newest))) {
            return;
        }
        let marks = last.filter(|last| !last.marks.is_empty()).and_then(|last| {
            let matching = Matching::new(last.version.upgrade()?.program(), newest.program());
            Some(last.marks.iter().filter_map(|&(site, mark)| Some((matching.twin(site)?, mark))).collect())
        });
        let known = Known {
            version: Arc::downgrade(&newest),
            number: last.map_or(0, |last| last.number + 1),
            files: newest.tree().data().sources.iter().map(|(_, source)| canonical(source.name.as_ref())).collect(),
            marks: marks.unwrap_or_default(),
        };
        versions.retain(|known| known.version.strong_count() > 0);
        versions.push(known);
    }

    fn newest(&self) -> Result<(Arc<dyn AnyVersion>, Known), String> {
        let known = lock(&self.versions).last().cloned();
        let found = known.and_then(|known| Some((known.version.upgrade()?, known)));
        found.ok_or_else(|| "the game no longer has this behavior".into())
    }

    pub(super) fn info(&self) -> Option<BehaviorInfo> {
        let (version, Known { number, files, .. }) = self.newest().ok()?;
        Some(BehaviorInfo {
            id: self.id,
            name: version.tree().main().name().into(),
            version: number,
            files: files.to_vec(),
            refusal: version.refusal().lock().clone(),
        })
    }

    pub(super) fn tree(&self) -> Result<GameTree, String> {
        let (version, known) = self.newest()?;
        let bytecode = version.program().names().bytecode.clone().map_err(|error| error.to_string())?;
        Ok(GameTree { version: known.number, bytecode, manifest: version.manifest().to_json() })
    }

    /// With the files that it was read from, the entry's first.
    pub(super) fn newest_with_files(&self) -> Option<(Arc<dyn AnyVersion>, Arc<[String]>)> {
        self.newest().ok().map(|(version, known)| (version, known.files))
    }

    pub(super) fn mark(&self, number: u64, marks: &[(NodeName, Mark)]) -> Result<(), String> {
        let stale = || String::from("the game has reloaded this behavior since");
        let (version, known) = self.newest()?;
        (known.number == number).then_some(()).ok_or_else(stale)?;
        let (program, mut by_node) = (version.program(), BTreeMap::<_, Vec<_>>::new());
        for (NodeName { tree, index }, mark) in marks {
            let subtree = program.tree.subtrees().find(|subtree| subtree.name() == tree);
            let node = subtree.and_then(|subtree| subtree.root().descendants().nth(*index));
            let node = node.ok_or_else(|| format!("the game's tree `{tree}` has no node {index}"))?;
            by_node.entry(node.id()).or_default().push(*mark);
        }
        let at_sites = (0..)
            .zip(&program.sites)
            .flat_map(|(index, site)| by_node.get(&site.node).into_iter().flatten().map(move |&mark| (index, mark)));
        let marks = at_sites.collect();
        lock(&self.versions).last_mut().filter(|known| known.number == number).ok_or_else(stale)?.marks = marks;
        Ok(())
    }

    pub(super) fn marks(&self, program: &Program) -> Marks {
        let versions = lock(&self.versions);
        let is_it = |known: &&Known| known.version.upgrade().is_some_and(|own| core::ptr::eq(own.program(), program));
        versions.iter().rfind(is_it).map(|known| Arc::clone(&known.marks)).unwrap_or_default()
    }

    pub(super) fn clear_marks(&self) {
        lock(&self.versions).iter_mut().for_each(|known| known.marks = Marks::default());
    }
}

pub(super) fn canonical(path: &Path) -> String {
    path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into()
}
