//! Prints statistics beside the tree, and then what a designer should look at.

use std::io::{self, Write};

use gumption::{Kind, Node, NodeStatistics, Statistics, Tree};
use serde_json::json;

use super::{
    names::{self, subtrees},
    terminal::{self, ALERT, BOLD, CHOICE, DIM, Printable, counted, paint},
};
use crate::time;

/// Levels that are shown by their indentation.
pub(super) const DEEPEST: usize = 40;

pub(crate) fn print(statistics: &Statistics, as_json: bool) -> io::Result<()> {
    let output = &mut terminal::output();
    if as_json {
        return terminal::write_json(output, &to_json(statistics));
    }
    let Some(tree) = statistics.tree() else { return writeln!(output, "There was no tick to count.") };
    let title = paint(BOLD, Printable(tree.main().title().unwrap_or(tree.main().name())));
    writeln!(output, "{title}: {} in {}", counted(statistics.ticks(), "tick"), time::rounded(statistics.time()))?;
    writeln!(
        output,
        "{}",
        paint(DIM, row(["visits", "success", "failure", "aborted", "running"].map(String::from)) + "node")
    )?;
    for subtree in subtrees(tree).filter(|subtree| statistics.node(subtree.root().id()).visits > 0) {
        let is_entry = subtree.root().id() == tree.main().root().id();
        if !is_entry {
            writeln!(
                output,
                "{}{}",
                row(Default::default()),
                paint(BOLD, format!("tree {}", Printable(subtree.name())))
            )?;
        }
        let mut pending = vec![(subtree.root(), usize::from(!is_entry))];
        while let Some((node, depth)) = pending.pop() {
            let counts = statistics.node(node.id());
            let line = Printable(&node.to_string()).to_string();
            writeln!(
                output,
                "{}{}{line}{}",
                row(figures(counts)),
                "  ".repeat(depth.min(DEEPEST)),
                remarks(node, counts)
            )?;
            if counts.visits > 0 {
                pending.extend(node.children().rev().map(|child| (child, depth + 1)));
            }
        }
    }
    let (findings, branches) = (findings(statistics, tree), names::Branches::of(tree));
    if !findings.is_empty() {
        writeln!(output)?;
    }
    findings.iter().try_for_each(|(what, node)| {
        let branch = branches.above(*node).map(|branch| format!(" in {branch}")).unwrap_or_default();
        writeln!(output, "{} {}{}", paint(ALERT, format!("{what}:")), Printable(&node.to_string()), paint(DIM, branch))
    })
}

/// For showing with no decimals. 0% and 100% are kept for never and always.
pub(super) fn percent(share: f64) -> f64 {
    if share > 0.0 && share < 1.0 { (share * 100.0).clamp(1.0, 99.0) } else { share * 100.0 }
}

fn row(cells: [String; 5]) -> String {
    let [visits, successes, failures, aborts, time] = cells;
    format!("{visits:>7} {successes:>8} {failures:>8} {aborts:>8} {time:>9}  ")
}

fn figures(counts: NodeStatistics) -> [String; 5] {
    let unless_zero = |count: u64| if count == 0 { String::new() } else { count.to_string() };
    let time = if counts.time.is_zero() { String::new() } else { time::rounded(counts.time) };
    [
        counts.visits.to_string(),
        unless_zero(counts.successes),
        unless_zero(counts.failures),
        unless_zero(counts.aborts),
        time,
    ]
}

fn remarks(node: Node<'_>, counts: NodeStatistics) -> String {
    let share = counts.share.map(|share| {
        let percent = percent(share);
        if node.kind() == Kind::State {
            let entries = counted(counts.switches, "time");
            return format!("  {}", paint(CHOICE, format!("share {percent:.0}%, entered {entries}")));
        }
        let rate = counts.switches_a_minute;
        // In a slow game a switch is rare, and must still not print as none.
        let places = if rate > 0.0 && rate < 1.0 { 1 - rate.log10().floor() as i32 } else { 1 } as usize;
        format!("  {}", paint(CHOICE, format!("share {percent:.0}%, {rate:.places$} switches a minute")))
    });
    let faults = (counts.faults > 0).then(|| format!("  {}", paint(ALERT, counted(counts.faults, "fault"))));
    share.into_iter().chain(faults).collect()
}

fn findings<'a>(statistics: &'a Statistics, tree: &'a Tree) -> Vec<(&'static str, Node<'a>)> {
    let has_rivals = |node: &Node<'_>| {
        let utility = node.parent().filter(|parent| parent.kind() == Kind::Utility);
        utility.is_some_and(|utility| utility.children().len() > 1 && statistics.node(utility.id()).visits > 0)
    };
    let options = subtrees(tree).flat_map(|subtree| subtree.root().descendants()).filter(has_rivals);
    let mut findings: Vec<_> = options
        .filter_map(|option| match statistics.node(option.id()).share? {
            0.0 => Some(("never wins", option)),
            1.0 => Some(("always wins", option)),
            _ => None,
        })
        .collect();
    findings.extend(statistics.never_reached().filter(|node| !has_rivals(node)).map(|node| ("never reached", node)));
    findings
}

fn to_json(statistics: &Statistics) -> serde_json::Value {
    let mut nodes = Vec::new();
    for subtree in statistics.tree().into_iter().flat_map(subtrees) {
        let mut pending = vec![(subtree.root(), 0)];
        while let Some((node, depth)) = pending.pop() {
            let counts = statistics.node(node.id());
            let mut entry = json!({
                "tree": subtree.name(), "depth": depth, "node": node.to_string(),
                "visits": counts.visits, "successes": counts.successes, "failures": counts.failures,
                "aborts": counts.aborts, "faults": counts.faults, "seconds": counts.time.as_secs_f64(),
            });
            if let Some(share) = counts.share {
                (entry["share"], entry["switches_a_minute"]) = (json!(share), json!(counts.switches_a_minute));
            }
            if node.kind() == Kind::State {
                entry["entries"] = json!(counts.switches);
            }
            nodes.push(entry);
            pending.extend(node.children().rev().map(|child| (child, depth + 1)));
        }
    }
    let never_reached: Vec<_> = statistics.never_reached().map(|node| node.to_string()).collect();
    json!({
        "ticks": statistics.ticks(), "seconds": statistics.time().as_secs_f64(),
        "nodes": nodes, "never_reached": never_reached,
    })
}
