//! What the built-in nodes and the conditions do.

use gumption::{
    Event, EventKind, Options,
    Status::{Failure, Running, Success},
};

use super::{errors, run, tree};
use crate::support::{brief, ms};

const SKIPPED: &str = "<AlwaysFailure _skipIf='true'/>";

#[test]
fn a_reactive_node_ticks_the_new_child_before_it_aborts_the_old() {
    let mut run = run("<ReactiveSequence>[a][b]</ReactiveSequence>");
    assert_eq!(run.set("a", Success).ticks(), ["a1, b1 -> Running", "a1, b2 -> Running"]);
    assert_eq!(run.set("a", Running).tick(), "a1, abort b2 -> Running");
}

#[test]
fn while_do_else_aborts_the_old_branch_before_it_ticks_the_new() {
    let mut run = run("<WhileDoElse><alarm/><say words='then'/>[else]</WhileDoElse>");
    assert_eq!(run.tick(), "else1 -> Running");
    run.world.alarm = true;
    assert_eq!(run.tick(), "abort else1, then -> Success");
}

#[test]
fn a_sequence_with_memory_keeps_its_place_after_a_failure_and_an_abort() {
    let mut run = run("<ReactiveFallback><alarm/><SequenceWithMemory>[a][b]</SequenceWithMemory></ReactiveFallback>");
    assert_eq!(run.set("a", Success).set("b", Failure).ticks(), ["a1, b1 -> Failure", "b1 -> Failure"]);
    assert_eq!(run.set("b", Running).tick(), "b1 -> Running");
    run.world.alarm = true;
    assert_eq!(run.tick(), "abort b1 -> Success");
    run.world.alarm = false;
    assert_eq!(run.set("b", Success).ticks(), ["b1 -> Success", "a1, b1 -> Success"]);
}

#[test]
fn a_parent_passes_over_skipped_children_and_is_skipped_if_all_are() {
    let says = "<say words='next'/>";
    for (first, expected) in [
        (format!("<Sequence>{SKIPPED}{SKIPPED}</Sequence>"), "next -> Success"),
        (format!("<Sequence>{SKIPPED}<AlwaysSuccess _skipIf='false'/></Sequence>"), " -> Success"),
        (format!("<ForceSuccess><Repeat num_cycles='3'>{SKIPPED}</Repeat></ForceSuccess>"), "next -> Success"),
        (format!("<ParallelAll>{SKIPPED}{SKIPPED}</ParallelAll>"), "next -> Success"),
        (format!("<Parallel success_count='1'>{SKIPPED}{SKIPPED}</Parallel>"), "next -> Success"),
        (format!("<Parallel>{SKIPPED}{SKIPPED}</Parallel>"), " -> Success"),
        (format!("<Parallel success_count='2'>{SKIPPED}<AlwaysSuccess/></Parallel>"), " -> Running"),
        (format!("<KeepRunningUntilFailure>{SKIPPED}</KeepRunningUntilFailure>"), " -> Running"),
        (format!("<Delay delay_msec='1'>{SKIPPED}</Delay>"), "next -> Success"),
    ] {
        assert_eq!(run(&format!("<Fallback>{first}{says}</Fallback>")).tick(), expected, "{first}");
    }
}

#[test]
fn the_game_sees_a_skipped_root_as_a_success_and_the_skip_in_the_trace() {
    let mut run = run(&format!("<Inverter>{SKIPPED}</Inverter>"));
    let mut skipped = Vec::new();
    let trace = |event: Event<'_>| {
        skipped.extend(matches!(event.kind, EventKind::Skipped).then(|| event.place.node().name().to_owned()));
    };
    assert_eq!(run.agent.tick_with(ms(1), &mut run.world, Options::new().trace(trace)), Success);
    assert_eq!(skipped, ["if", "invert"]);
}

#[test]
fn parallels_have_a_failure_limit_or_wait_for_all() {
    let tick = |parallel: &str, end: &str| run(&format!("<{parallel}>[a][b][c]</{end}>")).set("b", Failure).tick();
    assert_eq!(tick("Parallel success_count='1'", "Parallel"), "a1, b1, abort a1 -> Failure");
    assert_eq!(tick("Parallel success_count='1' failure_count='-2'", "Parallel"), "a1, b1, c1 -> Running");
    assert_eq!(tick("Parallel threshold='1'", "Parallel"), "a1, b1, c1 -> Running");
    for (limit, result) in [(1, "Failure"), (2, "Success")] {
        let mut run = run(&format!("<ParallelAll max_failures='{limit}'>[a][b]</ParallelAll>"));
        assert_eq!(run.set("a", Failure).tick(), "a1, b1 -> Running");
        assert_eq!(run.set("b", Success).tick(), format!("b2 -> {result}"));
    }
}

#[test]
fn counts_are_total_runs_and_may_be_keys() {
    let repeat = |count: &str| run(&format!("<Repeat num_cycles='{count}'><say words='x'/></Repeat>"));
    assert_eq!([repeat("2").tick(), repeat("0").tick()], ["x, x -> Success", " -> Success"]);
    assert_eq!(repeat("{n}").with("n", "3").tick(), "x, x, x -> Success");
    let retry = |count: &str| run(&format!("<RetryUntilSuccesful num_attempts='{count}'>[a]</RetryUntilSuccesful>"));
    assert_eq!([retry("2").set("a", Failure).tick(), retry("0").tick()], ["a1, a1 -> Failure", " -> Failure"]);
}

#[test]
fn an_endless_retry_lets_the_sibling_that_it_waits_for_have_a_turn() {
    let waits = "<RetryUntilSuccessful num_attempts='-1'><ScriptCondition code='ready'/></RetryUntilSuccessful>";
    let mut run = run(&format!("<Parallel>{waits}<Script code='ready := true'/></Parallel>"));
    assert!(run.with("ready", false).ticks_to_finish() < 5);
}

#[test]
fn keep_running_makes_one_pass_a_tick() {
    let mut run = run("<KeepRunningUntilFailure>[a]</KeepRunningUntilFailure>");
    assert_eq!([run.tick(), run.set("a", Success).tick()], ["a1 -> Running", "a2 -> Running"]);
    assert_eq!(run.set("a", Failure).tick(), "a1 -> Failure");
}

#[test]
fn run_once_is_skipped_afterwards_or_repeats_its_result() {
    for (then_skip, later) in [("true", "x -> Success"), ("False", " -> Failure")] {
        let mut run =
            run(&format!("<Sequence><RunOnce then_skip='{then_skip}'>[a]</RunOnce><say words='x'/></Sequence>"));
        assert_eq!(run.set("a", Failure).ticks(), ["a1 -> Failure", later]);
    }
}

#[test]
fn timers_run_on_game_time() {
    assert_eq!(run("<Sleep msec='250'/>").ticks_to_finish(), 3);
    assert_eq!(run("<Sleep msec='{t}'/>").with("t", "450").ticks_to_finish(), 5);
    assert_eq!(run("<Delay delay_msec='150'>[a]</Delay>").ticks(), [" -> Running", "a1 -> Running"]);
    assert_eq!(run("<Timeout msec='150'>[a]</Timeout>").ticks(), ["a1 -> Running", "a2, abort a2 -> Failure"]);
    assert_eq!(run("<Timeout msec='0'>[a]</Timeout>").ticks(), ["a1 -> Running", "a2 -> Running"]);
}

#[test]
fn a_switch_compares_as_text_or_as_numbers_and_a_missing_key_is_the_default() {
    let mut run = run("<Switch3 variable='{v}' case_1='1.50' case_2='on' case_3='{w}'>[a][b][c][d]</Switch3>");
    assert_eq!(run.tick(), "d1 -> Running");
    assert_eq!(run.with("v", "1.5").tick(), "abort d1, a1 -> Running");
    assert_eq!(run.with("v", 1.5).tick(), "a2 -> Running");
    assert_eq!(run.with("v", "on").tick(), "abort a2, b1 -> Running");
    assert_eq!(run.with("v", 7).with("w", "7").tick(), "abort b1, c1 -> Running");
    assert!(run.agent.take_fault().is_none());
}

#[test]
fn a_precondition_is_tested_only_until_it_holds() {
    let mut run = run("<Precondition if='open' else='RUNNING'>[a]</Precondition>");
    assert_eq!(run.with("open", 0).ticks(), [" -> Running", " -> Running"]);
    assert_eq!([run.with("open", 1).tick(), run.with("open", 0).tick()], ["a1 -> Running", "a2 -> Running"]);
}

#[test]
fn a_blackboard_check_is_tested_in_every_tick() {
    let check = "BlackboardCheckInt value_A='{n}' value_B='2' return_on_mismatch='SUCCESS'";
    let mut run = run(&format!("<{check}>[a]</BlackboardCheckInt>"));
    assert_eq!([run.with("n", 2).tick(), run.with("n", 3).tick()], ["a1 -> Running", "abort a1 -> Success"]);
}

#[test]
fn conditions_and_scripts_run_in_the_librarys_order() {
    let scripts = [("_onSuccess", 'S'), ("_onFailure", 'F'), ("_post", 'P'), ("_onHalted", 'H')];
    let scripts: String = scripts.map(|(name, mark)| format!(" {name}=\"log += '{mark}'\"")).concat();
    let conditions = "_failureIf='n == 1' _successIf='n &lt;= 2' _skipIf='n &lt;= 3' _while='n > 4'";
    for (n, expected, log) in [
        (1, " -> Failure", "FP"),
        (2, " -> Success", "SP"),
        (3, " -> Success", ""),
        (4, " -> Success", ""),
        (5, "a1 -> Running", ""),
    ] {
        let mut run = run(&format!("<work id='a' {conditions}{scripts}/>"));
        assert_eq!((&*run.with("n", n).with("log", "").tick(), run.key("log")), (expected, format!("{log:?}")));
        if n == 5 {
            // Only `_while` is asked of a running node.
            assert_eq!((&*run.with("n", 1).tick(), &*run.key("log")), ("abort a1 -> Success", "\"H\""));
        }
    }
}

#[test]
fn a_halt_runs_its_script_before_the_next_node_looks() {
    let halted = "<work id='a' _while='go' _onHalted='halted := true'/>";
    let mut run = run(&format!("<Sequence>{halted}<ScriptCondition code='halted'/></Sequence>"));
    assert_eq!(run.with("go", true).with("halted", false).tick(), "a1 -> Running");
    assert_eq!(run.with("go", false).tick(), "abort a1 -> Success");
}

#[test]
fn try_catch_runs_its_last_child_after_a_failure_and_on_request_after_a_halt() {
    let mut plain = run("<TryCatch>[a][b][catch]</TryCatch>");
    assert_eq!(plain.set("a", Success).set("b", Success).tick(), "a1, b1 -> Success");
    assert_eq!(plain.set("a", Failure).set("catch", Success).tick(), "a1, catch1 -> Failure");
    let mut halted =
        run("<Timeout msec='1'><TryCatch catch_on_halt='true'>[a]<say words='catch'/></TryCatch></Timeout>");
    assert_eq!(halted.tick(), "a1, abort a1, catch -> Failure");
}

#[test]
fn a_loop_takes_one_item_a_tick() {
    let mut fixed = run("<LoopInt queue='1;20' value='{n}' if_empty='FAILURE'><say words='{n}'/></LoopInt>");
    assert_eq!(fixed.ticks(), ["1 -> Running", "20 -> Running", " -> Failure", "1 -> Running"]);
    let mut keyed = run("<LoopString queue='{q}' value='{id}'>[{id}]</LoopString>");
    keyed.with("q", "a;b;c").set("a", Success).set("b", Failure).set("c", Success);
    assert_eq!(keyed.ticks(), ["a1 -> Running", "b1 -> Failure", "a1 -> Running"]);
    assert_eq!(keyed.set("b", Success).ticks(), ["b1 -> Running", "c1 -> Running", " -> Success"]);
    assert_eq!(keyed.key("q"), "\"a;b;c\"");
    let mut unnamed = run("<LoopDouble queue='0.5;2'><say words='x'/></LoopDouble>");
    assert_eq!(unnamed.ticks(), ["x -> Running", "x -> Running", " -> Success"]);
    let mut patient = run("<LoopBool queue='{q}' value='{b}' if_empty='RUNNING'><say words='{b}'/></LoopBool>");
    assert_eq!([patient.tick(), patient.with("q", "1").tick()], [" -> Running", "true -> Running"]);
}

#[test]
fn an_update_is_a_new_value_and_the_file_is_warned_of_that() {
    let root = "<SkipUnlessUpdated entry='{goal}'><say words='{goal}'/></SkipUnlessUpdated>";
    let warning = "2:2 this `SkipUnlessUpdated` notices a new value, but not the same value written again";
    assert_eq!(brief(&tree(root).check(None).unwrap()), [warning]);
    let mut run = run(root);
    assert_eq!(run.with("goal", "a").ticks(), ["a -> Success", " -> Success"]);
    assert_eq!(run.with("goal", "b").tick(), "b -> Success");
}

#[test]
fn keys_are_set_copied_and_unset() {
    let steps = "<SetBlackboard output_key='a' value='007'/><SetBlackboard output_key='b' value='{c}'/>";
    let mut run = run(&format!("<Sequence>{steps}<UnsetBlackboard key='c'/></Sequence>"));
    run.with("c", 2.5).tick();
    assert_eq!(["a", "b", "c"].map(|key| run.key(key)), ["\"007\"", "2.5", "none"]);
}

#[test]
fn an_empty_control_has_its_fixed_result_with_a_warning() {
    let warning = "2:2 this `Fallback` has no children, so it always fails";
    assert_eq!(brief(&tree("<Fallback/>").check(None).unwrap()), [warning]);
    assert_eq!([run("<Fallback/>").tick(), run("<Parallel/>").tick()], [" -> Failure", " -> Success"]);
}

#[test]
fn a_misspelt_condition_is_a_warning() {
    let warnings = tree("<alarm _skip_if='a' _collapsed='true'/>").check(None).unwrap();
    assert_eq!(brief(&warnings), ["2:8 `_skip_if` has no effect (did you mean `_skipIf`?)"]);
}

#[test]
fn mistakes_are_told_in_the_files_own_words() {
    for (root, error) in [
        ("<Inverter>[a][b]</Inverter>", "2:2 `Inverter` takes one child, but has 2"),
        ("<Switch2 variable='{v}'>[a]</Switch2>", "2:2 `Switch2` takes 3 children, but has 1"),
        ("<Repeat>[a]</Repeat>", "2:2 `Repeat` needs a value for `num_cycles`"),
        ("<Action/>", "2:2 `Action` needs an `ID`"),
        ("<Control ID='Mine'/>", "2:14 `Mine` is a control or a decorator, but has no child"),
        ("<Sleep msec='-1'/>", "2:14 `msec` must be a number of milliseconds, but is `-1`"),
        (
            "<Sleep msec='0,5'/>",
            "2:14 `msec` must be a number of milliseconds, but is `0,5`: a number has no comma; \
             write decimals with a point, as in `0.5`",
        ),
        (
            "<Parallel success_count='3'>[a][b]</Parallel>",
            "2:26 `success_count` must be from 1 to 2, or from -2 to -1, with these children, but is `3`",
        ),
        ("[a][b]", "1:25 a tree has one root, but this has 2; put them in a `<Sequence>`"),
    ] {
        assert_eq!(errors(&tree(root)), [error]);
    }
}

#[test]
fn a_port_that_a_built_in_lacks_is_a_warning() {
    let tree = tree("<Parallel name='all' sucess_count='1' failure_count='1' note=''>[a][b]</Parallel>");
    assert_eq!(
        brief(&tree.check(None).unwrap()),
        ["2:22 `Parallel` has no port `sucess_count`, so that has no effect"]
    );
}

#[test]
fn an_async_control_lets_its_guard_be_asked_after_a_child_that_finished_at_once() {
    for (control, goes_on, stops) in [("AsyncSequence", Success, Failure), ("AsyncFallback", Failure, Success)] {
        let start =
            || run(&format!("<ReactiveFallback><alarm/><{control}>{SKIPPED}[a][b][c]</{control}></ReactiveFallback>"));
        let mut calm = start();
        assert_eq!(calm.set("a", goes_on).ticks(), ["a1 -> Running", "b1 -> Running"]);
        // `b` began in an earlier tick, and `c` is the last.
        assert_eq!(calm.set("b", goes_on).set("c", goes_on).tick(), format!("b2, c1 -> {goes_on:?}"));
        assert_eq!(calm.set("a", stops).tick(), format!("a1 -> {stops:?}"));

        let mut alarmed = start();
        assert_eq!(alarmed.set("a", goes_on).tick(), "a1 -> Running");
        alarmed.world.alarm = true;
        assert_eq!(alarmed.tick(), " -> Success");
        alarmed.world.alarm = false;
        assert_eq!(alarmed.tick(), "a1 -> Running");

        let skipped = format!("<Sequence><Inverter><{control}>{SKIPPED}{SKIPPED}</{control}></Inverter>[a]</Sequence>");
        assert_eq!(run(&skipped).tick(), "a1 -> Running");
    }
}

#[test]
fn nav2s_nodes_are_named_with_advice_that_can_work() {
    for (name, advice) in [
        ("PipelineSequence", "it keeps several children running"),
        ("DistanceController", "it answers running without ticking a child"),
        ("RecoveryNode", "the game can bind it"),
    ] {
        let warning = brief(&tree(&format!("<{name}>[a]</{name}>")).check(None).unwrap()).concat();
        assert!(warning.contains("is one of Nav2's nodes") && warning.contains(advice), "{warning}");
        assert_eq!(warning.contains("bind"), name == "RecoveryNode");
    }
}
