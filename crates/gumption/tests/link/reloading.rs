use gumption::{Branch, Kind, Tree};
use gumption_link::message::{Mark, NodeName};

use crate::support::*;

fn reload(rig: &Rig, name: &str, text: &str) -> Result<(), String> {
    rig.game.reload(rig.look().behaviors[0].id, &rig.write(name, text)).map_err(|failure| failure.to_string())
}

#[test]
fn a_saved_tree_is_taken_up_and_marks_follow_their_nodes() {
    let rig = Rig::new(GUARD);
    let mut agent = rig.watched();
    rig.mark(&[(SEES, Mark::Result(true))]);
    let edited = GUARD.replace("selector\n", "selector\n    failure\n").replace("chase", "wait 7s");
    reload(&rig, "tree.bt", &edited).unwrap();
    agent.tick(SECOND, &mut Body::default());
    assert_eq!(doing(&agent), "wait 7s");

    let tree = rig.game.tree(1).unwrap();
    assert_eq!((tree.version, Tree::read("game", &tree.bytecode).to_string()), (1, edited));
    assert!(gumption::Manifest::from_json(&tree.manifest).unwrap().tasks().iter().any(|task| task.name() == "doze"));
    assert_eq!(rig.game.mark(1, 0, vec![]).unwrap_err().to_string(), "the game has reloaded this behavior since");
    let missing = vec![(NodeName { tree: "guard".into(), index: 99 }, Mark::Result(true))];
    assert_eq!(rig.game.mark(1, 1, missing).unwrap_err().to_string(), "the game's tree `guard` has no node 99");
}

#[test]
fn a_tree_that_does_not_build_is_refused_with_its_line() {
    let rig = Rig::new(GUARD);
    let error = reload(&rig, "tree.bt", &GUARD.replace("chase", "chose")).unwrap_err();
    assert!(error.contains("tree.bt:5") && error.contains("chose"), "{error}");
    assert_eq!(rig.look().behaviors[0].version, 0);
}

#[test]
fn saving_a_used_file_reads_the_entry_again() {
    let rig =
        Rig::with(&[("main.bt", "use \"nap.bt\"\ntree main\n  run nap"), ("nap.bt", "tree nap\n  wait 5s")], |_| {});
    assert_eq!(rig.look().behaviors[0].files.len(), 2);
    reload(&rig, "nap.bt", "tree nap\n  wait 6s").unwrap();
    let mut agent = rig.behavior.spawn();
    agent.tick(SECOND, &mut Body::default());
    assert_eq!(agent.active().next().unwrap().to_string(), "nap/wait");
    assert_eq!(doing(&agent), "wait 6s");
}

#[test]
fn the_games_variables_and_its_choice_of_entry_stay() {
    let text = "tree main\n  success\ntree other\n  wait <rest>";
    let rig = Rig::with(&[("tree.bt", text)], |tree| {
        tree.resolve(|_| Some("9s"));
        tree.set_main("other").unwrap();
    });
    reload(&rig, "tree.bt", &text.replace("wait <rest>", "chase")).unwrap();
    reload(&rig, "tree.bt", text).unwrap();
    let mut agent = rig.behavior.spawn();
    assert_eq!([8, 1].map(|seconds| agent.tick(SECOND * seconds, &mut Body::default()))[1], gumption::Status::Success);
    assert_eq!(agent.behavior().tree().main().name(), "other");
    let error = reload(&rig, "tree.bt", "tree main\n  success").unwrap_err();
    assert!(error.contains("there is no tree `other`"), "{error}");
}

#[test]
fn a_save_does_not_undo_what_the_game_changed_in_code() {
    let text = "tree main\n  sequence\n    doze";
    let changes: [fn(&mut Tree); 2] = [
        |tree| _ = tree.add(tree.main().root().id(), Branch::new(Kind::Running)),
        |tree| tree.rewrite(|_| Some(Branch::new(Kind::Running))),
    ];
    for change in changes {
        let rig = Rig::with(&[("tree.bt", text)], change);
        assert!(reload(&rig, "tree.bt", text).unwrap_err().starts_with("the game has changed this tree in code"));
        assert_eq!(rig.look().behaviors[0].version, 0);
    }
}

#[test]
fn the_games_own_reloads_are_followed() {
    let mut rig = Rig::new(GUARD);
    rig.behavior.reload(&Tree::parse("tree idler\n  running").unwrap()).unwrap();
    let behavior = rig.look().behaviors.remove(0);
    assert_eq!((behavior.id, behavior.version, &*behavior.name), (1, 1, "idler"));
}
