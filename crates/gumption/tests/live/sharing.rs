//! Keys are an agent's own, unless they are on a shared board.

use gumption::{Behavior, Branch, Kind, SharedBlackboard, Tree};

use crate::world::{Run, World, behavior, behavior_with, bt, crowd_of, frame_calls};

const COUNTER: &str = "key $ours int initial=0 shared\nkey $mine int initial=0\nset $ours += 1; $mine += 1";

fn counts(run: &mut Run) -> [Option<i64>; 2] {
    ["ours", "mine"].map(|key| run.agent.blackboard().get(key))
}

fn sharing(body: &str, board: &SharedBlackboard) -> Run {
    let mut run = Run::new(&behavior(body));
    run.agent.share(board);
    run
}

#[test]
fn agents_see_each_others_keys_only_on_a_shared_board() {
    let (behavior, board) = (behavior(COUNTER), SharedBlackboard::new());
    let mut runs = [(); 4].map(|()| Run::new(&behavior));
    runs[0].agent.share(&board);
    runs[1].agent.share(&board);
    runs[2].agent.share(&SharedBlackboard::new());
    for index in [0, 1, 1, 2, 3, 3] {
        runs[index].tick(1);
    }
    assert_eq!(runs.each_mut().map(counts), [[3, 1], [3, 2], [1, 1], [2, 2]].map(|pair| pair.map(Some)));
    assert_eq!([board.get("ours"), board.get("mine")], [Some(3), None]);
}

#[test]
fn the_game_writes_and_clears_a_shared_key() {
    let board = SharedBlackboard::new();
    board.set("ours", 10);
    let mut run = sharing(COUNTER, &board);
    run.tick(1);
    assert_eq!(board.get("ours"), Some(11));
    board.set("ours", "many");
    assert_eq!(counts(&mut run), [None, Some(1)]);
    board.clear("ours");
    assert_eq!(counts(&mut sharing(COUNTER, &board)), [None, Some(0)]);
}

#[test]
fn an_initial_value_counts_though_a_tree_without_one_joined_first() {
    let board = SharedBlackboard::new();
    let mut reader = sharing("key $ours int shared\nsuccess", &board);
    let mut counter = sharing(COUNTER, &board);
    assert_eq!([counts(&mut reader)[0], counts(&mut counter)[0]], [Some(0); 2]);
}

#[test]
fn a_clean_up_at_despawn_reaches_the_board() {
    const CLAIM: &str =
        "key $taken bool shared\nfinally\n  sequence\n    set $taken = true\n    running\n  set $taken = false";
    let board = SharedBlackboard::new();
    let mut run = sharing(CLAIM, &board);
    run.tick(1);
    assert_eq!(board.get("taken"), Some(true));
    run.agent.despawn(&mut run.world);
    assert_eq!(board.get("taken"), Some(false));

    let (mut crowd, [only]) = crowd_of(&behavior(CLAIM));
    crowd.share(only, &board);
    frame_calls(&mut crowd, 1);
    assert_eq!(board.get("taken"), Some(true));
    crowd.despawn(only, |leaving, world| leaving.abort(world));
    assert_eq!(board.get("taken"), Some(false));
}

#[test]
fn an_agent_keeps_its_board_through_an_update() {
    let mut behavior = behavior_with("key $ours int initial=0 shared\nchores", |registry| {
        registry.bind("chores").subtree(Branch::new(Kind::Sequence));
    });
    let (mut run, (mut crowd, [only]), board) = (Run::new(&behavior), crowd_of(&behavior), SharedBlackboard::new());
    run.agent.share(&board);
    crowd.share(only, &board);
    behavior.update(|registry| registry.children("chores").map(|mut all| all.push(Branch::set("$ours += 1")))).unwrap();
    run.tick(1);
    frame_calls(&mut crowd, 1);
    assert_eq!(board.get("ours"), Some(2));
}

#[test]
fn a_key_that_an_edit_makes_shared_takes_the_blackboards_value() {
    let text = |flag| format!("tree main\n key $ours shared\n key $alarm int initial=0 {flag}\n running");
    let mut behavior = Behavior::<World>::new(&Tree::parse(&text("")).unwrap()).unwrap();
    let (mut run, board) = (Run::new(&behavior), SharedBlackboard::new());
    run.agent.share(&board);
    run.agent.blackboard().set("alarm", 1).unwrap();
    board.set("alarm", 5);
    behavior.reload(&Tree::parse(&text("shared")).unwrap()).unwrap();
    run.tick(1);
    assert_eq!([board.get("alarm"), run.agent.blackboard().get("alarm")], [Some(5); 2]);
}

#[test]
fn an_agent_keeps_its_board_while_its_tree_has_no_shared_key() {
    let (mut behavior, board) = (behavior("running"), SharedBlackboard::new());
    let (mut run, (mut crowd, [only])) = (Run::new(&behavior), crowd_of(&behavior));
    run.agent.share(&board);
    crowd.share(only, &board);
    for body in [COUNTER, "success", COUNTER] {
        behavior.reload(&bt(body)).unwrap();
        (run, crowd) = (run.clone(), crowd.clone());
        run.tick(1);
        frame_calls(&mut crowd, 1);
    }
    assert_eq!(board.get("ours"), Some(4));
}

#[cfg(feature = "save")]
#[test]
fn a_loaded_agent_asks_for_its_board_until_it_has_one() {
    use gumption::{Agent, Crowd, FaultKind::NoSharedBlackboard};

    let board = SharedBlackboard::new();
    for saved_with in [COUNTER, "running"] {
        let save = sharing(saved_with, &board).agent.save().unwrap();
        let mut run = Run { agent: Agent::from_save(&behavior(COUNTER), &save).unwrap().0, world: World::default() };
        for fault in [Some(NoSharedBlackboard), Some(NoSharedBlackboard), None] {
            if fault.is_none() {
                run.agent.share(&board);
            }
            run.tick(1);
            assert_eq!(run.agent.take_fault().map(|fault| fault.kind()), fault);
        }
    }

    let sleeper = behavior("key $ours shared\nrunning");
    let mut crowd = Crowd::new(&sleeper);
    let only = crowd.spawn(());
    crowd.share(only, &board);
    crowd.set_sleeping(true);
    let mut faults = Vec::new();
    for _ in 0..2 {
        crowd.tick(Default::default(), |member, ()| {
            member.tick(&mut World::default());
            faults.push(member.take_fault().map(|fault| fault.kind()));
        });
        crowd = Crowd::from_save(&sleeper, &crowd.save().unwrap()).unwrap().0;
    }
    assert_eq!(faults, [None, Some(NoSharedBlackboard)]);
}

#[test]
fn a_crowds_agents_take_turns_at_a_board() {
    let tokens = "key $tokens int initial=2 shared\nkey $n int initial=0 shared
sequence\n  set $n += 1\n  check $tokens > 0\n  set $tokens -= 1\n  say! mine";
    let ((mut crowd, handles), board) = (crowd_of::<5>(&behavior(tokens)), SharedBlackboard::new());
    handles.into_iter().for_each(|handle| _ = crowd.share(handle, &board));
    assert_eq!(frame_calls(&mut crowd, 1), ["mine", "mine", "", "", ""]);
    assert_eq!([board.get("n"), board.get("tokens")], [Some(5), Some(0)]);
}

#[test]
fn the_frames_budget_lets_nobody_in_between_a_check_and_its_set() {
    let tokens =
        behavior("key $tokens int initial=2 shared\nsequence\n  check $tokens > 0\n  set $tokens -= 1\n  running");
    for (budget, interval) in [(1, 1), (4, 2), (1, 3)] {
        let ((mut crowd, handles), board) = (crowd_of::<5>(&tokens), SharedBlackboard::new());
        for handle in handles {
            crowd.share(handle, &board);
            crowd.set_interval(handle, interval);
        }
        crowd.set_budget(Some(budget));
        (0..40).for_each(|_| _ = frame_calls(&mut crowd, 1));
        assert_eq!(board.get("tokens"), Some(0), "{budget} {interval}");
    }
}

#[test]
fn an_endless_loop_that_writes_a_shared_key_starves_nobody() {
    let (mut crowd, handles) =
        crowd_of::<2>(&behavior("key $n shared\nkey $ran\nrepeat compat.eager\n  set $n = 1; $ran = true"));
    crowd.set_budget(Some(10));
    (0..8).for_each(|_| _ = frame_calls(&mut crowd, 1));
    assert_eq!(crowd.get_mut(handles[1]).unwrap().0.blackboard().get("ran"), Some(true));
}

#[test]
fn a_sleeper_hears_in_the_same_frame_of_what_an_earlier_agent_writes() {
    let watch = "key $alarm bool initial=false shared\nselector\n  sequence\n    on shot\n    set $alarm = true
  sequence\n    check $alarm\n    say! up\n  running";
    let ((mut crowd, handles), board) = (crowd_of::<3>(&behavior(watch)), SharedBlackboard::new());
    handles.into_iter().for_each(|handle| _ = crowd.share(handle, &board));
    crowd.set_sleeping(true);
    frame_calls(&mut crowd, 1);
    crowd.get_mut(handles[1]).unwrap().0.signal("shot");
    assert_eq!([frame_calls(&mut crowd, 1), frame_calls(&mut crowd, 1)], [["", "", "up"], ["up", "up", "up"]]);
}
