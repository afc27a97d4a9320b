//! Calls an agent's tasks, and turns what it has to tell into its node's signals.

use std::{
    cell::{Cell, OnceCell},
    collections::BTreeSet,
    rc::{Rc, Weak},
    sync::{Arc, Mutex},
    time::Duration,
};

use godot::{builtin::AnyArray, global::PrintLevel, prelude::*};
use gumption::{Call, EntityId, Status, TaskKind, Value};
use gumption_host::{Answer, Host, Lent, Notice, Role, Wait};
use smallvec::SmallVec;

use crate::{
    coroutine::{Cancelled, Coroutine, Step},
    files, log, script,
    task::{Argument, Method, Task},
    tick::{GumptionKey, GumptionTick},
    value::{self, Space},
};

pub(crate) type Agent = gumption_host::Agent<GodotHost>;

/// The lines whose faults have been logged. A thousand agents must not log one mistake in every frame.
pub(crate) type Logged = Arc<Mutex<BTreeSet<Option<(String, usize)>>>>;

type Arguments = SmallVec<[Variant; 6]>;

pub(crate) struct GodotHost {
    /// The `GumptionAgent`.
    pub node: EntityId,
    pub actor: EntityId,
    pub space: Space,
    /// What the task that is being called has asked of its `GumptionTick`.
    pub request: Cell<Option<Request>>,
    pub agent: OnceCell<Weak<Agent>>,
    /// The objects that have its tasks.
    providers: Vec<(EntityId, Variant)>,
    tick: OnceCell<Gd<GumptionTick>>,
    cancelled: Rc<Cancelled>,
    logged: Logged,
}

pub(crate) enum Request {
    Fail(String),
    Fault(String),
    Sleep(Duration),
    Wait(Duration),
}

impl GodotHost {
    pub(crate) fn new(node: &Gd<Node>, actor: &Gd<Node>, providers: &VarArray, logged: Logged) -> Self {
        let provider = |object: Variant| (object.object_id().map_or(EntityId(0), value::entity), object);
        Self {
            node: value::entity(node.instance_id()),
            actor: value::entity(actor.instance_id()),
            space: if actor.is_class("CanvasItem") { Space::TwoD } else { Space::ThreeD },
            request: Cell::new(None),
            agent: OnceCell::new(),
            providers: providers.iter_shared().map(provider).collect(),
            tick: OnceCell::new(),
            cancelled: Rc::default(),
            logged,
        }
    }

    pub(crate) fn emit(&self, signal: &str, arguments: &[Variant]) {
        if let Some(mut node) = value::object::<Object>(self.node) {
            node.emit_signal(signal, arguments);
        }
    }

    /// The actor's path, to begin a message with.
    pub(crate) fn name(&self) -> String {
        let name = |actor: Gd<Node>| {
            if actor.is_inside_tree() { actor.get_path().to_string() } else { actor.get_name().to_string() }
        };
        value::object(self.actor).map_or("A freed node".into(), name)
    }

    fn weak(&self) -> Weak<Agent> {
        self.agent.get().cloned().unwrap_or_default()
    }

    fn tick_id(&self) -> Option<InstanceId> {
        self.tick.get().map(Gd::instance_id)
    }

    /// The error is the name of a setting that the task needs, and whose node has been freed.
    fn arguments<'t>(
        &self,
        task: &'t Task,
        method: &Method,
        role: Role,
        call: &mut Call<'_>,
    ) -> Result<Arguments, &'t str> {
        let (mut arguments, mut given) = (Arguments::new(), 0);
        for &argument in &method.arguments {
            let index = match argument {
                Argument::Setting(index) => index,
                Argument::Delta | Argument::Tick => {
                    arguments.push(match argument {
                        Argument::Delta => call.tick().map_or(0.0, |tick| tick.dt().as_secs_f64()).to_variant(),
                        _ => self.tick.get_or_init(|| GumptionTick::create(self.weak())).to_variant(),
                    });
                    given = arguments.len();
                    continue;
                }
            };
            let parameter = &task.settings[index];
            let held =
                call.setting(index).filter(|held| !matches!(held, &&Value::Entity(node) if value::is_gone(node)));
            let variant = match (call.output(index), held, &parameter.default) {
                (Some(output), ..) => GumptionKey::create(self.weak(), output, held.cloned()).to_variant(),
                (_, Some(Value::Text(word)), _) if !parameter.choices.is_empty() => {
                    parameter.choices.iter().find(|choice| choice.0 == **word).map_or(0, |choice| choice.1).to_variant()
                }
                (_, Some(_), _) => value::to_variant(held, parameter.space.unwrap_or(self.space)),
                // Left off the end, it gets the method's own default, which need not be a constant.
                (_, None, Some(default)) if matches!(role, Role::Task(_)) => {
                    arguments.push(default.0.clone());
                    continue;
                }
                (_, None, None) if matches!(role, Role::Task(_)) => return Err(&parameter.name),
                (_, None, default) => default.as_ref().map(|default| default.0.clone()).unwrap_or_default(),
            };
            arguments.push(variant);
            given = arguments.len();
        }
        arguments.truncate(given);
        Ok(arguments)
    }

    fn answer(&self, task: &Task, role: Role, step: Step) -> Result<Answer<Coroutine>, String> {
        let result = match (step, self.request.take()) {
            (_, Some(Request::Fault(message))) => return Err(message),
            (_, Some(Request::Fail(reason))) => return Ok(Answer::Failed(reason)),
            (Step::Stranded, _) => return Ok(Answer::Failed("what it awaits has been freed".into())),
            (Step::Stopped(coroutine), Some(Request::Wait(span))) if coroutine.awaits_tick() => {
                return Ok(Answer::Suspended(coroutine, Wait::Time(span)));
            }
            (Step::Stopped(coroutine), _) => return Ok(Answer::Suspended(coroutine, Wait::Tick)),
            (Step::Returned(result), Some(Request::Sleep(span))) if status(&result) == Some(Status::Running) => {
                return Ok(Answer::Sleep(span));
            }
            (Step::Returned(result), _) => result,
        };
        let (answer, wanted) = match role {
            Role::Task(TaskKind::Scorer) => {
                (value::from_variant(&result).and_then(|score| score.as_number()).map(Answer::Score), "a number")
            }
            Role::Task(TaskKind::Targets) => (targets(&result).map(Answer::Targets), "an array"),
            Role::Task(TaskKind::Condition) => {
                (result.try_to::<bool>().ok().map(|truth| Answer::Status(truth.into())), "a bool")
            }
            Role::Task(_) => (status(&result).map(Answer::Status), "nothing, a bool or a Gumption.Status"),
            Role::Abort | Role::Pause => return Ok(Answer::Status(Status::Success)),
        };
        answer.ok_or_else(|| {
            format!("`{}` returned {}, and must return {wanted}", task.run.name, value::type_name(&result))
        })
    }
}

impl Drop for GodotHost {
    fn drop(&mut self) {
        self.tick.take().filter(Gd::is_instance_valid).into_iter().for_each(Gd::free);
    }
}

impl Host for GodotHost {
    type Task = Task;
    type Coroutine = Coroutine;

    fn call(&self, task: &Task, role: Role, call: &Lent) -> Result<Answer<Coroutine>, String> {
        let method = match role {
            Role::Task(_) => Some(&task.run),
            Role::Abort => task.abort.as_ref(),
            Role::Pause => task.pause.as_ref(),
        };
        let Some(method) = method else { return Ok(Answer::Status(Status::Success)) };
        let Some((_, provider)) = self.providers.get(task.provider).filter(|(id, _)| !value::is_gone(*id)) else {
            return Ok(Answer::Failed("its node has been freed".into()));
        };
        let arguments = match call.with(|call| self.arguments(task, method, role, call)).expect("a task has a call") {
            Ok(arguments) => arguments,
            Err(setting) => return Ok(Answer::Failed(format!("its `{setting}` has been freed"))),
        };
        let (result, error) = script::call(provider, &method.name, &arguments);
        let answer = self.answer(task, role, Step::of(result, self.tick_id(), &self.cancelled));
        error.map_or(answer, Err)
    }

    fn resume(&self, task: &Task, coroutine: Coroutine) -> Result<Answer<Coroutine>, String> {
        let step = coroutine.resume(self.tick_id()).inspect_err(|_| self.request.set(None))?;
        self.answer(task, Role::Task(TaskKind::Action), step)
    }

    fn is_gone(&self, entity: EntityId) -> bool {
        value::is_gone(entity)
    }

    fn notify(&self, notice: Notice<'_>) {
        match notice {
            Notice::Fault(fault) => {
                let (position, message) = (fault.position(), files::localized(&fault.to_string()));
                let line = position.as_ref().map(|position| (position.file().into(), position.line()));
                if self.logged.lock().is_ok_and(|mut logged| logged.insert(line)) {
                    log::print(PrintLevel::Error, &format!("{}: {message}", self.name()), position.as_ref());
                }
                self.emit("faulted", vslice![message]);
            }
            Notice::Sent(signal) => {
                let name = StringName::from(signal.name()).to_variant();
                self.emit("signal_sent", &[name, value::to_variant(signal.value(), self.space)]);
            }
        }
    }
}

/// The values of `Gumption.Status`. A method that stops at an error returns zero.
pub(crate) const STATUSES: [Status; 3] = [Status::Failure, Status::Success, Status::Running];

fn status(result: &Variant) -> Option<Status> {
    match result.get_type() {
        VariantType::NIL => Some(Status::Success),
        VariantType::BOOL => Some(result.booleanize().into()),
        VariantType::INT => STATUSES.get(usize::try_from(result.to::<i64>()).ok()?).copied(),
        _ => None,
    }
}

fn targets(result: &Variant) -> Option<Vec<Value>> {
    let items: AnyArray = result.try_to().ok().or_else(|| {
        let is_packed = result.get_type().ord() >= VariantType::PACKED_BYTE_ARRAY.ord();
        is_packed.then(|| godot::global::type_convert(result, VariantType::ARRAY.ord().into()).to())
    })?;
    Some(items.iter_shared().filter_map(|item| value::from_variant(&item)).collect())
}
