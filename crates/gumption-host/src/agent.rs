//! An agent that a script may use at any moment, also from its own tasks.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    marker::PhantomData,
    ops::Deref,
    rc::{Rc, Weak},
    sync::Arc,
    time::Duration,
};

use gumption::{
    Call, DynamicBinding, EntityId, Options, Plain, Recipient, SharedBlackboard, Signal, Status, TaskKind, Value,
};

use crate::{
    answer::{Answer, Role},
    bind::bind,
    directory::Directory,
    host::{Host, Notice},
    task::{Run, Task},
    turn::{Busy, Turn, find_key, write},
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
    turn: Turn,
    /// What has to wait until the engine has returned.
    changes: RefCell<VecDeque<Change<H>>>,
    coroutines: RefCell<Vec<Option<H::Coroutine>>>,
    directory: Rc<Directory<Weak<Self>>>,
    entity: EntityId,
    number: u64,
    squad: RefCell<Option<SharedBlackboard>>,
    is_listed: Cell<bool>,
}

impl<H: Host> Agent<H> {
    /// As [`bind`], for one of its host's tasks.
    pub fn bind(binding: DynamicBinding<'_, Plain<Context<H>>>, kind: (TaskKind, bool), task: Arc<H::Task>) {
        bind(binding, kind, Arc::new(Hosted::<H>(task, PhantomData)));
    }

    /// A new agent of an entity, which has joined the directory. With no seed, its number there is its seed.
    pub fn spawn(
        host: H,
        behavior: &Behavior<H>,
        (directory, entity): (&Rc<Directory<Weak<Self>>>, EntityId),
        seed: Option<u64>,
    ) -> Rc<Self> {
        let number = directory.next_number();
        let mut core = behavior.spawn_seeded(seed.unwrap_or(number));
        core.set_number(number);
        let agent = Rc::new(Self {
            host,
            core: RefCell::new(core),
            turn: Turn::default(),
            changes: RefCell::default(),
            coroutines: RefCell::default(),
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

    /// How its tasks reach it.
    pub fn turn(&self) -> &Turn {
        &self.turn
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
        while let Some(change) = self.next_change() {
            change(&mut core, &mut context);
        }
        self.turn.end();
        let sent: Vec<_> = std::iter::from_fn(|| core.take_sent()).collect();
        for signal in &sent {
            self.deliver(signal, &mut core);
        }
        let faults: Vec<_> = std::iter::from_fn(|| core.take_fault()).collect();
        drop(core);
        faults
            .iter()
            .map(Notice::Fault)
            .chain(sent.iter().map(Notice::Sent))
            .for_each(|notice| self.host.notify(notice));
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
        if !self.turn.set_stopping(true) {
            self.change(|core, context| {
                core.reset(context);
                context.turn.set_stopping(false);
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
        self.core().map_or_else(|Busy| self.turn.states(), |core| core.activity().states().map(Into::into).collect())
    }

    /// What a key holds.
    pub fn key(&self, name: &str) -> Result<Option<Value>, String> {
        let held = match self.core.try_borrow_mut() {
            // The blackboard has the latest values of shared keys.
            Ok(mut core) => core
                .blackboard()
                .get(name)
                .map_or_else(|| find_key(core.activity().keys(), name), |held| Ok(Some(held))),
            Err(_) => self.turn.key(name),
        };
        Ok(held?.filter(|value| !matches!(value, &Value::Entity(entity) if self.host.is_gone(entity))))
    }

    /// Writes or clears a key or a parameter.
    pub fn set_key(&self, name: &str, value: Option<Value>) -> Result<(), String> {
        let Ok(mut core) = self.core.try_borrow_mut() else { return self.turn.set_key(name, value) };
        let written = write(core.blackboard().get(name), value, |value| match value {
            Some(value) => core.set_parameter(name, value),
            None => core.blackboard().clear(name),
        });
        written.map_err(|error| error.to_string())
    }

    fn next_change(&self) -> Option<Change<H>> {
        self.changes.borrow_mut().pop_front()
    }

    fn keep(&self, coroutine: H::Coroutine) -> Slot {
        let mut slots = self.coroutines.borrow_mut();
        let slot = slots.iter().position(Option::is_none).unwrap_or_else(|| {
            slots.push(None);
            slots.len() - 1
        });
        slots[slot] = Some(coroutine);
        Slot(slot)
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

struct Hosted<H: Host>(Arc<H::Task>, PhantomData<fn(H)>);

/// Where an agent keeps a coroutine, which may not leave its thread.
struct Slot(usize);

impl Run for Slot {
    type Saved = ();
}

impl<H: Host> Task<Plain<Context<H>>> for Hosted<H> {
    type Run = Slot;

    fn call(&self, agent: &mut Context<H>, role: Role, run: &mut Option<Slot>, call: &mut Call<'_>) -> Option<Answer> {
        let slot = run.take_if(|_| role != Role::Pause);
        // An abort drops it first, so that nothing which the hook does can resume it.
        let coroutine = slot.and_then(|Slot(slot)| agent.coroutines.borrow_mut()[slot].take());
        let is_tick = role == Role::Task(TaskKind::Action);
        let answer = match coroutine.filter(|_| is_tick) {
            Some(coroutine) => agent.turn.lend(call, || agent.host.resume(&self.0, coroutine)),
            None => agent.turn.lend(call, || agent.host.call(&self.0, role, agent.turn.lent())),
        };
        Some(answer.map_err(|message| call.fault(message)).ok()?.keeping(|coroutine| {
            if is_tick {
                *run = Some(agent.keep(coroutine));
            }
        }))
    }

    fn turn<'a>(&self, agent: &'a Context<H>) -> Option<&'a Turn> {
        Some(&agent.turn)
    }
}
