//! The colours that all games share.

use ratatui::{
    style::{Color, Stylize},
    text::Span,
};

pub(crate) const NIGHT: Color = Color::from_u32(0x14171f);
pub(crate) const GLOW: Color = Color::from_u32(0x263042);
pub(crate) const FRAME: Color = Color::from_u32(0x414a5e);
pub(crate) const FAINT: Color = Color::from_u32(0x7f899f);
pub(crate) const TEXT: Color = Color::from_u32(0xc8cfdd);
pub(crate) const WHITE: Color = Color::from_u32(0xffffff);
pub(crate) const RED: Color = Color::from_u32(0xff6b6b);
pub(crate) const ORANGE: Color = Color::from_u32(0xffa657);
pub(crate) const GOLD: Color = Color::from_u32(0xffd866);
pub(crate) const GREEN: Color = Color::from_u32(0x8bdc7a);
pub(crate) const CYAN: Color = Color::from_u32(0x6fd8e8);
pub(crate) const BLUE: Color = Color::from_u32(0x7aa7ff);
pub(crate) const VIOLET: Color = Color::from_u32(0xcf9bff);

/// `base` with a share of `tint` in it, from 0 to 1.
pub(crate) fn mix(base: Color, tint: Color, share: f32) -> Color {
    let (Color::Rgb(r, g, b), Color::Rgb(to_r, to_g, to_b)) = (base, tint) else { return base };
    let blend = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * share) as u8;
    Color::Rgb(blend(r, to_r), blend(g, to_g), blend(b, to_b))
}

/// A bar of `width` cells, filled to a share from 0 to 1. Any share above zero shows.
pub(crate) fn gauge(share: f64, width: usize, colour: Color) -> [Span<'static>; 2] {
    let full = ((share * width as f64).round() as usize).clamp(usize::from(share > 0.0), width);
    ["━".repeat(full).fg(colour), "─".repeat(width - full).fg(FRAME)]
}
