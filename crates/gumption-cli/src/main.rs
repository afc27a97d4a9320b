//! The `gumption` program: runs, tests and checks behavior trees without a game.

mod census;
mod commands;
mod crowd;
mod draw;
mod file;
mod folder;
mod show;
mod signal;
mod stand_ins;
mod watch;

use std::process::ExitCode;

use clap::Parser;
use gumption_scenario::{datum, error, load, record, scenario, time};

use crate::{commands::Arguments, show::terminal};

fn main() -> ExitCode {
    Arguments::parse().execute().unwrap_or_else(|error| {
        if !error.is_closed_pipe() {
            terminal::tell(error);
        }
        ExitCode::FAILURE
    })
}
