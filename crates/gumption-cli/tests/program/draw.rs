//! `gumption draw`

use std::fs;

use crate::harness::{Folder, Ran, behavior3};

const TREE: &str = r#"
tree main "Guard"
  key $alert bool initial=true
  selector
    sequence @hunt "Go after"
      can_see? range=4
      shout! to=all
    run rest
tree rest pace=2 "Take a break"
  timeout 2s compat.tick_end
    sit
"#;

const ODD: &str = r#"
tree main
  `<script>&amp;"]\\N` "<b>\u{1b}[31m\n\u{202e}\u{ffff}歩く"
"#;

fn drawn(tree: &str, format: &str) -> Ran {
    Folder::with_tree(tree).run(&format!("draw t.bt --to {format}")).exits(0)
}

/// The left, top, right and bottom of each box in an SVG that has no decorators.
fn boxes(svg: &str) -> Vec<[usize; 4]> {
    let corners = |card: &str| {
        let numbers = |text: &str| -> Vec<usize> { text.split(['"', ' ', ')']).flat_map(str::parse).collect() };
        let mut lines = card.lines().map(numbers);
        let (at, size) = (lines.next().unwrap(), lines.next().unwrap());
        [at[0], at[1], at[0] + size[0], at[1] + size[1]]
    };
    svg.split("translate(").skip(2).map(corners).collect()
}

#[test]
fn the_outline_shows_every_subtree_and_no_compat_settings() {
    let expected = r#"■ tree main  "Guard"
│  key $alert bool initial=true
└─ ? selector  reactive
   ╠═ → sequence  memory  @hunt "Go after"
   ║  ├─ ○ can_see?  range=4
   ║  └─ ! shout!  to=all
   ╚═ » run rest  "Take a break"

■ tree rest  pace=2  "Take a break"
└─ ◇ timeout 2s
   └─ ▸ sit
"#;
    assert_eq!(drawn(TREE, "text").stdout, expected);
    assert!(Folder::with_tree(TREE).run("draw t.bt --main rest").stdout.starts_with("■ tree rest"));
}

#[test]
fn an_import_is_drawn_in_everyday_words() {
    let ran = Folder::new().with("t.json", behavior3("Sequence", &["Walk"])).run("draw t.json").exits(0);
    assert!(ran.stdout.ends_with("└─ → sequence  reactive\n   ╚═ ▸ Walk  speed=3\n"), "{}", ran.stdout);
}

#[test]
fn graphs_have_an_edge_for_each_node_and_solid_reactive_nodes() {
    let dot = drawn(TREE, "dot").says("n1 -> n5").says(r##"fillcolor="#7e22ce", fontcolor="#ffffff""##);
    let mermaid = drawn(TREE, "mermaid").says("n1 --- n5").says(r#"n1["? selector<br>reactive"]:::reactive_choice"#);
    assert_eq!([dot.stdout.matches(" -> ").count(), mermaid.stdout.matches(" --- ").count()], [7, 7]);
}

#[test]
fn names_and_titles_stay_text() {
    for (format, name) in [
        ("text", r#"<script>&amp;"]\N"#),
        ("svg", r#">&lt;script&gt;&amp;amp;"]\N<"#),
        ("dot", r#"<script>&amp;amp;\"]\\N"#),
        ("mermaid", "#60;script#62;#38;amp#59;#34;#93;#92;N"),
    ] {
        let ran = drawn(ODD, format).says(name).says("歩く").says("31m");
        assert!(!ran.stdout.contains(['\u{1b}', '\u{202e}', '\u{ffff}']), "{format}");
    }
}

#[test]
fn wide_letters_get_twice_the_room() {
    let boxes = boxes(&drawn("tree a\n sequence\n  歩く歩く\n  abcdefgh", "svg").stdout);
    assert_eq!(boxes[2][2], boxes[3][2]);
}

#[test]
fn no_boxes_overlap() {
    let (mut tree, mut depth) = (String::new(), 0);
    for index in 0..300_usize {
        if index % 100 == 0 {
            tree += &format!("tree t{index}\n");
            depth = 1;
        }
        tree += &format!("{}sequence \"{}\"\n", " ".repeat(depth), "word ".repeat(index * index % 37));
        depth = (depth + 1).saturating_sub([0, 1, 0, 0, 3, 1, 2][index % 7]).max(2);
    }
    let boxes = boxes(&drawn(&tree, "svg").stdout);
    assert_eq!(boxes.len(), 303);
    for (index, a) in boxes.iter().enumerate() {
        for b in &boxes[..index] {
            assert!(a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1], "{a:?} touches {b:?}");
        }
    }
}

#[test]
fn the_deepest_tree_is_drawn() {
    let chain: String = (1..4096).map(|depth| " ".repeat(depth) + "invert\n").collect();
    let folder = Folder::with_tree(&format!("tree main\n{chain}{}leaf", " ".repeat(4096)));
    for format in ["text", "svg", "dot", "mermaid"] {
        assert_eq!(folder.run(&format!("draw t.bt --to {format}")).exits(0).stdout.matches("invert").count(), 4095);
    }
}

/// A tree that is drawn with this many edges.
fn wide(edges: usize) -> String {
    format!("tree main\n  selector\n{}", "    can_see? range=4\n".repeat(edges - 1))
}

#[test]
fn mermaid_gets_no_flowchart_that_it_would_refuse() {
    assert!(drawn(&wide(500), "mermaid").stdout.starts_with("flowchart LR\n"));
    for edges in [501, 1200] {
        let Ran { stdout, stderr, .. } = drawn(&wide(edges), "mermaid");
        assert!(stdout.starts_with("stateDiagram-v2\ndirection LR\n0:■ tree main\n1:? selector<br>reactive\n0-->1\n"));
        assert!(stdout.contains(&format!("\n{edges}:○ can_see?<br>range=4\n1-->{edges}\n")));
        assert!(stdout.contains("\nclass 1 reactive_choice\n"));
        assert_eq!((stdout.matches("-->").count(), &*stderr), (edges, ""));
        assert!(stdout.encode_utf16().count() <= 50_000);
    }
    let wordy =
        drawn(&wide(500).replace("range=4", "range=4 \"Is anyone there, near or far, friend or foe?\""), "mermaid");
    assert!(wordy.stdout.starts_with("stateDiagram") && wordy.stdout.encode_utf16().count() <= 50_000);
    drawn(&wide(2000), "mermaid").says("Mermaid shows 50000").says("--to svg");
}

#[test]
fn a_title_is_no_order_to_mermaid() {
    drawn("tree a\n  look \"Direction TB, _direction LR_\"", "mermaid")
        .says("Direction#32;TB, #95;direction#32;LR#95;");
}

#[test]
fn a_file_gets_the_format_of_its_ending_and_no_terminal_colours() {
    let folder = Folder::with_tree(TREE);
    for (name, format) in [("a.SVG", "svg"), ("a.dot", "dot"), ("a.mmd", "mermaid"), ("a.txt", "text")] {
        folder.run(&format!("draw t.bt -o {name}")).exits(0);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), drawn(TREE, format).stdout);
    }
    Ran::from(folder.command("draw t.bt").env("CLICOLOR_FORCE", "1")).says("\u{1b}[35m");
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::with_tree(TREE);
    folder.run("draw t.bt --to png").exits(2);
    folder.run("draw t.bt --main rst").exits(1).says("`rest`");
    folder.run("draw t.bt -o absent/a.svg").exits(1).says("cannot write absent/a.svg");
    folder.run("draw t.bt -o a.png").exits(1).says("no kind of drawing has the ending of a.png").says("`.svg`");
    assert!(!folder.path().join("a.png").exists());
    folder.run("draw t.bt --to text -o ./t.bt").exits(1).says("would overwrite the tree");
}

#[test]
fn imported_nodes_are_told_apart_without_their_noise() {
    let tree = r#"
tree ac40be47-ca6f-4969-9ee0-881bc7f6f831
  finally compat.on_failure
    parallel compat.failures=1 success=1
      check not compat($a == "\"compat(")
      look left_lane_change_areas=$left_lane_change_areas
    set $a = "b"
"#;
    let expected = r#"■ tree ac40be47…
└─ → finally  on_failure
   ├─ ⇉ parallel  memory failures=1 success=1
   │  ├─ ○ check not ($a == "\"compat(")
"#;
    let text = drawn(tree, "text").stdout;
    assert!(text.starts_with(expected), "{text}");
    assert!(drawn(tree, "dot").stdout.contains(r"left_lane_change_areas=\n$left_lane_change_areas"));
}
