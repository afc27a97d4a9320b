//! The side pane: the selected character's state, trees and blackboard.

use gumption::Value;
use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Text},
    widgets::{Block, Borders, Widget},
};

use super::{
    AgentView, View,
    outline::Outline,
    palette::{CYAN, FAINT, FRAME, WHITE},
    panes,
};
use crate::Observer;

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

    let keys = blackboard(game, &character_view.minds);
    let keys_height = if keys.is_empty() { 0 } else { keys.len() + 1 };
    let trees_height = usize::from(inside.height).saturating_sub(character_view.facts.len() + keys_height);
    let [facts, trees, board] =
        Layout::vertical([character_view.facts.len(), trees_height, keys_height].map(length)).areas(inside);
    Text::from(character_view.facts).render(facts, buffer);
    Text::from(keys).render(section("blackboard", board, buffer), buffer);

    let outlines: Vec<_> =
        character_view.minds.iter().map(|mind| Outline::new(mind, &observer.notes(mind.id))).collect();
    let shares = outlines.iter().map(|outline| Constraint::Fill(outline.height() as u16 + 1));
    let areas = Layout::vertical(shares).split(trees);
    for ((mind, outline), &area) in character_view.minds.iter().zip(outlines).zip(areas.iter()) {
        let is_titled = character_view.minds.len() > 1 || area.height > CRAMPED;
        let area = if is_titled { section(&format!("tree {}", mind.tree.main().name()), area, buffer) } else { area };
        outline.render(area, buffer);
    }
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

fn blackboard(game: &impl View, minds: &[AgentView<'_>]) -> Vec<Line<'static>> {
    let keys = || minds.iter().flat_map(|mind| mind.activity.keys());
    let width = keys().map(|(name, _)| name.len()).max().unwrap_or(0);
    let line = |(name, value): (&str, Option<&Value>)| {
        let value = value.map_or("none".fg(FAINT), |value| game.describe(value).unwrap_or_else(|| short(value)).into());
        Line::from(vec![format!("${name:width$}  ").fg(CYAN), value])
    };
    keys().map(line).collect()
}

fn short(value: &Value) -> String {
    match value {
        Value::Float(float) => format!("{float:.2}"),
        other => other.to_string(),
    }
}
