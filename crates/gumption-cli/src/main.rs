//! The `gumption` program: runs, tests and checks behavior trees without a game.

mod commands;
mod crowd;
mod datum;
mod draw;
mod error;
mod file;
mod folder;
mod load;
mod record;
mod scenario;
mod show;
mod source;
mod stand_ins;
mod time;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use crate::{commands::Arguments, show::terminal};

fn main() -> ExitCode {
    Arguments::parse().execute().unwrap_or_else(|error| {
        if !error.is_closed_pipe() {
            terminal::tell(error);
        }
        ExitCode::FAILURE
    })
}
