//! A Mermaid diagram, within the limits that Mermaid has by default. A diagram cannot raise them itself.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use gumption_picture::{Arrow, Card, Picture, Role, Shape};

use super::nesting::{Visit, visits};
use crate::show::terminal;

/// Only a flowchart has this limit.
const MOST_EDGES: usize = 500;
const MOST_CHARACTERS: usize = 50_000;

pub(super) fn write(picture: &Picture, output: &mut impl Write) -> io::Result<()> {
    let length = |text: &str| text.encode_utf16().count();
    let has_edge = |&index: &usize| picture.is_linked(index) || picture.roles[index] == Role::State { is_first: true };
    let edges = (0..picture.cards.len()).filter(has_edge).count() + picture.arrows.iter().flatten().count();
    let flowchart = (edges <= MOST_EDGES).then(|| flowchart(picture)).filter(|text| length(text) <= MOST_CHARACTERS);
    let text = flowchart.unwrap_or_else(|| state_diagram(picture));
    if length(&text) > MOST_CHARACTERS {
        terminal::tell(format_args!(
            "warning: the diagram has {} characters, and Mermaid shows {MOST_CHARACTERS} unless its `maxTextSize` is \
             raised; `--to svg` has no limit\n",
            length(&text)
        ));
    }
    output.write_all(text.as_bytes())
}

fn flowchart(picture: &Picture) -> String {
    let (Picture { cards, roles, arrows }, children) = (picture, picture.children());
    let mut text = String::from("flowchart LR\n");
    for visit in visits(picture) {
        match visit {
            Visit::Card(index) if roles[index] != Role::Node && !children[index].is_empty() => {
                // A subgraph has room for one line.
                let (card, ink) = (&cards[index], cards[index].look.ink);
                let fill = if roles[index] == Role::Chart { "#fffaf5" } else { "#ffffff" };
                text += &format!("  subgraph n{index} [\"{} {}\"]\n", card.look.sign, escaped(&card.text()));
                text += &format!("  direction {}\n", if roles[index] == Role::Chart { "TB" } else { "LR" });
                if roles[index] == Role::Chart {
                    text += &format!("  start{index}((\" \"))\n  style start{index} fill:{ink},stroke:{ink}\n");
                }
                text += &format!("  style n{index} fill:{fill},stroke:{ink},color:{ink}\n");
            }
            Visit::Card(index) => {
                let card = &cards[index];
                let (open, close) = match card.look.shape {
                    _ if roles[index] != Role::Node => ("(", ")"),
                    Shape::Box => ("[", "]"),
                    Shape::Pill => ("([", "])"),
                    Shape::Hexagon => ("{{", "}}"),
                };
                text += &format!("  n{index}{open}\"{}\"{close}:::{}\n", label(card), class(card));
            }
            Visit::End(index) if !children[index].is_empty() => text += "  end\n",
            Visit::End(_) => {}
        }
    }
    // An edge inside a subgraph would draw both of its ends in.
    for (index, card) in cards.iter().enumerate() {
        text.extend(card.parent.and_then(|parent| match roles[index] {
            Role::State { is_first: true } => Some(format!("  start{parent} --> n{index}\n")),
            _ => picture.is_linked(index).then(|| format!("  n{parent} --- n{index}\n")),
        }));
        for arrow in &arrows[index] {
            let shaft = if arrow.is_urgent { "==>" } else { "-->" };
            text += &format!("  n{index} {shaft}|\"{}\"| n{}\n", arrow_label(arrow), arrow.to);
        }
    }
    for (class, members) in classes(cards) {
        text += &format!("  classDef {class} {}\n", style(&cards[members[0]]));
    }
    text
}

/// It has boxes of one shape only and none in another, and is written tightly so that as many fit as can.
fn state_diagram(Picture { cards, roles, arrows }: &Picture) -> String {
    let mut text = String::from("stateDiagram-v2\ndirection LR\n");
    for (index, card) in cards.iter().enumerate() {
        let start = if roles[index] == (Role::State { is_first: true }) { ":start" } else { "" };
        text += &format!("{index}:{}\n", label(card));
        text.extend(card.parent.map(|parent| format!("{parent}-->{index}{start}\n")));
        text.extend(arrows[index].iter().map(|arrow| format!("{index}-->{}:{}\n", arrow.to, arrow_label(arrow))));
    }
    for (class, members) in classes(cards) {
        let list: Vec<_> = members.iter().map(usize::to_string).collect();
        text += &format!("classDef {class} {}\nclass {} {class}\n", style(&cards[members[0]]), list.join(","));
    }
    text
}

/// The prefix keeps it from being one of Mermaid's keywords, such as `call`.
fn class(card: &Card) -> String {
    format!("{}_{}", if card.is_reactive { "reactive" } else { "plain" }, card.look.name)
}

/// The indices of the cards of each class.
fn classes(cards: &[Card]) -> BTreeMap<String, Vec<usize>> {
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    cards.iter().enumerate().for_each(|(index, card)| classes.entry(class(card)).or_default().push(index));
    classes
}

fn style(card: &Card) -> String {
    let (fill, text) = card.colours();
    format!("fill:{fill},stroke:{},color:{text}", card.look.ink)
}

fn label(card: &Card) -> String {
    let lines: Vec<_> = card.lines().map(|(_, line)| escaped(line)).collect();
    format!("{} {}", card.look.sign, lines.join("<br>"))
}

fn arrow_label(arrow: &Arrow) -> String {
    // `1. ` would start a Markdown list.
    arrow.lines().map(|line| escaped(line).replace(". ", "#46; ")).collect::<Vec<_>>().join("<br>")
}

/// A label is read as HTML, Markdown and more, so only punctuation known to be harmless stays as it is.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let is_harmless = match c {
            // Inside a word it marks no emphasis.
            '_' => text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric),
            // Mermaid takes any line with `direction TB` in it for that order, and drops the node.
            _ if c.is_whitespace() => !text[..at].to_ascii_lowercase().ends_with("direction"),
            _ => !c.is_ascii_punctuation() || "?!=.,-+/".contains(c),
        };
        if is_harmless {
            escaped.push(c);
        } else {
            escaped += &format!("#{};", u32::from(c));
        }
    }
    escaped
}
