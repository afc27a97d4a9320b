//! The answers to "why?": their words on small trees, and their truth on random ones.

use gumption::{Explainer, Kind, Options};

use crate::{
    generate::Stream,
    methods::task_name,
    properties::{ENOUGH, active_actions, for_samples, frame_time},
    world::{Run, World, behavior, ms},
};

struct Watched(Run, Explainer);

impl Watched {
    fn new(root: &str, scripts: &str) -> Self {
        Self(Run::new(root, scripts), Explainer::new())
    }

    /// Runs ticks of 100 ms, and explains the last.
    fn after(&mut self, ticks: usize) -> String {
        (0..ticks).for_each(|_| self.tick_within(ENOUGH));
        self.1.why().to_string()
    }

    fn tick_within(&mut self, budget: u32) {
        self.0.agent.tick_with(ms(100), &mut self.0.world, Options::new().budget(budget).trace(&mut self.1));
    }

    fn about(&self, name: &str) -> String {
        let mut nodes = self.0.agent.behavior().tree().nodes();
        let node = nodes.find(|node| node.label() == Some(name) || node.name() == name).unwrap();
        self.1.why_node(node.id()).to_string()
    }
}

const GUARD: &str = "selector\n  sequence reactive @hunt\n   can_see?\n   chase\n   attack\n  patrol";

#[test]
fn a_running_action_is_explained_by_the_guards_above_it() {
    let mut guard = Watched::new(GUARD, "can_see=FFFSS patrol=R chase=R");
    assert_eq!(guard.after(1), "doing `patrol` because `can_see` was false");
    assert_eq!(guard.after(2), "doing `patrol` because `can_see` was false\n`patrol` started at tick 0");
    assert_eq!(guard.about("chase"), "not `chase`: `can_see` was false");
    assert_eq!(guard.about("hunt"), "`@hunt` failed because `can_see` was false");

    assert_eq!(guard.after(1), "`patrol` was aborted by `chase`\ndoing `chase` because `can_see` was true");
    let not_patrol = "not `patrol`: `chase` comes first, and is running because `can_see` was true";
    assert_eq!(guard.about("patrol"), format!("`patrol` was aborted by `chase`\n{not_patrol}"));
    guard.after(1);
    assert_eq!(guard.about("patrol"), not_patrol);
    assert_eq!(guard.about("attack"), "not `attack`: it comes after `chase`, which is still running");
}

#[test]
fn what_was_decided_long_ago_says_when() {
    let root = "sequence\n  rest\n  selector memory\n   sequence\n    hungry?\n    eat\n   work";
    let mut worker = Watched::new(root, "rest=RRS hungry=F work=R");
    assert_eq!(
        worker.after(500),
        "doing `work` because `rest` succeeded at tick 2 and `hungry` was false at tick 2\n`work` started at tick 2"
    );
    assert_eq!(worker.about("eat"), "not `eat`: `hungry` was false at tick 2");
    assert_eq!(worker.about("rest"), "not `rest`: `rest` succeeded at tick 2, and is not tried again");
}

#[test]
fn an_option_loses_by_its_score_the_hold_or_the_margin() {
    let root = "utility\n  option fight\n   consider zeal\n   swing\n  option retreat\n   consider fear\n   flee";
    let mut fighter = Watched::new(root, "zeal=0.38 fear=0.2,0.9,0,0.41,0.9 swing=R flee=R");
    assert_eq!(
        fighter.after(1),
        "doing `swing` because `fight` won with a score of 0.38\nnot `retreat`: it scored 0.2 against 0.38 for `fight`"
    );
    let mut next = |name| (fighter.after(1), fighter.about(name)).1;
    assert_eq!(
        next("retreat"),
        "not `retreat`: it scored 0.9 against 0.38, but `fight` had been held for only 100ms of 250ms"
    );
    assert_eq!(next("flee"), "not `flee`: `retreat` scored 0, since `fear` gave 0");
    assert_eq!(next("retreat"), "not `retreat`: it scored 0.41 against 0.38, within the margin of 0.1");
    assert_eq!(
        next("swing"),
        "`swing` was aborted by `flee`\nnot `swing`: `fight` scored 0.38 against 0.9 for `retreat`"
    );
}

#[test]
fn a_committed_option_is_explained_by_the_scores_that_chose_it() {
    let root = "utility\n  option raid commit\n   march\n  option rest weight=0.5\n   nap\n  option trade\n   failure";
    let mut party = Watched::new(root, "march=R");
    party.after(9);
    assert_eq!(
        party.about("rest"),
        "not `rest`: it scored 0.5 against 1 for `raid` at tick 0, and nothing is scored while `raid` runs"
    );
}

#[test]
fn the_choice_and_the_guard_outlast_the_steps_after_them() {
    let steps = "\n    a!\n    b!\n    c!\n    d!\n    walk";
    let root = format!("utility\n  option retreat weight=0.7\n   sequence\n    hurt?{steps}");
    let mut party = Watched::new(&root, "hurt=S a=S b=S c=S d=S walk=RS");
    assert_eq!(
        party.after(1),
        "doing `walk` because `retreat` won with a score of 0.7, `hurt` was true, `c` succeeded and `d` succeeded, \
         among other things"
    );
    assert_eq!(
        party.after(1),
        "`walk` succeeded\nthe tree succeeded because `retreat` won with a score of 0.7, `hurt` was true at tick 0, \
         `d` succeeded at tick 0 and `walk` succeeded, among other things"
    );
}

#[test]
fn an_option_that_won_and_failed_comes_before_the_next() {
    let options =
        "\n  option retreat weight=0.72\n   sequence\n    can_pay?\n    flee\n  option raid weight=0.5\n   march";
    let mut party = Watched::new(&format!("utility{options}"), "can_pay=F march=R");
    assert_eq!(
        party.after(1),
        "doing `march` because `retreat` scored 0.72 but failed (`can_pay` was false) and `raid` came next with a score of 0.5"
    );
    assert_eq!(party.about("retreat"), "`retreat` failed because `can_pay` was false");

    // It fails a tick after it was chosen, and nothing is scored again.
    let mut party = Watched::new(&format!("utility memory{options}"), "can_pay=S flee=RF march=R");
    assert_eq!(
        party.after(3).lines().next().unwrap(),
        "doing `march` because `retreat` scored 0.72 but failed at tick 1 (`flee` failed at tick 1) and \
         `raid` came next with a score of 0.5 at tick 1"
    );
    assert_eq!(
        party.about("retreat"),
        "not `retreat`: it was chosen with a score of 0.72, but failed at tick 1 because `flee` failed at tick 1, \
         and nothing is scored while `raid` runs"
    );
}

#[test]
fn a_check_names_the_write_that_made_it_true() {
    let text = "tree main\n  sequence\n    set $a = 1\n    look! $b\n    wait 150ms\n    receive hit into=$d\n    \
        check $c and $a + $b + $d > 0\n    running";
    let mut registry = gumption::Registry::<gumption::Plain<()>>::new();
    let into = gumption::Setting::of_type("into", gumption::ValueType::Output(None));
    registry.bind("look").dynamic([into]).instant(|_, call| {
        let into = call.output(0).unwrap();
        call.blackboard().unwrap().write(into, gumption::Value::Int(2)).unwrap();
    });
    let tree = gumption::Tree::parse(text).unwrap();
    let mut agent = gumption::Behavior::builder(&tree).registry(&registry).build().unwrap().spawn();
    let mut explainer = Explainer::new();
    agent.tick_with(ms(100), &mut (), Options::new().trace(&mut explainer));
    agent.blackboard().set("c", true).unwrap();
    agent.signal_with("hit", gumption::Value::Int(4));
    agent.tick_with(ms(100), &mut (), Options::new().trace(&mut explainer));
    let check = tree.nodes().find(|node| node.kind() == Kind::Check).unwrap();
    assert_eq!(
        explainer.why_node(check.id()).to_string(),
        "`$c and $a + $b + $d > 0` was true: $c was true, written by the game before tick 1; \
         $a was 1, written by `set $a = 1` at tick 0; $b was 2, written by `look` at tick 0; \
         $d was 4, written by `receive hit` at tick 1"
    );
}

#[test]
fn built_in_nodes_say_what_they_went_by() {
    let root = "key $hp initial=42\n selector\n  check $hp < 30\n  cooldown 1s\n   shout!\n  timeout 150ms\n   work";
    let mut worker = Watched::new(root, "shout=S work=R");
    assert_eq!(worker.after(1), "the tree succeeded because `shout` succeeded");
    let others = "`$hp < 30` was false ($hp was 42)";
    assert_eq!(worker.after(1), format!("doing `work` because {others} and `cooldown 1s` had 900ms left"));
    assert_eq!(worker.about("shout"), "not `shout`: `cooldown 1s` had 900ms left");
    assert_eq!(
        worker.after(1),
        format!(
            "`work` was aborted by `timeout 150ms`\n\
             the tree failed because {others}, `cooldown 1s` had 800ms left and `timeout 150ms` ran out"
        )
    );
}

#[test]
fn a_parallel_with_no_child_running_is_what_the_agent_is_doing() {
    let mut waiter = Watched::new("parallel success=2\n  if compat.skip\n   ready?\n   go\n  success", "ready=F");
    assert_eq!(waiter.after(2), "doing `parallel`, which nothing comes before\n`parallel` started at tick 0");
}

#[test]
fn a_states_node_that_has_ended_says_where() {
    let mut guard = Watched::new("states\n  state patrol\n   walk\n  state search @search\n   look", "walk=S");
    guard.after(1);
    assert_eq!(
        guard.about("search"),
        "not `search`: `states` ended in `patrol`, and has taken no line from there to it"
    );
}

#[test]
fn a_clean_up_after_an_abort_does_not_hide_its_cause() {
    let root = "sequence reactive\n  safe?\n  finally\n   work\n   tidy!";
    let mut worker = Watched::new(root, "safe=SF work=R tidy=S");
    assert_eq!(
        worker.after(2),
        "`work` was aborted at the end of `sequence`\nthe tree failed because `safe` was false"
    );
}

#[test]
fn a_failure_gives_its_reason_or_its_fault() {
    let tree = gumption::Tree::parse("tree main\n  selector\n    build\n    wait $rest").unwrap();
    let mut registry = gumption::Registry::<gumption::Plain<()>>::new();
    registry.bind("build").action(|_, _| Err::<(), _>("no material"));
    let mut agent = gumption::Behavior::builder(&tree).registry(&registry).build().unwrap().spawn();
    let mut explainer = Explainer::new();
    agent.tick_with(ms(1), &mut (), Options::new().trace(&mut explainer));
    let lines: Vec<_> =
        explainer.why().lines().map(|(node, line)| format!("{}: {line}", tree.node(node).name())).collect();
    assert_eq!(lines[..2], ["build: `build` failed: no material", "wait: `wait $rest` failed: `$rest` has no value"]);
}

#[test]
fn what_it_has_not_seen_is_not_made_up() {
    let mut worker = Watched::new("sequence\n  ready?\n  work", "ready=S work=RRSR");
    worker.after(1);
    // It starts again, unseen.
    (0..3).for_each(|_| _ = worker.0.tick(100));
    assert_eq!(worker.after(1), "doing `work`\n`work` started before tick 1");
    assert_eq!(worker.about("ready"), "not `ready`: that was decided before tick 1");

    let mut guard = Watched::new(GUARD, "can_see=F patrol=R");
    guard.tick_within(1);
    assert_eq!(guard.after(0), "nothing is decided yet: the tick ran out of steps at `patrol`");
    assert_eq!(guard.after(1), "doing `patrol` because `can_see` was false at tick 0");
}

/// Holds each claim about a task to the calls that the game got in the tick that the claim names.
fn assert_true(text: &str, logs: &[Vec<String>]) {
    let pieces: Vec<_> = text.split('`').collect();
    for (index, pair) in pieces.windows(2).enumerate().skip(1).step_by(2) {
        let (name, rest) = (pair[0], pair[1]);
        let is_task = name.strip_prefix(['a', 'c', 'i', 'z']).is_some_and(|number| number.parse::<u32>().is_ok());
        let claims = [
            (" was true", format!("{name} "), "S"),
            (" was false", format!("{name} "), "F"),
            (" succeeded", format!("{name} "), "S"),
            (" failed", format!("{name} "), "F"),
            (" started", format!("start {name} "), ""),
            (" was aborted", format!("abort {name}"), ""),
        ];
        let Some((claim, call, letter)) = claims.iter().find(|(claim, ..)| is_task && rest.starts_with(claim)) else {
            continue;
        };
        // An abort names its cause before its tick.
        let rest =
            if rest.ends_with(" by ") || rest.ends_with(" end of ") { pieces[index + 3] } else { &rest[claim.len()..] };
        let rest = rest.trim_start_matches(" by a reset").trim_start_matches(" to start again");
        let when = rest.strip_prefix(" at tick ").map(|tick| tick.split([' ', ',', ')', ';', '\n']).next());
        let log = &logs[when.flatten().map_or(logs.len() - 1, |tick| tick.parse().unwrap())];
        let is_so = log.iter().any(|line| line.contains(call) && line.ends_with(letter));
        assert!(is_so, "name {index} of {text:?} is not borne out by {log:?} in tick {}", logs.len() - 1);
    }
}

#[test]
fn every_answer_is_true_and_every_node_has_one() {
    for_samples(250, |seed, sample| {
        let behavior = behavior(&sample.text());
        let (mut agent, mut world) = (behavior.spawn_seeded(seed), World::seeded(seed));
        let (mut explainer, mut stream, mut logs) = (Explainer::new(), Stream(!seed), Vec::new());
        for tick in 0..20 {
            let options = Options::new().budget(if seed % 3 == 0 { 1 + stream.below(9) as u32 } else { ENOUGH });
            agent.tick_with(frame_time(&mut stream), &mut world, options.trace(&mut explainer));
            logs.push(std::mem::take(&mut world.log));
            let (all, active) = (explainer.why().to_string(), active_actions(agent.active()));
            assert!(!all.is_empty(), "tick {tick}");
            assert_true(&all, &logs);
            for node in behavior.tree().nodes().filter(|node| node.kind() != Kind::Key) {
                let answer = explainer.why_node(node.id()).to_string();
                assert!(!answer.is_empty() && !answer.contains("before tick"), "tick {tick}, {node}: {answer}");
                assert_true(&answer, &logs);
                if node.kind() == Kind::Action && !agent.is_suspended() {
                    let is_doing = answer.lines().any(|line| line.starts_with("doing") || line.contains(" was paused"));
                    assert_eq!(is_doing, active.iter().any(|name| name == task_name(node)), "tick {tick}: {answer}");
                }
            }
        }
    });
}
