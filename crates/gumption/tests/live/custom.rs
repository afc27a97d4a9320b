//! Composites and decorators of the game's own.

use std::mem;

use gumption::{
    Behavior, Branch, Cue, FaultKind, Kind, Next, Options, Question, Registry, Setting,
    Status::{Failure, Running, Success},
};

use crate::world::{Run, World, behavior_with, bt, ms};

fn bind(registry: &mut Registry<World>) {
    registry.bind("backwards").composite(|_, question, ()| match question.cue {
        Cue::Succeeded(0) => Next::Success,
        Cue::Succeeded(child) => Next::Child(child - 1),
        Cue::Failed(_) => Next::Failure,
        _ => Next::Child(question.children - 1),
    });
    registry.bind("by_alarm").composite(|world, question, ()| match question.cue {
        Cue::Succeeded(_) => Next::Success,
        Cue::Failed(_) => Next::Failure,
        _ => Next::Child(world.alarm.into()),
    });
    registry.bind("retry").with(Setting::<u32>::new("tries")).composite(|_, question, tried: &mut u32, tries| {
        *tried = if question.cue == Cue::Start { 1 } else { *tried + 1 };
        match question.cue {
            Cue::Succeeded(_) => Next::Success,
            _ if *tried > *tries => Next::Failure,
            _ => Next::Child(0),
        }
    });
}

fn run(body: &str) -> Run {
    Run::new(&behavior_with(body, bind))
}

#[test]
fn a_composite_orders_its_children_and_time_flows_through_it() {
    let mut run = run("backwards\n  say! last\n  wait 15ms\n  say! first\n  wait 5ms");
    assert_eq!(run.calls(10), "first");
    assert_eq!((run.tick(10), run.world.calls().as_str()), (Success, "last"));
}

#[test]
fn a_reactive_one_is_asked_on_every_tick_and_a_memory_one_is_not() {
    for (flag, later) in [("reactive", ["abort a, b1", "b2"]), ("memory", ["a3", "a4"]), ("", ["a3", "a4"])] {
        let mut run = run(&format!("by_alarm {flag}\n  work a\n  work b"));
        assert_eq!([run.calls(1), run.calls(1)], ["a1", "a2"]);
        run.world.alarm = true;
        assert_eq!([run.calls(1), run.calls(1)], later, "{flag}");
    }
}

#[test]
fn one_that_finishes_over_a_running_child_aborts_it() {
    let mut run = run("by_alarm reactive\n  work a\n  say! done");
    run.tick(1);
    run.world.alarm = true;
    assert_eq!((run.tick(1), run.world.calls().as_str()), (Success, "a1, done, abort a"));
}

#[test]
fn an_abort_from_above_reaches_its_child_and_it_starts_afresh() {
    let mut run = run("timeout 20ms\n  backwards\n    work a\n    say! first");
    assert_eq!([(); 3].map(|()| run.calls(10)), ["first, a1", "a2, abort a", "first, a1"]);
}

#[test]
fn a_decorator_makes_the_same_calls_on_a_budget_of_one() {
    let mut run = run("retry tries=3\n  look?");
    assert_eq!((run.tick(1), run.world.calls().as_str()), (Failure, "look, look, look"));
    let mut ticks = (0..50).map(|_| run.agent.tick_with(ms(0), &mut run.world, Options::new().budget(1))).enumerate();
    let (suspensions, status) = ticks.find(|&(_, status)| status != Running).unwrap();
    assert!(suspensions >= 6, "four questions and three conditions are seven steps, not {suspensions} and one");
    assert_eq!((status, run.world.calls().as_str()), (Failure, "look, look, look"));
}

#[test]
fn the_budget_bounds_one_that_never_ends() {
    let mut run = run("retry tries=4000000000\n  failure");
    assert_eq!((run.tick(1), run.agent.is_suspended()), (Running, true));
}

#[test]
fn a_child_that_is_not_there_is_a_fault() {
    let mut run = run("by_alarm reactive\n  work a");
    run.tick(1);
    run.world.alarm = true;
    assert_eq!((run.tick(1), run.world.calls().as_str()), (Failure, "a1, abort a"));
    let fault = run.agent.take_fault().unwrap();
    assert_eq!((fault.kind(), fault.node().name()), (FaultKind::NoSuchChild, "by_alarm"));
}

struct Speaker(String);

#[gumption::tasks]
impl Speaker {
    fn take_turns(&self, question: &Question, turn: &mut usize) -> Next {
        match question.cue {
            Cue::Start => Next::Child(mem::replace(turn, (*turn + 1) % question.children)),
            _ => Next::Success,
        }
    }

    fn say(&mut self, words: &str) {
        self.0 += words;
    }
}

#[test]
fn its_state_outlives_a_run_but_not_a_reset() {
    let mut agent = Behavior::<Speaker>::new(&bt("take_turns\n  say! a\n  say! b\n  say! c")).unwrap().spawn();
    let mut speaker = Speaker(String::new());
    for _ in 0..4 {
        agent.tick(ms(1), &mut speaker);
    }
    agent.reset(&mut speaker);
    agent.tick(ms(1), &mut speaker);
    assert_eq!(speaker.0, "abcaa");
}

#[test]
fn a_hook_rewrites_unknown_nodes_into_built_in_ones() {
    let mut tree = bt("sequence\n  twice\n    say! hi\n  shrug");
    tree.rewrite(|node| match node.name() {
        "twice" => Some(Branch::new(Kind::Repeat).with("count", 2)),
        "shrug" => Some(Branch::new(Kind::Failure)),
        _ => None,
    });
    let mut run = Run::new(&Behavior::new(&tree).unwrap());
    assert_eq!((run.tick(1), run.world.calls().as_str()), (Failure, "hi, hi"));
}
