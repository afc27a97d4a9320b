//! An agent that a script may use at any moment, also from its own tasks.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet, VecDeque},
    fmt,
    ops::Deref,
    rc::{Rc, Weak},
    time::Duration,
};

use gumption::{
    Blackboard, Call, EntityId, KeyError, Kind, Node, NodeId, Options, Output, Place, Plain, Recipient,
    SharedBlackboard, Signal, Status, Value,
};

use crate::{
    action::{Run, Suspended},
    directory::Directory,
    host::{Answer, Host, Notice, Role},
    lend::Lent,
};

/// A behavior whose tasks are a host's.
pub type Behavior<H> = gumption::Behavior<Plain<Context<H>>>;
/// The tasks of a host.
pub type Registry<H> = gumption::Registry<Plain<Context<H>>>;
/// What the engine hands to each task.
pub type Context<H> = Rc<Agent<H>>;
/// The engine's own agent.
pub type Core<H> = gumption::Agent<Plain<Context<H>>>;

type Change<H> = Box<dyn FnOnce(&mut Core<H>, &mut Context<H>)>;

/// An agent with its host. Dropping it calls nothing, so [`leave`](Self::leave) first.
pub struct Agent<H: Host> {
    host: H,
    /// Borrowed for as long as the engine runs.
    core: RefCell<Core<H>>,
    lent: Lent,
    /// What has to wait until the engine has returned.
    changes: RefCell<VecDeque<Change<H>>>,
    writes: RefCell<Vec<(String, Option<Value>)>>,
    refusals: RefCell<Vec<KeyError>>,
    /// A reset is among the changes, so no action is ticked any more.
    pub(crate) is_stopping: Cell<bool>,
    pub(crate) coroutines: RefCell<Vec<Option<Suspended<H::Coroutine>>>>,
    pub(crate) targets: RefCell<BTreeMap<NodeId, Vec<Value>>>,
    directory: Rc<Directory<Weak<Self>>>,
    entity: EntityId,
    number: u64,
    squad: RefCell<Option<SharedBlackboard>>,
    is_listed: Cell<bool>,
}

/// The agent is in the middle of a tick or an abort.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Busy;

impl<H: Host> Agent<H> {
    /// A new agent of an entity, which has joined the directory. With no seed, its number there is its seed.
    pub fn spawn(
        host: H,
        behavior: &Behavior<H>,
        (directory, entity): (&Rc<Directory<Weak<Self>>>, EntityId),
        seed: Option<u64>,
    ) -> Rc<Self> {
        Run::register();
        let number = directory.next_number();
        let mut core = behavior.spawn_seeded(seed.unwrap_or(number));
        core.set_number(number);
        let agent = Rc::new(Self {
            host,
            core: RefCell::new(core),
            lent: Lent::default(),
            changes: RefCell::default(),
            writes: RefCell::default(),
            refusals: RefCell::default(),
            is_stopping: Cell::new(false),
            coroutines: RefCell::default(),
            targets: RefCell::default(),
            directory: Rc::clone(directory),
            entity,
            number,
            squad: RefCell::default(),
            is_listed: Cell::new(false),
        });
        agent.join();
        agent
    }

    /// Its host.
    pub fn host(&self) -> &H {
        &self.host
    }

    /// The call that it is making.
    pub fn lent(&self) -> &Lent {
        &self.lent
    }

    /// The engine's agent, to look at.
    pub fn core(&self) -> Result<impl Deref<Target = Core<H>>, Busy> {
        self.core.try_borrow().map_err(|_| Busy)
    }

    /// Ticks it, and delivers what it has sent.
    pub fn tick(self: &Rc<Self>, dt: Duration, budget: Option<u32>) -> Result<Status, Busy> {
        self.run(|core, context| {
            core.blackboard().forget_entities(|entity| self.host.is_gone(entity));
            core.tick_with(dt, context, budget.map_or(Options::new(), |steps| Options::new().budget(steps)))
        })
    }

    /// Does something with the engine's agent now, and then all that has had to wait for it.
    pub fn run<R>(self: &Rc<Self>, operation: impl FnOnce(&mut Core<H>, &mut Context<H>) -> R) -> Result<R, Busy> {
        let (mut core, mut context) = (self.core.try_borrow_mut().map_err(|_| Busy)?, Rc::clone(self));
        let result = operation(&mut core, &mut context);
        loop {
            if !self.writes.borrow().is_empty() {
                self.write_pending(&mut core.blackboard());
            }
            let Some(change) = self.changes.borrow_mut().pop_front() else { break };
            change(&mut core, &mut context);
        }
        self.targets.take();
        let sent: Vec<_> = std::iter::from_fn(|| core.take_sent()).collect();
        for signal in &sent {
            self.deliver(signal, &mut core);
        }
        let faults: Vec<_> = std::iter::from_fn(|| core.take_fault()).collect();
        drop(core);
        let refusals = self.refusals.take();
        let notices = refusals.iter().map(Notice::Refused).chain(faults.iter().map(Notice::Fault));
        notices.chain(sent.iter().map(Notice::Sent)).for_each(|notice| self.host.notify(notice));
        Ok(result)
    }

    /// As [`run`](Self::run), but in the middle of a tick it waits for the end.
    pub fn change(self: &Rc<Self>, change: impl FnOnce(&mut Core<H>, &mut Context<H>) + 'static) {
        self.changes.borrow_mut().push_back(Box::new(change));
        _ = self.run(|_, _| {});
    }

    /// Aborts what runs. In the middle of a tick, that comes as soon as it can, and no other action is ticked first.
    pub fn reset(self: &Rc<Self>) {
        // A hook that asks for the reset which it is part of would never end.
        if !self.is_stopping.replace(true) {
            self.change(|core, context| {
                core.reset(context);
                context.is_stopping.set(false);
            });
        }
    }

    /// Resets it, and takes it out of the directory.
    pub fn leave(self: &Rc<Self>) {
        self.list(None);
        self.reset();
    }

    /// Puts it in the directory again.
    pub fn join(self: &Rc<Self>) {
        self.list(Some(Rc::downgrade(self)));
    }

    /// Makes it one of the squad that has this blackboard.
    pub fn share(self: &Rc<Self>, board: &SharedBlackboard) {
        let was_listed = self.is_listed.get();
        self.list(None);
        self.squad.replace(Some(board.clone()));
        self.list(was_listed.then(|| Rc::downgrade(self)));
        let board = board.clone();
        self.change(move |core, _| core.share(&board));
    }

    /// Gives it a signal, for its next tick.
    pub fn signal(self: &Rc<Self>, name: &str, value: Option<Value>) {
        let name = name.to_owned();
        self.change(move |core, _| _ = core.signal_with(&name, value));
    }

    /// The states that it is in, outer ones first. In a tick they are those around its running leaves and its task.
    pub fn states(&self) -> Vec<String> {
        if let Ok(core) = self.core() {
            return core.activity().states().map(Into::into).collect();
        }
        let around = |call: &mut Call<'_>| {
            let nodes = call.active().chain([call.place()]).flat_map(Place::path).map(Place::node);
            let mut seen = BTreeSet::new();
            let states = nodes.filter(|node| node.kind() == Kind::State && seen.insert(node.id()));
            states.filter_map(Node::subject).map(Into::into).collect()
        };
        self.lent.with(around).unwrap_or_default()
    }

    /// What a key holds.
    pub fn key(&self, name: &str) -> Result<Option<Value>, String> {
        let held = match self.core.try_borrow_mut() {
            // The blackboard has the latest values of shared keys.
            Ok(mut core) => core.blackboard().get(name).map(Some).or_else(|| find(core.activity().keys(), name)),
            Err(_) => self.lent.with(|call| find(call.keys(), name)).ok_or_else(|| Busy.to_string())?,
        };
        let held = held.ok_or_else(|| format!("the tree has no key `${name}`"))?;
        let writes = self.writes.borrow();
        let held = writes.iter().rfind(|(key, _)| key == name).map_or(held, |(_, value)| value.clone());
        Ok(held.filter(|value| !matches!(value, &Value::Entity(entity) if self.host.is_gone(entity))))
    }

    /// Writes or clears a key or a parameter.
    ///
    /// The tree sees a write from a condition or a hook only from the next instant or action on.
    pub fn set_key(&self, name: &str, value: Option<Value>) -> Result<(), KeyError> {
        if let Ok(mut core) = self.core.try_borrow_mut() {
            return write(value, |value| match value {
                Some(value) => core.set_parameter(name, value),
                None => core.blackboard().clear(name),
            });
        }
        let written = self.lent.with(|call| Some(write_key(&mut call.blackboard()?, name, value.clone())));
        written.flatten().unwrap_or_else(|| {
            self.writes.borrow_mut().push((name.into(), value));
            Ok(())
        })
    }

    /// Writes or clears the key that a setting names. `None` unless an instant or an action is being called.
    pub fn set_output(&self, output: Output<Value>, value: Option<Value>) -> Option<Result<(), KeyError>> {
        self.lent.with(|call| {
            let mut board = call.blackboard()?;
            Some(write(value, |value| board.write(output, value)))
        })?
    }

    pub(crate) fn call(&self, task: &H::Task, role: Role, call: &mut Call<'_>) -> Option<Answer<H::Coroutine>> {
        self.enter(call, || self.host.call(task, role, &self.lent))
    }

    pub(crate) fn resume(
        &self,
        task: &H::Task,
        coroutine: H::Coroutine,
        call: &mut Call<'_>,
    ) -> Option<Answer<H::Coroutine>> {
        self.enter(call, || self.host.resume(task, coroutine))
    }

    /// Runs a script, whose error becomes a fault.
    fn enter<R>(&self, call: &mut Call<'_>, script: impl FnOnce() -> Result<R, String>) -> Option<R> {
        if !self.writes.borrow().is_empty()
            && let Some(mut board) = call.blackboard()
        {
            self.write_pending(&mut board);
        }
        self.lent.lend(call, script).map_err(|message| call.fault(message)).ok()
    }

    fn write_pending(&self, board: &mut Blackboard<'_>) {
        for (name, value) in self.writes.take() {
            let refusal = write_key(board, &name, value).err();
            self.refusals.borrow_mut().extend(refusal);
        }
    }

    fn deliver(self: &Rc<Self>, signal: &Signal, core: &mut Core<H>) {
        let receivers = match (signal.to(), &*self.squad.borrow()) {
            (Recipient::Entity(entity), _) => self.directory.by_entity.members(&entity),
            (Recipient::Squad, Some(squad)) => self.directory.by_squad.members(squad),
            (Recipient::Squad, None) => vec![Rc::downgrade(self)],
            _ => return,
        };
        if receivers.is_empty() && signal.to() != Recipient::Squad {
            core.report_undelivered(signal);
        }
        for receiver in receivers.iter().filter_map(Weak::upgrade) {
            let (name, value) = (signal.name(), signal.value().cloned());
            // No script is called here, so a receiver's fault waits for its own tick.
            if Rc::ptr_eq(&receiver, self) {
                core.signal_with(name, value);
            } else if let Ok(mut core) = receiver.core.try_borrow_mut() {
                core.signal_with(name, value);
            } else {
                receiver.signal(name, value);
            }
        }
    }

    fn list(&self, entry: Option<Weak<Self>>) {
        self.is_listed.set(entry.is_some());
        if let Some(squad) = &*self.squad.borrow() {
            self.directory.by_squad.set(squad, self.number, entry.clone());
        }
        self.directory.by_entity.set(&self.entity, self.number, entry);
    }
}

impl<H: Host> Drop for Agent<H> {
    fn drop(&mut self) {
        self.list(None);
    }
}

fn find<'a>(mut keys: impl Iterator<Item = (&'a str, Option<&'a Value>)>, name: &str) -> Option<Option<Value>> {
    keys.find(|&(key, _)| key == name).map(|(_, value)| value.cloned())
}

fn write_key(board: &mut Blackboard<'_>, name: &str, value: Option<Value>) -> Result<(), KeyError> {
    write(value, |value| match value {
        Some(value) => board.set(name, value),
        None => board.clear(name),
    })
}

/// Scripts have no type for durations, so a key that holds one takes a number of seconds.
fn write(value: Option<Value>, mut set: impl FnMut(Option<Value>) -> Result<(), KeyError>) -> Result<(), KeyError> {
    let span = value.as_ref().and_then(|seconds| Duration::try_from_secs_f64(seconds.as_number()?).ok());
    set(value).or_else(|error| span.and_then(|span| set(Some(span.into())).ok()).ok_or(error))
}

impl fmt::Display for Busy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the agent is in the middle of its own tick")
    }
}

impl std::error::Error for Busy {}
