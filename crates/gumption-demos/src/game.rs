//! What every simulation has in common, and running one without a screen.

use std::{
    fmt::Display,
    io::{self, Write},
    time::Duration,
};

use gumption::{Carryover, DebugLink, Save, Tree};

use crate::{Error, Observer};

/// A simulation. The same seed and the same steps give the same events.
pub trait Game: Sized {
    /// Something that happened. It prints as a sentence.
    type Event: Display;

    /// Its name on the command line, in its saves and of its tree's file.
    const NAME: &str;
    /// The text of the tree that it comes with.
    const TREE: &str;
    /// The game time that makes a good story.
    const LENGTH: Duration;

    /// Plays one frame, or in a turn-based game one turn. Every tick goes through the observer.
    fn step(&mut self, observer: &Observer) -> Vec<Self::Event>;

    /// The game time since the start.
    fn clock(&self) -> Duration;

    /// The clock as the player reads it.
    fn time_of_day(&self) -> String {
        format!("{:.1}s", self.clock().as_secs_f64())
    }

    /// What the run has come to so far: figures, each with its name.
    fn summary(&self) -> Vec<(&'static str, String)>;

    /// The tree that it comes with.
    fn own_tree() -> Tree {
        Tree::read(&format!("{}.bt", Self::NAME), Self::TREE.as_bytes())
    }

    /// Moves every agent to another tree at once, and says what became of their state. After an error nothing has changed.
    fn reload(&mut self, tree: &Tree, observer: &Observer) -> Result<Carryover, Error>;

    /// Shows its characters to the debugger, and tells that what things are called.
    fn attach(&mut self, link: &DebugLink);

    /// Shows the debugger its characters and any job board. It is called once a frame, so that a page which comes during
    /// a pause sees them too.
    fn show(&mut self, link: &DebugLink);

    /// The world and its agents.
    fn save(&self) -> Result<Save, Error>;

    /// A game that goes on as the saved one would after a [`reload`](Self::reload) of `tree`.
    fn from_save(save: &Save, tree: &Tree) -> Result<(Self, Carryover), Error>;
}

/// Runs a game until its clock shows `length`, and prints each event and then the summary.
pub fn narrate(game: &mut impl Game, length: Duration, observer: &Observer, output: &mut impl Write) -> io::Result<()> {
    while game.clock() < length {
        narrate_step(game, observer, output)?;
    }
    summarize(game, output)
}

pub(crate) fn narrate_step(game: &mut impl Game, observer: &Observer, output: &mut impl Write) -> io::Result<()> {
    for event in game.step(observer) {
        writeln!(output, "{:>12}  {event}", game.time_of_day())?;
    }
    observer.take_faults().iter().try_for_each(|fault| writeln!(output, "{:>12}  fault: {fault}", game.time_of_day()))
}

pub(crate) fn summarize(game: &impl Game, output: &mut impl Write) -> io::Result<()> {
    writeln!(output)?;
    let summary = game.summary();
    let width = summary.iter().map(|(name, _)| name.len()).fold(12, usize::max);
    summary.iter().try_for_each(|(name, figure)| writeln!(output, "{name:>width$}  {figure}"))
}
