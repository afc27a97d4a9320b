//! As much HTTP as one page on the same machine needs: one request a connection, with limits.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpStream},
    time::Duration,
};

use crate::{
    error::{Error, Result, Status},
    folder,
};

const MOST_HEAD_BYTES: usize = 32 << 10;
/// Room for the largest file with its escapes.
const MOST_BODY_BYTES: usize = 2 * folder::MOST_BYTES;
const PATIENCE: Duration = Duration::from_secs(30);

/// The page may load and call only its own server, and no other page may embed it or its parts.
const POLICY: &str = "Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\nReferrer-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\nConnection: close";

/// A request whose body is still to be read, so that a stranger's never is.
pub(super) struct Request {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    start_of_body: Vec<u8>,
}

pub(super) struct Response {
    pub status: Status,
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

impl Request {
    /// `None` if nothing was asked: browsers open connections ahead of need.
    pub(super) fn read(mut stream: &TcpStream) -> Result<Option<Self>> {
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE))).map_err(malformed)?;
        let (mut buffer, mut filled) = (vec![0; MOST_HEAD_BYTES], 0);
        while filled < buffer.len() {
            let Ok(count @ 1..) = stream.read(&mut buffer[filled..]) else { return Ok(None) };
            filled += count;
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut head = httparse::Request::new(&mut headers);
            if let httparse::Status::Complete(length) = head.parse(&buffer[..filled]).map_err(malformed)? {
                let text = |header: &httparse::Header<'_>| {
                    (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into())
                };
                return Ok(Some(Self {
                    method: head.method.unwrap_or_default().into(),
                    path: head.path.and_then(|target| target.split('?').next()).unwrap_or_default().into(),
                    headers: head.headers.iter().map(text).collect(),
                    start_of_body: buffer[length..filled].into(),
                }));
            }
        }
        Err(Status::TooLarge.because("the request's headers are too large"))
    }

    pub(super) fn headers(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn body(&self, stream: &TcpStream) -> Result<Vec<u8>> {
        let length = self.headers("content-length").next().and_then(|length| length.parse::<u64>().ok());
        let length = length.ok_or_else(|| malformed("it has no length"))?;
        if length > MOST_BODY_BYTES as u64 {
            return Err(Status::TooLarge.because(format!("the request is larger than {} MB", MOST_BODY_BYTES >> 20)));
        }
        let mut body = Vec::new();
        Read::chain(&self.start_of_body[..], stream).take(length).read_to_end(&mut body).map_err(malformed)?;
        if body.len() as u64 == length { Ok(body) } else { Err(malformed("it ends early")) }
    }
}

impl Response {
    pub(super) fn send(&self, mut stream: &TcpStream) -> io::Result<()> {
        let Self { status, media_type, body } = self;
        let head = format!(
            "HTTP/1.1 {} {status:?}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {}\r\n{POLICY}\r\n\r\n",
            *status as u16,
            body.len()
        );
        stream.write_all(&[head.as_bytes(), body].concat())?;
        // Closing over unread bytes resets the connection, which can lose the answer.
        stream.shutdown(Shutdown::Write)?;
        io::copy(&mut stream.take(2 * MOST_BODY_BYTES as u64), &mut io::sink()).map(drop)
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Self {
        Self { status: error.status, media_type: "text/plain", body: error.to_string().into() }
    }
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Status::BadRequest.because(format!("bad request: {cause}"))
}
