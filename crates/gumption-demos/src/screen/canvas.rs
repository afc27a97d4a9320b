//! Draws a world in its own units, at a scale that suits the terminal.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Position, Rect},
    style::{Color, Modifier},
    text::Span,
};

use super::palette;
use crate::{
    Point,
    tile::{HEIGHT, WIDTH},
};

/// A cell is twice as tall as it is wide, so each holds two square pixels.
const UPPER_HALF: &str = "▀";

pub(crate) struct Canvas<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    /// The place in the world at the top left corner.
    origin: Point,
    /// Pixels to the unit.
    scale: f32,
}

impl<'a> Canvas<'a> {
    /// Shows all of a world that reaches from zero to `size`, as large as fits.
    pub(crate) fn fitting(size: Point, area: Rect, buffer: &'a mut Buffer) -> Self {
        let pixels = Point::new(area.width.into(), 2.0 * f32::from(area.height));
        let scale = (pixels.x / size.x).min(pixels.y / size.y).max(f32::EPSILON);
        Self { buffer, area, origin: (size - pixels * (1.0 / scale)) * 0.5, scale }
    }

    /// Shows every [`Tile`](crate::tile::Tile), each with the same whole number of pixels if that can be two or more.
    pub(crate) fn of_map(area: Rect, buffer: &'a mut Buffer) -> Self {
        let (width, height) = (u16::from(WIDTH), u16::from(HEIGHT));
        let scale = (area.width / width).min(area.height.saturating_mul(2) / height);
        if scale < 2 {
            return Self::fitting(Point::new(width.into(), height.into()), area, buffer);
        }
        let area = area.centered(Constraint::Length(width * scale), Constraint::Length((height * scale).div_ceil(2)));
        Self { buffer, area, origin: Point::ZERO, scale: scale.into() }
    }

    /// Shows a world of tiles, each two cells wide. If it does not all fit, the part around `focus` is shown.
    pub(crate) fn of_tiles(size: Point, focus: Point, area: Rect, buffer: &'a mut Buffer) -> Self {
        let edge = |world: f32, shown: f32, focus: f32| {
            let hidden = world - shown;
            if hidden > 0.0 { (focus - shown / 2.0).clamp(0.0, hidden) } else { hidden / 2.0 }.round()
        };
        let (columns, rows) = (f32::from(area.width) / 2.0, f32::from(area.height));
        let origin = Point::new(edge(size.x, columns, focus.x), edge(size.y, rows, focus.y));
        Self { buffer, area, origin, scale: 2.0 }
    }

    /// The top left corner of each whole unit that is shown.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = Point> + use<> {
        let count = |pixels: f32| (pixels / self.scale).ceil() as u16;
        let (origin, columns) = (self.origin, count(self.area.width.into()));
        let row = move |y: u16| (0..columns).map(move |x| origin + Point::new(x.into(), y.into()));
        (0..count(2.0 * f32::from(self.area.height))).flat_map(row)
    }

    /// Colours every pixel by the place at its middle.
    pub(crate) fn paint(&mut self, colour_at: impl Fn(Point) -> Color) {
        for position in self.area.positions() {
            let (column, row) = (f32::from(position.x - self.area.x), f32::from(position.y - self.area.y));
            let pixel = |down| self.origin + Point::new(column + 0.5, 2.0 * row + down) * (1.0 / self.scale);
            let (upper, lower) = (colour_at(pixel(0.5)), colour_at(pixel(1.5)));
            self.buffer[position].set_symbol(if upper == lower { " " } else { UPPER_HALF }).set_fg(upper).set_bg(lower);
        }
    }

    /// Writes over the ground, with the middle of the text at `place`.
    pub(crate) fn put(&mut self, place: Point, text: &Span<'_>) {
        let pixel = (place - self.origin) * self.scale;
        let left = i32::from(self.area.x) + pixel.x.floor() as i32 - (text.width() as i32 - 1) / 2;
        let Ok(y) = u16::try_from(i32::from(self.area.y) + (pixel.y / 2.0).floor() as i32) else { return };
        for (x, sign) in (left..).zip(text.content.chars()) {
            let Some(position) = u16::try_from(x).ok().map(|x| Position { x, y }) else { continue };
            if self.area.contains(position) {
                let cell = &mut self.buffer[position];
                if cell.symbol() == UPPER_HALF {
                    cell.bg = palette::mix(cell.bg, cell.fg, 0.5);
                }
                cell.modifier = Modifier::empty();
                cell.set_char(sign).set_style(text.style);
            }
        }
    }

    /// Writes on the row above `place`.
    pub(crate) fn caption(&mut self, place: Point, text: &Span<'_>) {
        self.put(place - Point::new(0.0, 2.0 / self.scale), text);
    }
}
