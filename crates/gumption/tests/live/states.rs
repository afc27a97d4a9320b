//! `states` in a game: what it tells of itself, its errors, and what a reload or a reset does to it.

use gumption::{Behavior, Branch, Explainer, Kind, Options, Statistics, Tree};

use crate::world::{Run, World, behavior, bt, ms};

const GUARD: &str = "\
states
  state patrol @patrol
    to chase
      alarm?
    enter
      say! enter
    exit
      say! exit
    work a
  state chase @chase
    to search after=failure
    sequence
      wait 1s
      check $caught
  state search @search
    to patrol after=2s
    work b";

fn guard() -> Run {
    let mut run = Run::new(&behavior(GUARD));
    run.agent.blackboard().set("caught", false).unwrap();
    run
}

fn states(run: &Run) -> Vec<&str> {
    run.agent.activity().states().collect()
}

#[test]
fn it_says_which_line_led_to_its_state() {
    let (mut run, explainer) = (guard(), &mut Explainer::new());
    assert_eq!(run.why(0, explainer), "in `patrol`, where it started\ndoing `work`");
    run.world.alarm = true;
    assert_eq!(
        run.why(0, explainer),
        "`work` was aborted by `to chase`\nin `chase` because `alarm` was true\ndoing `wait 1s`"
    );
    run.world.alarm = false;
    run.why(1000, explainer);
    assert_eq!(
        run.why(500, explainer),
        "in `search` because `$caught` was false at tick 2\ndoing `work`\n`work` started at tick 2"
    );
    assert_eq!(
        run.why_not("chase", explainer),
        "not `chase`: `states` is in `search`, and has taken no line from there to it"
    );
    assert!(run.why(1500, explainer).contains("in `patrol` because 2s had passed"));
}

#[test]
fn statistics_count_its_entries_and_its_share() {
    let (mut run, mut statistics) = (guard(), Statistics::new());
    for tick in 0..10 {
        run.world.alarm = tick == 2;
        run.agent.tick_with(ms(500), &mut run.world, Options::new().trace(&mut statistics));
    }
    let tree = statistics.tree().unwrap();
    let of = |label| statistics.node(tree.find(label).unwrap().id());
    assert_eq!(
        ["patrol", "chase", "search"].map(|label| (of(label).switches, of(label).share)),
        [(2, Some(0.5)), (1, Some(0.1)), (1, Some(0.4))]
    );
}

#[test]
fn a_reload_keeps_the_state_of_the_same_name() {
    let mut run = Run::new(&behavior(
        "states\n  state a\n    to b\n    work x\n  state b\n    exit\n      say! exit\n    work x",
    ));
    assert_eq!((run.calls(10), states(&run)), ("x1".into(), vec!["b"]));
    let reload = |run: &mut Run, body| {
        run.agent.behavior().clone().reload(&bt(body)).unwrap();
        run.calls(10)
    };
    assert_eq!(
        reload(&mut run, "states\n  state new\n    work x\n  state b\n    exit\n      say! exit\n    work x"),
        "x2"
    );
    assert_eq!(
        reload(&mut run, "states\n  state new\n  state b\n    enter\n      say! enter\n    nap y"),
        "abort x, exit, enter, y+10"
    );
    assert_eq!(states(&run), ["b"]);
    assert_eq!((reload(&mut run, "states\n  state new"), states(&run)), ("abort y".into(), vec!["new"]));
}

#[test]
fn a_state_that_is_reset_is_exited_and_entered_again() {
    let mut run = guard();
    run.calls(10);
    let patrol = run.agent.behavior().tree().find("patrol").unwrap().id();
    run.agent.reset_node(patrol, &mut run.world);
    assert_eq!((run.world.calls(), states(&run)), ("abort a, exit".into(), vec![]));
    assert_eq!((run.calls(10), states(&run)), ("enter, a1".into(), vec!["patrol"]));
}

#[test]
fn an_agent_sleeps_until_a_line_is_due() {
    let mut run = Run::new(&behavior("states\n  state a\n    to b after=3s\n    to b\n      receive go\n  state b"));
    run.tick(100);
    run.tick(1000);
    assert_eq!([run.agent.activity().idle_time(), run.agent.activity().next_due()], [ms(2000); 2]);
    run.agent.signal("go");
    assert_eq!(run.agent.activity().idle_time(), ms(0));
}

#[test]
fn it_can_be_built_in_rust() {
    let named = |kind, name: &str| Branch::new(kind).with("name", name);
    let first = named(Kind::State, "a").child(named(Kind::To, "b").with("after", ms(5)));
    let tree = Tree::new(Branch::new(Kind::States).children([first, named(Kind::State, "b")]));
    for tree in [Tree::parse(&tree.to_string()).unwrap(), tree] {
        let mut run = Run::new(&Behavior::new(&tree).unwrap());
        run.tick(0);
        run.tick(5);
        assert_eq!(states(&run), ["b"]);
    }
}

#[test]
fn mistakes_are_named() {
    for (body, why) in [
        ("states\n  state patrol\n    to patorl", "did you mean `patrol`?"),
        ("states\n  state a\n  state a", "there is already a state `a` here"),
        ("states\n  state a\n    to a aftr=1s", "did you mean `after`?"),
        ("states\n  state a\n    to a after=soon", "`after` must be a duration, `success` or `failure`"),
        ("states\n  state a\n    to a\n      work x", "a line's guard has only conditions and instants"),
        ("states\n  state a\n    exit\n      work x", "`leave` may have actions"),
        ("states\n  state a\n    work x\n    work y", "this state already has a branch"),
        ("states\n  state a\n  work x", "every child of `states` is a `state` or a `to` line"),
        ("states\n  state 1", "a state needs a name, as a word"),
        ("states\n  to a", "`states` needs at least one `state`"),
        ("sequence\n  to a", "the built-in `to` stands only under `states` or `state`"),
        ("sequence reactive resume\n  work x", "`resume` is for a `memory` sequence"),
        ("repeat resume\n  work x", "`resume` is for a `repeat` with a count"),
        ("sequence\n  limit 1 @dash\n    work x\n  refresh @dahs", "did you mean `dash`?"),
        ("sequence @all\n  refresh @all", "only a `cooldown` or a `limit` can be refreshed"),
        ("cooldown 1s shared\n  work x", "a `shared` cooldown needs a `name=`"),
        ("cooldown 1s name=a\n  cooldown 1s name=a shared\n    work x", "`shared` in one place and not in another"),
        ("random avoid=2\n  work x\n  work y", "leaves nothing to draw"),
        ("send hit to=bob", "`to` must be an entity, or `squad`"),
        ("await (1 + 1)", "an expression that is true or false"),
    ] {
        let error = Behavior::<World>::new(&bt(body)).unwrap_err().to_string();
        assert!(error.contains(why), "{body}\n{error}");
    }
}

#[test]
fn a_line_can_wait_for_a_time_in_a_key() {
    let root = "states\n  state wary\n    to chase after=$reaction\n  state chase";
    let mut run = Run::new(&behavior(root));
    run.tick(0);
    assert_eq!(states(&run), ["wary"]);
    assert!(run.agent.take_fault().unwrap().to_string().contains("`$reaction`"));
    run.agent.blackboard().set("reaction", 3).unwrap();
    run.tick(100);
    assert!(run.agent.take_fault().unwrap().to_string().contains("`after` must be a duration"));

    run.agent.blackboard().set("reaction", ms(900)).unwrap();
    assert_eq!(run.agent.activity().idle_time(), ms(800));
    run.tick(799);
    assert_eq!(states(&run), ["wary"]);
    run.tick(1);
    assert_eq!(states(&run), ["chase"]);

    let error = Behavior::<World>::new(&bt("states\n  state wary\n    to wary after=($ammo > 0)")).unwrap_err();
    assert!(error.to_string().contains("`after` must be a duration, `success` or `failure`"), "{error}");
}
