//! Resets, clones and panics.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gumption::{Behavior, Plain, Registry, Status, Tree};

use crate::world::{Run, ms};

#[test]
fn a_reset_clears_cooldowns_limits_and_pending_time() {
    let mut run = Run::new("sequence\n  cooldown 1h\n   limit 1\n    shout!\n  work", "shout=S work=R");
    assert_eq!(run.tick_within(3, 10), "suspended: shout S");
    assert_eq!(run.reset(), "");
    assert_eq!(run.tick(20), "running: shout S; start work 20ms R");
    assert_eq!(run.reset(), "abort work");
    assert_eq!(run.tick(30), "running: shout S; start work 30ms R");
}

#[test]
fn a_reset_delivers_an_abort_that_is_still_owed() {
    let mut run = Run::new("sequence\n  selector\n   done?\n   work\n  cheer!", "done=FS work=R");
    run.tick(10);
    assert_eq!(run.tick_within(1, 10), "suspended: done S");
    assert_eq!(run.reset(), "abort work");
}

#[test]
fn a_branch_is_reset_alone() {
    let mut run = Run::new("sequence\n  greet!\n  sequence @errand\n   fetch\n   carry", "greet=S fetch=S carry=R");
    assert_eq!(run.tick(10), "running: greet S; start fetch 10ms S; start carry 0ns R");
    assert_eq!(run.reset_node("errand"), "abort carry");
    assert_eq!(run.tick(10), "running: start fetch 10ms S; start carry 0ns R");
}

#[test]
fn a_suspended_tick_goes_on_from_the_start_of_a_branch_that_was_reset() {
    let mut run = Run::new("sequence\n  greet!\n  sequence @errand\n   look!\n   carry", "greet=S look=S carry=R");
    assert_eq!(run.tick_within(2, 10), "suspended: greet S; look S");
    assert_eq!(run.reset_node("errand"), "");
    assert_eq!(run.tick(10), "running: look S; start carry 20ms R");
}

#[test]
fn a_clone_goes_on_as_the_original_does() {
    let mut run = Run::new("repeat\n  parallel\n   wait 10ms..90ms\n   random\n    a\n    b", "");
    run.tick_within(4, 30);
    let mut copy = Run { agent: run.agent.clone(), world: run.world.clone() };
    assert!(copy.world.log.is_empty());
    for _ in 0..50 {
        assert_eq!(copy.tick(30), run.tick(30));
    }
}

/// Panics in the n-th call into the game, for every n, and then resets or just goes on.
#[test]
fn a_task_that_panics_leaves_an_agent_that_can_be_reset() {
    #[derive(Default)]
    struct Game {
        calls: u32,
        panics_at: u32,
        running: i32,
    }

    fn call(game: &mut Game) -> u32 {
        game.calls += 1;
        if game.calls == game.panics_at {
            std::panic::resume_unwind(Box::new("a task panicked"));
        }
        game.calls
    }

    let mut registry = Registry::<Plain<Game>>::new();
    registry.bind("alarm").condition(|game| call(game).is_multiple_of(3));
    registry
        .bind("work")
        .action(|game, tick| {
            game.running += i32::from(tick.is_first());
            call(game);
            Status::Running
        })
        .on_abort(|game| {
            game.running -= 1;
            call(game);
        });

    for flags in ["", "compat.late"] {
        for body in ["work", "parallel\n   work\n   timeout 25ms\n    work"] {
            let text = format!("tree main\n selector {flags}\n  sequence reactive\n   alarm?\n   work\n  {body}");
            let behavior = Behavior::builder(&Tree::parse(&text).unwrap()).registry(&registry).build().unwrap();
            for (panics_at, resets) in (1..30).flat_map(|call| [(call, true), (call, false)]) {
                let (mut agent, mut game) = (behavior.spawn(), Game { panics_at, ..Game::default() });
                while catch_unwind(AssertUnwindSafe(|| agent.tick(ms(10), &mut game))).is_ok() {}
                if resets {
                    agent.reset(&mut game);
                    assert_eq!((game.running, agent.active().count()), (0, 0));
                }
                agent.tick(ms(10), &mut game);
                assert_eq!(game.running as usize, agent.active().count());
                agent.despawn(&mut game);
                assert_eq!(game.running, 0);
            }
        }
    }
}
