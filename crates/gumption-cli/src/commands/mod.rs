//! The subcommands, one to a module.

mod check;
mod convert;
mod demo;
mod draw;
mod edit;
mod fmt;
mod replay;
mod run;
mod test;
mod why;

use std::process::ExitCode;

use crate::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Watch or play a small game whose characters run on gumption
    Demo(demo::Demo),
    /// Edit trees and try them, in the browser
    Edit(edit::Edit),
    /// Run a tree with stand-in tasks, or a scenario, and show what happens
    Run(run::Run),
    /// Run scenarios, and show the first difference in each
    Test(test::Test),
    /// Run a recording again without the game, try an edited tree on it, or make a scenario of it
    Replay(replay::Replay),
    /// Say why a recorded agent did what it did in one tick
    Why(why::Why),
    /// Find what is wrong in tree files
    Check(check::Check),
    /// Give `.bt` files the standard layout
    Fmt(fmt::Fmt),
    /// Draw a tree in the terminal, or as SVG, DOT or Mermaid
    Draw(draw::Draw),
    /// Write a tree file in another format
    Convert(convert::Convert),
}

impl Command {
    pub(crate) fn execute(self) -> Result<ExitCode> {
        match self {
            Self::Demo(demo) => demo.execute(),
            Self::Edit(edit) => edit.execute(),
            Self::Run(run) => run.execute(),
            Self::Test(test) => test.execute(),
            Self::Replay(replay) => replay.execute(),
            Self::Why(why) => why.execute(),
            Self::Check(check) => check.execute(),
            Self::Fmt(fmt) => fmt.execute(),
            Self::Draw(draw) => draw.execute(),
            Self::Convert(convert) => convert.execute(),
        }
    }
}
