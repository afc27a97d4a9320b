//! One page's debugging of a game or a recording.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use gumption::__private::RecordingBuffer;
use gumption_link::{
    Game,
    message::{Found, GameState, Run, Search},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    connection::Connection,
    lock,
    marks::{Marked, Marks},
    tree_files::TreeFiles,
    viewer::{ViewRequest, Viewer},
};
use crate::{
    document::Draft,
    error::{Error, Result},
    folder::Folder,
};

/// The least time from one look to the next, while an agent is watched and while none is.
///
/// The server does the waiting, because a browser slows the timers of a hidden page, which would lose the game's lease.
const PACE: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(150)];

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
        let state = connection.look(folder);
        let (seen, mut viewer) = (state.as_ref().ok().and_then(Option::as_ref), lock(&self.viewer));
        let watched = seen.and_then(|state| state.watched.as_ref());
        *next_look = started + PACE[usize::from(watched.is_none())];
        viewer.entities = seen.map_or(viewer.entities, |state| state.entities);
        if let Some(watched) = watched {
            viewer.home = connection.behavior().map(|known| known.home.clone()).or(viewer.home.take());
            viewer.take(watched);
        }
        Ok(json!({
            "isRunning": seen.is_some(),
            "process": connection.game().ok().map(|game| game.process),
            "trouble": state.as_ref().err().map(Error::to_string),
            "behaviors": seen.into_iter().flat_map(|state| &state.behaviors).map(|behavior| (behavior.id, &behavior.name)).collect::<Vec<_>>(),
            "isPaused": seen.is_some_and(|state| state.is_paused),
            "stop": seen.and_then(|GameState { stop, .. }| viewer.stop(stop.as_ref()?)),
            "agent": connection.agent(),
            "isWatching": watched.is_some(),
            "isGone": watched.is_some_and(|watched| watched.is_gone),
            "unplaced": connection.behavior().and_then(|known| known.unplaced.as_deref()).unwrap_or_default(),
            "tape": viewer.news(),
        }))
    }

    pub(crate) fn agents(&self, search: Search) -> Result<Found> {
        Ok(self.game()?.find(search)?)
    }

    pub(crate) fn watch(&self, Watch { agent }: Watch) -> Result<()> {
        Ok(self.game()?.watch(Some(agent))?)
    }

    pub(crate) fn run(&self, RunRequest { run }: RunRequest) -> Result<()> {
        Ok(self.game()?.run(run)?)
    }

    pub(crate) fn take_draft(&self, MarkedDraft { draft, marks }: MarkedDraft, folder: &Folder) -> Result<()> {
        let marked = Arc::new(Marked { reading: draft.read(folder)?, path: draft.path, marks });
        lock(&self.viewer).take_draft(Arc::clone(&marked));
        lock(&self.connection).iter_mut().for_each(|connection| connection.take_marks(Arc::clone(&marked), folder));
        Ok(())
    }

    pub(crate) fn view(&self, request: &ViewRequest) -> Result<Value> {
        lock(&self.viewer).view(request)
    }

    /// The tree that runs, as `.bt`.
    pub(crate) fn text(&self) -> Result<String> {
        let newest =
            lock(&self.connection).as_ref().and_then(|connection| Some(connection.behavior()?.tree.to_string()));
        newest.map_or_else(|| Ok(lock(&self.viewer).tree()?.to_string()), Ok)
    }

    pub(crate) fn reload(&self, path: &Path, folder: &Folder) -> Result<Vec<Value>> {
        lock(&self.connection).as_mut().ok_or_else(no_game)?.reload(path, folder)
    }

    /// Tells of a recording's ticks, after looking for its tree's file if it has none yet.
    pub(crate) fn history(&self, folder: &Folder) -> Result<Value> {
        let mut viewer = lock(&self.viewer);
        if viewer.home.as_ref().is_none_or(|home| home.files.is_empty()) {
            viewer.home = Some(TreeFiles::find(viewer.tree()?, &[], folder));
        }
        Ok(viewer.news())
    }

    pub(crate) fn recording(&self) -> Result<Vec<u8>> {
        lock(&self.viewer).recording()
    }

    pub(super) fn leave(&self) {
        // A game that cannot be told forgets it all with the lease.
        _ = lock(&self.connection).take().map(Connection::leave);
    }

    pub(super) fn game(&self) -> Result<Game> {
        lock(&self.connection).as_ref().ok_or_else(no_game)?.game()
    }
}

fn no_game() -> Error {
    Error::new("no game is being debugged")
}
