//! The steps of binding a name in a [`Registry`].

use alloc::{boxed::Box, sync::Arc};
use core::marker::PhantomData;

use super::{
    Context, Outcome, Prepared, Registry, Settings, TaskSpec, Tasks, Tick, Verdict,
    callee::{Bound, acts, scores, tests},
    registry::{AbortHandler, Entry},
};
use crate::{store::StateType, tree::TaskKind};

/// An action as an object, for one that keeps state from tick to tick.
///
/// The object is shared by all agents; each run has a [`State`](Self::State) of its own.
///
/// ```
/// use gumption::{Action, Plain, Registry, Setting, Status, Tick};
///
/// struct Knock { times: u32 }
///
/// impl Action<Plain<String>> for Knock {
///     type State = u32;
///     type Outcome = Status;
///
///     fn tick(&self, heard: &mut String, _: &mut Tick, knocks: &mut u32) -> Status {
///         heard.push_str("knock ");
///         *knocks += 1;
///         if *knocks < self.times { Status::Running } else { Status::Success }
///     }
/// }
///
/// let mut registry = Registry::<Plain<String>>::new();
/// registry.bind("knock").with(Setting::new("times")).object(|times| Knock { times });
/// ```
pub trait Action<T: Tasks>: Send + Sync + 'static {
    /// What one agent keeps during one run. It starts as the default.
    type State: Default + Clone + Send + Sync + 'static;

    /// What a tick returns: [`Status`](crate::Status), or a `Result` that can give a reason.
    type Outcome: Outcome;

    /// Does one tick's work.
    fn tick(&self, context: &mut Context<'_, '_, '_, T>, tick: &mut Tick, state: &mut Self::State) -> Self::Outcome;

    /// Cleans up after a run that did not finish.
    fn abort(&self, _context: &mut Context<'_, '_, '_, T>, _state: &mut Self::State) {}
}

/// A name on its way to being bound. Finish with the method for the task's kind.
#[must_use = "nothing is bound until `condition`, `instant`, `action`, `object` or `scorer` is called"]
pub struct Binding<'r, T: Tasks> {
    registry: &'r mut Registry<T>,
    spec: TaskSpec,
}

impl<'r, T: Tasks> Binding<'r, T> {
    pub(super) fn new(registry: &'r mut Registry<T>, name: &str) -> Self {
        Self { registry, spec: TaskSpec::new(name, TaskKind::Action, "") }
    }

    /// Says what the task does, for the manifest.
    pub fn doc(mut self, doc: &str) -> Self {
        self.spec.doc = doc.into();
        self
    }

    /// Lets trees give any settings, which the task never sees. For stand-ins and mocks.
    pub fn ignore_settings(mut self) -> Self {
        self.spec.ignores_settings = true;
        self
    }

    /// Declares settings, whose values the task then takes as its last argument.
    pub fn with<S: Settings>(self, settings: S) -> BindingWith<'r, T, S> {
        BindingWith { registry: self.registry, spec: self.spec.with(settings), settings: PhantomData }
    }

    /// Binds the condition `name?`.
    pub fn condition<V: Verdict>(self, task: impl Fn(&mut Context<'_, '_, '_, T>) -> V + Send + Sync + 'static) {
        self.with(()).condition(move |context, ()| task(context));
    }

    /// Binds the instant `name!`.
    pub fn instant<V: Verdict>(self, task: impl Fn(&mut Context<'_, '_, '_, T>) -> V + Send + Sync + 'static) {
        self.with(()).instant(move |context, ()| task(context));
    }

    /// Binds the scorer of `consider name`.
    pub fn scorer<N: Into<f64>>(self, task: impl Fn(&mut Context<'_, '_, '_, T>) -> N + Send + Sync + 'static) {
        self.with(()).scorer(move |context, ()| task(context));
    }

    /// Binds the action `name`.
    pub fn action<O: Outcome>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Tick) -> O + Send + Sync + 'static,
    ) -> ActionBinding<'r, T> {
        self.with(()).action(move |context, tick, ()| task(context, tick))
    }

    /// Binds the action `name` to an object.
    pub fn object<A: Action<T>>(self, object: A) {
        let object = Arc::new(object);
        self.with(()).shared_object(move |()| Arc::clone(&object));
    }
}

/// A [`Binding`] that has declared settings.
#[must_use = "nothing is bound until `condition`, `instant`, `action`, `object` or `scorer` is called"]
pub struct BindingWith<'r, T: Tasks, S> {
    registry: &'r mut Registry<T>,
    spec: TaskSpec,
    settings: PhantomData<S>,
}

impl<'r, T: Tasks, S: Settings> BindingWith<'r, T, S> {
    /// Binds the condition `name?`.
    pub fn condition<V: Verdict>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &S::Values) -> V + Send + Sync + 'static,
    ) {
        self.test(TaskKind::Condition, task);
    }

    /// Binds the instant `name!`.
    pub fn instant<V: Verdict>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &S::Values) -> V + Send + Sync + 'static,
    ) {
        self.test(TaskKind::Instant, task);
    }

    /// Binds the scorer of `consider name`.
    pub fn scorer<N: Into<f64>>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &S::Values) -> N + Send + Sync + 'static,
    ) {
        let task = Arc::new(task);
        self.finish(TaskKind::Scorer, None, false, move |values, _| {
            let task = Arc::clone(&task);
            scores(move |context| task(context, &values).into())
        });
    }

    /// Binds the action `name`.
    pub fn action<O: Outcome>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Tick, &S::Values) -> O + Send + Sync + 'static,
    ) -> ActionBinding<'r, T> {
        let task = Arc::new(task);
        ActionBinding(self.finish(TaskKind::Action, None, O::EXPLAINS, move |values, on_abort| {
            let (task, on_abort) = (Arc::clone(&task), on_abort.cloned());
            acts(
                move |context, tick, memory| task(context, tick, &values).into_status(memory),
                move |context, _| on_abort.iter().for_each(|handler| handler(context)),
            )
        }))
    }

    /// Binds the action `name` to objects. `make` is called for each node that uses it, when a behavior is built.
    pub fn object<A: Action<T>>(self, make: impl Fn(S::Values) -> A + Send + Sync + 'static) {
        self.shared_object(move |values| Arc::new(make(values)));
    }

    fn shared_object<A: Action<T>>(self, make: impl Fn(S::Values) -> Arc<A> + Send + Sync + 'static) {
        self.finish(TaskKind::Action, StateType::of::<A::State>(), A::Outcome::EXPLAINS, move |values, _| {
            let object = make(values);
            let same = Arc::clone(&object);
            acts(
                move |context, tick, memory| {
                    memory.with_state(|state| object.tick(context, tick, state)).into_status(memory)
                },
                move |context, memory| memory.with_state(|state| same.abort(context, state)),
            )
        });
    }

    fn test<V: Verdict>(
        self,
        kind: TaskKind,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &S::Values) -> V + Send + Sync + 'static,
    ) {
        let task = Arc::new(task);
        self.finish(kind, None, V::EXPLAINS, move |values, _| {
            let task = Arc::clone(&task);
            tests(move |context, memory| task(context, &values).into_bool(memory))
        });
    }

    fn finish(
        self,
        kind: TaskKind,
        state: Option<StateType>,
        explains: bool,
        make: impl Fn(S::Values, Option<&AbortHandler<T::Family>>) -> Box<dyn Bound<T::Family>> + Send + Sync + 'static,
    ) -> &'r mut Entry<T::Family> {
        let read = S::read;
        self.registry.insert(Entry {
            spec: TaskSpec { kind, ..self.spec },
            prepare: Arc::new(move |arguments, on_abort| {
                Some(Prepared { call: make(read(arguments)?, on_abort), state, explains })
            }),
            on_abort: None,
        })
    }
}

/// A bound action, which can still be given an abort handler.
pub struct ActionBinding<'r, T: Tasks>(&'r mut Entry<T::Family>);

impl<T: Tasks> ActionBinding<'_, T> {
    /// Calls `handler` when a run of the action ends without finishing.
    pub fn on_abort(self, handler: impl Fn(&mut Context<'_, '_, '_, T>) + Send + Sync + 'static) {
        self.0.on_abort = Some(Arc::new(handler));
    }
}
