//! The editor's end of the link.

use std::{
    fmt,
    io::{self, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpStream},
    path::Path,
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::board::{BoardInfo, JobSearch, SquadSearch, SquadsFound};
use crate::message::{
    Breakpoint, Call, CrowdStatistics, Cursor, Found, GameState, GameTree, Mark, NodeName, PATH, Reloaded, Run, Search,
    Snapshot, decode, encode,
};

const PATIENCE: Duration = Duration::from_secs(5);
const MOST_ANSWER_BYTES: u64 = 256 << 20;

/// A game that has opened its link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// What it calls itself. It is the same when the game is started again.
    pub name: String,
    /// The id of its process.
    pub process: u32,
    /// Its port of 127.0.0.1.
    pub port: u16,
    /// Its secret. The page has no need of it.
    pub token: String,
}

/// Why a game gave no answer.
#[derive(Debug)]
pub enum Failure {
    /// It has ended, or is stopped in a native debugger.
    Unreachable(io::Error),
    /// It said no, for this reason.
    Refused(String),
}

impl Game {
    /// [`look_since`](Self::look_since) with one cursor.
    pub fn look(&self, cursor: Cursor) -> Result<GameState, Failure> {
        self.look_since(vec![cursor])
    }

    /// What the game is doing, with each watched agent's recording since its cursor, or whole. It renews the lease.
    pub fn look_since(&self, cursors: Vec<Cursor>) -> Result<GameState, Failure> {
        self.call(&Call::Look(cursors))
    }

    /// Lists agents. They become known as they tick while the lease lasts. A bad search is refused with the reason.
    pub fn find(&self, search: Search) -> Result<Found, Failure> {
        self.call(&Call::Find(search))
    }

    /// A behavior's newest tree.
    pub fn tree(&self, behavior: u64) -> Result<GameTree, Failure> {
        self.call(&Call::Tree { behavior })
    }

    /// Selects an agent and watches it. The one before stays watched, and a paused game stays where it is.
    ///
    /// Its recording starts with whatever ticks the game has kept of it, which may be none.
    pub fn watch(&self, agent: Option<u64>) -> Result<(), Failure> {
        self.call(&Call::Watch(agent))
    }

    /// Stops watching an agent.
    pub fn unwatch(&self, agent: u64) -> Result<(), Failure> {
        self.call(&Call::Unwatch(agent))
    }

    /// Any agent's state, watched or not.
    pub fn snapshot(&self, agent: u64) -> Result<Snapshot, Failure> {
        self.call(&Call::Snapshot(agent))
    }

    /// What all the agents of a behavior are doing.
    pub fn statistics(&self, behavior: u64) -> Result<CrowdStatistics, Failure> {
        self.call(&Call::Statistics { behavior })
    }

    /// Replaces a behavior's breakpoints, as [`mark`](Self::mark) does its marks.
    ///
    /// The answer has an entry for each: why it was refused, as for a bad condition, or `None` if it is set.
    pub fn set_breakpoints(
        &self,
        behavior: u64,
        version: u64,
        breakpoints: Vec<Breakpoint>,
    ) -> Result<Vec<Option<String>>, Failure> {
        self.call(&Call::Break { behavior, version, breakpoints })
    }

    /// Replaces a behavior's marks, unless `version` is not its newest. They follow their nodes through reloads.
    pub fn mark(&self, behavior: u64, version: u64, marks: Vec<(NodeName, Mark)>) -> Result<(), Failure> {
        self.call(&Call::Mark { behavior, version, marks })
    }

    /// Pauses, steps or resumes.
    pub fn run(&self, run: Run) -> Result<(), Failure> {
        self.call(&Call::Run(run))
    }

    /// Has the game read a saved file for these behaviors, and for all others that it has read that file for.
    ///
    /// Each takes it as its tree, or reads its entry's file again if that uses this one. All take it, or none does.
    pub fn reload_all(&self, behaviors: Vec<u64>, file: &Path) -> Result<Vec<Reloaded>, Failure> {
        self.call(&Call::Reload { behaviors, file: file.into() })
    }

    /// [`reload_all`](Self::reload_all) for one behavior. A refusal has the errors.
    pub fn reload(&self, behavior: u64, file: &Path) -> Result<(), Failure> {
        let refusal = self.reload_all(vec![behavior], file)?.into_iter().find_map(|reloaded| reloaded.refusal);
        refusal.map_or(Ok(()), |errors| Err(Failure::Refused(errors)))
    }

    /// Searches a job board. `None` if the game has shown none since the page came.
    pub fn jobs(&self, search: JobSearch) -> Result<Option<BoardInfo>, Failure> {
        self.call(&Call::Jobs(search))
    }

    /// Searches the squads, and the signals that wait.
    pub fn squads(&self, search: SquadSearch) -> Result<SquadsFound, Failure> {
        self.call(&Call::Squads(search))
    }

    pub(crate) fn connect(&self) -> io::Result<TcpStream> {
        TcpStream::connect_timeout(&SocketAddr::from((Ipv4Addr::LOCALHOST, self.port)), PATIENCE)
    }

    pub(crate) fn call<A: DeserializeOwned>(&self, call: &Call) -> Result<A, Failure> {
        let response = self.exchange(&encode(call)).map_err(Failure::Unreachable)?;
        let mut headers = [httparse::EMPTY_HEADER; 16];
        let mut head = httparse::Response::new(&mut headers);
        let Ok(httparse::Status::Complete(length)) = head.parse(&response) else {
            return Err(Failure::Unreachable(io::ErrorKind::UnexpectedEof.into()));
        };
        match head.code {
            Some(200) => decode(&response[length..]).map_err(|cause| Failure::Unreachable(io::Error::other(cause))),
            _ => Err(Failure::Refused(String::from_utf8_lossy(&response[length..]).into())),
        }
    }

    fn exchange(&self, body: &[u8]) -> io::Result<Vec<u8>> {
        let Self { port, token, .. } = self;
        let (mut stream, length, mut response) = (self.connect()?, body.len(), Vec::new());
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE)))?;
        let head =
            format!("POST /{token}/{PATH} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Length: {length}\r\n\r\n");
        stream.write_all(&[head.as_bytes(), body].concat())?;
        stream.take(MOST_ANSWER_BYTES).read_to_end(&mut response)?;
        Ok(response)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(cause) => write!(f, "the game does not answer: {cause}"),
            Self::Refused(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Failure {}
