//! `gumption replay`

use std::{
    io::Write,
    ops::Range,
    path::{Component, Path, PathBuf},
    process::ExitCode,
};

use gumption::{
    Statistics, Tree, Value,
    record::{Difference, Recording},
};

use crate::{
    error::{Error, Result},
    file, load,
    record::Record,
    scenario::{Draft, Outcome},
    show::{
        self,
        terminal::{self, ALERT, BAD, BOLD, DIM, GOOD, Printable, paint},
        trace::TracePrinter,
    },
    watch,
};

#[derive(clap::Args)]
pub(crate) struct Replay {
    /// A recording, from a game or from `--record`
    file: PathBuf,
    /// Find the first tick at which this tree would differ; with --to-scenario, the tree to test
    #[arg(long, value_name = "NEW")]
    tree: Option<PathBuf>,
    /// The tree in that file to start in, by name, id or title
    #[arg(long, value_name = "NAME", requires = "tree")]
    main: Option<String>,
    /// The value of a <name> variable in that file; may be repeated
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = load::variable, requires = "tree")]
    variables: Vec<(String, Value)>,
    /// Print a scenario that does the same, for `gumption test`
    #[arg(long)]
    to_scenario: bool,
    /// Write the scenario to this file in place of standard output
    #[arg(short, long, value_name = "OUT", requires = "to_scenario")]
    output: Option<PathBuf>,
    /// Print what each node did over the whole recording, in place of the trace
    #[arg(long, conflicts_with_all = ["tree", "to_scenario"])]
    stats: bool,
    /// Print one JSON object a tick, or one for the statistics
    #[arg(long, conflicts_with_all = ["tree", "to_scenario"])]
    json: bool,
    /// The first tick to take [default: the recording's first]
    #[arg(long, value_name = "TICK")]
    from: Option<u64>,
    /// The last tick to take [default: the recording's last]
    #[arg(long, value_name = "TICK")]
    until: Option<u64>,
}

impl Replay {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let recording = watch::read(&self.file)?;
        let mut replay = recording.replay()?;
        let ticks = self.ticks(&recording)?;
        let result = match &self.tree {
            _ if self.to_scenario => self.write_scenario(&mut replay, ticks),
            Some(path) => return self.compare(&recording, path, ticks),
            None if self.stats => self.count(&mut replay, ticks),
            None => self.print(&mut replay, ticks),
        };
        match result {
            Err(error) if !error.is_closed_pipe() => Err(error),
            _ => Ok(ExitCode::SUCCESS),
        }
    }

    fn ticks(&self, recording: &Recording) -> Result<Range<u64>> {
        let all = recording.ticks();
        if let Some(tick) = self.from.into_iter().chain(self.until).find(|tick| !all.contains(tick)) {
            return Err(Error::new(format!("the recording has no tick {tick}: it holds {}", watch::span(all))));
        }
        let ticks = self.from.unwrap_or(all.start)..self.until.map_or(all.end, |last| last + 1);
        if ticks.is_empty() { Err(Error::new("--from is after --until")) } else { Ok(ticks) }
    }

    fn print(&self, replay: &mut gumption::record::Replay, ticks: Range<u64>) -> Result<()> {
        replay.seek(ticks.start)?;
        let mut printer = (!self.json).then(|| TracePrinter::start(terminal::output(), replay.tree())).transpose()?;
        let result = ticks.clone().try_for_each(|_| {
            let Some((record, tick)) = Record::replayed(replay)? else { return Ok(()) };
            match &mut printer {
                Some(printer) => printer.add_replayed(record, &tick, replay.tree())?,
                None => terminal::write_json(&mut terminal::output(), &Outcome::of(&record, replay.tree()))?,
            }
            Ok::<_, Error>(())
        });
        let Some(printer) = printer else { return result };
        printer.finish()?;
        result?;
        let verdict = format!("The replay made the recorded decisions in {}.", watch::span(ticks));
        Ok(writeln!(terminal::output(), "\n{}", paint(GOOD, verdict))?)
    }

    fn count(&self, replay: &mut gumption::record::Replay, ticks: Range<u64>) -> Result<()> {
        replay.seek(ticks.start)?;
        let mut statistics = Statistics::through_reloads();
        for _ in ticks {
            replay.step(&mut statistics)?;
        }
        Ok(show::statistics::print(&statistics, self.json)?)
    }

    fn edited(&self, path: &Path) -> Result<Tree> {
        let mut tree = load::tree(path, self.main.as_deref())?;
        let variables = load::variables_of(&tree, &self.variables)?;
        tree.resolve(|name| variables.get(name).cloned());
        Ok(tree)
    }

    fn compare(&self, recording: &Recording, path: &Path, ticks: Range<u64>) -> Result<ExitCode> {
        let (mut output, name) = (terminal::output(), Printable(&path.to_string_lossy()).to_string());
        let Some(difference) = recording.first_difference(&self.edited(path)?, ticks.clone())? else {
            writeln!(output, "{}", paint(GOOD, format!("{name} does the same in {}.", watch::span(ticks))))?;
            return Ok(ExitCode::SUCCESS);
        };
        let Difference { tick, recorded, edited, is_open, why_recorded, why_edited, .. } = difference;
        let (style, verb) = if is_open { (ALERT, "cannot be followed in") } else { (BAD, "first differs in") };
        writeln!(output, "{}", paint(style.bold(), format!("{name} {verb} tick {tick}.")))?;
        for (who, what, why) in [("The recorded tree", recorded, why_recorded), ("The new tree", edited, why_edited)] {
            writeln!(output, "\n{} {}", paint(BOLD, who), Printable(&what))?;
            why.lines().try_for_each(|(_, line)| writeln!(output, "  {}", paint(DIM, Printable(line))))?;
        }
        Ok(ExitCode::FAILURE)
    }

    fn write_scenario(&self, replay: &mut gumption::record::Replay, ticks: Range<u64>) -> Result<()> {
        let mut draft = Draft::of(replay, ticks.clone())?;
        if let Some(path) = &self.tree {
            self.edited(path)?;
            self.output.iter().try_for_each(|output| file::keep_apart_from_tree(output, path))?;
            let path = self.output.as_ref().and_then(|output| seen_from(output, path)).unwrap_or(path.clone());
            draft.aim_at(&path.to_string_lossy().replace('\\', "/"), self.main.as_deref(), &self.variables);
        }
        if draft.ticks.start > 0 {
            let why = if draft.ticks == ticks { "" } else { ", since no scenario can say what came before" };
            terminal::tell(format_args!("The scenario's tick 0 is the recording's tick {}{why}.", draft.ticks.start));
        }
        match &self.output {
            Some(path) => file::keep_apart(path, &self.file, "recording")
                .and_then(|()| file::write(path, draft.file.text().as_bytes())),
            None => Ok(terminal::output().write_all(draft.file.text().as_bytes())?),
        }
    }
}

/// The way to `target` from the folder of a file that need not exist yet.
fn seen_from(file: &Path, target: &Path) -> Option<PathBuf> {
    let (folder, target) =
        (std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?, target.canonicalize().ok()?);
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    Some(up.chain(target.components().skip(shared)).collect())
}
