//! gumption for Lua. With the feature `module` it is the library that `require "gumption"` loads. A game in Rust that
//! has a Lua state of its own uses [`Mods`].
//!
//! The classes are written in Lua, in `library/`, and built into the library. They talk to `gumption-bridge`.

mod data;
mod engine;
mod library;
mod mods;

pub use self::mods::{Joined, Moddable, Mods};

#[cfg(feature = "module")]
#[mlua::lua_module(name = "gumption", skip_memory_check)]
fn open(lua: &mlua::Lua) -> mlua::Result<mlua::Table> {
    library::Library::open(lua)?.require("gumption")
}
