//! The `.bt` syntax.

use std::{collections::HashMap, time::Duration};

use gumption::{Branch, Kind, Tree, Value};

use crate::support::{Run, assert_reads_back, brief, bt, ms, refusal};

/// As it is printed.
pub(crate) const GUARD: &str = r#"## Keeps watch.
tree guard meta.version=2 "The guard"
  selector
    ## Only when he is near.
    ##   Indented, too.
    sequence reactive @hunt "Go after \"him\""
      can_see? range=4.5
      say! words="halt # now"
      timeout 1500ms
        work chase meta.colour=red
    random
      wait 1s..3s weight=2
      repeat 3 until=failure
        run rest

tree rest
  utility margin=0.2
    option sleep weight=0.5 commit
      consider danger
      parallel success=1
        running
        invert
          alarm?
"#;

fn value(word: &str) -> Value {
    Tree::parse(&format!("tree main\n  act x={word}")).unwrap().main().root().setting("x").unwrap().clone()
}

#[test]
fn a_line_holds_a_kind_settings_and_notes() {
    let tree = Tree::parse(GUARD).unwrap();
    let guard = tree.main();
    assert_eq!((guard.name(), guard.title(), guard.description()), ("guard", Some("The guard"), Some("Keeps watch.")));
    assert_eq!(guard.properties().collect::<Vec<_>>(), [("version", &Value::Int(2))]);

    let hunt = tree.find("hunt").unwrap();
    assert_eq!(hunt.title(), Some("Go after \"him\""));
    assert_eq!(hunt.description(), Some("Only when he is near.\n  Indented, too."));
    assert_eq!(hunt.setting("reactive"), Some(&Value::Bool(true)));

    let nodes: Vec<_> = hunt.descendants().collect();
    let kinds: Vec<_> = nodes.iter().map(|node| node.kind()).collect();
    assert_eq!(kinds, [Kind::Sequence, Kind::Condition, Kind::Instant, Kind::Timeout, Kind::Action]);
    assert_eq!(nodes[2].setting("words"), Some(&"halt # now".into()));
    assert_eq!(nodes[3].setting("duration"), Some(&ms(1500).into()));
    assert_eq!(nodes[4].settings().collect::<Vec<_>>(), [(None, &"chase".into())]);
    assert_eq!(nodes[4].properties().collect::<Vec<_>>(), [("colour", &"red".into())]);
    assert!(tree.check(None).unwrap().is_empty());
}

#[test]
fn values_have_types() {
    assert_eq!(value("-3"), Value::Int(-3));
    assert_eq!(value(".5"), Value::Float(0.5));
    assert_eq!(value("1e3"), Value::Float(1000.0));
    assert_eq!(value("TRUE"), Value::Bool(true));
    assert_eq!(value("north"), "north".into());
    assert_eq!(value("\"3\""), "3".into());
    assert_eq!(value(r#""\t\n\\\u{e9}""#), "\t\n\\é".into());
    assert_eq!(value("<rest>"), Value::Variable("rest".into()));
    assert_eq!(value("250ms..2s"), (ms(250)..ms(2000)).into());
}

#[test]
fn durations_are_exact_to_the_nanosecond() {
    for (word, nanos) in [
        ("1ns", 1),
        ("1.001us", 1001),
        ("3µs", 3000),
        ("0.1ms", 100_000),
        ("0.3s", 300_000_000),
        ("1e-3S", 1_000_000),
        ("1.5min", 90_000_000_000),
        ("2h", 7_200_000_000_000),
        // More digits than a float holds.
        ("123456789.123456789s", 123_456_789_123_456_789),
    ] {
        assert_eq!(value(word), Duration::from_nanos(nanos).into(), "{word}");
    }
}

#[test]
fn backticks_make_any_name_a_task() {
    let tree = bt("sequence @`my label`\n  `Move To (fast)`\n  `wait`?\n  `a\\`b`! `odd key`=1\n  巡逻");
    let root = tree.find("my label").unwrap();
    let tasks: Vec<_> = root.children().map(|node| (node.name(), node.kind())).collect();
    assert_eq!(
        tasks,
        [("Move To (fast)", Kind::Action), ("wait", Kind::Condition), ("a`b", Kind::Instant), ("巡逻", Kind::Action)]
    );
    assert_reads_back(&tree);
}

#[test]
fn only_a_double_hash_directly_above_is_a_description() {
    let tree = bt("## far\n\nsequence # note\n  ##### banner\n  success\n  ## one\n  ##\t\n  ## two\n  success");
    assert_eq!(tree.nodes().map(|node| node.description()).collect::<Vec<_>>(), [None, None, Some("one\n\ntwo")]);
}

#[test]
fn the_entry_is_main_else_the_first() {
    let entry = |text| Tree::parse(text).unwrap().main().name().to_owned();
    assert_eq!(entry("tree a\n success\ntree main\n failure"), "main");
    assert_eq!(entry("tree a\n success\ntree b\n failure"), "a");
}

#[test]
fn the_version_line_is_optional_and_a_newer_one_is_refused() {
    assert_eq!(Tree::parse(&format!("# A guard\ngumption 1\n{GUARD}")).unwrap().to_string(), GUARD);
    assert_eq!(
        brief(Tree::parse("gumption 2\ntree main\n  {new syntax}").unwrap_err().diagnostics()),
        ["1:1 the file is in version 2 of the format, and this gumption reads version 1"]
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let indented = |unit: &str| -> Vec<u8> {
        let line = |line: &str| unit.repeat((line.len() - line.trim_start().len()) / 2) + line.trim_start() + "\n";
        GUARD.lines().map(line).collect::<String>().into()
    };
    let marked = format!("\u{feff}{GUARD}");
    let shouted = ["tree", "selector", "reactive", "until", "margin", "consider"]
        .into_iter()
        .fold(GUARD.to_owned(), |text, keyword| text.replace(keyword, &keyword.to_uppercase()));
    for (form, bytes) in [
        ("clean", GUARD.into()),
        ("byte-order mark", marked.clone().into()),
        ("UTF-16 LE", utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 with no mark", utf16(GUARD, u16::to_le_bytes)),
        ("CRLF", GUARD.replace('\n', "\r\n").into()),
        ("CR", GUARD.replace('\n', "\r").into()),
        ("tabs", indented("\t")),
        ("three spaces", indented("   ")),
        ("no-break spaces", String::from_utf8(indented("\u{a0}")).unwrap().replace("## ", "##\u{a0}").into()),
        ("trailing spaces", GUARD.replace('\n', " \t\n").into()),
        ("no last newline", GUARD.trim_end().into()),
        ("spaces around =", GUARD.replace('=', " = ").into()),
        ("keyword case", shouted.into()),
    ] {
        let tree = Tree::read(form, &bytes);
        assert!(tree.check(None).unwrap().is_empty(), "{form}");
        assert_eq!(tree.to_string(), GUARD, "{form}");
    }
}

#[test]
fn an_ambiguous_file_gets_the_cause_and_the_cure() {
    for (lines, expected) in [
        (
            "wait 2",
            "2:8 `duration` must be a duration or a range of durations, but is 2 (give it a unit: `2s` or `2ms`)",
        ),
        ("wait 0,5s", "2:8 cannot read `0,5s`: a number has no comma; write decimals with a point, as in `0.5`"),
        ("wait 2m", "2:8 cannot read `2m`: `m` is not a unit; the units are h, min, s, ms, us and ns"),
        ("say! words=“hi”", "2:14 text goes in straight double quotes (write it as \"text\")"),
        (
            "can_see? range=\"0,5\"",
            "2:12 `range` must be a number, but is \"0,5\" (a number has no comma; write decimals with a point, as in `0.5`)",
        ),
        (
            "wait 3s..1s",
            "2:8 `duration` must be a duration or a range of durations, but is 3s..1s \
             (give both ends a unit and put the shorter first, as in `1s..3s`)",
        ),
        (
            "say! \"hello\"",
            "2:3 `say` needs the setting `words`, which is text \
             (text alone in quotes is the node's title; write words=\"hello\")",
        ),
    ] {
        assert_eq!(brief(&refusal(&bt(lines))), [expected]);
    }
    assert_eq!(
        brief(&refusal(&Tree::read("latin1.bt", b"tree main\n  caf\xe9"))),
        ["2:6 this is not UTF-8 text (save the file as UTF-8)"]
    );
}

#[test]
fn a_printed_tree_reads_back_the_same() {
    assert_reads_back(&Tree::parse(GUARD).unwrap());
    for odd in
        ["a b", "3", "2s", "true", "<v>", "meta.x", "wait", "\"`\\", "#", "//", "=", "@", "a?", "\n\u{1b}\u{202e}"]
    {
        let task = Branch::action(odd).with(odd, odd).property(odd, odd).label(odd).title(odd);
        let mut tree = Tree::new(Branch::sequence([task, Branch::named(Kind::Run, odd)]));
        tree.add_subtree(odd, Branch::condition(odd).with("tiny", 1e-9).with("whole", 2.0));
        assert_reads_back(&tree);
    }
}

#[test]
fn resolved_text_prints_so_that_it_runs_the_same() {
    let mut tree = bt("sequence\n  say! <words>\n  wait <low>..<high>");
    let values = HashMap::from([("words", "who goes there"), ("low", "300ms"), ("high", "300ms")]);
    tree.resolve(|name| values.get(name).copied());
    let mut run = Run::new(&Tree::parse(&tree.to_string()).unwrap());
    assert_eq!(run.ticks_to_finish(), 3);
    assert_eq!(run.world.log, ["who goes there"]);
}

#[test]
fn variables_resolve_in_steps_from_a_map_and_a_closure() {
    let mut tree = bt("repeat <times>\n  sequence\n    say! words=<greeting>\n    wait <rest>");
    assert_eq!(tree.variables().collect::<Vec<_>>(), ["times", "greeting", "rest"]);
    assert!(tree.check(None).unwrap().is_empty());

    let texts = HashMap::from([("times", "2"), ("greeting", "hi")]);
    tree.resolve(|name| texts.get(name).copied());
    assert_eq!(brief(&refusal(&tree)), ["5:12 the variable `<rest>` has no value"]);

    tree.resolve(|name| (name == "rest").then_some(ms(200)));
    let mut run = Run::new(&tree);
    assert_eq!(run.ticks_to_finish(), 4);
    assert_eq!(run.world.log, ["hi", "hi"]);
}

#[test]
fn a_switchs_flag_may_stand_before_its_expression() {
    let switch = |line: &str| bt(&format!("{line}\n  default\n    success")).main().root().to_string();
    assert_eq!(switch("switch memory $mode"), "switch $mode memory");
    assert_eq!(switch("switch REACTIVE -$a + 1 @top"), "switch -$a + 1 reactive @top");
    assert_eq!(switch("switch memory = false \"a\" == $memory"), "switch \"a\" == $memory memory=false");
    assert_eq!(brief(&refusal(&bt("switch memory\n  default\n    success"))), ["2:3 `switch` needs an expression"]);
    let tidy = Tree::reformat("t.bt", b"tree t\n SWITCH  Memory   reactive = false  $a  @x\n  default\n   a").unwrap();
    assert_eq!(tidy, "tree t\n  switch memory reactive=false $a @x\n    default\n      a\n");
}

#[test]
fn a_tasks_leading_zeros_survive_conversion() {
    let tree = bt("repeat 02\n  sequence\n    can_see? range=05\n    say! words=007\n    say! 08");
    for format in [gumption::Format::Bt, gumption::Format::Postfix, gumption::Format::Bytecode] {
        assert_eq!(
            Run::new(&Tree::read("copy", &tree.to_bytes(format).unwrap())).tick(),
            "007, 08, 007, 08 -> Success"
        );
    }
}
