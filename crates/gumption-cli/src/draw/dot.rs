//! DOT, for Graphviz.

use std::io::{self, Write};

use gumption_picture::{Card, Picture, Role, Shape};

use super::nesting::{Visit, visits};

const START: &str = r##"digraph {
  graph [rankdir=LR, ordering=out, nodesep=0.12, ranksep=0.4]
  node [fontname="Helvetica", fontsize=11, height=0.3]
  edge [color="#94a3b8", arrowhead=none, tailport=e, headport=w]"##;

/// From left to right, Graphviz would turn the children in a cluster upside down.
const FOR_CHARTS: &str = "  graph [rankdir=TB, newrank=true, compound=true, nodesep=0.3]
  edge [tailport=_, headport=_]";

pub(super) fn write(picture: &Picture, output: &mut impl Write) -> io::Result<()> {
    let Picture { cards, roles, .. } = picture;
    writeln!(output, "{START}")?;
    if roles.contains(&Role::Chart) {
        writeln!(output, "{FOR_CHARTS}")?;
    }
    for visit in visits(picture) {
        let Visit::Card(index) = visit else {
            writeln!(output, "  }}")?;
            continue;
        };
        let (card, role) = (&cards[index], roles[index]);
        if role != Role::Node {
            let (style, fill) = match role {
                Role::Chart => ("rounded,filled", "#fffaf5"),
                Role::AnyState => ("rounded,filled,dashed", "white"),
                _ => ("rounded,filled", "white"),
            };
            let ink = card.look.ink;
            writeln!(output, r#"  subgraph cluster_{index} {{ style="{style}" color="{ink}" fillcolor="{fill}""#)?;
        }
        write_card(index, card, output)?;
        if role == Role::Chart {
            writeln!(output, r#"  start{index} [shape=point, width=0.12, color="{}"]"#, card.look.ink)?;
        }
    }
    // An edge inside a cluster would draw both of its ends in.
    (0..cards.len()).try_for_each(|index| write_edges(picture, index, output))?;
    writeln!(output, "}}")
}

fn write_card(index: usize, card: &Card, output: &mut impl Write) -> io::Result<()> {
    let lines: Vec<_> = card.lines().map(|(_, line)| escaped(line)).collect();
    let shape = match card.look.shape {
        Shape::Box => "shape=box, style=filled",
        Shape::Pill => r#"shape=box, style="filled,rounded""#,
        Shape::Hexagon => "shape=hexagon, style=filled, margin=0.02",
    };
    let (fill, text) = card.colours();
    write!(output, r#"  n{index} [label="{} {}", {shape}, "#, card.look.sign, lines.join(r"\n"))?;
    writeln!(output, r#"color="{}", fillcolor="{fill}", fontcolor="{text}"]"#, card.look.ink)
}

/// The edge that leads to a card, and the arrows that start at it.
fn write_edges(picture: &Picture, index: usize, output: &mut impl Write) -> io::Result<()> {
    let (card, ink) = (&picture.cards[index], picture.cards[index].look.ink);
    let style = format!(r#"color="{ink}", fontcolor="{ink}", arrowhead=normal"#);
    match (card.parent, picture.roles[index]) {
        (Some(parent), Role::Node | Role::Chart) => writeln!(output, "  n{parent} -> n{index}")?,
        (Some(chart), Role::State { is_first: true }) => {
            writeln!(output, "  n{chart} -> start{chart} [style=invis]")?;
            writeln!(output, "  start{chart} -> n{index} [{style}, lhead=cluster_{index}]")?;
        }
        (Some(chart), Role::AnyState) => writeln!(output, "  n{chart} -> n{index} [style=invis]")?,
        _ => {}
    }
    // Cut off at the edges of the clusters, arrows would lose their labels.
    for arrow in &picture.arrows[index] {
        let (to, width) = (arrow.to, if arrow.is_urgent { 2.5 } else { 1.0 });
        let label = arrow.lines().map(escaped).collect::<Vec<_>>().join(r"\n");
        let text = format!(r#"label="{label}", fontname="Helvetica", fontsize=10"#);
        writeln!(output, "  n{index} -> n{to} [{text}, {style}, penwidth={width}]")?;
    }
    Ok(())
}

/// Graphviz reads entities even in plain labels.
fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}
