//! As much HTTP as programs on one machine need: one request a connection, with limits.

use std::{
    fmt,
    io::{self, Read, Write},
    net::Shutdown,
};

use crate::connection::Connection;

const MOST_HEAD_BYTES: usize = 32 << 10;
/// How much of a refused request is read and dropped.
const MOST_UNREAD_BYTES: u64 = 64 << 20;

/// A page may load and call only its own server, and no other page may embed it or its parts.
const POLICY: &str = "Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\nReferrer-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\nConnection: close";

/// The statuses that the servers answer with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are HTTP's")]
pub enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    Conflict = 409,
    TooLarge = 413,
    Unprocessable = 422,
}

/// A request whose body is still to be read, so that a stranger's never is.
pub struct Request<'a> {
    /// `GET` or `POST`, say.
    pub method: String,
    /// Without the query. A server takes its token off the front.
    pub path: String,
    headers: Vec<(String, String)>,
    start_of_body: Vec<u8>,
    connection: &'a Connection,
}

/// An answer, or a refusal.
pub struct Response {
    /// How it went.
    pub status: Status,
    /// What the body is.
    pub media_type: &'static str,
    /// For a refusal, its cause in words.
    pub body: Vec<u8>,
}

impl<'a> Request<'a> {
    /// `None` if nothing was asked: browsers open connections ahead of need.
    pub(crate) fn read(mut connection: &'a Connection) -> Result<Option<Self>, Response> {
        let (mut buffer, mut filled) = (vec![0; MOST_HEAD_BYTES], 0);
        while filled < buffer.len() {
            let Ok(count @ 1..) = connection.read(&mut buffer[filled..]) else { return Ok(None) };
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
                    connection,
                }));
            }
        }
        Err(Response::refusal(Status::TooLarge, "the request's headers are too large"))
    }

    pub(crate) fn headers(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Reads the body, unless it has more than so many megabytes.
    pub fn body(&self, megabytes: usize) -> Result<Vec<u8>, Response> {
        let length = self.headers("content-length").next().and_then(|length| length.parse::<u64>().ok());
        let length = length.ok_or_else(|| malformed("it has no length"))?;
        if length > (megabytes as u64) << 20 {
            return Err(Response::refusal(Status::TooLarge, format!("the request is larger than {megabytes} MB")));
        }
        let mut body = Vec::new();
        Read::chain(&self.start_of_body[..], self.connection).take(length).read_to_end(&mut body).map_err(malformed)?;
        if body.len() as u64 == length { Ok(body) } else { Err(malformed("it ends early")) }
    }
}

impl Response {
    /// Says in words why a request was not carried out.
    pub fn refusal(status: Status, cause: impl Into<String>) -> Self {
        Self { status, media_type: "text/plain; charset=utf-8", body: cause.into().into() }
    }

    pub(crate) fn send(&self, connection: &Connection) -> io::Result<()> {
        let Self { status, media_type, body } = self;
        let head = format!(
            "HTTP/1.1 {} {status:?}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n{POLICY}\r\n\r\n",
            *status as u16,
            body.len()
        );
        (&connection.stream).write_all(&[head.as_bytes(), body].concat())?;
        // Closing over unread bytes resets the connection, which can lose the answer.
        connection.stream.shutdown(Shutdown::Write)?;
        io::copy(&mut connection.take(MOST_UNREAD_BYTES), &mut io::sink()).map(drop)
    }
}

pub(crate) fn malformed(cause: impl fmt::Display) -> Response {
    Response::refusal(Status::BadRequest, format!("bad request: {cause}"))
}
