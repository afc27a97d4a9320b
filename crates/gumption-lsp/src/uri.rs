//! Paths as URIs, and back. Editors differ in what they escape, so any spelling is read.

use std::path::{Component, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// `None` unless it is a `file:` URI.
pub(crate) fn to_path(Uri(uri): &Uri) -> Option<PathBuf> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = rest
        .strip_prefix("//localhost")
        .or(rest.strip_prefix("//"))
        .filter(|path| path.starts_with('/'))
        .unwrap_or(rest);
    Some(without_dots(&from_bytes(percent_decode_str(rest).collect())))
}

pub(crate) fn from_path(path: &Path) -> Uri {
    let mut bytes = path.as_os_str().as_encoded_bytes().to_vec();
    bytes.iter_mut().filter(|byte| cfg!(windows) && **byte == b'\\').for_each(|byte| *byte = b'/');
    let start = match bytes[..] {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    Uri(format!("{start}{}", percent_encode(&bytes, ESCAPED)))
}

/// A file name for a text that has none, such as `untitled:Untitled-1`.
pub(crate) fn to_name(Uri(uri): &Uri) -> String {
    percent_encode(uri.as_bytes(), NON_ALPHANUMERIC).to_string()
}

/// The path as the project spells it.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, part| {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
        plain
    })
}

#[cfg(unix)]
fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

/// A drive has a slash before it: `/c:/game`.
#[cfg(not(unix))]
fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    let path = if matches!(bytes[..], [b'/', _, b':', ..]) { &bytes[1..] } else { &bytes };
    String::from_utf8_lossy(path).into_owned().into()
}
