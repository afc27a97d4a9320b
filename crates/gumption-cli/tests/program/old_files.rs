//! Files as the first release wrote them, which every later one must open. They are never changed.

use crate::harness::{Folder, Ran, command_in, workspace};

fn run(arguments: &str) -> Ran {
    Ran::from(&mut command_in(&workspace().join("crates/gumption-cli/tests/fixtures/v1"), arguments))
}

#[test]
fn scenarios_pass() {
    run("test guard.test.json hunter.test.json").exits(0).says("2 passed");
}

#[test]
fn a_postfix_program_is_the_tree_that_it_was_made_from() {
    let [postfix, text] =
        ["btp", "bt"].map(|ending| run(&format!("convert everything.{ending} --to postfix")).exits(0));
    assert_eq!(postfix.stdout, text.stdout);
}

#[test]
fn a_manifest_keeps_its_tasks_and_their_bounds() {
    run("check guard.bt --tasks tasks.json").exits(0);
    let folder = Folder::with_tree("tree main\n  can_see? range=51");
    let folder = folder.with("tasks.json", include_str!("../fixtures/v1/tasks.json"));
    folder.run("check t.bt --tasks tasks.json").exits(1).says("from 0 to 50");
}

#[test]
fn each_demo_goes_on_from_its_save() {
    for (game, end) in [("guard", "25s"), ("lumberjack", "25s"), ("colony", "25s"), ("overworld", "40h")] {
        let loaded = run(&format!("demo {game} --load {game}.save --time {end}")).exits(0);
        // The lumberjack's save has no cook, so one starts late.
        let summary = |ran: &Ran| {
            let last = ran.stdout.rsplit_once("\n\n").map_or(ran.stdout.trim(), |(_, last)| last.trim());
            last.lines().filter(|line| !line.contains("meals  roast")).collect::<Vec<_>>().join("\n")
        };
        let parties = if game == "overworld" { "--parties 2" } else { "" };
        assert_eq!(summary(&loaded), summary(&run(&format!("demo {game} {parties} --time {end}"))), "{game}");
    }
    run("demo lumberjack --load lumberjack.save --time 50s").exits(0).says("The cook serves");
}
