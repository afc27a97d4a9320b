//! A game in Rust whose mods, in Lua, bind tasks beside its own: `cargo run --example mods --features lua54`.

use std::time::Duration;

use gumption::{Behavior, Registry, Tree};
use gumption_lua::{Moddable, Mods};
use mlua::{Lua, Scope, UserData, UserDataMethods, Value};

const TREE: &str = "
tree villager
  selector @day
    work!
";

const MOD: &str = r#"
local gumption = require("gumption")

gumption.mods("villager"):children("day"):prepend({
  "cooldown 1h",
  gumption.coroutine(function(villager, _, call)
    villager:say("A dance!")
    call:wait(2)
    villager:say("Enough.")
  end),
})
"#;

struct Voice(Vec<String>);

impl UserData for Voice {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method_mut("say", |_, voice, words| {
            voice.0.push(words);
            Ok(())
        });
    }
}

struct Villager<'a> {
    voice: &'a mut Voice,
    lua: &'a Lua,
}

#[gumption::tasks]
impl Villager<'_> {
    fn work(&mut self) {
        self.voice.0.push("Work, work.".into());
    }
}

impl Moddable for Villager<'_> {
    fn lua(&self) -> &Lua {
        self.lua
    }

    fn lend<'scope, 'env>(&'env mut self, scope: &'scope Scope<'scope, 'env>) -> mlua::Result<Value> {
        scope.create_userdata_ref_mut(self.voice).map(Value::UserData)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (lua, mut registry) = (Lua::new(), Registry::new());
    let mut joined = Mods::new(&lua)?.join::<Villager>("villager", &mut registry)?;
    let mut behavior = Behavior::builder(&Tree::parse(TREE)?).registry(&registry).build()?;
    let (mut agent, mut voice) = (behavior.spawn(), Voice(Vec::new()));

    for frame in 0..4 {
        if frame == 1 {
            lua.load(MOD).exec()?;
        }
        joined.update(&mut behavior)?;
        agent.tick(Duration::from_secs(1), &mut Villager { voice: &mut voice, lua: &lua });
    }
    assert_eq!(voice.0, ["Work, work.", "A dance!", "Enough.", "Work, work."]);
    println!("{}", voice.0.join("\n"));
    Ok(())
}
