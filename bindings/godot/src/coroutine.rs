//! Takes over a GDScript method that has stopped at an `await`.
//!
//! Godot would resume it whenever its signal is emitted: between ticks, while it is paused, and after an abort. So its
//! connection is cut. The signal is only noted, and the next tick resumes it. A method that awaits another is a stack of
//! such states, and all of them are taken over.

use std::{
    cell::RefCell,
    collections::VecDeque,
    rc::Rc,
    sync::{Arc, Mutex},
};

use godot::{builtin::Signal, classes::object::ConnectFlags, prelude::*};

use crate::{script, value::Held};

/// How many cancelled states an agent keeps.
const MOST_KEPT: usize = 32;

/// How many are kept past the end of a frame for actors that outlive their agents.
const MOST_ORPHANS: usize = 256;

thread_local! {
    static ORPHANS: RefCell<VecDeque<Gd<Object>>> = const { RefCell::new(VecDeque::new()) };
}

pub(crate) struct Coroutine {
    /// The outermost first.
    states: Vec<Gd<Object>>,
    awaited: Option<Awaited>,
    cancelled: Rc<Cancelled>,
}

/// A signal that is waited for, with what `await` is to give once it has come.
struct Awaited {
    signal: Signal,
    listener: Callable,
    result: Arc<Mutex<Option<Held>>>,
}

/// Godot frees a stopped method's locals only with the method's object, and only if the state is still there then.
#[derive(Default)]
pub(crate) struct Cancelled(RefCell<VecDeque<Gd<Object>>>);

/// Where a method has come to.
pub(crate) enum Step {
    Returned(Variant),
    Stopped(Coroutine),
    /// What it waits for can no longer come.
    Stranded,
}

impl Step {
    /// Reads what a call has returned. `own` is the object whose signals stand for the agent's ticks.
    pub(crate) fn of(result: Variant, own: Option<InstanceId>, cancelled: &Rc<Cancelled>) -> Self {
        let Some(state) = as_state(&result) else { return Self::Returned(result) };
        let mut coroutine = Coroutine { states: Vec::new(), awaited: None, cancelled: Rc::clone(cancelled) };
        coroutine.take_over(state, own);
        Self::Stopped(coroutine)
    }
}

impl Coroutine {
    pub(crate) fn awaits_tick(&self) -> bool {
        self.awaited.is_none()
    }

    /// Runs it to its next `await`, if what it waits for has come.
    pub(crate) fn resume(mut self, own: Option<InstanceId>) -> Result<Step, String> {
        let mut result = Variant::nil();
        if let Some(awaited) = &self.awaited {
            let Some(Held(given)) = awaited.result.lock().ok().and_then(|mut result| result.take()) else {
                return Ok(if awaited.can_come() { Step::Stopped(self) } else { Step::Stranded });
            };
            (result, self.awaited) = (given, None);
        }
        while let Some(state) = self.states.pop() {
            if !is_alive(&state) {
                return Ok(Step::Stranded);
            }
            let error;
            (result, error) = script::call(&state.to_variant(), &"resume".into(), &[result]);
            let next = as_state(&result);
            let has_stopped = next.map(|state| self.take_over(state, own)).is_some();
            if let Some(error) = error {
                return Err(error);
            } else if has_stopped {
                return Ok(Step::Stopped(self));
            }
        }
        Ok(Step::Returned(result))
    }

    fn take_over(&mut self, mut state: Gd<Object>, own: Option<InstanceId>) {
        while let Some(connection) = state.get_incoming_connections().front() {
            let signal: Signal = connection.get_or_nil("signal").to();
            signal.disconnect(&connection.get_or_nil("callable").to());
            match as_state(&signal.object().to_variant()).filter(is_alive) {
                Some(inner) => self.states.push(std::mem::replace(&mut state, inner)),
                None => self.awaited = (signal.object_id() != own).then(|| Awaited::new(signal)),
            }
        }
        self.states.push(state);
    }
}

impl Drop for Coroutine {
    fn drop(&mut self) {
        let mut kept = self.cancelled.0.take();
        kept.extend(self.states.drain(..));
        kept.drain(..kept.len().saturating_sub(MOST_KEPT));
        self.cancelled.0.replace(kept);
    }
}

impl Drop for Cancelled {
    fn drop(&mut self) {
        // An agent goes just before its actor does.
        _ = ORPHANS.try_with(|orphans| orphans.borrow_mut().extend(self.0.take()));
    }
}

pub(crate) fn release_orphans() {
    let mut orphans = ORPHANS.take();
    orphans.retain(is_alive);
    orphans.drain(..orphans.len().saturating_sub(MOST_ORPHANS));
    ORPHANS.with_borrow_mut(|newer| orphans.append(newer));
    ORPHANS.set(orphans);
}

pub(crate) fn release_all() {
    ORPHANS.take();
}

impl Awaited {
    fn new(signal: Signal) -> Self {
        let result = Arc::new(Mutex::new(None));
        let noted = Arc::clone(&result);
        let listener = Callable::from_sync_fn("await", move |arguments| {
            let given = match arguments {
                [] => Variant::nil(),
                &[only] => only.clone(),
                several => several.iter().map(|&argument| argument.clone()).collect::<VarArray>().to_variant(),
            };
            _ = noted.lock().map(|mut noted| *noted = Some(Held(given)));
        });
        signal.connect_flags(&listener, ConnectFlags::ONE_SHOT);
        Self { signal, listener, result }
    }

    fn can_come(&self) -> bool {
        self.signal.object_id().is_some_and(InstanceId::lookup_validity)
    }
}

impl Drop for Awaited {
    fn drop(&mut self) {
        if self.can_come() && self.signal.is_connected(&self.listener) {
            self.signal.disconnect(&self.listener);
        }
    }
}

fn as_state(variant: &Variant) -> Option<Gd<Object>> {
    let is_counted = variant.get_type() == VariantType::OBJECT && variant.object_id_unchecked()?.is_ref_counted();
    is_counted.then(|| variant.try_to::<Gd<Object>>().ok())?.filter(|object| object.is_class("GDScriptFunctionState"))
}

/// Whether it can be resumed: it has not been, and its object is still there.
fn is_alive(state: &Gd<Object>) -> bool {
    state.clone().call("is_valid", vslice![true]).booleanize()
}
