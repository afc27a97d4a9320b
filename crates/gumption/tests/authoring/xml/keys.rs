//! The built-in nodes that compare and write keys.

use gumption::{Tree, Value, lint::Linter};

use super::{file, run, tree, version_3};
use crate::support::{Run, messages};

#[test]
fn a_switch_matches_as_each_version_of_the_library_does() {
    let text = Value::from;
    for (held, case, in_4, in_3) in [
        (text("1"), "1.0", true, false),
        (text("1e1"), "10", true, false),
        (text("+1"), "1", false, false),
        (text("2s"), "2000ms", false, false),
        (text("true"), "true", true, true),
        (text("true"), "1", false, false),
        (text("True"), "true", false, false),
        (text(""), "", true, true),
        (true.into(), "1", true, true),
        (true.into(), "true", false, false),
        (7.into(), "7", true, true),
        (7.into(), "07", true, false),
        (0.300_000_4.into(), "0.3", true, false),
        (0.5.into(), "0.500000", true, true),
    ] {
        let switch = |case: &str| format!("<Switch2 variable='{{v}}' case_2='{case}'>[none][yes][no]</Switch2>");
        let in_version = |three, root: String| if three { Run::new(&version_3(&root, "<alarm/>")) } else { run(&root) };
        for (three, matches) in [(false, in_4), (true, in_3)] {
            let expected = if matches { "yes1 -> Running" } else { "no1 -> Running" };
            assert_eq!(
                in_version(three, switch(case)).with("v", held.clone()).tick(),
                expected,
                "{held} {case} {three}"
            );
            let mut keyed = in_version(three, switch("{w}"));
            assert_eq!(keyed.with("v", held.clone()).with("w", case).tick(), expected, "{held} {case} {three}");
        }
    }
}

#[test]
fn a_case_may_name_an_enum_but_not_an_entry() {
    let switch = "<Switch3 variable='{v}' case_1='home' case_2='RED' case_3='blue'>[a][b][c][d]</Switch3>";
    let root = format!("<Sequence><Script code='home := 1'/>{switch}</Sequence>");
    let mut run = run(&root);
    assert_eq!(run.with("v", 1).tick(), "d1 -> Running");
    assert_eq!(run.with("RED", 1).with("blue", 2).tick(), "abort d1, b1 -> Running");
    assert_eq!(run.with("v", "2").tick(), "abort b1, c1 -> Running");
    assert_eq!(run.with("v", "RED").tick(), "abort c1, b1 -> Running");
    let review = Linter::new().review(&tree(&root));
    assert_eq!(messages(review.diagnostics()), ["the game must write what the tree only reads: `v`"]);
}

#[test]
fn a_blackboard_check_compares_in_its_own_type() {
    for (kind, a, b, passes) in
        [("String", "1", "1.0", false), ("Double", "1", "1.0", true), ("Bool", "true", "1", true)]
    {
        for written in [b, "{b}"] {
            let check =
                format!("<BlackboardCheck{kind} value_A='{{a}}' value_B='{written}'>[x]</BlackboardCheck{kind}>");
            let mut run = run(&format!("<Sequence><Script code=\"b := '{b}'\"/>{check}</Sequence>"));
            assert_eq!(run.with("a", a).tick() == "x1 -> Running", passes, "{kind} {written}");
        }
    }
}

#[test]
fn text_makes_an_entry_of_text_and_is_read_as_the_type_of_one_that_is_there() {
    for (held, value, expected) in [
        (None, "12", "\"12\""),
        (None, "true", "\"true\""),
        (None, "=", "\"=\""),
        (Some(Value::from("a")), "12", "\"12\""),
        (Some(5.into()), "12", "12"),
        (Some(0.5.into()), "12", "12.0"),
        (Some(false.into()), "1", "true"),
        (Some([0.0; 3].into()), "1;2;3", "(vec(1.0, 2.0, 3.0))"),
    ] {
        for written in [value, "{source}"] {
            let set = format!("<SetBlackboard output_key='k' value='{written}'/>");
            let mut run = run(&format!("<Sequence><Script code=\"source := '{value}'\"/>{set}</Sequence>"));
            held.iter().for_each(|held| _ = run.with("k", held.clone()));
            assert_eq!((&*run.tick(), &*run.key("k")), (" -> Success", expected), "{written}");
        }
    }
}

#[test]
fn a_key_in_braces_holds_the_name_of_the_key_to_write() {
    let steps = "<SetBlackboard output_key='{to}' value='x'/><UnsetBlackboard key='{from}'/>";
    let mut run = run(&format!("<Sequence>{steps}<say words='{{a}}' _skipIf='true || b'/></Sequence>"));
    assert_eq!(run.tick(), " -> Failure");
    assert!(run.agent.take_fault().unwrap().to_string().contains("`$to` has no value"));
    assert_eq!(run.with("to", "a").with("from", "b").with("b", 1).tick(), " -> Success");
    assert_eq!(["a", "b", "to", "from"].map(|key| run.key(key)), ["\"x\"", "none", "\"a\"", "\"b\""]);
    assert_eq!(run.with("to", "named by no tree").tick(), " -> Success");
}

#[test]
fn such_a_key_may_be_one_that_only_another_file_names() {
    for (name, ports) in [("goal", "_autoremap='true'"), ("out", "out='{goal}'"), ("@goal", "")] {
        let main = format!("<Sequence><SubTree ID='Put' to='{name}' {ports}/><say words='{{goal}}'/></Sequence>");
        let mut tree = tree(&main);
        tree.include(
            "put",
            &file("<BehaviorTree ID='Put'><SetBlackboard output_key='{to}' value='x'/></BehaviorTree>"),
        );
        assert_eq!(Run::new(&tree).tick(), "x -> Success", "{name}");
        assert_eq!(messages(Linter::new().review(&tree).diagnostics()), [""; 0], "{name}");
        assert_eq!(Run::new(&Tree::parse(&tree.to_string()).unwrap()).tick(), "x -> Success", "{name}");
    }
}
