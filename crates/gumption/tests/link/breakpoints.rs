//! Breakpoints for any agent, and their conditions.

use gumption::{
    Tree,
    record::{Input, Recording},
};
use gumption_link::message::{AgentTick, Run, Trigger};

use crate::support::*;

#[test]
fn the_game_stops_for_whoever_hits_a_breakpoint_and_that_tick_says_why() {
    in_each_game(GUARD, |rig, mut guards, _| {
        guards.see(|_| false);
        assert_eq!(rig.break_at(&[(HUNT, Trigger::Start, Whom::Anybody, "")]), [None]);
        guards.see(|_| false);
        assert!(!rig.link.is_paused());
        guards.see(|index| index == 13);
        assert!(rig.link.is_paused());

        let state = rig.look();
        let [hit] = &state.hits[..] else { panic!("{:?}", state.hits) };
        assert_eq!((&*hit.agent.name, hit.node.index, hit.trigger), ("Guard 13", HUNT, Trigger::Start));
        assert_eq!(
            (state.is_paused, state.stopped_at),
            (true, Some(AgentTick { agent: hit.agent.id, tick: hit.tick }))
        );
        assert!(why(&state.others[0], hit.tick).contains("doing `chase` because `sees` was true"));

        // The recording goes on with no gap.
        rig.game.watch(Some(hit.agent.id)).unwrap();
        rig.game.run(Run::Step).unwrap();
        guards.see(|index| index == 13);
        assert!(rig.link.is_paused());
        let mut replay = rig.recording().replay().unwrap();
        replay.seek(hit.tick + 1).unwrap();
        assert!(!replay.step(()).unwrap().unwrap().inputs.contains(&Input::Gap));
    });
}

#[test]
fn of_many_hits_in_a_frame_the_first_few_are_kept_and_all_are_counted() {
    in_each_game(GUARD, |rig, mut guards, count| {
        rig.break_at(&[(CHASE, Trigger::Start, Whom::Anybody, "")]);
        guards.see(|index| index % 2 == 1);
        let state = rig.look();
        assert_eq!((state.hits.len(), state.hit_count, &*state.hits[0].agent.name), (8, count / 2, "Guard 1"));
        assert!(state.others.iter().all(|watched| why(watched, 0).contains("doing `chase`")));
        rig.game.run(Run::Free).unwrap();
        guards.see(|index| index % 2 == 1);
        assert!(!rig.link.is_paused());
    });
}

#[test]
fn a_breakpoint_for_the_selected_agent_stops_for_no_other() {
    in_each_game(GUARD, |rig, mut guards, _| {
        guards.see(|_| false);
        ["Guard 4", "Guard 5"].into_iter().for_each(|name| _ = rig.select(name));
        rig.break_at(&[(CHASE, Trigger::Start, Whom::Selected, "")]);
        guards.see(|index| index != 5);
        assert!(!rig.link.is_paused());
        guards.see(|_| true);
        assert_eq!(rig.look().hits.iter().map(|hit| &*hit.agent.name).collect::<Vec<_>>(), ["Guard 5"]);
    });
}

#[test]
fn a_condition_picks_the_agent_and_follows_its_node_through_a_reload() {
    let tree = GUARD.replace("  selector", "  key $rank int\n  selector");
    in_each_game(&tree, |rig, mut guards, _| {
        rig.break_at(&[(CHASE, Trigger::Start, Whom::Anybody, "$rank == 11")]);
        let edited =
            tree.replace("  key $rank", "  key $age\n  key $rank").replace("selector\n", "selector\n    failure\n");
        rig.behavior.clone().reload(&Tree::parse(&edited).unwrap()).unwrap();
        guards.frame(|index, body, mut keys| {
            body.sees = true;
            // With no value the condition is false, and the agent has no fault for it.
            (index > 2).then(|| keys.set("rank", index as i64).unwrap());
        });
        assert_eq!(rig.look().hits.iter().map(|hit| &*hit.agent.name).collect::<Vec<_>>(), ["Guard 11"]);
        assert_eq!(rig.find("is:faulting").matching, 0);
    });
}

/// Whether the first tick hits a breakpoint on this node of this subtree.
fn hits(tree: &str, node: (&str, usize), trigger: Trigger, condition: &str) -> Result<bool, String> {
    let rig = Rig::new(tree);
    let mut agent = rig.watched();
    let node = gumption_link::message::NodeName { tree: node.0.into(), index: node.1 };
    let breakpoint =
        gumption_link::message::Breakpoint { node, trigger, any_agent: false, condition: condition.into() };
    rig.game.set_breakpoints(1, 0, vec![breakpoint]).unwrap().remove(0).map_or(Ok(()), Err)?;
    agent.tick(SECOND, &mut Body::default());
    Ok(rig.link.is_paused())
}

#[test]
fn a_condition_reads_the_keys_as_they_are_at_that_moment() {
    let tree = "tree main\n  sequence\n    set $n = 1\n    step!\n    set $n = 2\n    wait 500ms\n    set $n = 3";
    for (index, trigger, value) in
        [(2, Trigger::Start, 1), (3, Trigger::Success, 2), (4, Trigger::Start, 2), (0, Trigger::Success, 3)]
    {
        let stops = [1, 2, 3].map(|n| hits(tree, ("main", index), trigger, &format!("$n == {n}")).unwrap());
        assert_eq!(stops, [1, 2, 3].map(|n| n == value), "node {index}");
    }
}

#[test]
fn a_condition_has_the_names_of_its_subtree() {
    let tree = "tree main\n  sequence\n    set $goal = 4\n    run go $goal speed=2\n\
                tree go to speed=1 gait=7\n  key $own int initial=9\n  step!\n\
                tree unused\n  step!";
    let hits = |condition| hits(tree, ("go", 0), Trigger::Start, condition);
    assert_eq!(hits("$to == 4 and $speed == 2 and $gait == 7 and $own == 9"), Ok(true));
    assert_eq!(hits("$to == 5"), Ok(false));
    assert_eq!(
        self::hits(tree, ("main", 1), Trigger::Success, "$own == 9").unwrap_err(),
        "there is no key `$own` here"
    );
    assert_eq!(self::hits(tree, ("unused", 0), Trigger::Start, "$nothing"), Ok(false));
}

#[test]
fn a_bad_condition_is_refused_with_the_reason_and_the_others_are_set() {
    let rig = Rig::new(&GUARD.replace("  selector", "  key $rank int\n  selector"));
    let mut agent = rig.watched();
    let conditions = ["$rnak > 1", "$rank >", "$rank", "$rank = 1", "$rank > true", " "];
    let refusals = rig.break_at(&conditions.map(|condition| (SEES, Trigger::Start, Whom::Anybody, condition)));
    let reasons = ["did you mean `$rank`?", "at the end", "neither true nor false", "write `==`", "at `>`"];
    for (refusal, reason) in refusals.iter().zip(reasons) {
        assert!(refusal.as_ref().is_some_and(|refusal| refusal.contains(reason)), "{refusal:?}");
    }
    agent.tick(SECOND, &mut Body::default());
    assert_eq!((&refusals[5], rig.look().hit_count), (&None, 1));
}

#[test]
fn a_crowd_that_never_asks_is_held_at_the_end_of_its_frame() {
    let rig = Rig::new(GUARD);
    let mut guards = Guards::new(&rig.behavior, MANY, true);
    rig.break_at(&[(CHASE, Trigger::Start, Whom::Anybody, "")]);
    let game = std::thread::spawn(move || (0..3).for_each(|frame| guards.see(|index| frame == 1 && index % 1000 == 7)));
    eventually(|| rig.look().is_paused && rig.find("chase").matching == 2);
    assert_eq!(Recording::from_bytes(&rig.look().others[0].recording).unwrap().ticks().end, 2);
    assert!(!game.is_finished());
    rig.game.run(Run::Free).unwrap();
    game.join().unwrap();
}
