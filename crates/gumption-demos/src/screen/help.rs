//! The keys at the foot of the screen, and the page that explains everything.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect},
    style::{Style, Stylize},
    text::{Line, Span, Text},
    widgets::{Clear, Paragraph, Widget, Wrap},
};

use super::{
    View,
    outline::sign,
    palette::{self, CYAN, FAINT, GOLD, NIGHT, TEXT, VIOLET, WHITE},
    panes,
};
use crate::watch::Mark;

/// The shell's keys, and then the game's.
fn keys<G: View>(game: &G) -> Vec<(&'static str, &'static str)> {
    let select = (game.characters() > 1).then_some(("tab", "select"));
    let shell = [("?", "help"), ("q", "quit"), ("space", "pause"), (".", "step")];
    shell.into_iter().chain(select).chain([("+-", "speed"), ("s", "save")]).chain(G::KEYS.iter().copied()).collect()
}

/// As many keys as fit. The game's own come before the shell's, which are the same in every game.
pub(super) fn footer<G: View>(game: &G, width: usize) -> Line<'static> {
    let mut keys = keys(game);
    keys[2..].rotate_right(G::KEYS.len());
    let mut line = Line::default();
    for hint in keys.iter().map(panes::hint) {
        if line.width() + hint.iter().map(Span::width).sum::<usize>() <= width + 1 {
            line.extend(hint);
        }
    }
    line
}

pub(super) fn page<G: View>(game: &G, screen: Rect, buffer: &mut Buffer) {
    let keys = keys(game).into_iter().map(|(key, effect)| (key.fg(CYAN).bold(), effect)).collect();
    let [score, _] = palette::gauge(1.0, 2, VIOLET);
    let tree = vec![
        ("◀".fg(GOLD), "running"),
        ("‖".fg(CYAN).bold(), "paused"),
        (sign(Mark::Succeeded), "succeeded"),
        (sign(Mark::Failed), "failed"),
        (sign(Mark::Aborted), "aborted"),
        (score, "score"),
        ("2".fg(GOLD), "planned"),
    ];
    let columns = [column("keys", keys), column("world", G::legend()), column("tree", tree)];

    let width = screen.width.min(76);
    let about = G::ABOUT.len() as u16 / (width - 12) + 2;
    let table = columns.iter().map(Text::height).max().unwrap_or(0) as u16;
    let area = screen.centered(Constraint::Length(width), Constraint::Length(about + table + 2));
    let frame = panes::frame(G::NAME.fg(WHITE).bold()).style(Style::new().fg(TEXT).bg(NIGHT)).border_style(CYAN);
    let [top, bottom] = Layout::vertical([Constraint::Fill(1), Constraint::Length(table)]).areas(frame.inner(area));
    Clear.render(area, buffer);
    let frame = frame.title_bottom(" --trees DIR lets you edit the AI ");
    frame.title_bottom(Line::from(" any key closes this ").right_aligned()).render(area, buffer);
    Paragraph::new(G::ABOUT).wrap(Wrap { trim: true }).render(top, buffer);
    let areas: [Rect; 3] = Layout::horizontal([3, 5, 2].map(Constraint::Fill)).areas(bottom);
    columns.into_iter().zip(areas).for_each(|(column, area)| column.render(area, buffer));
}

fn column(title: &'static str, entries: Vec<(Span<'static>, &'static str)>) -> Text<'static> {
    let width = entries.iter().map(|(sign, _)| sign.width()).max().unwrap_or(0);
    let line = |(sign, meaning): (Span<'static>, &'static str)| {
        let gap = " ".repeat(width + 1 - sign.width());
        Line::from(vec![sign, gap.into(), meaning.into()])
    };
    std::iter::once(title.fg(FAINT).into()).chain(entries.into_iter().map(line)).collect()
}
