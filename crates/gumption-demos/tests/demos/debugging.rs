//! A game on a screen, with a debugger.

use std::time::Duration;

use gumption::DebugLink;
use gumption_demos::{Game, Shell, guard::Guard};
use gumption_link::{Directory, message::Run};
use tempfile::TempDir;

use crate::screen::{SECOND, line, pass, press, screen};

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
