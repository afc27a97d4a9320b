//! Threads change nothing about what a crowd does to its shared blackboards.

use std::{
    sync::{Condvar, Mutex},
    time::Duration,
};

use gumption::{Behavior, Crowd, SharedBlackboard, Status, Tick, Tree};

#[derive(Clone, Default, PartialEq, Debug)]
struct Clerk(Vec<i64>);

#[gumption::tasks]
impl Clerk {
    fn note(&mut self, ticket: i64) {
        self.0.push(ticket);
    }

    /// The tree does not show that it writes.
    fn draw(&mut self, tick: &mut Tick) -> Status {
        let ticket = tick.blackboard().get("next").unwrap_or(0);
        self.0.push(ticket);
        tick.blackboard().set("next", ticket + 1).is_ok().into()
    }

    fn stand(&mut self, tick: &mut Tick) -> Status {
        self.0.push(tick.dt().as_secs() as i64);
        Status::Running
    }
}

const AGENTS: usize = 4000;

/// Which blackboard an agent has, by its index.
type Squads = fn(usize) -> Option<usize>;

fn crowd(body: &str, squads: Squads) -> (Crowd<Clerk, Clerk>, Vec<SharedBlackboard>) {
    let tree = Tree::parse(&format!("tree main\n key $next int initial=0 shared\n {body}")).unwrap();
    let (mut crowd, mut boards) = (Crowd::new(&Behavior::new(&tree).unwrap()), Vec::new());
    for index in 0..AGENTS {
        let handle = crowd.spawn(Clerk::default());
        if let Some(squad) = squads(index) {
            boards.resize_with(boards.len().max(squad + 1), SharedBlackboard::new);
            crowd.share(handle, &boards[squad]);
        }
    }
    (crowd, boards)
}

fn threads(count: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap()
}

#[test]
fn agents_draw_their_tickets_in_the_order_of_their_handles() {
    let all_squads: [Squads; 4] = [
        |_| Some(0),
        |index| Some(index / 5),
        |index| Some(index % 7),
        |index| (index % 3 > 0).then_some(index * index % 11),
    ];
    for (body, squads) in ["sequence\n  note! $next\n  set $next += 1", "draw"]
        .iter()
        .flat_map(|body| all_squads.map(|squads| (body, squads)))
    {
        let (mut crowd, boards) = crowd(body, squads);
        let mut expected = vec![Clerk::default(); AGENTS];
        let mut counts = vec![0; boards.len()];
        for frame in 0..3 {
            threads(1 + frame).install(|| crowd.par_tick(Duration::ZERO, |member, clerk| _ = member.tick(clerk)));
            for (index, clerk) in expected.iter_mut().enumerate() {
                clerk.0.push(squads(index).map_or(frame as i64, |squad| counts[squad]));
                squads(index).into_iter().for_each(|squad| counts[squad] += 1);
            }
        }
        assert!(crowd.iter().map(|(.., clerk)| clerk).eq(&expected), "{body}");
    }
}

#[test]
fn the_clean_ups_of_a_reload_reach_the_blackboard_in_turn() {
    for after in ["key $next int initial=0 shared\n check $next > 0", "running"] {
        let (mut crowd, boards) =
            crowd("sequence\n  set $next += 1\n  finally\n   running\n   set $next -= 1", |_| Some(0));
        let mut behavior = crowd.behavior().clone();
        let mut frame = || {
            threads(2).install(|| crowd.par_tick(Duration::ZERO, |member, clerk| _ = member.tick(clerk)));
            boards[0].get("next")
        };
        assert_eq!(frame(), Some(AGENTS as i64));
        behavior.reload(&Tree::parse(&format!("tree main\n {after}")).unwrap()).unwrap();
        assert_eq!(frame(), Some(0), "{after}");
    }
}

#[test]
fn sleepers_intervals_and_a_budget_come_out_as_on_one_thread() {
    let body = "selector\n  sequence\n   check $next % 5 == 4\n   draw\n  sequence\n   wait 1s..40s\n   draw";
    let [one, many] = [false, true].map(|has_threads| {
        let (mut crowd, _) = crowd(body, |index| Some(index % 200));
        crowd.set_sleeping(true);
        let handles: Vec<_> = crowd.iter().map(|(handle, ..)| handle).collect();
        handles.into_iter().step_by(7).for_each(|handle| _ = crowd.set_interval(handle, 3));
        let frames = [None, None, Some(200_000), Some(3000), Some(200_000), None, None].map(|budget| {
            crowd.set_budget(budget);
            match has_threads {
                true => threads(3)
                    .install(|| crowd.par_tick(Duration::from_secs(1), |member, clerk| _ = member.tick(clerk))),
                false => crowd.tick(Duration::from_secs(1), |member, clerk| _ = member.tick(clerk)),
            }
        });
        (frames, crowd.iter().map(|(.., clerk)| clerk.clone()).collect::<Vec<_>>())
    });
    assert!(one == many && one.1.iter().any(|clerk| clerk.0.len() > 1));
}

/// The first turn on each thread waits for the other's, which comes only if they run side by side.
#[test]
fn readers_and_different_squads_run_side_by_side() {
    let cases: [(&str, Squads); 2] =
        [("sequence\n  note! $next\n  stand", |_| Some(0)), ("draw", |index| Some(index / 5))];
    for (body, squads) in cases {
        let (arrived, change) = (Mutex::new([false; 2]), Condvar::new());
        threads(2).install(|| {
            crowd(body, squads).0.par_tick(Duration::ZERO, |member, clerk| {
                let mut arrived = arrived.lock().unwrap();
                arrived[rayon::current_thread_index().unwrap()] = true;
                change.notify_all();
                let waited = change.wait_timeout_while(arrived, Duration::from_secs(60), |all| all.contains(&false));
                assert!(!waited.unwrap().1.timed_out(), "{body}");
                member.tick(clerk);
            })
        });
    }
}
