//! The steps of binding a name in a [`Registry`].

use alloc::{format, sync::Arc};
use core::marker::PhantomData;

use gumption_nodes::{
    Kind, TaskKind,
    api::{Next, Question},
};
use gumption_script::value::Value;

#[cfg(feature = "std")]
use super::co::Co;
#[cfg(feature = "std")]
use super::coroutine::Coroutine;
use super::{
    closures::{Shared, acts, asks, offers, scores, tests},
    handler::{Handler, bind},
    needs::Needs,
    outcome::{Outcome, Verdict},
    registry::{Entry, Hooks, Prepare, Registry},
    setting::{Arguments, Settings},
    spec::TaskSpec,
    tasks::{Context, Tasks},
    tick::Tick,
};
use crate::{
    blackboard::Blackboard,
    tree::{Branch, Tree},
};

/// An action as an object, for one that keeps state from tick to tick.
///
/// The object is shared by all agents; each run has a [`State`](Self::State) of its own.
///
/// ```
/// use gumption::{Action, Plain, Registry, Setting, Status, Tick};
///
/// #[derive(Clone)]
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
    fn tick(&self, context: &mut Context<'_, '_, '_, T>, tick: &mut Tick<'_>, state: &mut Self::State)
    -> Self::Outcome;

    /// Cleans up after a run that did not finish.
    fn abort(&self, _context: &mut Context<'_, '_, '_, T>, _state: &mut Self::State) {}

    /// Hears that a `pause` has made the run stand still.
    fn pause(&self, _context: &mut Context<'_, '_, '_, T>, _state: &mut Self::State) {}
}

/// A name on its way to being bound. Finish with the method for the task's kind.
#[must_use = "nothing is bound until the method for a kind of task is called"]
pub struct Binding<'r, T: Tasks> {
    registry: &'r mut Registry<T>,
    spec: TaskSpec,
}

impl<'r, T: Tasks> Binding<'r, T> {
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
    pub fn instant<V: Verdict>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Blackboard<'_>) -> V + Send + Sync + 'static,
    ) {
        self.with(()).instant(move |context, board, ()| task(context, board));
    }

    /// Binds the scorer of `consider name`.
    pub fn scorer<N: Into<f64>>(self, task: impl Fn(&mut Context<'_, '_, '_, T>) -> N + Send + Sync + 'static) {
        self.with(()).scorer(move |context, ()| task(context));
    }

    /// Binds the targets of `option ... each=name`. It is asked for index 0, 1, 2 and so on, until it has none.
    pub fn targets<V: Into<Value>>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, usize) -> Option<V> + Send + Sync + 'static,
    ) {
        self.with(()).targets(move |context, index, ()| task(context, index));
    }

    /// Binds a composite or decorator. Its state `S` is one agent's own, and lasts until a reset.
    pub fn composite<S: Default + Clone + Send + Sync + 'static>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &Question, &mut S) -> Next + Send + Sync + 'static,
    ) {
        self.with(()).composite(move |context, question, state, ()| task(context, question, state));
    }

    /// Binds the action `name`.
    pub fn action<O: Outcome>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Tick<'_>) -> O + Send + Sync + 'static,
    ) -> ActionBinding<'r, T> {
        self.with(()).action(move |context, tick, ()| task(context, tick))
    }

    /// Binds the action `name` to a coroutine: see [`Co`].
    #[cfg(feature = "std")]
    pub fn coroutine<R>(self, task: impl Fn(Co<T>) -> R + Send + Sync + 'static) -> ActionBinding<'r, T>
    where
        R: Future<Output: Verdict + 'static> + Send + 'static,
    {
        self.with(()).coroutine(move |co, ()| task(co))
    }

    /// Binds the action `name` to an object.
    pub fn object<A: Action<T>>(self, object: A) {
        let object = Arc::new(object);
        self.with(()).object_behind(move |()| Arc::clone(&object), |object| &**object);
    }

    /// Binds `name` to a branch, which runs as if it were written in its place and uses the entry tree's keys.
    ///
    /// It may be a composite with no children, for other modules to [add to](Registry::children).
    /// Until they do, a sequence or a parallel succeeds and any other fails.
    pub fn subtree(self, branch: Branch) {
        self.tree(&Tree::new(branch));
    }

    /// As [`subtree`](Self::subtree), for the entry of a tree that has been read. The trees that it runs come with it,
    /// and the keys that it declares are its own.
    pub fn tree(self, tree: &Tree) {
        self.registry.insert_subtree(self.spec, tree.clone());
    }
}

/// A [`Binding`] that has declared settings.
#[must_use = "nothing is bound until the method for a kind of task is called"]
pub struct BindingWith<'r, T: Tasks, S> {
    registry: &'r mut Registry<T>,
    pub(super) spec: TaskSpec,
    settings: PhantomData<S>,
}

impl<'r, T: Tasks, S: Settings> BindingWith<'r, T, S> {
    /// Binds the condition `name?`.
    pub fn condition<V: Verdict>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &S::Values) -> V + Send + Sync + 'static,
    ) {
        let task = Arc::new(task);
        let handler = tests::<T::Family, _, _>(move |values, context, memory| task(context, values).into_bool(memory));
        self.finish(TaskKind::Condition, Needs::of::<(), V>(), S::read, move |_| handler.clone());
    }

    /// Binds the instant `name!`.
    pub fn instant<V: Verdict>(
        mut self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Blackboard<'_>, &S::Values) -> V + Send + Sync + 'static,
    ) {
        self.spec.is_sure = V::IS_SURE;
        let task = Arc::new(task);
        let handler = tests::<T::Family, _, _>(move |values, context, memory| {
            task(context, &mut memory.blackboard(), values).into_bool(memory)
        });
        self.finish(TaskKind::Instant, Needs::of::<(), V>(), S::read, move |_| handler.clone());
    }

    /// Binds the scorer of `consider name`.
    pub fn scorer<N: Into<f64>>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &S::Values) -> N + Send + Sync + 'static,
    ) {
        let task = Arc::new(task);
        let handler = scores::<T::Family, _, _>(move |values, context, _| task(context, values).into());
        self.finish(TaskKind::Scorer, Needs::of::<(), ()>(), S::read, move |_| handler.clone());
    }

    /// As [`Binding::targets`].
    pub fn targets<V: Into<Value>>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, usize, &S::Values) -> Option<V> + Send + Sync + 'static,
    ) {
        let task = Arc::new(task);
        let handler =
            offers::<T::Family, _, _>(move |values, context, index, _| task(context, index, values).map(Into::into));
        self.finish(TaskKind::Targets, Needs::of::<(), ()>(), S::read, move |_| handler.clone());
    }

    /// As [`Binding::composite`].
    pub fn composite<U: Default + Clone + Send + Sync + 'static>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &Question, &mut U, &S::Values) -> Next + Send + Sync + 'static,
    ) {
        let task = Arc::new(task);
        let handler = asks::<T::Family, _, _>(move |values, context, question, memory| {
            memory.with_state(|state| task(context, question, state, values))
        });
        self.finish(TaskKind::Composite, Needs::of::<U, ()>(), S::read, move |_| handler.clone());
    }

    /// Binds the action `name`.
    pub fn action<O: Outcome>(
        self,
        task: impl Fn(&mut Context<'_, '_, '_, T>, &mut Tick<'_>, &S::Values) -> O + Send + Sync + 'static,
    ) -> ActionBinding<'r, T> {
        let task = Arc::new(task);
        ActionBinding(self.finish(
            TaskKind::Action,
            Needs::of::<(), O>(),
            S::read,
            move |Hooks { on_abort, on_pause }| {
                let task = Arc::clone(&task);
                acts::<T::Family, _, _, _, _>(
                    move |values, context, tick_data, memory| {
                        memory.act(tick_data, |tick, ()| task(context, tick, values))
                    },
                    move |_, context, _| on_abort.iter().for_each(|handler| handler(context)),
                    move |_, context, _| on_pause.iter().for_each(|handler| handler(context)),
                )
            },
        ))
    }

    /// Binds the action `name` to a coroutine, which gets the settings as they are when it starts.
    #[cfg(feature = "std")]
    pub fn coroutine<R>(self, task: impl Fn(Co<T>, S::Values) -> R + Send + Sync + 'static) -> ActionBinding<'r, T>
    where
        R: Future<Output: Verdict + 'static> + Send + 'static,
    {
        let task = Arc::new(task);
        ActionBinding(self.finish(
            TaskKind::Action,
            Needs::of_coroutine::<R::Output>(),
            S::read,
            move |Hooks { on_abort, on_pause }| {
                let task = Arc::clone(&task);
                acts::<T::Family, S::Values, _, _, _>(
                    move |values, context, tick_data, memory| {
                        Coroutine::resume::<T, _>(context, tick_data, memory, |co| task(co, values.clone()))
                    },
                    move |_, context, _| on_abort.iter().for_each(|handler| handler(context)),
                    move |_, context, _| on_pause.iter().for_each(|handler| handler(context)),
                )
            },
        ))
    }

    /// Binds the action `name` to objects. `make` is called for each node that uses it when a
    /// behavior is built, or at each tick if the node's settings read keys.
    pub fn object<A: Action<T> + Clone>(self, make: impl Fn(S::Values) -> A + Send + Sync + 'static) {
        self.object_behind(make, |object| object);
    }

    fn object_behind<P: Shared, A: Action<T>>(
        self,
        make: impl Fn(S::Values) -> P + Send + Sync + 'static,
        open: impl Fn(&P) -> &A + Copy + Shared,
    ) {
        let make = Arc::new(make);
        let handler = acts::<T::Family, P, _, _, _>(
            move |object, context, tick_data, memory| {
                memory.act(tick_data, |tick, state| open(object).tick(context, tick, state))
            },
            move |object, context, memory| memory.with_state(|state| open(object).abort(context, state)),
            move |object, context, memory| memory.with_state(|state| open(object).pause(context, state)),
        );
        let read = move |arguments: &mut Arguments<'_>| S::read(arguments).map(&*make);
        self.finish(TaskKind::Action, Needs::of::<A::State, A::Outcome>(), read, move |_| handler.clone());
    }

    fn finish<A: Shared, H: Handler<T::Family, A>>(
        self,
        kind: TaskKind,
        needs: Needs,
        read: impl Fn(&mut Arguments<'_>) -> Option<A> + Shared,
        handler: impl Fn(Hooks<T::Family>) -> H + Send + Sync + 'static,
    ) -> &'r mut Entry<T::Family> {
        self.insert(kind, needs, Arc::new(move |inputs, hooks| bind(handler(hooks), inputs, needs, read.clone())))
    }

    pub(super) fn insert(self, kind: TaskKind, needs: Needs, prepare: Prepare<T::Family>) -> &'r mut Entry<T::Family> {
        let spec = TaskSpec { kind, ..self.spec };
        self.registry.insert(Entry { spec, needs, prepare, hooks: Hooks::NONE, state_check: None })
    }
}

/// A bound action, which can still be given handlers.
pub struct ActionBinding<'r, T: Tasks>(&'r mut Entry<T::Family>);

impl<T: Tasks> ActionBinding<'_, T> {
    /// Calls `handler` when a run of the action ends without finishing.
    pub fn on_abort(self, handler: impl Fn(&mut Context<'_, '_, '_, T>) + Send + Sync + 'static) {
        self.0.hooks.on_abort = Some(Arc::new(handler));
    }

    /// Calls `handler` when a `pause` makes a run of the action stand still.
    pub fn on_pause(self, handler: impl Fn(&mut Context<'_, '_, '_, T>) + Send + Sync + 'static) -> Self {
        self.0.hooks.on_pause = Some(Arc::new(handler));
        self
    }
}

impl<T: Tasks> Registry<T> {
    /// Starts to bind a name. The new task replaces any of the same name and kind, and any subtree of that name.
    ///
    /// A name that is a keyword goes in backticks, here as in a tree: ``"`wait`"``. To change the tasks
    /// of agents that are running, bind inside [`Behavior::update`](crate::Behavior::update).
    #[track_caller]
    pub fn bind(&mut self, name: &str) -> Binding<'_, T> {
        let caller = core::panic::Location::caller();
        Binding {
            registry: self,
            spec: TaskSpec::new(name, TaskKind::Action, "").defined_at(caller.file(), caller.line()),
        }
    }

    /// Binds a task that needs no name, and returns the node that calls it.
    ///
    /// The node is an action if `bind` binds nothing, and is then reported as unbound.
    #[track_caller]
    pub fn unnamed(&mut self, bind: impl FnOnce(Binding<'_, T>)) -> Branch {
        self.unnamed += 1;
        let name = format!("#{}", self.unnamed);
        bind(self.bind(&name));
        let kinds = [
            (TaskKind::Condition, Kind::Condition),
            (TaskKind::Instant, Kind::Instant),
            (TaskKind::Scorer, Kind::Consider),
            (TaskKind::Composite, Kind::Custom),
        ];
        let bound = kinds.into_iter().find(|&(task, _)| self.get(&name, task).is_some());
        Branch::named(bound.map_or(Kind::Action, |(_, kind)| kind), &name)
    }
}
