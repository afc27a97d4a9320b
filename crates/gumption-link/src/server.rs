//! Listens on loopback, and lets in only those who were given the address.

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
    thread,
    time::Duration,
};

use crate::{
    connection::{Connection, Unknown},
    http::{Request, Response, Status, malformed},
};

const MOST_CONNECTIONS: usize = 128;

/// A port of 127.0.0.1, and the secret that opens it.
pub struct Server {
    listener: TcpListener,
    credentials: Credentials,
}

struct Credentials {
    port: u16,
    /// The first part of every path, so that a page's relative links carry it.
    token: String,
    /// For a request with another token.
    refusal: String,
}

impl Server {
    /// Listens on this port, or with 0 on any.
    pub fn bind(port: u16) -> io::Result<Self> {
        let (token, listener) = (new_token()?, TcpListener::bind((Ipv4Addr::LOCALHOST, port))?);
        let refusal = "open the whole address that gumption printed; it is a new one at each start".into();
        let credentials = Credentials { port: listener.local_addr()?.port(), token, refusal };
        Ok(Self { listener, credentials })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.credentials.port
    }

    /// The first part of every path.
    pub fn token(&self) -> &str {
        &self.credentials.token
    }

    pub(crate) fn add_to_refusals(&mut self, text: &str) {
        self.credentials.refusal += text;
    }

    /// Answers each request that it admits on a thread of its own. It asks `goes_on` after every connection.
    pub fn serve(
        self,
        goes_on: impl Fn() -> bool,
        respond: impl Fn(&Request<'_>) -> Result<Response, Response> + Send + Sync + 'static,
    ) {
        let (shared, unknown) = (Arc::new((self.credentials, respond)), Unknown::default());
        while goes_on() {
            let has_room = Arc::strong_count(&shared) <= MOST_CONNECTIONS;
            let accept = || Connection::new(self.listener.accept()?.0, &unknown);
            if has_room && let Ok(connection) = accept() {
                let shared = Arc::clone(&shared);
                // With no thread to be had, the connection is dropped and its client says so.
                _ = thread::Builder::new().spawn(move || shared.0.attend(&connection, &shared.1));
            } else {
                thread::sleep(Duration::from_millis(20));
            }
        }
    }
}

impl Credentials {
    fn attend(&self, connection: &Connection, respond: impl Fn(&Request<'_>) -> Result<Response, Response>) {
        if let Some(request) = Request::read(connection).transpose() {
            let (Ok(response) | Err(response)) = request.and_then(|request| {
                let request = self.admit(request)?;
                connection.admit().map_err(malformed)?;
                respond(&request)
            });
            // A client that has left needs no answer.
            _ = response.send(connection);
        }
    }

    /// The host stops DNS rebinding, and the origin stops other sites' pages.
    fn admit<'a>(&self, mut request: Request<'a>) -> Result<Request<'a>, Response> {
        let refuse = |cause: &str| Err(Response::refusal(Status::Forbidden, cause));
        let is_own = |host: &str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
        };
        if !matches!(request.headers("host").collect::<Vec<_>>()[..], [host] if is_own(host)) {
            return refuse("the request is for another host");
        }
        if !request.headers("origin").all(|origin| origin.strip_prefix("http://").is_some_and(is_own)) {
            return refuse("the request comes from another site");
        }
        request.path = match request.path.strip_prefix('/').and_then(|path| path.split_once('/')) {
            Some((token, path)) if is_same_secret(token, &self.token) => path.into(),
            _ => return refuse(&self.refusal),
        };
        Ok(request)
    }
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn new_token() -> io::Result<String> {
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|cause| io::Error::other(format!("cannot make a token: {cause}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(secret)))
}

#[cfg(target_family = "wasm")]
pub(crate) fn new_token() -> io::Result<String> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "a program in WebAssembly cannot listen for the editor"))
}

/// Takes as long wherever the two differ.
fn is_same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
}
