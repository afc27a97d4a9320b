//! What a dynamic task is handed.

use alloc::{boxed::Box, string::ToString, sync::Arc, vec::Vec};
use core::any::Any;

use gumption_script::value::{FromValue, SettingSpec, Value, ValueType};

use super::{
    handler::{Input, are_fixed},
    random::Random,
    setting::Arguments,
    tick::{Memory, Tick, TickData},
};
use crate::{
    blackboard::{Blackboard, Output},
    place::Place,
    state::Lanes,
    store::{Column, FRAMES, KeyRows},
    tree::settings::for_task,
};

/// The most settings that can be read from keys without allocating.
const FEW: usize = 8;

/// The values of one use's settings, in the order of their declaration.
#[derive(Clone)]
pub(super) struct Values {
    first: [Option<Value>; FEW],
    rest: Vec<Option<Value>>,
    task_use: Arc<TaskUse>,
}

/// What all calls from one place in one version of a behavior have in common.
pub(super) struct TaskUse {
    count: usize,
    is_fixed: bool,
    memo: spin::Once<Box<dyn Any + Send + Sync>>,
}

impl TaskUse {
    pub(super) fn new(inputs: &[Input]) -> Arc<Self> {
        Arc::new(Self { count: inputs.len(), is_fixed: are_fixed(inputs), memo: spin::Once::new() })
    }
}

impl Values {
    pub(super) fn read(arguments: &mut Arguments<'_>, task_use: &Arc<TaskUse>) -> Option<Self> {
        let mut values = Self { first: Default::default(), rest: Vec::new(), task_use: Arc::clone(task_use) };
        let count = task_use.count;
        for value in values.first.iter_mut().take(count) {
            *value = arguments.take()?;
        }
        values.rest = (FEW..count).map(|_| arguments.take()).collect::<Option<_>>()?;
        Some(values)
    }

    #[inline]
    fn get(&self, index: usize) -> Option<&Value> {
        self.first.get(index).or_else(|| self.rest.get(index - FEW))?.as_ref()
    }
}

/// Why a task is called, which decides what it may change.
pub(super) enum Role<'a> {
    Question,
    Instant,
    Action(&'a mut TickData),
    /// For an abort or a pause.
    Handler,
}

/// One call of a [dynamic](crate::Binding::dynamic) task: its settings, and the agent as it is at that moment.
pub struct Call<'a> {
    specs: &'a [SettingSpec],
    values: &'a Values,
    role: &'a Role<'a>,
    tick: Tick<'a>,
    /// The columns after the task's state. The tick has those before it.
    after: &'a [Column],
    lanes: &'a Lanes<'a>,
    site: u32,
    random: Option<Random>,
    raised: Option<Arc<str>>,
}

impl Call<'_> {
    /// Calls `task` with its own state.
    #[inline(always)]
    pub(super) fn make<S: Default + 'static, R>(
        (specs, values): (&[SettingSpec], &Values),
        mut role: Role<'_>,
        memory: &mut Memory<'_>,
        task: impl FnOnce(&mut Call<'_>, &mut S) -> R,
    ) -> R {
        let Memory { lanes, row, frame, site, .. } = *memory;
        let lanes = lanes.expect("a dynamic task is lent the lanes");
        let tick_data = if let Role::Action(tick_data) = &role { **tick_data } else { TickData::new(0, 0, false) };
        let (result, raised) = memory.split(|columns, state, after| {
            let tick = Tick { tick_data, columns, row, frame };
            let mut call = Call { specs, values, role: &role, tick, after, lanes, site, random: None, raised: None };
            let (result, told, raised) = (task(&mut call, state), call.tick.tick_data, call.raised);
            if let Role::Action(tick_data) = &mut role {
                **tick_data = told;
            }
            (result, raised)
        });
        if let Some(message) = raised {
            memory.raised(message);
        }
        result
    }
}

impl<'a> Call<'a> {
    pub(super) fn with(&mut self, random: Option<Random>) -> &mut Self {
        self.random = random;
        self
    }

    /// This call's random numbers, if its task has said that it [draws](crate::DynamicBinding::draws).
    pub fn random(&mut self) -> Option<&mut Random> {
        self.random.as_mut()
    }

    /// Reports an error that the task's own language has raised, in any call of a task that
    /// [may fault](crate::DynamicBinding::may_fault). A condition, an instant or an action then fails, whatever it returns.
    ///
    /// The agent keeps a [`FaultKind::Task`](crate::FaultKind::Task) with the message, which is also its last reason.
    pub fn fault(&mut self, message: impl core::fmt::Display) {
        self.raised = Some(message.to_string().into());
    }

    /// The setting that was declared at this index, unless it is left out. For an output it is what the key holds.
    #[inline]
    pub fn setting(&self, index: usize) -> Option<&Value> {
        match self.output(index) {
            Some(output) => self.key_rows()?.load(self.tick.row, self.tick.frame, output.slot),
            None => self.values.get(index),
        }
    }

    /// Each setting, by index, with its name. With [`any_settings`](crate::Binding::any_settings) a bare value has none.
    pub fn settings(&self) -> impl Iterator<Item = (Option<&str>, Option<&Value>)> {
        let written = self.specs.is_empty().then(|| for_task(self.place().node())).into_iter().flatten();
        let names = self.specs.iter().map(|spec| Some(spec.name())).chain(written.map(|it| it.key.as_deref()));
        (0..self.values.task_use.count).zip(names).map(|(index, name)| (name, self.setting(index)))
    }

    /// Whether every call from this place has the same settings, since none of them depends on a key.
    pub fn has_fixed_settings(&self) -> bool {
        self.values.task_use.is_fixed && (0..self.specs.len()).all(|index| self.output(index).is_none())
    }

    /// What `make` gave at the first call from this place, by any agent. It is dropped with this version of the behavior.
    ///
    /// It is for a copy of fixed settings in the task's language. `None` if that first call made another type.
    #[inline]
    pub fn memo<M: Any + Send + Sync>(&self, make: impl FnOnce() -> M) -> Option<&M> {
        self.values.task_use.memo.call_once(|| Box::new(make())).downcast_ref()
    }

    /// The key that the setting at this index names, if its type is [`ValueType::Output`] and it is given.
    #[inline]
    pub fn output(&self, index: usize) -> Option<Output<Value>> {
        let ValueType::Output(_) = self.specs.get(index)?.value_type else { return None };
        Output::from_value(self.values.get(index)?.clone())
    }

    /// The tick, if an action is being ticked.
    #[inline]
    pub fn tick(&mut self) -> Option<&mut Tick<'a>> {
        matches!(self.role, Role::Action(_)).then_some(&mut self.tick)
    }

    /// The blackboard, if this call may write it: that of an instant, or the tick of an action.
    pub fn blackboard(&mut self) -> Option<Blackboard<'_>> {
        matches!(self.role, Role::Instant | Role::Action(_)).then(|| self.tick.blackboard())
    }

    /// As [`blackboard`](Self::blackboard), and to an abort or a pause handler too.
    #[doc(hidden)]
    pub fn writable_keys(&mut self) -> Option<Blackboard<'_>> {
        (!matches!(self.role, Role::Question)).then(|| self.tick.blackboard())
    }

    /// As [`Activity::keys`](crate::Activity::keys).
    pub fn keys(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        self.key_rows().into_iter().flat_map(|rows| {
            let values = rows.row(self.tick.row);
            rows.table.by_name.iter().map(move |(name, &slot)| (&**name, values[slot as usize].as_ref()))
        })
    }

    /// The node that makes the call.
    pub fn place(&self) -> Place<'_> {
        Place { program: self.lanes.program, site: self.site }
    }

    /// As [`Agent::active`](crate::Agent::active), now. An action is among them in its tick, but not in its abort.
    pub fn active(&self) -> impl Iterator<Item = Place<'_>> {
        let frames = self.tick.columns.get(FRAMES).or(self.after.first()).and_then(|column| column.get(self.tick.row));
        self.lanes.active(frames).map(|(_, place)| place)
    }

    fn key_rows(&self) -> Option<&KeyRows> {
        KeyRows::of(self.tick.columns)
    }
}

impl core::fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Call").field("place", &self.place()).finish_non_exhaustive()
    }
}
