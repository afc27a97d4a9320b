//! Sizes and places in pixels.

/// Across, and down.
pub type Point = [i32; 2];

/// Of a box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    /// Across.
    pub width: i32,
    /// Down.
    pub height: i32,
}

/// A box in its place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// Its least `x`.
    pub left: i32,
    /// Its least `y`.
    pub top: i32,
    /// Across.
    pub width: i32,
    /// Down.
    pub height: i32,
}

impl Rect {
    pub(crate) fn at([left, top]: Point, Size { width, height }: Size) -> Self {
        Self { left, top, width, height }
    }

    /// Its greatest `x`.
    pub fn right(self) -> i32 {
        self.left + self.width
    }

    /// Its greatest `y`.
    pub fn bottom(self) -> i32 {
        self.top + self.height
    }

    pub(crate) fn moved(self, [right, down]: Point) -> Self {
        Self { left: self.left + right, top: self.top + down, ..self }
    }
}
