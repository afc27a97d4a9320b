//! A game for the browser tests to attach to: `quarry FILE COUNT` has a job board with so many surveys on it, and a squad.
//!
//! The file has the trees `miner` and `lookout`, and the abilities `dig`, `survey` and `blast`.

use std::{env, error::Error, sync::Arc, thread, time::Duration};

use gumption::{
    Badge, Behavior, DebugLink, EntityId, SharedBlackboard, Status, Tick, Tree, Value,
    jobs::{self, JobBoard, Request, Worker},
};

const FRAME: Duration = Duration::from_millis(16);

/// The entities from 0 on.
const PLACES: [&str; 5] = ["Grim Hollow", "North Face", "Far Ledge", "<img src=x onerror=fail()> `Pit`", "Old Tower"];
const FLOODED: EntityId = EntityId(0);
const OUT_OF_REACH: EntityId = EntityId(2);
const TOWER: EntityId = EntityId(4);
const WORKERS: [(&str, &str); 3] = [("Ada", "miner"), ("<b>Bo</b>", "miner"), ("Cy", "surveyor")];
const LOOKOUTS: [&str; 3] = ["Dot", "Eve", "Fin"];

type Jobs = JobBoard<Hand<'static>>;

struct Route(u32);

struct Hand<'a> {
    id: EntityId,
    jobs: &'a mut Jobs,
}

impl Worker for Hand<'_> {
    type Tasks = Hand<'static>;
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

    fn cost(&self, request: &Request) -> Option<f32> {
        (request.get("face") != Some(OUT_OF_REACH)).then_some(0.0)
    }
}

#[gumption::tasks]
impl Hand<'_> {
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

    fn enter(&mut self, face: EntityId) -> Result<(), &'static str> {
        if face != FLOODED && self.jobs.claim(self.id, face) { Ok(()) } else { Err("<i>flooded</i>") }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = env::args().skip(1);
    let (file, count) = words.next().zip(words.next()).ok_or("usage: quarry FILE COUNT")?;
    let behavior = |name| {
        let mut tree = Tree::load(&file)?;
        tree.set_main(name).and_then(|()| Behavior::<Hand<'static>>::new(&tree))
    };

    let mut jobs = Jobs::new();
    for (job, kind) in [("miner", "dig"), ("surveyor", "survey"), ("blaster", "blast")] {
        jobs.add_job(job, [(kind, &behavior(kind)?)])?;
    }
    for (kind, face) in [("dig", 0), ("dig", 1), ("dig", 2), ("blast", 3)] {
        jobs.post(Request::new(kind).with("face", EntityId(face)))?;
    }
    for plot in 1..=count.parse::<i64>()? {
        jobs.post(Request::new("survey").with("plot", plot))?;
    }

    let link = DebugLink::named("quarry")?;
    (0..).zip(PLACES).for_each(|(id, name)| link.name(EntityId(id), name));
    link.name_objects(|route: &Route| format!("a route of {} steps", route.0));

    let (miner, lookout, squad) = (behavior("miner")?, behavior("lookout")?, SharedBlackboard::new());
    link.attach(&miner);
    link.attach(&lookout);
    squad.set("post", TOWER);
    let mut people = Vec::new();
    for (id, (name, job)) in (100..).map(EntityId).zip(WORKERS) {
        jobs.set_job(id, job)?;
        people.push((id, name, miner.spawn()));
    }
    for (id, name) in (200..).map(EntityId).zip(LOOKOUTS) {
        let mut agent = lookout.spawn();
        agent.share(&squad);
        agent.blackboard().set("route", Arc::new(Route(7)))?;
        agent.blackboard().set("worry", EntityId(3))?;
        agent.signal_with("relief", Value::from(FLOODED));
        people.push((id, name, agent));
    }

    println!("open");
    loop {
        if !link.is_paused() {
            for (id, name, agent) in &mut people {
                agent.describe(|| Badge::new(*name));
                agent.tick(FRAME, &mut Hand { id: *id, jobs: &mut jobs });
            }
            jobs.tick(FRAME);
        }
        link.show_jobs("quarry", &jobs);
        thread::sleep(FRAME);
    }
}
