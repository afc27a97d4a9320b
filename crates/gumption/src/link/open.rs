//! Opens the link, and answers the editor's calls on threads of its own.

use alloc::{string::String, sync::Arc};
use core::fmt;
use std::{env, io, path::Path, process, thread};

use gumption_link::{
    Directory, Game,
    http::{Request, Response, Status},
    message::{Call, EntityNotation, answer},
    server::Server,
};

use super::{reload::reload, state::LinkState};
use crate::{behavior::Behavior, task::Tasks};

/// Lets `gumption edit` watch this game's agents, stop at breakpoints, force results and reload trees.
///
/// ```no_run
/// # use gumption::{Behavior, DebugLink, Plain, Tree};
/// let behavior = Behavior::<Plain<()>>::new(&Tree::load("guard.bt")?)?;
/// DebugLink::open()?.attach(&behavior);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It listens on 127.0.0.1 only, and needs a random token, which it leaves in a file that only this user can read.
/// Clones are the same link. It stays open while one of them, or an attached behavior, is alive. In WebAssembly,
/// opening one is an error.
#[derive(Clone)]
pub struct DebugLink(pub(super) Arc<LinkState>);

impl DebugLink {
    /// Opens a link with the name of the program.
    pub fn open() -> io::Result<Self> {
        let program = env::current_exe().unwrap_or_default();
        Self::named(&program.file_stem().unwrap_or("game".as_ref()).to_string_lossy())
    }

    /// Opens a link that the editor lists under this name, and finds by it when the game starts again.
    pub fn named(name: &str) -> io::Result<Self> {
        Self::start(name, Server::bind(0)?, &Directory::usual()?)
    }

    /// As [`named`](Self::named), but only for an editor whose `GUMPTION_LINKS` is this folder.
    #[doc(hidden)]
    pub fn named_in(name: &str, folder: impl AsRef<Path>) -> io::Result<Self> {
        Self::start(name, Server::bind(0)?, &Directory::at(folder.as_ref()))
    }

    fn start(name: &str, server: Server, directory: &Directory) -> io::Result<Self> {
        let game =
            Game { name: name.into(), process: process::id(), port: server.port(), token: server.token().into() };
        let state = Arc::new(LinkState::new(directory.add(game)?));
        let [alive, serving] = [(); 2].map(|()| Arc::downgrade(&state));
        let serve = move |request: &Request<'_>| {
            let call = Call::read(request)?;
            let answered = serving.upgrade().map_or(Err("the link is closed".into()), |state| respond(&state, call));
            answered.map_err(|cause| Response::refusal(Status::Unprocessable, cause))
        };
        let thread = thread::Builder::new().name("gumption debug link".into());
        thread.spawn(move || server.serve(|| alive.strong_count() > 0, serve))?;
        Ok(Self(state))
    }

    /// Shows the page every agent and crowd of this behavior, and of its later versions.
    ///
    /// A behavior stays with the first link that it was attached to.
    pub fn attach<T: Tasks + 'static>(&self, behavior: &Behavior<T>) {
        behavior.0.hook.attach(|| self.0.add());
        behavior.0.hook.follow(&behavior.0);
    }

    /// For `bevy_gumption`, whose entity ids mean nothing as numbers.
    #[doc(hidden)]
    pub fn show_bevy_entities(&self) {
        self.0.page.names.set_notation(EntityNotation::Bevy);
    }

    /// Whether the page has paused the game, by hand or at a breakpoint.
    ///
    /// At a pause, a lone agent's tick or a crowd's frame does not return until the page lets it, or goes away. A game that would
    /// rather go on drawing asks this before each step of its simulation, and skips the step while it is true. Once it
    /// has asked, no tick is ever held.
    pub fn is_paused(&self) -> bool {
        self.0.watch.is_paused()
    }
}

fn respond(state: &Arc<LinkState>, call: Call) -> Result<Response, String> {
    Ok(match call {
        Call::Look(cursors) => answer(&state.renewed().look(&cursors)),
        Call::Find(search) => answer(&state.renewed().find(&search)?),
        Call::Statistics { behavior } => answer(&state.renewed().statistics(behavior)?),
        Call::Snapshot(agent) => answer(&state.renewed().snapshot(agent)?),
        Call::Tree { behavior } => answer(&state.attachment(behavior)?.tree()?),
        Call::Watch(agent) => answer(&state.renewed().watch_agent(agent)?),
        Call::Unwatch(agent) => answer(&state.renewed().watch.unwatch(&state.page, Some(agent))),
        Call::Mark { behavior, version, marks } => answer(&state.renewed().mark(behavior, version, &marks)?),
        Call::Break { behavior, version, breakpoints } => {
            answer(&state.renewed().set_breakpoints(behavior, version, &breakpoints)?)
        }
        Call::Run(run) => answer(&state.renewed().watch.set_run(&state.page, run)),
        Call::Reload { behaviors, file } => {
            answer(&reload((&behaviors, &file), &state.attachments(), &state.boards, &state.checks)?)
        }
        Call::Jobs(search) => answer(&state.renewed().boards.search(&search, &state.page)),
        Call::Squads(search) => answer(&state.renewed().squads(&search)),
    })
}

impl fmt::Debug for DebugLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DebugLink").field("has_page", &self.0.page.is_looking).finish_non_exhaustive()
    }
}
