//! `gumption demo`

use std::{
    env, fs,
    io::{self, IsTerminal},
    num::{NonZeroU16, NonZeroUsize},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use gumption::{Tree, TreeFile};
use gumption_demos::{
    Game, Observer, Shell, View, colony::Colony, guard::Guard, lumberjack::Lumberjack, overworld::Overworld,
};

use crate::{
    error::{Error, Result},
    file,
    show::terminal,
    time, watch,
};

const USUAL_PARTIES: NonZeroU16 = NonZeroU16::new(5).unwrap();
const MOST_PARTIES: u16 = 10_000;

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games", disable_help_subcommand = true)]
pub(crate) struct Demo {
    #[command(subcommand)]
    game: Name,
    /// The same seed gives the same run [default: 0]
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true)]
    seed: Option<u64>,
    /// Print what happens instead of showing it, as when the output is not a terminal
    #[arg(long, global = true)]
    headless: bool,
    /// Run headless until the game's clock shows this, such as 90s or 48h [default: the game's own]
    #[arg(long, global = true, value_name = "TIME", value_parser = time::parse, allow_hyphen_values = true)]
    time: Option<Duration>,
    /// Save the game here: at the end of a headless run, or when you press s
    #[arg(long, global = true, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a save
    #[arg(long, global = true, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Take the game's tree from this folder, where it is written if missing, and reload it as you edit
    #[arg(long, global = true, value_name = "DIR")]
    trees: Option<PathBuf>,
    /// When the game ends, write a recording of one character, for `replay` and `why`
    #[arg(long, global = true, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The character to record, counted from 1 [default: 1]
    #[arg(long, global = true, value_name = "N")]
    character: Option<NonZeroUsize>,
}

#[derive(clap::Subcommand)]
enum Name {
    /// Parties of heroes raid an island's dungeons: utility AI in a turn-based game
    Overworld {
        /// How many parties there are; the island grows to hold them [default: 5]
        #[arg(long, value_name = "N", value_parser = parties, allow_hyphen_values = true)]
        parties: Option<NonZeroU16>,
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
        if self.load.is_some() && (self.seed.is_some() || matches!(self.game, Name::Overworld { parties: Some(_) })) {
            return Err(Error::new("--seed and --parties make a new game, so they cannot go with --load"));
        }
        let seed = self.seed.unwrap_or(0);
        match self.game {
            Name::Overworld { parties } => {
                self.start(|tree| Overworld::with_tree(seed, parties.unwrap_or(USUAL_PARTIES), tree))
            }
            Name::Guard => self.start(|tree| Guard::with_tree(seed, tree)),
            Name::Colony => self.start(|tree| Colony::with_tree(seed, tree)),
            Name::Lumberjack => self.start(|tree| Lumberjack::with_tree(seed, tree)),
        }?;
        Ok(ExitCode::SUCCESS)
    }

    fn start<G: View>(&self, new: impl FnOnce(&Tree) -> std::result::Result<G, gumption_demos::Error>) -> Result<()> {
        let mut tree_file = self.trees.as_deref().map(tree_file::<G>).transpose()?;
        let tree = tree_file.as_mut().map_or_else(G::own_tree, TreeFile::read);
        let (game, report) = match &self.load {
            Some(path) => gumption_demos::load(path, &tree).map(|(game, report)| (game, Some(report)))?,
            None => (new(&tree)?, None),
        };

        let observer = self.observer(game.characters())?;
        let has_screen = io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb");
        if !has_screen || self.headless || self.time.is_some() {
            if let Some(report) = report.filter(|report| !report.is_whole()) {
                terminal::tell(report.to_string().trim_end());
            }
            self.narrate(game, &observer)?;
            return self.write_recording(observer);
        }
        let mut shell = Shell::observed_by(game, observer);
        self.save.iter().for_each(|path| shell.save_to(path.clone()));
        tree_file.into_iter().for_each(|file| shell.watch(file));
        report.iter().for_each(|report| shell.report_load(report));
        let observer = gumption_demos::play(shell).map_err(|cause| {
            Error::new(format!("cannot use the terminal: {cause}")).help("--headless runs the game without one")
        })?;
        self.write_recording(observer)
    }

    fn observer(&self, characters: usize) -> Result<Observer> {
        match (&self.record, self.character.map_or(1, NonZeroUsize::get)) {
            (None, _) if self.character.is_some() => {
                Err(Error::new("--character says whom to record").help("add --record FILE"))
            }
            (None, _) => Ok(Observer::default()),
            (_, number) if number > characters => {
                Err(Error::new(format!("there is no character {number}: this game has {characters}")))
            }
            (_, number) => Ok(Observer::recording(number - 1)),
        }
    }

    fn write_recording(&self, observer: Observer) -> Result<()> {
        let Some((recorder, path)) = observer.into_recorder().zip(self.record.as_ref()) else { return Ok(()) };
        self.save.iter().chain(&self.load).try_for_each(|save| file::keep_apart(path, save, "save"))?;
        watch::write(&recorder, path)
    }

    fn narrate<G: Game>(&self, mut game: G, observer: &Observer) -> Result<()> {
        let end = self.time.unwrap_or(G::LENGTH);
        if self.load.is_some() && game.clock() >= end {
            terminal::tell(format_args!("the save is at {} already; a later --time goes on", game.time_of_day()));
        }
        match gumption_demos::narrate(&mut game, end, observer, &mut terminal::output()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
            // A reader that leaves has seen all it wanted, but a save or a recording must still be of the end.
            Err(_) if self.save.is_some() || self.record.is_some() => {
                gumption_demos::narrate(&mut game, end, observer, &mut io::sink())?
            }
            _ => {}
        }
        Ok(self.save.iter().try_for_each(|path| gumption_demos::save(&game, path))?)
    }
}

/// The game's tree in a folder. If it is not there, the one that the game comes with is written.
fn tree_file<G: Game>(folder: &Path) -> Result<TreeFile> {
    let path = folder.join(G::NAME).with_extension("bt");
    if path.symlink_metadata().is_err() {
        fs::create_dir_all(folder).map_err(|cause| Error::unwritable(folder, cause))?;
        file::write(&path, G::TREE.as_bytes())?;
    }
    Ok(TreeFile::new(path))
}
