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

/// gumption in a game's own Lua state. Scripts find it with `require "gumption"`, and bind to `gumption.mods`.
#[derive(Clone)]
pub struct Mods(Rc<Inside>);

struct Inside {
    runtime: Rc<Runtime>,
    module: Table,
    /// The number of `gumption.mods`.
    tasks: u32,
    enter: Function,
    leave: Function,
}

/// What the mods have bound in one registry, and so in the behavior that was built with it.
#[derive(Clone)]
pub struct Joined {
    mods: Mods,
    live: Guests,
    seen: Guests,
}

impl Mods {
    /// Loads gumption into a state, unless that has been done.
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        if let Some(mods) = lua.app_data_ref::<Self>() {
            return Ok(mods.clone());
        }
        let library = Library::open(lua)?;
        let (module, guest) = (library.require("gumption")?, library.require("gumption.guest")?);
        module.set("mods", guest.get::<Table>("mods")?)?;
        lua.register_module("gumption", &module)?;
        let (tasks, enter, leave) = (guest.get("number")?, guest.get("enter")?, guest.get("leave")?);
        let mods = Self(Rc::new(Inside { runtime: library.runtime, module, tasks, enter, leave }));
        lua.set_app_data(mods.clone());
        Ok(mods)
    }

    /// What `require "gumption"` gives, for a game whose mods have no `require`.
    pub fn module(&self) -> &Table {
        &self.0.module
    }

    /// Adds all that the mods have bound so far to a registry.
    pub fn join<T: Tasks + 'static>(&self, registry: &mut Registry<T>) -> Joined
    where
        for<'a, 'b, 'c> Context<'a, 'b, 'c, T>: Moddable,
    {
        let guests = self.guests();
        guests.apply(&Guests::default(), registry, |context, call| enter(context, call));
        Joined { mods: self.clone(), live: guests.clone(), seen: guests }
    }

    fn guests(&self) -> Guests {
        Guests::of(&self.0.runtime, self.0.tasks)
    }
}

impl Joined {
    /// Has a behavior take up what the mods have changed since, and says whether there was anything.
    ///
    /// After an error the behavior is as it was, and nothing is tried until a mod changes something more.
    pub fn update<T: Tasks + 'static>(&mut self, behavior: &mut Behavior<T>) -> Result<bool, gumption::Error>
    where
        for<'a, 'b, 'c> Context<'a, 'b, 'c, T>: Moddable,
    {
        let guests = self.mods.guests();
        if guests.is_same_as(&self.seen) {
            return Ok(false);
        }
        self.seen = guests.clone();
        behavior.update(|registry| {
            guests.apply(&self.live, registry, |context, call| enter(context, call));
            Ok(())
        })?;
        self.live = guests;
        Ok(true)
    }
}

fn enter(context: &mut (impl Moddable + ?Sized), call: &mut dyn FnMut(&Runtime)) -> Result<(), String> {
    let lua = context.lua().clone();
    let Mods(inside) = lua.app_data_ref::<Mods>().ok_or("the context's Lua state has no mods")?.clone();
    let entered = lua.scope(|scope| {
        let outer: (Value, Value) = inside.enter.call(context.lend(scope)?)?;
        call(&inside.runtime);
        inside.leave.call(outer)
    });
    entered.map_err(|error| error.to_string())
}
