//! Turns bytes into text, however an editor saved them.

use alloc::{format, string::String, sync::Arc};

use gumption_script::diagnostic::{Diagnostic, Source};

use crate::limits;

#[cfg(all(feature = "std", feature = "json"))]
pub(crate) fn read_file(path: &std::path::Path) -> Result<Arc<Source>, Diagnostic> {
    decode(&path.to_string_lossy(), &read_bytes(path)?)
}

#[cfg(feature = "std")]
pub(super) fn read_bytes(path: &std::path::Path) -> Result<alloc::vec::Vec<u8>, Diagnostic> {
    use std::io::Read;

    let mut bytes = alloc::vec::Vec::new();
    // One byte past the limit is enough to refuse a file, even an endless one.
    std::fs::File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| unreadable(path, &cause))?;
    Ok(bytes)
}

#[cfg(feature = "std")]
pub(super) fn unreadable(path: &std::path::Path, cause: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read {}: {cause}", path.display()))
}

pub(super) fn check_size(name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(Diagnostic::error(format!(
            "{name} is larger than the file size limit of {} MB",
            limits::FILE_BYTES >> 20
        )));
    }
    Ok(())
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end in `\n`.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Source>, Diagnostic> {
    check_size(name, bytes)?;
    let (encoding, decoded) = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => ("UTF-16", utf16(bytes, u16::from_le_bytes)),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => ("UTF-16", utf16(bytes, u16::from_be_bytes)),
        _ => ("UTF-8", utf8(bytes)),
    };
    let source = |text: String| Source::new(name, tidy(text));
    decoded.map(source).map_err(|readable| {
        let source = source(readable + "\u{fffd}");
        let bad = source.span_of(&source.text[source.text.len() - '\u{fffd}'.len_utf8()..]);
        Diagnostic::error(format!("this is not {encoding} text"))
            .at(source.position(bad))
            .with_help("save the file as UTF-8")
    })
}

/// The text, or as much of it as could be read.
fn utf8(bytes: &[u8]) -> Result<String, String> {
    match core::str::from_utf8(bytes) {
        Ok(text) => Ok(text.into()),
        Err(error) => Err(String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into()),
    }
}

/// The text, or as much of it as could be read.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok(c) => text.push(c),
            Err(_) => return Err(text),
        }
    }
    if rest.is_empty() { Ok(text) } else { Err(text) }
}

fn tidy(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
