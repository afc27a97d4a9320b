//! Reads the editor's messages.
//!
//! `lsp-server`'s own reader gives up for good on half of a surrogate pair, which an editor's buffer can hold.

use std::{
    io::{self, BufRead, Read},
    sync::mpsc::{self, Receiver},
    thread,
};

use lsp_server::Message;

/// A message, or why one could not be understood.
pub(crate) type Incoming = Result<Message, serde_json::Error>;

/// Reads on a thread of its own, until the input ends or fails.
pub(crate) fn receive(mut input: impl BufRead + Send + 'static) -> Receiver<io::Result<Incoming>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        while let Some(body) = read_body(&mut input).transpose() {
            let has_failed = body.is_err();
            if sender.send(body.map(parse)).is_err() || has_failed {
                break;
            }
        }
    });
    receiver
}

fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    for header in input.by_ref().lines() {
        match header?.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None => {
                let mut body = Vec::new();
                input
                    .take(length.ok_or_else(|| io::Error::other("a message has no `Content-Length`"))?)
                    .read_to_end(&mut body)?;
                return Ok(Some(body));
            }
        }
    }
    Ok(None)
}

fn parse(mut body: Vec<u8>) -> Incoming {
    serde_json::from_slice(&body).or_else(|_| {
        replace_lone_surrogates(&mut body);
        serde_json::from_str(&String::from_utf8_lossy(&body))
    })
}

/// U+FFFD is one UTF-16 unit too, so the editor's positions still hold.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < json.len() {
        at += match unit(json, at) {
            Some(0xd800..0xdc00) if matches!(unit(json, at + 6), Some(0xdc00..0xe000)) => 12,
            Some(0xd800..0xe000) => {
                json[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ if json[at] == b'\\' => 2,
            _ => 1,
        };
    }
}
