//! What the page can ask about a job board, whatever its tasks and resources.

use alloc::{
    boxed::Box,
    collections::BTreeMap,
    format,
    string::String,
    sync::{Arc, Weak},
    vec::Vec,
};
use core::{any::Any, fmt::Debug, time::Duration};

use gumption_script::value::EntityId;

use crate::{
    behavior::Behavior,
    jobs::{Failure, JobBoard, JobError, Request, RequestId, State, ability::Job, reloading, request::Shapes},
    names::GameNames,
    reload::Reload,
    task::Tasks,
    version::Version,
};

pub(super) struct BoardCopy {
    pub clock: Duration,
    pub frame: u64,
    pub requests: Vec<RequestCopy>,
    pub workers: BTreeMap<EntityId, WorkerCopy>,
    pub reservations: Vec<ReservationCopy>,
    /// By job, those that it serves.
    pub kinds: Vec<Vec<Box<str>>>,
    shapes: Shapes,
    jobs: Box<dyn AnyJobs>,
}

pub(super) struct RequestCopy {
    pub id: RequestId,
    pub request: Request,
    pub state: State,
    pub arrival: u64,
    pub failure: Option<Failure>,
}

pub(super) struct WorkerCopy {
    pub job: Option<usize>,
    pub refused_up_to: u64,
    pub agent: Option<u64>,
}

pub(super) struct ReservationCopy {
    pub worker: EntityId,
    pub resource: String,
    pub amount: u32,
    pub request: Request,
}

impl BoardCopy {
    /// With only what a reload is checked against.
    pub(super) fn of_jobs<T: Tasks + 'static, R>(board: &JobBoard<T, R>) -> Self {
        let weak = |job: &Job<T>| {
            (
                job.name.clone(),
                job.abilities().map(|(kind, ability)| (kind.into(), Arc::downgrade(&ability.0))).collect(),
            )
        };
        Self {
            clock: board.queue.clock,
            frame: board.queue.frame,
            requests: Vec::new(),
            workers: BTreeMap::new(),
            reservations: Vec::new(),
            kinds: board.jobs.iter().map(|job| job.kinds().map(Into::into).collect()).collect(),
            shapes: board.queue.shapes.clone(),
            jobs: Box::new(WeakJobs(board.jobs.iter().map(weak).collect())),
        }
    }

    pub(super) fn of<T: Tasks + 'static, R: Debug + 'static>(board: &JobBoard<T, R>, names: &GameNames) -> Self {
        let requests = board.queue.entries().map(|entry| RequestCopy {
            id: entry.id,
            request: entry.request.clone(),
            state: entry.attempts().state,
            arrival: entry.arrival,
            failure: entry.attempts().failure.clone(),
        });
        let workers = board.workers.iter().map(|(&worker, state)| {
            (worker, WorkerCopy { job: state.job, refused_up_to: state.refused_up_to, agent: state.agent })
        });
        let works = board.workers.iter().filter_map(|(&worker, state)| Some((worker, state.work.as_ref()?)));
        let reservations = works.flat_map(|(worker, work)| {
            work.holds.iter().map(move |(resource, amount)| {
                let (resource, request) = (resource_name(resource, names), work.request.clone());
                ReservationCopy { worker, resource, amount: *amount, request }
            })
        });
        let (requests, workers, reservations) = (requests.collect(), workers.collect(), reservations.collect());
        Self { requests, workers, reservations, ..Self::of_jobs(board) }
    }

    /// Whether the board has no job and no kind of request that this lacks.
    pub(super) fn has_jobs_of<T: Tasks, R>(&self, board: &JobBoard<T, R>) -> bool {
        self.is_in_use() && (self.kinds.len(), self.shapes.count()) == (board.jobs.len(), board.queue.shapes.count())
    }

    /// Whether the game still has its abilities.
    pub(super) fn is_in_use(&self) -> bool {
        self.jobs.are_in_use()
    }

    pub(super) fn check(&self, reload: &Reload) -> Result<(), JobError> {
        self.jobs.check(reload, self)
    }
}

fn resource_name<R: Debug + 'static>(resource: &R, names: &GameNames) -> String {
    match (resource as &dyn Any).downcast_ref::<EntityId>() {
        Some(&entity) => names.spell(&entity.into()),
        None => names.object(resource).unwrap_or_else(|| format!("{resource:?}")),
    }
}

trait AnyJobs: Send + Sync {
    fn are_in_use(&self) -> bool;
    fn check(&self, reload: &Reload, copy: &BoardCopy) -> Result<(), JobError>;
}

/// A behavior keeps its link open, so the link must not keep one alive.
struct WeakJobs<T: Tasks>(Vec<(Box<str>, Vec<WeakAbility<T>>)>);

type WeakAbility<T> = (Box<str>, Weak<Version<T>>);

impl<T: Tasks + 'static> AnyJobs for WeakJobs<T> {
    fn are_in_use(&self) -> bool {
        self.0.iter().flat_map(|(_, abilities)| abilities).all(|(_, ability)| ability.strong_count() > 0)
    }

    fn check(&self, reload: &Reload, copy: &BoardCopy) -> Result<(), JobError> {
        let upgrade = |(kind, ability): &WeakAbility<T>| Some((kind.clone(), Behavior(ability.upgrade()?)));
        let jobs = self.0.iter().map(|(name, all)| Job::of(name.clone(), all.iter().filter_map(upgrade).collect()));
        let requests = copy.requests.iter().map(|copy| &copy.request);
        reloading::check(&jobs.collect::<Vec<_>>(), reload, copy.shapes.samples(), requests)
    }
}
