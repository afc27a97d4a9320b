//! Prints a run for a designer: what changed in each tick, with the ticks between folded away.

use std::{
    collections::{HashMap, HashSet},
    fmt::Display,
    io::{self, Write},
    iter::successors,
    mem::discriminant,
    time::Duration,
};

use anstyle::Style;
use gumption::{
    Kind, Node, NodeId, Recipient, Status, Tree, Value,
    record::{Input, ReplayedTick},
};

use super::{
    names,
    terminal::{ALERT, BAD, BOLD, BUSY, CHOICE, DIM, GOOD, Printable, counted, paint},
};
use crate::{
    record::{Entry, EntryKind, Record, Settings},
    time,
};

/// Lines shown of one tick. A loop can make thousands.
const MOST_LINES: usize = 40;

/// Steps shown of one plan.
const MOST_STEPS: usize = 40;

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
    /// What each action was given last.
    settings: HashMap<NodeId, Settings>,
    /// The actions that stand still.
    paused: HashSet<NodeId>,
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
            settings: HashMap::new(),
            paused: HashSet::new(),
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
            match entry.what {
                EntryKind::Tested(answer) => _ = self.answers.insert(entry.node, answer),
                EntryKind::Ticked { .. } => {
                    self.settings.insert(entry.node, entry.settings.clone());
                    self.paused.remove(&entry.node);
                }
                EntryKind::Paused => _ = self.paused.insert(entry.node),
                EntryKind::Aborted { .. } => _ = self.paused.remove(&entry.node),
                _ => {}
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
            (self.answers, self.settings, self.paused) = Default::default();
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
        (record.status, record.suspended, record.frozen) == (previous.status, previous.suspended, previous.frozen)
            && (is_repeat || !now.iter().any(|entry| self.is_news(entry)))
    }

    fn is_news(&self, entry: &Entry) -> bool {
        match entry.what {
            EntryKind::Tested(answer) => self.answers.get(&entry.node) != Some(&answer),
            EntryKind::Ticked { first, status, .. } => {
                first || status != Status::Running || self.paused.contains(&entry.node) || self.has_new_settings(entry)
            }
            // A guard that keeps asking for a place or a plan, as one that keeps asking a condition.
            EntryKind::Refused(_) | EntryKind::NoPlan(_) => {
                self.previous.iter().flat_map(|tick| &tick.entries).all(|old| !is_alike(old, entry))
            }
            // A new choice shows in what it starts.
            EntryKind::Offered(_) | EntryKind::Scored(_) | EntryKind::Chosen(_) => false,
            _ => true,
        }
    }

    fn has_new_settings(&self, entry: &Entry) -> bool {
        self.settings.get(&entry.node) != Some(&entry.settings)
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
        let name = |id| names::active(self.tree.node(id)) + if self.paused.contains(&id) { " (paused)" } else { "" };
        let active: Vec<_> = last.active.iter().take(MOST_LINES).copied().map(name).collect();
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
            EntryKind::Did(_) if names::is_expected(node) => (Style::new(), "expect", String::new()),
            EntryKind::Did(Status::Success) if matches!(node.kind(), Kind::Set | Kind::Effect) => {
                (BUSY, "set", String::new())
            }
            EntryKind::Did(status) if node.kind() == Kind::Set => (BUSY, "set", result(status)),
            EntryKind::Did(_) if node.kind() == Kind::Refresh => return line(BUSY, "do", name(node)),
            EntryKind::Offered(ref target) if node.kind() == Kind::For => {
                let settings = spelt(&entry.settings, node);
                return line(Style::new(), "offer", format!("{} {}{settings}", names::value(target), name(node)));
            }
            EntryKind::Offered(ref target) => (Style::new(), "offer", format!(" {}", names::value(target))),
            EntryKind::Did(status) => (BUSY, "do", result(status)),
            EntryKind::Began if names::is_planner(node) => (CHOICE, "think", branch().unwrap_or_default()),
            EntryKind::Planned(ref steps) => return line(CHOICE.bold(), "plan", purpose(node) + &self.list(steps)),
            EntryKind::NoPlan(obstacle) => {
                return line(CHOICE.bold(), "plan", purpose(node) + &self.blame(node, obstacle));
            }
            EntryKind::Began | EntryKind::Ticked { first: true, status: Status::Running, .. } => {
                (BUSY.bold(), "start", branch().unwrap_or_default())
            }
            EntryKind::Ticked { first: true, status, .. } => {
                (BUSY.bold(), "start", branch().unwrap_or_default() + &result(status))
            }
            EntryKind::Ticked { status: Status::Running, .. } if self.paused.contains(&entry.node) => {
                (BUSY.bold(), "resume", String::new())
            }
            EntryKind::Ticked { status: Status::Running, .. } => (DIM, "tick", String::new()),
            EntryKind::Ticked { status, .. } => (style_of(status), "end", result(status)),
            EntryKind::Paused => (ALERT.bold(), "pause", String::new()),
            EntryKind::Followed => return line(CHOICE, "follow", transition(node) + &caption(node)),
            EntryKind::Sent(ref signal) => {
                let to = match signal.to() {
                    Recipient::Entity(entity) => names::value(&entity.into()),
                    Recipient::Squad => "the squad".into(),
                    _ => "itself".into(),
                };
                return line(BUSY, "send", format!("{} to {to}", named_signal(node, signal.value())));
            }
            EntryKind::Received(ref value) => return line(BUSY, "take", named_signal(node, value.as_ref())),
            EntryKind::Claimed => {
                return line(BUSY, "claim", format!("{}: {}", subject(node), paint(GOOD, "got a place")));
            }
            EntryKind::Refused(ref holders) => {
                return line(Style::new(), "claim", format!("{}: {}", subject(node), paint(BAD, refusal(holders))));
            }
            EntryKind::Entered => (CHOICE.bold(), "enter", String::new()),
            EntryKind::Waited => (GOOD, "end", String::new()),
            EntryKind::Aborted { by } => {
                let by = by.map_or("a reset".into(), |by| name(self.tree.node(by)));
                (ALERT.bold(), "abort", format!(", {} {by}", paint(DIM, "by")))
            }
            // Adding zero turns -0 into 0.
            EntryKind::Scored(score) => (Style::new(), "score", format!(" {:.2}", score + 0.0)),
            EntryKind::Chosen(score) => (CHOICE, "choose", format!(" {score:.2}")),
            EntryKind::Fault(ref fault) => return line(BAD.bold(), "fault", Printable(fault)),
            EntryKind::Reset => return paint(ALERT.bold(), "reset").to_string(),
        };
        let is_old = matches!(entry.what, EntryKind::Ticked { first: false, .. }) && !self.has_new_settings(entry);
        let settings = if is_old { String::new() } else { spelt(&entry.settings, node) };
        line(style, verb, format!("{}{settings}{}{rest}", names::short(node), caption(node)))
    }

    fn list(&self, steps: &[NodeId]) -> String {
        let shown: Vec<_> = steps.iter().take(MOST_STEPS).map(|&id| step(self.tree.node(id))).collect();
        match steps.len() - shown.len() {
            _ if steps.is_empty() => "no step is needed".into(),
            0 => shown.join(", "),
            more => format!("{} and {more} more", shown.join(", ")),
        }
    }

    fn blame(&self, planner: Node<'_>, obstacle: NodeId) -> String {
        let (none, obstacle) = (paint(BAD, "none"), self.tree.node(obstacle));
        if obstacle.id() == planner.id() {
            return none.to_string();
        }
        let keyword = if obstacle.kind() == Kind::Check { "check " } else { "" };
        let place = obstacle.position().map(|position| paint(DIM, format!(" on line {}", position.line())).to_string());
        format!("{none}, blocked by {keyword}{}{}", name(obstacle), place.unwrap_or_default())
    }
}

/// What tells one planner's plan from another's: `achieve $warm: `. A bare `plan` has nothing.
fn purpose(planner: Node<'_>) -> String {
    match (planner.kind(), names::caption(planner)) {
        (Kind::Achieve, _) => format!("{}: ", name(planner)),
        (_, caption) => caption.map(|caption| format!("{}: ", paint(DIM, caption))).unwrap_or_default(),
    }
}

/// A step of a plan. A task has its settings as they are written, and a decorator what it holds: `timeout 5s (walk)`.
fn step(node: Node<'_>) -> String {
    let with_settings = |node: Node<'_>| {
        let has_cost = node.parent().is_some_and(|parent| parent.kind() == Kind::Achieve);
        let is_own = |key: &str| !(key.starts_with("compat.") || has_cost && key == "cost");
        let own = node.settings().filter(|&(key, _)| node.task().is_some() && key.is_none_or(is_own));
        let settings = own.map(|(key, _)| (key.map(Into::into), None)).collect();
        format!("{}{}{}", names::short(node), spelt(&settings, node), caption(node))
    };
    let inner = successors(Some(node), |node| node.children().next().filter(|_| node.children().len() == 1));
    let held = inner.skip(1).last().map(|held| format!(" ({})", with_settings(held)));
    with_settings(node) + &held.unwrap_or_default()
}

fn name(node: Node<'_>) -> String {
    names::short(node) + &caption(node)
}

fn line(style: Style, verb: &str, rest: impl Display) -> String {
    format!("{:6} {rest}", paint(style, verb))
}

/// With a space before it, if there is one.
fn caption(node: Node<'_>) -> String {
    names::caption(node).map(|caption| format!(" {}", paint(DIM, caption))).unwrap_or_default()
}

/// Each with a space before it. One that has no value, such as an empty key that the task is to fill, is as it is written.
fn spelt(settings: &Settings, node: Node<'_>) -> String {
    let mut bare = node.settings().filter(|(name, _)| name.is_none()).map(|(_, value)| value);
    let spell = |(name, value): &(Option<String>, Option<Value>)| {
        let written = name.as_ref().map_or_else(|| bare.next(), |name| node.setting(name));
        let name = name.as_ref().map(|name| format!("{}=", Printable(name))).unwrap_or_default();
        value.as_ref().or(written).map(|value| format!(" {name}{}", names::value(value))).unwrap_or_default()
    };
    settings.iter().map(spell).collect()
}

fn subject(node: Node<'_>) -> Printable<'_> {
    Printable(node.subject().unwrap_or_default())
}

/// `chase -> search after failure`
fn transition(line: Node<'_>) -> String {
    let from = line.parent().and_then(Node::subject).unwrap_or("any state");
    let after = line.setting("after").map(|after| match after.as_text() {
        Some(result) => format!(" after {}", Printable(result)),
        None => format!(" after {}", names::value(after)),
    });
    let urgent = if line.setting("urgent") == Some(&Value::Bool(true)) { ", urgently" } else { "" };
    format!("{} -> {}{}{urgent}", Printable(from), subject(line), after.unwrap_or_default())
}

/// `signal hit with 12`
fn named_signal(node: Node<'_>, value: Option<&Value>) -> String {
    let with = value.map(|value| format!(" with {}", names::value(value)));
    format!("signal {}{}", subject(node), with.unwrap_or_default())
}

fn refusal(holders: &[u64]) -> String {
    let holders: Vec<_> = holders.iter().map(|seed| format!("#{seed}")).collect();
    if holders.is_empty() { "no place".into() } else { format!("no place, held by {}", holders.join(", ")) }
}

/// Whether two entries differ at most in their times, their scores and the settings of a question.
fn is_alike(a: &Entry, b: &Entry) -> bool {
    a.node == b.node
        && match (&a.what, &b.what) {
            (EntryKind::Ticked { first, status, .. }, EntryKind::Ticked { first: b_first, status: b_status, .. }) => {
                (first, status, &a.settings) == (b_first, b_status, &b.settings)
            }
            (EntryKind::Scored(_) | EntryKind::Chosen(_), _) => discriminant(&a.what) == discriminant(&b.what),
            (EntryKind::Did(_), _) => (&a.what, &a.settings) == (&b.what, &b.settings),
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
    match record.status {
        _ if record.frozen => (ALERT, "frozen".into()),
        _ if record.suspended => (ALERT, "suspended".into()),
        status => (style_of(status), status.to_string()),
    }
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
