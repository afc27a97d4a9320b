//! The editor's end of the link.

use std::{
    fmt,
    io::{self, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpStream},
    path::Path,
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::message::{Call, Cursor, Found, GameState, GameTree, Mark, NodeName, PATH, Run, Search, decode, encode};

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
    /// What the game is doing, with the watched agent's recording since `cursor`. It renews the lease.
    pub fn look(&self, cursor: Cursor) -> Result<GameState, Failure> {
        self.call(&Call::Look(cursor))
    }

    /// Lists agents. They become known as they tick, a few thousand after each call, while the lease lasts.
    pub fn find(&self, search: Search) -> Result<Found, Failure> {
        self.call(&Call::Find(search))
    }

    /// A behavior's newest tree.
    pub fn tree(&self, behavior: u64) -> Result<GameTree, Failure> {
        self.call(&Call::Tree { behavior })
    }

    /// Starts to record an agent, in place of any other. A paused game takes a step, so that there is a tick to see.
    pub fn watch(&self, agent: Option<u64>) -> Result<(), Failure> {
        self.call(&Call::Watch(agent))
    }

    /// Replaces a behavior's marks, unless `version` is not its newest. They follow their nodes through reloads.
    pub fn mark(&self, behavior: u64, version: u64, marks: Vec<(NodeName, Mark)>) -> Result<(), Failure> {
        self.call(&Call::Mark { behavior, version, marks })
    }

    /// Pauses, steps or resumes.
    pub fn run(&self, run: Run) -> Result<(), Failure> {
        self.call(&Call::Run(run))
    }

    /// Has the game read this file as the behavior's tree, or its entry's file again if that uses this one.
    ///
    /// If the tree does not build there, the refusal has the errors, and the game goes on with the old one.
    pub fn reload(&self, behavior: u64, file: &Path) -> Result<(), Failure> {
        self.call(&Call::Reload { behavior, file: file.into() })
    }

    pub(crate) fn connect(&self) -> io::Result<TcpStream> {
        TcpStream::connect_timeout(&SocketAddr::from((Ipv4Addr::LOCALHOST, self.port)), PATIENCE)
    }

    fn call<A: DeserializeOwned>(&self, call: &Call) -> Result<A, Failure> {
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
