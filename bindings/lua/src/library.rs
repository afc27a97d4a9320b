//! Loads the Lua in `library/`, with no need for `package` or a disk.

use std::rc::Rc;

use gumption_bridge::Runtime;
use mlua::{Function, Lua, Result, Table};

use crate::{data::Classes, engine};

macro_rules! sources {
    ($($name:literal)+) => {
        [("gumption", include_str!("../library/gumption/init.lua")),
        $((concat!("gumption.", $name), include_str!(concat!("../library/gumption/", $name, ".lua")))),+]
    };
}

const SOURCES: [(&str, &str); 17] = sources! {
    "agent" "behavior" "blackboard" "call" "crowd" "dispatch" "guest" "link" "objects" "runtime" "saves" "selector" "tasks"
    "tree" "values" "versions"
};

const LOADER: &str = "
    local chunks, loaded = ...
    local function require(name)
        loaded[name] = loaded[name] or chunks[name](require)
        return loaded[name]
    end
    return require";

pub(crate) struct Library {
    pub runtime: Rc<Runtime>,
    require: Function,
}

impl Library {
    pub(crate) fn open(lua: &Lua) -> Result<Self> {
        let (chunks, loaded) = (lua.create_table()?, lua.create_table()?);
        for (name, source) in SOURCES {
            let chunk = lua.load(format!("local require = ... {source}")).set_name(format!("=[{name}]"));
            chunks.set(name, chunk.into_function()?)?;
        }
        let require: Function = lua.load(LOADER).set_name("=[gumption]").call((chunks, &loaded))?;
        let classes = Classes::new(&require.call("gumption.values")?, &require.call("gumption.objects")?)?;
        let (runtime, engine) = engine::open(lua, classes)?;
        loaded.set("gumption.engine", engine)?;
        Ok(Self { runtime, require })
    }

    pub(crate) fn require(&self, name: &str) -> Result<Table> {
        self.require.call(name)
    }
}
