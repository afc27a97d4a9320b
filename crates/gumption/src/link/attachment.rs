//! A behavior as the link knows it: its versions, their trees, the marks on their nodes, and its agents' shares.

use alloc::{
    boxed::Box,
    collections::BTreeMap,
    string::{String, ToString},
    sync::{Arc, Weak},
    vec::Vec,
};
use std::{path::Path, sync::Mutex};

use gumption_link::message::{BehaviorInfo, CrowdStatistics, GameTree};
use gumption_script::diagnostic::Error;

use super::{marks::Marks, statistics, survey::Survey};
use crate::{
    behavior::Behavior,
    census::Shares,
    hook::{AnyVersion, lock},
    matching::Matching,
    program::Program,
    staged::Staged,
    task::{Manifest, Tasks},
    tree::Tree,
    version::Version,
};

type Files = Arc<[String]>;

pub(super) struct Attachment {
    pub id: u64,
    /// Those that may still be in use, oldest first.
    versions: Mutex<Vec<Known>>,
    /// By the nodes of the newest.
    shares: Mutex<Shares>,
}

#[derive(Clone)]
struct Known {
    version: Weak<dyn AnyVersion>,
    /// The address of its program, which `version` keeps from being another's.
    program: usize,
    number: u64,
    /// Looked up once, since a game may change its working folder.
    files: Files,
    marks: Arc<Marks>,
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
        Self { id, versions: Mutex::default(), shares: Mutex::default() }
    }

    /// Takes note of a new version, and carries the marks and the shares over to it.
    pub(super) fn follow(&self, version: Arc<dyn AnyVersion>) {
        let mut versions = lock(&self.versions);
        // Another thread may have published since.
        let newest = version.newest();
        let last = versions.last();
        if last.is_some_and(|last| Weak::ptr_eq(&last.version, &Arc::downgrade(&newest))) {
            return;
        }
        let (mut marks, mut twins, shares) = (Marks::default(), BTreeMap::new(), &mut *lock(&self.shares));
        if let Some(last) = last.filter(|last| !last.marks.is_empty() || !shares.times().is_empty())
            && let Some(old) = last.version.upgrade()
        {
            let (old, new) = (old.program(), newest.program());
            let matching = Matching::new(old, new);
            marks = last.marks.carried_over(&matching, new);
            twins.extend(
                (0..)
                    .zip(&old.sites)
                    .filter_map(|(index, site)| Some((site.node, new.site(matching.twin(index)?).node))),
            );
        }
        shares.carry_over(&twins);
        let known = Known {
            version: Arc::downgrade(&newest),
            program: core::ptr::from_ref(newest.program()).addr(),
            number: last.map_or(0, |last| last.number + 1),
            files: newest.tree().data().sources.iter().map(|(_, source)| canonical(source.name.as_ref())).collect(),
            marks: Arc::new(marks),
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
    pub(super) fn newest_with_files(&self) -> Option<(Arc<dyn AnyVersion>, Files)> {
        self.newest().ok().map(|(version, known)| (version, known.files))
    }

    /// Changes the marks of the version with this number, unless that is no longer the newest.
    pub(super) fn mark<V>(
        &self,
        number: u64,
        change: impl FnOnce(&mut Marks, &Program) -> Result<V, String>,
    ) -> Result<V, String> {
        let (version, _) = self.newest()?;
        let versions = &mut *lock(&self.versions);
        let known = versions.last_mut().filter(|known| known.number == number && known.is_of(version.program()));
        let known = known.ok_or("the game has reloaded this behavior since")?;
        let mut marks = Marks::clone(&known.marks);
        change(&mut marks, version.program()).inspect(|_| known.marks = Arc::new(marks))
    }

    pub(super) fn marks(&self, program: &Program) -> Arc<Marks> {
        let versions = lock(&self.versions);
        versions.iter().rfind(|known| known.is_of(program)).map(|known| Arc::clone(&known.marks)).unwrap_or_default()
    }

    pub(super) fn newest_marks(&self) -> Arc<Marks> {
        lock(&self.versions).last().map(|known| Arc::clone(&known.marks)).unwrap_or_default()
    }

    /// Forgets all that the page has set and seen.
    pub(super) fn clear(&self) {
        lock(&self.versions).iter_mut().for_each(|known| known.marks = Arc::default());
        *lock(&self.shares) = Shares::default();
    }

    pub(super) fn version_of(&self, program: &Program) -> Option<Arc<dyn AnyVersion>> {
        let find = || lock(&self.versions).iter().rfind(|known| known.is_of(program))?.version.upgrade();
        find().or_else(|| {
            // The thread that has just published it may have yet to say so.
            self.follow(self.newest().ok()?.0);
            find()
        })
    }

    /// Counts its agents, and adds that to their shares over time.
    pub(super) fn sample(&self, survey: &Survey, time: f32) {
        let Ok((version, Known { number, .. })) = self.newest() else { return };
        let count = statistics::count(survey, self.id, &version, |_| {});
        self.with_shares(number, |shares| {
            if count.agents > 0 || !shares.times().is_empty() {
                shares.add(version.program(), &count, time);
            }
        });
    }

    pub(super) fn statistics(&self, survey: &Survey) -> Result<CrowdStatistics, String> {
        loop {
            let (version, Known { number, .. }) = self.newest()?;
            let census = statistics::census(survey, self.id, &version);
            if let Some(told) = self.with_shares(number, |shares| statistics::tell((&version, number), shares, census))
            {
                return Ok(told);
            }
        }
    }

    /// Unless the version with this number is no longer the newest.
    fn with_shares<V>(&self, number: u64, visit: impl FnOnce(&mut Shares) -> V) -> Option<V> {
        let versions = lock(&self.versions);
        let mut shares = versions.last().filter(|known| known.number == number).map(|_| lock(&self.shares))?;
        drop(versions);
        Some(visit(&mut shares))
    }
}

impl Known {
    fn is_of(&self, program: &Program) -> bool {
        self.program == core::ptr::from_ref(program).addr()
    }
}

pub(super) fn canonical(path: &Path) -> String {
    path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into()
}
