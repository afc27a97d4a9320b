//! What a coroutine can ask of the game, and await.

use alloc::boxed::Box;
use core::{fmt, future::poll_fn, marker::PhantomData, task::Poll, time::Duration};

use gumption_nodes::Status;
use gumption_script::value::{FromValue, Value};

use super::{
    coroutine::{Cancellation, Coroutine, Loan, lend, on_thread, with_context, with_loan},
    outcome::{Verdict, nanos},
    tasks::{Context, Tasks},
    tick::{Memory, TickData},
};
use crate::blackboard::Blackboard;

/// Waits that may end in one tick. The next is put off, so that a loop of tiny waits cannot hang a frame.
const MOST_WAITS: u32 = 64;

/// A coroutine's way to the game and to game time.
///
/// A coroutine is an action that runs until its next `await` on each tick. It may await any future,
/// from any runtime or none. When it is aborted, its abort handler runs and then it is dropped.
/// A running coroutine cannot be copied or saved. After a load, and in a clone of its agent, it is aborted and starts
/// again with what it has [remembered](Self::remember).
///
/// ```
/// use gumption::{Behavior, Co, Status, Tree};
/// use std::time::Duration;
///
/// struct Door<'a> { open: &'a mut bool, blocked: bool }
///
/// #[gumption::tasks]
/// impl Door<'_> {
///     async fn let_through(co: Co<Self>, pause: Duration) {
///         co.with(|door| *door.open = true);
///         co.wait(pause).await;
///         co.until(|door| !door.blocked).await;
///         co.with(|door| *door.open = false);
///     }
/// }
///
/// let mut agent = Behavior::<Door>::new(&Tree::parse("tree door\n  let_through pause=1s")?)?.spawn();
/// let (dt, mut open) = (Duration::from_secs(2), false);
/// assert_eq!(agent.tick(dt, &mut Door { open: &mut open, blocked: true }), Status::Running);
/// assert!(open);
/// assert_eq!(agent.tick(dt, &mut Door { open: &mut open, blocked: false }), Status::Success);
/// assert!(!open);
/// # Ok::<(), gumption::Error>(())
/// ```
///
/// # Panics
/// Its methods work only in the coroutine's own code. They panic on another thread, in a `Drop`, or inside [`with`](Self::with).
pub struct Co<T: Tasks>(PhantomData<fn() -> T>);

impl<T: Tasks> Co<T> {
    /// Calls `user` with this tick's context.
    #[track_caller]
    pub fn with<R>(self, user: impl FnOnce(&mut Context<'_, '_, '_, T>) -> R) -> R {
        with_context::<T::Family, R>(user)
    }

    /// Calls `user` with the agent's blackboard.
    #[track_caller]
    pub fn blackboard<R>(self, user: impl FnOnce(&mut Blackboard<'_>) -> R) -> R {
        with_loan(|loan| user(&mut loan.tick.blackboard()))
    }

    /// Keeps a value for the rest of this run, also through a save or a copy, in which the coroutine starts again.
    #[track_caller]
    pub fn remember(self, name: &'static str, value: impl Into<Value>) {
        let value = value.into();
        with_loan(|loan| loan.remembered.insert(name.into(), value));
    }

    /// What this run has [remembered](Self::remember) under a name, if that is a `V`.
    #[track_caller]
    pub fn recall<V: FromValue>(self, name: &str) -> Option<V> {
        with_loan(|loan| loan.remembered.get(name).cloned())?.get()
    }

    /// The time handed to the action in this tick.
    #[track_caller]
    pub fn dt(self) -> Duration {
        with_loan(|loan| loan.tick.dt())
    }

    /// All the time handed to the action since it started.
    #[track_caller]
    pub fn elapsed(self) -> Duration {
        with_loan(|loan| loan.tick.elapsed())
    }

    /// As [`Tick::was_paused`](crate::Tick::was_paused).
    #[track_caller]
    pub fn was_paused(self) -> bool {
        with_loan(|loan| loan.tick.was_paused())
    }

    /// As [`Tick::request_reset`](crate::Tick::request_reset), at the next `await`.
    #[track_caller]
    pub fn request_reset(self) {
        with_loan(|loan| loan.tick.request_reset());
    }

    /// Waits for the next tick.
    pub async fn next_tick(self) {
        pause(0).await;
    }

    /// Sleeps until the game wakes or signals the agent, or another future awaited beside this one needs a tick.
    pub async fn woken(self) {
        pause(u64::MAX).await;
    }

    /// Sleeps for a span of game time.
    ///
    /// As with the `wait` node, time left over goes to the next wait. Any other `await` leaves none.
    pub async fn wait(self, span: Duration) {
        let deadline = with_loan(|loan| loan.timing.used.saturating_add(nanos(span)));
        poll_fn(|_| {
            with_loan(|Loan { tick, timing, .. }| {
                let left = deadline.saturating_sub(tick.tick_data.elapsed);
                if left > 0 || timing.waits == MOST_WAITS {
                    return timing.sleep_at_most(left);
                }
                // One that was put off ends at the tick's start, so that no backlog builds up.
                let earliest = if timing.waits == 0 { tick.tick_data.elapsed - tick.tick_data.dt } else { timing.used };
                (timing.used, timing.waits) = (deadline.max(earliest), timing.waits + 1);
                Poll::Ready(())
            })
        })
        .await;
    }

    /// Asks `condition` now and on each later tick, until it is true.
    pub async fn until(self, mut condition: impl FnMut(&mut Context<'_, '_, '_, T>) -> bool) {
        while !self.with(&mut condition) {
            self.next_tick().await;
        }
    }

    /// A token that is tripped when this run ends, for work that goes on elsewhere.
    #[track_caller]
    pub fn cancellation(self) -> Cancellation {
        with_loan(|loan| loan.timing.cancellation.get_or_insert_default().clone())
    }

    /// Runs `work` on a thread of its own, and waits for it. The error is a reason, for `?`.
    pub async fn thread<R: Send + 'static>(
        self,
        work: impl FnOnce(&Cancellation) -> R + Send + 'static,
    ) -> Result<R, &'static str> {
        let cancellation = self.cancellation();
        on_thread(move || work(&cancellation)).await
    }
}

/// Ends at the coroutine's next tick, which may be put off this long.
async fn pause(sleep: u64) {
    let begun = with_loan(|loan| loan.timing.ticks);
    poll_fn(|_| {
        with_loan(
            |Loan { timing, .. }| if timing.ticks == begun { timing.sleep_at_most(sleep) } else { Poll::Ready(()) },
        )
    })
    .await;
}

impl<T: Tasks> Clone for Co<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Tasks> Copy for Co<T> {}

impl<T: Tasks> fmt::Debug for Co<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Co")
    }
}

impl Coroutine {
    /// Runs the coroutine up to its next `await`, starting it if need be.
    pub fn resume<T: Tasks, R: Future<Output: Verdict + 'static> + Send + 'static>(
        context: &mut Context<'_, '_, '_, T>,
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
        start: impl FnOnce(Co<T>) -> R,
    ) -> Status {
        Self::poll(tick_data, memory, &mut |loan, poll| lend::<T::Family, _>(context, loan, poll), || {
            Box::pin(start(Co(PhantomData)))
        })
    }
}
