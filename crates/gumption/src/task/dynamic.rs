//! Binds tasks whose settings are known only at run time.

use alloc::{string::String, sync::Arc, vec::Vec};

use gumption_nodes::{
    Status, TaskKind,
    api::{Next, Question},
};
use gumption_script::value::{SettingSpec, Value};

use super::{
    binding::{Binding, BindingWith},
    call::{Call, Role, TaskUse, Values},
    closures::{acts, asks, offers, scores, tests},
    handler::{Handler, Input, bind},
    needs::Needs,
    outcome::{Outcome, Verdict},
    setting::{Arguments, Setting},
    spec::{Origin, TaskSpec},
    tasks::{Context, Tasks},
};
use crate::program::StateCheck;

/// A [`Binding`] for a task in another language, which sees its agent through a [`Call`].
///
/// ```
/// use gumption::{Behavior, Plain, Registry, Setting, Tree, Value, ValueType};
///
/// let mut registry = Registry::<Plain<String>>::new();
/// registry.bind("say").dynamic([Setting::of_type("line", ValueType::Text)]).instant(|heard, call| {
///     heard.extend(call.setting(0).and_then(Value::as_text));
/// });
///
/// let tree = Tree::parse("tree main\n  say! hello")?;
/// let mut heard = String::new();
/// Behavior::builder(&tree).registry(&registry).build()?.spawn().tick(Default::default(), &mut heard);
/// assert_eq!(heard, "hello");
/// # Ok::<(), gumption::Error>(())
/// ```
#[must_use = "nothing is bound until the method for a kind of task is called"]
pub struct DynamicBinding<'r, T: Tasks> {
    binding: BindingWith<'r, T, ()>,
    specs: Arc<[SettingSpec]>,
    state_check: Option<StateCheck>,
    draws: bool,
    may_fault: bool,
}

impl<'r, T: Tasks> DynamicBinding<'r, T> {
    /// Has `check` look at each state `S` that comes from a save. An error says why it no longer fits: an action is
    /// then aborted and starts again, and a composite has a fresh state.
    pub fn check_saved_state<S: 'static>(
        self,
        check: impl Fn(&S) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self { state_check: Some(Arc::new(move |state| state.downcast_ref().map_or(Ok(()), &check))), ..self }
    }

    /// Lets a condition, an instant or an action draw from its agent's stream, through [`Call::random`].
    pub fn draws(self) -> Self {
        Self { draws: true, ..self }
    }

    /// Lets the task report errors through [`Call::fault`].
    pub fn may_fault(self) -> Self {
        Self { may_fault: true, ..self }
    }

    /// Binds the condition `name?`.
    pub fn condition<V: Verdict>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>) -> V + Send + Sync + 'static,
    ) {
        self.test(TaskKind::Condition, task);
    }

    /// Binds the instant `name!`.
    pub fn instant<V: Verdict>(
        mut self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>) -> V + Send + Sync + 'static,
    ) {
        self.binding.spec.is_sure = V::IS_SURE;
        self.test(TaskKind::Instant, task);
    }

    fn test<V: Verdict>(
        self,
        kind: TaskKind,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>) -> V + Send + Sync + 'static,
    ) {
        let (specs, task, draws) = (Arc::clone(&self.specs), Arc::new(task), self.draws);
        let handler = tests::<T::Family, _, _>(move |values, context, memory| {
            let role = if kind == TaskKind::Instant { Role::Instant } else { Role::Question };
            let random = draws.then(|| memory.random());
            let verdict = Call::make((&specs, values), role, memory, |call, ()| task(context, call.with(random)));
            !memory.has_raised() && verdict.into_bool(memory)
        });
        self.finish(kind, Needs::of::<(), V>(), handler);
    }

    /// Binds the scorer of `consider name`.
    pub fn scorer(self, task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>) -> f64 + Send + Sync + 'static) {
        let (specs, task) = (Arc::clone(&self.specs), Arc::new(task));
        let handler = scores::<T::Family, _, _>(move |values, context, memory| {
            Call::make((&specs, values), Role::Question, memory, |call, ()| task(context, call))
        });
        self.finish(TaskKind::Scorer, Needs::of::<(), ()>(), handler);
    }

    /// As [`Binding::targets`].
    pub fn targets(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>, usize) -> Option<Value> + Send + Sync + 'static,
    ) {
        let (specs, task) = (Arc::clone(&self.specs), Arc::new(task));
        let handler = offers::<T::Family, _, _>(move |values, context, index, memory| {
            Call::make((&specs, values), Role::Question, memory, |call, ()| task(context, call, index))
        });
        self.finish(TaskKind::Targets, Needs::of::<(), ()>(), handler);
    }

    /// As [`Binding::composite`].
    pub fn composite<S: Default + Clone + Send + Sync + 'static>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>, &Question, &mut S) -> Next + Send + Sync + 'static,
    ) {
        let (specs, task) = (Arc::clone(&self.specs), Arc::new(task));
        let handler = asks::<T::Family, _, _>(move |values, context, question, memory| {
            Call::make((&specs, values), Role::Question, memory, |call, state| task(context, call, question, state))
        });
        self.finish(TaskKind::Composite, Needs::of::<S, ()>(), handler);
    }

    /// Binds the action `name` and its abort handler. Each run has a state `S` of its own, which starts as the default.
    pub fn action<S: Default + Clone + Send + Sync + 'static, O: Outcome>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>, &mut S) -> O + Send + Sync + 'static,
        abort: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>, &mut S) + Send + Sync + 'static,
    ) {
        self.pausable_action(task, abort, |_, _, _| {});
    }

    /// [`action`](Self::action), with a handler for when a `pause` makes it stand still.
    pub fn pausable_action<S: Default + Clone + Send + Sync + 'static, O: Outcome>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>, &mut S) -> O + Send + Sync + 'static,
        abort: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>, &mut S) + Send + Sync + 'static,
        pause: impl Fn(&mut Context<'_, '_, '_, T>, &mut Call<'_>, &mut S) + Send + Sync + 'static,
    ) {
        let [specs, abort_specs, pause_specs] = [(); 3].map(|()| Arc::clone(&self.specs));
        let (task, abort, pause, draws) = (Arc::new(task), Arc::new(abort), Arc::new(pause), self.draws);
        let handler = acts::<T::Family, _, _, _, _>(
            move |values, context, tick_data, memory| {
                let (role, random) = (Role::Action(tick_data), draws.then(|| memory.random()));
                let outcome =
                    Call::make((&specs, values), role, memory, |call, state| task(context, call.with(random), state));
                if memory.has_raised() { Status::Failure } else { memory.conclude(tick_data, outcome) }
            },
            move |values, context, memory| {
                Call::make((&abort_specs, values), Role::Handler, memory, |call, state| abort(context, call, state));
            },
            move |values, context, memory| {
                Call::make((&pause_specs, values), Role::Handler, memory, |call, state| pause(context, call, state));
            },
        );
        self.finish(TaskKind::Action, Needs::of::<S, O>(), handler);
    }

    fn finish(self, kind: TaskKind, needs: Needs, handler: impl Handler<T::Family, Values>) {
        let needs = Needs { is_dynamic: true, draws: self.draws, explains: needs.explains || self.may_fault, ..needs };
        let prepare = move |inputs: Vec<Input>, _| {
            let task_use = TaskUse::new(&inputs);
            bind(handler.clone(), inputs, needs, move |arguments: &mut Arguments<'_>| {
                Values::read(arguments, &task_use)
            })
        };
        self.binding.insert(kind, needs, Arc::new(prepare)).state_check = self.state_check;
    }
}

impl<'r, T: Tasks> Binding<'r, T> {
    /// Declares settings whose number and types are known only at run time, for a task in another language.
    pub fn dynamic(self, settings: impl IntoIterator<Item = Setting<Value>>) -> DynamicBinding<'r, T> {
        let mut binding = self.with(());
        // The Rust that binds it is not where it is written.
        binding.spec.origin = Origin::default();
        binding.spec = settings.into_iter().fold(binding.spec, TaskSpec::with);
        DynamicBinding {
            specs: binding.spec.settings().into(),
            binding,
            state_check: None,
            draws: false,
            may_fault: false,
        }
    }

    /// As [`dynamic`](Self::dynamic), for a task that declares nothing. [`Call::settings`] has what each use of it gives.
    pub fn any_settings(self) -> DynamicBinding<'r, T> {
        let mut dynamic = self.dynamic([]);
        dynamic.binding.spec.takes_any = true;
        dynamic
    }
}
