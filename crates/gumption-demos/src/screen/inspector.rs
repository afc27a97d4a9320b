//! The side pane: the selected character's state and the reason for it, plan, trees and blackboard.

use gumption::{Kind, Value};
use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Span, Text},
    widgets::{Block, Borders, Paragraph, Widget, Wrap},
};

use super::{
    AgentView, View,
    outline::Outline,
    palette::{CYAN, FAINT, FRAME, GOLD, WHITE},
    panes, plan,
};
use crate::{
    Observer,
    watch::{Notes, has_planner},
};

/// A lone tree with no more rows than this does without its heading.
const CRAMPED: u16 = 16;

pub(super) fn draw(game: &impl View, selected: usize, observer: &Observer, area: Rect, buffer: &mut Buffer) {
    let character_view = game.character_view(selected);
    let mut frame = panes::frame(character_view.name.fg(WHITE).bold());
    if game.characters() > 1 {
        frame = frame.title(Line::from(format!(" {}/{} ", selected + 1, game.characters()).fg(FAINT)).right_aligned());
    }
    let inside = frame.inner(area);
    frame.render(area, buffer);

    let keys = blackboard(game, &character_view.minds, inside);
    let keys_height = if keys.is_empty() { 0 } else { keys.len() + 1 };
    let mut reasons: Vec<_> =
        character_view.minds.iter().flat_map(|mind| why(mind, &observer.notes(mind.id))).collect();
    // It does not follow the text, or the tree would jump.
    let why_height = if reasons.is_empty() { 0 } else { 2 * usize::from(inside.height / 16).clamp(1, 2) };
    // Each may take two lines. Where only one fits, the last is the news.
    reasons.drain(..reasons.len().saturating_sub(why_height / 2));
    let planner = character_view.minds.iter().find(|mind| has_planner(mind.tree));
    let plan_height = planner.map_or(0, |_| plan_heights(inside).iter().sum());
    let others = character_view.facts.len() + why_height + plan_height + keys_height;
    let trees_height = usize::from(inside.height).saturating_sub(others);
    let heights = [character_view.facts.len(), why_height, plan_height, trees_height, keys_height];
    let [facts, why, plan, trees, board] = Layout::vertical(heights.map(length)).areas(inside);
    if let Some(mind) = planner {
        draw_plan(mind, &observer.notes(mind.id), plan_heights(inside), plan, buffer);
    }
    Text::from(character_view.facts).render(facts, buffer);
    Paragraph::new(reasons).wrap(Wrap { trim: true }).render(why, buffer);
    Text::from(keys).render(section("blackboard", board, buffer), buffer);

    let outlines: Vec<_> =
        character_view.minds.iter().map(|mind| Outline::new(mind, &observer.notes(mind.id))).collect();
    let shares = outlines.iter().map(|outline| Constraint::Fill(outline.height() as u16 + 1));
    let areas = Layout::vertical(shares).split(trees);
    for ((mind, outline), &area) in character_view.minds.iter().zip(outlines).zip(areas.iter()) {
        let is_titled = character_view.minds.len() > 1 || (plan_height > 0 && area.height > 4) || area.height > CRAMPED;
        let area = if is_titled { section(&format!("tree {}", mind.tree.main().name()), area, buffer) } else { area };
        outline.render(area, buffer);
    }
}

/// The rows for a plan's heading, its steps and its reasons. They do not follow the text, or the tree would jump.
fn plan_heights(pane: Rect) -> [usize; 3] {
    match pane.height {
        ..16 => [0, 1, 0],
        16..30 => [1, 2, 0],
        30..38 => [1, 2, 4],
        _ => [1, 2, 6],
    }
}

fn draw_plan(mind: &AgentView<'_>, notes: &Notes, heights: [usize; 3], area: Rect, buffer: &mut Buffer) {
    let [heading, steps, why] = Layout::vertical(heights.map(length)).areas(area);
    section("plan", heading, buffer);
    Text::from(plan::steps(mind, notes, steps.width.into(), steps.height.into())).render(steps, buffer);
    let mut reasons: Vec<_> = notes.why_plan().iter().map(|line| with_names_lit(line)).collect();
    // Rather no reason than half of one. Wrapping wastes a few columns of each row.
    let rows = |line: &Line<'_>| line.width().div_ceil(usize::from(why.width.saturating_sub(4).max(1)));
    while reasons.len() > 1 && reasons.iter().map(rows).sum::<usize>() > why.height.into() {
        reasons.pop();
    }
    Paragraph::new(reasons).wrap(Wrap { trim: true }).render(why, buffer);
}

fn length(lines: usize) -> Constraint {
    Constraint::Length(lines as u16)
}

/// Draws a heading, and returns the area under it.
fn section(title: &str, area: Rect, buffer: &mut Buffer) -> Rect {
    let rule = Block::new().borders(Borders::TOP).border_style(FRAME).title(format!("{title} ").fg(FAINT));
    let inside = rule.inner(area);
    rule.render(area, buffer);
    inside
}

/// Why an agent is in its innermost state, and why it was refused a place. One that is in no state has no lines.
fn why(mind: &AgentView<'_>, notes: &Notes) -> Vec<Line<'static>> {
    let running = mind.activity.active().flat_map(|leaf| leaf.path()).map(|place| place.node());
    let Some(state) = running.filter(|node| node.kind() == Kind::State).last() else { return Vec::new() };
    let unseen = || format!("in `{}`", state.subject().unwrap_or_default());
    let lines = [notes.why_in(state.id()).map_or_else(unseen, String::from)].into_iter().chain(notes.why_no_claim());
    lines.map(|line| with_names_lit(&line)).collect()
}

/// The names stand between backticks.
fn with_names_lit(line: &str) -> Line<'static> {
    line.split('`').enumerate().map(|(index, words)| words.to_owned().fg([FAINT, GOLD][index % 2])).collect()
}

/// A line for each key. If that would crowd out the tree, as many as fit share a line.
fn blackboard(game: &impl View, minds: &[AgentView<'_>], pane: Rect) -> Vec<Line<'static>> {
    let keys = || minds.iter().flat_map(|mind| mind.activity.keys());
    let is_packed = keys().count() > usize::from(pane.height / 6).max(4);
    let width = keys().map(|(name, _)| name.len() + 1).max().filter(|_| !is_packed).unwrap_or(0);
    let mut lines: Vec<Line<'_>> = Vec::new();
    for (name, value) in keys() {
        let value = value.map_or("none".fg(FAINT), |value| game.describe(value).unwrap_or_else(|| short(value)).into());
        let entry = Line::from(vec![format!("${name:width$} ").fg(CYAN), value]);
        match lines.last_mut() {
            Some(line) if is_packed && line.width() + 2 + entry.width() <= pane.width.into() => {
                line.extend([Span::raw("  ")].into_iter().chain(entry));
            }
            _ => lines.push(entry),
        }
    }
    lines
}

fn short(value: &Value) -> String {
    match value {
        Value::Float(float) => format!("{float:.2}"),
        other => other.to_string(),
    }
}
