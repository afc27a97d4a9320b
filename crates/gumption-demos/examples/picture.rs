//! Prints the overworld's screen as SVG. It makes the picture in `docs/demos.md`:
//!
//! ```sh
//! cargo run -p gumption-demos --example picture > docs/overworld.svg
//! ```

use std::{
    error::Error,
    io::{self, Write},
    time::Duration,
};

use gumption_demos::{Shell, overworld::Overworld};
use ratatui::{
    buffer::{Buffer, Cell},
    layout::Rect,
    style::Modifier,
    widgets::Widget,
};

const SCREEN: Rect = Rect::new(0, 0, 124, 34);
const SEED: u64 = 7;
const WATCHED: Duration = Duration::from_secs(30);

/// A cell's size in pixels, and the baseline of its text.
const WIDTH: usize = 9;
const HEIGHT: usize = 18;
const BASELINE: usize = 14;

fn main() -> Result<(), Box<dyn Error>> {
    let mut shell = Shell::new(Overworld::new(SEED, 5.try_into()?)?);
    shell.pass(WATCHED, || false);
    let mut buffer = Buffer::empty(SCREEN);
    shell.render(SCREEN, &mut buffer);
    Ok(write_svg(&buffer, &mut io::stdout().lock())?)
}

fn write_svg(buffer: &Buffer, svg: &mut impl Write) -> io::Result<()> {
    let rows = || buffer.content.chunks(SCREEN.width.into()).zip((0..).step_by(HEIGHT));
    let (width, height) = (usize::from(SCREEN.width) * WIDTH, usize::from(SCREEN.height) * HEIGHT);
    writeln!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">"#)?;

    writeln!(svg, r#"<g shape-rendering="crispEdges">"#)?;
    for (row, y) in rows() {
        for (x, cells) in runs(row, |a, b| a.bg == b.bg) {
            let (width, colour) = (cells.len() * WIDTH, cells[0].bg);
            write!(svg, r#"<path d="M{x} {y}h{width}v{HEIGHT}H{x}" fill="{colour}"/>"#)?;
        }
        writeln!(svg)?;
    }

    writeln!(svg, r#"</g><g font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="14.95">"#)?;
    let is_blank = |cell: &Cell| cell.symbol() == " ";
    for (row, y) in rows() {
        // Each word has a place and a length of its own, so that a font of another width keeps to the grid.
        let words = runs(row, |a, b| (a.fg, a.modifier, is_blank(a)) == (b.fg, b.modifier, is_blank(b)));
        for (x, cells) in words.filter(|(_, cells)| !is_blank(&cells[0])) {
            let text = cells.iter().map(Cell::symbol).collect::<String>().replace('&', "&amp;").replace('<', "&lt;");
            let (y, length, colour) = (y + BASELINE, cells.len() * WIDTH, cells[0].fg);
            let weight = if cells[0].modifier.contains(Modifier::BOLD) { r#" font-weight="bold""# } else { "" };
            write!(svg, r#"<text x="{x}" y="{y}" textLength="{length}" fill="{colour}"{weight}>{text}</text>"#)?;
        }
        writeln!(svg)?;
    }
    writeln!(svg, "</g></svg>")
}

/// The stretches of a row in which the cells are alike, each with its left edge.
fn runs(row: &[Cell], are_alike: impl FnMut(&Cell, &Cell) -> bool) -> impl Iterator<Item = (usize, &[Cell])> {
    row.chunk_by(are_alike).scan(0, |x, cells| Some((std::mem::replace(x, *x + cells.len() * WIDTH), cells)))
}
