//! A job board with ten requests for each worker, which is kept that full.

use std::time::Duration;

use gumption::{
    Behavior, Crowd, EntityId, Status, Tick, Tree,
    jobs::{self, EventKind, JobBoard, Request, Worker},
};

use crate::engines::Population;

pub(crate) const WORKERS: u32 = 1_000;
const DT: Duration = Duration::from_millis(16);

const WORKER: &str = "
tree worker
  sequence
    find_work!
    work
";

const BUILD: &str = "
tree build site
  sequence
    claim! $site
    wait 160ms..320ms
";

/// What the workers make of the requests.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Load {
    /// They take the nearest.
    Busy,
    /// They refuse every one, so each search prices as many as it may.
    Choosy,
    /// Their job serves none of them.
    Idle,
}

type Jobs = JobBoard<Builder<'static>, u32>;

struct Builder<'a> {
    number: u32,
    load: Load,
    jobs: &'a mut Jobs,
}

impl Worker for Builder<'_> {
    type Tasks = Builder<'static>;
    type Resource = u32;

    fn id(&self) -> EntityId {
        EntityId(self.number.into())
    }

    fn jobs(&self) -> &Jobs {
        self.jobs
    }

    fn jobs_mut(&mut self) -> &mut Jobs {
        self.jobs
    }

    fn position(&self) -> Option<[f32; 3]> {
        // Far from the sites' numbers, so that nobody stands on one.
        Some(place(!self.number))
    }

    fn cost(&self, request: &Request) -> Option<f32> {
        // A game reads a request to price it. The board raises a cost of 0 to the distance.
        std::hint::black_box(request.get::<u32>("site")?);
        (self.load != Load::Choosy).then_some(0.0)
    }
}

#[gumption::tasks]
impl Builder<'_> {
    fn find_work(&mut self) -> bool {
        jobs::find(self)
    }

    fn work(&mut self, tick: &mut Tick) -> Status {
        jobs::work(self, tick.dt())
    }

    #[abort(work)]
    fn down_tools(&mut self) {
        jobs::interrupt(self);
    }

    fn claim(&mut self, site: u32) -> bool {
        self.jobs.claim(self.id(), site)
    }
}

/// Scatters numbers over a square.
fn place(number: u32) -> [f32; 3] {
    let [x, y] = [0xc13f_a9a9_u32, 0x91e1_0da5].map(|step| (number.wrapping_mul(step) >> 20) as f32);
    [x, y, 0.0]
}

struct Colony {
    crowd: Crowd<Builder<'static>, u32>,
    jobs: Jobs,
    load: Load,
    done: u32,
}

pub(crate) fn colony(workers: u32, load: Load) -> Box<dyn Population> {
    let behavior = |text| Behavior::new(&Tree::parse(text).expect("it parses")).expect("its tasks are bound");
    let (mut crowd, mut jobs, build) = (Crowd::new(&behavior(WORKER)), Jobs::new(), behavior(BUILD));
    jobs.add_job("builder", [("build", &build)]).expect("the job is new");
    jobs.add_job("mender", [("mend", &build)]).expect("the job is new");
    for number in 0..workers {
        crowd.spawn(number);
        let job = if load == Load::Idle { "mender" } else { "builder" };
        jobs.set_job(EntityId(number.into()), job).expect("the job was added");
    }
    for site in 0..workers * 10 {
        let request = Request::new("build").with("site", site);
        jobs.post(if load == Load::Busy { request.with_position(place(site)) } else { request })
            .expect("the request fits");
    }
    jobs.tick(Duration::ZERO);
    Box::new(Colony { crowd, jobs, load, done: 0 })
}

impl Population for Colony {
    fn frame(&mut self, _: u32) {
        let Self { crowd, jobs, load, done } = self;
        crowd.tick(DT, |agent, &mut number| _ = agent.tick(&mut Builder { number, load: *load, jobs }));
        for event in jobs.tick(DT) {
            if let EventKind::Done { .. } = event.kind {
                *done += 1;
                jobs.post(event.request).expect("it fitted before");
            }
        }
    }

    fn checksum(&self) -> u32 {
        self.done
    }
}
