use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::{fmt, mem, num::NonZeroUsize, time::Duration};

use gumption_script::value::EntityId;

use super::{
    ability::{self, Job},
    entry::Entry,
    error::JobError,
    event::{Event, EventKind},
    failure::Failure,
    position::is_finite,
    queue::Queue,
    request::{Request, RequestId, State},
    worker_state::{Work, WorkerState},
};
use crate::{agent::Agent, behavior::Behavior, task::Tasks};

/// The jobs, the requests, the work in progress and its reservations.
///
/// `T` names the abilities' tasks, and `R` is what can be reserved. Workers go by the game's own [`EntityId`]s. The
/// same calls in the same order give the same results, and a clone goes on as its original does.
///
/// ```
/// use gumption::jobs::{JobBoard, Request};
/// use gumption::{Behavior, EntityId, Plain, Tree};
///
/// let mut jobs = JobBoard::<Plain<()>>::new();
/// jobs.add_job("miner", [("dig", &Behavior::new(&Tree::parse("tree dig\n  wait 2s")?)?)])?;
/// jobs.set_job(EntityId(1), "miner")?;
///
/// let request = jobs.post(Request::new("dig"))?;
/// assert!(jobs.post(Request::new("bake")).is_err());   // no job serves it
/// assert!(jobs.cancel(request, "the seam is flooded"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The [module's example](super) has a worker that takes a request.
pub struct JobBoard<T: Tasks, R = EntityId> {
    pub(crate) jobs: Vec<Job<T>>,
    pub(crate) queue: Queue,
    pub(crate) workers: BTreeMap<EntityId, WorkerState<T, R>>,
    /// The sum of all holds on each resource.
    pub(super) reserved: BTreeMap<R, u32>,
    pub(crate) events: Vec<Event>,
    /// That of the last ability to start.
    pub(crate) seed: u64,
    pub(crate) lookahead: NonZeroUsize,
    /// The first and the longest.
    pub(crate) back_off: [Duration; 2],
}

pub(super) enum Ending {
    Done,
    Failed,
    Mismatch(String),
    Interrupted,
}

impl<T: Tasks, R: Ord + Clone> JobBoard<T, R> {
    /// An empty board with the seed 0.
    pub fn new() -> Self {
        Self::seeded(0)
    }

    /// An empty board. Each ability that starts has a random stream of its own, which follows from this seed.
    pub fn seeded(seed: u64) -> Self {
        Self {
            jobs: Vec::new(),
            queue: Queue::default(),
            workers: BTreeMap::new(),
            reserved: BTreeMap::new(),
            events: Vec::new(),
            // Abilities count up from here, so boards with near seeds must start far apart.
            seed: seed.rotate_left(32),
            lookahead: const { NonZeroUsize::new(64).unwrap() },
            back_off: [Duration::from_secs(1), Duration::from_secs(16)],
        }
    }

    /// How long a request stays out of the queue when its ability fails: `first`, then twice as long each time, up to
    /// `longest`. The default is 1 s to 16 s. Zero keeps it out until the next [`tick`](Self::tick).
    pub fn set_back_off(&mut self, first: Duration, longest: Duration) {
        self.back_off = [first, longest];
    }

    /// How many requests a worker may [refuse](super::Worker::cost) in one search, and at least one. Its next search
    /// goes on behind them. The default is 64.
    ///
    /// It is also how many requests with no position it compares. With `usize::MAX` it finds the cheapest of those too.
    pub fn set_lookahead(&mut self, requests: usize) {
        self.lookahead = NonZeroUsize::new(requests).unwrap_or(NonZeroUsize::MIN);
    }

    /// Adds a job. Each ability is a kind of request and the behavior that serves it.
    pub fn add_job<'a>(
        &mut self,
        name: &str,
        abilities: impl IntoIterator<Item = (&'a str, &'a Behavior<T>)>,
    ) -> Result<(), JobError>
    where
        T: 'a,
    {
        if self.jobs().any(|job| job == name) {
            return Err(JobError(format!("there is already a job `{name}`")));
        }
        let mut job = Job::new(name);
        abilities.into_iter().try_for_each(|(kind, ability)| job.learn(kind, ability.clone()))?;
        self.queue.add_line(job.kinds());
        self.jobs.push(job);
        Ok(())
    }

    /// The names of the jobs, in the order in which they were added.
    pub fn jobs(&self) -> impl Iterator<Item = &str> {
        self.jobs.iter().map(|job| &*job.name)
    }

    /// Gives a character a job, or with `None` takes it away. A change calls off its present work.
    pub fn set_job<'a>(&mut self, worker: EntityId, job: impl Into<Option<&'a str>>) -> Result<(), JobError> {
        let index = |name| {
            let index = self.jobs().position(|job| job == name);
            index.ok_or_else(|| JobError::unknown("there is no job", name, self.jobs()))
        };
        let job = job.into().map(index).transpose()?;
        let state = self.workers.entry(worker).or_insert(WorkerState::new(job));
        if state.job != job {
            (state.job, state.refused_up_to) = (job, 0);
            state.end_search();
            self.call_off(worker);
        }
        Ok(())
    }

    /// A character's job.
    pub fn job(&self, worker: EntityId) -> Option<&str> {
        Some(&self.jobs[self.workers.get(&worker)?.job?].name)
    }

    /// Forgets a character that is gone. Its reservations are released and its request is put back at once.
    ///
    /// An abort needs the context, so [despawn](Agent::despawn) the character's agent first. An ability that is still
    /// running here is dropped, as any agent can be, and no abort handler runs.
    pub fn dismiss(&mut self, worker: EntityId) {
        self.end(worker, Ending::Interrupted);
        self.workers.remove(&worker);
    }

    /// Puts a request at the back of the queue.
    ///
    /// It is an error if no job serves its kind, if it lacks a parameter of one of its abilities, or if it has a value
    /// of the wrong type, or for a key that none of them has. So is a position that is not finite.
    pub fn post(&mut self, request: Request) -> Result<RequestId, JobError> {
        ability::check(&self.jobs, &request)?;
        if let Some(position) = request.position().filter(|position| !is_finite(position)) {
            return Err(JobError(format!("the position of `{request}` is not finite: {position:?}")));
        }
        let &Entry { id, ref request, .. } = self.queue.post(request);
        let request = request.clone();
        self.report(id, request, EventKind::Posted);
        Ok(id)
    }

    /// Removes a request, and calls off any work on it. Says whether it was on the board.
    pub fn cancel(&mut self, id: RequestId, reason: &str) -> bool {
        self.withdraw(id, EventKind::Cancelled { reason: reason.into() })
    }

    /// For an ability's task that finds its request will never be possible: removes it, and calls the work off. Says
    /// whether the worker had a request.
    pub fn abandon(&mut self, worker: EntityId, reason: &str) -> bool {
        let id = self.work(worker).map(|work| work.id);
        id.is_some_and(|id| self.withdraw(id, EventKind::Abandoned { worker, reason: reason.into() }))
    }

    /// Changes a request's priority, which interrupts nobody. Says whether it is on the board.
    pub fn set_priority(&mut self, id: RequestId, priority: i32) -> bool {
        self.queue.set_priority(id, priority)
    }

    /// Ends the back-off of all requests of a kind, for when what they lacked has arrived.
    pub fn retry(&mut self, kind: &str) {
        self.queue.retry(kind);
    }

    /// Lets `dt` of game time pass for back-offs, and returns the events since the last call. Call it once a frame.
    pub fn tick(&mut self, dt: Duration) -> Vec<Event> {
        self.queue.advance(dt);
        mem::take(&mut self.events)
    }

    /// All the time that [`tick`](Self::tick) was handed.
    pub fn clock(&self) -> Duration {
        self.queue.clock
    }

    /// A request and where it stands, while it is on the board.
    pub fn request(&self, id: RequestId) -> Option<(&Request, State)> {
        self.queue.get(id).map(|entry| (&entry.request, entry.state()))
    }

    /// The requests on the board, in the order in which they were posted.
    pub fn requests(&self) -> impl ExactSizeIterator<Item = (RequestId, &Request, State)> {
        self.queue.entries().map(|entry| (entry.id, &entry.request, entry.state()))
    }

    /// Who last failed at a request and why, while it is on the board.
    pub fn last_failure(&self, id: RequestId) -> Option<&Failure> {
        self.queue.get(id)?.attempts().failure.as_ref()
    }

    /// The workers who have looked for work since a request began to wait, and [refused](super::Worker::cost) it with
    /// all the others.
    pub fn refused_by(&self, id: RequestId) -> impl Iterator<Item = EntityId> {
        self.queue.get(id).filter(|entry| entry.state() == State::Waiting).into_iter().flat_map(move |entry| {
            let has_refused = move |state: &WorkerState<T, R>| {
                state.has_refused(entry.arrival) && state.job.is_some_and(|job| self.queue.serves(job, &entry.request))
            };
            self.workers.iter().filter(move |(_, state)| has_refused(state)).map(|(&worker, _)| worker)
        })
    }

    /// The request that a worker is at work on, as it was when taken. Work that is called off counts until it has ended.
    pub fn assignment(&self, worker: EntityId) -> Option<(RequestId, &Request)> {
        self.work(worker).map(|work| (work.id, &work.request))
    }

    /// The agent of a worker's running ability. That ability's own tasks get `None`.
    pub fn ability(&self, worker: EntityId) -> Option<&Agent<T>> {
        self.work(worker)?.ability.as_ref()
    }

    /// The same, to signal it or write its keys.
    pub fn ability_mut(&mut self, worker: EntityId) -> Option<&mut Agent<T>> {
        self.work_mut(worker)?.ability.as_mut()
    }

    pub(super) fn work(&self, worker: EntityId) -> Option<&Work<T, R>> {
        self.workers.get(&worker)?.work.as_deref()
    }

    pub(super) fn work_mut(&mut self, worker: EntityId) -> Option<&mut Work<T, R>> {
        self.workers.get_mut(&worker)?.work.as_deref_mut()
    }

    pub(crate) fn report(&mut self, id: RequestId, request: Request, kind: EventKind) {
        self.events.push(Event { id, request, kind });
    }

    /// The work keeps what it holds until its abort, so that nobody moves in on an action that has yet to clean up.
    pub(super) fn call_off(&mut self, worker: EntityId) {
        if let Some(work) = self.work_mut(worker) {
            work.is_called_off = true;
        }
    }

    fn withdraw(&mut self, id: RequestId, kind: EventKind) -> bool {
        if let Some((_, State::Taken(worker))) = self.request(id) {
            self.call_off(worker);
        }
        self.queue.remove(id).map(|request| self.report(id, request, kind)).is_some()
    }

    /// All work ends here. Says whether its request was still on the board.
    pub(super) fn end(&mut self, worker: EntityId, ending: Ending) -> bool {
        let Some(work) = self.workers.get_mut(&worker).and_then(|state| state.work.take()) else { return false };
        work.holds.into_iter().for_each(|(resource, amount)| self.recount(resource, amount, 0));
        let Some(request) = self.queue.get(work.id).map(|entry| entry.request.clone()) else { return false };
        let mut postpone = |reason: Option<String>| {
            let why = reason.as_deref().map(Into::into).or(work.last_fault.clone());
            let pause = self.queue.postpone(work.id, worker, why, self.back_off).unwrap_or_default();
            EventKind::Postponed { worker, reason, pause }
        };
        let kind = match ending {
            Ending::Failed => postpone(work.ability.as_ref().and_then(Agent::failure).map(|(_, reason)| reason.into())),
            Ending::Mismatch(reason) => postpone(Some(reason)),
            Ending::Done => {
                self.queue.remove(work.id);
                EventKind::Done { worker }
            }
            Ending::Interrupted => {
                self.queue.set_state(work.id, State::Waiting);
                EventKind::Interrupted { worker }
            }
        };
        self.report(work.id, request, kind);
        true
    }
}

impl<T: Tasks, R: Ord + Clone> Default for JobBoard<T, R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Tasks, R: Clone> Clone for JobBoard<T, R> {
    fn clone(&self) -> Self {
        Self {
            jobs: self.jobs.clone(),
            queue: self.queue.clone(),
            workers: self.workers.clone(),
            reserved: self.reserved.clone(),
            events: self.events.clone(),
            ..*self
        }
    }
}

impl<T: Tasks, R: Ord + Clone + fmt::Debug> fmt::Debug for JobBoard<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JobBoard")
            .field("clock", &self.clock())
            .field("requests", &self.requests().collect::<Vec<_>>())
            .field("reservations", &self.reservations().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
