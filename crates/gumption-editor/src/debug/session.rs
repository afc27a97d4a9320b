//! One page's debugging of a game or a recording.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use gumption::__private::RecordingBuffer;
use gumption_link::{
    Game,
    message::{Found, GameState, Reloaded, Run, Search},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    connection::Connection,
    crowd::{Crowd, CrowdRequest},
    lock,
    marks::{Marked, Marks},
    tree_files::TreeFiles,
    view::ViewRequest,
    viewer::{OutlineRequest, TickChoice, Viewer},
};
use crate::{
    document::Draft,
    error::{Error, Result},
    folder::Folder,
    outline::Outline,
};

/// The least time from one look to the next, while an agent is watched and while none is.
///
/// The server does the waiting, because a browser slows the timers of a hidden page, which would lose the game's lease.
const PACE: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(150)];
/// After this long with no tick, a game is not said to be running.
const STILL: Duration = Duration::from_millis(1500);

pub(crate) struct Session {
    /// `None` for a recording, and after leaving. With a lock of its own, a game that does not answer holds up no view.
    connection: Mutex<Option<Connection>>,
    viewer: Mutex<Viewer>,
    last_used: Mutex<Instant>,
    next_look: Mutex<Instant>,
}

#[derive(Deserialize)]
pub(crate) struct MarkedDraft {
    #[serde(flatten)]
    draft: Draft,
    marks: BTreeMap<String, Marks>,
    /// The files whose breakpoints go on holding.
    #[serde(default)]
    others: Vec<PathBuf>,
}

#[derive(Deserialize)]
pub(crate) struct Watch {
    agent: u64,
}

#[derive(Deserialize)]
pub(crate) struct RunRequest {
    run: Run,
}

impl Session {
    pub(super) fn of_game(connection: Connection) -> Self {
        Self::new(Some(connection), Viewer::default())
    }

    pub(super) fn of_recording(buffer: RecordingBuffer) -> Result<Self> {
        Ok(Self::new(None, Viewer::of_recording(buffer)?))
    }

    fn new(connection: Option<Connection>, viewer: Viewer) -> Self {
        let [last_used, next_look] = [Instant::now(); 2].map(Mutex::new);
        Self { connection: Mutex::new(connection), viewer: Mutex::new(viewer), last_used, next_look }
    }

    pub(super) fn touch(&self) {
        *lock(&self.last_used) = Instant::now();
    }

    pub(super) fn last_used(&self) -> Instant {
        *lock(&self.last_used)
    }

    pub(super) fn rivals(&self, other: &Connection) -> bool {
        lock(&self.connection).as_ref().is_some_and(|own| own.rivals(other))
    }

    /// Keeps the lease, takes in the new ticks, and tells how the game stands.
    pub(crate) fn look(&self, folder: &Folder) -> Result<Value> {
        let mut next_look = lock(&self.next_look);
        thread::sleep(next_look.saturating_duration_since(Instant::now()));
        let (started, mut connection) = (Instant::now(), lock(&self.connection));
        let connection = connection.as_mut().ok_or_else(no_game)?;
        let runs = connection.runs;
        let (state, mut viewer) = (connection.look(folder), lock(&self.viewer));
        let seen = state.as_ref().ok().and_then(Option::as_ref);
        let is_watching = seen.is_some_and(|state| state.watched.is_some());
        *next_look = started + PACE[usize::from(!is_watching)];
        if connection.runs != runs {
            viewer.detach();
        }
        let hits = seen.map(|state| take_in(state, connection, &mut viewer, folder)).unwrap_or_default();
        let behaviors = || seen.into_iter().flat_map(|state| &state.behaviors);
        Ok(json!({
            "isRunning": seen.is_some(),
            "process": connection.game().ok().map(|game| game.process),
            "trouble": state.as_ref().err().map(Error::to_string),
            "behaviors": behaviors().map(|behavior| (behavior.id, &behavior.name, behavior.version)).collect::<Vec<_>>(),
            "refusal": behaviors().find_map(|behavior| behavior.refusal.as_ref()).map(|errors| folder.without_root(errors)),
            "isPaused": seen.is_some_and(|state| state.is_paused),
            "isStill": seen.is_some_and(|state| state.still_for >= STILL),
            "hits": hits,
            "hitCount": seen.map_or(0, |state| state.hit_count),
            "agent": connection.agent,
            "isWatching": is_watching,
            "isGone": viewer.is_gone(),
            "recorded": viewer.recorded(),
            "troubles": connection.troubles(),
            "tape": viewer.news(),
        }))
    }

    pub(crate) fn agents(&self, search: Search) -> Result<Found> {
        Ok(self.game()?.find(search)?)
    }

    /// Null if it should be asked again after a look.
    pub(crate) fn crowd(&self, request: &CrowdRequest, folder: &Folder) -> Result<Option<Value>> {
        let listed =
            self.connected(|connection| Ok(connection.behaviors()?.listed.iter().map(|info| info.id).collect()))?;
        let crowd = Crowd::ask(&self.game()?, listed, request)?;
        self.connected(|connection| {
            let behaviors = connection.behaviors()?;
            crowd.fetch_trees(behaviors, folder)?;
            Ok(crowd.tell(request, behaviors, &mut lock(&self.viewer).namer))
        })
    }

    /// What was recorded of a game that has ended can still be looked through.
    pub(crate) fn watch(&self, Watch { agent }: Watch) -> Result<()> {
        self.connected(|connection| match connection.game() {
            Ok(game) => Ok(game.watch(Some(agent))?),
            Err(away) => lock(&self.viewer).show(agent).map(|info| connection.agent = Some(info)).ok_or(away),
        })
    }

    pub(crate) fn unwatch(&self, Watch { agent }: Watch) -> Result<()> {
        self.connected(|connection| {
            lock(&self.viewer).forget(agent);
            Ok(connection.game().map_or(Ok(()), |game| game.unwatch(agent))?)
        })
    }

    pub(crate) fn run(&self, RunRequest { run }: RunRequest) -> Result<()> {
        Ok(self.game()?.run(run)?)
    }

    pub(crate) fn take_draft(&self, MarkedDraft { draft, marks, others }: MarkedDraft, folder: &Folder) -> Result<()> {
        let marked = Arc::new(Marked { reading: draft.read(folder)?, path: draft.path, marks });
        lock(&self.viewer).take_draft(Arc::clone(&marked));
        lock(&self.connection)
            .iter_mut()
            .for_each(|connection| connection.take_marks(Arc::clone(&marked), &others, folder));
        Ok(())
    }

    pub(crate) fn view(&self, request: &ViewRequest) -> Result<Value> {
        lock(&self.viewer).view(request)
    }

    pub(crate) fn outline(&self, request: &OutlineRequest) -> Result<Outline> {
        lock(&self.viewer).outline(request)
    }

    /// The tree that runs, or that ran in a tick, as `.bt`.
    pub(crate) fn text(&self, choice: &TickChoice) -> Result<String> {
        let connection = lock(&self.connection);
        let newest = connection.as_ref().filter(|_| choice.tick.is_none()).and_then(Connection::behavior);
        newest.map_or_else(|| Ok(lock(&self.viewer).tree(choice)?.to_string()), |known| Ok(known.tree.to_string()))
    }

    pub(crate) fn reload(&self, path: &Path, folder: &Folder) -> Result<Vec<Value>> {
        let outcomes = self.connected(|connection| connection.behaviors()?.reload(path, folder))?;
        let tell = |Reloaded { name, refusal, .. }| json!({ "name": name, "refusal": refusal.map(|errors| folder.without_root(&errors)) });
        Ok(outcomes.into_iter().map(tell).collect())
    }

    /// Tells of a recording's ticks, after looking for its tree's file if it has none yet.
    pub(crate) fn history(&self, folder: &Folder) -> Result<Value> {
        let mut viewer = lock(&self.viewer);
        viewer.find_home(|tree| TreeFiles::find(tree, &[], folder))?;
        Ok(viewer.news())
    }

    pub(crate) fn recording(&self, edition: Option<u64>) -> Result<Vec<u8>> {
        lock(&self.viewer).recording(edition)
    }

    pub(super) fn leave(&self, folder: &Folder) {
        // A game that cannot be told forgets it all with the lease.
        _ = lock(&self.connection).take().map(|connection| connection.leave(folder));
    }

    pub(super) fn game(&self) -> Result<Game> {
        self.connected(|connection| connection.game())
    }

    fn connected<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        work(lock(&self.connection).as_mut().ok_or_else(no_game)?)
    }
}

/// Gives the viewer what it needs of the game, and returns the breakpoints that were hit. The next look tells of a failure.
fn take_in(state: &GameState, connection: &mut Connection, viewer: &mut Viewer, folder: &Folder) -> Vec<Value> {
    viewer.take(state);
    let snapshot = viewer.lacking_ticks().and_then(|agent| connection.game().ok()?.snapshot(agent).ok());
    snapshot.into_iter().for_each(|snapshot| viewer.stand(snapshot));
    let mut home_of = |id| Some(connection.behaviors().ok()?.fetch(id, folder).ok()??.home.clone());
    viewer.find_homes(&mut home_of);
    state.hits.iter().filter_map(|hit| viewer.hit(hit, home_of(hit.behavior).as_ref())).collect()
}

fn no_game() -> Error {
    Error::new("no game is being debugged")
}
