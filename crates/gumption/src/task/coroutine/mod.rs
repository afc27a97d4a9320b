//! Actions written as `async` functions.

mod background;
mod lend;

use alloc::{borrow::Cow, boxed::Box, collections::BTreeMap, sync::Arc, task::Wake};
use core::{
    any::Any,
    fmt,
    future::poll_fn,
    marker::PhantomData,
    pin::Pin,
    sync::atomic::{AtomicBool, Ordering, fence},
    task::{self, Poll, Waker},
    time::Duration,
};

pub use background::Cancellation;
use spin::mutex::SpinMutex;

use gumption_script::value::{FromValue, Value};

use self::lend::{Loan, lend, with_context, with_loan};
use super::{Context, Family, Lent, Memory, Tasks, TickData, Verdict, outcome::nanos};
use crate::{blackboard::Blackboard, status::Status};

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
        background::on_thread(move || work(&cancellation)).await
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

/// One run's account of time.
#[derive(Default)]
struct Timing {
    ticks: u64,
    /// The point in the elapsed time from which the next wait counts.
    used: u64,
    /// The waits that have ended in this tick.
    waits: u32,
    /// The least that any of its awaits can be put off, in this tick.
    sleep: Option<u64>,
    cancellation: Option<Cancellation>,
}

impl Timing {
    fn sleep_at_most(&mut self, span: u64) -> Poll<()> {
        self.sleep = Some(self.sleep.map_or(span, |sleep| sleep.min(span)));
        Poll::Pending
    }
}

impl Drop for Timing {
    fn drop(&mut self) {
        self.cancellation.iter().for_each(Cancellation::trip);
    }
}

/// Coroutines are polled, not woken. This only shows whether one awaits a future that is not ours, and so cannot sleep.
#[derive(Default)]
struct WakeFlag(AtomicBool);

impl WakeFlag {
    /// Whether a future holds the waker, beside the run's own two handles, or has used it in this tick.
    fn is_in_use(self: &Arc<Self>) -> bool {
        let is_held = Arc::strong_count(self) > 2;
        // Another thread may have just woken it and let go. Having seen the second, we must see the first.
        fence(Ordering::Acquire);
        is_held || self.0.load(Ordering::Acquire)
    }
}

impl Wake for WakeFlag {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.0.store(true, Ordering::Release);
    }
}

struct Run<O> {
    /// First, so that background work is cancelled before the locals that might wait for it are dropped.
    timing: Timing,
    /// Made in the first poll, so that the code that makes it can use its `Co`.
    future: Option<Pin<Box<dyn Future<Output = O> + Send>>>,
    wake_flag: Arc<WakeFlag>,
    waker: Waker,
}

type Remembered = BTreeMap<Cow<'static, str>, Value>;

/// The state of an action that is a coroutine.
#[derive(Default)]
pub struct Coroutine {
    /// A [`Run`] in a mutex, which is never locked: it only makes the future `Sync`.
    run: Option<Box<dyn Any + Send + Sync>>,
    pub(crate) remembered: Remembered,
}

/// Calls its second argument while the context is lent.
type Lender<'a> = &'a mut dyn FnMut(Loan<'_, '_>, &mut dyn FnMut());

/// Resumes a coroutine if it is running, which takes none of its settings.
pub(crate) type Resume = fn(&mut TickData, &mut Memory<'_>, Lender<'_>) -> Option<Status>;

pub(super) fn go_on<F: Family + ?Sized>(
    resume: Resume,
    context: &mut Lent<'_, '_, '_, F>,
    tick_data: &mut TickData,
    memory: &mut Memory<'_>,
) -> Option<Status> {
    resume(tick_data, memory, &mut |loan, poll| lend::<F, _>(context, loan, poll))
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

    pub(super) fn resume_if_running<O: Verdict + 'static>(
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
        lender: Lender<'_>,
    ) -> Option<Status> {
        let is_running = memory.with_state(|this: &mut Self| this.run.is_some());
        is_running.then(|| {
            Self::poll::<O>(tick_data, memory, lender, || unreachable!("a coroutine that is running has started"))
        })
    }

    fn poll<O: Verdict + 'static>(
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
        lender: Lender<'_>,
        start: impl FnOnce() -> Pin<Box<dyn Future<Output = O> + Send>>,
    ) -> Status {
        let (mut start, mut finished) = (Some(start), None);
        let running = memory.act(tick_data, |tick, this: &mut Self| {
            // Out of its place while it is polled, so that one that panics is dropped and never polled again.
            let mut boxed = this.run.take().unwrap_or_else(|| {
                let wake_flag = Arc::<WakeFlag>::default();
                let waker = Arc::clone(&wake_flag).into();
                Box::new(SpinMutex::<Run<O>>::new(Run { timing: Timing::default(), future: None, wake_flag, waker }))
            });
            let run = boxed.downcast_mut::<SpinMutex<Run<O>>>().expect("a run goes on in the task that started it");
            let Run { timing, future, wake_flag, waker } = run.get_mut();
            timing.ticks += 1;
            // After the first tick, the time belongs to the `await` that it passed in.
            timing.used = if tick.is_first() { 0 } else { tick.tick_data.elapsed };
            (timing.waits, timing.sleep) = (0, None);
            wake_flag.0.store(false, Ordering::Relaxed);
            lender(Loan { tick, timing, remembered: &mut this.remembered }, &mut || {
                // Made here, since what makes it may use its `Co` already.
                *future = future.take().or_else(|| start.take().map(|start| start()));
                if let Some(Poll::Ready(outcome)) =
                    future.as_mut().map(|future| future.as_mut().poll(&mut task::Context::from_waker(waker)))
                {
                    finished = Some(outcome);
                }
            });
            if finished.is_none() {
                tick.tick_data.sleep = timing.sleep.filter(|_| !wake_flag.is_in_use()).unwrap_or(0);
                this.run = Some(boxed);
            }
            Status::Running
        });
        finished.map_or(running, |outcome| outcome.into_status(memory))
    }
}

/// A future cannot be copied.
impl Clone for Coroutine {
    fn clone(&self) -> Self {
        Self { run: None, remembered: self.remembered.clone() }
    }
}
