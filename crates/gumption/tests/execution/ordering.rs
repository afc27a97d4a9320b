//! Aborts that come before instants, and holds that end with success.

use gumption::Manifest;

use crate::world::{Run, behavior};

/// The calls when `hurt?` first holds, in a branch above a running one.
fn replacing(branch: &str) -> String {
    let root = format!("selector\n  sequence\n   hurt?\n   {branch}\n  finally\n   walk\n   sure_idle!");
    let mut run = Run::new(&root, "hurt=FS walk=R stagger=R hide=S seen=S");
    run.tick(10);
    run.tick(10).replace("hurt S; ", "").replace(" 10ms R", "")
}

#[test]
fn the_old_branch_cleans_up_before_an_instant_from_which_there_is_no_way_back() {
    for (branch, calls) in [
        ("sure_flinch!\n   stagger", "running: abort walk; sure_idle S; sure_flinch S; start stagger"),
        ("force_success\n    hide!", "success: abort walk; sure_idle S; hide S"),
        ("hide!\n   sure_flinch!", "success: hide S; abort walk; sure_idle S; sure_flinch S"),
        ("sure_flinch!\n   seen?", "success: sure_flinch S; seen S; abort walk; sure_idle S"),
        ("sure_flinch!\n   cooldown 1s\n    stagger", "running: sure_flinch S; abort walk; sure_idle S; start stagger"),
    ] {
        assert_eq!(replacing(branch), calls);
    }
}

#[test]
fn that_holds_inside_a_recursive_call() {
    let text = "tree main\n selector\n  sequence\n   hurt?\n   run react 1\n  walk
tree react n\n if\n  check $n > 0\n  force_success\n   run react ($n - 1)\n  sequence\n   hide!\n   stagger";
    let mut run = Run { agent: behavior(text).spawn(), ..Run::new("running", "hurt=FS walk=R stagger=R hide=S") };
    run.tick(10);
    assert_eq!(run.tick(10), "running: hurt S; abort walk; hide S; start stagger 10ms R");
}

#[test]
fn an_instant_that_returns_nothing_is_sure_and_the_manifest_says_so() {
    struct Actor;

    #[gumption::tasks]
    impl Actor {
        fn play(&mut self) {}

        fn find_cover(&mut self) -> bool {
            true
        }

        fn pay(&mut self) -> Result<(), &'static str> {
            Ok(())
        }
    }

    let manifest = Manifest::from_json(&Manifest::of::<Actor>().to_json()).unwrap();
    assert_eq!(manifest.tasks().iter().map(|task| task.is_sure()).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn a_success_ends_the_hold_unless_the_option_keeps_it() {
    for (flag, hunger, next) in [("", "0.1", "nap"), ("", "0.45", "eat"), ("keep", "0.1", "eat")] {
        let root = format!("utility\n  option eat {flag}\n   consider hunger\n   eat\n  option nap weight=0.5\n   nap");
        let mut run = Run::new(&root, &format!("hunger=1,{hunger} eat=S nap=R"));
        run.tick(10);
        assert!(run.tick(10).contains(&format!("start {next}")), "{flag} {hunger}");
    }
}

#[test]
fn a_certain_abort_comes_first_though_a_fixed_result_follows_the_instant() {
    let root = "selector\n  sequence\n   sure_shout!\n   success\n   flinch\n  work";
    let mut run = Run::new(root, "flinch=FR work=R");
    run.tick(10);
    assert_eq!(run.tick(10), "running: abort work; sure_shout S; start flinch 10ms R");
}
