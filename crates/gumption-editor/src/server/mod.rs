//! Listens on loopback, and lets in only the page that was given the address.

mod assets;
mod http;

use std::{
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::Duration,
};

use self::http::{Request, Response};
use crate::{
    api::Api,
    error::{Error, Result, Status},
};

/// A browser keeps unsaved work by port, so a steady one lets it outlive the server.
const USUAL_PORT: u16 = 4867;
const MOST_CONNECTIONS: usize = 128;

/// The editor's server.
pub struct Editor {
    listener: TcpListener,
    port: u16,
    /// The first part of every path, so that the page's relative links carry it.
    token: String,
    api: Api,
}

impl Editor {
    /// Listens for a page that edits this folder, or this file and the folder that it is in.
    ///
    /// `manifest` is the file that lists the game's tasks. With no `port`, it takes its usual one or else any.
    pub fn bind(path: &Path, manifest: Option<PathBuf>, port: Option<u16>) -> Result<Self> {
        let api = Api::new(path, manifest)?;
        let listen = |port| {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
            let bound = listener.and_then(|listener| Ok((listener.local_addr()?.port(), listener)));
            bound.map_err(|cause| Error::new(format!("cannot listen on port {port}: {cause}")))
        };
        let (port, listener) = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|cause| Error::new(format!("cannot make a token: {cause}")))?;
        Ok(Self { listener, port, token: format!("{:032x}", u128::from_le_bytes(secret)), api })
    }

    /// The page's address, with its token.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Answers requests until the program ends.
    pub fn serve(self) -> ! {
        let editor = Arc::new(self);
        loop {
            let has_room = Arc::strong_count(&editor) <= MOST_CONNECTIONS;
            if has_room && let Ok((stream, _)) = editor.listener.accept() {
                let editor = Arc::clone(&editor);
                // With no thread to be had, the connection is dropped and the page says so.
                _ = thread::Builder::new().spawn(move || editor.attend(&stream));
            } else {
                thread::sleep(Duration::from_millis(20));
            }
        }
    }

    fn attend(&self, stream: &TcpStream) {
        if let Some(request) = Request::read(stream).transpose() {
            let response = request.and_then(|request| self.respond(&request, stream));
            // A page that has left needs no answer.
            _ = response.unwrap_or_else(Response::from).send(stream);
        }
    }

    fn respond(&self, request: &Request, stream: &TcpStream) -> Result<Response> {
        let path = self.admit(request)?;
        let (media_type, body) = match (&*request.method, path.strip_prefix("api/")) {
            ("POST", Some(call)) => ("application/json", self.api.answer(call, &request.body(stream)?)?),
            ("GET", None) => assets::find(path).ok_or_else(|| Status::NotFound.because("there is no such file"))?,
            _ => return Err(Status::BadRequest.because("this method is not allowed here")),
        };
        Ok(Response { status: Status::Ok, media_type, body })
    }

    /// The path after the token. The host stops DNS rebinding, and the origin stops other sites' pages.
    fn admit<'a>(&self, request: &'a Request) -> Result<&'a str> {
        let is_own = |host: &str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
        };
        if !matches!(request.headers("host").collect::<Vec<_>>()[..], [host] if is_own(host)) {
            return Err(Status::Forbidden.because("the request is for another host"));
        }
        if !request.headers("origin").all(|origin| origin.strip_prefix("http://").is_some_and(is_own)) {
            return Err(Status::Forbidden.because("the request comes from another site"));
        }
        match request.path.strip_prefix('/').and_then(|path| path.split_once('/')) {
            Some((token, path)) if is_same_secret(token, &self.token) => Ok(path),
            _ => Err(Status::Forbidden.because("open the whole address that `gumption edit` printed")),
        }
    }
}

/// Takes as long wherever the two differ.
fn is_same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
}
