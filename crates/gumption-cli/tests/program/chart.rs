//! `gumption draw` on `states`.

use crate::harness::{Folder, Ran};

const TREE: &str = r#"
tree main
  states
    to dead urgent
      on killed
    state calm
      to fight after=1s
        sequence
          armed?
          invert
            selector
              hurt?
              receive stop
      to calm
      claim post slots=2
        refresh @rest
    state fight
      states
        state swing
          cooldown 1s name=arm @rest
            send hit value=3
    state dead sealed
"#;

fn drawn(tree: &str, format: &str) -> Ran {
    Folder::with_tree(tree).run(&format!("draw t.bt --to {format}")).exits(0)
}

#[test]
fn in_text_a_state_is_a_box_with_its_arrows_and_its_branch() {
    let expected = "■ tree main
└─ ◎ states
   ╭─ ◎ any state
   │  └━ on killed, urgent ━━▶ state dead
   ╰──
   ╭─ ◎ state calm  ◀─● start
   │  ├╌ 1. after 1s, armed? and not (hurt? or receive stop) ╌╌▶ state fight
   │  ├╌ 2. always ╌╌▶ state calm
   │  └─ ◇ claim post  slots=2
   │     └─ ! refresh @rest
   ╰──
   ╭─ ◎ state fight
   │  └─ ◎ states
   │     ╭─ ◎ state swing  ◀─● start
   │     │  └─ ◇ cooldown 1s  name=arm  @rest
   │     │     └─ ! send hit  value=3
   │     ╰──
   ╰──
   ╭─ ◎ state dead  sealed
   ╰──
";
    assert_eq!(drawn(TREE, "text").stdout, expected);
}

#[test]
fn graphs_nest_their_states_and_label_their_arrows() {
    let dot = drawn(TREE, "dot").says(r#"n2 -> n11 [label="on killed, urgent""#).says("start1 -> n3").stdout;
    assert_eq!([dot.matches("subgraph cluster_").count(), dot.matches("\n  }").count()], [7, 7]);

    let mermaid = drawn(TREE, "mermaid").says(r#"n2 ==>|"on killed, urgent"| n11"#).says("start7 --> n8").stdout;
    let nesting = mermaid.lines().filter_map(|line| {
        Some(line.trim().split(" [").next()?).filter(|line| line.starts_with("subgraph") || *line == "end")
    });
    let expected = "subgraph n1, subgraph n3, end, subgraph n6, subgraph n7, subgraph n8, end, end, end, end";
    assert_eq!(nesting.collect::<Vec<_>>().join(", "), expected);
}

/// The left, top, right and bottom of the box with this heading.
fn bounds(svg: &str, heading: &str) -> [usize; 4] {
    let group = svg.split("translate(").find(|group| group.contains(&format!(">{heading}<"))).unwrap();
    let mut lines = group.lines().map(|line| line.split(['"', ' ', ')']).flat_map(str::parse).collect::<Vec<usize>>());
    let (at, size) = (lines.next().unwrap(), lines.next().unwrap());
    [at[0], at[1], at[0] + size[0], at[1] + size[1]]
}

#[test]
fn in_a_picture_each_box_holds_its_own_and_arrows_end_at_their_states() {
    let svg = drawn(TREE, "svg").stdout;
    let names = ["states", "state fight", "state swing", "send hit"].map(|name| bounds(&svg, name));
    for [outer, inner] in names.array_windows() {
        assert!(outer[0] < inner[0] && outer[1] < inner[1] && inner[2] < outer[2] && inner[3] < outer[3], "{names:?}");
    }
    let column = ["any state", "state calm", "state fight", "state dead"].map(|name| bounds(&svg, name));
    assert!(column.array_windows().all(|[above, below]| above[3] < below[1]), "{column:?}");

    let heads = svg.lines().filter_map(|line| line.strip_prefix(r#"<path d="M"#)?.strip_suffix(r#"l10 -5v10z"/>"#));
    let target = |head: &str| {
        let y = head.split_once(' ').unwrap().1.parse().unwrap();
        column.iter().position(|own| (own[1]..own[3]).contains(&y))
    };
    assert_eq!(heads.map(target).collect::<Vec<_>>(), [Some(3), Some(2), Some(1)]);
}

#[test]
fn names_and_guards_stay_text() {
    let name = r#"name="<b>\"]|&\u{1b}""#;
    let tree =
        format!("tree main\n  states\n    state {name}\n      to {name}\n        check $a == \"<i>|\"\n      walk");
    drawn(&tree, "svg").says("&lt;b&gt;").says("&lt;i&gt;");
    for format in ["svg", "mermaid"] {
        let text = drawn(&tree, format).stdout;
        assert!(!text.contains("<b>") && !text.contains("<i>") && !text.contains('\x1b'), "{text}");
    }
    assert_eq!(drawn(&tree, "mermaid").stdout.matches('|').count(), 2);
    drawn(&tree, "dot").says(r#"label="check $a == \"<i>|\"""#);
}

#[test]
fn a_line_to_no_state_is_not_lost() {
    drawn("tree main\n  states\n    state a\n      to b", "text").says("└─ ◎ to b");
}

#[test]
fn the_deepest_charts_and_guards_are_drawn() {
    let nested = |lines: &[&str], depth: usize| -> String {
        lines
            .iter()
            .cycle()
            .take(depth)
            .zip(4..)
            .map(|(line, indent)| format!("{}{line}\n", " ".repeat(indent)))
            .collect()
    };
    let charts = format!("tree main\n{}", nested(&["states", "state a"], 2000));
    let guard = format!("tree main\n states\n  state a\n   to a\n{}{}ok?", nested(&["invert"], 2000), " ".repeat(2004));
    for format in ["text", "svg", "dot", "mermaid"] {
        assert_eq!(drawn(&charts, format).stdout.matches("state a").count(), 1000, "{format}");
        drawn(&guard, format).says("not not");
    }
}
