//! Serves the page and its calls.

mod assets;

use std::path::{Path, PathBuf};

use gumption_link::{
    Directory,
    http::{Request, Response, Status},
    server::Server,
};

use crate::{
    api::Api,
    error::{Because, Error, Result},
    folder,
};

/// A browser keeps unsaved work by port, so a steady one lets it outlive the server.
const USUAL_PORT: u16 = 4867;
/// Room for the largest file with its escapes.
const MOST_MEGABYTES: usize = 2 * (folder::MOST_BYTES >> 20);

/// The editor's server.
pub struct Editor {
    server: Server,
    api: Api,
}

impl Editor {
    /// Listens for a page that edits this folder, or this file and the folder that it is in.
    ///
    /// `manifest` is the file that lists the game's tasks. With no `port`, it takes its usual one or else any.
    pub fn bind(path: &Path, manifest: Option<PathBuf>, port: Option<u16>) -> Result<Self> {
        let api = Api::new(path, manifest)?;
        let listen =
            |port| Server::bind(port).map_err(|cause| Error::new(format!("cannot listen on port {port}: {cause}")));
        Ok(Self { server: port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)?, api })
    }

    /// Has the page open in the debugger, on this process's game.
    #[must_use]
    pub fn attach_to(mut self, process: u32) -> Self {
        self.api.first_game = Some(process);
        self
    }

    /// Looks for games in this folder, whatever `GUMPTION_LINKS` says.
    #[must_use]
    pub fn find_games_in(mut self, folder: &Path) -> Self {
        self.api.debugger.directory = Some(Directory::at(folder));
        self
    }

    /// The page's address, with its token.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.server.port(), self.server.token())
    }

    /// Answers requests until the program ends.
    pub fn serve(mut self) {
        // With nowhere to leave a key, the page has to be given the next address.
        let directory = self.api.debugger.directory().ok();
        self.api.handover_key = directory.and_then(|folder| self.server.take_over(&folder, &self.api.project()).ok());
        self.server.serve(|| true, move |request| respond(&self.api, request));
    }
}

fn respond(api: &Api, request: &Request<'_>) -> std::result::Result<Response, Response> {
    let (media_type, body) = match (&*request.method, request.path.strip_prefix("api/")) {
        ("POST", Some(call)) => ("application/json", api.answer(call, &request.body(MOST_MEGABYTES)?)?),
        ("GET", None) => {
            assets::find(&request.path).ok_or_else(|| Status::NotFound.because("there is no such file"))?
        }
        _ => return Err(Status::BadRequest.because("this method is not allowed here").into()),
    };
    Ok(Response { status: Status::Ok, media_type, body })
}
