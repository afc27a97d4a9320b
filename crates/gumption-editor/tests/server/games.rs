//! The debugger's calls on a real game, which ticks only when a test says so.

use std::{fs, time::Duration};

use gumption::{Agent, Badge, Behavior, DebugLink, EntityId, Plain, Registry, Status, Tree, record::Recording};
use gumption_link::Directory;
use serde_json::{Value, json};

use crate::client::{Client, each};

const GUARD: &str = "# On duty.\ntree guard\n  selector\n    sequence reactive\n      sees?\n      chase\n    patrol\n";

struct Game {
    link: DebugLink,
    agents: Vec<(&'static str, Agent<Plain<bool>>)>,
    sees: bool,
}

impl Game {
    fn new(client: &Client, tree: &Tree, names: &[&'static str]) -> Self {
        let mut registry = Registry::<Plain<bool>>::new();
        registry.bind("sees").condition(|sees| *sees);
        registry.bind("chase").action(|_, _| Status::Running);
        registry.bind("patrol").action(|_, _| Status::Running);
        let behavior = Behavior::builder(tree).registry(&registry).build().unwrap();
        let link = DebugLink::named_in("castle", client.links()).unwrap();
        link.attach(&behavior);
        Self { link, agents: names.iter().map(|&name| (name, behavior.spawn())).collect(), sees: false }
    }

    fn of_file(client: &Client, names: &[&'static str]) -> Self {
        Self::new(client, &Tree::load(client.path("guard.bt")).unwrap(), names)
    }

    fn tick(&mut self) {
        let is_paused = self.link.is_paused();
        for (name, agent) in self.agents.iter_mut().filter(|_| !is_paused) {
            agent.describe(|| Badge::new(*name));
            agent.tick(Duration::from_millis(100), &mut self.sees);
        }
    }
}

struct Page<'a> {
    client: &'a Client,
    session: Value,
}

impl<'a> Page<'a> {
    fn attach(client: &'a Client) -> Self {
        Self::attach_to(client, "castle")
    }

    fn attach_to(client: &'a Client, name: &str) -> Self {
        Self { client, session: client.call("attach", json!({ "name": name }))["session"].clone() }
    }

    #[track_caller]
    fn call(&self, name: &str, mut body: Value) -> Value {
        body["session"] = self.session.clone();
        self.client.call(name, body)
    }

    fn show(&self, path: &str, text: &str, marks: Value) {
        self.call("draft", json!({ "path": path, "text": text, "marks": marks }));
    }

    fn view(&self, tick: Option<u64>, node: &str) -> Value {
        self.call("view", json!({ "tick": tick, "node": node, "span": 100, "heat": false }))
    }

    /// Ticks and looks in turn.
    #[track_caller]
    fn until(&self, game: &mut Game, is_done: impl Fn(&Value) -> bool) -> Value {
        let turn = |_| {
            game.tick();
            self.call("look", json!({}))
        };
        (0..200).map(turn).find(is_done).expect("it never came about")
    }

    fn until_it_has_ticked(&self, game: &mut Game) -> Value {
        self.until(game, |sight| sight["isWatching"] == true && sight["tape"]["end"] != 0)
    }
}

#[test]
fn the_page_gets_neither_a_token_nor_a_path_of_the_game() {
    let client = Client::new(&[("guard.bt", GUARD), ("../guard.bt", GUARD)]);
    let mut game = Game::new(&client, &Tree::load(client.path("../guard.bt")).unwrap(), &["Ann"]);
    let listed = Directory::at(client.links()).games().remove(0);
    assert_eq!(client.call("games", json!({})), json!([{ "name": "castle", "process": std::process::id() }]));

    let page = Page::attach(&client);
    let sight = page.until_it_has_ticked(&mut game);
    assert_eq!(sight["tape"]["home"]["files"], json!(["guard.bt"]));
    let found = page.call("agents", json!({ "words": "", "most_listed": 9, "most_mapped": 9 }));
    assert_eq!(each(&found["listed"], "name"), json!(["Ann"]));
    let told = json!([sight, found, page.view(None, "")]).to_string();
    let outside = client.path("..").canonicalize().unwrap();
    assert!(!told.contains(&listed.token) && !told.contains(outside.file_name().unwrap().to_str().unwrap()), "{told}");
}

#[test]
fn entities_are_shown_as_the_game_shows_them() {
    let tree = "tree t\n  key $foe entity\n  sequence\n    check $foe != entity(0)\n    chase\n";
    for (is_bevy, as_key, in_line) in [(false, "#8589934579", "was (entity(8589934579))"), (true, "12v1", "was 12v1")] {
        let client = Client::new(&[("guard.bt", tree)]);
        let (mut game, page) = (Game::of_file(&client, &["Ann"]), Page::attach(&client));
        if is_bevy {
            game.link.show_bevy_entities();
        }
        page.until_it_has_ticked(&mut game);
        game.agents[0].1.blackboard().set("foe", EntityId(0x1_ffff_fff3)).unwrap();
        page.until(&mut game, |_| page.view(None, "")["why"].to_string().contains(in_line));
        assert_eq!(page.view(None, "")["frame"]["keys"], json!([["foe", as_key]]));
    }
}

#[test]
fn the_games_tasks_are_offered_while_it_is_watched() {
    let client = Client::new(&[("guard.bt", GUARD)]);
    let tasks = || {
        let labels = each(&client.call("catalog", json!({})), "label").to_string();
        ["sees", "chase", "patrol"].into_iter().filter(|task| labels.contains(task)).count()
    };
    let stamp = || client.call("poll", json!({ "paths": [] }))["manifest"].clone();
    let (mut game, page) = (Game::of_file(&client, &["Ann"]), Page::attach(&client));
    assert_eq!((tasks(), stamp()), (0, Value::Null));
    page.until_it_has_ticked(&mut game);
    assert_eq!((tasks(), stamp().is_string()), (3, true));
    page.call("leave", json!({}));
    assert_eq!(tasks(), 0);
}

#[test]
fn marks_and_stops_go_by_the_lines_of_unsaved_text() {
    let client = Client::new(&[("guard.bt", GUARD)]);
    let (mut game, page) = (Game::of_file(&client, &["Ann"]), Page::attach(&client));
    let edited = GUARD.replace("    sequence", "    wait 9s\n\n    sequence");
    let breaks = json!({ "breaks": ["Start"] });
    page.show("guard.bt", &edited, json!({ "4": breaks, "7": { "breaks": [], "result": true }, "8": breaks }));

    let sight = page.until(&mut game, |sight| sight["hits"] != json!([]) && sight["isPaused"] == true);
    let (agent, tick) = (json!({ "id": 1, "name": "Ann" }), sight["tape"]["end"].as_u64().unwrap() - 1);
    assert_eq!(
        sight["hits"],
        json!([{ "agent": agent, "tick": tick, "node": "8", "name": "chase", "trigger": "Start" }])
    );
    assert_eq!(sight["troubles"], json!({ "4": "not in the game" }));
    let view = page.view(None, "9");
    assert_eq!(
        view["frame"]["marks"],
        json!({ "3": "running", "6": "running", "7": "success", "8": "running", "9": "aborted" })
    );
    assert_eq!(view["whyNode"][0], json!(["9", "`patrol` was aborted by `chase`"]));

    page.call("leave", json!({}));
    assert!(!game.link.is_paused());
    assert_eq!(client.try_call("look", json!({ "session": page.session })).unwrap_err().0, 409);
}

#[test]
fn the_marks_of_another_file_stay_out_of_the_game() {
    let client = Client::new(&[("guard.bt", GUARD), ("copy.bt", GUARD)]);
    let (mut game, page) = (Game::of_file(&client, &["Ann"]), Page::attach(&client));
    page.show("copy.bt", GUARD, json!({ "5": { "breaks": ["Start"] } }));
    assert_eq!(page.until(&mut game, |sight| sight["tape"]["end"].as_u64() >= Some(3))["isPaused"], false);
    assert_eq!(page.view(None, "5")["whyNode"], json!(null));
    assert_eq!(page.call("reload", json!({ "path": "copy.bt" })), json!([]));
}

#[test]
fn a_restarted_game_gets_the_same_agent_and_marks() {
    let client = Client::new(&[("guard.bt", GUARD)]);
    let (mut game, page) = (Game::of_file(&client, &["Ann", "Bo", "Bob"]), Page::attach(&client));
    page.until_it_has_ticked(&mut game);
    page.call("watch", json!({ "agent": 2 }));
    page.until(&mut game, |sight| sight["agent"]["name"] == "Bo" && sight["tape"]["end"] != 0);
    page.show("guard.bt", GUARD, json!({ "5": { "breaks": ["Success"] } }));

    drop(game);
    let is_away = |_| page.call("look", json!({}))["isRunning"] == false;
    assert!((0..200).any(is_away));
    assert_eq!(page.view(None, "")["frame"]["active"], json!(["patrol"]));

    let mut game = Game { sees: true, ..Game::of_file(&client, &["Bob", "Ann", "Bo"]) };
    let sight = page.until(&mut game, |sight| sight["hits"] != json!([]));
    assert_eq!([&sight["agent"]["name"], &sight["hits"][0]["agent"]["name"]], ["Bo", "Bo"]);
}

#[test]
fn a_game_that_ran_beside_the_watched_one_is_not_taken_for_its_restart() {
    let client = Client::new(&[("guard.bt", GUARD)]);
    let mut games = vec![Game::of_file(&client, &["Ann"]), Game::of_file(&client, &["Bo"])];
    let page = Page::attach(&client);
    let watched = (0..200).find_map(|_| {
        games.iter_mut().for_each(Game::tick);
        page.call("look", json!({}))["agent"]["name"].as_str().map(String::from)
    });
    games.retain(|game| Some(game.agents[0].0) != watched.as_deref());
    assert_eq!(games.len(), 1);
    assert!((0..200).any(|_| page.call("look", json!({}))["isRunning"] == false));
    assert_eq!(page.call("look", json!({}))["isRunning"], false);

    page.until_it_has_ticked(&mut Game::of_file(&client, &["Ann", "Bo"]));
}

#[test]
fn a_second_page_takes_a_game_over_and_the_first_cannot_let_it_go() {
    let client = Client::new(&[("guard.bt", GUARD)]);
    let (mut game, first) = (Game::of_file(&client, &["Ann"]), Page::attach(&client));
    first.until_it_has_ticked(&mut game);
    first.call("run", json!({ "run": "Pause" }));

    let second = Page::attach(&client);
    let refusal = client.try_call("look", json!({ "session": first.session })).unwrap_err();
    assert_eq!(refusal, (409, "Another page has taken over the debugger.".into()));
    first.call("leave", json!({}));
    assert_eq!(second.call("look", json!({}))["isPaused"], true);
}

#[test]
fn a_save_is_taken_or_refused_with_its_errors() {
    let client = Client::new(&[("guard.bt", GUARD), ("../secret.bt", GUARD)]);
    let (mut game, page) = (Game::of_file(&client, &["Ann"]), Page::attach(&client));
    page.until_it_has_ticked(&mut game);
    let save = |text: String| {
        fs::write(client.path("guard.bt"), &text).unwrap();
        page.show("guard.bt", &text, json!({}));
        page.call("reload", json!({ "path": "guard.bt" }))
    };
    let refused = save(GUARD.replace("patrol", "dance"));
    let refusal = refused[0]["refusal"].as_str().unwrap();
    assert!(refusal.contains("`dance`") && refusal.contains(" guard.bt:7"), "{refusal}");
    assert_eq!(page.view(None, "")["differs"], true);
    assert_eq!(page.call("look", json!({}))["refusal"], refusal);

    assert_eq!(save(GUARD.replace("patrol", "wait 9s")), json!([{ "name": "guard", "refusal": null }]));
    game.tick();
    assert_eq!(page.call("look", json!({}))["refusal"], json!(null));
    let view = page.view(None, "");
    assert_eq!((&view["frame"]["active"], &view["differs"]), (&json!(["wait"]), &json!(false)));
    assert_eq!(view["chart"]["notches"], json!([[view["tick"], "reload"]]));
    assert_eq!(page.view(Some(0), "")["frame"]["active"], json!(["patrol"]));

    let outside = json!({ "session": page.session, "path": "../secret.bt" });
    assert_eq!(client.try_call("reload", outside).unwrap_err().0, 403);
}

#[test]
fn a_tree_from_no_file_is_known_by_its_name_and_its_nodes() {
    let client = Client::new(&[("other.bt", "tree guard\n  wait 1s\n")]);
    let (mut game, page) = (Game::new(&client, &Tree::parse(GUARD).unwrap(), &["Ann"]), Page::attach(&client));
    assert_eq!(
        page.until_it_has_ticked(&mut game)["tape"]["home"],
        json!({ "files": [], "standIn": "guard (as run).bt" })
    );
    assert_eq!(page.call("reload", json!({ "path": "other.bt" })), json!([]));

    fs::write(client.path("new.bt"), page.call("text", json!({})).as_str().unwrap()).unwrap();
    assert_eq!(page.call("reload", json!({ "path": "new.bt" })), json!([{ "name": "guard", "refusal": null }]));
    assert_eq!(page.call("look", json!({}))["tape"]["home"]["files"], json!(["new.bt"]));
}

#[test]
fn a_long_game_keeps_only_its_latest_ticks() {
    let client = Client::new(&[("guard.bt", GUARD)]);
    let (mut game, page) = (Game::of_file(&client, &["Ann"]), Page::attach(&client));
    page.show("guard.bt", GUARD, json!({}));
    let mut tape = page.until_it_has_ticked(&mut game)["tape"].clone();
    // On a slow machine the lease may lapse, and the ticks then start again.
    for _ in 0..45 {
        (0..1000).for_each(|_| game.tick());
        game.sees ^= true;
        tape = page.until_it_has_ticked(&mut game)["tape"].clone();
    }
    let [first, end] = ["first", "end"].map(|name| tape[name].as_u64().unwrap());
    assert!(end - first <= 40_000 && tape["trouble"].is_null(), "{tape}");
    assert_eq!(
        [page.view(Some(0), "")["tick"].as_u64(), page.view(None, "")["tick"].as_u64()],
        [Some(first), Some(end - 1)]
    );

    page.call("write", json!({ "format": "recording", "path": "long.rec" }));
    let saved = Recording::read(client.path("long.rec")).unwrap();
    assert!(saved.ticks().start <= first && saved.ticks().end >= end && !saved.is_cut_short());
}

#[test]
fn the_page_is_told_which_game_to_open() {
    assert_eq!(Client::new(&[]).call("folder", json!({}))["firstGame"], json!(null));
    assert_eq!(Client::of(&[], |editor| editor.attach_to(77)).call("folder", json!({}))["firstGame"], 77);
}

#[test]
fn only_a_few_pages_are_remembered() {
    let client = Client::new(&[]);
    let (busy, quiet) = (Page::attach(&client), Page::attach_to(&client, "farm"));
    for name in ["mill", "mine", "port", "town"] {
        assert_eq!(busy.view(None, ""), json!(null));
        Page::attach_to(&client, name);
    }
    assert_eq!(client.try_call("text", json!({ "session": quiet.session })).unwrap_err().0, 409);
}

#[test]
fn a_page_that_comes_back_after_a_restart_takes_no_game_from_a_newer_one() {
    let (earlier, client) = (Client::new(&[]), Client::new(&[("guard.bt", GUARD)]));
    let (old, mut game) = (Page::attach(&earlier), Game::of_file(&client, &["Ann", "Bo"]));
    let back = json!({ "name": "castle", "isReturn": true, "agent": { "id": 7, "name": "Bo" } });
    let page = Page { client: &client, session: client.call("attach", back.clone())["session"].clone() };
    assert_eq!(page.until_it_has_ticked(&mut game)["agent"]["name"], "Bo");
    assert_eq!(client.try_call("look", json!({ "session": old.session })).unwrap_err().0, 404);
    assert_eq!(client.try_call("attach", back).unwrap_err().0, 409);
    assert_eq!(page.call("look", json!({}))["isRunning"], true);
}

#[test]
fn a_variable_or_a_comment_is_no_difference_from_the_text() {
    let text = "tree guard pace=2\n  key $alarm bool initial=false\n  sequence\n    wait <rest>\n    patrol\n";
    let client = Client::new(&[("guard.bt", text)]);
    let mut tree = Tree::load(client.path("guard.bt")).unwrap();
    tree.resolve(|_| Some("2s"));
    let (mut game, page) = (Game::new(&client, &tree, &["Ann"]), Page::attach(&client));
    page.until_it_has_ticked(&mut game);
    for (old, new, differs) in [
        ("    patrol", "    # Then\n\n    patrol", false),
        ("    patrol\n", "    patrol\n\ntree spare\n  wait 1s\n", false),
        ("<rest>", "3s", true),
        ("pace=2", "pace=3", true),
        ("false", "true", true),
        ("sequence", "sequence reactive", true),
        ("    patrol\n", "    patrol\n    patrol\n", true),
        ("    wait <rest>\n    patrol", "    patrol\n    wait <rest>", true),
    ] {
        page.show("guard.bt", &text.replace(old, new), json!({}));
        assert_eq!(page.view(None, "")["differs"], differs, "{new}");
    }
}
