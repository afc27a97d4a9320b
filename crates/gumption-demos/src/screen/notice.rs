//! A box over the world that tells of a save, a load or an edit.

use gumption::{Carryover, Diagnostic, Fate};
use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect},
    style::{Color, Style, Stylize},
    text::{Line, Span, Text},
    widgets::{Clear, Widget},
};

use super::{
    palette::{FAINT, GREEN, NIGHT, ORANGE, RED, TEXT},
    panes,
};
use crate::Error;

pub(super) struct Notice {
    title: &'static str,
    colour: Color,
    /// The most important first.
    paragraphs: Vec<(String, Color)>,
}

impl Notice {
    pub(super) fn news(title: &'static str, text: String) -> Self {
        Self { title, colour: GREEN, paragraphs: vec![(text, TEXT)] }
    }

    pub(super) fn report(title: &'static str, report: &Carryover) -> Self {
        let text = report.to_string();
        let mut lines: Vec<_> = text.lines().zip(report.items().map(|(fate, ..)| fate == Fate::Kept)).collect();
        // What was lost, then the actions that go on, and last the keys.
        lines.sort_by_key(|&(line, is_kept)| (is_kept, line.contains("`$")));
        let paragraphs = lines.into_iter().map(|(line, is_kept)| (line.into(), if is_kept { TEXT } else { ORANGE }));
        Self { title, colour: GREEN, paragraphs: paragraphs.collect() }
    }

    pub(super) fn error(title: &'static str, error: &Error) -> Self {
        let explain = |fault: &Diagnostic| {
            let place = fault.position().map_or(String::new(), |place| format!("{place}: "));
            let help = fault.help().map(|help| (help.into(), TEXT));
            [(format!("{place}{}", fault.message()), RED)].into_iter().chain(help)
        };
        let paragraphs = match error {
            Error::Engine(error) => error.diagnostics().iter().filter(|it| it.is_error()).flat_map(explain).collect(),
            Error::Game(why) => vec![(why.clone(), RED)],
        };
        Self { title, colour: RED, paragraphs }
    }
}

/// It takes the foot of the area, and leaves a third of it free.
impl Widget for &Notice {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut frame = panes::frame(self.title.fg(self.colour).bold()).border_style(self.colour);
        let width = frame.inner(area).width.into();
        let lines = self.paragraphs.iter().flat_map(|(text, colour)| wrap(text, width).map(|line| line.fg(*colour)));
        let text: Text = lines.map(Line::from).collect();
        let height = text.height().min(usize::from(area.height) * 2 / 3 - 2);
        if text.height() > height {
            let rest = format!(" and {} more ", text.height() - height).fg(FAINT);
            frame = frame.title_bottom(Line::from(rest).right_aligned());
        }
        let [_, area] = Layout::vertical([Constraint::Fill(1), Constraint::Length(height as u16 + 2)]).areas(area);
        let inside = frame.inner(area);
        Clear.render(area, buffer);
        frame.style(Style::new().bg(NIGHT)).render(area, buffer);
        text.render(inside, buffer);
    }
}

/// Breaks after a space or a slash, so that long paths fit too.
fn wrap(text: &str, width: usize) -> impl Iterator<Item = String> {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive([' ', '/']) {
        match lines.last_mut() {
            Some(line) if Span::raw(&**line).width() + Span::raw(word.trim_end()).width() <= width => *line += word,
            _ => lines.push(format!("  {word}")),
        }
    }
    lines.into_iter()
}
