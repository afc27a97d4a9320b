//! Work that goes on outside the tick, and stops when its action does.

use alloc::{sync::Arc, vec::Vec};
use core::{
    fmt,
    future::poll_fn,
    sync::atomic::{AtomicBool, Ordering},
    task::{Poll, Waker},
};
use std::sync::{Mutex, PoisonError, mpsc};

/// Tells background work that its action has ended, so that its result is no longer wanted.
///
/// It is tripped when the run is aborted or finishes, and when the agent is dropped.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<Token>);

#[derive(Default)]
struct Token {
    tripped: AtomicBool,
    waiting: Mutex<Vec<Waker>>,
}

impl Cancellation {
    /// Whether it has been tripped.
    pub fn is_cancelled(&self) -> bool {
        self.0.tripped.load(Ordering::Acquire)
    }

    /// Waits, on any runtime, until it is tripped.
    pub async fn cancelled(&self) {
        poll_fn(|context| {
            let mut waiting = self.0.waiting.lock().unwrap_or_else(PoisonError::into_inner);
            if self.is_cancelled() {
                return Poll::Ready(());
            }
            if !waiting.iter().any(|waker| waker.will_wake(context.waker())) {
                waiting.push(context.waker().clone());
            }
            Poll::Pending
        })
        .await;
    }

    pub(super) fn trip(&self) {
        self.0.tripped.store(true, Ordering::Release);
        let waiting = core::mem::take(&mut *self.0.waiting.lock().unwrap_or_else(PoisonError::into_inner));
        waiting.into_iter().for_each(Waker::wake);
    }
}

impl fmt::Debug for Cancellation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cancellation").field(&self.is_cancelled()).finish()
    }
}

/// Starts `work` on a thread of its own. Each call has its own channel, so a late result can reach no other run.
pub(in crate::task) fn on_thread<R: Send + 'static>(
    work: impl FnOnce() -> R + Send + 'static,
) -> impl Future<Output = Result<R, &'static str>> + Send {
    let (sender, receiver) = mpsc::sync_channel(1);
    let started = std::thread::Builder::new().spawn(move || _ = sender.send(work())).is_ok();
    poll_fn(move |context| match receiver.try_recv() {
        Ok(result) => Poll::Ready(Ok(result)),
        Err(mpsc::TryRecvError::Disconnected) => {
            Poll::Ready(Err(if started { "its thread panicked" } else { "its thread could not be started" }))
        }
        Err(mpsc::TryRecvError::Empty) => {
            context.waker().wake_by_ref();
            Poll::Pending
        }
    })
}
