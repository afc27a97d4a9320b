//! `gumption demo`

use std::{
    env,
    io::{self, IsTerminal},
    num::NonZeroU16,
    process::ExitCode,
    time::Duration,
};

use gumption_demos::{View, colony::Colony, guard::Guard, lumberjack::Lumberjack, overworld::Overworld};

use crate::{
    error::{Error, Result},
    show::terminal,
    time,
};

const MOST_PARTIES: u16 = 10_000;

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games", disable_help_subcommand = true)]
pub(crate) struct Demo {
    #[command(subcommand)]
    game: Name,
    /// The same seed gives the same run
    #[arg(long, global = true, value_name = "N", default_value_t = 0, allow_hyphen_values = true)]
    seed: u64,
    /// Print what happens instead of showing it, as when the output is not a terminal
    #[arg(long, global = true)]
    headless: bool,
    /// Run headless for this much game time, such as 90s or 48h [default: the game's own]
    #[arg(long, global = true, value_name = "TIME", value_parser = time::parse, allow_hyphen_values = true)]
    time: Option<Duration>,
}

#[derive(clap::Subcommand)]
enum Name {
    /// Parties of heroes raid an island's dungeons: utility AI in a turn-based game
    Overworld {
        /// How many parties there are; the island grows to hold them
        #[arg(long, value_name = "N", default_value = "5", value_parser = parties, allow_hyphen_values = true)]
        parties: NonZeroU16,
    },
    /// Slip past a guard: a small behavior tree
    Guard,
    /// Mark what to build, and colonists share the work: a job board
    Colony,
    /// Knife, pistol or shotgun against endless wolves: utility AI with targets
    Lumberjack,
}

fn parties(text: &str) -> std::result::Result<NonZeroU16, String> {
    let count = text.parse().ok().filter(|count: &NonZeroU16| count.get() <= MOST_PARTIES);
    count.ok_or_else(|| format!("give a whole number from 1 to {MOST_PARTIES}"))
}

impl Demo {
    pub(super) fn execute(self) -> Result<ExitCode> {
        match self.game {
            Name::Overworld { parties } => self.start(Overworld::new(self.seed, parties)?),
            Name::Guard => self.start(Guard::new(self.seed)?),
            Name::Colony => self.start(Colony::new(self.seed)?),
            Name::Lumberjack => self.start(Lumberjack::new(self.seed)?),
        }?;
        Ok(ExitCode::SUCCESS)
    }

    fn start<G: View>(&self, game: G) -> Result<()> {
        let has_screen = io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb");
        if has_screen && !self.headless && self.time.is_none() {
            return gumption_demos::play(game).map_err(|cause| {
                Error::new(format!("cannot use the terminal: {cause}")).help("--headless runs the game without one")
            });
        }
        match gumption_demos::narrate(game, self.time.unwrap_or(G::LENGTH), &mut terminal::output()) {
            // A reader that leaves has seen all it wanted.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}
