//! Prints a run for a designer: what changed in each tick, with the ticks between folded away.

use std::{
    collections::HashMap,
    fmt::Display,
    io::{self, Write},
    mem::discriminant,
    time::Duration,
};

use anstyle::Style;
use gumption::{
    Kind, NodeId, Status, Tree,
    record::{Input, ReplayedTick},
};

use super::{
    names,
    terminal::{ALERT, BAD, BOLD, BUSY, CHOICE, DIM, GOOD, Printable, counted, paint},
};
use crate::{
    record::{Entry, EntryKind, Record},
    time,
};

/// Lines shown of one tick. A loop can make thousands.
const MOST_LINES: usize = 40;

pub(crate) struct TracePrinter<W> {
    output: W,
    tree: Tree,
    branches: names::Branches,
    /// The number of the next tick.
    tick: u64,
    clock: Duration,
    previous: Option<Record>,
    /// What each condition said last.
    answers: HashMap<NodeId, Status>,
    /// The quiet ticks since the last one that was printed.
    folded: u64,
}

impl<W: Write> TracePrinter<W> {
    pub(crate) fn start(mut output: W, tree: &Tree) -> io::Result<Self> {
        let title = Printable(tree.main().title().unwrap_or(tree.main().name()));
        writeln!(output, "{}", paint(BOLD, title))?;
        write_row(&mut output, DIM, "tick", "time", paint(DIM, "status"), paint(DIM, "what happened"))?;
        let (tree, branches) = (tree.clone(), names::Branches::of(tree));
        Ok(Self {
            output,
            tree,
            branches,
            tick: 0,
            clock: Duration::ZERO,
            previous: None,
            answers: HashMap::new(),
            folded: 0,
        })
    }

    pub(crate) fn add(&mut self, record: Record) -> io::Result<()> {
        self.add_at(self.clock.saturating_add(record.dt), record)
    }

    fn add_at(&mut self, clock: Duration, record: Record) -> io::Result<()> {
        let is_quiet = self.is_quiet(&record);
        if !is_quiet {
            self.write_folded()?;
        }
        self.clock = clock;
        if is_quiet {
            self.folded += 1
        } else {
            self.write_tick(&record)?
        }
        for entry in &record.entries {
            if let EntryKind::Tested(answer) = entry.what {
                self.answers.insert(entry.node, answer);
            }
        }
        self.tick += 1;
        self.previous = Some(record);
        Ok(())
    }

    /// [`add`](Self::add) for a tick of a recording, which need not start at zero, or go on from the one before.
    pub(crate) fn add_replayed(&mut self, record: Record, tick: &ReplayedTick, tree: &Tree) -> io::Result<()> {
        if tick.inputs.contains(&Input::Gap) {
            self.write_folded()?;
            let name = Printable(tree.main().title().unwrap_or(tree.main().name()));
            let line = format!("{:6} the agent changed unrecorded, and goes on in {name}", paint(ALERT.bold(), "gap"));
            write_row(&mut self.output, DIM, "", "", "", line)?;
            (self.tree, self.branches, self.previous) = (tree.clone(), names::Branches::of(tree), None);
            self.answers.clear();
        }
        self.tick = tick.number;
        self.add_at(tick.clock, record)
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.write_folded()
    }

    /// Whether a tick only carries on from the one before it, or does just the same again.
    fn is_quiet(&self, record: &Record) -> bool {
        let Some(previous) = &self.previous else { return false };
        let (now, before) = (&record.entries, &previous.entries);
        let is_repeat = now.len() == before.len() && now.iter().zip(before).all(|(a, b)| is_alike(a, b));
        (record.status, record.suspended) == (previous.status, previous.suspended)
            && (is_repeat || !now.iter().any(|entry| self.is_news(entry)))
    }

    fn is_news(&self, entry: &Entry) -> bool {
        match entry.what {
            EntryKind::Tested(answer) => self.answers.get(&entry.node) != Some(&answer),
            EntryKind::Ticked { first, status, .. } => first || status != Status::Running,
            // A new choice shows in what it starts.
            EntryKind::Offered(_) | EntryKind::Scored(_) | EntryKind::Chosen(_) => false,
            _ => true,
        }
    }

    fn write_tick(&mut self, record: &Record) -> io::Result<()> {
        let mut lines: Vec<_> = record.entries.iter().take(MOST_LINES).map(|entry| self.describe(entry)).collect();
        if record.entries.len() > MOST_LINES {
            lines.push(paint(DIM, format!("and {} more", record.entries.len() - MOST_LINES)).to_string());
        }
        let (style, status) = status_of(record);
        let first = lines.first().map_or("", String::as_str);
        write_row(&mut self.output, Style::new(), self.tick, time::seconds(self.clock), paint(style, status), first)?;
        lines.iter().skip(1).try_for_each(|line| write_row(&mut self.output, Style::new(), "", "", "", line))
    }

    fn write_folded(&mut self) -> io::Result<()> {
        let count = std::mem::take(&mut self.folded);
        let Some(last) = self.previous.as_ref().filter(|_| count > 0) else { return Ok(()) };
        let (from, to) = (self.tick - count, self.tick - 1);
        let ticks = if count == 1 { to.to_string() } else { format!("{from}-{to}") };
        let active: Vec<_> = last.active.iter().take(MOST_LINES).map(|&id| names::short(self.tree.node(id))).collect();
        let doing = if active.is_empty() { "the same".into() } else { active.join(", ") };
        let line = paint(DIM, format!("...    {doing} for {}", counted(count, "more tick")));
        write_row(&mut self.output, DIM, ticks, time::seconds(self.clock), paint(DIM, status_of(last).1), line)
    }

    fn describe(&self, entry: &Entry) -> String {
        let node = self.tree.node(entry.node);
        let result = |status| format!(": {}", paint(style_of(status), status));
        let branch = || self.branches.above(node).map(|name| paint(DIM, format!(" in {name}")).to_string());
        let (style, verb, rest) = match entry.what {
            EntryKind::Tested(status) => {
                let answer = if status == Status::Success { "yes" } else { "no" };
                (
                    Style::new(),
                    if node.kind() == Kind::Check { "check" } else { "test" },
                    format!(" {}", paint(style_of(status), answer)),
                )
            }
            EntryKind::Did(Status::Success) if node.kind() == Kind::Set => (BUSY, "set", String::new()),
            EntryKind::Did(status) if node.kind() == Kind::Set => (BUSY, "set", result(status)),
            EntryKind::Offered(ref target) => (Style::new(), "offer", format!(" {}", Printable(&target.to_string()))),
            EntryKind::Did(status) => (BUSY, "do", result(status)),
            EntryKind::Began | EntryKind::Ticked { first: true, status: Status::Running, .. } => {
                (BUSY.bold(), "start", branch().unwrap_or_default())
            }
            EntryKind::Ticked { first: true, status, .. } => {
                (BUSY.bold(), "start", branch().unwrap_or_default() + &result(status))
            }
            EntryKind::Ticked { status: Status::Running, .. } => (DIM, "tick", String::new()),
            EntryKind::Ticked { status, .. } => (style_of(status), "end", result(status)),
            EntryKind::Paused => (ALERT.bold(), "pause", String::new()),
            EntryKind::Followed => (CHOICE, "follow", String::new()),
            EntryKind::Entered => (CHOICE.bold(), "enter", String::new()),
            EntryKind::Waited => (GOOD, "end", String::new()),
            EntryKind::Aborted { by } => {
                let by = by.map_or("a reset".into(), |by| self.name(by));
                (ALERT.bold(), "abort", format!(", {} {by}", paint(DIM, "by")))
            }
            // Adding zero turns -0 into 0.
            EntryKind::Scored(score) => (Style::new(), "score", format!(" {:.2}", score + 0.0)),
            EntryKind::Chosen(score) => (CHOICE, "choose", format!(" {score:.2}")),
            EntryKind::Fault(ref fault) => return format!("{:6} {}", paint(BAD.bold(), "fault"), Printable(fault)),
            EntryKind::Reset => return paint(ALERT.bold(), "reset").to_string(),
        };
        format!("{:6} {}{rest}", paint(style, verb), self.name(entry.node))
    }

    fn name(&self, id: NodeId) -> String {
        let node = self.tree.node(id);
        let caption = names::caption(node).map(|caption| format!(" {}", paint(DIM, caption)));
        names::short(node) + &caption.unwrap_or_default()
    }
}

/// Whether two entries differ at most in their times and scores.
fn is_alike(a: &Entry, b: &Entry) -> bool {
    a.node == b.node
        && match (&a.what, &b.what) {
            (EntryKind::Ticked { first, status, .. }, EntryKind::Ticked { first: b_first, status: b_status, .. }) => {
                (first, status) == (b_first, b_status)
            }
            (EntryKind::Scored(_) | EntryKind::Chosen(_), _) => discriminant(&a.what) == discriminant(&b.what),
            _ => a.what == b.what,
        }
}

fn style_of(status: Status) -> Style {
    match status {
        Status::Success => GOOD,
        Status::Failure => BAD,
        Status::Running => BUSY,
    }
}

fn status_of(record: &Record) -> (Style, String) {
    if record.suspended { (ALERT, "suspended".into()) } else { (style_of(record.status), record.status.to_string()) }
}

/// `style` is for the tick and the time.
fn write_row(
    output: &mut impl Write,
    style: Style,
    tick: impl Display,
    time: impl Display,
    status: impl Display,
    text: impl Display,
) -> io::Result<()> {
    writeln!(output, "{:>7} {:>8}  {status:9}  {text}", paint(style, tick), paint(style, time))
}
