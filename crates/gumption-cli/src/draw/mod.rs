//! Pictures of trees. Every format draws the same cards, and none recurses.

mod dot;
mod mermaid;
mod nesting;
mod scene;
mod svg;
mod text;

use std::{
    io::{self, Write},
    path::Path,
};

use gumption::Tree;
use gumption_picture::Picture;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Svg,
    Dot,
    Mermaid,
}

impl Format {
    /// The format that a file's ending asks for, which is text if it has none.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str()? {
            "" | "txt" => Some(Self::Text),
            "svg" => Some(Self::Svg),
            "dot" | "gv" => Some(Self::Dot),
            "mmd" | "mermaid" => Some(Self::Mermaid),
            _ => None,
        }
    }

    pub(crate) fn draw(self, tree: &Tree, output: &mut impl Write) -> io::Result<()> {
        let picture = Picture::of(tree);
        match self {
            Self::Text => text::write(&picture, output),
            Self::Svg => svg::write(&picture, output),
            Self::Dot => dot::write(&picture, output),
            Self::Mermaid => mermaid::write(&picture, output),
        }
    }
}
