//! Turns bytes into text, however an editor saved them.

use alloc::{borrow::Cow, format, string::String, sync::Arc};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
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

/// The text in a file's bytes, the name of its encoding, and whether it is valid in that. A byte-order mark is left out.
pub fn decode_text(bytes: &[u8]) -> (Cow<'_, str>, &'static str, bool) {
    // A byte-order mark overrules this. With none, UTF-16 shows by the zero half of its first character.
    let unmarked = match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, encoding, has_errors) = unmarked.decode(bytes);
    (text, encoding.name(), !has_errors)
}

/// Makes every line end in `\n`, and drops the extra byte-order marks that some tools leave.
pub fn normalize_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Source>, Diagnostic> {
    check_size(name, bytes)?;
    let (text, encoding, is_valid) = decode_text(bytes);
    let source = Source::new(name, normalize_text(&text));
    if is_valid {
        return Ok(source);
    }
    let bad = source.text.matches(char::REPLACEMENT_CHARACTER).next().map(|bad| source.position(source.span_of(bad)));
    let encoding = encoding.trim_end_matches(char::is_alphabetic);
    Err(Diagnostic::error(format!("this is not {encoding} text")).at(bad).with_help("save the file as UTF-8"))
}
