//! SVG with plain attributes and no style sheet, so that every viewer shows the same.

use std::{
    fmt::{self, Display, Write as _},
    io::{self, Write},
};

use gumption_picture::{COLUMN_GAP, Card, Part, Picture, Role, Shape};

use super::scene::{self, BEND, ENTRY, GUTTER, LABEL_GAP, LINE, PADDING, Rect, START, Scene};

/// Fixed-width, so that text can be measured without the font.
const FONTS: &str = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const MARGIN: usize = 24;

/// Each state shares an ink and a tint with the arrows to it, so that the eye can follow them where they cross.
const STATE_COLOURS: [(&str, &str); 6] = [
    ("#9a3412", "#ffedd5"),
    ("#1d4ed8", "#dbeafe"),
    ("#0f766e", "#ccfbf1"),
    ("#a21caf", "#fae8ff"),
    ("#4d7c0f", "#ecfccb"),
    ("#be123c", "#ffe4e6"),
];
const ANY_STATE_COLOURS: (&str, &str) = ("#475569", "#f1f5f9");

pub(super) fn write(picture: &Picture, output: &mut impl Write) -> io::Result<()> {
    let (Picture { cards, roles, .. }, scene) = (picture, Scene::of(picture));
    let width = scene.boxes.iter().map(|own| own.right()).max().unwrap_or(0) + 2 * MARGIN;
    let height = scene.boxes.iter().map(|own| own.top + own.height).max().unwrap_or(0) + 2 * MARGIN;

    write!(output, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    writeln!(output, r#"viewBox="0 0 {width} {height}" font-family="{FONTS}">"#)?;
    writeln!(output, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    writeln!(output, r#"<g transform="translate({MARGIN} {MARGIN})">"#)?;
    let colours = state_colours(picture);
    for index in (0..cards.len()).filter(|&index| roles[index] != Role::Node) {
        write_frame(output, &cards[index], roles[index], scene.boxes[index], colours[index])?;
        write_arrows(output, picture, &scene, index, &colours)?;
    }
    writeln!(output, r##"<g fill="none" stroke="#b4bfce" stroke-width="2">"##)?;
    for (index, card) in cards.iter().enumerate() {
        if let Some(parent) = card.parent.filter(|_| picture.is_linked(index)) {
            write_line(output, scene.boxes[parent], scene.boxes[index])?;
        }
    }
    writeln!(output, "</g>")?;
    for index in (0..cards.len()).filter(|&index| roles[index] == Role::Node) {
        write_card(output, &cards[index], scene.boxes[index])?;
    }
    writeln!(output, "</g>\n</svg>")
}

/// For each card that is a state.
fn state_colours(picture: &Picture) -> Vec<(&'static str, &'static str)> {
    let mut states_so_far = vec![0; picture.cards.len()];
    let colours = |(card, role): (&Card, &Role)| match (card.parent, role) {
        (Some(chart), Role::State { .. }) => {
            states_so_far[chart] += 1;
            STATE_COLOURS[(states_so_far[chart] - 1) % STATE_COLOURS.len()]
        }
        _ => ANY_STATE_COLOURS,
    };
    picture.cards.iter().zip(&picture.roles).map(colours).collect()
}

fn font_style(part: Part) -> &'static str {
    match part {
        Part::Head => r#" font-weight="bold""#,
        Part::Settings | Part::Key => "",
        Part::Caption => r#" font-style="italic""#,
    }
}

/// Siblings share a trunk, halfway through the gap before their column.
fn write_line(output: &mut impl Write, parent: Rect, child: Rect) -> io::Result<()> {
    let (x, y, left, middle) = (parent.right(), parent.middle(), child.left, child.middle());
    let (trunk, bend) = (left - COLUMN_GAP / 2, y.abs_diff(middle).min(BEND));
    let turn = if middle < y { middle + bend } else { middle - bend };
    writeln!(output, r#"<path d="M{x} {y}H{trunk}V{turn}Q{trunk} {middle} {} {middle}H{left}"/>"#, trunk + bend)
}

/// A chart or a state, without what is in it.
fn write_frame(
    output: &mut impl Write,
    card: &Card,
    role: Role,
    own: Rect,
    (ink, tint): (&str, &str),
) -> io::Result<()> {
    let (Rect { left, top, width, height }, heading) = (own, scene::measure(card).height);
    let (fill, stroke) = if role == Role::Chart { ("#f8fafc", "#94a3b8") } else { ("white", ink) };
    let dashes = if role == Role::AnyState { r#" stroke-dasharray="5 4""# } else { "" };
    writeln!(output, r#"<g transform="translate({left} {top})" fill="{ink}">"#)?;
    let outline = format!(r#"rect width="{width}" height="{height}" rx="{BEND}""#);
    writeln!(output, r#"<{outline} fill="{fill}" stroke="{stroke}" stroke-width="1.5"{dashes}/>"#)?;
    if role != Role::Chart {
        writeln!(output, r#"<rect x="2" y="2" width="{}" height="{}" rx="6" fill="{tint}"/>"#, width - 4, heading - 4)?;
    }
    if role == (Role::State { is_first: true }) {
        let dot = START - 11;
        writeln!(output, r#"<circle cx="-{dot}" cy="{ENTRY}" r="5"/>"#)?;
        writeln!(output, r#"<path d="M-{dot} {ENTRY}H-6" stroke="{ink}" stroke-width="1.5"/>"#)?;
        writeln!(output, r#"<path d="M-1 {ENTRY}l-9 -4.5v9z"/>"#)?;
    }
    write_text(output, card)
}

/// Those that start at a state.
fn write_arrows(
    output: &mut impl Write,
    picture: &Picture,
    scene: &Scene,
    state: usize,
    colours: &[(&str, &str)],
) -> io::Result<()> {
    let (arrows, x) = (&picture.arrows[state], scene.boxes[state].right());
    for (arrow, exit) in arrows.iter().zip(scene::exits(arrows)) {
        let (from, to) = (scene.boxes[state].top + exit, scene.boxes[arrow.to].top + ENTRY);
        let (track, (ink, _)) = (x + scene.tracks[arrow.to], colours[arrow.to]);
        let [first, second] = if to < from { [from - BEND, to + BEND] } else { [from + BEND, to - BEND] };
        let (before, end, width) = (track - BEND, x + BEND, if arrow.is_urgent { 3.0 } else { 1.5 });
        let path =
            format!("M{x} {from}H{before}Q{track} {from} {track} {first}V{second}Q{track} {to} {before} {to}H{end}");
        writeln!(output, r#"<g fill="{ink}" font-size="{}">"#, Part::Settings.font_size())?;
        writeln!(output, r#"<path d="{path}" fill="none" stroke="{ink}" stroke-width="{width}"/>"#)?;
        writeln!(output, r#"<path d="M{} {to}l10 -5v10z"/>"#, x + 1)?;
        let top = from - arrow.lines().count() * LINE;
        for (row, line) in arrow.lines().enumerate() {
            writeln!(output, r#"<text x="{}" y="{}">{}</text>"#, x + LABEL_GAP, top + row * LINE + 11, escaped(line))?;
        }
        writeln!(output, "</g>")?;
    }
    Ok(())
}

fn write_card(output: &mut impl Write, card: &Card, Rect { left, top, width, height }: Rect) -> io::Result<()> {
    let (half, (fill, text)) = (height / 2, card.colours());
    writeln!(output, r#"<g transform="translate({left} {top})" fill="{text}">"#)?;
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
    write_text(output, card)
}

/// The last part of a card's group.
fn write_text(output: &mut impl Write, card: &Card) -> io::Result<()> {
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
