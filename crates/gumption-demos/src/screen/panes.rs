//! Where everything goes on the screen.

use ratatui::{
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Span},
    widgets::{Block, BorderType, Padding},
};

use super::palette::{CYAN, FAINT, FRAME};

/// Columns and rows below which the panes would show nothing of use.
pub(super) const SMALLEST: (u16, u16) = (60, 16);

pub(super) struct Panes {
    pub header: Rect,
    pub world: Rect,
    pub log: Rect,
    pub inspector: Rect,
    /// Of the debugger's page. It is empty if there is none.
    pub address: Rect,
    pub footer: Rect,
}

impl Panes {
    /// `None` if the area is too small.
    pub(super) fn of(area: Rect, has_address: bool) -> Option<Self> {
        use Constraint::{Fill, Length};
        let rows = [Length(1), Fill(1), Length(has_address.into()), Length(1)];
        let [header, body, address, footer] = Layout::vertical(rows).areas(area);
        let side = (area.width / 5 * 2).clamp(38, 64).min(area.width / 2);
        let [left, inspector] = Layout::horizontal([Fill(1), Length(side)]).areas(body);
        let [world, log] = Layout::vertical([Fill(1), Length((area.height / 5 + 1).min(10))]).areas(left);
        (area.width >= SMALLEST.0 && area.height >= SMALLEST.1).then_some(Self {
            header,
            world,
            log,
            inspector,
            address,
            footer,
        })
    }
}

pub(super) fn frame(title: Span<'_>) -> Block<'_> {
    let title = Line::from(vec![" ".into(), title, " ".into()]);
    Block::bordered().border_type(BorderType::Rounded).border_style(FRAME).padding(Padding::horizontal(1)).title(title)
}

/// A key and what it does.
pub(super) fn hint<'a>(&(key, effect): &(&'a str, &'a str)) -> [Span<'a>; 2] {
    [format!(" {key} ").fg(CYAN).bold(), format!("{effect} ").fg(FAINT)]
}
