//! Scripts, ports and the blackboards of subtrees.

use gumption::{Behavior, Plain, Registry, Status, Tree};

use super::{errors, file, run, tree, version_3};
use crate::support::{Run, messages, ms};

fn value(script: &str) -> String {
    let mut run = run(&format!("<Script code=\"{script}\"/>"));
    assert_eq!(run.tick(), " -> Success", "{:?}", run.agent.take_fault());
    run.key("r")
}

#[test]
fn numbers_truth_values_and_text_mix_as_in_the_library() {
    for (script, expected) in [
        ("r := 7 / 2", "3.5"),
        ("r := true + 0x10", "17"),
        ("n := 6; r := n / 2 & 1", "1"),
        ("n := 2; r := n & 1 == 0", "true"),
        ("n := 2; r := 0 < n < 4 != 5", "true"),
        ("n := 5; r := 0 < n < 4 < 9", "false"),
        ("r := 0.1 + 0.2 == 0.3", "true"),
        ("t := '10'; r := t > 9", "true"),
        ("t := '10'; r := t > '9'", "false"),
        ("t := 'ten'; r := t == 10", "false"),
        ("n := 2; r := n && !0 ? 'yes' : 'no'", "\"yes\""),
        ("r := 'a' + 'b'; r += 'c'; r = r .. 1", "\"abc1\""),
        ("r := 2; r *= 1 + 2; r -= -1;", "7"),
        ("r := 9223372036854775807; r += 1", "9.223372036854776e18"),
        ("r := 'a\\n;#'", "\"a\\\\n;#\""),
        ("a := 2\n b := a\n * 3\n r := b\n - 1", "5"),
        ("a := 0 r := a ? 'x' : 'y' (r) !a ~1 r += 'z'", "\"yz\""),
        ("and := 1;&#10;скорость := 2;\n r := and + скорость", "3"),
    ] {
        assert_eq!(value(script), expected, "{script}");
    }
}

#[test]
fn a_condition_is_the_truth_of_its_last_statement() {
    let mut run = run("<ScriptCondition code='n += 1; n &amp; 1'/>");
    assert_eq!(run.with("n", 0).ticks(), [" -> Success", " -> Failure"]);
    assert_eq!(super::run("<ScriptCondition code='n := 0'/>").tick(), " -> Failure");
}

#[test]
fn a_missing_entry_is_a_fault_at_its_script() {
    let mut run = run("<work id='a' _skipIf='tired'/>");
    assert_eq!(run.tick(), " -> Success");
    let fault = run.agent.take_fault().unwrap().to_string();
    assert!(fault.contains("`$tired` has no value") && fault.contains("test.xml:2:23"), "{fault}");
}

#[test]
fn a_script_that_cannot_be_read_is_an_error_at_its_attribute() {
    for (script, why) in [
        ("a := (1", "cannot read the script in `code`: a bracket is not closed"),
        ("a += 1) * (2", "cannot read the script in `code`: a bracket was never opened"),
        ("a := b := 1", "cannot read the script in `code`: `:=` must follow a name at the start of a statement"),
        ("a := 'b", "cannot read the script in `code`: a quote is not closed"),
        ("a := $b", "cannot read the script in `code`: `$` means nothing in a script"),
        ("a := (1 2)", "expected `)` here"),
    ] {
        assert_eq!(errors(&tree(&format!("<Script code=\"{script}\"/>"))), [format!("2:15 {why}")]);
    }
}

#[test]
fn variables_stand_in_ports_and_scripts() {
    let say = "<say words='&lt;word&gt;' _skipIf='<level> > 1'/>";
    let mut tree = tree(&format!("<Repeat num_cycles='<times>'><Delay delay_msec='<ms>'>{say}</Delay></Repeat>"));
    assert_eq!(tree.variables().collect::<Vec<_>>(), ["times", "ms", "level", "word"]);
    tree.resolve(|name| {
        Some(if name == "word" {
            "hi"
        } else if name == "times" {
            "2"
        } else {
            "1"
        })
    });
    assert_eq!(Run::new(&tree).tick(), "hi, hi -> Success");
}

#[test]
fn a_port_is_read_as_its_task_needs_it() {
    #[derive(Default)]
    struct Robot(Vec<String>);

    #[gumption::tasks]
    impl Robot {
        fn go(&mut self, to: [f32; 3], fast: bool, weight: f32, tries: Option<u32>) {
            self.0.push(format!("{to:?} {fast} {weight} {tries:?}"));
        }
    }

    let ports = "<go to='1;2.5;0' fast='1' weight='0.500' tries=''/><go to='{p}' fast='{b}' weight='{w}' tries='{n}'/>";
    let set = "<Script code=\"p := '0;0;1'; b := 0; w := '2'; n := 6 / 2\"/>";
    let mut registry = Registry::<Robot>::new();
    registry.bind("Mine").composite(|_, question, _: &mut ()| match question.cue {
        gumption::Cue::Start => gumption::Next::Child(0),
        gumption::Cue::Succeeded(child) if child < 2 => gumption::Next::Child(child + 1),
        _ => gumption::Next::Success,
    });
    let behavior = Behavior::builder(&tree(&format!("<Mine>{set}{ports}</Mine>"))).registry(&registry).build();
    let mut robot = Robot::default();
    behavior.unwrap().spawn().tick(ms(1), &mut robot);
    assert_eq!(robot.0, ["[1.0, 2.5, 0.0] true 0.5 None", "[0.0, 0.0, 1.0] false 2 Some(3)"]);
}

fn calling(call: &str, body: &str) -> Tree {
    file(&format!("<BehaviorTree ID='Main'>{call}</BehaviorTree><BehaviorTree ID='Sub'>{body}</BehaviorTree>"))
}

#[test]
fn a_subtree_has_its_own_keys_but_for_those_that_are_remapped() {
    let before = "<Script code='a := 0; b := 0; _c := 0; d := 0; e := 0'/>";
    for (ports, expected) in [("", "00001"), ("a='{b}' b='5' d='{=}'", "01011"), ("_autoremap='true' b='5'", "10011")] {
        let body = "<Script code='a := 1; b := 1; _c := 1; d := 1; @e := 1'/>";
        let mut run = Run::new(&calling(&format!("<Sequence>{before}<SubTree ID='Sub' {ports}/></Sequence>"), body));
        run.tick();
        assert_eq!(["a", "b", "_c", "d", "e"].map(|key| run.key(key)).concat(), expected, "{ports}");
    }
}

#[test]
fn a_fixed_port_is_a_private_key_that_is_set_once() {
    let calls = "<Sequence><SubTree ID='Sub' n='10'/><SubTree ID='Sub' n='20'/></Sequence>";
    let mut run = Run::new(&calling(calls, "<say words='{n}' _post='n += 1'/>"));
    assert_eq!(run.ticks(), ["10, 20 -> Success", "11, 21 -> Success"]);
}

#[test]
fn version_3_names_a_parents_key_without_braces() {
    let said = |call: &str| {
        let main = format!("<Sequence><SetBlackboard output_key='to' value='home'/>{call}</Sequence>");
        let trees =
            format!("<BehaviorTree>{main}</BehaviorTree><BehaviorTree ID='Sub'><say words='{{to}}'/></BehaviorTree>");
        Run::new(&Tree::parse(&format!("<root>{trees}</root>")).unwrap()).tick()
    };
    for call in ["<SubTree ID='Sub' to='to'/>", "<SubTree ID='Sub' __shared_blackboard='true'/>", "<Sub to='to'/>"] {
        assert_eq!(said(call), "home -> Success", "{call}");
    }
    assert_eq!(said("<SubTreePlus ID='Sub' to='to'/>"), "to -> Success");
    // These show a file with no version to be of version 4.
    for call in [
        "<SubTree ID='Sub' to='to' _autoremap='false'/>",
        "<SubTree ID='Sub' to='to' _skipIf='false'/>",
        "<Script code='a := 1'/><SubTree ID='Sub' to='to'/>",
    ] {
        assert_eq!(said(call), "to -> Success", "{call}");
    }
}

#[test]
fn a_task_may_have_its_trees_name() {
    let tree = Tree::parse("<root><BehaviorTree ID='Patrol'><Patrol/></BehaviorTree></root>").unwrap();
    let mut registry = Registry::<Plain<()>>::new();
    registry.bind("Patrol").condition(|_| true);
    assert_eq!(
        Behavior::builder(&tree).registry(&registry).build().unwrap().spawn().tick(ms(1), &mut ()),
        Status::Success
    );
}

#[test]
fn a_cycle_of_subtrees_is_refused() {
    let errors = errors(&calling("<SubTree ID='Sub'/>", "<SubTree ID='Main'/>"));
    assert_eq!(errors, ["1:106 `Main` is called from inside itself, which is a cycle of subtrees"]);
}

#[test]
fn groots_ports_for_a_shared_blackboard_hide_no_keys() {
    let model = "<SubTree ID='Sub'><input_port name='__shared_blackboard' default='false'/></SubTree>";
    let calling = |ports: &str| {
        let main =
            format!("<Sequence><SetBlackboard output_key='to' value='home'/><SubTree ID='Sub' {ports}/></Sequence>");
        let sub = "<BehaviorTree ID='Sub'><say words='{to}'/></BehaviorTree>";
        let contents = format!("<BehaviorTree>{main}</BehaviorTree>{sub}<TreeNodesModel>{model}</TreeNodesModel>");
        Tree::parse(&format!("<root>{contents}</root>")).unwrap()
    };
    for ports in ["__shared_blackboard='true' to=''", "__shared_blackboard='true' to='to'"] {
        assert_eq!(Run::new(&calling(ports)).tick(), "home -> Success", "{ports}");
    }
    let text = calling("to='to'").to_string();
    assert!(text.contains("run Sub to=$to compat.ports\n"), "{text}");
}

#[test]
fn a_port_may_name_its_key_in_the_older_ways() {
    #[derive(Default)]
    struct Robot(Vec<i64>);

    #[gumption::tasks]
    impl Robot {
        fn count(&mut self, board: &mut gumption::Blackboard, into: gumption::Output<i64>) -> bool {
            board.write(into, 7).is_ok()
        }

        fn tell(&mut self, total: i64) {
            self.0.push(total);
        }
    }

    let (tree, mut robot) = (tree("<Sequence><count into='total'/><tell total='='/></Sequence>"), Robot::default());
    Behavior::<Robot>::new(&tree).unwrap().spawn().tick(ms(1), &mut robot);
    assert_eq!(robot.0, [7]);
    assert!(Behavior::<Robot>::new(&Tree::parse("tree main\n  count! into=total").unwrap()).is_err());
}

#[test]
fn a_statement_whose_value_is_unused_still_has_its_faults() {
    let mut run = run("<ScriptCondition code='a and b'/>");
    assert_eq!(run.with("a", false).with("b", true).tick(), " -> Failure");
    assert!(run.agent.take_fault().unwrap().to_string().contains("`$and` has no value"));
}

#[test]
fn a_subtrees_port_is_a_number_or_else_text() {
    for (port, test) in [
        ("=", "p == '='"),
        ("${p}", "p == '${p}'"),
        ("true", "p + p == 'truetrue' && p"),
        ("1.50", "p + p == 3"),
        ("{=}", "p == 'outer'"),
    ] {
        let call = format!("<Sequence><Script code=\"p := 'outer'\"/><SubTree ID='Sub' p='{port}'/></Sequence>");
        assert_eq!(
            Run::new(&calling(&call, &format!("<ScriptCondition code=\"{test}\"/>"))).tick(),
            " -> Success",
            "{port}"
        );
    }
}

#[test]
fn a_dollar_before_braces_is_a_key_only_in_version_3() {
    let root = "<Sequence><SetBlackboard output_key='to' value='home'/><say words='${to}'/></Sequence>";
    assert_eq!(
        [run(root).tick(), Run::new(&version_3(root, "<alarm/>")).tick()],
        ["${to} -> Success", "home -> Success"]
    );
}

#[test]
fn a_shared_blackboard_has_every_key_of_the_callers_and_no_ports() {
    let set = |key: &str| format!("<SetBlackboard output_key='{key}' value='{key}'/>");
    let call = "<SubTree ID='Sub' __shared_blackboard='true' a='b'/>";
    let main = format!("<Sequence>{}{call}</Sequence>", ["a", "b", "_c"].map(set).concat());
    let tree = version_3(&main, "<Sequence><say words='{a}'/><say words='{_c}'/></Sequence>");
    assert_eq!(Run::new(&tree).tick(), "a, _c -> Success");
    let warning = "this `SubTree` shares its caller's blackboard, so its port `a` has no effect";
    assert_eq!(messages(&tree.check(None).unwrap()), [warning]);
}

#[test]
fn a_subtree_sees_the_hosts_enums_and_no_other_key_of_the_entrys() {
    let switch = "<Switch2 variable='{mood}' case_1='calm' case_2='ANGRY'>[a][b][c]</Switch2>";
    let body = format!("<Sequence><Script code='mood := ANGRY'/>{switch}</Sequence>");
    let mut run = Run::new(&calling("<SubTree ID='Sub'/>", &body.replace('[', "<work id='").replace(']', "'/>")));
    assert_eq!(run.with("calm", 0).with("ANGRY", 1).tick(), "b1 -> Running");

    let main = "<Sequence><Script code='Ammo := 1'/><SubTree ID='Sub'/></Sequence>";
    assert_eq!(Run::new(&calling(main, "<ScriptCondition code='Ammo'/>")).tick(), " -> Failure");
}
