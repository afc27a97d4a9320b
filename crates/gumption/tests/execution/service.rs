//! `service`, and with it the rule for a keyword that is not reserved.

use gumption::{Behavior, Branch, Explainer, Kind, Options, Tree};

use crate::world::{Game, Run, behavior, ms, registry};

const ARCHER: &str = "service 250ms\n  aim!\n  shoot";

fn errors(root: &str) -> String {
    let tree = Tree::parse(&format!("tree main\n {root}")).unwrap();
    let mut tasks = tree.clone();
    tasks.rewrite(|node| (node.name() == "service").then(|| Branch::new(Kind::Sequence)));
    Behavior::<Game>::builder(&tree).registry(&registry(&tasks)).build().unwrap_err().to_string()
}

#[test]
fn it_updates_at_the_start_and_at_intervals_and_gives_the_result_of_its_body() {
    let mut run = Run::new(ARCHER, "aim=F shoot=RRRRSR");
    assert_eq!(run.tick(100), "running: aim F; start shoot 100ms R");
    assert_eq!(run.tick(100), "running: tick shoot 100ms R");
    assert_eq!(run.tick(100), "running: tick shoot 100ms R");
    assert_eq!(run.tick(100), "running: aim F; tick shoot 100ms R");
    assert_eq!(run.tick(100), "success: tick shoot 100ms S");
    assert_eq!(run.tick(100), "running: aim F; start shoot 100ms R");
}

#[test]
fn an_agent_sleeps_until_the_next_update() {
    let mut run = Run::new("service 250ms\n  aim!\n  wait 9s", "aim=S");
    run.tick(100);
    run.tick(100);
    assert_eq!([run.agent.activity().idle_time(), run.agent.activity().next_due()], [ms(150); 2]);
}

#[test]
#[cfg(feature = "save")]
fn its_interval_goes_on_after_a_load_into_an_edited_tree() {
    let mut run = Run::new(ARCHER, "aim=S shoot=R");
    run.tick(100);
    run.tick(100);
    let edited = behavior("tree main\n service 300ms\n  aim!\n  shoot");
    let (agent, report) = gumption::Agent::from_save(&edited, &run.agent.save().unwrap()).unwrap();
    assert!(report.is_whole(), "{report}");
    run.agent = agent;
    assert_eq!(run.tick(150), "running: tick shoot 150ms R");
    assert_eq!(run.tick(50), "running: aim S; tick shoot 50ms R");
}

#[test]
fn it_says_why_it_has_not_updated() {
    let (mut run, mut explainer) = (Run::new(ARCHER, "aim=S shoot=R"), Explainer::new());
    for _ in 0..2 {
        run.agent.tick_with(ms(100), &mut run.world, Options::new().trace(&mut explainer));
    }
    let aim = run.agent.behavior().tree().nodes().nth(1).unwrap().id();
    assert_eq!(explainer.why_node(aim).to_string(), "not `aim`: `service 250ms` had 150ms to go until its next update");
}

#[test]
fn a_line_that_is_not_in_its_shape_is_told_why() {
    for (root, why) in [
        ("service 1s\n  aim!", "the built-in `service` takes two children"),
        ("service\n  aim!\n  shoot", "the built-in `service` needs `duration` to be a duration"),
        ("service 1s 2s\n  aim!\n  shoot", "the built-in `service` takes no such value"),
        ("service evry=1s\n  aim!\n  shoot", "the built-in `service` has no setting `evry`"),
        ("service soon\n  aim!\n  shoot", "the built-in `service` needs `duration` to be a duration"),
        (
            "service 1s\n  walk\n  shoot",
            "`walk` cannot stand here: a service's update has only conditions and instants",
        ),
    ] {
        assert!(errors(root).contains(why), "{}", errors(root));
    }
}

#[test]
#[cfg(feature = "save")]
fn a_save_knows_whether_it_was_the_games_own_node() {
    let tree = Tree::parse(&format!("tree main\n {ARCHER}")).unwrap();
    let mut own = registry(&tree);
    own.bind("service").ignore_settings().composite(|_, _, ()| gumption::Next::Child(1));
    let own = Behavior::builder(&tree).registry(&own).build().unwrap();
    for (behavior, kind) in [(own, Kind::Custom), (behavior(&tree.to_string()), Kind::Service)] {
        assert_eq!(behavior.spawn().save().unwrap().tree().unwrap().main().root().kind(), kind);
    }
}
