//! Mods in a Lua state that a game in Rust owns.

use std::time::Duration;

use gumption::{Agent, Behavior, EntityId, FaultKind, Registry, Status, Tree};
use gumption_lua::{Joined, Moddable, Mods};
use mlua::{Lua, LuaOptions, Scope, StdLib, Value};

struct Actor(Lua);

#[gumption::tasks]
impl Actor {
    fn own(&mut self) -> Status {
        Status::Running
    }
}

impl Moddable for Actor {
    fn lua(&self) -> &Lua {
        &self.0
    }

    fn lend<'scope, 'env>(&'env mut self, _: &'scope Scope<'scope, 'env>) -> mlua::Result<Value> {
        self.0.globals().get("log")
    }
}

impl Actor {
    fn run(&self, script: &str) {
        self.0.load(script).exec().unwrap();
    }

    fn log(&self) -> String {
        self.0.load("local all = table.concat(log, ', '); log = {}; return all").eval().unwrap()
    }

    fn tick(&mut self, agent: &mut Agent<Self>) -> Status {
        agent.tick(Duration::from_secs(1), self)
    }
}

/// Its Lua has no `io`, `os`, `debug` or `require`.
fn game(tree: &str, script: &str) -> (Actor, Behavior<Actor>, Joined) {
    #[cfg(feature = "luajit")]
    let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH;
    #[cfg(not(feature = "luajit"))]
    let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::COROUTINE;
    let actor = Actor(Lua::new_with(libraries, LuaOptions::new()).unwrap());
    let (mods, mut registry) = (Mods::new(&actor.0).unwrap(), Registry::new());
    actor.0.globals().set("gumption", mods.module()).unwrap();
    actor.run(&format!("log = {{}} mods = gumption.mods('actor') {script}"));
    actor.run("gumption.mods('another behavior'):children('elsewhere'):append('success')");
    let joined = mods.join::<Actor>("actor", &mut registry).unwrap();
    (actor, Behavior::builder(&Tree::parse(tree).unwrap()).registry(&registry).build().unwrap(), joined)
}

const COUNTER: &str = "
    function counter(name)
      return gumption.coroutine(function(_, _, call)
        for count = 1, 9 do table.insert(log, name .. count) call:wait() end
      end, { abort = function(log) table.insert(log, 'abort ' .. name) end })
    end
    mods:bind('count', counter('a'))";

#[test]
fn a_mods_task_has_settings_and_keys_with_the_games_entities() {
    let tree = "tree main\n  key $foe entity\n  key $friend entity\n  sequence\n    swap! of=$foe times=2\n    own";
    let script = "mods:bind('swap', function(log, settings, call)
        table.insert(log, settings.times)
        call:set('friend', settings.of)
        return call:get('friend') == settings.of
    end)";
    let (mut actor, behavior, _) = game(tree, script);
    let (mut agent, foe) = (behavior.spawn(), EntityId(u64::MAX - 1));
    agent.blackboard().set("foe", foe).unwrap();
    assert_eq!(actor.tick(&mut agent), Status::Running);
    assert_eq!((actor.log(), agent.blackboard().get("friend")), ("2".into(), Some(foe)));
}

#[test]
fn a_mods_error_is_a_fault_and_the_game_goes_on() {
    let bodies = [
        ("error('broken')", "broken"),
        ("coroutine.yield()", "only a task that is bound as a coroutine can yield"),
        ("call:set('key', {})", "cannot hold a script's object"),
        ("gumption.load('/any/file.bt')", "needs a function to `read` files with"),
        ("gumption.debug_link()", "only the game itself"),
    ];
    for (body, message) in bodies {
        let script = format!("mods:bind('bad', function(_, _, call) {body} end)");
        let (mut actor, behavior, _) = game("tree main\n  key $key entity\n  selector\n    bad!\n    own", &script);
        let mut agent = behavior.spawn();
        assert_eq!(actor.tick(&mut agent), Status::Running);
        let fault = agent.take_fault().unwrap();
        assert!(fault.kind() == FaultKind::Task && fault.to_string().contains(message), "{fault}");
    }
}

#[test]
fn the_game_takes_up_what_mods_change_or_nothing_of_it() {
    let (mut actor, mut behavior, mut joined) = game("tree main\n  parallel @all\n    count\n    own", COUNTER);
    let mut agent = behavior.spawn();
    let mut frame = |script| {
        actor.run(script);
        let updated = joined.update(&mut behavior).map_err(|error| error.to_string().contains("misspelt"));
        actor.tick(&mut agent);
        (updated, actor.log())
    };
    assert_eq!(frame(""), (Ok(false), "a1".into()));
    assert_eq!(
        frame("mods:bind('count', counter('refused')) mods:children('all'):append('misspelt')"),
        (Err(true), "a2".into())
    );
    assert_eq!(frame(""), (Ok(false), "a3".into()));
    assert_eq!(frame("mods:bind('other', function() end)"), (Ok(true), "a4".into()));
    assert_eq!(frame("mods:bind('count', counter('b'))"), (Ok(true), "abort a, b1".into()));
}

#[test]
fn a_copy_or_a_save_starts_its_coroutine_again_and_leaves_the_originals_alone() {
    let (mut actor, behavior, _) = game("tree main\n  count", COUNTER);
    let mut agent = behavior.spawn();
    actor.tick(&mut agent);
    let (mut copy, (mut loaded, report)) =
        (agent.clone(), Agent::from_save(&behavior, &agent.save().unwrap()).unwrap());
    for agent in [&mut copy, &mut loaded, &mut agent] {
        actor.tick(agent);
    }
    assert_eq!((actor.log(), report.is_whole()), ("a1, abort a, a1, abort a, a1, a2".into(), false));
}

#[test]
fn the_coroutines_of_agents_that_are_dropped_do_not_pile_up() {
    let (mut actor, behavior, _) = game("tree main\n  count", COUNTER);
    let mut used = || {
        (0..2000).for_each(|_| _ = actor.tick(&mut behavior.spawn()));
        actor.log();
        (0..4).for_each(|_| actor.0.gc_collect().unwrap());
        actor.0.used_memory()
    };
    let (first, second) = (used(), used());
    assert!(second < first + 50_000, "{first} then {second}");
}
