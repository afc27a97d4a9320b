//! `finally` cleans up once, however its body ends.

use gumption::Status::{Failure, Success};

use crate::world::{Run, behavior, crowd_of, frame_calls};

const NESTED: &str = "finally\n  finally\n    work a\n    say! inner\n  say! outer";

#[test]
fn on_success_and_failure_and_the_result_stands() {
    for (decorator, result) in [("force_success", Success), ("force_failure", Failure)] {
        let mut run = Run::new(&behavior(&format!("finally\n  {decorator}\n    wait 20ms\n  say! tidy")));
        assert_eq!(run.calls(10), "");
        assert_eq!(run.tick(10), result);
        run.reset();
        assert_eq!(run.world.calls(), "tidy");
    }
}

#[test]
fn on_abort_before_the_new_action_starts() {
    let mut run =
        Run::new(&behavior("selector\n  sequence\n    alarm?\n    work b\n  finally\n    work a\n    say! tidy"));
    assert_eq!([run.calls(1), run.calls(1)], ["a1", "a2"]);
    run.world.alarm = true;
    assert_eq!([run.calls(1), run.calls(1)], ["abort a, tidy, b1", "b2"]);
    run.agent.despawn(&mut run.world);
    assert_eq!(run.world.calls(), "abort b");
}

#[test]
fn on_reset_and_despawn_innermost_first() {
    let mut run = Run::new(&behavior(NESTED));
    run.tick(1);
    run.reset();
    run.reset();
    assert_eq!(run.calls(1), "a1, abort a, inner, outer, a1");
    run.agent.despawn(&mut run.world);
    assert_eq!(run.world.calls(), "abort a, inner, outer");
}

#[test]
fn on_reset_and_despawn_in_a_crowd() {
    let (mut crowd, [reset, gone, _]) = crowd_of(&behavior(NESTED));
    assert_eq!(frame_calls(&mut crowd, 1), ["a1"; 3]);
    let (mut member, world) = crowd.get_mut(reset).unwrap();
    member.reset(world);
    assert_eq!(crowd.despawn(gone, |leaving, world| leaving.abort(world)).unwrap().calls(), "abort a, inner, outer");
    crowd.spawn(Default::default());
    assert_eq!(frame_calls(&mut crowd, 1), ["abort a, inner, outer, a1", "a1", "a2"]);
}
