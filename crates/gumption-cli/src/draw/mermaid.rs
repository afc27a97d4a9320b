//! A Mermaid flowchart.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use gumption_picture::{Card, Shape};

pub(super) fn write(cards: &[Card], output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "flowchart LR")?;
    let mut classes = BTreeMap::new();
    for (index, card) in cards.iter().enumerate() {
        let lines: Vec<_> = card.lines().map(|(_, line)| escaped(line)).collect();
        let (open, close) = match card.look.shape {
            Shape::Box => ("[", "]"),
            Shape::Pill => ("([", "])"),
            Shape::Hexagon => ("{{", "}}"),
        };
        // The prefix keeps a class from being one of Mermaid's keywords, such as `call`.
        let class = format!("{}_{}", if card.is_reactive { "reactive" } else { "plain" }, card.look.name);
        writeln!(output, r#"  n{index}{open}"{} {}"{close}:::{class}"#, card.look.sign, lines.join("<br>"))?;
        if let Some(parent) = card.parent {
            writeln!(output, "  n{parent} --- n{index}")?;
        }
        classes.insert(class, card);
    }
    for (class, card) in classes {
        let (fill, text) = card.colours();
        writeln!(output, "  classDef {class} fill:{fill},stroke:{},color:{text}", card.look.ink)?;
    }
    Ok(())
}

/// A label is read as HTML, Markdown and more, so only punctuation known to be harmless stays as it is.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if c.is_ascii_punctuation() && !"?!=.,-+/".contains(c) {
            escaped += &format!("#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
