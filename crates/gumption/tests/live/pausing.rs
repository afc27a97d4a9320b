//! `pause` and `uninterrupted`, as each kind of action and the explainer see them.

use gumption::{Action, Behavior, Co, Explainer, Progress, Status, Tick, Tree};

use crate::world::{Run, World, behavior, behavior_with, ms};

fn stunned(body: &str) -> String {
    format!("pause\n  alarm?\n  {body}")
}

/// The calls of a tick, of two in which the alarm is on, and of one more.
fn through_a_stun(behavior: &Behavior<World>) -> [String; 4] {
    let mut run = Run::new(behavior);
    [false, true, true, false].map(|alarm| {
        run.world.alarm = alarm;
        run.calls(100)
    })
}

fn report(world: &mut World, tick: &Tick<'_>) -> Status {
    world.say(&format!("{} {}", tick.elapsed().as_millis(), tick.was_paused()));
    Status::Running
}

#[test]
fn every_kind_of_action_is_told_once_and_gets_none_of_the_time() {
    struct Object;
    impl Action<World> for Object {
        type State = ();
        type Outcome = Status;

        fn tick(&self, world: &mut World, tick: &mut Tick<'_>, (): &mut ()) -> Status {
            report(world, tick)
        }

        fn pause(&self, world: &mut World, (): &mut ()) {
            world.say("told");
        }
    }

    for kind in ["closure", "object", "coroutine", "dynamic"] {
        let behavior = behavior_with(&stunned(kind), |registry| {
            registry.bind("closure").action(|world, tick| report(world, tick)).on_pause(|world| world.say("told"));
            registry.bind("object").object(Object);
            let coroutine = |co: Co<World>| async move {
                while co.elapsed() < ms(1000) {
                    let words = format!("{} {}", co.elapsed().as_millis(), co.was_paused());
                    co.with(|world| world.say(&words));
                    co.next_tick().await;
                }
            };
            registry.bind("coroutine").coroutine(coroutine).on_pause(|world| world.say("told"));
            registry.bind("dynamic").dynamic([]).pausable_action(
                |world, call, (): &mut ()| report(world, call.tick().unwrap()),
                |_, _, ()| {},
                |world, _, ()| world.say("told"),
            );
        });
        assert_eq!(through_a_stun(&behavior), ["100 false", "told", "", "200 true"], "{kind}");
    }
}

#[test]
fn a_sleeper_is_woken_when_the_pause_ends() {
    assert_eq!(through_a_stun(&behavior(&stunned("nap a span=9s"))), ["a+100", "pause a", "", "a+100"]);
    let sleeps =
        behavior_with(&stunned("doze"), |registry| _ = registry.bind("doze").action(|_, _| Progress::Sleep(ms(9000))));
    let mut run = Run::new(&sleeps);
    run.tick(0);
    assert_eq!(run.agent.activity().next_due(), ms(9000));
}

#[test]
fn the_game_can_tell_a_whole_agent_of_a_pause() {
    for (body, calls) in [("work a", "pause a, a2"), ("parallel\n  work a\n  nap b", "pause a, pause b, a2, b+100")] {
        let mut run = Run::new(&behavior(body));
        run.calls(100);
        (0..2).for_each(|_| run.agent.pause(&mut run.world));
        assert_eq!(run.calls(100), calls);
    }
}

#[test]
fn it_reaches_into_recursive_calls() {
    let text = "tree main\n  pause\n    alarm?\n    run nest 2\n\
        tree nest n\n  if\n    check $n > 0\n    invert\n      run nest ($n - 1)\n    timeout 250ms\n      work a";
    let mut run = Run::new(&Behavior::new(&Tree::parse(text).unwrap()).unwrap());
    let calls = [false, true, true, false, false].map(|alarm| {
        run.world.alarm = alarm;
        run.calls(100)
    });
    assert_eq!(calls, ["a1", "pause a", "", "a2", "a3, abort a"]);
}

#[test]
fn only_the_interruption_is_due_while_the_body_stands_still() {
    let mut run = Run::new(&behavior("pause\n  sequence\n    receive stun\n    wait 5s\n  wait 2s"));
    run.tick(500);
    assert_eq!(run.agent.activity().idle_time(), ms(1500));
    run.agent.signal("stun");
    run.tick(1000);
    assert_eq!(run.agent.activity().idle_time(), ms(4000));
}

#[test]
fn the_explainer_tells_of_a_pause_and_of_a_hold() {
    let (mut run, explainer) =
        (Run::new(&behavior("pause\n  sequence\n    alarm?\n    wait 9s\n  work a")), &mut Explainer::new());
    run.why(10, explainer);
    run.world.alarm = true;
    run.why(10, explainer);
    assert_eq!(
        run.why(10, explainer),
        "doing `wait 9s` because `alarm` was true at tick 1\n`wait 9s` started at tick 1\n`work` was paused at tick 1"
    );

    let (mut run, explainer) =
        (Run::new(&behavior("selector\n  alarm? @flee\n  uninterrupted\n    work a")), &mut Explainer::new());
    run.why(10, explainer);
    run.world.alarm = true;
    assert!(run.why(10, explainer).contains("`work` is uninterrupted"));
    assert_eq!(run.why_not("flee", explainer), "not `alarm`: `work` is uninterrupted");
}
