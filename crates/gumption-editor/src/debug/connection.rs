//! Follows one game through its restarts and lapsed leases, and puts back what it has forgotten.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Instant,
};

use gumption_link::{
    Directory, Game,
    message::{AgentInfo, Cursor, GameState, Hit, LEASE, Run, Search},
};
use serde::Deserialize;

use super::{
    behaviors::{Behaviors, Known, unless_refused},
    lock,
    marks::Marked,
};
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
    /// The page had it before the server was restarted, and does not take it from a page that has come since.
    #[serde(default, rename = "isReturn")]
    pub is_return: bool,
    /// The one to look for first.
    agent: Option<AgentChoice>,
}

#[derive(Deserialize)]
struct AgentChoice {
    id: u64,
    name: String,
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
    /// The one that was selected last.
    pub agent: Option<AgentInfo>,
    /// The file that the page has open, and then the others that it has breakpoints in.
    files: Vec<Arc<Marked>>,
    /// Counts the game's runs.
    pub runs: u64,
}

/// What holds for one run of the game.
struct GameRun {
    game: Game,
    cursors: Vec<Cursor>,
    behaviors: Behaviors,
    /// Whether the agent's id is one of this run's.
    has_met_agent: bool,
    last_look: Instant,
    /// The last that the page was turned to.
    hit: Option<Hit>,
}

impl Connection {
    pub(super) fn new(directory: Directory, mut choice: GameChoice, tasks: GameTasks) -> Self {
        let known = |AgentChoice { id, name }| AgentInfo { id, name, ..AgentInfo::default() };
        let (agent, (namesakes, files)) = (choice.agent.take().map(known), Default::default());
        Self { directory, choice, tasks, game_run: None, namesakes, agent, files, runs: 0 }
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
            (self.game_run, self.runs) = (Some(GameRun::new(game)), self.runs + 1);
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
        let last_look = std::mem::replace(&mut game_run.last_look, Instant::now());
        let state = game_run.game.look_since(game_run.cursors.clone());
        if last_look.elapsed() >= LEASE || !state.as_ref().is_ok_and(|state| state.watched.is_some()) {
            game_run.behaviors.mark_again();
        }
        let mut state = state?;
        game_run.behaviors.list(&state.behaviors);
        // The marks come first, so that an agent's first tick meets them.
        game_run.behaviors.mark(&self.files, folder)?;
        game_run.turn_to_hit(&mut state)?;
        if let Some(watched) = &state.watched {
            (self.agent, game_run.has_met_agent) = (Some(watched.agent.clone()), true);
            if let Some(known) = game_run.behaviors.fetch(watched.agent.behavior, folder)? {
                self.tasks.set(Some(Arc::clone(&known.manifest)));
            }
        } else if let Some(agent) = game_run.find_again(self.agent.as_ref())? {
            game_run.has_met_agent = unless_refused(game_run.game.watch(Some(agent.id)))?.is_some();
            self.agent = Some(agent);
        }
        // Only now, so that after a failure the same ticks come again.
        game_run.cursors = state.watched.iter().chain(&state.others).map(|watched| watched.cursor).collect();
        Ok(state)
    }

    pub(super) fn game(&self) -> Result<Game> {
        Ok(self.game_run.as_ref().ok_or_else(away)?.game.clone())
    }

    pub(super) fn behaviors(&mut self) -> Result<&mut Behaviors> {
        Ok(&mut self.game_run.as_mut().ok_or_else(away)?.behaviors)
    }

    /// The selected agent's behavior.
    pub(super) fn behavior(&self) -> Option<&Known> {
        self.game_run.as_ref().filter(|game_run| game_run.has_met_agent)?.behaviors.get(self.agent.as_ref()?.behavior)
    }

    /// The marked nodes of the open file whose marks do not hold, each with the reason.
    pub(super) fn troubles(&self) -> BTreeMap<&str, &str> {
        let found = self.game_run.as_ref().zip(self.files.first());
        found.map(|(game_run, file)| game_run.behaviors.troubles(file)).unwrap_or_default()
    }

    /// The `others` keep the breakpoints that they had. The game has them all by the time that this returns, if it is there.
    pub(super) fn take_marks(&mut self, marked: Arc<Marked>, others: &[PathBuf], folder: &Folder) {
        self.files.retain(|file| file.path != marked.path && others.contains(&file.path));
        self.files.insert(0, marked);
        let Some(GameRun { behaviors, .. }) = &mut self.game_run else { return };
        behaviors.mark_again();
        // The next look tries again, and tells of a failure.
        _ = behaviors.mark(&self.files, folder);
    }

    /// Leaves the game as it would be after the lease.
    pub(super) fn leave(self, folder: &Folder) -> Result<()> {
        self.tasks.set(None);
        let Some(GameRun { game, mut behaviors, .. }) = self.game_run else { return Ok(()) };
        behaviors.mark_again();
        let unmarked = behaviors.mark(&[], folder);
        game.watch(None).and(game.run(Run::Free))?;
        unmarked
    }
}

impl GameRun {
    fn new(game: Game) -> Self {
        let behaviors = Behaviors::new(game.clone());
        Self { game, cursors: Vec::new(), behaviors, has_met_agent: false, last_look: Instant::now(), hit: None }
    }

    /// Selects the agent that has stopped the game, once, unless the selected one has hit a breakpoint too.
    fn turn_to_hit(&mut self, GameState { hits, watched, others, .. }: &mut GameState) -> Result<()> {
        let is_seen =
            |hit: &&Hit| self.hit.as_ref().is_some_and(|seen| (seen.agent.id, seen.tick) == (hit.agent.id, hit.tick));
        let Some(hit) = hits.first().filter(|hit| !is_seen(hit)) else { return Ok(()) };
        let is_there = watched.as_ref().is_some_and(|watched| hits.iter().any(|hit| hit.agent.id == watched.agent.id));
        if let Some(index) = others.iter().position(|other| !is_there && other.agent.id == hit.agent.id)
            && unless_refused(self.game.watch(Some(hit.agent.id)))?.is_some()
        {
            let hitter = others.remove(index);
            others.extend(watched.replace(hitter));
        }
        self.hit = Some(hit.clone());
        Ok(())
    }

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
}

fn away() -> Error {
    Error::new("the game is not running")
}
