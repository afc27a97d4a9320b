//! SVG with plain attributes and no style sheet, so that every viewer shows the same.

use std::{
    fmt::{self, Display, Write as _},
    io::{self, Write},
};

use gumption_picture::{COLUMN_GAP, Card, Item, Part, Place, Shape};

/// Fixed-width, so that text can be measured without the font.
const FONTS: &str = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const MARGIN: usize = 24;
const LINE: usize = 16;
const PADDING: usize = 6;
/// Left of the text, where the sign stands.
const GUTTER: usize = 28;
/// The radius of a line's bend, and the depth of a hexagon's point.
const BEND: usize = 8;

pub(super) fn write(cards: &[Card], output: &mut impl Write) -> io::Result<()> {
    let items: Vec<_> = cards.iter().map(measure).collect();
    let places = gumption_picture::place(&items);
    let boxes = || items.iter().zip(&places);
    let width = boxes().map(|(item, place)| place.left + item.width).max().unwrap_or(0) + 2 * MARGIN;
    let height = boxes().map(|(item, place)| place.middle + item.height / 2).max().unwrap_or(0) + 2 * MARGIN;

    write!(output, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    writeln!(output, r#"viewBox="0 0 {width} {height}" font-family="{FONTS}">"#)?;
    writeln!(output, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    writeln!(output, r#"<g transform="translate({MARGIN} {MARGIN})">"#)?;
    writeln!(output, r##"<g fill="none" stroke="#b4bfce" stroke-width="2">"##)?;
    for (item, &place) in boxes() {
        if let Some(parent) = item.parent {
            write_line(output, places[parent].left + items[parent].width, places[parent].middle, place)?;
        }
    }
    writeln!(output, "</g>")?;
    for (card, (item, &place)) in cards.iter().zip(boxes()) {
        write_card(output, card, item, place)?;
    }
    writeln!(output, "</g>\n</svg>")
}

fn font_style(part: Part) -> &'static str {
    match part {
        Part::Head => r#" font-weight="bold""#,
        Part::Settings | Part::Key => "",
        Part::Caption => r#" font-style="italic""#,
    }
}

fn measure(card: &Card) -> Item {
    Item {
        parent: card.parent,
        width: GUTTER + card.text_width() + BEND + PADDING,
        height: card.lines().count() * LINE + 2 * PADDING,
    }
}

/// Siblings share a trunk, halfway through the gap before their column.
fn write_line(output: &mut impl Write, x: usize, y: usize, Place { left, middle }: Place) -> io::Result<()> {
    let (trunk, bend) = (left - COLUMN_GAP / 2, y.abs_diff(middle).min(BEND));
    let turn = if middle < y { middle + bend } else { middle - bend };
    writeln!(output, r#"<path d="M{x} {y}H{trunk}V{turn}Q{trunk} {middle} {} {middle}H{left}"/>"#, trunk + bend)
}

fn write_card(output: &mut impl Write, card: &Card, item: &Item, place: Place) -> io::Result<()> {
    let (&Item { width, height, .. }, half, (fill, text)) = (item, item.height / 2, card.colours());
    writeln!(output, r#"<g transform="translate({} {})" fill="{text}">"#, place.left, place.middle - half)?;
    let rectangle = |radius| format!(r#"rect width="{width}" height="{height}" rx="{radius}""#);
    let outline = match card.look.shape {
        Shape::Box => rectangle(4),
        Shape::Pill => rectangle(LINE / 2 + PADDING),
        Shape::Hexagon => {
            format!(r#"path d="M0 {half}L{BEND} 0H{0}L{width} {half}L{0} {height}H{BEND}Z""#, width - BEND)
        }
    };
    let stroke = if card.parent.is_none() { 2 } else { 1 };
    writeln!(output, r#"<{outline} fill="{fill}" stroke="{}" stroke-width="{stroke}"/>"#, card.look.ink)?;
    writeln!(output, r#"<text x="17" y="19" font-size="15" text-anchor="middle">{}</text>"#, card.look.sign)?;
    for (row, (part, line)) in card.lines().enumerate() {
        let (y, size, style) = (PADDING + row * LINE + 12, part.font_size(), font_style(part));
        writeln!(output, r#"<text x="{GUTTER}" y="{y}" font-size="{size}"{style}>{}</text>"#, escaped(line))?;
    }
    writeln!(output, "</g>")
}

fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            c => f.write_char(c),
        })
    })
}
