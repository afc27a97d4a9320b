//! The debugger. A game streams its watched agent's recording, so a game and a file are both shown by a replay.
//!
//! A [`connection`] follows a game and its [`behaviors`]. A [`viewer`] has a [`track`] of each recorded agent, whose
//! [`history`] holds and replays the ticks, and a [`view`] tells of one of them. A [`session`] is one page's use of those.

mod behaviors;
mod calls;
mod connection;
mod crowd;
mod figures;
mod history;
mod marks;
mod naming;
mod session;
mod spans;
mod timeline;
mod track;
mod tree_files;
mod view;
mod viewer;

use std::{
    collections::BTreeMap,
    ops::Range,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::UNIX_EPOCH,
};

use gumption::__private::RecordingBuffer;
use gumption_link::Directory;
use serde_json::{Value, json};

pub(crate) use self::calls::RecordingChoice;
use self::{
    connection::{Connection, GameChoice, GameTasks},
    session::Session,
};
use crate::{
    error::{Because, Error, Result, Status},
    folder::{Content, Folder},
};

/// Pages leave without a word, so the one that has been quiet for longest makes way.
const MOST_SESSIONS: usize = 4;

type Sessions = BTreeMap<u64, Arc<Session>>;

#[derive(Default)]
pub(crate) struct Debugger {
    /// `None` for the usual one.
    pub directory: Option<Directory>,
    pub tasks: GameTasks,
    /// With the ids of those that there have been.
    sessions: Mutex<(Sessions, Range<u64>)>,
}

impl Debugger {
    /// A game's port and token stay here.
    pub(crate) fn games(&self) -> Result<Value> {
        let games = self.directory()?.games();
        Ok(games.iter().map(|game| json!({ "name": game.name, "process": game.process })).collect())
    }

    /// The game need not be running yet. It has one selected agent and one set of marks, so any other page of it makes way.
    pub(crate) fn attach(&self, wish: GameChoice) -> Result<Value> {
        let is_return = wish.is_return;
        let connection = Connection::new(self.directory()?, wish, self.tasks.clone());
        // A copy, since a session may be waiting for its game.
        let sessions = lock(&self.sessions).0.clone();
        for (id, _) in sessions.iter().filter(|(_, session)| session.rivals(&connection)) {
            if is_return {
                return Err(taken_over());
            }
            lock(&self.sessions).0.remove(id);
        }
        Ok(json!({ "session": self.add(Session::of_game(connection)) }))
    }

    pub(crate) fn replay(&self, path: &Path, folder: &Folder) -> Result<Value> {
        let session = Session::of_recording(read_recording(folder, path)?)?;
        Ok(json!({ "tape": session.history(folder)?, "session": self.add(session) }))
    }

    pub(crate) fn session(&self, id: u64) -> Result<Arc<Session>> {
        let (sessions, ids) = &*lock(&self.sessions);
        let unknown = || Status::NotFound.because("The editor's server has been restarted.");
        let session = sessions.get(&id).cloned().inspect(|session| session.touch());
        session.ok_or_else(|| if ids.contains(&id) { taken_over() } else { unknown() })
    }

    /// Returns whether there was such a session.
    pub(crate) fn leave(&self, id: u64, folder: &Folder) -> bool {
        let session = lock(&self.sessions).0.remove(&id);
        session.inspect(|session| session.leave(folder)).is_some()
    }

    fn add(&self, session: Session) -> u64 {
        let (sessions, ids) = &mut *lock(&self.sessions);
        let quietest = sessions.iter().min_by_key(|(_, session)| session.last_used()).map(|(&id, _)| id);
        if let Some(quietest) = quietest.filter(|_| sessions.len() >= MOST_SESSIONS) {
            sessions.remove(&quietest);
        }
        if ids.is_empty() {
            // So that a page of an earlier server is not taken for one of this.
            let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
            *ids = now..now;
        }
        sessions.insert(ids.end, Arc::new(session));
        ids.end += 1;
        ids.end - 1
    }

    pub(crate) fn directory(&self) -> Result<Directory> {
        self.directory.clone().map_or_else(Directory::usual, Ok).map_err(|cause| Error::new(cause.to_string()))
    }
}

pub(crate) fn read_recording(folder: &Folder, path: &Path) -> Result<RecordingBuffer> {
    let missing = || Error::new(format!("there is no file {}", path.display()));
    let bytes = folder.read(path, Content::Recording)?.ok_or_else(missing)?;
    let buffer = RecordingBuffer::new(&bytes).and_then(|buffer| buffer.start().map(|_| buffer));
    buffer.map_err(|error| Error::new(format!("cannot open {}: {}", path.display(), Error::from(error))))
}

fn taken_over() -> Error {
    Status::Conflict.because("Another page has taken over the debugger.")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
