//! What a save holds of the game's own types, what it says of the rest, and its files.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use gumption::{
    Agent, Behavior, Branch, Co, Crowd, EntityId, Fate, Kind, Plain, Registry, Save, SharedBlackboard, Status, Tick,
    Tree, utility::Selector,
};
use serde::{Deserialize, Serialize};

const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Game(Vec<String>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Hunt {
    steps: u32,
    seen: BTreeMap<EntityId, f32>,
}

#[derive(Clone, Default)]
struct Opaque(u32);

#[gumption::tasks]
impl Game {
    fn hunt(&mut self, _: &mut Tick, hunt: &mut Hunt) -> Status {
        hunt.steps += 1;
        hunt.seen.entry(EntityId(7)).or_insert(f32::INFINITY);
        self.0.push(format!("hunt {} {:?}", hunt.steps, hunt.seen.keys().map(|id| id.0).collect::<Vec<_>>()));
        Status::Running
    }

    #[abort(hunt)]
    fn stop(&mut self, hunt: &mut Hunt) {
        self.0.push(format!("abort hunt {}", hunt.steps));
    }

    fn dig(&mut self, tick: &mut Tick, depth: &mut Opaque) -> Status {
        depth.0 += 1;
        self.0.push(format!("dig {} {}", depth.0, tick.is_first()));
        Status::Running
    }

    fn lurk(&mut self, tick: &mut Tick, _: &mut Opaque) -> gumption::Progress {
        self.0.push(format!("lurk {}", tick.is_first()));
        gumption::Progress::SleepUntilWoken
    }

    async fn nap(co: Co<Self>) {
        co.with(|game| game.0.push("nap".into()));
        co.wait(100 * SECOND).await;
    }

    fn say(&mut self, words: &str) {
        self.0.push(words.into());
    }
}

fn tree(body: &str) -> Tree {
    Tree::parse(&format!("tree main\n {body}")).unwrap()
}

fn behavior(body: &str) -> Behavior<Game> {
    Behavior::new(&tree(body)).unwrap()
}

fn tick(agent: &mut Agent<Game>) -> String {
    let mut game = Game::default();
    agent.tick(SECOND, &mut game);
    game.0.join(", ")
}

/// An agent after one tick.
fn started(behavior: &Behavior<Game>) -> Agent<Game> {
    let mut agent = behavior.spawn();
    tick(&mut agent);
    agent
}

#[test]
fn state_with_serdes_traits_goes_on_and_any_other_starts_again_in_its_place() {
    let behavior = behavior("sequence\n  say! first\n  parallel\n   hunt\n   dig\n   nap");
    let (mut loaded, report) = Agent::from_save(&behavior, &started(&behavior).save().unwrap()).unwrap();
    let expected = "restarted: `dig` at sequence/parallel[1]/dig[1]: its state lacks serde's traits, or was not given to `Save::register`
restarted: `nap` at sequence/parallel[1]/nap[2]: a running coroutine cannot be saved
";
    assert_eq!(report.to_string(), expected);
    assert_eq!(tick(&mut loaded), "hunt 2 [7], dig 1 true, nap");
}

#[test]
fn state_that_no_longer_fits_its_type_starts_again() {
    struct Later(u32);

    #[gumption::tasks]
    impl Later {
        fn hunt(&mut self, _: &mut Tick, steps: &mut u32) -> Status {
            *steps += 1;
            self.0 = *steps;
            Status::Running
        }
    }

    let save = started(&behavior("hunt")).save().unwrap();
    let (mut loaded, report) = Agent::from_save(&Behavior::<Later>::new(&tree("hunt")).unwrap(), &save).unwrap();
    assert!(report.to_string().starts_with("restarted: `hunt` at hunt: its saved state no longer fits"), "{report}");
    let mut game = Later(0);
    loaded.tick(SECOND, &mut game);
    assert_eq!(game.0, 1);
}

#[test]
fn registered_objects_are_saved_once_and_others_are_listed() {
    Save::register::<Hunt>("hunt");
    let behavior = behavior("check $a == $b or has($secret) or $broken");
    let (mut agent, hunt) = (started(&behavior), Arc::new(Hunt { steps: 3, ..Hunt::default() }));
    let unmarked = agent.activity().state_hash();
    for key in ["a", "b"] {
        agent.blackboard().set(key, Arc::clone(&hunt)).unwrap();
    }
    agent.blackboard().set("secret", Arc::new(Opaque(1))).unwrap();
    assert_ne!(agent.activity().state_hash(), unmarked);

    let (mut loaded, report) = Agent::from_save(&behavior, &agent.save().unwrap()).unwrap();
    let lost: Vec<_> = report.items().map(|(fate, what, _)| (fate, what)).collect();
    let [(Fate::Dropped, secret), (Fate::Dropped, fault)] = lost[..] else { panic!("{report}") };
    assert_eq!(secret, "`$secret`: `live::saves::Opaque` was not given to `Save::register`");
    assert!(fault.starts_with("a fault that the game had not taken") && fault.ends_with("`$a` has no value"));
    let [a, b] = ["a", "b"].map(|key| loaded.blackboard().get::<Arc<Hunt>>(key).unwrap());
    assert!(a == hunt && Arc::ptr_eq(&a, &b));
}

#[test]
fn entities_are_remapped_in_keys_states_and_a_crowds_data() {
    let behavior = behavior("sequence\n  set $prey = entity(7); $count = 7\n  hunt");
    let mut crowd = Crowd::new(&behavior);
    let handle = crowd.spawn((EntityId(7), 7_u64));
    crowd.tick(SECOND, |agent, _| _ = agent.tick(&mut Game::default()));
    let mut save = crowd.save().unwrap();
    save.remap_entities(|EntityId(id)| EntityId(id + 1000)).unwrap();

    let (mut loaded, _) = Crowd::<Game, (EntityId, u64)>::from_save(&behavior, &save).unwrap();
    let ((mut agent, data), mut game) = (loaded.get_mut(handle).unwrap(), Game::default());
    assert_eq!(*data, (EntityId(1007), 7));
    assert_eq!((agent.blackboard().get("prey"), agent.blackboard().get("count")), (Some(EntityId(1007)), Some(7)));
    agent.tick(&mut game);
    assert_eq!(game.0, ["hunt 2 [7, 1007]"]);
}

#[test]
fn loading_over_a_live_agent_aborts_it_first_and_then_what_the_new_tree_lacks() {
    let mut old = started(&behavior("parallel\n  wait 3s\n  hunt"));
    tick(&mut old);
    let (mut agent, mut game) = (started(&behavior("sequence\n  parallel\n   wait 3s\n  say! done")), Game::default());
    let report = agent.load(&old.save().unwrap(), &mut game).unwrap();
    assert_eq!(report.to_string(), "kept: `wait` at parallel/wait[0]\naborted: `hunt` at parallel/hunt[1]\n");
    assert_eq!((game.0.join(", "), tick(&mut agent)), ("abort hunt 2".into(), "done".into()));

    let (mut hunter, mut game) = (started(&behavior("hunt")), Game::default());
    let save = hunter.save().unwrap();
    tick(&mut hunter);
    hunter.load(&save, &mut game).unwrap();
    assert_eq!((game.0.join(", "), tick(&mut hunter)), ("abort hunt 2".into(), "hunt 2 [7]".into()));
}

#[test]
fn an_old_save_loads_when_its_tasks_and_bound_subtrees_are_gone() {
    let mut registry = Registry::<Plain<()>>::new();
    registry.bind("fly").action(|_, _| Status::Running);
    registry.bind("wander").composite(|_, _, ()| gumption::Next::Child(0));
    registry.bind("extra").subtree(Branch::sequence([
        Branch::set("$n = 4"),
        Branch::named(Kind::Custom, "wander").child(Branch::action("fly")),
    ]));
    let old = Behavior::builder(&tree("parallel\n  extra\n  wait 2s")).registry(&registry).build().unwrap();
    let mut agent = old.spawn();
    agent.tick(SECOND, &mut ());

    let new = Behavior::<Plain<()>>::new(&tree("parallel\n  check $n == 4\n  wait 2s")).unwrap();
    let (mut loaded, report) = Agent::from_save(&new, &agent.save().unwrap()).unwrap();
    assert_eq!(report.items().map(|(fate, ..)| fate).collect::<Vec<_>>(), [Fate::Kept, Fate::Kept, Fate::Aborted]);
    assert_eq!(loaded.tick(SECOND, &mut ()), Status::Success);
}

#[test]
fn a_damaged_or_foreign_save_is_refused_and_changes_nothing() {
    let mut agent = started(&behavior("hunt"));
    let bytes = agent.save().unwrap().as_bytes().to_vec();
    let refusal = |bytes: &[u8]| Save::from_bytes(bytes).unwrap_err().diagnostics()[0].message().to_owned();
    for at in 0..bytes.len() {
        refusal(&bytes[..at]);
        for bit in 0..8 {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1 << bit;
            refusal(&damaged);
        }
    }
    assert_eq!(refusal(b"tree main"), "this is not a gumption save");
    assert_eq!(refusal(&bytes[..20]), "the save is damaged or cut short: its checksum is wrong");
    assert_eq!(
        refusal(b"\x89BTS\x03\x00"),
        "the save is in version 3 of the format, and this gumption reads up to version 2"
    );

    let (mut game, mut crowd) = (Game::default(), Crowd::new(agent.behavior()));
    crowd.spawn("text".to_owned());
    let error = agent.load(&crowd.save().unwrap(), &mut game).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "this is the save of a crowd, not of an agent");
    assert_eq!((game.0.len(), tick(&mut agent)), (0, "hunt 2 [7]".into()));
    let error = Crowd::<Game, u8>::from_save(agent.behavior(), &crowd.save().unwrap()).unwrap_err();
    assert!(error.to_string().contains("the save does not fit the game's types"), "{error}");
}

#[test]
fn a_save_goes_in_a_file_or_in_the_games_own_data() {
    let (save, folder) = (started(&behavior("hunt")).save().unwrap(), tempfile::tempdir().unwrap());
    let json = serde_json::to_string(&(EntityId(3), &save)).unwrap();
    assert!(json.starts_with("[3,\"89425453"));
    assert_eq!(serde_json::from_str::<(EntityId, Save)>(&json).unwrap(), (EntityId(3), save.clone()));
    assert_eq!(save.tree().unwrap().main().root().name(), "hunt");

    let (path, link) = (folder.path().join("slot"), folder.path().join("link"));
    std::fs::write(&path, "old").unwrap();
    std::fs::hard_link(&path, &link).unwrap();
    save.write(&path).unwrap();
    // The old file was replaced, and never written into.
    assert_eq!((Save::read(&path).unwrap(), std::fs::read(&link).unwrap()), (save, b"old".into()));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
    assert!(Save::read(&link).unwrap_err().to_string().contains("link: this is not a gumption save"));
}

#[test]
fn a_selector_keeps_its_choice_and_its_hold_by_name() {
    let selector =
        |names: [&str; 2]| Selector::builder().option(names[0]).option(names[1]).hold(2 * SECOND).build().unwrap();
    let mut old = selector(["eat", "sleep"]);
    old.update(SECOND, &[0.2, 0.9]).unwrap();
    old.update(SECOND, &[0.2, 0.9]).unwrap();

    let mut new = selector(["sleep", "eat"]);
    assert!(new.load(&old.save().unwrap()).unwrap().is_whole());
    assert_eq!(new.state_hash(), old.state_hash());
    let mut choose = || new.update(SECOND / 2, &[0.2, 0.9]).unwrap().unwrap().name().to_owned();
    assert_eq!([choose(), choose()], ["sleep", "eat"]);
    let report = selector(["eat", "play"]).load(&old.save().unwrap()).unwrap();
    assert_eq!(report.to_string(), "dropped: the choice `sleep`: there is no such option\n");
}

#[test]
fn a_shared_board_is_saved_and_rolled_back_beside_its_agents() {
    let behavior = behavior("key $alarms int initial=0 shared\n set $alarms += 1");
    let (mut agent, board) = (behavior.spawn(), SharedBlackboard::new());
    agent.share(&board);
    tick(&mut agent);
    let (snapshot, hash, saves) =
        (board.snapshot(), board.state_hash(), [agent.save().unwrap(), board.save().unwrap()]);
    tick(&mut agent);
    assert_ne!(board.state_hash(), hash);
    board.restore(&snapshot);
    assert_eq!((board.state_hash(), agent.blackboard().get("alarms")), (hash, Some(1)));

    tick(&mut agent);
    assert!(
        board.load(&saves[1]).unwrap().is_whole() && agent.load(&saves[0], &mut Game::default()).unwrap().is_whole()
    );
    tick(&mut agent);
    assert_eq!(board.get("alarms"), Some(2));
    let (_, report) = Agent::from_save(&behavior, &saves[0]).unwrap();
    assert_eq!(report.to_string(), "dropped: the link to a shared board: give it again with `share`\n");
}

#[test]
fn the_games_own_data_holds_other_saves_and_their_entities_are_remapped_with_its_own() {
    let tree = Tree::parse("tree main\n  key $foe entity\n  wait 1s").unwrap();
    let behavior = Behavior::<Plain<()>>::new(&tree).unwrap();
    let mut agent = behavior.spawn();
    agent.blackboard().set("foe", EntityId(2)).unwrap();
    let mut game = Save::from_data(&(EntityId(1), agent.save().unwrap())).unwrap();
    game.remap_entities(|EntityId(id)| EntityId(id + 10)).unwrap();

    let (own, inner): (EntityId, Save) = game.data().unwrap();
    let (loaded, _) = Agent::from_save(&behavior, &inner).unwrap();
    let foe = loaded.activity().keys().find_map(|(_, value)| value?.get());
    assert_eq!((own, foe), (EntityId(11), Some(EntityId(12))));
    assert!(inner.data::<u8>().unwrap_err().to_string().contains("of an agent, not of a game's own data"));
    assert!(game.data::<String>().unwrap_err().to_string().contains("does not fit the game's types"));
}

#[test]
fn an_action_that_has_gained_a_state_or_is_no_longer_a_coroutine_starts_again() {
    let mut registry = Registry::<Plain<Vec<bool>>>::new();
    registry.bind("nap").action(|firsts, tick| {
        firsts.push(tick.is_first());
        Status::Running
    });
    let plain = Behavior::builder(&tree("nap")).registry(&registry).build().unwrap();
    let (mut loaded, _) = Agent::from_save(&plain, &started(&behavior("nap")).save().unwrap()).unwrap();
    let mut firsts = Vec::new();
    loaded.tick(SECOND, &mut firsts);
    assert_eq!(firsts, [true]);

    let mut registry = Registry::<Plain<()>>::new();
    registry.bind("dig").action(|_, _| Status::Running);
    let mut stateless = Behavior::builder(&tree("dig")).registry(&registry).build().unwrap().spawn();
    stateless.tick(SECOND, &mut ());
    let (mut loaded, report) = Agent::from_save(&behavior("dig"), &stateless.save().unwrap()).unwrap();
    assert_eq!(report.to_string(), "restarted: `dig` at dig: its task had no state when it was saved\n");
    assert_eq!(tick(&mut loaded), "dig 1 true");
}

#[test]
fn a_sleeper_in_a_crowd_wakes_if_the_save_lost_something_of_it() {
    let guarded = "selector\n  sequence reactive\n   check has($den)\n   running\n  say! homeless";
    for (body, expected) in [("lurk", "lurk true"), ("nap", "nap"), (guarded, "homeless")] {
        let behavior = behavior(body);
        let mut crowd = Crowd::new(&behavior);
        crowd.set_sleeping(true);
        let handle = crowd.spawn(());
        if body == guarded {
            crowd.get_mut(handle).unwrap().0.blackboard().set("den", Arc::new(Opaque(1))).unwrap();
        }
        crowd.tick(SECOND, |agent, ()| _ = agent.tick(&mut Game::default()));

        let (mut loaded, _) = Crowd::<Game>::from_save(&behavior, &crowd.save().unwrap()).unwrap();
        let mut game = Game::default();
        loaded.tick(SECOND, |agent, ()| _ = agent.tick(&mut game));
        assert_eq!(game.0, [expected]);
    }
}

#[test]
fn an_agent_keeps_its_board_when_it_loads_a_save_from_before_it_shared() {
    let (mut agent, board) =
        (behavior("key $alarms int initial=0 shared\n set $alarms += 1").spawn(), SharedBlackboard::new());
    agent.share(&board);
    agent.load(&started(&behavior("success")).save().unwrap(), &mut Game::default()).unwrap();
    tick(&mut agent);
    assert_eq!(board.get("alarms"), Some(1));
}

#[test]
fn a_zero_that_has_changed_its_sign_is_saved() {
    for (key, zero) in [("float initial=0.0", "-0.0"), ("vector initial=(vec(0, 0, 0))", "vec(0, -0.0, 0)")] {
        let behavior = behavior(&format!("key $drift {key}\n set $drift = {zero}"));
        let agent = started(&behavior);
        let (loaded, _) = Agent::from_save(&behavior, &agent.save().unwrap()).unwrap();
        assert_eq!(loaded.activity().state_hash(), agent.activity().state_hash(), "{key}");
    }
}

#[test]
fn the_order_of_a_hash_map_changes_no_hash() {
    use std::collections::HashMap;

    Save::register::<HashMap<u32, u32>>("prices");
    let hash = |raise: u32| {
        let mut agent = behavior("key $prices\n running").spawn();
        let prices: HashMap<u32, u32> = (0..50).map(|ware| (ware, ware + raise)).collect();
        agent.blackboard().set("prices", Arc::new(prices)).unwrap();
        agent.state_hash()
    };
    assert!(hash(0) == hash(0) && hash(0) != hash(1));
}

#[test]
fn a_crowds_hash_takes_in_its_budget_and_the_handles_to_come() {
    let hash = |order: [usize; 2], budget| {
        let mut crowd = Crowd::new(&behavior("hunt"));
        let handles = [crowd.spawn(()), crowd.spawn(())];
        for index in order {
            crowd.despawn(handles[index], |agent, ()| agent.abort(&mut Game::default()));
        }
        crowd.set_budget(budget);
        crowd.state_hash()
    };
    assert_eq!(hash([0, 1], None), hash([0, 1], None));
    assert_ne!(hash([0, 1], None), hash([1, 0], None));
    assert_ne!(hash([0, 1], None), hash([0, 1], Some(5)));
}
