//! A client's connection. Until the client has shown the token, it gives up its place when others need one.

use std::{
    cell::{OnceCell, RefCell},
    io::{self, ErrorKind, Read},
    net::TcpStream,
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

const PATIENCE: Duration = Duration::from_secs(30);

/// While there are more unknown clients than this, each has only `SHORT_PATIENCE` to show the token.
const MOST_UNKNOWN: usize = 32;
const SHORT_PATIENCE: Duration = Duration::from_millis(100);

/// How often a read for an unknown client looks up. On Windows, no other thread could end that read.
const CHECK_INTERVAL: Duration = Duration::from_millis(25);

/// Counts a server's unknown clients: each holds a `Weak` of it.
#[derive(Default)]
pub(crate) struct Unknown(Arc<()>);

pub(crate) struct Connection {
    pub stream: TcpStream,
    /// `None` once it is admitted.
    unknown: RefCell<Option<Weak<()>>>,
    /// The end of the first read, so that a request that was sent at once is read however busy the machine is.
    since: OnceCell<Instant>,
}

impl Connection {
    pub(crate) fn new(stream: TcpStream, unknown: &Unknown) -> io::Result<Self> {
        stream.set_read_timeout(Some(CHECK_INTERVAL)).and(stream.set_write_timeout(Some(PATIENCE)))?;
        Ok(Self { stream, unknown: Some(Arc::downgrade(&unknown.0)).into(), since: OnceCell::new() })
    }

    pub(crate) fn admit(&self) -> io::Result<()> {
        self.unknown.take();
        self.stream.set_read_timeout(Some(PATIENCE))
    }
}

impl Read for &Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(unknown) = &*self.unknown.borrow() else { return (&self.stream).read(buffer) };
        loop {
            let patience = if unknown.weak_count() > MOST_UNKNOWN { SHORT_PATIENCE } else { PATIENCE };
            if self.since.get().is_some_and(|since| since.elapsed() > patience) {
                return Err(ErrorKind::TimedOut.into());
            }
            let result = (&self.stream).read(buffer);
            self.since.get_or_init(Instant::now);
            if !result.as_ref().is_err_and(|error| matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut))
            {
                return result;
            }
        }
    }
}
