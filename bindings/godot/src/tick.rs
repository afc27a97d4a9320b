//! What a task is handed besides its settings.

use std::{
    rc::{Rc, Weak},
    time::Duration,
};

use godot::{builtin::Signal, prelude::*};
use gumption::{Output, Tick, Value};

use crate::{
    directory::on_main_thread,
    host::{Agent, Request},
    log, value,
};

/// What a task knows about the tick that it is in.
///
/// A task gets it by having a parameter of this type. It is good only while that agent's tasks run.
///
/// ```gdscript
/// func open_door(tick: GumptionTick) -> void:
///     door.open()
///     await tick.wait(2.0)
///     door.close()
/// ```
#[derive(GodotClass)]
// It is not counted, so that the locals of an aborted coroutine cannot keep it.
#[class(no_init, base = Object)]
pub(crate) struct GumptionTick {
    /// The seconds handed to the action now. It is zero if an earlier action took this tick's time.
    #[var(get, no_set)]
    delta: PhantomVar<f64>,
    /// All the seconds handed to the action since it started.
    #[var(get, no_set)]
    elapsed: PhantomVar<f64>,
    /// Whether the action starts in this tick.
    #[var(get = is_first_tick, no_set)]
    is_first: PhantomVar<bool>,
    /// Whether the action has stood still since its last tick.
    #[var(get = has_been_paused, no_set)]
    was_paused: PhantomVar<bool>,
    /// The node that the agent acts for.
    #[var(get, no_set)]
    actor: PhantomVar<Option<Gd<Node>>>,
    /// The GumptionAgent that is being ticked.
    #[var(get, no_set)]
    agent: PhantomVar<Option<Gd<Node>>>,
    owner: Weak<Agent>,
    base: Base<Object>,
}

#[godot_api]
impl GumptionTick {
    /// Is never emitted. Awaiting it, as `next` and `wait` do, gives the coroutine back to the agent.
    #[signal]
    fn resumed();

    /// With `await`, goes on in the agent's next tick.
    #[func]
    fn next(&self) -> Signal {
        Signal::from_object_signal(&self.to_gd(), "resumed")
    }

    /// With `await`, goes on after this much of the agent's own time. What is left over goes to the next wait.
    #[func]
    fn wait(&self, seconds: f64) -> Signal {
        self.request(Request::Wait(span(seconds)));
        self.next()
    }

    /// If the action now returns running, it is left alone for this long, or until the agent is woken or signalled.
    /// `INF` has no end.
    #[func]
    fn sleep(&self, seconds: f64) {
        self.request(Request::Sleep(span(seconds)));
    }

    /// Makes the task fail with this reason, whatever it now returns. The debugger shows the reason.
    #[func]
    fn fail(&self, reason: GString) {
        self.request(Request::Fail(reason.to_string()));
    }

    /// As `fail`, for a mistake that should be mended. It is also logged, and the agent emits `faulted`.
    #[func]
    fn fault(&self, message: GString) {
        self.request(Request::Fault(message.to_string()));
    }

    #[func]
    fn get_delta(&self) -> f64 {
        self.read(|tick| tick.dt().as_secs_f64())
    }

    #[func]
    fn get_elapsed(&self) -> f64 {
        self.read(|tick| tick.elapsed().as_secs_f64())
    }

    #[func]
    fn is_first_tick(&self) -> bool {
        self.read(|tick| tick.is_first())
    }

    #[func]
    fn has_been_paused(&self) -> bool {
        self.read(|tick| tick.was_paused())
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<Node>> {
        value::object(upgrade(&self.owner)?.host().actor)
    }

    #[func]
    fn get_agent(&self) -> Option<Gd<Node>> {
        value::object(upgrade(&self.owner)?.host().node)
    }
}

impl GumptionTick {
    pub(crate) fn create(owner: Weak<Agent>) -> Gd<Self> {
        let (delta, elapsed, is_first, was_paused, actor, agent) = Default::default();
        Gd::from_init_fn(|base| Self { delta, elapsed, is_first, was_paused, actor, agent, owner, base })
    }

    fn read<R: Default>(&self, read: impl FnOnce(&Tick<'_>) -> R) -> R {
        let read =
            upgrade(&self.owner).and_then(|agent| agent.turn().lent().with(|call| call.tick().map(|tick| read(tick))));
        read.flatten().unwrap_or_default()
    }

    fn request(&self, request: Request) {
        match upgrade(&self.owner).filter(|agent| agent.turn().lent().with(|_| ()).is_some()) {
            Some(agent) => {
                // A fault stands, whatever the task says after it.
                let fault = agent.host().request.take().filter(|earlier| matches!(earlier, Request::Fault(_)));
                agent.host().request.set(fault.or(Some(request)));
            }
            None => log::error("A GumptionTick was used outside its agent's tasks."),
        }
    }
}

/// A key that a task writes.
///
/// A parameter of this type is a setting that takes a `$key`. So the tree says where the result goes, as in
/// `find_food! into=$target`.
///
/// ```gdscript
/// func find_food(into: GumptionKey) -> bool:
///     into.value = get_tree().get_first_node_in_group("food")
///     return into.value != null
/// ```
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub(crate) struct GumptionKey {
    /// What the key holds, or null. Only an instant or an action can write it.
    #[var(get, set)]
    value: PhantomVar<Variant>,
    owner: Weak<Agent>,
    output: Output<Value>,
    /// What it held when the task was called, for those that have no blackboard.
    first: Option<Value>,
}

#[godot_api]
impl GumptionKey {
    #[func]
    fn get_value(&self) -> Variant {
        let Some(agent) = upgrade(&self.owner) else { return Variant::nil() };
        let now = agent.turn().lent().with(|call| Some(call.blackboard()?.read(self.output))).flatten();
        value::to_variant(now.as_ref().unwrap_or(&self.first).as_ref(), agent.host().space)
    }

    #[func]
    fn set_value(&self, value: Variant) {
        let value = value::from_variant(&value);
        match upgrade(&self.owner).filter(|agent| agent.core().is_err()) {
            Some(agent) => agent.turn().set_output(self.output, value).unwrap_or_else(crate::script::note_error),
            None => log::error("A GumptionKey can be written only while its instant or its action runs."),
        }
    }
}

impl GumptionKey {
    pub(crate) fn create(owner: Weak<Agent>, output: Output<Value>, first: Option<Value>) -> Gd<Self> {
        Gd::from_object(Self { value: PhantomVar::default(), owner, output, first })
    }
}

fn upgrade(agent: &Weak<Agent>) -> Option<Rc<Agent>> {
    on_main_thread().then(|| agent.upgrade())?
}

fn span(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}
