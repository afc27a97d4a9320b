//! The module `gumption.engine`: the few functions through which the Lua reaches the engine.

use std::{cell::OnceCell, rc::Rc};

use gumption::Status;
use gumption_bridge::{Invocation, Runtime, Script};
use mlua::{AnyUserData, Function, Lua, LuaString, Result, Table, Value, Variadic};

use crate::data::{Classes, Handle};

/// The function in `dispatch.lua`.
struct Dispatch(Rc<OnceCell<Function>>);

impl Script for Dispatch {
    fn call(&self, Invocation { step, place, member, run, seconds }: Invocation) -> std::result::Result<f64, Box<str>> {
        let dispatch = self.0.get().ok_or("gumption has not been loaded")?;
        dispatch.call((step, place, member, run, seconds)).map_err(|error| error.to_string().into())
    }
}

/// A request and a tick each return a result, a message if they have failed, and whether there are notices.
pub(crate) fn open(lua: &Lua, classes: Classes) -> Result<(Rc<Runtime>, Table)> {
    let dispatch = Rc::new(OnceCell::new());
    let (runtime, engine) = (Rc::new(Runtime::new(Dispatch(Rc::clone(&dispatch)))), lua.create_table()?);
    engine.set("is_native", cfg!(feature = "module"))?;
    engine
        .set("set_dispatch", lua.create_function(move |_, function: Function| Ok(dispatch.set(function).is_ok()))?)?;

    let own = Rc::downgrade(&runtime);
    engine.set("own", lua.create_function(move |_, number| Ok(Handle(number, own.clone())))?)?;
    engine.set("release", lua.create_function(|_, handle: AnyUserData| handle.destroy())?)?;

    let (own, own_classes) = (Rc::clone(&runtime), classes.clone());
    let request = move |lua: &Lua, (name, values): (LuaString, Variadic<Value>)| {
        let reply = match values.into_iter().map(|value| own_classes.read(value, 0)).collect() {
            Ok(arguments) => own.request(&name.to_str()?, arguments).map_err(|failure| failure.message),
            Err(mlua::Error::RuntimeError(message)) => Err(message),
            Err(error) => Err(error.to_string()),
        };
        match reply {
            Ok(reply) => Ok((own_classes.write(lua, reply)?, None, own.has_notices())),
            Err(message) => Ok((Value::Nil, Some(message), own.has_notices())),
        }
    };
    engine.set("request", lua.create_function(request)?)?;

    let own = Rc::clone(&runtime);
    let tick = move |_: &Lua, (handle, seconds, budget): (AnyUserData, f64, u32)| {
        let number = handle.borrow::<Handle>()?.0;
        Ok(match own.tick(number, seconds, budget) {
            Ok(Status::Failure) => (1, None, own.has_notices()),
            Ok(Status::Success) => (2, None, own.has_notices()),
            Ok(Status::Running) => (3, None, own.has_notices()),
            Err(failure) => (0, Some(failure.message), own.has_notices()),
        })
    };
    engine.set("tick", lua.create_function(tick)?)?;

    let own = Rc::clone(&runtime);
    engine.set("take_notices", lua.create_function(move |lua, ()| classes.write(lua, own.take_notices()))?)?;
    Ok((runtime, engine))
}
