//! `claim`, and cooldowns with a name.

use gumption::{Behavior, Explainer, SharedBlackboard, Status};

use crate::world::{Run, World, behavior, bt};

const ATTACK: &str = "selector\n  claim attack slots=2 @attack\n    work hit\n  running";

fn squad<const N: usize>(behavior: &Behavior<World>) -> ([Run; N], SharedBlackboard) {
    let board = SharedBlackboard::new();
    let runs = [(); N].map(|()| {
        let mut run = Run::new(behavior);
        run.agent.share(&board);
        run
    });
    (runs, board)
}

#[test]
fn the_explainer_names_those_who_hold_the_places() {
    let ([mut a, mut b, mut c], _board) = squad(&behavior(ATTACK));
    let explainer = &mut Explainer::new();
    assert_eq!([c.calls(10), a.calls(10)], ["hit1", "hit1"]);
    b.why(10, explainer);
    assert_eq!(b.why_not("attack", explainer), "`claim attack` had no place: held by #0 and #2");
}

#[test]
fn a_place_is_given_back_however_its_holder_ends() {
    let ends: [fn(Run) -> Option<Run>; 4] = [
        |_| None,
        |mut run| Some(run.clone()).inspect(|_| run.reset()),
        |mut run| {
            run.agent.share(&SharedBlackboard::new());
            Some(run)
        },
        |mut run| {
            run.agent
                .behavior()
                .clone()
                .reload(&bt(&ATTACK.replace("work hit", "sequence\n      check $able\n      nap hit")))
                .unwrap();
            run.agent.catch_up(&mut run.world);
            Some(run)
        },
    ];
    for (index, end) in ends.into_iter().enumerate() {
        let ([mut a, mut b], board) = squad(&behavior(ATTACK));
        let mut c = Run::new(&behavior(ATTACK));
        c.agent.share(&board);
        assert_eq!([a.calls(10), b.calls(10), c.calls(10)], ["hit1", "hit1", ""]);
        let _kept = end(a);
        assert_eq!(c.calls(10), "hit1", "{index}");
    }
}

#[test]
fn there_are_places_for_each_value_and_an_agent_never_blocks_itself() {
    let (mut runs, _board) =
        squad::<3>(&behavior("parallel\n  claim cover of=$spot\n    work a\n  claim cover of=$spot\n    wait 15ms"));
    runs.iter_mut().zip([1, 2, 1]).for_each(|(run, spot)| run.agent.blackboard().set("spot", spot).unwrap());
    for _ in 0..3 {
        assert_eq!(runs.each_mut().map(|run| run.tick(10)), [Status::Running, Status::Running, Status::Failure]);
    }
}

#[test]
fn a_squad_rolls_back_exactly_and_a_lone_rollback_takes_no_place_twice() {
    let ([mut a, mut b], _board) = squad(&behavior(&ATTACK.replace("slots=2", "")));
    assert_eq!([b.calls(10), a.calls(10)], ["hit1", ""]);
    let snapshots = [a.agent.clone(), b.agent.clone()];
    let hand_over = |a: &mut Run, b: &mut Run| {
        b.reset();
        assert_eq!([a.calls(10), b.calls(10)], ["hit1", "abort hit"]);
    };
    hand_over(&mut a, &mut b);
    b.agent.clone_from(&snapshots[1]);
    a.agent.clone_from(&snapshots[0]);
    assert_eq!([a.calls(10), b.calls(10)], ["", "hit2"]);

    hand_over(&mut a, &mut b);
    b.agent.clone_from(&snapshots[1]);
    assert_eq!([a.calls(10), b.calls(10)], ["hit2", "abort hit"]);
}

#[test]
#[cfg(feature = "save")]
fn a_refusal_replays_without_the_squad() {
    let ([mut a, mut b], _board) = squad(&behavior(&ATTACK.replace("slots=2", "")));
    let mut recorder = gumption::record::Recorder::new();
    a.tick(10);
    for tick in 0..3 {
        if tick == 2 {
            a.reset();
        }
        b.agent.tick_with(crate::world::ms(10), &mut b.world, gumption::Options::new().trace(&mut recorder));
    }
    let mut replay = recorder.recording().unwrap().replay().unwrap();
    assert!(replay.explain(1).unwrap().why().to_string().contains("had no place: held by #0"));
    assert!(replay.explain(2).unwrap().why().to_string().contains("doing `work`"));
}

#[test]
fn cooldowns_with_one_name_are_one_and_a_reset_clears_it() {
    let mut run = Run::new(&behavior(
        "selector\n  cooldown 3s name=spell\n    say! fire\n  cooldown 2s name=spell\n    say! ice",
    ));
    assert_eq!([1000; 4].map(|millis| run.calls(millis)), ["fire", "", "ice", ""]);
    run.reset();
    assert_eq!(run.calls(0), "fire");
}

#[test]
fn a_shared_cooldown_holds_for_agents_of_any_age() {
    let grenade = behavior("cooldown 3s name=grenade shared\n  say! boom");
    let ([mut old], board) = squad(&grenade);
    assert_eq!([old.calls(50_000), old.calls(1000)], ["boom", ""]);
    let mut young = Run::new(&grenade);
    young.agent.share(&board);
    assert_eq!(young.calls(0), "");
    // Its clock goes on while the thrower's stands.
    old.agent.set_time_scale(0.0).unwrap();
    assert_eq!([1000; 3].map(|millis| young.calls(millis)), ["", "boom", ""]);
    old.agent.set_time_scale(1.0).unwrap();
    assert_eq!([1000; 3].map(|millis| old.calls(millis)), ["", "", "boom"]);
}
