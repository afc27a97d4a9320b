//! Random planners in a world that fails their steps and writes their keys. Budgets, traces, copies, saves and reloads
//! must change nothing, and through edits and resets each start must have one end.

use std::{collections::BTreeMap, time::Duration};

use gumption::{Agent, Behavior, Explainer, Options, Statistics, Status, Tick, Tree, record::Recorder};

use crate::{
    random::{DECLARATIONS, Dice, Node, seeds},
    world::DT,
};

const FRAMES: u64 = 40;

#[derive(Default)]
struct World {
    frame: u64,
    log: Vec<String>,
    running: BTreeMap<u64, i32>,
}

#[gumption::tasks]
impl World {
    fn go(&mut self, tick: &mut Tick, number: u64) -> Status {
        let status =
            [Status::Failure, Status::Success, Status::Success, Status::Success].get(self.roll(number, 9) as usize);
        let status = status.copied().unwrap_or(Status::Running);
        *self.running.entry(number).or_default() += i32::from(tick.is_first()) - i32::from(status != Status::Running);
        self.log.push(format!("{number} {} {status:?}", tick.is_first()));
        status
    }

    #[abort(go)]
    fn stop(&mut self, number: u64) {
        *self.running.entry(number).or_default() -= 1;
        self.log.push(format!("-{number}"));
    }

    #[task(condition)]
    fn is(&mut self, number: u64) -> bool {
        self.log.push(format!("{number}?"));
        Dice(self.frame / 3 * 77 + number).below(4) > 0
    }

    fn note(&mut self, number: u64) {
        self.log.push(format!("{number}!"));
    }

    #[task(skip)]
    fn roll(&self, number: u64, bound: u64) -> u64 {
        Dice(self.frame * 1009 + number).below(bound)
    }
}

fn planner(dice: &mut Dice, depth: u32) -> Node {
    let settings = ["", "", " memory", " effort=3"][dice.below(4) as usize];
    if dice.below(2) == 0 {
        return Node::Other(format!("plan limit=300{settings}"), vec![Node::random(dice, depth, other)]);
    }
    let goal = format!("achieve $k0 == {} and $k1 >= {} limit=300{settings}", dice.below(4), dice.below(3));
    Node::Other(goal, (0..3).map(|_| Node::random(dice, depth.min(2), other)).collect())
}

fn other(dice: &mut Dice, depth: u32) -> Option<Node> {
    let children = |dice: &mut Dice, count| (0..count).map(|_| Node::random(dice, depth - 1, other)).collect();
    Some(match dice.below(if depth == 0 { 16 } else { 36 }) {
        0 => Node::Other(format!("is? {}", dice.below(3)), Vec::new()),
        1 => Node::Other("is? $k1".into(), Vec::new()),
        2 => Node::Other(format!("run deep {}", dice.below(3)), Vec::new()),
        3 => Node::Other(["note! 1", "wait 25ms", "set $k2 = 0"][dice.below(3) as usize].into(), Vec::new()),
        4 => Node::Other(format!("effect $k0 = {} expected", dice.below(4)), vec![Node::Step(dice.below(1000))]),
        16..=19 => {
            let lines = ["cooldown 60ms", "timeout 45ms", "uninterrupted", "limit 3", "repeat 2"];
            Node::Other(lines[dice.below(5) as usize].into(), children(dice, 1))
        }
        20 => Node::Other(["sequence reactive", "parallel", "pause"][dice.below(3) as usize].into(), children(dice, 2)),
        21 => Node::Other(
            "finally".into(),
            vec![Node::random(dice, depth - 1, other), Node::Other("note! 2".into(), Vec::new())],
        ),
        22 => planner(dice, depth - 1),
        _ => return None,
    })
}

fn text(seed: u64) -> String {
    let dice = &mut Dice(seed);
    let (own, guard) = (planner(dice, 3), Node::Other("invert".into(), vec![Node::Other("is? 9".into(), Vec::new())]));
    let root = match dice.below(4) {
        0 => own,
        1 => Node::Other("parallel".into(), vec![own, planner(dice, 2)]),
        _ => Node::Selector(vec![Node::Sequence(vec![guard, Node::Step(1)]), own, Node::Step(2)]),
    };
    let again = Node::Other("run deep ($n - 1)".into(), Vec::new());
    let body = [
        Node::Other("check $n > 0".into(), Vec::new()),
        Node::random(dice, 1, |_, _| None),
        again,
        Node::Other("go $n".into(), Vec::new()),
    ];
    let last = if seed.is_multiple_of(5) {
        Node::Other("plan".into(), vec![Node::random(dice, 1, |_, _| None)])
    } else {
        Node::Step(3)
    };
    let deep = Node::Other("selector memory".into(), vec![Node::Sequence(body.into()), last]);
    format!("tree main\n{DECLARATIONS}{}tree deep n\n{DECLARATIONS}{}", root.text(1, ""), deep.text(1, ""))
}

/// `tick` must see a tick through.
fn play(text: &str, mut tick: impl FnMut(&mut Agent<World>, &mut World) -> Status) -> Vec<String> {
    let (mut agent, mut world) =
        (Behavior::<World>::new(&Tree::parse(text).unwrap()).unwrap().spawn(), World::default());
    for frame in 0..FRAMES {
        world.frame = frame;
        if world.roll(5000, 3) == 0 {
            // An edit may have taken the key away.
            _ = agent.blackboard().set(&format!("k{}", world.roll(5001, 3)), world.roll(5002, 4) as i64);
        }
        let status = tick(&mut agent, &mut world);
        let plan: Vec<_> = agent.activity().plan().map(|step| step.to_string()).collect();
        world.log.push(format!(
            "{frame}: {status:?} {plan:?} {:?} #{}",
            agent.activity().keys().collect::<Vec<_>>(),
            agent.state_hash()
        ));
    }
    agent.reset(&mut world);
    assert!(world.running.values().all(|&count| count == 0), "{:?}\n{text}", world.running);
    world.log
}

/// `between` comes before each call.
fn in_pieces(
    agent: &mut Agent<World>,
    world: &mut World,
    budget: u32,
    mut between: impl FnMut(&mut Agent<World>),
) -> Status {
    let mut dt = DT;
    loop {
        between(agent);
        let status = agent.tick_with(std::mem::replace(&mut dt, Duration::ZERO), world, Options::new().budget(budget));
        if !agent.is_suspended() {
            return status;
        }
    }
}

#[test]
fn budgets_traces_copies_saves_and_reloads_change_nothing() {
    let mut planned = 0;
    for seed in seeds(40) {
        let (text, dice) = (&text(seed), &mut Dice(seed));
        let expected = play(text, |agent, world| in_pieces(agent, world, u32::MAX, |_| {}));
        planned += expected.iter().filter(|line| line.contains("[\"")).count();
        let compare = |way: &str, log: Vec<String>| {
            // A reload clears what nodes that have ended have left in the row, which a hash takes in.
            let kept = |line: &str| line.split(if way == "reloads" { '#' } else { '\n' }).next().map(String::from);
            let first = log.iter().zip(&expected).position(|(own, expected)| kept(own) != kept(expected));
            let around = |log: &[String]| first.map(|first| log[first.saturating_sub(4)..=first].join("\n"));
            assert!(
                first.is_none(),
                "{way}, seed {seed}:\n{text}\n{}\n\n{}",
                around(&log).unwrap(),
                around(&expected).unwrap()
            );
        };
        compare("budget", play(text, |agent, world| in_pieces(agent, world, 1, |_| {})));

        let mut disturb = |agent: &mut Agent<World>| match dice.below(8) {
            0 => *agent = agent.clone(),
            1 => *agent = Agent::from_save(agent.behavior(), &agent.save().unwrap()).unwrap().0,
            _ => {}
        };
        compare("saves", play(text, |agent, world| in_pieces(agent, world, 9, &mut disturb)));
        let mut reload = |agent: &mut Agent<World>| {
            if dice.below(6) == 0 {
                agent.behavior().clone().reload(&Tree::parse(text).unwrap()).unwrap();
            }
        };
        compare("reloads", play(text, |agent, world| in_pieces(agent, world, u32::MAX, &mut reload)));

        let (mut recorder, mut explainer, mut statistics) =
            (Recorder::within(1 << 24), Explainer::new(), Statistics::new());
        let traced = play(text, |agent, world| {
            let mut dt = DT;
            loop {
                let options = Options::new().budget(23).trace((&mut recorder, (&mut explainer, &mut statistics)));
                let status = agent.tick_with(std::mem::replace(&mut dt, Duration::ZERO), world, options);
                let nodes = agent.behavior().tree().main().root().descendants().filter(|_| world.frame % 9 == 4);
                nodes.for_each(|node| {
                    assert!(agent.is_suspended() || !explainer.why_node(node.id()).to_string().is_empty())
                });
                assert!(!explainer.why().to_string().is_empty());
                if !agent.is_suspended() {
                    return status;
                }
            }
        });
        compare("traced", traced);
        let mut replay = recorder.recording().unwrap().replay().unwrap();
        while replay.step(()).unwrap_or_else(|error| panic!("{error}\n{text}")).is_some() {}
    }
    assert!(planned > 200, "{planned}");
}

#[test]
fn through_edits_and_resets_each_start_has_one_end() {
    for seed in seeds(100) {
        let (text, dice) = (&text(seed), &mut Dice(seed));
        play(text, |agent, world| {
            let lines: Vec<_> = text.lines().collect();
            let line = lines[dice.below(lines.len() as u64) as usize];
            let edited = match dice.below(12) {
                0 => text.replacen(&format!("\n{line}\n"), "\n", 1),
                1 => text.replacen(&format!("\n{line}\n"), &format!("\n{line}\n{line}\n"), 1),
                2 => text.replace("plan limit=300", "force_success #").replace("% 4", "% 3"),
                _ => String::new(),
            };
            if let Ok(tree) = Tree::parse(&edited) {
                _ = agent.behavior().clone().reload(&tree);
                agent.catch_up(world);
            }
            let nodes: Vec<_> = agent.behavior().tree().main().root().descendants().map(|node| node.id()).collect();
            if let Some(&node) = nodes.get(dice.below(nodes.len() as u64 * 6) as usize) {
                agent.reset_node(node, world);
            }
            agent.tick_with(DT, world, Options::new().budget([7, 1000, 1000][dice.below(3) as usize]))
        });
    }
}
