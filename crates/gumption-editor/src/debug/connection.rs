//! Follows one game through its restarts and lapsed leases, and puts back what it has forgotten.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex},
};

use gumption::Tree;
use gumption_link::{
    Directory, Failure, Game,
    message::{AgentInfo, BehaviorInfo, Cursor, GameState, Run, Search},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{lock, marks::Marked, tree_files::TreeFiles};
use crate::{
    error::{Error, Result},
    folder::Folder,
};

/// The game to follow.
#[derive(Deserialize)]
pub(crate) struct GameChoice {
    name: String,
    /// It tells apart those of one name.
    process: Option<u32>,
}

/// The manifest of the behavior that is being watched, as JSON.
#[derive(Clone, Default)]
pub(crate) struct GameTasks(Arc<Mutex<Option<Arc<str>>>>);

impl GameTasks {
    pub(crate) fn get(&self) -> Option<Arc<str>> {
        lock(&self.0).clone()
    }

    fn set(&self, manifest: Option<Arc<str>>) {
        *lock(&self.0) = manifest;
    }
}

pub(super) struct Connection {
    directory: Directory,
    choice: GameChoice,
    tasks: GameTasks,
    game_run: Option<GameRun>,
    /// The games of its name that ran beside it, as a client does beside its server. None of them is its restart.
    namesakes: Vec<Game>,
    /// The one that was watched last.
    agent: Option<AgentInfo>,
    marked: Option<Arc<Marked>>,
}

/// What holds for one run of the game.
struct GameRun {
    game: Game,
    cursor: Cursor,
    behaviors: Vec<BehaviorInfo>,
    known: HashMap<u64, Known>,
    /// Whether the agent's id is one of this run's.
    has_met_agent: bool,
}

/// The newest version of a behavior.
pub(super) struct Known {
    version: u64,
    manifest: Arc<str>,
    pub tree: Tree,
    pub home: TreeFiles,
    /// The marked nodes that it lacks. `None` until it has the marks.
    pub unplaced: Option<Vec<String>>,
}

impl Connection {
    pub(super) fn new(directory: Directory, choice: GameChoice, tasks: GameTasks) -> Self {
        Self { directory, choice, tasks, game_run: None, namesakes: Vec::new(), agent: None, marked: None }
    }

    /// The game that it follows, or would at its next look.
    fn aim(&self) -> Option<Game> {
        self.game().ok().or_else(|| {
            let mut games = self.games_of_its_name();
            games.retain(|game| !self.namesakes.contains(game));
            games.iter().find(|game| Some(game.process) == self.choice.process).or(games.first()).cloned()
        })
    }

    fn games_of_its_name(&self) -> Vec<Game> {
        self.directory.games().into_iter().filter(|game| game.name == self.choice.name).collect()
    }

    /// Whether both follow one game, or wait for one.
    pub(super) fn rivals(&self, other: &Self) -> bool {
        self.choice.name == other.choice.name && self.aim() == other.aim()
    }

    /// `None` while it is not running.
    pub(super) fn look(&mut self, folder: &Folder) -> Result<Option<GameState>> {
        if self.game_run.is_none() {
            let Some(game) = self.aim() else { return Ok(None) };
            self.namesakes = self.games_of_its_name().into_iter().filter(|other| *other != game).collect();
            let (cursor, behaviors, known) = Default::default();
            self.game_run = Some(GameRun { game, cursor, behaviors, known, has_met_agent: false });
        }
        match self.follow(folder) {
            // Its port may be another program's by now.
            Err(_) if self.game_run.take_if(|game_run| !self.directory.games().contains(&game_run.game)).is_some() => {
                Ok(None)
            }
            state => state.map(Some),
        }
    }

    fn follow(&mut self, folder: &Folder) -> Result<GameState> {
        let game_run = self.game_run.as_mut().ok_or_else(away)?;
        let state = game_run.game.look(game_run.cursor)?;
        game_run.behaviors.clone_from(&state.behaviors);
        game_run.known.retain(|&id, _| state.behaviors.iter().any(|behavior| behavior.id == id));
        match &state.watched {
            Some(watched) => {
                (self.agent, game_run.has_met_agent) = (Some(watched.agent.clone()), true);
                game_run.mark(watched.agent.behavior, self.marked.as_deref(), folder)?;
                // Only now, so that after a failure the same ticks come again.
                game_run.cursor = watched.cursor;
            }
            None => {
                game_run.known.values_mut().for_each(|known| known.unplaced = None);
                if let Some(agent) = game_run.find_again(self.agent.as_ref())? {
                    // The marks come first, so that its first tick meets them.
                    game_run.mark(agent.behavior, self.marked.as_deref(), folder)?;
                    game_run.has_met_agent = unless_refused(game_run.game.watch(Some(agent.id)))?;
                    self.agent = Some(agent);
                }
            }
        }
        if let Some(known) = self.behavior() {
            self.tasks.set(Some(Arc::clone(&known.manifest)));
        }
        Ok(state)
    }

    pub(super) fn game(&self) -> Result<Game> {
        Ok(self.game_run.as_ref().ok_or_else(away)?.game.clone())
    }

    pub(super) fn agent(&self) -> Option<&AgentInfo> {
        self.agent.as_ref()
    }

    /// The watched agent's behavior.
    pub(super) fn behavior(&self) -> Option<&Known> {
        self.game_run.as_ref().filter(|game_run| game_run.has_met_agent)?.known.get(&self.agent.as_ref()?.behavior)
    }

    /// The game has them by the time that this returns, if it is there.
    pub(super) fn take_marks(&mut self, marked: Arc<Marked>, folder: &Folder) {
        self.marked = Some(marked);
        let Some(game_run) = &mut self.game_run else { return };
        game_run.known.values_mut().for_each(|known| known.unplaced = None);
        if let Some(agent) = self.agent.as_ref().filter(|_| game_run.has_met_agent) {
            // The next look tries again, and tells of a failure.
            _ = game_run.mark(agent.behavior, self.marked.as_deref(), folder);
        }
    }

    /// Has the game read a file for each behavior that it belongs to, and tells how each fared.
    pub(super) fn reload(&mut self, path: &Path, folder: &Folder) -> Result<Vec<Value>> {
        let (game_run, real) = (self.game_run.as_mut().ok_or_else(away)?, folder.resolve(path)?);
        let (root, mut outcomes) = (folder.root().join("").to_string_lossy().into_owned(), Vec::new());
        for BehaviorInfo { id, name, files, .. } in game_run.behaviors.clone() {
            let Some(known) = game_run.know(id, folder)? else { continue };
            if known.home.files.is_empty() {
                // It may have got its file just now.
                known.home = TreeFiles::find(&known.tree, &files, folder);
            }
            if known.home.has(path) || known.home.has(folder.shown(&real)) {
                let refusal =
                    game_run.game.reload(id, &real).err().map(|failure| failure.to_string().replace(&root, ""));
                outcomes.push(json!({ "name": name, "refusal": refusal }));
            }
        }
        Ok(outcomes)
    }

    /// Leaves the game as it would be after the lease.
    pub(super) fn leave(self) -> Result<()> {
        self.tasks.set(None);
        let Some(GameRun { game, known, .. }) = self.game_run else { return Ok(()) };
        game.watch(None).and(game.run(Run::Free))?;
        known.iter().try_for_each(|(&id, known)| Ok(game.mark(id, known.version, Vec::new())?))
    }
}

impl GameRun {
    /// The same agent by its name or else its number, or with none the first.
    fn find_again(&self, agent: Option<&AgentInfo>) -> Result<Option<AgentInfo>> {
        if self.has_met_agent {
            return Ok(agent.cloned());
        }
        let words =
            agent.map(|agent| if agent.name.is_empty() { format!("#{}", agent.id) } else { agent.name.clone() });
        let search = Search { words: words.unwrap_or_default(), most_listed: 20, ..Search::default() };
        let is_it = |other: &AgentInfo| {
            agent.is_none_or(|agent| agent.name == other.name && (!agent.name.is_empty() || agent.id == other.id))
        };
        Ok(self.game.find(search)?.listed.into_iter().find(is_it))
    }

    /// `None` if the game no longer has it.
    fn know(&mut self, id: u64, folder: &Folder) -> Result<Option<&mut Known>> {
        let Some(info) = self.behaviors.iter().find(|info| info.id == id) else { return Ok(None) };
        if self.known.get(&id).is_none_or(|known| known.version < info.version) {
            let sent = self.game.tree(id)?;
            let tree = Tree::read("the game's tree", &sent.bytecode);
            let home = TreeFiles::find(&tree, &info.files, folder);
            self.known.insert(
                id,
                Known { version: sent.version, manifest: sent.manifest.into(), tree, home, unplaced: None },
            );
        }
        Ok(self.known.get_mut(&id))
    }

    /// Gives a behavior the page's marks, unless it has them.
    fn mark(&mut self, id: u64, marked: Option<&Marked>, folder: &Folder) -> Result<()> {
        let game = self.game.clone();
        let Some(known) = self.know(id, folder)?.filter(|known| known.unplaced.is_none()) else { return Ok(()) };
        let marked = marked.filter(|marked| known.home.has(&marked.path) && !marked.marks.is_empty());
        let (marks, unplaced) = marked.map(|marked| marked.in_game(&known.tree)).unwrap_or_default();
        // It refuses if it has reloaded since, and the next look then finds the new version.
        known.unplaced = unless_refused(game.mark(id, known.version, marks))?.then_some(unplaced);
        Ok(())
    }
}

/// Whether the game did it.
fn unless_refused(outcome: std::result::Result<(), Failure>) -> Result<bool> {
    match outcome {
        Err(Failure::Refused(_)) => Ok(false),
        outcome => Ok(outcome.map(|()| true)?),
    }
}

fn away() -> Error {
    Error::new("the game is not running")
}
