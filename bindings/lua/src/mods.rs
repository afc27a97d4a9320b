//! Lets the mods of a game in Rust bind tasks beside the game's own.

use std::rc::Rc;

use gumption::{Behavior, Context, Registry, Tasks};
use gumption_bridge::{Guests, Runtime};
use mlua::{Function, Lua, Scope, Table, Value};

use crate::library::Library;

/// A game's context, as its mods see it.
pub trait Moddable {
    /// The state that [`Mods::new`] was given.
    fn lua(&self) -> &Lua;

    /// What a mod's task gets as its context. It is made for each call, so it may borrow.
    fn lend<'scope, 'env>(&'env mut self, scope: &'scope Scope<'scope, 'env>) -> mlua::Result<Value>;
}

/// gumption in a game's own Lua state. Scripts find it with `require "gumption"`, and bind to `gumption.mods(name)`.
#[derive(Clone)]
pub struct Mods(Rc<Inside>);

struct Inside {
    runtime: Rc<Runtime>,
    module: Table,
    /// Gives the number of the tasks that have a name.
    number: Function,
    enter: Function,
    leave: Function,
}

/// What the mods have bound in one registry, and so in the behavior that was built with it.
pub struct Joined {
    mods: Mods,
    tasks: u32,
    live: Guests,
}

impl Mods {
    /// Loads gumption into a state, unless that has been done.
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        if let Some(mods) = lua.app_data_ref::<Self>() {
            return Ok(mods.clone());
        }
        let library = Library::open(lua)?;
        let (module, guest) = (library.require("gumption")?, library.require("gumption.guest")?);
        module.set("mods", guest.get::<Function>("mods")?)?;
        lua.register_module("gumption", &module)?;
        let (number, enter, leave) = (guest.get("number")?, guest.get("enter")?, guest.get("leave")?);
        let mods = Self(Rc::new(Inside { runtime: library.runtime, module, number, enter, leave }));
        lua.set_app_data(mods.clone());
        Ok(mods)
    }

    /// What `require "gumption"` gives, for a game whose mods have no `require`.
    pub fn module(&self) -> &Table {
        &self.0.module
    }

    /// Adds to a registry all that has been bound to `gumption.mods(name)` so far. A name is for one behavior.
    pub fn join<T: Tasks + 'static>(&self, name: &str, registry: &mut Registry<T>) -> mlua::Result<Joined>
    where
        for<'a, 'b, 'c> Context<'a, 'b, 'c, T>: Moddable,
    {
        let tasks = self.0.number.call(name)?;
        let live = Guests::of(&self.0.runtime, tasks);
        live.apply(&Guests::default(), registry, move |context, call| enter(context, tasks, call));
        Ok(Joined { mods: self.clone(), tasks, live })
    }
}

impl Joined {
    /// Has a behavior take up what the mods have changed since, and says whether there was anything.
    ///
    /// An error undoes those changes. So call it after each mod has loaded, and a broken one keeps no other out.
    pub fn update<T: Tasks + 'static>(&mut self, behavior: &mut Behavior<T>) -> Result<bool, gumption::Error>
    where
        for<'a, 'b, 'c> Context<'a, 'b, 'c, T>: Moddable,
    {
        let (runtime, tasks) = (&self.mods.0.runtime, self.tasks);
        let guests = Guests::of(runtime, tasks);
        if guests.is_same_as(&self.live) {
            return Ok(false);
        }
        let updated = behavior.update(|registry| {
            guests.apply(&self.live, registry, move |context, call| enter(context, tasks, call));
            Ok(())
        });
        updated.inspect_err(|_| self.live.restore(runtime, tasks))?;
        self.live = guests;
        Ok(true)
    }
}

fn enter(context: &mut (impl Moddable + ?Sized), tasks: u32, call: &mut dyn FnMut(&Runtime)) -> Result<(), String> {
    let lua = context.lua().clone();
    let Mods(inside) = lua.app_data_ref::<Mods>().ok_or("the context's Lua state has no mods")?.clone();
    let entered = lua.scope(|scope| {
        let outer: (Value, Value) = inside.enter.call((tasks, context.lend(scope)?))?;
        call(&inside.runtime);
        inside.leave.call(outer)
    });
    entered.map_err(|error| error.to_string())
}
