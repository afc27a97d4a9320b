//! Calls the game's functions, and keeps track of those that this thread is inside.

use std::{
    cell::{Cell, RefCell},
    ffi::c_void,
    ptr,
    sync::Arc,
    time::Duration,
};

use gumption::{Call, Plain, Value};
use smallvec::SmallVec;

use crate::{
    api::{
        calls::GumptionCall,
        handles::GumptionAgent,
        results::GumptionResult::*,
        values::{GumptionType, GumptionValue, gumption_float},
    },
    arguments::UserData,
    failure::{Failure, Result},
    lending::c_text,
};

pub(crate) type Game = Plain<Host>;

/// The context of every C task.
pub(crate) struct Host {
    pub agent: GumptionAgent,
    pub agent_data: UserData,
    context: *mut c_void,
    /// The first answer that a callback must not give. A task cannot stop a tick, so this waits for its end.
    mistake: Option<Failure>,
}

impl Host {
    pub(crate) fn new(agent: GumptionAgent, agent_data: UserData, context: *mut c_void) -> Self {
        Self { agent, agent_data, context, mistake: None }
    }

    /// The answer, unless it was a bad one.
    #[inline]
    pub(crate) fn accept<T>(&mut self, call: &Call<'_>, answer: Result<T>) -> Option<T> {
        let blame = |failure: Failure| {
            let why = format_args!("the task at {} gave a bad answer: {}", call.place(), failure.message());
            self.mistake.get_or_insert_with(|| GUMPTION_ERROR_BAD_ANSWER.because(why));
        };
        answer.map_err(blame).ok()
    }

    pub(crate) fn finish(self) -> Result {
        self.mistake.map_or(Ok(()), Err)
    }
}

/// What is the same in every call of a task.
#[derive(Clone)]
pub(crate) struct Task {
    pub user_data: UserData,
    pub setting_count: usize,
    /// The index and the declared type of each output that has one.
    pub outputs: Arc<[(usize, GumptionType)]>,
    pub state_size: usize,
    pub may_sleep: bool,
    pub gives_reasons: bool,
    pub may_draw: bool,
    pub may_fault: bool,
}

/// What a callback has said besides its result.
#[derive(Default)]
pub(crate) struct CallbackReport {
    pub sleep: Cell<Duration>,
    pub reason: Cell<Option<String>>,
}

/// A call of the game's function that has not returned.
pub(crate) struct Callback<'x, 'a> {
    /// What the function was handed.
    pub view: GumptionCall,
    pub call: RefCell<&'x mut Call<'a>>,
    pub task: &'x Task,
    pub report: CallbackReport,
    /// The one that ticked this one's agent, if one did.
    outer: *const (),
}

thread_local! {
    /// Null, or the innermost [`Callback`] on this thread's stack.
    static INNERMOST: Cell<*const ()> = const { Cell::new(ptr::null()) };
}

/// Takes a callback off the list, after a panic too.
struct CallbackGuard<'a>(&'a Cell<*const ()>, *const ());

impl Drop for CallbackGuard<'_> {
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl Task {
    #[inline]
    pub(crate) fn invoke<R>(
        &self,
        host: &Host,
        call: &mut Call<'_>,
        state: *mut c_void,
        function: impl FnOnce(*const GumptionCall) -> R,
    ) -> (R, CallbackReport) {
        let mut settings = Settings::default();
        settings.read(call, self.setting_count);
        for &(index, declared) in &*self.outputs {
            settings.fit(call, index, declared);
        }
        let (seconds, elapsed, is_first, was_paused) = call.tick().map_or((0.0, 0.0, false, false), |tick| {
            (tick.dt().as_secs_f64(), tick.elapsed().as_secs_f64(), tick.is_first(), tick.was_paused())
        });
        let view = GumptionCall {
            agent: host.agent,
            context: host.context,
            agent_data: host.agent_data.0,
            task_data: self.user_data.0,
            settings: settings.values.as_ptr(),
            setting_count: self.setting_count,
            state,
            seconds,
            elapsed,
            is_first,
            was_paused,
        };
        INNERMOST.with(|innermost| {
            let outer = innermost.get();
            let callback =
                Callback { view, call: RefCell::new(call), task: self, report: CallbackReport::default(), outer };
            let _leave = CallbackGuard(innermost, innermost.replace((&raw const callback).cast()));
            (function(&callback.view), callback.report)
        })
    }
}

/// Uses the innermost of this thread's callbacks whose view passes the test.
pub(crate) fn find<R>(test: impl Fn(&GumptionCall) -> bool, user: impl FnOnce(&Callback<'_, '_>) -> R) -> Option<R> {
    let mut next = INNERMOST.get();
    // SAFETY: each is further up this thread's stack, in `invoke`, which holds only a shared reference to it. `user`
    // works for any lifetimes, so it can keep nothing.
    while let Some(callback) = unsafe { next.cast::<Callback<'_, '_>>().as_ref() } {
        if test(&callback.view) {
            return Some(user(callback));
        }
        next = callback.outer;
    }
    None
}

/// One call's settings as C reads them. The values point into the texts, so it must not move once it is filled.
#[derive(Default)]
struct Settings {
    values: SmallVec<[GumptionValue; 8]>,
    texts: SmallVec<[u8; 128]>,
}

impl Settings {
    #[inline(always)]
    fn read(&mut self, call: &Call<'_>, count: usize) {
        let mut has_text = false;
        for index in 0..count {
            self.values.push(GumptionValue::of(call.setting(index), |_| {
                has_text = true;
                ptr::null()
            }));
        }
        if has_text {
            self.read_texts(call);
        }
    }

    /// A key with no declared type may hold anything, and C would read an output as the type that it declared.
    fn fit(&mut self, call: &Call<'_>, index: usize, declared: GumptionType) {
        let shown = &mut self.values[index];
        match call.setting(index) {
            Some(&Value::Int(integer)) if declared == GumptionType::GUMPTION_TYPE_FLOAT => {
                *shown = gumption_float(integer as f64);
            }
            // SAFETY: `read` made this value, with one of the enum's own types, and C has not seen it yet.
            _ if unsafe { shown.r#type.assume_init() } != declared => *shown = GumptionValue::default(),
            _ => {}
        }
    }

    #[inline(never)]
    fn read_texts(&mut self, call: &Call<'_>) {
        let mut starts = SmallVec::<[(usize, usize); 8]>::new();
        for index in 0..self.values.len() {
            GumptionValue::of(call.setting(index), |text| {
                starts.push((index, self.texts.len()));
                match text.contains('\0') {
                    true => self.texts.extend_from_slice(c_text(text).as_bytes()),
                    false => self.texts.extend_from_slice(text.as_bytes()),
                }
                self.texts.push(0);
                ptr::null()
            });
        }
        for &(index, start) in &starts {
            self.values[index].r#as.text = self.texts[start..].as_ptr().cast();
        }
    }
}
