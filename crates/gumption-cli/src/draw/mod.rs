//! Pictures of trees. Every format draws the same cards, and none recurses.

mod dot;
mod mermaid;
mod svg;
mod text;

use std::{
    io::{self, Write},
    path::Path,
};

use gumption::Tree;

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
        let cards = gumption_picture::cards(tree);
        match self {
            Self::Text => text::write(&cards, output),
            Self::Svg => svg::write(&cards, output),
            Self::Dot => dot::write(&cards, output),
            Self::Mermaid => mermaid::write(&cards, output),
        }
    }
}
