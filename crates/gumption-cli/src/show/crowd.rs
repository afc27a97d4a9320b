//! Prints the measurements of a crowd.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    io::{self, Write},
};

use indicatif::HumanCount;

use super::terminal::{BAD, BOLD, BUSY, CHOICE, DIM, Printable, counted, paint};
use crate::crowd::Measurements;

/// The columns that a bar for all agents takes.
const BAR: usize = 30;

pub(crate) fn print(output: &mut impl Write, measured: &Measurements) -> io::Result<()> {
    let (agents, ticks) = (counted(measured.agents, "agent"), counted(measured.ticks, "tick"));
    let threads = counted(measured.threads as u64, "thread");
    let squads = measured.squad.map(|squad| format!(" in squads of {squad}")).unwrap_or_default();
    writeln!(output, "{agents}{squads}, {ticks}, {threads}: {:.3}s", measured.seconds)?;
    writeln!(output, "{} agent-ticks per second", paint(BOLD, HumanCount(measured.agent_ticks_per_second as u64)))?;
    writeln!(output, "{:.1} bytes per agent", paint(BOLD, measured.bytes_per_agent))?;

    if let Some(statistics) = &measured.statistics {
        return super::census::print(output, statistics);
    }

    writeln!(output, "\nAfter the last tick:")?;
    let largest_first = |counts: &BTreeMap<String, u64>, prefix: &str, style| {
        let row = |(name, &count): (&String, &u64)| (format!("{prefix}{}", Printable(name)), count, style);
        let mut rows: Vec<_> = counts.iter().map(row).collect();
        rows.sort_by_key(|&(_, count, _)| Reverse(count));
        rows
    };
    let mut rows = largest_first(&measured.active, "", BUSY);
    rows.extend([("(in no action)".into(), measured.idle, DIM), ("(suspended)".into(), measured.suspended, DIM)]);
    rows.extend(largest_first(&measured.states, "in state ", CHOICE));
    for (name, count, style) in rows.into_iter().filter(|&(_, count, _)| count > 0) {
        let share = count as f64 / measured.agents as f64;
        let bar = "█".repeat((share * BAR as f64).round() as usize);
        writeln!(output, "{:5.1}%  {:BAR$}  {name}", share * 100.0, paint(style, bar))?;
    }
    for (fault, &count) in &measured.faults {
        writeln!(output, "{} in {}: {}", paint(BAD.bold(), "fault"), counted(count, "agent"), Printable(fault))?;
    }
    Ok(())
}
