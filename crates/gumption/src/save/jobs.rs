//! Saving, loading and hashing a job board.

use alloc::{
    boxed::Box,
    collections::BTreeSet,
    format,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};
use core::{cmp::Reverse, num::NonZeroUsize, time::Duration};

use gumption_script::{diagnostic::Error, value::EntityId};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    document::{Datum, SavedAgent},
    file::{Save, Subject, refuse},
    hash::StateHasher,
    read::Reader,
    write::Writer,
};
use crate::{
    carryover::Carryover,
    jobs::{
        Event, EventKind, Failure, JobBoard, Request, RequestId, State,
        entry::{Attempts, Entry},
        position::{Distance, Position, is_finite},
        queue::Queue,
        wait_list::Rank,
        worker_state::{Cursor, Found, Search, Work, WorkerState},
    },
    task::Tasks,
};

#[derive(Serialize, Deserialize)]
struct SavedBoard<R> {
    requests: Vec<SavedEntry>,
    #[serde(rename = "hands")]
    workers: Vec<SavedWorker<R>>,
    /// Those that the game has yet to be handed.
    events: Vec<(RequestId, SavedRequest, SavedEvent)>,
    clock: Duration,
    frame: u64,
    last_id: u64,
    last_ticket: u64,
    #[serde(default)]
    last_arrival: u64,
    seed: u64,
    lookahead: NonZeroUsize,
    back_off: [Duration; 2],
}

#[derive(Serialize, Deserialize)]
struct SavedRequest {
    kind: String,
    priority: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position: Option<Position>,
    data: Vec<(String, Datum)>,
}

/// It is taken if a worker's work names it.
#[derive(Serialize, Deserialize)]
struct SavedEntry {
    id: RequestId,
    request: SavedRequest,
    postponed_until: Option<Duration>,
    ticket: u64,
    #[serde(default)]
    arrival: u64,
    pause: Duration,
    failed_by: BTreeSet<EntityId>,
    back_in: u64,
    /// Its worker, its reason and its count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure: Option<(EntityId, Option<String>, u32)>,
}

#[derive(Serialize, Deserialize)]
struct SavedWorker<R> {
    worker: EntityId,
    job: Option<String>,
    /// A worker from a save that lacks it starts at the front of the queue.
    #[serde(default)]
    search: SavedSearch,
    work: Option<SavedWork<R>>,
}

#[derive(Default, Serialize, Deserialize)]
struct SavedSearch {
    cursor: Option<SavedCursor>,
    /// A request, a frame and an arrival.
    found: Option<(RequestId, u64, u64)>,
}

#[derive(Serialize, Deserialize)]
struct SavedCursor {
    origin: Option<Position>,
    priority: i32,
    /// The bits of an `f32`.
    distance: Option<u32>,
    ticket: u64,
    seen: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedWork<R> {
    id: RequestId,
    request: SavedRequest,
    /// The job whose ability runs. Work that is called off outlives a change of job.
    job: String,
    ability: SavedAgent,
    is_called_off: bool,
    holds: Vec<(R, u32)>,
}

#[derive(Serialize, Deserialize)]
enum SavedEvent {
    Posted,
    Taken(EntityId),
    Interrupted(EntityId),
    Postponed(EntityId, Option<String>, Duration),
    Done(EntityId),
    Abandoned(EntityId, String),
    Cancelled(String),
    /// In words.
    Fault(String),
}

impl<T: Tasks, R: Ord + Clone + Serialize> JobBoard<T, R> {
    /// Its requests, workers, running abilities and reservations. The jobs are code, and are saved only by name.
    ///
    /// It is an error to call it from an ability's own task.
    pub fn save(&self) -> Result<Save, Error> {
        let mut writer = Writer::new();
        let requests = self.queue.entries().map(|entry| {
            let &Attempts { state, pause, ref failed_by, back_in, ref failure } = entry.attempts();
            SavedEntry {
                id: entry.id,
                request: writer.request(&entry.request),
                postponed_until: if let State::Postponed(until) = state { Some(until) } else { None },
                ticket: entry.ticket,
                arrival: entry.arrival,
                pause,
                failed_by: failed_by.clone(),
                back_in,
                failure: failure.as_ref().map(|last| (last.worker(), last.reason().map(Into::into), last.count())),
            }
        });
        let requests = requests.collect();
        let events =
            self.events.iter().map(|event| (event.id, writer.request(&event.request), (&event.kind).into())).collect();
        let workers = self.workers.iter().map(|(&worker, state @ WorkerState { job, work, .. })| {
            Ok(SavedWorker {
                worker,
                job: job.map(|job| self.jobs[job].name.to_string()),
                search: state.search().into(),
                work: work.as_ref().map(|work| self.save_work(&mut writer, work)).transpose()?,
            })
        });
        let workers = workers.collect::<Result<_, Error>>()?;
        let (&Self { seed, lookahead, back_off, .. }, queue) = (self, &self.queue);
        let &Queue { clock, frame, last_id, last_ticket, last_arrival, .. } = queue;
        let saved = SavedBoard {
            requests,
            workers,
            events,
            clock,
            frame,
            last_id,
            last_ticket,
            last_arrival,
            seed,
            lookahead,
            back_off,
        };
        writer.finish(Subject::JobBoard, saved)
    }

    fn save_work(&self, writer: &mut Writer, work: &Work<T, R>) -> Result<SavedWork<R>, Error> {
        let ability =
            work.ability.as_ref().ok_or_else(|| refuse("a job board cannot be saved from inside an ability"))?;
        let newest = ability.behavior().0.newest();
        let has_it = |own: &crate::behavior::Behavior<T>| Arc::ptr_eq(&own.0.newest(), &newest);
        let job = self.jobs.iter().find(|job| job.ability(work.request.kind()).is_some_and(has_it));
        Ok(SavedWork {
            id: work.id,
            request: writer.request(&work.request),
            job: job.ok_or_else(|| refuse("an ability has been replaced by an agent of no job"))?.name.to_string(),
            ability: writer.agent(ability.activity())?,
            is_called_off: work.is_called_off,
            holds: work.holds.clone(),
        })
    }

    /// As [`Activity::state_hash`](crate::Activity::state_hash), for the requests, the workers and their abilities.
    pub fn state_hash(&self) -> u64 {
        let (mut hasher, queue) = (StateHasher::new(), &self.queue);
        hasher.digest.words([queue.clock.as_nanos() as u64, queue.frame, queue.last_id, queue.last_ticket, self.seed]);
        hasher.digest.data(&(self.lookahead, self.back_off, queue.last_arrival));
        for entry @ Entry { id, request, ticket, arrival, .. } in queue.entries() {
            let Attempts { state, pause, failed_by, back_in, failure: _ } = entry.attempts();
            let until = if let State::Postponed(until) = state { Some(until) } else { None };
            hasher.digest.data(&(id, request.kind(), request.priority(), until, ticket, pause, failed_by, back_in));
            hasher.digest.data(&(request.position(), arrival));
            for (key, value) in request.data() {
                hasher.digest.bytes(key.as_bytes());
                hasher.value(Some(value));
            }
        }
        for (worker, state @ WorkerState { job, work, .. }) in &self.workers {
            let held = work.as_ref().map(|work| (work.id, work.is_called_off, &work.holds));
            hasher.digest.data(&(worker, job, SavedSearch::from(state.search()), held));
            work.iter().flat_map(|work| &work.ability).for_each(|ability| hasher.agent(ability.activity()));
        }
        hasher.digest.finish()
    }
}

impl<T: Tasks + 'static, R: Ord + Clone + DeserializeOwned> JobBoard<T, R> {
    /// A board with the jobs of `like` and the state in the save, and what became of that state.
    ///
    /// Work in a job that is no longer there is interrupted. To replace a board that is in use, first
    /// [load](crate::Agent::load) or despawn its workers' agents, which aborts their work on the old one.
    pub fn from_save(like: &Self, save: &Save) -> Result<(Self, Carryover), Error> {
        let (mut reader, saved) = Reader::open::<SavedBoard<R>>(save, Subject::JobBoard)?;
        let mut board = Self::new();
        board.jobs.clone_from(&like.jobs);
        board.jobs.iter().for_each(|job| board.queue.add_line(job.kinds()));
        (board.seed, board.lookahead, board.back_off) = (saved.seed, saved.lookahead, saved.back_off);
        let queue = &mut board.queue;
        (queue.clock, queue.frame, queue.last_id, queue.last_ticket, queue.last_arrival) =
            (saved.clock, saved.frame, saved.last_id, saved.last_ticket, saved.last_arrival);

        for SavedEntry { id, request, postponed_until, ticket, arrival, pause, failed_by, back_in, failure } in
            saved.requests
        {
            let failure =
                failure.map(|(worker, reason, count)| Failure { worker, reason: reason.map(Into::into), count });
            let state = postponed_until.map_or(State::Waiting, State::Postponed);
            let mut entry = Entry::new(id, reader.request(request), ticket, arrival);
            entry.edit_attempts(|attempts| *attempts = Attempts { state, pause, failed_by, back_in, failure });
            queue.insert(entry);
        }
        for (id, request, event) in saved.events {
            let request = reader.request(request);
            match event.try_into() {
                Ok(kind) => board.events.push(Event { id, request, kind }),
                Err(fault) => reader.drop("a fault that the game had not been handed", fault),
            }
        }
        for SavedWorker { worker, job, search, work } in saved.workers {
            let job = job.and_then(|name| {
                let job = board.jobs().position(|job| job == name);
                job.is_none().then(|| reader.drop(format_args!("a worker's job `{name}`"), "there is no such job"));
                job
            });
            let work = work.map(|work| board.load_work(&mut reader, worker, work)).transpose()?.flatten();
            let mut state = WorkerState::new(job);
            state.set_search(search.into());
            state.work = work.map(Box::new);
            board.workers.insert(worker, state);
        }
        Ok((board, reader.report))
    }

    fn load_work(
        &mut self,
        reader: &mut Reader,
        worker: EntityId,
        saved: SavedWork<R>,
    ) -> Result<Option<Work<T, R>>, Error> {
        let SavedWork { id, request, job, ability, is_called_off, holds } = saved;
        let request = reader.request(request);
        let Some(behavior) = self.jobs.iter().find(|own| *own.name == job).and_then(|job| job.ability(request.kind()))
        else {
            reader.drop(
                format_args!("work on `{}`", request.kind()),
                format_args!("there is no job `{job}` that serves it"),
            );
            if self.request(id).is_some() {
                self.report(id, request, EventKind::Interrupted { worker });
            }
            return Ok(None);
        };
        let ability = Some(reader.lone_agent(behavior, ability)?);
        self.queue.set_state(id, State::Taken(worker));
        holds.iter().for_each(|(resource, amount)| self.recount(resource.clone(), 0, *amount));
        Ok(Some(Work { id, request, ability, is_called_off, holds, last_fault: None }))
    }
}

impl Writer {
    fn request(&mut self, request: &Request) -> SavedRequest {
        let data = request.data().map(|(key, value)| (key.into(), self.datum(value))).collect();
        SavedRequest { kind: request.kind().into(), priority: request.priority(), position: request.position(), data }
    }
}

impl Reader {
    fn request(&mut self, SavedRequest { kind, priority, position, data }: SavedRequest) -> Request {
        let mut request = Request::new(&kind).with_priority(priority);
        match position {
            Some(position) if is_finite(&position) => request = request.with_position(position),
            Some(_) => self.drop(format!("the position of a request to `{kind}`"), "it is not finite"),
            None => {}
        }
        data.into_iter().fold(request, |request, (key, datum)| match self.value(datum) {
            Ok(value) => request.with(&key, value),
            Err(why) => {
                self.drop(format!("`{key}` of a request to `{kind}`"), why);
                request
            }
        })
    }
}

impl From<Search> for SavedSearch {
    fn from(Search { cursor, found }: Search) -> Self {
        let cursor = cursor.map(|Cursor { origin, from: Rank { priority, distance, ticket }, seen }| SavedCursor {
            origin,
            priority: priority.0,
            distance: distance.map(|distance| distance.0),
            ticket,
            seen,
        });
        Self { cursor, found: found.map(|Found { id, frame, last_arrival }| (id, frame, last_arrival)) }
    }
}

impl From<SavedSearch> for Search {
    fn from(SavedSearch { cursor, found }: SavedSearch) -> Self {
        let cursor = cursor.map(|SavedCursor { origin, priority, distance, ticket, seen }| Cursor {
            origin,
            from: Rank { priority: Reverse(priority), distance: distance.map(Distance), ticket },
            seen,
        });
        Self { cursor, found: found.map(|(id, frame, last_arrival)| Found { id, frame, last_arrival }) }
    }
}

impl From<&EventKind> for SavedEvent {
    fn from(kind: &EventKind) -> Self {
        match kind.clone() {
            EventKind::Posted => Self::Posted,
            EventKind::Taken { worker } => Self::Taken(worker),
            EventKind::Interrupted { worker } => Self::Interrupted(worker),
            EventKind::Postponed { worker, reason, pause } => Self::Postponed(worker, reason, pause),
            EventKind::Done { worker } => Self::Done(worker),
            EventKind::Abandoned { worker, reason } => Self::Abandoned(worker, reason),
            EventKind::Cancelled { reason } => Self::Cancelled(reason),
            EventKind::Fault { fault, .. } => Self::Fault(fault.to_string()),
        }
    }
}

impl TryFrom<SavedEvent> for EventKind {
    type Error = String;

    fn try_from(saved: SavedEvent) -> Result<Self, String> {
        Ok(match saved {
            SavedEvent::Posted => Self::Posted,
            SavedEvent::Taken(worker) => Self::Taken { worker },
            SavedEvent::Interrupted(worker) => Self::Interrupted { worker },
            SavedEvent::Postponed(worker, reason, pause) => Self::Postponed { worker, reason, pause },
            SavedEvent::Done(worker) => Self::Done { worker },
            SavedEvent::Abandoned(worker, reason) => Self::Abandoned { worker, reason },
            SavedEvent::Cancelled(reason) => Self::Cancelled { reason },
            SavedEvent::Fault(fault) => return Err(fault),
        })
    }
}
