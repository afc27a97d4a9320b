//! Keys are an agent's own, unless they are on a shared board.

use gumption::{Behavior, Branch, Crowd, Kind, Member, SharedBlackboard, Tree};

use crate::world::{Run, World, behavior, behavior_with, crowd_of, frame_calls, ms};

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

fn turn(member: &mut Member<'_, World>, world: &mut World) {
    member.tick(world);
}

/// Enough agents for several threads each note the last writer, and then write their own number.
fn writes_land_after_the_frame_in_handle_order(mut frame: impl FnMut(&mut Crowd<World, World>)) {
    let tree = "key $last int initial=-1 shared\nkey $me int\nkey $saw int\nset $saw = $last; $last = $me";
    let (mut crowd, board) = (Crowd::new(&behavior(tree)), SharedBlackboard::new());
    let handles: Vec<_> = (0..3000).map(|_| crowd.spawn(World::default())).collect();
    for (number, &handle) in (0..).zip(&handles) {
        crowd.share(handle, &board);
        crowd.get_mut(handle).unwrap().0.blackboard().set("me", number).unwrap();
    }
    for seen in [-1, 2999] {
        frame(&mut crowd);
        assert_eq!(board.get("last"), Some(2999));
        assert!(handles.iter().all(|&handle| crowd.get_mut(handle).unwrap().0.blackboard().get("saw") == Some(seen)));
    }
}

#[test]
fn a_crowds_writes_land_after_the_frame() {
    writes_land_after_the_frame_in_handle_order(|crowd| _ = crowd.tick(ms(1), turn));
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_nothing_about_that() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    writes_land_after_the_frame_in_handle_order(|crowd| _ = pool.install(|| crowd.par_tick(ms(1), turn)));
}
