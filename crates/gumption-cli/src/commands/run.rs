//! `gumption run`

use std::{
    collections::BTreeSet,
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use clap::{ArgGroup, value_parser};
use gumption::{Diagnostic, Statistics, Tree, Value, record::Recorder};

use crate::{
    crowd::CrowdRun,
    datum::{self, Datum},
    error::{Error, Result},
    file, load,
    record::{MOST_STEPS, Record, deliver_signals},
    scenario::{Outcome, Runner, Scenario, TreeSource},
    show::{
        self,
        terminal::{self, ALERT, Printable, paint},
        trace::TracePrinter,
    },
    signal::TimedSignal,
    stand_ins::{StandInContext, StandIns},
    time,
    watch::{self, Watch},
};

const USUAL_TICKS: u64 = 60;

/// Names listed in the notice about stand-ins.
const MOST_NAMES: usize = 8;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("input").required(true).args(["file", "scenario"])))]
pub(crate) struct Run {
    /// A tree file in any format, to run with seeded stand-ins for its tasks
    file: Option<PathBuf>,
    /// Run this scenario's tree with its scripted tasks
    #[arg(long, value_name = "FILE", conflicts_with = "Setup")]
    scenario: Option<PathBuf>,
    /// How many ticks to run [default: 60, or as many as the scenario expects]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Print one JSON object a tick, or one for a whole crowd or for the statistics
    #[arg(long)]
    json: bool,
    /// Print what each node did over the whole run, in place of the trace; for a crowd, its shares and its suspects
    #[arg(long)]
    stats: bool,
    /// Write a recording of the run, for `replay` and `why`
    #[arg(long, value_name = "OUT", conflicts_with = "agents")]
    record: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

// What a scenario would say for itself.
#[derive(clap::Args)]
#[command(next_help_heading = "Without a scenario")]
struct Setup {
    /// The time handed to each tick: 250ms, or 0.25 for seconds [default: 100ms]
    #[arg(long, value_name = "TIME", value_parser = time::parse, allow_hyphen_values = true)]
    dt: Option<Duration>,
    /// Seeds the stand-ins and the tree's random nodes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The tree in the file to start in, by name, id or title
    #[arg(long, value_name = "NAME")]
    main: Option<String>,
    /// The value of a <name> variable; may be repeated
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = load::variable)]
    variables: Vec<(String, Value)>,
    /// The first value of a key or a parameter, such as health=40, rest=2s or home=1,0,2; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key)]
    keys: Vec<(String, Datum)>,
    /// A signal to send before a tick, such as 3:alarm, 3:hit=12 or 3:seen=#7; may be repeated
    #[arg(long = "signal", value_name = "TICK:NAME[=VALUE]")]
    signals: Vec<TimedSignal>,
    /// The steps that a tick may take [default: enough for a tick without loops]
    #[arg(long, value_name = "STEPS", value_parser = value_parser!(u32).range(1..=MOST_STEPS.into()))]
    budget: Option<u32>,
    /// Run a crowd of this many agents, and measure it
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    agents: Option<u64>,
    /// How many agents share each blackboard [default: up to 100 if the tree works in squads, or else 1]
    #[arg(long, value_name = "N", requires = "agents", value_parser = value_parser!(u64).range(1..))]
    squad: Option<u64>,
    /// The threads that tick the crowd [default: one for each core]
    #[arg(long, value_name = "N", requires = "agents", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Run {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let result = match (&self.scenario, &self.file) {
            (Some(scenario), _) => self.run_scenario(scenario),
            (None, Some(file)) => self.run_stand_ins(file),
            (None, None) => unreachable!("the group `input` is required"),
        };
        match result {
            // A reader that leaves has seen all it wanted, and a run has no verdict to withhold.
            Err(error) if !error.is_closed_pipe() => Err(error),
            _ => Ok(ExitCode::SUCCESS),
        }
    }

    fn run_scenario(&self, path: &Path) -> Result<()> {
        let scenario = Scenario::load(path)?;
        let ticks = self.ticks.or(scenario.ticks()).ok_or_else(|| {
            Error::new("the scenario has no `expect` to say how long it runs").help("give the length with --ticks N")
        })?;
        self.record.iter().try_for_each(|record| file::keep_apart(record, path, "scenario"))?;
        if let TreeSource::File(tree) = &scenario.tree {
            self.spare(tree)?;
        }
        let mut runner = Runner::new(scenario)?;
        warn(runner.warnings());
        self.play(&runner.tree().clone(), ticks, |_, watch| runner.tick(watch))
    }

    fn run_stand_ins(&self, path: &Path) -> Result<()> {
        let Setup { dt, seed, budget, agents, squad, threads, ref signals, .. } = self.setup;
        self.spare(path)?;
        let tree = load::tree(path, self.setup.main.as_deref())?;
        let variables = load::variables_of(&tree, &self.setup.variables)?;
        let given: Vec<_> = self.setup.keys.iter().map(|(name, _)| name.as_str()).collect();
        let stand_ins = StandIns::new(tree, &variables, &given)?;
        let behavior = &stand_ins.behavior;
        let (mut agent, keys) = (behavior.spawn_seeded(seed), &self.setup.keys[..]);
        datum::write_all(keys, &mut agent.blackboard())?;
        let ticks = self.ticks.unwrap_or(USUAL_TICKS);
        signals.iter().try_for_each(|signal| signal.check(behavior, ticks))?;
        warn(behavior.warnings());
        if let Some(notice) = notice(&stand_ins, seed) {
            if self.json { terminal::tell(notice) } else { writeln!(terminal::output(), "{notice}\n")? }
        }

        let (dt, budget) = (dt.unwrap_or(time::USUAL_DT), budget.unwrap_or(behavior.budget()));
        if let Some(agents) = agents {
            let measured =
                CrowdRun { agents, squad, threads, ticks, dt, seed, budget, keys, signals, stats: self.stats }
                    .run(behavior)?;
            let print = if self.json { terminal::write_json } else { show::crowd::print };
            return Ok(print(&mut terminal::output(), &measured)?);
        }
        self.play(behavior.tree(), ticks, |tick, watch| {
            let mut record = Record::default();
            for signal in signals.iter().filter(|signal| signal.tick == tick) {
                agent.signal_with(&signal.name, signal.value.clone());
            }
            record.tick(&mut agent, &mut StandInContext { seed, tick }, dt, budget, watch.trace());
            deliver_signals(&mut agent, true);
            Ok(record)
        })
    }

    /// Fails if the recording would replace one of this tree's files.
    fn spare(&self, tree: &Path) -> Result<()> {
        self.record.iter().try_for_each(|record| file::keep_apart_from_tree(record, tree))
    }

    fn play(&self, tree: &Tree, ticks: u64, mut tick: impl FnMut(u64, &mut Watch) -> Result<Record>) -> Result<()> {
        let mut watch = Watch {
            recorder: self.record.as_ref().map(|_| Recorder::new()),
            statistics: self.stats.then(Statistics::new),
        };
        let mut records = (0..ticks).map(|number| tick(number, &mut watch));
        let mut result = if self.stats { Ok(()) } else { self.print(tree, &mut records) };
        // The recording is of the whole run, however much of the trace was read.
        if self.stats || (self.record.is_some() && result.as_ref().is_err_and(Error::is_closed_pipe)) {
            result = records.try_for_each(|record| record.map(drop));
        }
        if let Some((path, recorder)) = self.record.as_ref().zip(watch.recorder) {
            watch::write(&recorder, path)?;
        }
        result?;
        watch.statistics.map_or(Ok(()), |statistics| Ok(show::statistics::print(&statistics, self.json)?))
    }

    fn print(&self, tree: &Tree, mut records: impl Iterator<Item = Result<Record>>) -> Result<()> {
        let mut output = terminal::output();
        if self.json {
            return records.try_for_each(|record| {
                let record = record?;
                record.faults().for_each(|fault| terminal::tell(format_args!("fault: {}", Printable(fault))));
                Ok(terminal::write_json(&mut output, &Outcome::of(&record, tree))?)
            });
        }
        let mut printer = TracePrinter::start(output, tree)?;
        let result = records.try_for_each(|record| Ok(printer.add(record?)?));
        printer.finish()?;
        result
    }
}

fn key(argument: &str) -> std::result::Result<(String, Datum), &'static str> {
    let (name, value) = argument.split_once('=').ok_or("give a key and a value, such as health=40")?;
    Ok((name.strip_prefix('$').unwrap_or(name).into(), Datum::spelt(value)))
}

fn warn(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| terminal::tell(format_args!("{warning:#}\n")));
}

/// Says what is made up, so that nobody takes the run for their game's.
fn notice(stand_ins: &StandIns, seed: u64) -> Option<String> {
    let parts = [
        ("tasks, with made-up results", &stand_ins.tasks),
        ("custom nodes, which try their children from a random one on", &stand_ins.custom_nodes),
        ("expected effects, which come true", &stand_ins.effects),
    ];
    let lines = parts.into_iter().filter(|(_, names)| !names.is_empty());
    let lines: String = lines.map(|(what, names)| format!("\n  {what}: {}", some_of(names))).collect();
    let heading = paint(ALERT, format!("No scenario was given, so stand-ins (seed {seed}) play the game's part."));
    (!lines.is_empty()).then(|| format!("{heading}{lines}"))
}

fn some_of(names: &BTreeSet<String>) -> String {
    let shown = names.iter().take(MOST_NAMES).map(String::as_str).collect::<Vec<_>>().join(", ");
    if names.len() > MOST_NAMES { format!("{shown} and {} more", names.len() - MOST_NAMES) } else { shown }
}
