//! An agent's plan as a row of steps.

use gumption::Node;
use ratatui::{
    style::Stylize,
    text::{Line, Span},
};

use super::{
    AgentView,
    outline::sign,
    palette::{FAINT, GOLD, NIGHT, TEXT},
};
use crate::watch::{Mark, Notes};

/// The steps in order, on at most `height` lines: those that are done, the running one, and those to come, which
/// have the numbers that they have in the tree. Where room is short, those that are done go first.
pub(super) fn steps(mind: &AgentView<'_>, notes: &Notes, width: usize, height: usize) -> Vec<Line<'static>> {
    let left: Vec<_> = mind.activity.plan().map(|step| step.node()).collect();
    if left.is_empty() {
        return vec!["none".fg(FAINT).into()];
    }
    let done = notes.steps_done(left.len());
    let past = done.iter().map(|&step| vec![sign(Mark::Succeeded), name(mind.tree.node(step)).fg(FAINT)]);
    let coming = left.iter().enumerate().map(|(index, &step)| match index {
        0 => vec![format!(" {} ", name(step)).fg(NIGHT).bg(GOLD).bold()],
        _ => vec![format!("{} ", done.len() + index + 1).fg(GOLD), name(step).fg(TEXT)],
    });
    let all: Vec<_> = past.chain(coming).collect();
    let fitting = (0..done.len()).map(|skipped| flow(&all[skipped..], width)).find(|lines| lines.len() <= height);
    fitting.unwrap_or_else(|| flow(&all[done.len()..], width))
}

fn name(step: Node<'_>) -> String {
    step.label().map_or_else(|| step.name().into(), |label| format!("@{label}"))
}

/// As many steps on each line as fit.
fn flow(steps: &[Vec<Span<'static>>], width: usize) -> Vec<Line<'static>> {
    let mut lines: Vec<Line<'_>> = Vec::new();
    for step in steps.iter().cloned().map(Line::from) {
        match lines.last_mut() {
            Some(line) if line.width() + 2 + step.width() <= width => {
                line.extend(["  ".into()].into_iter().chain(step))
            }
            _ => lines.push(step),
        }
    }
    lines
}
