//! Turns bytes into text and back into the same bytes.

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
    /// Tells the encodings apart as the engine does, but leaves line ends as they are.
    pub(crate) fn decode(bytes: &[u8]) -> Option<(String, Self)> {
        let utf16 = |unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
            (pairs, []) => char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect(),
            _ => None,
        };
        let (units, text): (_, String) = match bytes {
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => (Units::Utf16Little, utf16(u16::from_le_bytes)?),
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => (Units::Utf16Big, utf16(u16::from_be_bytes)?),
            _ => (Units::Utf8, str::from_utf8(bytes).ok()?.into()),
        };
        let unmarked = text.strip_prefix(MARK);
        Some((unmarked.unwrap_or(&text).into(), Self { units, has_mark: unmarked.is_some() }))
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
