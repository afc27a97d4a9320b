//! A game on a screen: its speed, the selection and the log. It knows no terminal and no clock.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::ControlFlow,
    time::Duration,
};

use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::Rect,
    style::{Style, Stylize},
    text::{Line, Text},
    widgets::{Padding, Paragraph, Widget, Wrap},
};

use super::{
    View, help, inspector,
    palette::{FAINT, GOLD, NIGHT, RED, TEXT, WHITE},
    panes::{self, Panes, SMALLEST},
};
use crate::{MindId, Observer};

const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
const NORMAL_SPEED: usize = 2;

/// The lines of the log that are kept for each character.
const LOG_LINES: usize = 8;

/// A game with everything around it. It draws as a widget.
pub struct Shell<G> {
    game: G,
    observer: Observer,
    /// What the game's clock should show. A step may take it past that.
    due: Duration,
    speed: usize,
    selected: usize,
    is_paused: bool,
    shows_help: bool,
    /// By subject, so that a crowd does not push out the story of one. Lines are numbered in order.
    log: BTreeMap<Option<usize>, VecDeque<(u64, Line<'static>)>>,
    lines_logged: u64,
}

impl<G: View> Shell<G> {
    /// A shell in which the game runs at normal speed.
    pub fn new(game: G) -> Self {
        Self {
            due: game.clock(),
            game,
            observer: Observer::taking_notes(),
            speed: NORMAL_SPEED,
            selected: 0,
            is_paused: false,
            shows_help: false,
            log: BTreeMap::new(),
            lines_logged: 0,
        }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Lets a span of real time pass. Once `is_late` says so, the game falls behind rather than hold up the screen.
    pub fn pass(&mut self, span: Duration, is_late: impl Fn() -> bool) {
        if self.is_paused || self.shows_help {
            return;
        }
        self.due += G::PACE.mul_f64(span.as_secs_f64() * SPEEDS[self.speed]);
        while self.game.clock() < self.due {
            self.step();
            if is_late() {
                self.due = self.due.min(self.game.clock());
            }
        }
    }

    /// Takes a key, and breaks if it says to quit.
    pub fn press(&mut self, key: KeyCode) -> ControlFlow<()> {
        let characters = self.game.characters();
        match key {
            KeyCode::Char('q') => return ControlFlow::Break(()),
            _ if self.shows_help => self.shows_help = false,
            KeyCode::Char('?') | KeyCode::F(1) => self.shows_help = true,
            KeyCode::Char(' ') => self.is_paused = !self.is_paused,
            KeyCode::Char('.') => self.step_selected(),
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-') => self.speed = self.speed.saturating_sub(1),
            KeyCode::Tab => self.selected = (self.selected + 1) % characters,
            KeyCode::BackTab => self.selected = (self.selected + characters - 1) % characters,
            key => self.game.press(key, self.selected),
        }
        ControlFlow::Continue(())
    }

    /// Pauses after the selected character's next tick. One that sleeps is waited for only so long.
    fn step_selected(&mut self) {
        let ticks = |shell: &Self| shell.observer.notes(MindId::of(shell.selected)).ticks();
        let (before, limit) = (ticks(self), self.game.clock() + G::PACE);
        while ticks(self) == before && self.game.clock() < limit {
            self.step();
        }
        (self.is_paused, self.due) = (true, self.game.clock());
    }

    fn step(&mut self) {
        for event in self.game.step(&self.observer) {
            self.log(G::subject(&event), event.to_string().fg(G::tint(&event)).into());
        }
        for fault in self.observer.take_faults() {
            self.log(None, format!("fault: {fault}").fg(RED).into());
        }
        self.selected = self.selected.min(self.game.characters() - 1);
    }

    fn log(&mut self, subject: Option<usize>, line: Line<'static>) {
        let lines = self.log.entry(subject).or_default();
        lines.push_front((self.lines_logged, line));
        lines.truncate(LOG_LINES);
        self.lines_logged += 1;
    }

    fn draw_header(&self, area: Rect, buffer: &mut Buffer) {
        let name = format!(" gumption {} ", G::NAME).fg(NIGHT).bg(GOLD).bold();
        let state = if self.is_paused { "paused".fg(GOLD).bold() } else { "▶".fg(FAINT) };
        let clock = format!("  {} ", self.game.time_of_day());
        Line::from(vec![name, "  ".into(), self.game.headline().into()]).render(area, buffer);
        let speed = format!(" {}×", SPEEDS[self.speed]).fg(FAINT);
        Line::from(vec!["  ".into(), state, speed, clock.fg(WHITE)]).right_aligned().render(area, buffer);
    }

    fn draw_log(&self, area: Rect, buffer: &mut Buffer) {
        let frame = panes::frame("log".fg(FAINT));
        let inside = frame.inner(area);
        frame.render(area, buffer);
        let subjects = [None, Some(self.selected)];
        let mut lines: Vec<_> = subjects.iter().filter_map(|subject| self.log.get(subject)).flatten().collect();
        lines.sort_by_key(|(number, _)| number);
        let latest = &lines[lines.len().saturating_sub(inside.height.into())..];
        latest.iter().map(|(_, line)| line.clone()).collect::<Text>().render(inside, buffer);
    }
}

impl<G: View> Widget for &Shell<G> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        buffer.set_style(area, Style::new().fg(TEXT).bg(NIGHT));
        let Some(panes) = Panes::of(area) else {
            let notice =
                format!("The game needs {} columns and {} rows. Make room, or press q.", SMALLEST.0, SMALLEST.1);
            return Paragraph::new(notice).wrap(Wrap { trim: true }).render(area, buffer);
        };
        self.draw_header(panes.header, buffer);
        let frame = panes::frame("world".fg(FAINT)).padding(Padding::ZERO);
        self.game.draw(self.selected, frame.inner(panes.world), buffer);
        frame.render(panes.world, buffer);
        self.draw_log(panes.log, buffer);
        inspector::draw(&self.game, self.selected, &self.observer, panes.inspector, buffer);
        help::footer(&self.game, area.width.into()).render(panes.footer, buffer);
        if self.shows_help {
            help::page(&self.game, area, buffer);
        }
    }
}
