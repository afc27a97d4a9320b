//! Whole files: their spellings, their models, and projects of several.

use std::{fs, thread};

use gumption::{Format, Kind, Manifest, TaskKind, Tree, ValueType};
use tempfile::TempDir;

use super::{EVERYTHING, errors, file, tree};
use crate::support::{Run, brief, messages};

const MODEL: &str = "<TreeNodesModel>
  <Condition ID='alarm'><input_port name='range' type='double' default='2.5'>How far &amp; wide</input_port></Condition>
  <Action ID='Wait'><output_port name='took'/><MetadataFields/></Action>
  <SubTree ID='Greet'><input_port name='words' default='hello'/></SubTree>
</TreeNodesModel>";

const GREET: &str = "<BehaviorTree ID='Greet'><Sequence><say words='{words}'/><alarm/></Sequence></BehaviorTree>";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let is_whole = contents.starts_with("<root") || contents.starts_with("<package") || name.ends_with(".bt");
        fs::write(
            path,
            if is_whole { (*contents).into() } else { format!("<root BTCPP_format='4'>{contents}</root>") },
        )
        .unwrap();
    }
    folder
}

#[test]
fn names_and_descriptions_are_kept() {
    let tree = Tree::parse(EVERYTHING).unwrap();
    let rounds = tree.subtrees().next().unwrap();
    assert_eq!(
        (tree.main().name(), rounds.description(), rounds.root().title()),
        ("Main", Some("Up and down"), Some("rounds"))
    );
}

#[test]
fn it_survives_every_format_that_can_hold_it() {
    let mut tree = Tree::parse(EVERYTHING).unwrap();
    assert_eq!(Run::new(&tree).tick(), "gate1 -> Running");
    tree.set_title("A title");
    for format in [Format::Bt, Format::Postfix, Format::Bytecode] {
        assert_eq!(Tree::read("copy", &tree.to_bytes(format).unwrap()).to_string(), tree.to_string());
    }
    assert!(tree.to_bytes(Format::Behavior3).unwrap_err().to_string().contains("cannot write `"));
}

#[test]
fn a_file_is_read_as_people_save_it() {
    let clean = Tree::parse(EVERYTHING).unwrap().to_string();
    let utf16: Vec<u8> = format!("\u{feff}{EVERYTHING}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(Tree::read("utf16", &utf16).to_string(), clean);
    for (from, to) in [
        ("\n", " \r\n\r\n"),
        ("  ", "\t"),
        ("=\"4\"", " = '4'"),
        ("<?xml", "\u{feff}\n<!-- a -- b & c -->\n<?xml"),
        ("<root", "<!DOCTYPE root [<!ENTITY a 'b'>]><root"),
        ("&lt;", "&#x3c;"),
        ("&&", "&amp;&amp;"),
        ("\"250\"", "\" 250.0 \""),
        ("<Sleep", "<Sleep _skipIf='' _collapsed='true'"),
        ("<Script ", "<Action ID='Script' "),
        ("<Script code", "<script CODE"),
        ("ReactiveFallback", "reactivefallback"),
        ("BehaviorTree", "behaviortree"),
        ("_onHalted", "_onhalted"),
        ("RUNNING", "Running"),
    ] {
        assert!(EVERYTHING.contains(from));
        assert_eq!(Tree::parse(&EVERYTHING.replace(from, to)).unwrap().to_string(), clean, "{to}");
    }
}

#[test]
fn a_task_may_be_named_like_a_built_in_in_another_case_or_like_anything() {
    let tree = tree("<Sequence><sleep/><repeat times='2'/><Action ID='Иди &amp; смотри!'/></Sequence>");
    assert_eq!(tree.tasks().map(|(name, _)| name).collect::<Vec<_>>(), ["sleep", "repeat", "Иди & смотри!"]);
}

#[test]
fn a_damaged_file_is_refused_with_the_place() {
    for (text, error) in [
        ("<root><BehaviorTree>\n<a>", "2:2 the file ends too soon: `<a>` is not closed"),
        ("<root>\n<a></b></root>", "2:4 this is not valid XML: expected `</a>`, but `</b>` was found"),
        ("<root>\n<a b=1/></root>", "2:6 this is not valid XML: a value goes in straight quotes"),
        ("<root>\n<a b='1' b='2'/></root>", "2:10 `b` is given twice"),
        ("<root/><root/>", "1:8 this is not valid XML: the file has a second top element"),
        ("<!-- -->", "1:9 this is not valid XML: the file has no element"),
        (
            "<root BTCPP_format='5'/>",
            "1:21 the file is in version 5 of the format, and this gumption reads versions 3 and 4",
        ),
        (
            "<html/>",
            "1:2 this XML is not BehaviorTree.CPP's: its top element is `<html>` (trees go inside `<root BTCPP_format=\"4\">`)",
        ),
        ("<root/>", "t.xml has no tree"),
    ] {
        assert_eq!(errors(&Tree::read("t.xml", text.as_bytes())), [error]);
    }
    let whole = EVERYTHING.trim_end();
    assert!((1..whole.len()).all(|length| Tree::parse(&whole[..length]).is_err()));
}

#[test]
fn the_deepest_tree_needs_little_stack() {
    let nested = |depth| tree(&format!("{}[a]{}", "<Inverter>".repeat(depth), "</Inverter>".repeat(depth)));
    let work = move || {
        assert_eq!(Run::new(&nested(4095)).tick(), "a1 -> Running");
        assert!(errors(&nested(4096))[0].ends_with("the tree is deeper than the depth limit of 4096 levels"));
    };
    thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn subtrees_that_expand_past_the_node_limit_are_refused() {
    let twice = |n| {
        format!(
            "<BehaviorTree ID='T{n}'><Sequence>{}</Sequence></BehaviorTree>",
            format!("<SubTree ID='T{}'/>", n + 1).repeat(2)
        )
    };
    let trees: String = (0..40).map(twice).collect();
    assert!(errors(&file(&trees))[0].contains("larger than the node limit"));
}

#[test]
fn a_model_alone_is_a_manifest() {
    let folder = folder(&[("model.xml", MODEL)]);
    let path = folder.path().join("model.xml");
    let warnings = Tree::read_file(&path).check(None).unwrap();
    assert!(messages(&warnings)[0].ends_with("has no tree: it is a manifest, which declares 2 of the game's nodes"));
    assert!(Tree::load(&path).unwrap_err().to_string().contains("it is a manifest"));

    let manifest = Manifest::load(&path).unwrap();
    let [alarm, wait] = manifest.tasks() else { panic!("{manifest:?}") };
    let range = &alarm.settings()[0];
    assert_eq!(
        (alarm.kind(), range.default(), range.doc()),
        (TaskKind::Condition, Some(&2.5.into()), "How far & wide")
    );
    assert_eq!((wait.name(), wait.settings()[0].value_type()), ("Wait", &ValueType::Output(None)));
    let error = tree("<Sequence><Wait took='{t}'/><alarm range='far'/></Sequence>").check(Some(&manifest)).unwrap_err();
    assert_eq!(brief(error.diagnostics()), ["2:43 `range` must be a number, but is \"far\""]);
}

#[test]
fn a_project_file_joins_trees_and_a_model() {
    let main = "<include path='../lib/greet.xml'/><BehaviorTree ID='main'><SubTree ID='Greet'/></BehaviorTree>";
    let project = format!("<include path='lib\\greet.xml'/><include path='./ai/top.xml'/>{MODEL}");
    let folder = folder(&[("game.btproj", &project), ("ai/top.xml", main), ("lib/greet.xml", GREET)]);
    let tree = Tree::load(folder.path().join("game.btproj")).unwrap();
    assert_eq!((tree.main().name(), tree.subtrees().len()), ("main", 2));
    assert!(tree.nodes().any(|node| node.kind() == Kind::Condition));
    assert_eq!(Run::new(&tree).tick(), "hello -> Failure");
}

#[test]
fn a_game_can_include_files_itself() {
    let mut tree =
        Tree::parse(&format!("<root main_tree_to_execute='Greet'><include path='a'/>{MODEL}</root>")).unwrap();
    assert_eq!(tree.uses().collect::<Vec<_>>(), ["a"]);
    tree.include("a", &file(&format!("<BehaviorTree ID='Other'><alarm/></BehaviorTree>{GREET}")));
    assert_eq!((tree.main().name(), tree.check(None).unwrap().len()), ("Greet", 0));
}

#[test]
fn a_folder_is_one_project_whose_entry_is_the_tree_that_no_other_runs() {
    let top = "<root BTCPP_format='4' main_tree_to_execute='Top'>
        <BehaviorTree ID='Top'><SubTree ID='Greet' words='hi'/></BehaviorTree></root>";
    let spare = "<BehaviorTree ID='Spare'><alarm/></BehaviorTree>";
    let files = [
        ("a/greet.xml", GREET),
        ("b.xml", spare),
        ("top.XML", top),
        ("package.xml", "<package/>"),
        (".old/b.xml", spare),
    ];
    let tree = Tree::load(folder(&files).path()).unwrap();
    assert_eq!(tree.subtrees().map(|subtree| subtree.name()).collect::<Vec<_>>(), ["Greet", "Spare", "Top"]);
    assert_eq!(Run::new(&tree).tick(), "hi -> Failure");
    assert!(Tree::load(folder(&files[3..]).path()).unwrap_err().to_string().contains("has no BehaviorTree.CPP file"));
}

#[test]
fn text_can_use_xml() {
    let folder = folder(&[
        ("main.bt", "use \"greet.xml\"\ntree main\n  run Greet words=hey compat.ports"),
        ("greet.xml", GREET),
    ]);
    assert_eq!(Run::new(&Tree::load(folder.path().join("main.bt")).unwrap()).tick(), "hey -> Failure");
}

#[test]
fn includes_that_cannot_be_followed_are_refused_by_name() {
    let files = [
        ("a.xml", "<include path='b.xml'/>"),
        ("b.xml", "<include path='a.xml'/>"),
        ("lost.xml", "<include path='gone.xml'/>"),
        ("ros.xml", "<include ros_pkg='nav' path='x.xml'/>"),
    ];
    let folder = folder(&files);
    for (name, why) in [("a.xml", "use each other in a cycle"), ("lost.xml", "gone.xml"), ("ros.xml", "ROS package")] {
        let error = Tree::load(folder.path().join(name)).unwrap_err();
        assert!(matches!(messages(error.diagnostics())[..], [only] if only.contains(why)), "{error}");
    }
}

#[test]
fn an_entry_that_is_in_no_file_stops_the_build() {
    let tree = Tree::parse(&format!("<root main_tree_to_execute='Great'>{GREET}</root>")).unwrap();
    let expected = "1:29 there is no tree `Great` in this file (did you mean `Greet`?)";
    assert_eq!(brief(&crate::support::refusal(&tree)), [expected]);
}

#[test]
fn in_version_3_a_task_may_be_named_like_a_later_built_in() {
    let kinds = |leaves: &str, model: &str| -> Vec<Kind> {
        let tree = format!("<BehaviorTree><Sequence>{leaves}</Sequence></BehaviorTree>");
        let tree = Tree::parse(&format!("<root>{tree}<TreeNodesModel>{model}</TreeNodesModel></root>")).unwrap();
        tree.main().root().children().map(|leaf| leaf.kind()).collect()
    };
    let leaves = "<Sleep/><Action ID='Script' file='a.lua'/><Sleep msec='5'/>";
    assert_eq!(kinds(leaves, ""), [Kind::Action, Kind::Action, Kind::Wait]);
    assert_eq!(kinds(leaves, "<Action ID='Sleep'/>"), [Kind::Action; 3]);
    assert_eq!(errors(&tree("<Sleep/>")), ["2:2 `Sleep` needs a value for `msec`"]);
}

#[test]
fn trees_with_no_id_take_the_names_of_their_files() {
    let [unnamed, named] = ["", " ID='main'"].map(|id| format!("<BehaviorTree{id}><alarm/></BehaviorTree>"));
    let folder = folder(&[("car.xml", &unnamed), ("other.xml", &named), ("walker.xml", &unnamed)]);
    let tree = Tree::load(folder.path()).unwrap();
    tree.check(None).unwrap();
    assert_eq!(tree.subtrees().map(|tree| tree.name()).collect::<Vec<_>>(), ["car", "main", "walker"]);
}

fn saying(id: &str, words: &str) -> String {
    format!("<BehaviorTree ID='{id}'><say words='{words}'/></BehaviorTree>")
}

fn calling(id: &str, callees: &[&str]) -> String {
    let calls: String = callees.iter().map(|callee| format!("<SubTree ID='{callee}'/>")).collect();
    format!("<BehaviorTree ID='{id}'><Sequence>{calls}</Sequence></BehaviorTree>")
}

#[test]
fn a_file_finds_its_missing_subtrees_in_its_folder_and_takes_nothing_else() {
    let top = calling("Main", &["Chores", "Own"]) + &saying("Own", "top");
    let broken = "<BehaviorTree ID='Broken'><Inverter/></BehaviorTree>";
    let chores =
        [calling("Chores", &["Own", "Deep"]), saying("Own", "chores"), calling("Main", &["Lost"]), broken.into()];
    let folder = folder(&[
        ("top.xml", &top),
        ("chores.xml", &chores.concat()),
        ("damaged.xml", "<root><BehaviorTree"),
        ("lib/deep.xml", &saying("Deep", "deep")),
        ("lib/old/deep.xml", &saying("Deep", "older")),
        ("lib/chores.xml", &saying("Chores", "further")),
    ]);
    let tree = Tree::load(folder.path().join("top.xml")).unwrap();
    assert_eq!(tree.check(None).unwrap().len(), 0);
    assert_eq!(
        tree.subtrees().map(|tree| tree.name()).collect::<Vec<_>>(),
        ["Main", "Own", "Chores", "chores.xml/Own", "Deep"]
    );
    assert_eq!(Run::new(&tree).tick(), "chores, deep, top -> Success");
}

#[test]
fn a_subtree_that_two_files_have_is_not_guessed() {
    let files =
        [("top.xml", &*calling("Main", &["Job"])), ("a.xml", &saying("Job", "a")), ("b.xml", &saying("Job", "b"))];
    let folder = folder(&files);
    for path in [folder.path().join("top.xml"), folder.path().into()] {
        let mut tree = Tree::load(path).unwrap();
        tree.set_main("Main").unwrap();
        let refusal = crate::support::refusal(&tree);
        assert_eq!(
            messages(&refusal),
            ["a.xml and b.xml each have a tree `Job`", "there is no tree `Job` in this file"]
        );
    }
}

#[test]
fn files_of_a_folder_may_have_the_same_ids() {
    let folder = folder(&[
        ("baker.xml", &(calling("Top", &["Job"]) + &saying("Job", "knead"))),
        ("smith.xml", &format!("<include path='lib/forge.xml'/>{}", calling("Top", &["Job"]))),
        ("lib/forge.xml", &saying("Job", "forge")),
    ]);
    let mut tree = Tree::load(folder.path()).unwrap();
    assert_eq!(tree.check(None).unwrap().len(), 0);
    for (entry, expected) in [("baker.xml/Top", "knead -> Success"), ("smith.xml/Top", "forge -> Success")] {
        tree.set_main(entry).unwrap();
        assert_eq!(Run::new(&tree).tick(), expected);
    }
    assert!(errors(&file(&saying("Job", "a").repeat(2)))[0].contains("there is already a tree `Job`"));
}
