//! `gumption demo`

use std::{
    env, fs,
    io::{self, IsTerminal},
    num::{NonZeroU16, NonZeroUsize},
    path::{Path, PathBuf},
    process::{self, ExitCode},
    thread,
    time::Duration,
};

use gumption::{DebugLink, Tree, TreeFile};
use gumption_demos::{
    Game, Observer, Shell, View, colony::Colony, guard::Guard, lumberjack::Lumberjack, overworld::Overworld,
    stealth::Stealth,
};
use gumption_editor::Editor;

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
    /// Open the editor's live debugger on the game. Headless, the game then runs at its own pace until stopped
    #[arg(long, global = true)]
    debug: bool,
    /// The debugger's port; 0 takes any [default: 4867, or any if that is taken]
    #[arg(long, global = true, requires = "debug")]
    port: Option<u16>,
    /// Only print the debugger's address, and open no browser
    #[arg(long, global = true, requires = "debug")]
    no_open: bool,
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
    /// Knife, pistol or shotgun against endless wolves: utility AI with targets, and a cook who plans
    Lumberjack,
    /// Rob a compound that two squads guard: states, interruptions, signals and claims
    Stealth,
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
            Name::Stealth => self.start(|tree| Stealth::with_tree(seed, tree)),
        }?;
        Ok(ExitCode::SUCCESS)
    }

    fn start<G: View>(&self, new: impl FnOnce(&Tree) -> std::result::Result<G, gumption_demos::Error>) -> Result<()> {
        let has_screen = io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb");
        let is_headless = !has_screen || self.headless || self.time.is_some();
        if is_headless && self.debug && self.time.is_none() && (self.save.is_some() || self.record.is_some()) {
            return Err(
                Error::new("a headless game with --debug never ends, so it would write no file").help("add --time")
            );
        }
        let scratch = (self.debug && self.trees.is_none()).then(scratch_folder).transpose()?;
        let mut tree_file =
            self.trees.as_ref().or(scratch.as_ref()).map(|folder| tree_file::<G>(folder)).transpose()?;
        let tree = tree_file.as_mut().map_or_else(G::own_tree, TreeFile::read);
        let (mut game, report) = match &self.load {
            Some(path) => gumption_demos::load(path, &tree).map(|(game, report)| (game, Some(report)))?,
            None => (new(&tree)?, None),
        };

        let observer = self.observer(game.characters())?;
        let debugger = tree_file.as_ref().filter(|_| self.debug).map(|file| self.start_debugger(&mut game, file));
        let debugger = debugger.transpose()?;
        if is_headless {
            if let Some(report) = report.filter(|report| !report.is_whole()) {
                terminal::tell(report.to_string().trim_end());
            }
            self.narrate(game, &observer, debugger.as_ref().map(|(link, _)| link).zip(tree_file.as_mut()))?;
            return self.write_recording(observer);
        }
        let mut shell = Shell::observed_by(game, observer);
        self.save.iter().for_each(|path| shell.save_to(path.clone()));
        tree_file.into_iter().for_each(|file| shell.watch(file));
        debugger.into_iter().for_each(|(link, address)| shell.obey(link, address));
        report.iter().for_each(|report| shell.report_load(report));
        let observer = gumption_demos::play(shell).map_err(|cause| {
            Error::new(format!("cannot use the terminal: {cause}")).help("--headless runs the game without one")
        })?;
        self.write_recording(observer)
    }

    /// Opens the game's link, and an editor on its tree. Returns the link and the page's address.
    fn start_debugger<G: Game>(&self, game: &mut G, tree: &TreeFile) -> Result<(DebugLink, String)> {
        let link =
            DebugLink::named(G::NAME).map_err(|cause| Error::new(format!("cannot open the debug link: {cause}")))?;
        game.attach(&link);
        let editor = Editor::bind(tree.path(), None, self.port).map_err(|error| Error::new(error.to_string()))?;
        let editor = editor.attach_to(process::id());
        let address = editor.address();
        super::edit::announce("Debugging", tree.path(), &address, self.no_open)?;
        thread::spawn(|| editor.serve());
        Ok((link, address))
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

    fn narrate<G: View>(
        &self,
        mut game: G,
        observer: &Observer,
        live: Option<(&DebugLink, &mut TreeFile)>,
    ) -> Result<()> {
        let end = self.time.unwrap_or(if self.debug { Duration::MAX } else { G::LENGTH });
        if self.load.is_some() && game.clock() >= end {
            terminal::tell(format_args!("the save is at {} already; a later --time goes on", game.time_of_day()));
        }
        let told = match live {
            Some(live) => gumption_demos::narrate_live(&mut game, end, live, observer, &mut terminal::output()),
            None => gumption_demos::narrate(&mut game, end, observer, &mut terminal::output()),
        };
        match told {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
            // A reader that leaves has seen all it wanted, but a save or a recording must still be of the end.
            Err(_) if end < Duration::MAX && (self.save.is_some() || self.record.is_some()) => {
                gumption_demos::narrate(&mut game, end, observer, &mut io::sink())?
            }
            _ => {}
        }
        Ok(self.save.iter().try_for_each(|path| gumption_demos::save(&game, path))?)
    }
}

/// It is left behind, since it may come to hold a tree that someone has worked on.
fn scratch_folder() -> Result<PathBuf> {
    let made = tempfile::Builder::new().prefix("gumption-demo-").tempdir();
    Ok(made.map_err(|cause| Error::unwritable(&env::temp_dir(), cause))?.keep())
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
