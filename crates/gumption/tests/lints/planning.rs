use crate::support::{finds, is_clean};

#[test]
fn a_goal_that_no_effect_can_make_true() {
    let goal = |goal: &str, effect: &str| {
        format!("key $n int initial=1 | key $warm bool | achieve {goal} | .effect {effect} | ..go")
    };
    finds("unreachable-goal:4", &goal("$warm", "$n += 1"));
    finds("unreachable-goal:4", &goal("$warm and $n > 0", "$warm = false"));
    finds("unreachable-goal:4", &goal("$n >= 5", "$n -= 1"));
    finds("unreachable-goal:4", &goal("$n == 5", "$n = 4"));
    for (wanted, effect) in
        [("$n >= 5", "$n += 1"), ("$n == 5", "$n = $n * 5"), ("$n < 0 or $warm", "$n -= 2"), ("$n * 2 == 8", "$n = 4")]
    {
        is_clean(&goal(wanted, effect));
    }
}

#[test]
fn a_check_that_only_the_game_can_make_true() {
    let check =
        |key: &str, step: &str| format!("key $axe bool {key} | plan | .sequence | ..{step} | ..check $axe | ..fell");
    finds("unmet-check:6", &check("initial=false", "buy"));
    is_clean(&check("initial=false", "set $axe = true"));
    is_clean(&check("initial=false", "buy into=$axe"));
    is_clean(&check("initial=true", "buy"));
    is_clean(&check("", "buy"));
}

#[test]
fn an_effect_that_looking_ahead_does_not_see() {
    let under = |line: &str| {
        format!("key $n int initial=0 | plan | .sequence | ..{line} | ...effect $n += 1 | ....chop | ..check $n > 0")
    };
    finds("unforeseen-effect:6", &under("repeat 3"));
    is_clean(&under("cooldown 5s"));
    is_clean(
        "key $n int initial=0 | achieve $n > 2 | .effect $n += 3 expected | ..repeat 3 | ...effect $n += 1 | ....chop",
    );
}

#[test]
fn a_selector_under_a_planner_is_a_list_of_choices() {
    is_clean(
        "key $n int | plan | .sequence | ..ready? | ..selector | ...set $n = 1 | ...walk | ...ride | ..check $n > 0",
    );
}

#[test]
fn a_recursion_with_no_way_out() {
    finds("endless-recursion:7", "plan | .run loop | tree loop | sequence | .walk | .run loop");
    is_clean(
        "plan | .run count 3 | tree count n | selector | .check $n == 0 | .sequence | ..walk | ..run count ($n - 1)",
    );
}
