//! A game on a screen: its speed, the selection and the log. It knows no terminal and no clock.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::ControlFlow,
    path::PathBuf,
    time::Duration,
};

use gumption::{Carryover, DebugLink, TreeFile};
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
    notice::Notice,
    palette::{CYAN, FAINT, GOLD, NIGHT, RED, TEXT, WHITE},
    panes::{self, Panes, SMALLEST},
};
use crate::{AgentId, Error, Observer};

const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
const NORMAL_SPEED: usize = 2;

/// The lines of the log that are kept for each character.
const LOG_LINES: usize = 8;

/// How long news stays on the screen while the game runs.
const NEWS_LASTS: Duration = Duration::from_secs(8);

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
    save_file: Option<PathBuf>,
    tree_file: Option<TreeFile>,
    /// With the address of its page.
    debugger: Option<(DebugLink, String)>,
    /// With the time that it has left.
    news: Option<(Notice, Duration)>,
    /// What is wrong in the tree's file. It shows until that is mended.
    broken_edit: Option<Notice>,
}

impl<G: View> Shell<G> {
    /// A shell in which the game runs at normal speed.
    pub fn new(game: G) -> Self {
        Self::observed_by(game, Observer::default())
    }

    /// The same with an observer of the caller's, which [`play`](crate::play) gives back.
    pub fn observed_by(game: G, observer: Observer) -> Self {
        Self {
            due: game.clock(),
            game,
            observer: observer.taking_notes(),
            speed: NORMAL_SPEED,
            selected: 0,
            is_paused: false,
            shows_help: false,
            log: BTreeMap::new(),
            lines_logged: 0,
            save_file: None,
            tree_file: None,
            debugger: None,
            news: None,
            broken_edit: None,
        }
    }

    /// Names the file that the key `s` writes.
    pub fn save_to(&mut self, path: PathBuf) {
        self.save_file = Some(path);
    }

    /// Reloads the game's tree whenever this file changes.
    pub fn watch(&mut self, file: TreeFile) {
        self.tell(Notice::news("watching", format!("Edit {} as the game runs.", file.path().display())));
        self.tree_file = Some(file);
    }

    /// Pauses whenever the debugger at this address does.
    pub fn obey(&mut self, link: DebugLink, address: String) {
        self.debugger = Some((link, address));
    }

    fn is_held(&self) -> bool {
        self.debugger.as_ref().is_some_and(|(link, _)| link.is_paused())
    }

    /// Shows what a load did to the game's agents.
    pub fn report_load(&mut self, report: &Carryover) {
        let whole = || Notice::news("loaded", "Everything goes on as it was.".into());
        self.tell(if report.is_whole() { whole() } else { Notice::report("loaded", report) });
    }

    pub(super) fn into_observer(self) -> Observer {
        self.observer
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Lets a span of real time pass. Once `is_late` says so, the game falls behind rather than hold up the screen.
    pub fn pass(&mut self, span: Duration, is_late: impl Fn() -> bool) {
        self.take_up_edit();
        if !(self.is_paused || self.shows_help || self.is_held()) {
            self.run(span, is_late);
        }
        self.debugger.iter().for_each(|(link, _)| self.game.show(link));
    }

    fn run(&mut self, span: Duration, is_late: impl Fn() -> bool) {
        self.news = self.news.take().and_then(|(news, left)| Some((news, left.checked_sub(span)?)));
        self.due += G::PACE.mul_f64(span.as_secs_f64() * SPEEDS[self.speed]);
        while self.game.clock() < self.due {
            self.step();
            if is_late() || self.is_held() {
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
            KeyCode::Char(' ' | '.') if self.is_held() => {
                self.tell(Notice::news("held", "The debugger has paused the game. Step or resume in its page.".into()));
            }
            KeyCode::Char(' ') => self.is_paused = !self.is_paused,
            KeyCode::Char('s') => self.save(),
            KeyCode::Esc => self.news = None,
            KeyCode::Char('.') => self.step_selected(),
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-') => self.speed = self.speed.saturating_sub(1),
            KeyCode::Tab => self.selected = (self.selected + 1) % characters,
            KeyCode::BackTab => self.selected = (self.selected + characters - 1) % characters,
            key => self.game.press(key, self.selected),
        }
        ControlFlow::Continue(())
    }

    fn tell(&mut self, news: Notice) {
        self.news = Some((news, NEWS_LASTS));
    }

    fn save(&mut self) {
        let path = self.save_file.as_ref().ok_or_else(|| Error::Game("Start the game with --save FILE.".into()));
        self.tell(match path.and_then(|path| crate::save(&self.game, path).map(|()| path)) {
            Ok(path) => Notice::news("saved", format!("{}, at {}", path.display(), self.game.time_of_day())),
            Err(error) => Notice::error("not saved", &error),
        });
    }

    fn take_up_edit(&mut self) {
        let Some(tree) = self.tree_file.as_mut().and_then(TreeFile::changed) else { return };
        (self.news, self.broken_edit) = (None, None);
        match self.game.reload(&tree, &self.observer) {
            Ok(report) => {
                self.observer.forget_notes();
                self.tell(Notice::report("reloaded", &report));
            }
            Err(error) => self.broken_edit = Some(Notice::error("the old tree goes on", &error)),
        }
    }

    /// Pauses after the selected character's next tick. One that sleeps is waited for only so long.
    fn step_selected(&mut self) {
        let ticks = |shell: &Self| shell.observer.notes(AgentId::of(shell.selected)).ticks();
        let (before, limit) = (ticks(self), self.game.clock() + G::PACE);
        while ticks(self) == before && self.game.clock() < limit && !self.is_held() {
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
        let state = match (self.is_held(), self.is_paused) {
            (true, _) => "in debugger".fg(GOLD).bold(),
            (_, true) => "paused".fg(GOLD).bold(),
            _ => "▶".fg(FAINT),
        };
        let clock = format!("  {} ", self.game.time_of_day());
        Line::from(vec![name, "  ".into(), self.game.headline().into()]).render(area, buffer);
        let speed = format!(" {}×", SPEEDS[self.speed]).fg(FAINT);
        Line::from(vec!["  ".into(), state, speed, clock.fg(WHITE)]).right_aligned().render(area, buffer);
    }

    /// On a row of its own, since a terminal can open or copy only an address that is in one piece.
    fn draw_address(&self, area: Rect, buffer: &mut Buffer) {
        let Some((_, address)) = &self.debugger else { return };
        let line = Line::from(vec![" debugger".fg(FAINT), format!(" {address}").fg(CYAN)]);
        let has_room = line.width() <= area.width.into();
        line.into_iter().skip(usize::from(!has_room)).collect::<Line>().render(area, buffer);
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
        let Some(panes) = Panes::of(area, self.debugger.is_some()) else {
            let notice =
                format!("The game needs {} columns and {} rows. Make room, or press q.", SMALLEST.0, SMALLEST.1);
            return Paragraph::new(notice).wrap(Wrap { trim: true }).render(area, buffer);
        };
        self.draw_header(panes.header, buffer);
        let frame = panes::frame("world".fg(FAINT)).padding(Padding::ZERO);
        self.game.draw(self.selected, frame.inner(panes.world), buffer);
        frame.render(panes.world, buffer);
        if let Some(notice) = self.news.as_ref().map(|(news, _)| news).or(self.broken_edit.as_ref()) {
            notice.render(panes.world, buffer);
        }
        self.draw_log(panes.log, buffer);
        inspector::draw(&self.game, self.selected, &self.observer, panes.inspector, buffer);
        self.draw_address(panes.address, buffer);
        help::footer(&self.game, area.width.into()).render(panes.footer, buffer);
        if self.shows_help {
            help::page(&self.game, area, buffer);
        }
    }
}
