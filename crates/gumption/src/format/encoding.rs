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

/// The text in a file's bytes as far as it is valid, the name of its encoding, and whether that was all.
pub fn decode_text(bytes: &[u8]) -> (String, &'static str, bool) {
    // With no byte-order mark, UTF-16 shows by the zero half of its first character.
    let (rest, name, unit): (_, _, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, rest @ ..] | rest @ [1..=255, 0, ..] => (rest, "UTF-16LE", u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=255, ..] => (rest, "UTF-16BE", u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            let text = rest.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            return (text.into(), "UTF-8", text.len() == rest.len());
        }
    };
    let text: String = char::decode_utf16(rest.as_chunks().0.iter().copied().map(unit)).map_while(Result::ok).collect();
    let is_whole = 2 * text.encode_utf16().count() == rest.len();
    (text, name, is_whole)
}

/// Makes every line end in `\n`, and drops the extra byte-order marks that some tools leave.
pub fn normalize_text(text: impl Into<String>) -> String {
    let mut text = text.into();
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Source>, Diagnostic> {
    check_size(name, bytes)?;
    let (text, encoding, is_valid) = decode_text(bytes);
    if is_valid {
        return Ok(Source::new(name, normalize_text(text)));
    }
    let readable = normalize_text(text);
    let source = Source::new(name, format!("{readable}\u{fffd}"));
    let bad = source.position(source.span_of(&source.text[readable.len()..]));
    let encoding = encoding.trim_end_matches(char::is_alphabetic);
    Err(Diagnostic::error(format!("this is not {encoding} text")).at(bad).with_help("save the file as UTF-8"))
}
