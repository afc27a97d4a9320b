//! Polls a coroutine once a tick.

use alloc::{boxed::Box, sync::Arc, task::Wake};
use core::{
    any::Any,
    pin::Pin,
    sync::atomic::{AtomicBool, Ordering, fence},
    task::{self, Poll, Waker},
};

use gumption_nodes::Status;
use spin::mutex::SpinMutex;

use super::{
    lend::{Loan, lend},
    timing::{Remembered, Timing},
};
use crate::task::{
    family::{Family, Lent},
    outcome::Verdict,
    tick::{Memory, TickData},
};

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

pub(in crate::task) fn go_on<F: Family + ?Sized>(
    resume: Resume,
    context: &mut Lent<'_, '_, '_, F>,
    tick_data: &mut TickData,
    memory: &mut Memory<'_>,
) -> Option<Status> {
    resume(tick_data, memory, &mut |loan, poll| lend::<F, _>(context, loan, poll))
}

impl Coroutine {
    pub(in crate::task) fn resume_if_running<O: Verdict + 'static>(
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
        lender: Lender<'_>,
    ) -> Option<Status> {
        let is_running = memory.with_state(|this: &mut Self| this.run.is_some());
        is_running.then(|| {
            Self::poll::<O>(tick_data, memory, lender, || unreachable!("a coroutine that is running has started"))
        })
    }

    pub(in crate::task) fn poll<O: Verdict + 'static>(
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
