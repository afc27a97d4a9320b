//! Joins a task's code to its settings: once if they are fixed, and at every call if they read keys.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::marker::PhantomData;

use gumption_nodes::{
    Status,
    api::{Next, Question},
};
use gumption_script::{
    script::{Script, ScriptError, Slots},
    value::Value,
};

use super::{
    bound::Bound,
    family::{Family, Lent},
    needs::Needs,
    setting::Arguments,
    tick::{Memory, Request, TickData},
};
use crate::blackboard::Blackboard;

/// A task's code, which takes its settings as `A`. It has the methods of its kind; no other is called.
pub(super) trait Handler<F: Family + ?Sized, A>: Clone + Send + Sync + 'static {
    fn test(&self, _: &A, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) -> bool {
        false
    }

    fn score(&self, _: &A, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) -> f64 {
        0.0
    }

    fn offer(&self, _: &A, _: &mut Lent<'_, '_, '_, F>, _: usize, _: &mut Memory<'_>) -> Option<Value> {
        None
    }

    fn ask(&self, _: &A, _: &mut Lent<'_, '_, '_, F>, _: &Question, _: &mut Memory<'_>) -> Next {
        Next::Failure
    }

    fn act(&self, _: &A, _: &mut Lent<'_, '_, '_, F>, _: &mut TickData, _: &mut Memory<'_>) -> Status {
        Status::Failure
    }

    fn abort(&self, _: &A, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) {}

    fn pause(&self, _: &A, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) {}
}

/// The value of one setting of one use of a task.
#[derive(Clone)]
pub(crate) enum Input {
    Fixed(Option<Value>),
    Live(LiveInput),
}

#[derive(Clone)]
pub(crate) struct LiveInput {
    pub script: Script,
    /// Its entry in the table of settings.
    pub setting: u32,
    /// What stands in if the script is a key that has no value, where the setting can be left out.
    pub fallback: Option<Option<Value>>,
    /// For an action, the slot that keeps the last good value, so that its abort can always be called.
    pub stash: Option<u32>,
    pub is_loose: bool,
}

impl LiveInput {
    fn read(&self, board: &mut Blackboard<'_>) -> Result<Option<Value>, ScriptError> {
        match (self.script.as_key().map(|slot| board.load(slot)), &self.fallback) {
            (Some(None), Some(fallback)) => Ok(fallback.clone()),
            (Some(Some(value)), _) => board.fit_setting(self.setting, value, self.is_loose).map(Some),
            _ => self
                .script
                .run(board)
                .and_then(|value| board.fit_setting(self.setting, &value, self.is_loose))
                .map(Some),
        }
    }
}

/// Reads settings that are all fixed. The error is the index of the one that was refused.
pub(crate) fn read_fixed<A>(inputs: &[Input], read: impl FnOnce(&mut Arguments<'_>) -> Option<A>) -> Result<A, usize> {
    let mut last = 0;
    let mut next = |index| {
        last = index;
        if let Input::Fixed(value) = inputs.get(index)? { Some(value.clone()) } else { None }
    };
    read(&mut Arguments::new(&mut next)).ok_or(last)
}

pub(crate) fn are_fixed(inputs: &[Input]) -> bool {
    inputs.iter().all(|input| matches!(input, Input::Fixed(_)))
}

/// A use of a task. The error is the index of a fixed setting that the task refused.
pub(super) fn bind<F: Family + ?Sized, A: Clone + Send + Sync + 'static>(
    handler: impl Handler<F, A>,
    inputs: Vec<Input>,
    needs: Needs,
    read: impl Fn(&mut Arguments<'_>) -> Option<A> + Clone + Send + Sync + 'static,
) -> Result<Box<dyn Bound<F>>, usize> {
    Ok(if are_fixed(&inputs) {
        fixed(handler, read_fixed(&inputs, read)?)
    } else {
        Box::new(Live { handler, inputs: inputs.into(), needs, read, arguments: PhantomData })
    })
}

pub(super) fn fixed<F: Family + ?Sized, A: Clone + Send + Sync + 'static>(
    handler: impl Handler<F, A>,
    arguments: A,
) -> Box<dyn Bound<F>> {
    Box::new(Fixed { handler, arguments })
}

#[derive(Clone)]
struct Fixed<H, A> {
    handler: H,
    arguments: A,
}

impl<F: Family + ?Sized, A: Clone + Send + Sync + 'static, H: Handler<F, A>> Bound<F> for Fixed<H, A> {
    fn duplicate(&self) -> Box<dyn Bound<F>> {
        Box::new(self.clone())
    }

    fn test(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) -> bool {
        self.handler.test(&self.arguments, context, memory)
    }

    fn score(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) -> Option<f64> {
        Some(self.handler.score(&self.arguments, context, memory))
    }

    fn offer(&self, context: &mut Lent<'_, '_, '_, F>, index: usize, memory: &mut Memory<'_>) -> Option<Value> {
        self.handler.offer(&self.arguments, context, index, memory)
    }

    fn ask(&self, context: &mut Lent<'_, '_, '_, F>, question: &Question, memory: &mut Memory<'_>) -> Next {
        self.handler.ask(&self.arguments, context, question, memory)
    }

    fn act(&self, context: &mut Lent<'_, '_, '_, F>, tick_data: &mut TickData, memory: &mut Memory<'_>) -> Status {
        self.handler.act(&self.arguments, context, tick_data, memory)
    }

    fn abort(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) {
        self.handler.abort(&self.arguments, context, memory);
    }

    fn pause(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) {
        self.handler.pause(&self.arguments, context, memory);
    }
}

#[derive(Clone)]
struct Live<H, R, A> {
    handler: H,
    inputs: Arc<[Input]>,
    needs: Needs,
    read: R,
    arguments: PhantomData<fn() -> A>,
}

impl<H, A, R: Fn(&mut Arguments<'_>) -> Option<A>> Live<H, R, A> {
    /// The settings, with each live one as `value_of` has it.
    fn read_with(
        &self,
        mut value_of: impl FnMut(&LiveInput) -> Result<Option<Value>, ScriptError>,
    ) -> Result<A, ScriptError> {
        let mut blame = ScriptError::SettingMismatch(u32::MAX, None);
        let mut next = |index| match self.inputs.get(index)? {
            Input::Fixed(value) => Some(value.clone()),
            Input::Live(input) => {
                let value = value_of(input);
                blame = value.as_ref().err().copied().unwrap_or(ScriptError::SettingMismatch(input.setting, None));
                value.ok()
            }
        };
        (self.read)(&mut Arguments::new(&mut next)).ok_or(blame)
    }

    /// The settings as they are now. If there is a fault, there are none.
    fn current(&self, memory: &mut Memory<'_>) -> Option<A> {
        let mut board = memory.blackboard();
        self.read_with(|input| input.read(&mut board)).map_err(|cause| memory.fault(cause.into())).ok()
    }

    /// The settings that the action last got.
    fn stashed(&self, board: Blackboard<'_>) -> Option<A> {
        self.read_with(|input| Ok(input.stash.and_then(|stash| board.load(stash)).cloned())).ok()
    }

    fn stash(&self, mut board: Blackboard<'_>) {
        for input in &*self.inputs {
            if let Input::Live(input @ LiveInput { stash: Some(stash), .. }) = input {
                // These were just read without a fault, and a stash takes any value.
                _ = input.read(&mut board).and_then(|value| board.store(*stash, value));
            }
        }
    }
}

impl<F: Family + ?Sized, A: Clone + 'static, H: Handler<F, A>, R> Bound<F> for Live<H, R, A>
where
    R: Fn(&mut Arguments<'_>) -> Option<A> + Clone + Send + Sync + 'static,
{
    fn duplicate(&self) -> Box<dyn Bound<F>> {
        Box::new(self.clone())
    }

    fn test(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) -> bool {
        self.current(memory).is_some_and(|arguments| self.handler.test(&arguments, context, memory))
    }

    fn score(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) -> Option<f64> {
        Some(self.handler.score(&self.current(memory)?, context, memory))
    }

    fn offer(&self, context: &mut Lent<'_, '_, '_, F>, index: usize, memory: &mut Memory<'_>) -> Option<Value> {
        self.handler.offer(&self.current(memory)?, context, index, memory)
    }

    fn ask(&self, context: &mut Lent<'_, '_, '_, F>, question: &Question, memory: &mut Memory<'_>) -> Next {
        self.current(memory).map_or(Next::Failure, |arguments| self.handler.ask(&arguments, context, question, memory))
    }

    fn act(&self, context: &mut Lent<'_, '_, '_, F>, tick_data: &mut TickData, memory: &mut Memory<'_>) -> Status {
        #[cfg(feature = "std")]
        if let Some(status) =
            self.needs.resume.and_then(|resume| super::coroutine::go_on::<F>(resume, context, tick_data, memory))
        {
            return status;
        }
        // A coroutine keeps the settings that it started with, also if it starts again in a copy of its agent.
        if self.needs.is_coroutine
            && tick_data.is_restart
            && let Some(arguments) = self.stashed(memory.blackboard())
        {
            return self.handler.act(&arguments, context, tick_data, memory);
        }
        let Some(arguments) = self.current(memory) else {
            // The node fails, so an action that had started did not get to finish.
            if !tick_data.first {
                tick_data.request = Request::Abort;
            }
            return Status::Failure;
        };
        self.stash(memory.blackboard());
        self.handler.act(&arguments, context, tick_data, memory)
    }

    fn abort(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) {
        if let Some(arguments) = self.stashed(memory.blackboard()) {
            self.handler.abort(&arguments, context, memory);
        }
    }

    fn pause(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) {
        if let Some(arguments) = self.stashed(memory.blackboard()) {
            self.handler.pause(&arguments, context, memory);
        }
    }
}
