//! The native half of `agent.gd`.
//!
//! A script may call back into it from any task, so no method borrows it mutably.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use godot::prelude::*;
use gumption::{Kind, Place, SharedBlackboard, Status};
use gumption_host::{Busy, Core};

use crate::{
    debugger,
    directory::{directory, on_main_thread},
    host::{Agent, GodotHost, STATUSES},
    log, save,
    squad::GumptionSquad,
    tree::GumptionTree,
    value,
};

/// The inside of a GumptionAgent. Games use that class.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
struct GumptionAgentCore {
    agent: RefCell<Option<Rc<Agent>>>,
    is_started: AtomicBool,
    /// How many of its methods are under way.
    depth: Cell<u32>,
}

#[godot_api]
impl GumptionAgentCore {
    /// `providers` have the tasks. `find_tasks` describes those of `scripts`, and is called once for each tree.
    #[func]
    fn start(
        &self,
        node: Gd<Node>,
        actor: Gd<Node>,
        providers: VarArray,
        scripts: PackedInt64Array,
        find_tasks: Callable,
    ) -> bool {
        let Some(mut tree) = node.get("tree").try_to::<Gd<GumptionTree>>().ok().filter(|_| on_main_thread()) else {
            return false;
        };
        let build = tree.bind_mut().build(node.get("entry").to_string(), scripts.to_vec(), find_tasks);
        let Some(build) = build else { return false };
        let host = GodotHost::new(&node, &actor, &providers, build.logged);
        let (entity, seed) =
            (host.actor, node.get("random_seed").try_to::<i64>().ok().and_then(|seed| seed.try_into().ok()));
        let agent = Agent::spawn(host, &build.behavior, (&directory(), entity), seed);
        agent.host().agent.get_or_init(|| Rc::downgrade(&agent));
        self.agent.replace(Some(agent));
        self.is_started.store(true, Ordering::Relaxed);
        true
    }

    /// Aborts what runs, and forgets the agent.
    #[func]
    fn stop(&self) {
        self.with(|agent| {
            agent.leave();
            self.agent.borrow_mut().take_if(|kept| Rc::ptr_eq(kept, agent));
        });
    }

    #[func]
    fn is_in_use(&self) -> bool {
        self.depth.get() > 0
    }

    #[func]
    fn is_held_by_debugger() -> bool {
        debugger::is_holding()
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<Node>> {
        self.with(|agent| value::object(agent.host().actor))
    }

    /// A tick that the game has not asked for, which is left out while time stands still.
    #[func]
    fn tick_frame(&self, delta: f64, budget: i64) {
        if delta > 0.0 && !debugger::is_holding() {
            self.tick(delta, budget);
        }
    }

    /// Returns a `Gumption.Status`. A budget of zero is the tree's own.
    #[func]
    fn tick(&self, delta: f64, budget: i64) -> i64 {
        let status = self.with(|agent| {
            let Ok(dt) = Duration::try_from_secs_f64(delta) else {
                return refuse(agent, format!("a tick cannot last {delta} seconds"));
            };
            let budget = (budget > 0).then(|| budget.try_into().unwrap_or(u32::MAX));
            let status = agent.tick(dt, budget);
            let status = status.map_or_else(|busy| refuse(agent, busy), Some)?;
            if status != Status::Running {
                agent.host().emit("finished", vslice![status == Status::Success]);
            }
            Some(status)
        });
        STATUSES.iter().position(|&known| Some(known) == status).unwrap_or_default() as i64
    }

    #[func]
    fn reset(&self) {
        self.with(Agent::reset);
    }

    #[func]
    fn leave(&self) {
        self.with(Agent::leave);
    }

    #[func]
    fn join(&self) {
        self.with(Agent::join);
    }

    #[func]
    fn pause(&self) {
        self.with(|agent| agent.change(|core, context| core.pause(context)));
    }

    #[func]
    fn wake(&self) {
        self.with(|agent| agent.change(|core, _| core.wake()));
    }

    #[func]
    fn set_time_scale(&self, scale: f64) {
        self.with(|agent| {
            agent.change(move |core, agent| core.set_time_scale(scale).unwrap_or_else(|error| refuse(agent, error)));
        });
    }

    #[func]
    fn set_squad(&self, squad: Option<Gd<GumptionSquad>>) {
        self.with(|agent| {
            squad.iter().for_each(|squad| debugger::name_squad(&squad.clone().upcast(), &squad.bind().board));
            let squad = squad.as_ref().map(Gd::bind).inspect(|squad| squad.space.set(agent.host().space));
            agent.share(&squad.map_or_else(SharedBlackboard::new, |squad| squad.board.clone()));
        });
    }

    #[func]
    fn send_signal(&self, name: GString, value: Variant) {
        self.with(|agent| agent.signal(&name.to_string(), value::from_variant(&value)));
    }

    #[func]
    fn get_key(&self, key: GString) -> Variant {
        self.with(|agent| match agent.key(&key.to_string()) {
            Ok(held) => value::to_variant(held.as_ref(), agent.host().space),
            Err(error) => refuse(agent, error),
        })
    }

    #[func]
    fn set_key(&self, key: GString, value: Variant) {
        self.with(|agent| {
            agent.set_key(&key.to_string(), value::from_variant(&value)).unwrap_or_else(|error| refuse(agent, error));
        });
    }

    #[func]
    fn get_key_names(&self) -> PackedStringArray {
        self.with(|agent| match agent.core() {
            Ok(core) => core.activity().keys().map(|(name, _)| name.into()).collect(),
            Err(Busy) => {
                agent.turn().lent().with(|call| call.keys().map(|(name, _)| name.into()).collect()).unwrap_or_default()
            }
        })
    }

    #[func]
    fn get_running_tasks(&self) -> PackedStringArray {
        let names = |places: &mut dyn Iterator<Item = Place<'_>>| {
            places.map(Place::node).filter(|node| node.kind() == Kind::Action).map(|node| node.name().into()).collect()
        };
        self.with(|agent| match agent.core() {
            Ok(core) => names(&mut core.active()),
            Err(Busy) => agent.turn().lent().with(|call| names(&mut call.active())).unwrap_or_default(),
        })
    }

    #[func]
    fn get_states(&self) -> PackedStringArray {
        self.with(|agent| agent.states().iter().map(GString::from).collect())
    }

    #[func]
    fn get_plan(&self) -> PackedStringArray {
        self.look(|core| core.activity().plan().map(|step| step.node().name().into()).collect())
    }

    #[func]
    fn get_failure(&self) -> GString {
        self.look(|core| core.failure().map(|(_, reason)| reason.into()).unwrap_or_default())
    }

    #[func]
    fn is_suspended(&self) -> bool {
        self.look(|core| core.is_suspended())
    }

    #[func]
    fn save_state(&self) -> PackedByteArray {
        self.with(|agent| match agent.core() {
            Ok(core) => save::to_bytes(core.save(), &agent.host().name()),
            Err(busy) => refuse(agent, format!("{busy}; save with `call_deferred`")),
        })
    }

    #[func]
    fn load_state(&self, bytes: PackedByteArray) -> godot::global::Error {
        let loaded = self.with(|agent| {
            let name = agent.host().name();
            let save = match save::from_bytes(&bytes) {
                Ok(save) => save,
                Err(error) => return Some(save::report(Err(error), &name)),
            };
            let load = move |core: &mut Core<GodotHost>, context: &mut Rc<Agent>| {
                // The scale is the node's property, and stays what that says.
                let scale = core.time_scale();
                let loaded = core.load(&save, context);
                _ = core.set_time_scale(scale);
                save::report(loaded, &name)
            };
            if agent.core().is_ok() {
                return agent.run(load).ok();
            }
            agent.reset();
            agent.change(move |core, context| _ = load(core, context));
            Some(godot::global::Error::OK)
        });
        loaded.unwrap_or(godot::global::Error::ERR_UNCONFIGURED)
    }
}

impl GumptionAgentCore {
    fn with<R: Default>(&self, operation: impl FnOnce(&Rc<Agent>) -> R) -> R {
        // A scene may be made on any thread, and sets its agents' properties there, before they have started.
        if !self.is_started.load(Ordering::Relaxed) || !on_main_thread() {
            return R::default();
        }
        let Some(agent) = self.agent.borrow().clone() else { return R::default() };
        self.depth.update(|depth| depth + 1);
        let result = operation(&agent);
        self.depth.update(|depth| depth - 1);
        result
    }

    fn look<R: Default>(&self, read: impl FnOnce(&Core<GodotHost>) -> R) -> R {
        self.with(|agent| agent.core().map_or_else(|busy| refuse(agent, busy), |core| read(&core)))
    }
}

fn refuse<R: Default>(agent: &Agent, why: impl std::fmt::Display) -> R {
    log::error(&format!("{}: {why}", agent.host().name()));
    R::default()
}
