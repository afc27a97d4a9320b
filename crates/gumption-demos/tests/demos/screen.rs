use std::{num::NonZeroU16, time::Duration};

use gumption_demos::{
    Game, Shell, View, colony::Colony, guard::Guard, lumberjack::Lumberjack, narrate, overworld::Overworld,
    stealth::Stealth,
};
use ratatui::{buffer::Buffer, crossterm::event::KeyCode, layout::Rect, widgets::Widget};

pub(crate) const SECOND: Duration = Duration::from_secs(1);

pub(crate) fn overworld(seed: u64) -> Overworld {
    Overworld::new(seed, NonZeroU16::new(5).unwrap()).unwrap()
}

pub(crate) fn screen<G: View>(shell: &Shell<G>, width: u16, height: u16) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    shell.render(buffer.area, &mut buffer);
    let line = |row: Rect| row.positions().map(|position| buffer[position].symbol()).chain(["\n"]).collect::<String>();
    buffer.area.rows().map(line).collect()
}

/// The first line of the screen that has this text, from there on.
#[track_caller]
pub(crate) fn line<'a>(screen: &'a str, text: &str) -> &'a str {
    let start = screen.find(text).unwrap_or_else(|| panic!("{text:?} is not in\n{screen}"));
    screen[start..].lines().next().unwrap()
}

pub(crate) fn press<G: View>(shell: &mut Shell<G>, keys: &str) {
    for key in keys.chars() {
        assert!(shell.press(if key == '\t' { KeyCode::Tab } else { KeyCode::Char(key) }).is_continue());
    }
}

pub(crate) fn pass<G: View>(shell: &mut Shell<G>, span: Duration) -> Duration {
    let before = shell.game().clock();
    shell.pass(span, || false);
    shell.game().clock() - before
}

#[test]
fn keys_set_the_speed_pause_step_and_quit() {
    let mut shell = Shell::new(Guard::new(0).unwrap());
    assert_eq!(pass(&mut shell, SECOND), SECOND);
    press(&mut shell, "++");
    assert_eq!(pass(&mut shell, SECOND), 4 * SECOND);
    press(&mut shell, "----------");
    assert_eq!(pass(&mut shell, 4 * SECOND), SECOND);
    press(&mut shell, " ");
    assert_eq!(pass(&mut shell, SECOND), Duration::ZERO);
    press(&mut shell, "..");
    assert_eq!(shell.game().clock(), Duration::from_millis(6080));
    line(&screen(&shell, 80, 24), "paused 0.25×");
    assert!(shell.press(KeyCode::Char('q')).is_break());
}

#[test]
fn a_game_that_cannot_keep_up_falls_behind_and_owes_nothing() {
    let mut shell = Shell::new(Guard::new(0).unwrap());
    shell.pass(60 * SECOND, || true);
    assert_eq!(shell.game().clock(), Duration::from_millis(40));
    assert_eq!(pass(&mut shell, SECOND), SECOND);
}

#[test]
fn the_tree_shows_what_runs_and_why_and_the_blackboard_its_keys() {
    let mut shell = Shell::new(Guard::new(0).unwrap());
    press(&mut shell, ".");
    let calm = screen(&shell, 80, 24);
    assert!(line(&calm, "check $distance").contains('✗') && line(&calm, "walk to=$post").contains('◀'), "{calm}");
    assert!(line(&calm, "$post  ").contains("\"east\""), "{calm}");

    while shell.game().yard().distance() > 4.0 {
        press(&mut shell, ".");
    }
    press(&mut shell, ".");
    let alarmed = screen(&shell, 80, 24);
    assert!(
        line(&alarmed, "check $distance").contains('✓') && line(&alarmed, "chase speed").contains('◀'),
        "{alarmed}"
    );
    line(&alarmed, "A chase starts");
}

#[test]
fn a_small_screen_shows_every_option_with_its_score_and_the_running_leaf() {
    let mut shell = Shell::new(overworld(0));
    for _ in 0..100 {
        press(&mut shell, ".");
        let screen = screen(&shell, 80, 24);
        for option in ["retreat", "battle", "shop", "raid", "idle"] {
            assert!((0.0..=1.0).contains(&score(&screen, &format!("option {option}"))));
        }
        assert_eq!(screen.matches('◀').count(), 1, "{screen}");
    }
}

fn score(screen: &str, node: &str) -> f64 {
    line(screen, node).trim_end_matches([' ', '│']).rsplit(' ').next().unwrap().parse().unwrap()
}

/// The screen works the scores out for itself, so they must account for what the engine chose.
#[test]
fn the_option_that_runs_is_within_the_margin_of_the_best_score_shown() {
    let mut shell = Shell::new(Lumberjack::new(0).unwrap());
    let mut winners = Vec::new();
    for _ in 0..100 {
        pass(&mut shell, SECOND / 2);
        let screen = screen(&shell, 80, 24);
        let options = ["knife", "shotgun", "pistol", "chop"].map(|name| format!("option {name}"));
        let leaf = screen.find('◀').unwrap();
        let running = options.iter().rfind(|option| screen.find(*option).unwrap() < leaf).unwrap();
        let best = options.iter().map(|option| score(&screen, option)).fold(0.0, f64::max);
        assert!(score(&screen, running) > 0.0 && score(&screen, running) >= best - 0.06, "{screen}");
        winners.push(running.clone());
    }
    winners.sort();
    winners.dedup();
    assert_eq!(winners.len(), 4);
}

#[test]
fn tab_selects_each_party_in_turn() {
    let mut shell = Shell::new(overworld(0));
    for index in [0, 1, 2, 3, 4, 0] {
        let name = shell.game().parties()[index].name.to_string();
        assert!(line(&screen(&shell, 80, 24), &name).contains(&format!("{}/5", index + 1)));
        press(&mut shell, "\t");
    }
}

#[test]
fn help_holds_the_game_until_a_key_closes_it() {
    let mut shell = Shell::new(overworld(0));
    press(&mut shell, "?");
    let help = screen(&shell, 80, 24);
    for text in ["Parties of heroes", "is doing.", "tab   select", "no way through", "aborted"] {
        line(&help, text);
    }
    assert_eq!(pass(&mut shell, SECOND), Duration::ZERO);
    press(&mut shell, " ");
    assert!(pass(&mut shell, SECOND) > Duration::ZERO);
}

fn draw_at_all_sizes(game: impl View) {
    let mut shell = Shell::new(game);
    pass(&mut shell, 3 * SECOND);
    for keys in ["", "?"] {
        press(&mut shell, keys);
        for (width, height) in [(0, 0), (1, 1), (59, 40), (200, 15), (60, 16), (61, 17), (60, 90), (250, 16)] {
            let fits = width >= 60 && height >= 16;
            assert_eq!(screen(&shell, width, height).contains('╭'), fits, "{width}x{height}");
        }
    }
    line(&screen(&shell, 59, 5), "needs 60 columns and 16 rows");
}

#[test]
fn a_screen_of_any_size_shows_the_game_or_says_what_it_needs() {
    draw_at_all_sizes(Guard::new(0).unwrap());
    draw_at_all_sizes(Colony::new(0).unwrap());
    draw_at_all_sizes(Lumberjack::new(0).unwrap());
    draw_at_all_sizes(overworld(0));
    draw_at_all_sizes(Stealth::new(0).unwrap());
}

fn assert_seed_decides<G: View>(new: impl Fn(u64) -> G) {
    let told = |seed| {
        let mut text = Vec::new();
        narrate(&mut new(seed), G::LENGTH / 4, &Default::default(), &mut text).unwrap();
        String::from_utf8(text).unwrap()
    };
    assert_eq!(told(7), told(7));
    assert_ne!(told(7), told(8));

    // On a screen every tick is traced, and time comes in frames of any length.
    let (mut shell, mut unseen) = (Shell::new(new(7)), new(7));
    (1..50).for_each(|frame| _ = pass(&mut shell, frame * Duration::from_millis(17)));
    crate::support::watch(&mut unseen, shell.game().clock(), |_, _| {});
    assert_eq!(shell.game().summary(), unseen.summary());
}

#[test]
fn the_seed_alone_decides_a_run_with_or_without_a_screen() {
    assert_seed_decides(|seed| Guard::new(seed).unwrap());
    assert_seed_decides(|seed| Colony::new(seed).unwrap());
    assert_seed_decides(|seed| Lumberjack::new(seed).unwrap());
    assert_seed_decides(overworld);
    assert_seed_decides(|seed| Stealth::new(seed).unwrap());
}

#[test]
fn a_key_saves_the_game_as_it_has_been_played() {
    let (folder, mut shell) = (tempfile::tempdir().unwrap(), Shell::new(Colony::new(0).unwrap()));
    pass(&mut shell, 5 * SECOND);
    press(&mut shell, "mjs");
    line(&screen(&shell, 100, 30), "--save FILE");
    shell.save_to(folder.path().into());
    press(&mut shell, "s");
    line(&screen(&shell, 100, 30), "cannot write");

    let path = folder.path().join("colony.save");
    shell.save_to(path.clone());
    press(&mut shell, "s");
    line(&screen(&shell, 100, 30), "╭ saved");
    let mut loaded = Shell::new(gumption_demos::load::<Colony>(&path, &Colony::own_tree()).unwrap().0);
    pass(&mut shell, 10 * SECOND);
    pass(&mut loaded, 10 * SECOND);
    assert_eq!(loaded.game().save().unwrap(), shell.game().save().unwrap());
    assert!(!screen(&shell, 100, 30).contains("saved"));
}
