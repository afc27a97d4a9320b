//! The postfix language in both spellings, and writing trees in every format.

use std::{sync::Arc, time::Duration};

use gumption::{Behavior, Branch, EntityId, Format, Plain, Registry, Status, Tree, Value};

use crate::generate::{Sample, Stream};

const EVERYTHING: &str = include_str!("../authoring/everything.bt");
const OWN_FORMATS: [Format; 3] = [Format::Bt, Format::Postfix, Format::Bytecode];

fn parse(text: &str) -> Tree {
    Tree::parse(text).unwrap()
}

fn written(tree: &Tree, format: Format) -> String {
    String::from_utf8(tree.to_bytes(format).unwrap()).unwrap()
}

fn through(tree: &Tree, format: Format) -> Tree {
    let copy = Tree::read("copy", &tree.to_bytes(format).unwrap());
    copy.check(None).unwrap();
    copy
}

/// The same bytecode in version 1, where damage reaches the commands.
fn without_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes[4] = 1;
    bytes.truncate(bytes.len() - 4);
    bytes
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, why: &str) {
    let error = Tree::read("t.btb", bytes.as_ref()).check(None).unwrap_err().to_string();
    assert!(error.contains(why), "{error}");
}

#[track_caller]
fn unwritable(tree: &Tree, format: Format, why: &str) {
    let error = tree.to_bytes(format).unwrap_err().to_string();
    assert!(error.contains(why), "{error}");
}

#[test]
fn plain_commands_build_trees_and_are_written_again() {
    let text = "Action A\nInverter\nAction 7\nSucceeder\nRunBehaviour 1\nSequence 3\nRepeater\nEnd\n\n\
                Action B\nRepeatUntilFail\nRunBehaviour 0\nSelector 2\nEnd\n";
    let tree = parse(text);
    let expected = "tree main\n  repeat\n    sequence\n      invert\n        A compat.loose\n      force_success\n        \
                    7 compat.loose\n      run 1\n\ntree 1\n  selector memory\n    repeat until=failure\n      \
                    B compat.loose\n    run main\n";
    assert_eq!(tree.to_string(), expected);
    assert_eq!(written(&tree, Format::Postfix), text);
}

#[test]
fn a_plain_tree_comes_out_in_plain_commands() {
    let tree = parse("tree main\n  selector memory\n    a\n    sequence memory\n      b\n");
    assert_eq!(written(&tree, Format::Postfix), "Action a\nAction b\nSequence 1\nSelector 2\nEnd\n");
}

#[test]
fn an_action_takes_its_kind_from_its_binding() {
    let mut registry = Registry::<Plain<bool>>::new();
    registry.bind("0").condition(|open: &mut bool| *open);
    let mut agent = Behavior::builder(&parse("Action 0")).registry(&registry).build().unwrap().spawn();
    assert_eq!(agent.tick(Duration::ZERO, &mut false), Status::Failure);
    assert_eq!(agent.tick(Duration::ZERO, &mut true), Status::Success);
}

#[test]
fn text_is_read_as_people_save_it() {
    let clean = parse("Action \"Go home!\"\nRunBehaviour 0\nSequence 2\nEnd\n").to_string();
    let untidy = "\u{feff}# Home\r\n\taction  `Go home!` \r\n\r\nRUNBEHAVIOR 0 # again\r\nsequence \"2\"";
    assert_eq!(parse(untidy).to_string(), clean);
    let utf16: Vec<_> = untidy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Tree::read("t", &utf16).to_string(), clean);
}

#[test]
fn nodes_left_on_the_stack_are_a_warning() {
    let tree = parse("Action A\nAction B\nAction C");
    assert_eq!(tree.main().root().name(), "C");
    let warnings = tree.check(None).unwrap();
    assert!(warnings[0].message().starts_with("`Action` (command 1) is left on the stack with 1 more"));
}

#[test]
fn errors_name_the_command_and_its_position() {
    refused("Action A\n\nSequence 2", "`Sequence` (command 2) underflows the stack: it pops 2, and the stack holds 1");
    refused("Action A\n\nSequence 2", "t.btb:3:1");
    refused("Action A\nEnd\nEnd", "`End` (command 3) underflows");
    refused("Action A\nSequense 1", "did you mean `Sequence`?");
    refused("Action A\nSequence -1", "`Sequence` needs the number of its children");
    refused("Action Go home", "text with spaces goes in double quotes");
    refused("Wait\nSetting duration 0,5s", "write decimals with a point");
    refused("Setting speed 2", "has no node before it");
    refused("Name lonely", "begins a tree that has no root");
}

#[test]
fn bytecode_keeps_its_layout() {
    let bytes = b"\x89BTB\x02\x01\x01A\x04\x00\x00\x00\x00\x02\x02\x08\xf4\x0f\x8b\x5c";
    assert_eq!(parse("Action A\nAction A\nSequence 2").to_bytes(Format::Bytecode).unwrap(), bytes);
}

#[test]
fn bad_bytecode_is_refused_by_name() {
    refused(b"\x89PNG\r\n", "the magic number is wrong");
    refused(b"XXXX\x01\x00\x00", "the magic number is wrong");
    refused(b"\x89BTB\x03", "newer version 3");
    refused(b"\x89BTB\x01\xff\xff\xff\xff\x0f", "4294967295 strings cannot fit");
    refused(b"\x89BTB\x01\x00\x01\x02\xff\xff\xff\xff\x0f", "byte 7: `Sequence` (command 1) underflows");
    refused(b"\x89BTB\x01\x00\x01\x00\x05", "there is no string 5");
    let long_name = [&b"\x89BTB\x01\x01\x80\x80\x40"[..], &vec![b'a'; 1 << 20], &[100], &[0; 200]].concat();
    refused(long_name, "the strings add up to more than");
    let whole = parse(EVERYTHING).to_bytes(Format::Bytecode).unwrap();
    (0..whole.len()).for_each(|length| refused(&whole[..length], "truncated"));
    refused([&whole[..], &[8]].concat(), "its checksum is wrong");
    let old = without_checksum(whole);
    (0..old.len()).for_each(|length| refused(&old[..length], "truncated"));
    refused([&old[..], &[8]].concat(), "goes on after its last command");
}

#[test]
fn every_node_and_note_survives() {
    let notes = "use \"far.bt\"\n## Two\n## lines\ntree first meta.a=1 \"One\"\n  ## Why\n  mine reactive @top \"Top\"\n    \
                 `go # home` 3 `odd key`=<v> meta.b=\"x\\ny\"\n    wait 1s..<most>\n";
    for tree in [EVERYTHING, notes].map(parse) {
        for format in OWN_FORMATS {
            assert_eq!(through(&tree, format).to_string(), tree.to_string(), "{format:?}");
        }
    }
}

#[test]
fn values_and_the_entry_survive_postfix() {
    let values: [Value; 5] =
        [[1.0, 0.1, -2.0].into(), EntityId(u64::MAX).into(), i64::MIN.into(), 1e300.into(), "3".into()];
    let mut tree = parse("tree main\n  success");
    tree.add_subtree(
        "other",
        (values.iter().zip(["a", "b", "c", "d", "e"]))
            .fold(Branch::action("go"), |go, (value, key)| go.with(key, value.clone())),
    );
    tree.set_main("other").unwrap();
    for format in [Format::Postfix, Format::Bytecode] {
        assert!(through(&tree, format).main().root().settings().map(|(_, value)| value).eq(&values));
    }
    unwritable(&tree, Format::Bt, "cannot write tree `other`: it is the entry");
}

#[test]
fn an_object_is_an_error_that_names_the_node() {
    let tree = Tree::new(Branch::action("go").with("path", Arc::new(3_u8)));
    for format in OWN_FORMATS.into_iter().chain([Format::Behavior3]) {
        unwritable(&tree, format, "cannot write `go path=");
    }
}

#[test]
fn random_trees_survive() {
    for seed in 0..300 {
        // The title keeps the tree from being a plain one, whose actions come back loose.
        let mut tree = parse(&Sample::new(seed).text());
        tree.set_title("Random");
        for format in OWN_FORMATS {
            assert_eq!(through(&tree, format).to_string(), tree.to_string(), "seed {seed}, {format:?}");
        }
    }
}

#[test]
fn the_deepest_tree_needs_little_stack() {
    let work = || {
        let tree = parse(&format!("Action A\n{}", "Inverter\n".repeat(4095)));
        [Format::Postfix, Format::Bytecode, Format::Behavior3].map(|format| through(&tree, format).nodes().count())
    };
    assert_eq!(std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap(), [4096; 3]);
    refused(format!("Action A\n{}", "Inverter\n".repeat(4096)), "depth limit");
}

#[test]
fn damaged_files_are_refused_or_are_trees_that_survive() {
    let mut stream = Stream(1);
    for format in [Format::Postfix, Format::Bytecode] {
        let whole = parse(EVERYTHING).to_bytes(format).unwrap();
        let whole = if format == Format::Bytecode { without_checksum(whole) } else { whole };
        let mut usable = 0;
        for _ in 0..1500 {
            let mut bytes = whole.clone();
            for _ in 0..=stream.below(2) {
                let at = stream.below(bytes.len() as u64) as usize;
                match stream.below(4) {
                    0 => bytes[at] = stream.next() as u8,
                    1 => bytes[at] = stream.pick(&whole),
                    2 => bytes.insert(at, stream.pick(&whole)),
                    _ => _ = bytes.remove(at),
                }
            }
            let tree = Tree::read("damaged", &bytes);
            match tree.to_bytes(format) {
                Ok(again) => {
                    assert_eq!(Tree::read("again", &again).to_string(), tree.to_string());
                    usable += 1;
                }
                Err(error) => assert!(error.to_string().contains("error: ")),
            }
        }
        assert!((1..1500).contains(&usable), "{format:?}: {usable}");
    }
}

#[test]
fn behavior3_holds_the_nodes_that_it_has() {
    let text = "tree main \"Top\"\n  selector reactive compat.late\n    near? range=2.5 who=<enemy> compat.loose\n    \
                repeat 3 until=success compat.eager compat.last_result\n      timeout 1500us compat.tick_end\n        \
                run other\n\ntree other\n  parallel memory meta.colour=red\n    limit 2\n      running\n    \
                wait compat.ms=<rest> compat.tick_end \"Rest\"\n";
    for format in [Format::Behavior3, Format::Behavior3Project] {
        assert_eq!(through(&parse(text), format).to_string(), text);
    }
}

fn exported(text: &str, format: Format) -> serde_json::Value {
    serde_json::from_str(&written(&parse(text), format)).unwrap()
}

fn column<'a>(list: &'a serde_json::Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn behavior3_has_called_trees_first_and_a_title_on_each() {
    let text = "tree main\n  sequence\n    run b\n    run a\ntree a \"\"\n  go \"\"\ntree b \"Bee\"\n  run a";
    let json = exported(text, Format::Behavior3);
    assert_eq!(column(&json["trees"], "id"), ["a", "b", "main"]);
    assert_eq!(column(&json["trees"], "title"), ["a", "Bee", "main"]);
    assert_eq!((&json["selectedTree"], column(&json["custom_nodes"], "name")), (&"main".into(), vec!["go"]));
    assert_eq!(json["trees"][0]["nodes"].as_object().unwrap().values().next().unwrap()["title"], "go");
}

#[test]
fn behavior3_declares_a_tree_that_no_order_can_put_first() {
    let text = "tree main\n  sequence\n    go\n    run back\ntree back\n  sequence\n    run main\n    run far";
    let json = exported(text, Format::Behavior3);
    assert_eq!(column(&json["custom_nodes"], "name"), ["far", "go", "main"]);
    assert_eq!(column(&json["custom_nodes"], "category"), ["tree", "action", "tree"]);
}

#[test]
fn behavior3_has_one_category_for_a_name() {
    let json = exported("tree main\n  mine\n    mine\n      a\n      b", Format::Behavior3);
    assert_eq!(column(&json["custom_nodes"], "category"), ["action", "action", "composite"]);
    assert_eq!(json["nodes"][json["root"].as_str().unwrap()]["children"].as_array().unwrap().len(), 1);
    unwritable(&parse("tree main\n  mine\n    mine"), Format::Behavior3, "a name has one category");
}

#[test]
fn a_saved_behavior3_project_is_one_with_a_single_tree_too() {
    let json = exported("tree nap\n  doze", Format::Behavior3Project);
    assert_eq!((&json["name"], &json["data"]["selectedTree"]), (&"nap".into(), &"nap".into()));
    assert_eq!(column(&json["data"]["trees"], "id"), ["nap"]);
    assert_eq!(column(&json["data"]["custom_nodes"], "name"), ["doze"]);
}

#[test]
fn a_description_is_written_without_the_space_that_would_not_be_read() {
    let tree = Tree::new(Branch::action("a").description("one \n\n  two\n "));
    assert_eq!(written(&tree, Format::Bt), "tree main\n  ## one\n  ##\n  ##   two\n  a\n");
}

#[test]
fn a_built_ins_setting_may_be_in_any_letter_case() {
    assert_eq!(written(&parse("Check\nSetting Expression `$a`"), Format::Bt), "tree main\n  check $a\n");
}

#[test]
fn text_that_would_not_pass_its_check_is_not_written() {
    unwritable(&parse("Set\nSetting expression <all>"), Format::Bt, "cannot write `set <all>`");
}

#[test]
fn an_imported_call_of_another_files_tree_is_no_slip_after_conversion() {
    assert!(parse("tree Sub1\n  run Sub2").check(None).is_err());
    assert_eq!(parse("tree Sub1\n  run Sub2 compat.ports").check(None).unwrap().len(), 1);
}

#[test]
fn behavior3_refuses_a_setting_that_is_given_twice() {
    unwritable(&parse("Task a\nSetting k 1\nSetting k 2"), Format::Behavior3, "needs a name of its own");
}

#[test]
fn behavior3_has_a_row_for_each_leaf_and_parents_midway() {
    let json = written(&parse("Action A\nAction B\nSequence 2"), Format::Behavior3);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let places: Vec<_> = json["nodes"].as_object().unwrap().values().map(|node| node["display"].to_string()).collect();
    assert_eq!(places, [r#"{"x":208,"y":44}"#, r#"{"x":416,"y":0}"#, r#"{"x":416,"y":88}"#]);
}

#[test]
fn behavior3_refuses_what_it_would_change() {
    for (root, why) in [
        ("race\n    a", "`race`: Behavior3 has no such node"),
        ("selector\n    a", "add `compat.late`"),
        ("sequence shuffle\n    a", "no `shuffle`"),
        ("repeat 0 compat.eager compat.last_result\n    a", "0 as no limit"),
        ("wait 1s", "add `compat.tick_end`"),
        ("wait 1s..2s compat.tick_end", "plain number"),
        ("a @here", "no labels"),
        ("a 3", "needs a name"),
        ("a time=2s", "`time` is 2s"),
        ("a who=\"<me>\"", "would be a variable"),
        ("Runner", "built-in node of that name"),
        ("Root", "built-in node of that name"),
        ("main", "would run the tree"),
        ("key $k\n  a", "declares no keys"),
    ] {
        unwritable(&parse(&format!("tree main\n  {root}")), Format::Behavior3, why);
    }
}
