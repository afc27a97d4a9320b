use gumption::{Agent, Badge, Crowd, EntityId, SharedBlackboard, Tree, Value};
use gumption_link::board::{Excerpt, SquadSearch, SquadsFound, Who};

use crate::support::*;

pub(super) const SENTRY: &str = "tree sentry
  key $foe entity shared
  key $mood text shared
  selector
    sequence
      sees?
      receive relief
    claim attack slots=2 of=$foe
      sequence
        force_success
          cooldown 9s name=shout shared
            step!
        running
    running
";

pub(super) fn squad(foe: u64) -> SharedBlackboard {
    let board = SharedBlackboard::new();
    board.set("foe", EntityId(foe));
    board
}

pub(super) fn frame(rig: &Rig, agents: &mut [(&str, Agent<Mind>)]) {
    rig.link.is_paused();
    rig.look();
    for (name, agent) in agents {
        agent.describe(|| Badge::new(name));
        agent.tick(SECOND, &mut Body::default());
    }
}

pub(super) fn member<'a>(rig: &Rig, name: &'a str, board: &SharedBlackboard) -> (&'a str, Agent<Mind>) {
    let mut agent = rig.behavior.spawn();
    agent.share(board);
    (name, agent)
}

fn search(rig: &Rig, words: &str) -> SquadsFound {
    rig.game.squads(SquadSearch { words: words.into(), most: 4, first: None }).unwrap()
}

fn names(all: &Excerpt<Who>) -> Vec<&str> {
    all.rows.iter().map(|who| &*who.name).collect()
}

#[test]
fn a_squad_has_its_members_keys_cooldowns_and_the_holders_of_its_claims() {
    let (rig, west, east) = (Rig::new(SENTRY), squad(7), squad(8));
    rig.link.name(EntityId(7), "the ogre");
    rig.link.name_squad(&east, "The rearguard");
    let mut agents =
        [("Ada", &west), ("Bo", &west), ("Cy", &west), ("Dot", &east)].map(|(name, board)| member(&rig, name, board));
    (0..3).for_each(|_| frame(&rig, &mut agents));

    let found = search(&rig, "");
    let [west, east] = &found.squads.rows[..] else { panic!("{found:?}") };
    assert_eq!(
        (&*west.name, names(&west.members), &*east.name),
        ("Ada's squad", vec!["Ada", "Bo", "Cy"], "The rearguard")
    );
    assert_eq!(west.keys.rows, [("foe".into(), Some("the ogre".into())), ("mood".into(), None)]);
    assert_eq!(west.cooldowns.rows, [("shout".into(), 2.0)]);
    let [claim] = &west.claims.rows[..] else { panic!() };
    assert_eq!((&*claim.name, claim.of.as_deref(), claim.slots), ("attack", Some("the ogre"), 2));
    assert_eq!(names(&claim.holders), ["Ada", "Bo"]);
    assert_eq!(claim.holders.rows[1].agent, Some(rig.find("Bo").listed[0].id));

    let first = rig.game.squads(SquadSearch { first: east.members.rows[0].agent, most: 1, ..Default::default() });
    assert_eq!(first.unwrap().squads.rows[0].name, "The rearguard");
    for (words, count) in [("attack", 2), ("ATTACK ogre", 1), ("dot $foe", 1), ("dot ogre", 0)] {
        assert_eq!(search(&rig, words).squads.count, count, "{words}");
    }

    // The place of one that is dropped is free at once, though the link has copied it.
    let [_, bo, cy, _] = { agents };
    let mut rest = [bo, cy];
    frame(&rig, &mut rest);
    assert_eq!(names(&search(&rig, "ogre").squads.rows[0].claims.rows[0].holders), ["Bo", "Cy"]);
}

#[test]
fn holders_of_different_behaviors_that_have_one_number_are_told_apart() {
    let (rig, board) = (Rig::new(SENTRY), squad(7));
    let [scout, radio] = ["attack slots=2 of=$foe", "radio"].map(|claim| {
        let behavior =
            build(&Tree::parse(&format!("tree t\n  key $foe entity shared\n  claim {claim}\n    running")).unwrap());
        rig.link.attach(&behavior);
        let mut agent = behavior.spawn();
        agent.share(&board);
        agent
    });
    let mut agents = [("Radio", radio), member(&rig, "Ada", &board), ("Scout", scout)];
    frame(&rig, &mut agents);
    let claims = search(&rig, "").squads.rows.remove(0).claims.rows;
    let holders: Vec<_> = claims.iter().map(|claim| (&*claim.name, names(&claim.holders))).collect();
    assert_eq!(holders, [("attack", vec!["Ada", "Scout"]), ("radio", vec!["Radio"])]);
}

#[test]
fn signals_wait_from_when_they_are_sent_until_they_are_taken() {
    let rig = Rig::new(SENTRY);
    rig.link.name(EntityId(7), "the ogre");
    let mut agents = [("Ada", rig.behavior.spawn())];
    assert!(!search(&rig, "").any);
    frame(&rig, &mut agents);
    agents[0].1.signal_with("relief", Value::from(EntityId(7)));
    frame(&rig, &mut agents);
    agents[0].1.signal("relief");

    let waiting = || {
        let signals = search(&rig, "").queues.rows.into_iter().flat_map(|queue| queue.signals.rows);
        signals.map(|signal| (signal.name, signal.value, signal.seconds)).collect::<Vec<_>>()
    };
    assert_eq!(waiting(), [("relief".into(), Some("the ogre".into()), 1.0), ("relief".into(), None, 0.0)]);
    assert_eq!([search(&rig, "ogre").queues.count, search(&rig, "alarm").queues.count], [1, 0]);
    (0..2).for_each(|_| _ = agents[0].1.tick(SECOND, &mut Body { sees: true, ..Body::default() }));
    assert!(waiting().is_empty() && search(&rig, "").any);
}

#[test]
fn a_crowds_squad_is_listed_in_part_with_what_it_has_just_sent_itself() {
    let rig = Rig::new(
        "tree caller\n  claim voice\n    sequence\n      send alarm to=squad\n      await go\n      receive alarm",
    );
    let (mut crowd, board) = (Crowd::new(&rig.behavior), SharedBlackboard::new());
    for index in 0..30 {
        let handle = crowd.spawn(index);
        crowd.share(handle, &board);
    }
    rig.link.is_paused();
    rig.look();
    crowd.tick(SECOND, |agent, index| {
        agent.describe(|| Badge::new(format!("caller {index}")));
        agent.tick(&mut Body::default());
    });
    let found = search(&rig, "");
    let squad = &found.squads.rows[0];
    assert_eq!((squad.members.rows.len(), squad.members.count), (4, 30));
    assert_eq!(names(&squad.claims.rows[0].holders), ["caller 0"]);
    assert_eq!((found.queues.rows.len(), found.queues.count), (4, 30));
    assert_eq!(names(&search(&rig, "29").squads.rows[0].members)[0], "caller 29");
}
