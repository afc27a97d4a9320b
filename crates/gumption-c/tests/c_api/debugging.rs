//! Plays the editor's part towards a game in C.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use gumption_link::{
    Directory,
    board::SquadSearch,
    message::{Cursor, Run, Search},
};

use crate::compiler::{Language, Program, output_of};

#[test]
fn the_debugger_finds_pauses_and_reloads_a_games_agents() {
    let program = Program::named("debugging", Language::C99);
    let (tree, links) = (program.folder.path().join("tree.bt"), program.folder.path().join("links"));
    fs::write(&tree, "tree main\n  work\n").unwrap();
    let mut command = program.command();
    let mut child = command.env("GUMPTION_LINKS", &links).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut frame = || writeln!(input).and_then(|()| output.next().unwrap()).unwrap();
    assert_eq!(frame(), "start start ");

    let game = Directory::at(&links).games().remove(0);
    let find = |words: &str| game.find(Search { words: words.into(), most_listed: 9, ..Search::default() }).unwrap();
    find("");
    assert_eq!((&*game.name, &*frame()), ("castle", "work work "));
    let [ann, bob] = ["Ann", "Bob"].map(|name| find(name).listed.remove(0));
    assert_eq!([ann.position, bob.position], [Some([1.0, 2.0]), None]);

    let squad = game.squads(SquadSearch { most: 9, ..SquadSearch::default() }).unwrap().squads.rows.remove(0);
    assert_eq!(squad.name, "The night watch");
    let values: Vec<_> = squad.keys.rows.iter().map(|(_, value)| value.as_deref()).collect();
    assert_eq!(values, [Some("North Gate"), Some("#25")]);

    game.watch(Some(ann.id)).unwrap();
    game.run(Run::Pause).unwrap();
    assert!([frame(), frame()].contains(&"paused".into()));
    game.run(Run::Free).unwrap();

    fs::write(&tree, "tree main\n  wait 9s\n").unwrap();
    game.reload(game.look(Cursor::default()).unwrap().behaviors[0].id, &tree).unwrap();
    assert_eq!(frame(), "abort abort ");
    drop(input);
    assert!(child.wait().unwrap().success());
}

/// It has no editor, whose calls would have to beat the link's timeouts.
#[test]
#[ignore = "needs valgrind"]
fn a_game_with_a_link_is_clean_under_valgrind() {
    let program = Program::named("debugging", Language::C99);
    let [tree, frames, links] = ["tree.bt", "frames", "links"].map(|name| program.folder.path().join(name));
    fs::write(tree, "tree main\n  work\n").unwrap();
    fs::write(&frames, "\n\n").unwrap();
    let mut game = program.under_valgrind();
    // The link's thread may not have ended by the time that the program does.
    game.env("VALGRIND_OPTS", "--errors-for-leak-kinds=definite,indirect").env("GUMPTION_LINKS", links);
    assert_eq!(output_of(game.stdin(File::open(frames).unwrap())), "start start \nwork work \n");
}
