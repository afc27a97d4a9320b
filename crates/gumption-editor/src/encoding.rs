//! Turns bytes into text and back into the same bytes.

use gumption::__private::decode_text;
use serde::{Deserialize, Serialize};

const MARK: char = '\u{feff}';

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Encoding {
    units: Units,
    has_mark: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum Units {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// Line ends stay as they are.
    pub(crate) fn decode(bytes: &[u8]) -> Option<(String, Self)> {
        let (text, name, is_valid) = decode_text(bytes);
        let units = match name {
            "UTF-16LE" => Units::Utf16Little,
            "UTF-16BE" => Units::Utf16Big,
            _ => Units::Utf8,
        };
        let has_mark = bytes.starts_with(&Self { units, has_mark: true }.encode(""));
        is_valid.then_some((text, Self { units, has_mark }))
    }

    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.has_mark { format!("{MARK}{text}") } else { text.into() };
        match self.units {
            Units::Utf8 => text.into(),
            Units::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
