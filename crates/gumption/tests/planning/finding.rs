//! Which plan is found.

use gumption::{Behavior, Branch, FaultKind, Status, Tree};

use crate::world::{DT, Run, World, ticks, tree};

pub(crate) const AXE: &str = "key $gold int initial=5 | key $axe bool initial=false | plan | .sequence | ..selector
    | ...check $axe | ...sequence | ....check $gold >= 5 | ....effect $gold -= 5; $axe = true | .....go buy @buy
    | ..go walk | ..check $axe | ..go fell";

pub(crate) const FIRE: &str = "key $wood int initial=0 | key $warm bool initial=false | key $coat bool initial=false
    | achieve $warm | .sequence cost=2 | ..check $wood >= 2 | ..effect $wood -= 2; $warm = true | ...go light
    | .effect $wood += 1 cost=3 | ..go gather | .sequence cost=1 | ..check $coat | ..effect $warm = true | ...go dress @dress
    | .effect $warm = true cost=9 | ..go jog @jog";

#[test]
fn an_effect_follows_its_childs_success_unless_it_is_expected() {
    let mut run = Run::new(
        "key $n int initial=0 | sequence | .effect $n += 1 | ..go a | .effect expected $n += 9 | ..go b",
        "a=RFS",
    );
    assert_eq!(
        [(); 3].map(|()| (run.tick(), run.get("n"))),
        [("a R".into(), 0), ("a! F".into(), 0), ("a b S".into(), 1)]
    );
}

#[test]
fn a_plan_goes_back_on_a_choice_that_a_later_check_rules_out() {
    let lines = "key $n int initial=0 | plan | .sequence | ..selector | ...effect $n = 1 | ....go a | ...effect $n = 2 | ....go b
        | ..go c | ..check $n == 2";
    ticks(lines, "", &["b c S"]);
}

#[test]
fn the_game_reads_what_is_left_of_the_plan() {
    let mut run = Run::new(FIRE, "gather=RS light=RS");
    let plans = [(); 4].map(|()| (run.tick(), run.plan()).1);
    assert_eq!(plans, ["gather gather light", "gather light", "light", ""]);
}

#[test]
fn a_goal_that_holds_takes_no_step() {
    assert_eq!(Run::new(FIRE, "").set("warm", true).tick(), "S");
}

#[test]
fn with_no_plan_nothing_is_aborted_and_the_check_that_got_furthest_is_named() {
    let lines = "key $n int initial=0 | selector | .plan | ..selector | ...check $n > 7 | ...sequence | ....go a | ....check $n > 3
        | ...check $n > 5 | .go idle";
    let mut run = Run::new(lines, "idle=R");
    assert_eq!([run.tick(), run.tick()], ["idle R", "R"]);
    assert_eq!(run.agent.failure().unwrap().1, "no plan: `$n > 3` would be false");
    assert_eq!(run.set("n", 4).tick(), "-idle a S");
}

#[test]
fn a_condition_is_asked_once_for_the_same_settings_which_it_gets_as_they_would_be() {
    let lines =
        "key $at initial=home | plan | .selector | ..sequence | ...is? door | ...failure | ..sequence | ...is? door
        | ...set $at = \"mill\" | ...is? $at | ...is? mill | ...go a";
    ticks(lines, "", &["door? mill? door? mill? mill? a S"]);
}

#[test]
fn no_plan_is_remembered_until_a_key_or_an_answer_changes() {
    let lines = "key $n int initial=0 | plan | .sequence | ..is? a | ..is? b | ..check $n == 0 | ..go c";
    ticks(lines, "b=FFSS", &["a? b? F", "a? b? F", "a? b? a? b? c S"]);
}

#[test]
fn tests_and_decorators_are_followed() {
    let lines = "key $n int initial=0 | plan | .sequence | ..selector | ...set $n = 1 | ...set $n = 2 | ...set $n = 3
        | ..invert | ...check $n == 1 | ..force_success | ...sequence | ....check $n == 1 | ....go never
        | ..if | ...check $n == 2 | ...failure | ...switch $n | ....case 2 | .....go two | ....default | .....go other";
    ticks(lines, "", &["other S"]);
}

#[test]
fn looking_ahead_sees_into_a_cooldown_and_knows_when_it_is_closed() {
    let lines = "key $n int initial=0 | key $fed bool initial=false | sequence | .set $fed = false | .achieve $fed
        | ..cooldown 1s | ...sequence | ....check $n > 0 | ....effect $fed = true | .....go snack
        | ..effect $n += 1 | ...go shop | ..effect $fed = true cost=5 | ...go cook";
    ticks(lines, "", &["shop snack S", "cook S"]);
}

#[test]
fn a_reactive_sequence_keeps_its_guard() {
    let lines = "plan | .selector | ..sequence reactive | ...is? safe | ...go a | ..go b";
    ticks(lines, "safe=SSF a=R", &["safe? safe? a R", "safe? -a b S"]);
}

#[test]
fn a_plan_under_another_is_part_of_it() {
    let lines = "key $n int initial=0 | plan | .sequence | ..run pick $n | ..check $n == 2
        | tree pick n | plan | .selector | ..effect $n = 1 | ...go a | ..effect $n = 2 | ...go b";
    ticks(lines, "", &["b S"]);
}

#[test]
fn a_cost_may_read_the_keys_as_they_would_be() {
    let lines = "key $n int initial=0 | achieve $n >= 3 | .effect $n += 1 cost=(1 + $n * 2) | ..go a | .effect $n += 2 cost=5 | ..go b";
    ticks(lines, "", &["a b S"]);
    let mut run = Run::new(&lines.replace("1 + $n", "$n"), "");
    assert_eq!((run.tick(), run.agent.take_fault().unwrap().kind()), ("b a S".into(), FaultKind::BadCost(0.0)));
}

#[test]
fn mistakes_are_named() {
    for (lines, expected) in [
        ("achieve $a | .go a cost=0", "`cost` must be more than 0"),
        ("effect $a = 1", "`effect` takes one child, but has 0"),
        ("effect $a | .go a", "`effect` takes assignments"),
        ("key $n int | achieve $n + 1 | .go a", "must be `true` or `false`"),
        ("finally | .go a | .plan | ..success", "`plan` cannot stand here"),
    ] {
        let error = Behavior::<World>::new(&tree(lines)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_builder_has_the_nodes() {
    let step = Branch::effect("$warm = true").child(Branch::action("go").with("name", "light"));
    let tree = Tree::new(Branch::achieve("$warm").child(step));
    let mut agent = Behavior::<World>::new(&tree).unwrap().spawn();
    agent.blackboard().set("warm", false).unwrap();
    assert_eq!(agent.tick(DT, &mut World::default()), Status::Success);
    assert_eq!(agent.blackboard().get("warm"), Some(true));
}
