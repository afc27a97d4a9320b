//! A game that catches its tasks' panics loses no abort.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use gumption::{Behavior, Crowd, Options, Status, Tree};

use crate::{
    generate::Stream,
    properties::{for_samples, frame_time},
    versions::edit,
    world::{Crash, World, behavior, ms},
};

/// Says whether a task crashed. The world's own complaint about a second abort is not caught.
fn crashes(call: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(call)).map_err(|panic| panic.is::<Crash>() || resume_unwind(panic)).is_err()
}

fn crashing(seed: u64) -> World {
    let mut world = World::seeded(seed);
    world.crashes = Some(Stream(seed));
    world
}

#[test]
fn every_start_has_one_end_among_panics_and_reloads() {
    for_samples(300, |seed, sample| {
        let (mut behavior, mut edited, mut stream) = (behavior(&sample.text()), sample.clone(), Stream(!seed));
        let (mut agent, mut world, mut crowd) = (behavior.spawn(), crashing(seed), Crowd::new(&behavior));
        let (member, mut other) = (crowd.spawn(()), crashing(seed));
        for _ in 0..60 {
            let (dt, options) = (frame_time(&mut stream), Options::new().budget(stream.pick(&[1, 3, 50, 50])));
            match stream.below(20) {
                0 => {
                    crashes(|| agent.reset(&mut world));
                    assert_eq!(world.live, [""; 0]);
                }
                1..3 => edit(&mut behavior, &mut edited, &mut stream),
                _ => {
                    crashes(|| _ = agent.tick_with(dt, &mut world, options));
                    crashes(|| _ = crowd.tick(dt, |member, ()| _ = member.tick_with(&mut other, options)));
                }
            }
        }
        crashes(|| agent.despawn(&mut world));
        crashes(|| _ = crowd.despawn(member, |leaving, ()| leaving.abort(&mut other)));
        assert_eq!((world.live, other.live, crowd.len()), (vec![], vec![], 0));
    });
}

struct Crew(Vec<u32>);

#[gumption::tasks]
impl Crew {
    fn work(&mut self, _id: u32) -> Status {
        Status::Running
    }

    #[abort(work)]
    fn stop(&mut self, id: u32) {
        self.0.push(id);
        resume_unwind(Box::new(Crash));
    }
}

fn tree(body: &str) -> Tree {
    Tree::parse(&format!("tree main\n key $id initial=4\n key $tidy initial=false\n {body}")).unwrap()
}

#[test]
fn the_handlers_after_one_that_panics_are_still_called() {
    let busy = tree("finally\n  parallel\n   work 1\n   work 2\n   work 3\n  set $tidy = true");
    let (mut behavior, mut crew) = (Behavior::<Crew>::new(&busy).unwrap(), Crew(Vec::new()));
    let [mut reloaded, mut despawned] = [(); 2].map(|()| behavior.spawn());
    reloaded.tick(ms(1), &mut crew);
    despawned.tick(ms(1), &mut crew);
    assert!(crashes(|| despawned.despawn(&mut crew)));
    behavior.reload(&tree("running")).unwrap();
    assert!(crashes(|| _ = reloaded.tick(ms(1), &mut crew)));
    assert_eq!((&crew.0[..], reloaded.blackboard().get("tidy")), (&[1, 2, 3, 1, 2, 3][..], Some(true)));
}

#[test]
fn an_action_whose_settings_go_bad_is_aborted_once_though_its_handler_panics() {
    let (mut agent, mut crew) = (Behavior::<Crew>::new(&tree("work $id")).unwrap().spawn(), Crew(Vec::new()));
    agent.tick(ms(1), &mut crew);
    agent.blackboard().clear("id").unwrap();
    assert!(crashes(|| _ = agent.tick(ms(1), &mut crew)));
    agent.despawn(&mut crew);
    assert_eq!(crew.0, [4]);
}
