//! What the page can ask of the debugger.

use std::path::PathBuf;

use serde::Deserialize;

use super::Debugger;
use crate::{
    error::{Because, Result, Status},
    folder::Folder,
    wire::{parse, reply},
};

#[derive(Deserialize)]
struct Open {
    path: PathBuf,
}

#[derive(Deserialize)]
struct InSession {
    session: u64,
}

/// The ticks to save.
#[derive(Deserialize)]
pub(crate) struct RecordingChoice {
    session: u64,
    edition: Option<u64>,
}

impl Debugger {
    pub(crate) fn answer(&self, name: &str, body: &[u8], folder: &Folder) -> Result<Vec<u8>> {
        let session = || self.session(parse::<InSession>(body)?.session);
        match name {
            "games" => reply(self.games()?),
            "attach" => reply(self.attach(parse(body)?)?),
            "replay" => reply(self.replay(&parse::<Open>(body)?.path, folder)?),
            "tape" => reply(session()?.history(folder)?),
            "look" => reply(session()?.look(folder)?),
            "agents" => reply(session()?.agents(parse(body)?)?),
            "jobs" => reply(session()?.game()?.jobs(parse(body)?)?),
            "squads" => reply(session()?.game()?.squads(parse(body)?)?),
            "watch" => reply(session()?.watch(parse(body)?)?),
            "unwatch" => reply(session()?.unwatch(parse(body)?)?),
            "crowd" => reply(session()?.crowd(&parse(body)?, folder)?),
            "run" => reply(session()?.run(parse(body)?)?),
            "draft" => reply(session()?.take_draft(parse(body)?, folder)?),
            "view" => reply(session()?.view(&parse(body)?)?),
            "outline-as-run" => reply(session()?.outline(&parse(body)?)?),
            "text" => reply(session()?.text(&parse(body)?)?),
            "reload" => reply(session()?.reload(&parse::<Open>(body)?.path, folder)?),
            "leave" => reply(self.leave(parse::<InSession>(body)?.session, folder)),
            _ => Err(Status::NotFound.because("there is no such call")),
        }
    }

    pub(crate) fn recording(&self, choice: &RecordingChoice) -> Result<Vec<u8>> {
        self.session(choice.session)?.recording(choice.edition)
    }
}
