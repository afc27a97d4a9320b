//! Counts over a run.

use gumption::{Kind, NodeStatistics, Options, Statistics};

use crate::{
    generate::Stream,
    methods::task_name,
    properties::{ENOUGH, for_samples, frame_time},
    world::{Run, World, behavior, ms},
};

fn count(root: &str, scripts: &str, ticks: usize) -> Statistics {
    let (mut run, mut statistics) = (Run::new(root, scripts), Statistics::new());
    (0..ticks).for_each(|_| _ = run.agent.tick_with(ms(100), &mut run.world, Options::new().trace(&mut statistics)));
    statistics
}

fn of(statistics: &Statistics, name: &str) -> NodeStatistics {
    let mut nodes = statistics.tree().unwrap().nodes();
    statistics.node(nodes.find(|node| node.label() == Some(name) || node.name() == name).unwrap().id())
}

#[test]
fn each_node_has_its_visits_results_and_time() {
    let root = "selector\n  sequence reactive @hunt\n   can_see?\n   chase\n   sequence @feast\n    eat\n  wait 9s";
    let statistics = count(root, "can_see=FFFSSFFFFF chase=R", 10);
    let row = |name| {
        let NodeStatistics { visits, successes, failures, aborts, time, .. } = of(&statistics, name);
        ([visits, successes, failures, aborts], time)
    };
    assert_eq!((statistics.ticks(), statistics.time()), (10, ms(1000)));
    assert_eq!(row("can_see"), ([10, 2, 8, 0], ms(0)));
    assert_eq!(row("hunt"), ([10, 0, 8, 0], ms(200)));
    assert_eq!(row("chase"), ([2, 0, 0, 1], ms(200)));
    assert_eq!(row("wait"), ([8, 0, 0, 1], ms(700)));
    assert_eq!(statistics.never_reached().map(|node| node.label()).collect::<Vec<_>>(), [Some("feast")]);
}

#[test]
fn counts_start_afresh_at_a_reload_unless_they_are_to_go_through_it() {
    let tree = |text| gumption::Tree::parse(text).unwrap();
    let mut behavior =
        gumption::Behavior::<gumption::Plain<()>>::new(&tree("tree main\n  sequence\n    wait 200ms")).unwrap();
    let (mut agent, mut fresh, mut kept) = (behavior.spawn(), Statistics::new(), Statistics::through_reloads());
    for tick in 0..10 {
        if tick == 6 {
            behavior.reload(&tree("tree main\n  sequence\n    success\n    wait 200ms")).unwrap();
        }
        agent.tick_with(ms(100), &mut (), Options::new().trace((&mut fresh, &mut kept)));
    }
    let row = |counts: &Statistics| (counts.ticks(), of(counts, "wait").successes, of(counts, "success").successes);
    assert_eq!([row(&fresh), row(&kept)], [(4, 2, 2), (10, 5, 2)]);
}

#[test]
fn options_have_a_share_and_switches() {
    let root = "utility hold=0s\n  option work weight=0.5\n   dig\n  option play\n   consider fun\n   hop!\n  \
                option cheat\n   failure\n  option nap weight=0.1\n   doze";
    let statistics = count(root, "fun=0,0,0,0.9 dig=R hop=S", 600);
    let row = |name| (of(&statistics, name).share.unwrap(), of(&statistics, name).switches_a_minute);
    assert_eq!([row("work"), row("play")], [(0.75, 149.0), (0.25, 150.0)]);
    // One is tried and fails, and the other is never tried.
    assert_eq!([row("cheat"), row("nap")], [(0.0, 0.0); 2]);
    assert_eq!(statistics.never_reached().map(|node| node.name()).collect::<Vec<_>>(), ["nap"]);
}

#[test]
fn agents_of_different_ages_add_only_the_time_that_they_are_handed() {
    let (behavior, mut world, mut statistics) = (behavior("tree main\n  running"), World::seeded(0), Statistics::new());
    let mut agents = [behavior.spawn(), behavior.spawn()];
    agents[1].tick(ms(60_000), &mut world);
    for _ in 0..10 {
        agents
            .iter_mut()
            .for_each(|agent| _ = agent.tick_with(ms(100), &mut world, Options::new().trace(&mut statistics)));
    }
    assert_eq!(statistics.time(), ms(2000));
}

#[test]
fn the_counts_are_those_of_the_games_calls_at_any_budget_and_add_up_over_agents() {
    for_samples(300, |seed, sample| {
        let behavior = behavior(&sample.text());
        let mut runs =
            [ENOUGH, 2].map(|budget| (budget, behavior.spawn_seeded(seed), World::seeded(seed), Statistics::new()));
        let (mut both, mut stream) = (Statistics::new(), Stream(!seed));
        for _ in 0..20 {
            let frame = frame_time(&mut stream);
            for (budget, agent, world, own) in &mut runs {
                let mut dt = Some(frame);
                while dt.is_some() || agent.is_suspended() {
                    let options = Options::new().budget(*budget).trace((&mut *own, &mut both));
                    agent.tick_with(dt.take().unwrap_or_default(), world, options);
                }
            }
        }
        let [(_, _, world, whole), (.., cut)] = &runs;
        for node in behavior.tree().nodes() {
            let counts = whole.node(node.id());
            assert_eq!(counts, cut.node(node.id()), "{node}");
            let sum = both.node(node.id());
            assert_eq!((sum.visits, sum.time, sum.switches), (2 * counts.visits, 2 * counts.time, 2 * counts.switches));
            assert!(counts.visits <= 20 && counts.time <= whole.time());
            if matches!(node.kind(), Kind::Action | Kind::Condition | Kind::Instant)
                && !["equals", "assign", "report"].contains(&node.name())
            {
                let calls = world.log.iter().filter(|call| call.split(' ').any(|word| word == task_name(node)));
                let ending = |end: &str| calls.clone().filter(|call| call.ends_with(end)).count() as u64;
                assert_eq!(
                    [counts.successes, counts.failures, counts.aborts],
                    [" S", " F", task_name(node)].map(ending)
                );
            }
        }
    });
}

#[test]
fn a_state_that_a_line_cuts_short_counts_as_aborted_once() {
    let root = "states\n  state a @busy\n   to b after=100ms\n   work\n  state b @idle\n   to c after=100ms\n  \
                state c @done\n   to d after=success\n   success\n  state d";
    let statistics = count(root, "work=R", 4);
    let row = |name| [of(&statistics, name).successes, of(&statistics, name).aborts];
    assert_eq!([row("busy"), row("idle"), row("done")], [[0, 1], [0, 1], [1, 0]]);
}
