//! The subcommands, one to a module.

mod check;
mod completions;
mod convert;
mod demo;
mod draw;
mod edit;
mod fmt;
mod lsp;
mod new;
mod replay;
mod run;
mod test;
mod why;

use std::process::ExitCode;

use crate::error::Result;

/// Writes, runs, tests and debugs behavior trees, with or without a game.
#[derive(clap::Parser)]
#[command(name = "gumption", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Watch or play a small game whose characters run on gumption
    Demo(demo::Demo),
    /// Write a starter tree, and a scenario that tests it
    New(new::New),
    /// Edit trees, try them and debug a running game, in the browser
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
    /// Serve `.bt` files to a text editor, by the Language Server Protocol
    Lsp(lsp::Lsp),
    /// Draw a tree in the terminal, or as SVG, DOT or Mermaid
    Draw(draw::Draw),
    /// Write a tree file in another format
    Convert(convert::Convert),
    /// Print a script that completes these commands in a shell
    Completions(completions::Completions),
}

impl Arguments {
    pub(crate) fn execute(self) -> Result<ExitCode> {
        match self.command {
            Command::Demo(demo) => demo.execute(),
            Command::New(new) => new.execute(),
            Command::Edit(edit) => edit.execute(),
            Command::Run(run) => run.execute(),
            Command::Test(test) => test.execute(),
            Command::Replay(replay) => replay.execute(),
            Command::Why(why) => why.execute(),
            Command::Check(check) => check.execute(),
            Command::Fmt(fmt) => fmt.execute(),
            Command::Lsp(lsp) => lsp.execute(),
            Command::Draw(draw) => draw.execute(),
            Command::Convert(convert) => convert.execute(),
            Command::Completions(completions) => completions.execute(),
        }
    }
}
