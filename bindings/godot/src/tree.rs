//! A tree as a resource, with the behaviors that have been built from it.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Mutex,
    time::{Duration, Instant},
};

use godot::{classes::Os, prelude::*};
use gumption::{Diagnostic, Error, Tree, TreeFile};
use gumption_host::{Behavior, Registry};

use crate::{
    debugger, files,
    host::{GodotHost, Logged},
    log, task,
};

/// How often files are looked at. A change is taken up at the second look.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

/// The trees that follow their files, and when they last looked. Any thread may load one.
static WATCHED: Mutex<(BTreeSet<InstanceId>, Option<Instant>)> = Mutex::new((BTreeSet::new(), None));

/// A behavior tree, which a GumptionAgent runs.
///
/// A `.bt` file loads as one, with the files that it uses. In the editor and in debug builds it follows those files:
/// when one is saved, running agents move to the new version. After an edit with mistakes they go on with the old one.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct GumptionTree {
    /// The file that it is read from.
    #[var(set, usage_flags = [STORAGE])]
    file: GString,
    /// The tree itself, if it has no file.
    #[var(set, usage_flags = [STORAGE])]
    text: GString,
    #[init(val = Tree::read("", b""))]
    tree: Tree,
    used: Vec<String>,
    watcher: Option<TreeFile>,
    /// By the entry tree, and the scripts that have the tasks. `None` if it has failed.
    builds: BTreeMap<(String, Vec<i64>), Option<Build>>,
    base: Base<Resource>,
}

#[derive(Clone)]
pub(crate) struct Build {
    pub behavior: Behavior<GodotHost>,
    pub logged: Logged,
    /// Describes the scripts' tasks as they are now.
    find_tasks: Callable,
}

#[godot_api]
impl GumptionTree {
    /// A tree from the text of a `.bt` file.
    #[func]
    fn from_text(text: GString) -> Gd<Self> {
        let mut tree = Self::new_gd();
        tree.bind_mut().set_text(text);
        tree
    }

    /// Its mistakes, each with its file and line. Whether a game has its tasks shows only when an agent starts.
    #[func]
    fn get_errors(&self) -> PackedStringArray {
        self.tree.check(None).err().iter().flat_map(lines).collect()
    }

    /// The other files that it is read from.
    #[func]
    fn get_used_files(&self) -> PackedStringArray {
        self.used.iter().map(GString::from).collect()
    }

    /// Reads its files again now, as a release build does not do by itself.
    #[func]
    fn reload(&mut self) {
        self.set_file(self.file.clone());
    }

    #[func]
    pub(crate) fn set_file(&mut self, path: GString) {
        self.file = path;
        self.watcher = None;
        if self.file.is_empty() {
            return;
        }
        let (path, on_disk) = (self.file.to_string(), files::on_disk(&self.file.to_string()));
        if Os::singleton().is_debug_build() && Path::new(&on_disk).is_file() {
            self.watcher.insert(TreeFile::new(on_disk)).read();
            _ = WATCHED.lock().map(|mut watched| watched.0.insert(self.base().instance_id()));
        }
        let (tree, used) = files::read(&path);
        self.used = used;
        self.replace(tree);
    }

    #[func]
    fn set_text(&mut self, text: GString) {
        self.text = text;
        if !self.text.is_empty() {
            self.replace(Tree::read("tree.bt", self.text.to_string().as_bytes()));
        }
    }
}

impl GumptionTree {
    fn replace(&mut self, tree: Tree) {
        self.tree = tree;
        self.builds.retain(|_, build| build.is_some());
        match self.tree.check(None) {
            Ok(_) => self.builds.values_mut().flatten().for_each(|build| build.reload(&self.tree)),
            Err(error) => log::diagnostics(error.diagnostics()),
        }
        self.base_mut().emit_changed();
    }

    /// The tree, with this entry unless that is empty.
    pub(crate) fn with_entry(&self, entry: &str) -> Result<Tree, Error> {
        let mut tree = self.tree.clone();
        if !entry.is_empty() {
            tree.set_main(entry)?;
        }
        Ok(tree)
    }

    /// The behavior for these scripts. Its mistakes are logged for the first agent that asks.
    pub(crate) fn build(&mut self, entry: String, scripts: Vec<i64>, find_tasks: Callable) -> Option<Build> {
        let key = (entry, scripts);
        if let Some(build) = self.builds.get(&key) {
            return build.clone();
        }
        let behavior = self.with_entry(&key.0).and_then(|tree| build(&tree, &find_tasks.call(&[]).to()));
        log::diagnostics(behavior.as_ref().map_or_else(Error::diagnostics, Behavior::warnings));
        let behavior = behavior.ok().inspect(debugger::attach);
        let build = behavior.map(|behavior| Build { behavior, logged: Logged::default(), find_tasks });
        self.builds.entry(key).or_insert(build).clone()
    }
}

impl Build {
    fn reload(&mut self, tree: &Tree) {
        let reloaded = self.behavior.reload(tree).or_else(|_| {
            // A script may have gained the methods that are missing.
            let tasks = self.find_tasks.call(&[]).to();
            self.behavior.update(|registry| {
                task::bind_new(registry, &tasks);
                Ok(())
            })?;
            self.behavior.reload(tree)
        });
        log::diagnostics(reloaded.as_ref().err().map_or_else(|| self.behavior.warnings(), Error::diagnostics));
        _ = self.logged.lock().map(|mut logged| logged.clear());
    }
}

/// Builds a tree so that each agent can have its own value for every parameter that need not be fixed.
pub(crate) fn build(tree: &Tree, tasks: &VarArray) -> Result<Behavior<GodotHost>, Error> {
    let mut registry = Registry::new();
    task::bind_new(&mut registry, tasks);
    let build = |names: &[&str]| Behavior::builder(tree).registry(&registry).per_agent(names).build();
    let fixed = build(&[])?;
    let names: Vec<_> = tree.main().parameters().filter_map(|(name, default)| default.map(|_| name)).collect();
    if names.is_empty() {
        return Ok(fixed);
    }
    build(&names).or_else(|_| build(&names.iter().copied().filter(|&name| build(&[name]).is_ok()).collect::<Vec<_>>()))
}

pub(crate) fn lines(error: &Error) -> impl Iterator<Item = GString> {
    error
        .diagnostics()
        .iter()
        .filter(|problem| Diagnostic::is_error(problem))
        .map(|problem| (&log::describe(problem)).into())
}

pub(crate) fn reload_changed() {
    let Ok(mut watched) = WATCHED.lock() else { return };
    if watched.1.is_some_and(|last| last.elapsed() < WATCH_INTERVAL) {
        return;
    }
    watched.0.retain(|tree| tree.lookup_validity());
    watched.1 = Some(Instant::now());
    let ids = watched.0.clone();
    drop(watched);
    for mut tree in ids.into_iter().filter_map(|id| Gd::<GumptionTree>::try_from_instance_id(id).ok()) {
        let mut tree = tree.bind_mut();
        if tree.watcher.as_mut().and_then(TreeFile::changed).is_some() {
            tree.reload();
        }
    }
}
