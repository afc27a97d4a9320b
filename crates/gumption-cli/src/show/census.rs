//! Prints a crowd's statistics: its choices over time, where it spent its time, and its suspects.

use std::io::{self, Write};

use indicatif::HumanCount;

use super::{
    statistics::{DEEPEST, percent},
    terminal::{ALERT, BOLD, CHOICE, DIM, Printable, counted, paint},
};
use crate::census::{CrowdStatistics, Suspect};

/// The columns that a whole run takes, at most.
const WIDTH: usize = 30;

pub(super) fn print(output: &mut impl Write, statistics: &CrowdStatistics) -> io::Result<()> {
    let figures =
        |share, agents: usize| format!("{:4.0}%  {:>9}", percent(share), HumanCount(agents as u64).to_string());
    let width = statistics.times.len().clamp("over time".len(), WIDTH);
    if !statistics.choices.is_empty() {
        writeln!(output, "\n{}", paint(DIM, format!("share     agents  {:width$}  choice", "over time")))?;
    }
    for choice in &statistics.choices {
        let within = choice.within.as_ref().map(|branch| format!(" in {branch}")).unwrap_or_default();
        let (line, name) = (paint(CHOICE, sparkline(&choice.series)), Printable(&choice.name));
        writeln!(
            output,
            "{}  {line:width$}  {} {name}{}",
            figures(choice.share, choice.agents),
            choice.kind,
            paint(DIM, within)
        )?;
    }

    writeln!(output, "\n{}", paint(DIM, "share     agents  node"))?;
    for (index, heat) in statistics.nodes.iter().enumerate() {
        let is_entry = heat.tree == statistics.nodes[0].tree;
        if index > 0 && heat.depth == 0 {
            writeln!(output, "{:18}{}", "", paint(BOLD, format!("tree {}", Printable(&heat.tree))))?;
        }
        let indent = "  ".repeat((heat.depth + usize::from(!is_entry)).min(DEEPEST));
        writeln!(output, "{}  {indent}{}", figures(heat.share, heat.agents), Printable(&heat.node))?;
    }

    writeln!(output)?;
    statistics.suspects.iter().try_for_each(|suspects| match &suspects.worst {
        None => writeln!(output, "{}", paint(DIM, format!("{}: none", suspects.kind))),
        Some(Suspect { seed, facts }) => {
            let (kind, agents) =
                (paint(ALERT, format!("{}:", suspects.kind)), counted(suspects.agents as u64, "agent"));
            writeln!(output, "{kind} {agents}, such as --seed {seed}: {}", Printable(facts))
        }
    })
}

/// A full block is all agents, and a space none.
fn sparkline(shares: &[f32]) -> String {
    let columns = shares.len().min(WIDTH);
    let column = |index: usize| {
        let shares = &shares[index * shares.len() / columns..(index + 1) * shares.len() / columns];
        let eighths = (8.0 * shares.iter().sum::<f32>() / shares.len() as f32).ceil();
        [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(eighths as usize).min(8)]
    };
    (0..columns).map(column).collect()
}
