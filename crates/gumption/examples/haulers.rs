//! Two haulers share three orders and too little wood, and one breaks off to eat.

use std::{error::Error, time::Duration};

use gumption::{
    Behavior, EntityId, Status, Tick, Tree,
    jobs::{self, JobBoard, Request, Worker},
};

const HAULER: &str = "
tree hauler
  selector
    sequence
      on hungry
      wait 2s
    sequence
      find_work!
      work
";

const DELIVER: &str = "
tree deliver logs
  sequence
    reserve! $logs
    wait 3s
    hand_over! $logs
";

const WOODPILE: EntityId = EntityId(100);

type Jobs = JobBoard<Hauler<'static>>;

struct Hauler<'a> {
    id: EntityId,
    jobs: &'a mut Jobs,
    wood: &'a mut u32,
}

impl Worker for Hauler<'_> {
    type Tasks = Hauler<'static>;
    type Resource = EntityId;

    fn id(&self) -> EntityId {
        self.id
    }

    fn jobs(&self) -> &Jobs {
        self.jobs
    }

    fn jobs_mut(&mut self) -> &mut Jobs {
        self.jobs
    }
}

#[gumption::tasks]
impl Hauler<'_> {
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

    fn reserve(&mut self, logs: u32) -> Result<(), &'static str> {
        let held = self.jobs.reserve(self.id, WOODPILE, logs, *self.wood);
        if held == logs { Ok(()) } else { Err("too little wood") }
    }

    fn hand_over(&mut self, logs: u32) {
        *self.wood -= logs;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let hauler = Behavior::<Hauler>::new(&Tree::parse(HAULER)?)?;
    let deliver = Behavior::new(&Tree::parse(DELIVER)?)?;

    let (mut jobs, mut wood) = (Jobs::new(), 10);
    jobs.add_job("hauler", [("deliver", &deliver)])?;
    let mut haulers = [1, 2].map(|id| (EntityId(id), hauler.spawn()));
    for (id, _) in &haulers {
        jobs.set_job(*id, "hauler")?;
    }
    for logs in [6, 5, 4] {
        jobs.post(Request::new("deliver").with("logs", logs))?;
    }

    let dt = Duration::from_secs(1);
    for second in 1..=15 {
        if second == 2 {
            println!(" 2s: hauler 1 is hungry");
            haulers[0].1.signal("hungry");
        } else if second == 11 {
            println!("11s: a cart brings 5 logs");
            wood += 5;
            jobs.retry("deliver");
        }
        for (id, agent) in &mut haulers {
            agent.tick(dt, &mut Hauler { id: *id, jobs: &mut jobs, wood: &mut wood });
        }
        for event in jobs.tick(dt) {
            println!("{second:2}s: {event}");
        }
    }
    assert_eq!((jobs.requests().len(), wood), (0, 0));
    Ok(())
}
