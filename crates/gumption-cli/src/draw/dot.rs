//! DOT, for Graphviz.

use std::io::{self, Write};

use gumption_picture::{Card, Shape};

const START: &str = r##"digraph {
  graph [rankdir=LR, ordering=out, nodesep=0.12, ranksep=0.4]
  node [fontname="Helvetica", fontsize=11, height=0.3]
  edge [color="#94a3b8", arrowhead=none, tailport=e, headport=w]"##;

pub(super) fn write(cards: &[Card], output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{START}")?;
    for (index, card) in cards.iter().enumerate() {
        let lines: Vec<_> = card.lines().map(|(_, line)| escaped(line)).collect();
        let shape = match card.look.shape {
            Shape::Box => "shape=box, style=filled",
            Shape::Pill => r#"shape=box, style="filled,rounded""#,
            Shape::Hexagon => "shape=hexagon, style=filled, margin=0.02",
        };
        let (fill, text) = card.colours();
        write!(output, r#"  n{index} [label="{} {}", {shape}, "#, card.look.sign, lines.join(r"\n"))?;
        writeln!(output, r#"color="{}", fillcolor="{fill}", fontcolor="{text}"]"#, card.look.ink)?;
        if let Some(parent) = card.parent {
            writeln!(output, "  n{parent} -> n{index}")?;
        }
    }
    writeln!(output, "}}")
}

/// Graphviz reads entities even in plain labels.
fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}
