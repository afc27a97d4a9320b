//! Parameters, keys by reference, and recursion.

use gumption::{Behavior, FaultKind};

use crate::support::{Run, bt};

#[test]
fn two_uses_share_neither_state_nor_values() {
    let mut run = Run::new(
        "parallel\n  run count a\n  run count name=b by=10 pause=300ms
tree count name by=1 pause=200ms
key $n int initial=0
repeat\n  sequence\n    wait $pause\n    set $n += $by\n    say! ($name .. $n)",
    );
    let ticks: Vec<_> = (0..6).map(|_| run.tick().replace("-> Running", "")).collect();
    assert_eq!(ticks, ["", "a1 ", "b10 ", "a2 ", "", "a3, b20 "]);
}

#[test]
fn a_key_by_reference_is_seen_three_calls_down() {
    let mut run = Run::new("run a $gold\ntree a x\nrun b $x\ntree b y\nrun c $y\ntree c z\nset $z += 1; $gold = 0");
    run.set("gold", 4).tick();
    assert_eq!(run.get("gold"), Some(5.into()));
}

#[test]
fn recursive_calls_pass_keys_by_reference_and_keep_their_own() {
    let mut run = Run::new(
        "run down 3 $sum
tree down n total
if\n  check $n == 0\n  say! $total
  sequence\n    set $own = $n; $total += $n\n    run down ($n - 1) $total\n    say! $own",
    );
    assert_eq!(run.set("sum", 10).tick(), "16, 1, 2, 3 -> Success");
    assert_eq!(run.get("sum"), Some(16.into()));
}

#[test]
fn a_computed_argument_is_fixed_when_the_call_starts() {
    let mut run = Run::new("run go ($base * 2)\ntree go speed\nwalk $speed");
    assert_eq!(run.set("base", 1).tick(), "walk 2 -> Running");
    assert_eq!(run.set("base", 5).tick(), "walk 2 -> Running");
}

#[test]
fn a_global_key_is_the_entrys() {
    let mut run = Run::new("run t\ntree t\nkey $alarms int initial=1 global\nset $alarms += 1");
    run.tick();
    assert_eq!(run.get("alarms"), Some(2.into()));
}

#[test]
fn a_wait_in_a_subtree_under_a_reactive_guard_ends_on_time() {
    let mut run = Run::new("sequence reactive\n  check $calm\n  run nap (100ms * $n)\ntree nap length\nwait $length");
    run.set("calm", true).set("n", 3);
    assert_eq!([run.tick(), run.tick(), run.tick()], ["-> Running", "-> Running", "-> Success"]);
}

#[test]
fn ever_deeper_calls_fail_at_the_limit() {
    let tree = bt("key $depth int initial=0 global\nsequence\n  set $depth += 1\n  run main\n  say! never");
    for (built, limit) in [(Behavior::new(&tree), 256), (Behavior::builder(&tree).recursion_limit(5).build(), 5)] {
        let mut run = Run::of(built);
        assert_eq!(run.tick(), "-> Failure");
        assert_eq!(run.get("depth"), Some((limit + 1).into()));
        let fault = run.agent.take_fault().unwrap();
        assert_eq!(fault.kind(), FaultKind::Recursion);
        assert!(fault.to_string().ends_with(&format!("recursion limit of {limit}")), "{fault}");
    }
}

#[test]
fn many_parameters_are_given_by_name_in_any_case_or_in_order() {
    let parameters: String = (0..100).map(|n| format!(" p{n}=0")).collect();
    let call = "run many p1=1 P99=2 3 4";
    let mut run = Run::new(&format!("{call}\ntree many{parameters}\nsay! ('' .. $p0 .. $p1 .. $p2 .. $p3 .. $p99)"));
    assert_eq!(run.tick(), "31402 -> Success");
}
