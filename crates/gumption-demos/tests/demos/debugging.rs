//! A game on a screen, with a debugger.

use std::{fs, time::Duration};

use gumption::{DebugLink, Tree};
use gumption_demos::{
    Game, Observer, Shell, View, colony::Colony, guard::Guard, lumberjack::Lumberjack, stealth::Stealth,
};
use gumption_link::{
    Directory,
    board::JobSearch,
    message::{Run, Search},
};
use tempfile::TempDir;

use crate::screen::{SECOND, line, overworld, pass, press, screen};

const ADDRESS: &str = "http://127.0.0.1:65535/0123456789abcdef0123456789abcdef/";

fn debugged(links: &TempDir) -> Shell<Guard> {
    let (mut game, link) = (Guard::new(0).unwrap(), DebugLink::named_in("guard", links.path()).unwrap());
    game.attach(&link);
    let mut shell = Shell::new(game);
    shell.obey(link, ADDRESS.into());
    shell
}

#[test]
fn the_address_stays_on_the_screen_in_one_piece() {
    let mut shell = debugged(&TempDir::new().unwrap());
    pass(&mut shell, 20 * SECOND);
    for (width, height) in [(60, 16), (80, 24), (200, 60)] {
        assert_eq!(line(&screen(&shell, width, height), "http").trim_end(), ADDRESS);
    }
}

#[test]
fn keys_neither_move_nor_pause_a_game_that_the_debugger_holds() {
    let links = TempDir::new().unwrap();
    let mut shell = debugged(&links);
    let game = Directory::at(links.path()).games().remove(0);
    game.run(Run::Pause).unwrap();
    press(&mut shell, ". ");
    let held = screen(&shell, 120, 24);
    line(&held, "in debugger 1×");
    line(&held, "Step or resume in its page.");
    assert_eq!(shell.game().clock(), Duration::ZERO);

    game.run(Run::Free).unwrap();
    assert_eq!(pass(&mut shell, SECOND), SECOND);
}

/// Saves each edit through the link, and then has the game read it itself. Both must refuse it, and change nothing.
fn assert_refused_whole<G: Game>(new: impl Fn(&Tree) -> G, harmless: [&str; 2], edits: &[[&str; 3]]) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("game.bt");
    fs::write(&file, G::TREE).unwrap();
    let (mut game, link) = (new(&Tree::load(&file).unwrap()), DebugLink::named_in("game", folder.path()).unwrap());
    game.attach(&link);
    let editor = Directory::at(folder.path()).games().remove(0);
    let versions = || editor.look_since(vec![]).unwrap().behaviors.iter().map(|it| it.version).collect::<Vec<_>>();
    let edited = |text: &str, [from, to]: [&str; 2]| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    };
    let good = edited(G::TREE, harmless);
    for &[from, to, error] in edits {
        fs::write(&file, edited(&good, [from, to])).unwrap();
        let refusal = editor.reload(1, &file).unwrap_err().to_string();
        assert!(refusal.contains(error), "{refusal}");
        let refusal = game.reload(&Tree::read_file(&file), &Observer::default()).unwrap_err().to_string();
        assert!(refusal.contains(error), "{refusal}");
        assert!(versions().iter().all(|&version| version == 0), "{to}");
    }
    fs::write(&file, good).unwrap();
    editor.reload(1, &file).unwrap();
    assert!(versions().len() > 1 && versions().iter().all(|&version| version == 1));
}

#[test]
fn the_colony_takes_a_saved_file_whole_or_not_at_all() {
    let edits = [
        ["pick_up", "pickup", "pickup"],
        ["tree build site", "tree build site extra", "needs `extra`"],
        [
            "tree demolish site meta.allow=unused-tree\n  sequence\n    walk $site\n    take_down $site 1500ms",
            "tree demolish\n  key $site int\n  wait 1s",
            "site",
        ],
        ["tree chop", "tree fell", "there is no tree `chop`"],
        ["stroll!", "strol!", "strol"],
    ];
    assert_refused_whole(|tree| Colony::with_tree(0, tree).unwrap(), ["eat 2s", "eat 9s"], &edits);
}

#[test]
fn the_lumberjack_and_the_cook_take_a_saved_file_together_or_not_at_all() {
    let edits =
        [["gather_sticks", "gather_stiks", "gather_stiks"], ["tree cook", "tree chef", "there is no tree `cook`"]];
    assert_refused_whole(|tree| Lumberjack::with_tree(0, tree).unwrap(), ["margin=0.05", "margin=0.1"], &edits);
}

/// A game that has run for so long and is paused in its terminal, before any page has come.
fn paused<G: View>(mut game: G, span: Duration, links: &TempDir) -> (Shell<G>, gumption_link::Game) {
    let link = DebugLink::named_in(G::NAME, links.path()).unwrap();
    game.attach(&link);
    let mut shell = Shell::new(game);
    shell.obey(link, ADDRESS.into());
    pass(&mut shell, span);
    press(&mut shell, " ");
    (shell, Directory::at(links.path()).games().remove(0))
}

#[test]
fn each_game_that_is_paused_in_its_terminal_shows_a_page_what_its_characters_are_doing() {
    fn check<G: View>(game: G) {
        let links = TempDir::new().unwrap();
        let (mut shell, editor) = paused(game, 2 * SECOND, &links);
        let listed = || editor.find(Search { most_listed: 99, ..Search::default() }).unwrap().listed;
        let listed = (0..100).find_map(|_| {
            assert_eq!(pass(&mut shell, SECOND / 30), Duration::ZERO);
            Some(listed()).filter(|listed| listed.len() == shell.game().characters())
        });
        let listed = listed.unwrap_or_else(|| panic!("{}", G::NAME));
        assert!(listed.iter().all(|agent| !agent.name.is_empty() && editor.snapshot(agent.id).unwrap().is_current));
        assert!(listed.iter().any(|agent| !agent.doing.is_empty()), "{listed:?}");
    }
    check(Guard::new(0).unwrap());
    check(Colony::new(0).unwrap());
    check(Lumberjack::new(0).unwrap());
    check(Stealth::new(0).unwrap());
    check(overworld(0));
}

#[test]
fn a_colony_that_is_paused_in_its_terminal_shows_a_page_its_board() {
    let links = TempDir::new().unwrap();
    let (mut shell, editor) = paused(Colony::new(0).unwrap(), 26 * SECOND, &links);
    let search = JobSearch { words: "build 9,3".into(), most: 9, ..JobSearch::default() };
    let board = (0..100).find_map(|_| {
        assert_eq!(pass(&mut shell, SECOND / 30), Duration::ZERO);
        editor.jobs(search.clone()).unwrap()
    });
    let [request] = &board.unwrap().requests.rows[..] else { panic!() };
    let failure = request.failure.as_ref().unwrap();
    assert_eq!((&*request.title, &*request.state), ("build 9,3", "put off"));
    assert_eq!((&*failure.worker.name, failure.reason.as_deref()), ("Bram", Some("no material")));
}
