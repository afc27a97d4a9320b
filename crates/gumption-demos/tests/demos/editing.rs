//! Trees that change while their game runs.

use std::{fs, time::Duration};

use gumption::{Fate, Tree, TreeFile};
use gumption_demos::{
    Game, Observer, Shell, View,
    colony::{Colony, Tile},
    guard::Guard,
    lumberjack::Lumberjack,
    stealth::Stealth,
};
use tempfile::TempDir;

use crate::{
    screen::{SECOND, line, overworld, pass, press, screen},
    support::story,
};

/// A game on a screen that watches its tree's file.
struct Desk<G> {
    shell: Shell<G>,
    folder: TempDir,
}

impl<G: View> Desk<G> {
    fn new(game: G) -> Self {
        let folder = TempDir::new().unwrap();
        let mut file = TreeFile::new(folder.path().join("game.bt"));
        fs::write(file.path(), G::TREE).unwrap();
        file.read();
        let mut shell = Shell::new(game);
        shell.watch(file);
        Self { shell, folder }
    }

    /// Writes the file, and returns the screen once that has been taken up. No game time passes.
    fn edit(&mut self, text: &str) -> String {
        fs::write(self.folder.path().join("game.bt"), text).unwrap();
        (0..2).for_each(|_| _ = pass(&mut self.shell, Duration::ZERO));
        screen(&self.shell, 200, 50)
    }
}

fn edited<G: Game>(from: &str, to: &str) -> String {
    assert!(G::TREE.contains(from), "{from}");
    G::TREE.replace(from, to)
}

fn tree(text: &str) -> Tree {
    Tree::read("edited.bt", text.as_bytes())
}

#[test]
fn the_screen_says_what_an_edit_kept_and_aborted_and_shows_the_new_tree() {
    let mut desk = Desk::new(Guard::new(0).unwrap());
    pass(&mut desk.shell, SECOND);
    press(&mut desk.shell, " ");
    let shown = desk.edit(&edited::<Guard>("wait 2s", "wait 750ms"));
    line(&shown, "kept: `walk`");
    line(&shown, "wait 750ms");
    assert!(line(&shown, "walk to=$post").contains('◀'), "{shown}");

    let shown = desk.edit(&edited::<Guard>("        walk to=$post speed=2\n", ""));
    line(&shown, "aborted: `walk`");
    assert!(!shown.contains("walk to="), "{shown}");
}

#[test]
fn a_broken_edit_is_shown_until_it_is_mended_and_the_old_tree_goes_on() {
    let (mut desk, mut untouched) = (Desk::new(Guard::new(0).unwrap()), Shell::new(Guard::new(0).unwrap()));
    let shown = desk.edit(&edited::<Guard>("chase speed", "chaise speed"));
    line(&shown, "game.bt:14:9");
    line(&shown, "did you mean `chase`?");
    pass(&mut desk.shell, 30 * SECOND);
    pass(&mut untouched, 30 * SECOND);
    assert_eq!(desk.shell.game().save().unwrap(), untouched.game().save().unwrap());
    line(&screen(&desk.shell, 60, 16), "the old tree goes on");
    assert!(!desk.edit(Guard::TREE).contains("the old tree goes on"));
}

#[test]
fn the_guard_takes_up_a_new_range() {
    let mut guard = Guard::new(0).unwrap();
    story(&mut guard, SECOND);
    guard.reload(&tree(&edited::<Guard>("initial=4", "initial=0")), &Observer::default()).unwrap();
    story(&mut guard, Guard::LENGTH);
    assert!(guard.summary().contains(&("chases", "0".into())));
}

#[test]
fn a_colony_refuses_the_whole_of_a_file_that_does_not_fit_it() {
    let mut desk = Desk::new(Colony::new(0).unwrap());
    pass(&mut desk.shell, 2 * SECOND);
    let before = desk.shell.game().save().unwrap();
    for (chop, error) in [
        ("tree chop\n  wait 1s", "the tree `chop` must take a `site`"),
        ("tree chop site axe\n  walk $site", "needs `axe`"),
        ("tree fell site\n  walk $site", "there is no tree `chop`"),
    ] {
        let others = edited::<Colony>("tree chop", "tree unused").replace("900ms", "1ms").replace("eat 2s", "eat 1s");
        line(&desk.edit(&format!("{others}\n{chop}")), error);
        assert_eq!(desk.shell.game().save().unwrap(), before);
        let mut colony = desk.shell.game().clone();
        Tile::all().for_each(|tile| colony.mark(tile));
    }
}

/// A parameter has no type, so this is not known until it runs.
#[test]
fn an_ability_that_misuses_its_site_faults_in_the_log() {
    let mut desk = Desk::new(Colony::new(0).unwrap());
    desk.edit(&edited::<Colony>("walk $site\n    take_down $site 7s", "eat $site"));
    pass(&mut desk.shell, SECOND);
    line(&screen(&desk.shell, 300, 50), "`takes` must be a duration");
}

#[test]
fn running_abilities_move_to_the_new_tree_at_once() {
    let mut colony = Colony::new(0).unwrap();
    story(&mut colony, 5 * SECOND);
    let text = edited::<Colony>("take_down $site 7s", "wait 1s");
    let report = colony.reload(&tree(&text), &Observer::default()).unwrap();
    let has = |fate, what| report.items().any(|item| item.0 == fate && item.1.starts_with(what));
    assert!(has(Fate::Aborted, "`take_down`") && has(Fate::Kept, "`work`"), "{report}");
}

#[test]
fn a_party_whose_action_is_aborted_decides_again_at_once() {
    let mut game = overworld(0);
    story(&mut game, Duration::from_hours(7));
    let (observer, clock) = (Observer::default(), game.clock());
    let report = game.reload(&tree("tree party\n  utility memory\n    option nap\n      rest"), &observer).unwrap();
    assert!(!report.is_whole());
    while game.choices().share("nap") == 0.0 {
        game.step(&observer);
    }
    assert_eq!(game.clock(), clock);
}

#[test]
fn a_guard_takes_up_a_new_state_and_a_veteran_stays_one() {
    let mut desk = Desk::new(Stealth::new(0).unwrap());
    pass(&mut desk.shell, SECOND / 2);
    let nap = "        state nap\n        state patrol\n          to nap after=1s\n";
    desk.edit(&edited::<Stealth>("        state patrol\n", nap).replace("reaction=900ms", "reaction=2s"));
    pass(&mut desk.shell, SECOND);
    let shown = screen(&desk.shell, 200, 50);
    assert!(line(&shown, "state nap").contains('◀'), "{shown}");
    assert!(line(&shown, "$reaction ").contains("400ms"), "{shown}");
    press(&mut desk.shell, "\t");
    assert!(line(&screen(&desk.shell, 200, 50), "$reaction ").contains(" 2s"));
}

fn assert_reload_changes_nothing<G: Game>(new: impl Fn() -> G) {
    let (mut reloaded, mut untouched) = (new(), new());
    for _ in 0..10 {
        assert!(reloaded.reload(&G::own_tree(), &Observer::default()).unwrap().is_whole());
        story(&mut reloaded, G::LENGTH / 21);
        story(&mut untouched, G::LENGTH / 21);
    }
    assert!(reloaded.save().unwrap() == untouched.save().unwrap(), "{}", G::NAME);
}

#[test]
fn reloading_the_same_tree_changes_nothing() {
    assert_reload_changes_nothing(|| Guard::new(1).unwrap());
    assert_reload_changes_nothing(|| Colony::new(1).unwrap());
    assert_reload_changes_nothing(|| Lumberjack::new(1).unwrap());
    assert_reload_changes_nothing(|| overworld(1));
}

/// A reload clears what ended branches have left in an agent, so it is the story that must be the same.
#[test]
fn reloading_the_same_tree_does_not_disturb_the_squads() {
    let (mut reloaded, mut untouched) = (Stealth::new(1).unwrap(), Stealth::new(1).unwrap());
    for _ in 0..100 {
        assert!(reloaded.reload(&Stealth::own_tree(), &Observer::default()).unwrap().is_whole());
        assert_eq!(story(&mut reloaded, SECOND * 3 / 5), story(&mut untouched, SECOND * 3 / 5));
    }
}

/// Deletes a line, repeats it, or gives it the words of another or a wild number.
fn mangle(text: &str, dice: &mut fastrand::Rng) -> String {
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let (at, other) = (dice.usize(..lines.len()), dice.usize(..lines.len()));
    let indent = " ".repeat(lines[at].len() - lines[at].trim_start().len());
    lines[at] = match dice.u8(..4) {
        0 => String::new(),
        1 => format!("{0}\n{0}", lines[at]),
        2 => indent + lines[other].trim_start(),
        _ => lines[at].replace('2', ["0", "-1e30", "1e30"][dice.usize(..3)]),
    };
    lines.join("\n")
}

fn play_through_edits<G: View>(game: G) {
    let (mut desk, mut dice, mut taken) = (Desk::new(game), fastrand::Rng::with_seed(0), 0);
    for round in 0..40 {
        // The length differs each time, so that the change is seen however coarse the file's clock.
        let text = mangle(G::TREE, &mut dice);
        taken += u32::from(desk.edit(&format!("{text:width$}", width = 8000 + round)).contains("╭ reloaded"));
        pass(&mut desk.shell, SECOND / 2);
        press(&mut desk.shell, "m\t");
        screen(&desk.shell, 60, 16);
    }
    assert!((5..40).contains(&taken), "{} took {taken}", G::NAME);
}

#[test]
fn every_game_plays_on_through_random_edits() {
    play_through_edits(Guard::new(0).unwrap());
    play_through_edits(Colony::new(0).unwrap());
    play_through_edits(Lumberjack::new(0).unwrap());
    play_through_edits(overworld(0));
    play_through_edits(Stealth::new(0).unwrap());
}
