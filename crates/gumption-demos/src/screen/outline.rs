//! An agent's tree, a line for each node, with the running path, the last results, the scores and the plan.

use gumption::{Kind, Node, NodeId, Place, Tree};
use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect},
    style::{Color, Style, Stylize},
    text::{Line, Span},
    widgets::Widget,
};

use super::{
    AgentView,
    palette::{self, BLUE, CYAN, FAINT, FRAME, GLOW, GOLD, GREEN, NIGHT, ORANGE, RED, TEXT, VIOLET, WHITE},
};
use crate::watch::{Mark, Notes};

/// The columns that the guides should leave for the deepest node.
const NODE_WIDTH: usize = 16;

/// How much a node has to do with what runs now. Where room is short, the last of these are left out first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Running,
    RivalOption,
    /// The way to a later step of the plan, as far as it leaves what runs.
    Planned,
    LineOut,
    OtherState,
    BesideRunning,
    InRunningBranch,
    RivalConsideration,
    Elsewhere,
    InIdleSubtree,
}

struct Row<'a> {
    node: Node<'a>,
    depth: usize,
    rank: Rank,
    mark: Option<Mark>,
    score: Option<f64>,
    /// The number in the plan of the first step to come that is in its branch.
    turn: Option<usize>,
    /// It is a leaf that has started and not ended.
    is_active: bool,
    /// A `pause` above it makes it stand still.
    is_paused: bool,
}

pub(super) struct Outline<'a> {
    rows: Vec<Row<'a>>,
}

/// The walk that makes the rows.
struct RowBuilder<'a, 'n> {
    tree: &'a Tree,
    notes: &'n Notes,
    running: Vec<Vec<NodeId>>,
    /// The steps that the plan has yet to finish.
    plan: Vec<Vec<NodeId>>,
    rows: Vec<Row<'a>>,
}

impl<'a> RowBuilder<'a, '_> {
    fn is_running(&self, path: &[NodeId]) -> bool {
        self.running.iter().any(|leaf| leaf.starts_with(path))
    }

    fn turn(&self, path: &[NodeId]) -> Option<usize> {
        let index = self.plan.iter().position(|step| step.starts_with(path))?;
        Some(self.notes.steps_done(self.plan.len()).len() + index + 1)
    }

    /// Whether the path leads into the body of a `pause` whose interruption runs, or has just succeeded.
    fn is_paused(&self, path: &[NodeId]) -> bool {
        (1..path.len()).any(|depth| {
            let node = self.tree.node(path[depth - 1]);
            let first = node.children().next().filter(|first| node.kind() == Kind::Pause && first.id() != path[depth]);
            first.map(|first| [&path[..depth], &[first.id()]].concat()).is_some_and(|interruption| {
                self.is_running(&interruption) || self.notes.mark(&interruption) == Some((Mark::Succeeded, true))
            })
        })
    }

    /// Adds the rows of a branch. `has_passed` says that control went through it on the way to what runs now.
    fn visit(&mut self, node: Node<'a>, path: &[NodeId], rank: Rank, has_passed: bool, score: Option<f64>) {
        let scores = (node.kind() == Kind::Option).then(|| self.notes.scores(node, path)).flatten();
        let mark = self.notes.mark(path).filter(|&(_, is_fresh)| is_fresh || has_passed).map(|(mark, _)| mark);
        let score = scores.as_ref().map(|scores| scores.option).or(score);
        let is_active = self.running.iter().any(|leaf| leaf == path);
        let is_paused = rank == Rank::Running && self.is_paused(path);
        let turn = self.turn(path);
        self.rows.push(Row { node, depth: path.len() - 1, rank, mark, score, turn, is_active, is_paused });

        // A tree that calls itself is opened once.
        let callee = self.tree.subtrees().find(|tree| node.kind() == Kind::Run && tree.name() == node.name());
        let callee = callee.map(|tree| tree.root()).filter(|root| !path.contains(&root.id()));
        let mut considerations = scores.into_iter().flat_map(|scores| scores.considerations);
        let mut has_passed = rank == Rank::Running && matches!(node.kind(), Kind::Sequence | Kind::Selector);
        for (index, child) in node.children().chain(callee).enumerate() {
            let path = [path, &[child.id()]].concat();
            let is_running = self.is_running(&path);
            has_passed &= !is_running;
            let is_test = rank == Rank::Running && node.kind() == Kind::If && index == 0;
            let score = if child.kind() == Kind::Consider { considerations.next() } else { None };
            let rank = match rank {
                _ if is_running => Rank::Running,
                Rank::Running if self.turn(&path).is_some() => Rank::Planned,
                _ => rank.of_child(node.kind(), child.kind()),
            };
            self.visit(child, &path, rank, has_passed || is_test, score);
        }
    }
}

impl Rank {
    /// The rank of a child that is not running.
    fn of_child(self, parent: Kind, child: Kind) -> Self {
        match (self, child) {
            _ if parent == Kind::Run => Self::InIdleSubtree,
            (Self::Running, Kind::Option) => Self::RivalOption,
            (Self::Running, Kind::To) => Self::LineOut,
            (Self::Running, Kind::State) => Self::OtherState,
            (Self::Running, _) => Self::BesideRunning,
            (Self::RivalOption, Kind::Consider) => Self::RivalConsideration,
            (Self::RivalOption | Self::OtherState, _) => Self::Elsewhere,
            (Self::BesideRunning | Self::LineOut | Self::Planned, _) => Self::InRunningBranch,
            _ => self,
        }
    }
}

impl<'a> Outline<'a> {
    pub(super) fn new(mind: &AgentView<'a>, notes: &Notes) -> Self {
        let path = |leaf: Place<'_>| leaf.path().iter().map(|place| place.node().id()).collect();
        let (running, plan) = (mind.activity.active().map(path).collect(), mind.activity.plan().map(path).collect());
        let mut builder = RowBuilder { tree: mind.tree, notes, running, plan, rows: Vec::new() };
        let root = mind.tree.main().root();
        let rank = if builder.running.is_empty() { Rank::Elsewhere } else { Rank::Running };
        builder.visit(root, &[root.id()], rank, false, None);
        Self { rows: builder.rows }
    }

    /// The lines that it takes with nothing left out.
    pub(super) fn height(&self) -> usize {
        self.rows.len()
    }

    /// Leaves out rows, the least telling first and a level at a time, until the rest fits.
    /// What runs stays, and so do its rivals.
    fn shorten(&mut self, height: usize) {
        let order = |row: &Row<'_>| (row.rank, row.depth);
        let mut orders: Vec<_> = self.rows.iter().map(order).collect();
        orders.sort();
        if let Some(&first_too_many) = orders.get(height) {
            self.rows.retain(|row| order(row) < first_too_many || row.rank <= Rank::RivalOption);
        }
    }

    /// The lines that join a row to its parent, and those that pass it on the way to later rows.
    /// Each level takes `indent` columns: 1 or 2.
    fn guides(&self, index: usize, indent: usize) -> String {
        let (depth, later) = (self.rows[index].depth, &self.rows[index + 1..]);
        let goes_on = |level| later.iter().find(|row| row.depth <= level).is_some_and(|row| row.depth == level);
        let guide = |level| match (level == depth, goes_on(level)) {
            (true, true) => "├ ",
            (true, false) => "└ ",
            (false, true) => "│ ",
            (false, false) => "  ",
        };
        (1..=depth).flat_map(|level| guide(level).chars().take(indent)).collect()
    }
}

impl Widget for Outline<'_> {
    fn render(mut self, area: Rect, buffer: &mut Buffer) {
        // By the whole tree, so that the rows do not jump sideways as others come and go.
        let deepest = self.rows.iter().map(|row| row.depth).max().unwrap_or(0);
        let indent = if 2 * deepest + NODE_WIDTH > area.width.into() { 1 } else { 2 };
        self.shorten(area.height.into());
        let leaf = self.rows.iter().rposition(|row| row.rank == Rank::Running).unwrap_or(0);
        let first = (leaf + 1).saturating_sub(area.height.into());
        for ((index, row), line) in self.rows.iter().enumerate().skip(first).zip(area.rows()) {
            let is_leaf = self.rows.get(index + 1).is_none_or(|next| next.depth <= row.depth);
            if row.rank == Rank::Running {
                buffer.set_style(line, Style::new().bg(row.glow()));
            }
            let verdict = row.verdict(is_leaf, if area.width < 52 { 5 } else { 10 });
            let [left, right] =
                Layout::horizontal([Constraint::Fill(1), Constraint::Length(verdict.width() as u16)]).areas(line);
            let is_folded = is_leaf && (row.node.children().len() > 0 || row.node.kind() == Kind::Run);
            row.text(self.guides(index, indent), is_folded, left.width.into()).render(left, buffer);
            verdict.render(right, buffer);
        }
    }
}

impl Row<'_> {
    /// Its background while it runs. The present state stands out, and what is paused fades.
    fn glow(&self) -> Color {
        let glow = if self.node.kind() == Kind::State { palette::mix(GLOW, GOLD, 0.25) } else { GLOW };
        if self.is_paused { palette::mix(glow, NIGHT, 0.6) } else { glow }
    }

    /// The node as it is written in its file, with `…` for settings that do not fit and children that are left out.
    fn text(&self, guides: String, is_folded: bool, width: usize) -> Line<'static> {
        let (kind, is_running) = (self.node.kind(), self.rank == Rank::Running);
        let style = |word: usize| match (word, is_running) {
            (0, true) => Style::new().fg(colour(kind)).bold(),
            (0, false) => Style::new().fg(palette::mix(colour(kind), FRAME, 0.4)),
            (1, true) if matches!(kind, Kind::Option | Kind::Run | Kind::State | Kind::Claim) => {
                Style::new().fg(WHITE).bold()
            }
            (1, false) if matches!(kind, Kind::Option | Kind::Run | Kind::Consider | Kind::State | Kind::To) => {
                Style::new().fg(TEXT)
            }
            _ => Style::new().fg(if is_running { TEXT } else { FAINT }),
        };
        let written = self.node.to_string();
        let words = written.split(' ').enumerate().map(|(index, word)| {
            Span::styled(if index == 0 { word.to_owned() } else { format!(" {word}") }, style(index))
        });
        let mut line = Line::from_iter([guides.fg(if is_running { FAINT } else { FRAME })].into_iter().chain(words));
        if is_folded || line.width() > width {
            // The guides, the kind, the name and the label always stay.
            let label = line.spans.pop_if(|word| word.content.starts_with(" @"));
            let width = width.saturating_sub(label.as_ref().map_or(0, Span::width));
            let has_name = line.spans.get(2).is_some_and(|word| !word.content.contains('='));
            while line.width() + 2 > width && line.spans.len() > 2 + usize::from(has_name) {
                line.spans.pop();
            }
            line.extend(label.into_iter().chain([" …".fg(FAINT)]));
        }
        line
    }

    fn verdict(&self, is_leaf: bool, bar: usize) -> Line<'static> {
        let is_running = self.rank == Rank::Running;
        match (self.score, self.mark, self.turn) {
            (Some(score), ..) => {
                let (colour, figure) = match self.node.kind() {
                    Kind::Option if is_running => (GOLD, GOLD),
                    Kind::Option if self.mark == Some(Mark::Failed) => (RED, RED),
                    Kind::Option => (VIOLET, TEXT),
                    _ => (FAINT, FAINT),
                };
                let [full, empty] = palette::gauge(score, bar, colour);
                Line::from(vec![" ".into(), full, empty, format!(" {:.2}", score.abs()).fg(figure)])
            }
            _ if self.is_active && self.is_paused => " ‖".fg(CYAN).bold().into(),
            _ if self.is_active || (is_running && is_leaf) => " ◀".fg(GOLD).into(),
            (_, _, Some(turn)) if is_leaf => format!(" {turn}").fg(GOLD).into(),
            (_, Some(mark), _) if !is_running => sign(mark).into(),
            _ => Line::default(),
        }
    }
}

pub(super) fn sign(mark: Mark) -> Span<'static> {
    match mark {
        Mark::Succeeded => "✓".fg(GREEN),
        Mark::Failed => "✗".fg(RED),
        Mark::Aborted => "⊘".fg(ORANGE),
    }
}

fn colour(kind: Kind) -> Color {
    match kind {
        Kind::Sequence | Kind::Finally | Kind::Repeat | Kind::For | Kind::Service => BLUE,
        Kind::States | Kind::State | Kind::To | Kind::Enter | Kind::Exit | Kind::Leave => GOLD,
        Kind::Pause | Kind::Uninterrupted | Kind::Claim => RED,
        Kind::Selector | Kind::If | Kind::Utility | Kind::Option | Kind::Switch | Kind::Ensure => VIOLET,
        Kind::Plan | Kind::Achieve => GOLD,
        Kind::Effect => CYAN,
        Kind::Condition | Kind::Check | Kind::On | Kind::Receive | Kind::Consider => ORANGE,
        Kind::Action | Kind::Wait | Kind::Await | Kind::Instant | Kind::Set | Kind::Send | Kind::Refresh => GREEN,
        Kind::Run => CYAN,
        _ => TEXT,
    }
}
