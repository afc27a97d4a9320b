//! Runs the same agents on gumption, on other engines and by hand, and checks that all reach the same checksum.

#[cfg(feature = "bevy")]
mod bevy;
#[cfg(feature = "demos")]
mod demos;
mod engines;
mod jobs;
mod loading;
mod measure;
mod peers;
mod planning;
mod report;
mod soak;
mod targets;
mod workload;

use std::{error::Error, process::ExitCode};

use clap::Parser;

use crate::{
    engines::ENGINES,
    jobs::Load,
    measure::{Benchmark, Clock, Figures, Row},
    workload::{AGENTS, FRAMES, Workload, errands},
};

/// Compares gumption with other engines and with hand-written code.
#[derive(Parser)]
struct Arguments {
    /// Print one JSON object a line.
    #[arg(long)]
    json: bool,
    /// Take the best of this many rounds.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Run only these engines.
    #[arg(long, value_delimiter = ',')]
    engine: Vec<String>,
    /// Run only these workloads.
    #[arg(long, value_delimiter = ',')]
    workload: Vec<String>,
    /// Also run bevy_bae and dogoap, and with the feature `bevy` big-brain. They take minutes to build.
    #[arg(long)]
    peers: bool,
    /// In place of the benchmark, soak this many agents for as many frames.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(5000..))]
    soak: Option<u32>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = arguments.soak.map_or_else(|| compare(&arguments), |size| soak::run(size, size));
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn compare(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let is_wanted = |names: &[String], name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    let mut trials = trials();
    trials.extend(planning::trials(arguments.peers));
    #[cfg(feature = "bevy")]
    trials.extend(bevy::trials(arguments.peers));
    trials
        .retain(|trial| is_wanted(&arguments.engine, trial.engine) && is_wanted(&arguments.workload, &trial.workload));
    let rows = measure::best_of(arguments.rounds, &trials).and_then(verified)?;
    if arguments.json {
        report::json(&rows)
    } else {
        report::tables(&rows)
    }
    Ok(())
}

fn trials() -> Vec<Benchmark> {
    fn trial(engine: &'static str, workload: &str, run: impl Fn() -> Option<Figures> + 'static) -> Benchmark {
        Benchmark { engine, workload: workload.into(), run: Box::new(run) }
    }

    let mut trials = Vec::new();
    for workload in Workload::ALL {
        trials.extend(ENGINES.map(|engine| {
            trial(engine.name, workload.name(), move || {
                measure::ticks(AGENTS, FRAMES, Clock::Cpu, || (engine.spawn)(workload, AGENTS))
            })
        }));
    }
    trials.extend(
        Workload::ALL
            .map(|workload| trial("gumption", &format!("{}-1m", workload.name()), move || measure::million(workload))),
    );
    for workload in [Workload::Soldier, Workload::Villager] {
        trials.extend([(1, "1-thread"), (2, "2-threads")].map(|(threads, name)| {
            trial("gumption", &format!("{}-1m-{name}", workload.name()), move || measure::million_on(workload, threads))
        }));
    }
    trials.extend([
        trial("gumption", "dozing-1m", measure::million_dozing),
        trial("gumption", "rollback", || {
            measure::ticks(AGENTS, FRAMES, Clock::Cpu, || Some(engines::gumption::rolling_back(AGENTS)))
        }),
        trial("gumption", "spawn", || Some(measure::spawns())),
    ]);
    #[cfg(feature = "demos")]
    trials.extend(demos::trials());
    for (size, nodes) in [("10k", 10_000), ("100k", 100_000)] {
        let text = move || errands(nodes / 5, true).text();
        trials.push(trial("gumption", &format!("load-{size}"), move || Some(measure::load(text()))));
        for (format, shape) in
            loading::FORMATS.into_iter().flat_map(|format| loading::SHAPES.map(|shape| (format, shape)))
        {
            let load = move || Some(measure::load(loading::file(format, shape, nodes as usize)));
            trials.push(trial("gumption", &format!("load-{format}-{shape}-{size}"), load));
        }
    }
    for (name, load) in [("busy", Load::Busy), ("choosy", Load::Choosy), ("idle", Load::Idle)] {
        trials.extend([1, 10].map(|scale| {
            trial("gumption", &format!("jobs-{name}-{scale}x"), move || {
                let workers = jobs::WORKERS * scale;
                measure::ticks(workers, FRAMES, Clock::Cpu, || Some(jobs::colony(workers, load)))
            })
        }));
    }
    trials
}

fn verified(rows: Vec<Row>) -> Result<Vec<Row>, String> {
    for row in &rows {
        let by_hand = rows.iter().find(|hand| hand.engine == "hand" && hand.workload == row.workload);
        let known = Workload::ALL.into_iter().find(|workload| workload.name() == row.workload).map(Workload::checksum);
        let known = known.or_else(|| planning::checksum(&row.workload));
        // The rows on threads are named after the one that ticks in turn.
        let crowd = |row: &Row| row.workload.split_once("-1m").map(|(name, _)| name.to_owned());
        let expected = known.or(rows
            .iter()
            .find(|first| crowd(first).is_some() && crowd(first) == crowd(row))
            .map(|first| first.checksum));
        let expected = expected.or(by_hand.map(|hand| hand.checksum));
        if let Some(expected) = expected.filter(|&expected| expected != row.checksum) {
            return Err(format!(
                "{} on {} reached the checksum {}, not {expected}",
                row.engine, row.workload, row.checksum
            ));
        }
    }
    if rows.is_empty() { Err("no engine runs a workload of those names".into()) } else { Ok(rows) }
}
