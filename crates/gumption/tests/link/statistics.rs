//! The shares of a crowd, and its suspects.

use gumption::{Options, Tree};
use gumption_link::message::{CrowdStatistics, Suspicion};

use crate::support::*;

const CHOOSER: &str = "tree main
  utility
    option hunt
      consider alarm
      chase
    option rest weight=0.5
      wait 99s
";

fn series(statistics: &CrowdStatistics, name: &str) -> Vec<f32> {
    let mut series = statistics.nodes.iter().filter_map(|node| node.series.as_ref());
    series.find(|series| series.name == name).unwrap().shares.clone()
}

/// Waits for the sample of the last frame.
fn sampled(rig: &Rig, samples: usize) -> CrowdStatistics {
    eventually(|| rig.game.statistics(1).unwrap().times.len() == samples);
    rig.game.statistics(1).unwrap()
}

#[test]
fn the_shares_are_kept_over_time_and_through_a_reload() {
    in_each_game(CHOOSER, |rig, mut guards, count| {
        guards.see(|index| index % 4 == 0);
        sampled(rig, 1);
        guards.see(|index| index % 4 != 0);
        let statistics = sampled(rig, 2);
        assert_eq!((series(&statistics, "hunt"), series(&statistics, "rest")), (vec![0.25, 0.75], vec![0.75, 0.25]));
        let heat: Vec<_> =
            statistics.nodes.iter().map(|node| (node.node.index, node.agents * 4 / count, node.share)).collect();
        assert_eq!(heat, [(0, 4, 1.0), (1, 3, 0.5), (3, 3, 0.5), (4, 1, 0.5), (5, 1, 0.5)]);

        let edited = CHOOSER.replace("utility\n", "utility\n    option never weight=0\n      running\n");
        rig.behavior.clone().reload(&Tree::parse(&edited).unwrap()).unwrap();
        let statistics = rig.game.statistics(1).unwrap();
        assert_eq!(statistics.nodes.iter().find(|node| node.node.index == 3).unwrap().agents, count * 3 / 4);
        guards.see(|_| true);
        let statistics = sampled(rig, 3);
        assert_eq!((series(&statistics, "hunt"), series(&statistics, "never")), (vec![0.25, 0.75, 1.0], vec![0.0; 3]));
    });
}

#[test]
fn a_tree_with_no_options_is_charted_by_its_branches() {
    let rig = Rig::new(&GUARD.replace(" @rounds", ""));
    let mut guards = Guards::new(&rig.behavior, 4, true);
    rig.find("");
    guards.see(|index| index == 0);
    let statistics = sampled(&rig, 1);
    assert_eq!([series(&statistics, "hunt"), series(&statistics, "sequence 2")], [[0.25], [0.75]]);
}

#[test]
fn agents_that_seldom_tick_count_from_when_they_are_described() {
    let rig = Rig::new(CHOOSER);
    let mut agents = [(); 4].map(|()| rig.behavior.spawn());
    agents.iter_mut().for_each(|agent| _ = agent.tick(SECOND, &mut Body::default()));
    rig.find("");
    agents[0].tick(SECOND, &mut Body::default());
    agents.iter_mut().for_each(|agent| agent.describe(|| gumption::Badge::new("Ann")));
    assert_eq!(series(&sampled(&rig, 1), "rest"), [1.0]);
}

fn suspects(rig: &Rig, suspicion: Suspicion) -> Vec<(String, String)> {
    let found = rig.find(&format!("is:{}", suspicion.word()));
    assert!(rig.game.statistics(1).unwrap().suspects.contains(&(suspicion, found.matching)));
    let facts = |all: Vec<(Suspicion, String)>| all.into_iter().find(|&(kind, _)| kind == suspicion).unwrap().1;
    found.listed.into_iter().map(|agent| (agent.name, facts(agent.suspicions))).collect()
}

#[test]
fn an_agent_is_stuck_when_its_action_takes_far_longer_than_the_others() {
    in_each_game(CHOOSER, |rig, mut guards, _| {
        for frame in 0..16 {
            // The page asks for the clocks of those that have not moved on.
            rig.look();
            guards.see(|index| index == 9 || (index == 5 && frame >= 3) || (index > 9 && frame < 2));
        }
        let stuck = [("Guard 9", "in `chase` for 16s"), ("Guard 5", "in `chase` for 13s")];
        assert_eq!(suspects(rig, Suspicion::Stuck), stuck.map(|(name, facts)| (name.into(), facts.into())));
    });
}

#[test]
fn an_action_that_takes_long_for_everybody_is_no_sign() {
    in_each_game(CHOOSER, |rig, mut guards, _| {
        for frame in 0..26 {
            rig.look();
            guards.see(|_| frame != 12);
        }
        assert_eq!(suspects(rig, Suspicion::Stuck), []);
    });
}

#[test]
fn an_agent_dithers_while_it_goes_back_and_forth() {
    in_each_game(CHOOSER, |rig, mut guards, _| {
        (0..8).for_each(|frame| guards.see(|index| (index == 6 && frame % 2 == 0) || (index == 7 && frame == 3)));
        let facts = "back and forth between `hunt` and `rest`, 6 times";
        assert_eq!(suspects(rig, Suspicion::Dithering), [("Guard 6".into(), facts.into())]);
        for _ in 0..6 {
            rig.look();
            guards.see(|_| false);
        }
        assert_eq!(suspects(rig, Suspicion::Dithering), []);
    });
}

#[test]
fn options_of_two_nodes_that_follow_each_other_are_no_dithering() {
    let choice = "    utility\n      option only\n        wait 1s\n";
    in_each_game(&format!("tree main\n  sequence\n{choice}{choice}").replace("1s", "1500ms"), |rig, mut guards, _| {
        (0..12).for_each(|_| guards.see(|_| false));
        assert_eq!(suspects(rig, Suspicion::Dithering), []);
    });
}

#[test]
fn an_agent_is_out_of_budget_for_a_while_after_a_suspended_tick() {
    let rig = Rig::new(GUARD);
    let mut agent = rig.watched();
    agent.tick_with(SECOND, &mut Body::default(), Options::new().budget(1));
    agent.tick(SECOND, &mut Body::default());
    assert_eq!(suspects(&rig, Suspicion::OutOfBudget), [("watched".into(), "a tick ran out of steps".into())]);
    (0..100).for_each(|_| _ = agent.tick(SECOND, &mut Body::default()));
    assert_eq!(suspects(&rig, Suspicion::OutOfBudget), []);
}
