//! The trace that records.

use alloc::{
    collections::{BTreeSet, VecDeque},
    string::{String, ToString},
    vec::Vec,
};
use core::fmt;

use gumption_nodes::{TaskKind, api::Next};
use gumption_script::{diagnostic::Error, value::Value};

#[cfg(feature = "debug")]
use super::naming::NameLog;
use super::{
    entry::{Answer, Entry, Keyframe, LEAVES, Naming, Outcome, Response, Rules, Setup, Step, Stop, Write, result_of},
    recording::{MAGIC, Recording, VERSION},
};
use crate::{
    gather::Gather,
    mailbox::Waiting,
    note::{Call, Detail, Note, Reply},
    place::Place,
    program::{NONE, Program},
    save::{Datum, object_address},
    state::{Activity, Keys, Mark},
    trace::{Event, EventKind, Trace},
    tree::Tree,
};

const USUAL_LIMIT: usize = 4 << 20;

/// The limit is shared among about this many segments, and the oldest is dropped whole.
const SEGMENTS: usize = 8;

/// A [`Trace`] that keeps the latest ticks of one agent, so that they can be run again without the game.
///
/// Give it to each of the agent's ticks and resets. It finds by itself what happened between them: writes to keys,
/// signals and wakes, and also a reload, a rollback or a tick that it was not given. It numbers the ticks from 0.
///
/// ```
/// # use gumption::{record::*, *};
/// # use std::time::Duration;
/// let mut registry = Registry::<Plain<u32>>::new();
/// registry.bind("hurt").condition(|health| *health < 30);
/// let tree = Tree::parse("tree main\n  selector\n    hurt?\n    wait 9s")?;
/// let mut agent = Behavior::builder(&tree).registry(&registry).build()?.spawn();
///
/// let mut recorder = Recorder::new();
/// for mut health in [90, 60, 20] {
///     agent.tick_with(Duration::from_secs(1), &mut health, Options::new().trace(&mut recorder));
/// }
///
/// let mut replay = recorder.recording()?.replay()?;
/// assert_eq!(replay.explain(1)?.why().lines().next().unwrap().1, "doing `wait 9s` because `hurt` was false");
/// # Ok::<(), Error>(())
/// ```
pub struct Recorder {
    limit: usize,
    /// Entries as they are in a file. Each segment starts with a keyframe.
    segments: VecDeque<Vec<u8>>,
    /// The bytes of those that it has dropped.
    dropped: u64,
    /// The bytes of all but the newest.
    older: usize,
    /// The bytes of the newest's keyframe.
    keyframe: usize,
    next_tick: u64,
    /// The agent after its last step, unless that never ended.
    last: Option<Seen>,
    /// Its keys as they were then, or during a step before the last call of a task.
    keys: Vec<Option<Value>>,
    /// Its queue as it was then.
    waiting: Vec<Waiting>,
    step: Option<Step>,
    /// As in [`Stop`].
    ended: u32,
    /// What kept the task that is being called from being called.
    fault: Option<String>,
    /// Where that task has left the random stream.
    stream: Option<u64>,
    error: Option<Error>,
    #[cfg(feature = "debug")]
    names: Option<NameLog>,
    /// It writes nothing and keeps only its last step, which a keyframe may be put before later.
    keeps_only_last: bool,
    last_step: Option<Step>,
}

struct Seen {
    tree: Tree,
    /// The address of its program, which changes when a task is bound anew.
    program: usize,
    mark: Mark,
}

impl Recorder {
    /// Keeps about 4 MB, which for a small tree is some 40,000 ticks.
    pub fn new() -> Self {
        Self::within(USUAL_LIMIT)
    }

    /// Keeps about this many bytes, by dropping the oldest ticks. It always keeps the last.
    pub fn within(bytes: usize) -> Self {
        let (segments, dropped, older, keyframe, next_tick, last, keys, step, ended, fault, error) = Default::default();
        let (waiting, stream) = Default::default();
        Self {
            limit: bytes,
            segments,
            dropped,
            older,
            keyframe,
            next_tick,
            last,
            keys,
            waiting,
            step,
            ended,
            fault,
            stream,
            error,
            #[cfg(feature = "debug")]
            names: None,
            keeps_only_last: false,
            last_step: None,
        }
    }

    /// Keeps the game's names for what the agent meets.
    #[cfg(feature = "debug")]
    pub(crate) fn with_names(self, names: alloc::sync::Arc<crate::names::GameNames>) -> Self {
        Self { names: Some(NameLog::new(names)), ..self }
    }

    /// The number that the next tick will have, for a game's log or a bug report.
    pub fn next_tick(&self) -> u64 {
        self.next_tick
    }

    /// What it has kept so far. It is an error if the agent's tree is one that no file can hold.
    pub fn recording(&self) -> Result<Recording, Error> {
        self.error.clone().map_or(Ok(()), Err)?;
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        self.segments.iter().for_each(|segment| bytes.extend(segment));
        Entry::End.write(&mut bytes);
        Recording::from_bytes(&bytes)
    }

    fn before(&mut self, agent: Activity<'_>, call: Call) {
        let (tick, site) = match call {
            Call::Tick { now, budget } => (Some((now.clock - agent.core.clock, budget)), Some(0)),
            Call::Reset(None) => (None, Some(0)),
            Call::Reset(Some(node)) => (None, agent.program.sites.iter().position(|site| site.node == node)),
        };
        // To reset a node that nothing runs does nothing.
        let Some(site) = site else { return self.step = None };
        self.last_step = None;
        let step = self.last.take().and_then(|last| self.since(&last, agent)).unwrap_or_else(|| {
            self.start_segment(agent, false, Vec::new());
            Step::default()
        });
        let sat_out = if let Call::Tick { now, .. } = call { now.sat_out } else { 0 };
        (self.step, self.ended) = (Some(Step { tick, sat_out, site: site as u32, ..step }), 0);
    }

    /// What the game has done to the agent, unless it is more than a step can say.
    fn since(&self, last: &Seen, agent: Activity<'_>) -> Option<Step> {
        let (program, mark) = (agent.program, agent.mark());
        let is_same_version = last.tree.is_clone_of(&program.tree) && last.program == address(program);
        (is_same_version && mark.follows(last.mark)).then_some(())?;
        let mut step =
            Step { idle: mark.clock - last.mark.clock, woke: mark.differs_from(last.mark), ..Step::default() };
        for (slot, write) in changes(&self.keys, agent.own_keys(), program) {
            match program.keys.signals.iter().find(|&(_, &heard)| (heard..heard + 2).contains(&slot)) {
                None => step.writes.push(write),
                Some((name, &heard)) => {
                    let is_sent = slot != heard && write.1 == Some(Datum::Bool(true)) && mark.is_woken_from(last.mark);
                    step.signals.push(is_sent.then(|| name.to_string())?);
                }
            }
        }
        let added =
            agent.mailbox().map_or(Some(0), |mailbox| mailbox.added_to(&self.waiting, program.limits.signals))?;
        let waiting =
            agent.mailbox().into_iter().flat_map(|mailbox| mailbox.waiting.range(mailbox.waiting.len() - added..));
        let queued = |new: &Waiting| {
            (program.keys.signal_name(new.signal).into(), new.value.as_ref().map(Datum::token_or_plain), new.at)
        };
        Some(Step { queued: waiting.map(queued).collect(), ..step })
    }

    fn after(&mut self, agent: Activity<'_>, result: Option<bool>) {
        let Some(mut step) = self.step.take() else { return };
        if step.claims.iter().all(|(_, holders)| holders.is_none()) {
            step.claims.clear();
        }
        #[cfg(feature = "debug")]
        if let Some(names) = self.names.as_mut().filter(|_| !self.keeps_only_last) {
            step.names = names.finish(agent, &step.claims);
        }
        let is_tick = step.tick.is_some();
        let active = agent.active().map(|place| place.site).collect();
        let stop = agent.is_suspended().then(|| Stop::of(agent, self.ended));
        let step = Step { result, suspended: stop.is_some(), active, stop, ..step };
        self.next_tick += u64::from(is_tick);
        let Some(segment) = self.segments.back_mut() else { return self.last_step = Some(step) };
        Entry::Step(step).write(segment);
        if segment.len() - self.keyframe > self.limit / SEGMENTS {
            self.start_segment(agent, true, Vec::new());
        }
        if is_tick {
            // The newest may have no tick yet, and the one before it then has this one.
            while self.segments.len() > 2 && self.older + self.segments.back().map_or(0, Vec::len) > self.limit {
                let oldest = self.segments.pop_front().map_or(0, |oldest| oldest.len());
                (self.older, self.dropped) = (self.older - oldest, self.dropped + oldest as u64);
            }
        }
        self.follow(agent);
    }

    /// Takes the agent to be as its last step has left it, so that the next follows with no gap.
    pub(crate) fn follow(&mut self, agent: Activity<'_>) {
        let program = agent.program;
        self.last = Some(Seen { tree: program.tree.clone(), program: address(program), mark: agent.mark() });
        self.remember(agent.own_keys());
        self.waiting.clear();
        self.waiting.extend(agent.mailbox().into_iter().flat_map(|mailbox| &mailbox.waiting).cloned());
    }

    fn start_segment(&mut self, agent: Activity<'_>, follows: bool, names: Vec<Naming>) {
        #[cfg(feature = "debug")]
        self.names.iter_mut().for_each(NameLog::pass_keyframe);
        if self.keeps_only_last {
            return;
        }
        let mut segment = Vec::new();
        match agent.outline(object_address) {
            Ok(saved) => {
                let keyframe =
                    Keyframe { tick: self.next_tick, follows, agent: saved, setup: setup(agent.program), names };
                Entry::Keyframe(keyframe).write(&mut segment);
            }
            Err(error) => self.error = Some(error),
        }
        if let Some(full) = self.segments.back_mut() {
            full.shrink_to_fit();
            self.older += full.len();
        }
        self.keyframe = segment.len();
        self.segments.push_back(segment);
    }

    fn remember(&mut self, keys: Keys<'_>) {
        self.keys.clear();
        self.keys.extend((0..).map_while(|slot| keys.get(slot)).map(|(_, value)| value.cloned()));
    }

    fn reply(&mut self, place: Place<'_>, reply: Reply<'_>, reason: Option<&str>, keys: Keys<'_>) {
        let Some(step) = &mut self.step else { return };
        let before = if can_write(place) { &self.keys[..] } else { &[] };
        let writes = || changes(before, keys, place.program).map(|(_, write)| write).collect();
        let reply = match reply {
            Reply::Result { status, sleep, reset } => {
                let reason = reason.map(String::from).or(self.fault.clone());
                Outcome { result: result_of(status), reason, sleep, reset, stream: self.stream, writes: writes() }
                    .into()
            }
            Reply::Score(input) => Response::Score(input),
            Reply::Target(target) => Response::Target(target.map(Datum::token_or_plain)),
            Reply::Next(Next::Child(child)) => Response::Child(child),
            Reply::Next(Next::Success) => Response::S,
            Reply::Next(_) => Response::F,
            Reply::Told => Response::Aborted(writes()),
        };
        step.answers.push(Answer(place.site, reply));
    }
}

/// For the debug link.
#[cfg(feature = "debug")]
impl Recorder {
    /// The entries after so many bytes of all that it has recorded, and the offset of their end.
    ///
    /// If it no longer has those, it gives the start of a new recording, and says so.
    pub(crate) fn since_offset(&self, offset: Option<u64>) -> Result<(Vec<u8>, bool, u64), Error> {
        self.error.clone().map_or(Ok(()), Err)?;
        let kept = self.offsets();
        let offset = offset.filter(|offset| (kept.start..=kept.end).contains(offset));
        let mut bytes = if offset.is_none() { [MAGIC, &VERSION.to_le_bytes()].concat() } else { Vec::new() };
        let mut skipped = offset.map_or(0, |offset| offset - kept.start) as usize;
        for segment in &self.segments {
            bytes.extend(segment.get(skipped..).unwrap_or_default());
            skipped = skipped.saturating_sub(segment.len());
        }
        Ok((bytes, offset.is_none(), kept.end))
    }

    /// Those of the bytes that it has.
    pub(crate) fn offsets(&self) -> core::ops::Range<u64> {
        self.dropped..self.dropped + (self.older + self.segments.back().map_or(0, Vec::len)) as u64
    }

    pub(crate) fn set_limit(&mut self, bytes: usize) {
        self.limit = bytes;
    }

    /// Drops what it has, and from now on keeps only its last step. The numbers of ticks go on.
    pub(crate) fn keep_only_last(&mut self) {
        (self.segments, self.dropped, self.older, self.last, self.error) = Default::default();
        self.keeps_only_last = true;
    }

    /// Records again, starting with the step that it has kept if it is given the agent as that found it.
    pub(crate) fn keep_all(&mut self, before: Option<Activity<'_>>) {
        self.keeps_only_last = false;
        let Some((mut step, agent)) = self.last_step.take().zip(before) else { return };
        let ticks = u64::from(step.tick.is_some());
        self.next_tick -= ticks;
        self.start_segment(agent, false, Vec::new());
        self.next_tick += ticks;
        step.names = self.names.as_mut().map(|names| names.finish(agent, &step.claims)).unwrap_or_default();
        self.segments.back_mut().into_iter().zip([step]).for_each(|(segment, step)| Entry::Step(step).write(segment));
    }

    /// The start of a recording that has only the agent as it is.
    pub(crate) fn snapshot(mut self, agent: Activity<'_>) -> Result<Vec<u8>, Error> {
        self.names.iter_mut().for_each(|names| names.meet_agent(agent));
        let names = self.names.as_mut().map(|names| names.finish(agent, &[])).unwrap_or_default();
        self.start_segment(agent, false, names);
        Ok(self.since_offset(None)?.0)
    }
}

fn can_write(place: Place<'_>) -> bool {
    matches!(place.program.site(place.site).task, Some(TaskKind::Instant | TaskKind::Action))
}

/// The keys that differ from `old`. Those in which the engine keeps a task's settings are left out: a replay's task has none.
fn changes<'a>(old: &'a [Option<Value>], keys: Keys<'a>, program: &'a Program) -> impl Iterator<Item = (u32, Write)> {
    (0..).zip(old).filter_map(move |(slot, old)| {
        let (key, value) = keys.get(slot).filter(|&(_, value)| value != old.as_ref())?;
        let is_stash = key.owner.is_some_and(|owner| program.site(owner).task.is_some());
        (!is_stash).then(|| (slot, ((key.owner, key.name.to_string()), value.map(Datum::token_or_plain))))
    })
}

fn address(program: &Program) -> usize {
    core::ptr::from_ref(program).addr()
}

fn setup(program: &Program) -> Setup {
    let leaves = program.sites.iter().filter_map(|site| {
        let (leaf, _) = LEAVES.into_iter().find(|&(_, kind)| Some(kind) == site.task)?;
        Some((program.tree.node(site.node).name(), leaf))
    });
    let sure = (0..).zip(&program.sites).filter(|&(index, _)| program.is_sure(index));
    let sure: BTreeSet<_> = sure.map(|(_, site)| program.tree.node(site.node).name()).gather();
    Setup {
        sure: sure.into_iter().map(String::from).collect(),
        rules: if program.limits.has_first_rules { Rules::First } else { Rules::Second },
        leaves: leaves.gather::<BTreeSet<_>>().into_iter().map(|(name, leaf)| (name.into(), leaf)).collect(),
        loop_passes: program.limits.loop_passes,
        recursion: program.limits.recursion,
        signals: (program.mailbox_column != NONE).then_some(program.limits.signals),
        tasks_draw: program.tasks_draw,
    }
}

impl Trace for &mut Recorder {
    const TAKES_NOTES: bool = true;

    fn event(&mut self, event: Event<'_>) {
        self.ended = self.ended.wrapping_add(Stop::counts(&event).into());
        if let EventKind::Fault(fault) = event.kind {
            self.fault = Some(fault.message());
        }
        #[cfg(feature = "debug")]
        self.names.iter_mut().for_each(|names| names.event(event.kind));
    }

    fn note(&mut self, note: Note<'_>) {
        #[cfg(feature = "debug")]
        self.names.iter_mut().for_each(|names| names.note(note.0));
        match note.0 {
            Detail::Before { agent, call } => self.before(agent, call),
            Detail::After { agent, status } => self.after(agent, status.and_then(result_of)),
            Detail::Calling { place, keys } => {
                (self.fault, self.stream) = (None, None);
                if can_write(place) {
                    self.remember(keys);
                }
            }
            Detail::Drew(stream) => self.stream = Some(stream),
            Detail::Claimed { name, holders, .. } => {
                self.step.iter_mut().for_each(|step| step.claims.push((name.to_string(), holders.map(Vec::from))));
            }
            Detail::Replied { place, reply, reason, keys } => self.reply(place, reply, reason, keys),
            _ => {}
        }
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("limit", &self.limit)
            .field("next_tick", &self.next_tick)
            .finish_non_exhaustive()
    }
}
