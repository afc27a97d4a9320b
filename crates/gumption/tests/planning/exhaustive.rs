//! Random problems, against a search that lists every way.

use std::collections::BTreeMap;

use crate::{
    random::{DECLARATIONS, Dice, Keys, Node, seeds},
    world::Run,
};

/// How a node ends, the keys then, and the steps taken.
type Way = (bool, Keys, Vec<u64>);

/// In the order in which a planner prefers them.
fn ways(node: &Node, keys: Keys) -> Vec<Way> {
    ways_in(node, keys, node, 0)
}

/// `Other` is a call of `body`, which succeeds at once when no depth is left.
fn ways_in(node: &Node, keys: Keys, body: &Node, depth: u32) -> Vec<Way> {
    let ways = |node, keys| ways_in(node, keys, body, depth);
    let then = |first: Vec<Way>, next: &dyn Fn(bool, Keys) -> Vec<Way>| -> Vec<Way> {
        let join = |(result, keys, steps): Way| {
            next(result, keys).into_iter().map(move |(result, keys, more)| (result, keys, [&steps[..], &more].concat()))
        };
        first.into_iter().flat_map(join).collect()
    };
    let end = |result, keys| vec![(result, keys, Vec::new())];
    match node {
        &Node::Check(key, bound, is_below) => end((keys[key] < bound) == is_below, keys),
        &Node::Step(number) => vec![(true, keys, vec![number])],
        Node::Effect(key, add, child) => then(ways(child, keys), &|result, mut keys| {
            keys[*key] = (keys[*key] + add * i64::from(result)) % 4;
            end(result, keys)
        }),
        Node::Sequence(children) => children.iter().fold(end(true, keys), |so_far, child| {
            then(so_far, &|result, keys| if result { ways(child, keys) } else { end(false, keys) })
        }),
        Node::Selector(children) => {
            let all: Vec<_> = children.iter().flat_map(|child| ways(child, keys)).filter(|way| way.0).collect();
            if all.is_empty() { end(false, keys) } else { all }
        }
        Node::If(parts) => then(ways(&parts[0], keys), &|result, keys| ways(&parts[2 - usize::from(result)], keys)),
        Node::Invert(child) => then(ways(child, keys), &|result, keys| end(!result, keys)),
        Node::ForceSuccess(child) => then(ways(child, keys), &|_, keys| end(true, keys)),
        Node::Other(..) if depth == 0 => end(true, keys),
        Node::Other(..) => ways_in(body, keys, body, depth - 1),
    }
}

fn start(dice: &mut Dice, body: &str) -> (Run, Keys) {
    let lines: Vec<_> = DECLARATIONS
        .lines()
        .chain(body.lines())
        .map(|line| line.strip_prefix("  ").unwrap_or(line).replace("  ", "."))
        .collect();
    let (mut run, keys) = (Run::new(&lines.join("|"), ""), [(); 3].map(|()| dice.below(4) as i64));
    (0..3).for_each(|key| _ = run.set(&format!("k{key}"), keys[key]));
    (run, keys)
}

#[test]
fn a_plan_is_the_first_way_that_works() {
    let mut found = 0;
    for seed in seeds(1000) {
        let dice = &mut Dice(seed);
        let last = Node::Check(0, 1 + dice.below(3) as i64, seed % 2 == 0);
        let root = Node::Sequence(vec![Node::random(dice, 3, |_, _| None), Node::random(dice, 2, |_, _| None), last]);
        let text = format!("  plan\n{}", root.text(2, ""));
        let (mut run, keys) = start(dice, &text);
        let first = ways(&root, keys).into_iter().find(|way| way.0);
        found += usize::from(first.is_some());
        let calls = first
            .as_ref()
            .map_or("F".into(), |way| way.2.iter().map(|step| format!("{step} ")).collect::<String>() + "S");
        assert_eq!(run.tick(), calls, "{keys:?}\n{text}");
        assert_eq!(["k0", "k1", "k2"].map(|key| run.get(key)), first.map_or(keys, |way| way.1));
    }
    assert!(found > 250, "{found}");
}

#[test]
fn so_it_is_through_recursive_calls() {
    let mut found = 0;
    for seed in seeds(1000) {
        let (dice, call) = (&mut Dice(seed), |argument: &str| Node::Other(format!("run again {argument}"), Vec::new()));
        let body = Node::random(dice, 2, |dice, _| {
            (dice.below(5) == 0).then(|| Node::Other("run again ($n - 1)".into(), Vec::new()))
        });
        let second = if seed % 2 == 0 {
            Node::Selector(vec![Node::Invert(call("2").into()), Node::Step(1)])
        } else {
            Node::Step(2)
        };
        let root = Node::Sequence(vec![call("2"), second, Node::Check(0, 2, seed % 3 == 0)]);
        let again = format!("tree again n\n{DECLARATIONS}  if\n    check $n > 0\n{}    success\n", body.text(2, ""));
        let text = format!("  plan effort=1000000\n{}{again}", root.text(2, ""));
        let (mut run, keys) = start(dice, &text);
        let first = ways_in(&root, keys, &body, 2).into_iter().find(|way| way.0);
        found += usize::from(first.is_some());
        assert_eq!(run.tick(), calls(first.as_ref()), "{keys:?}\n{text}");
    }
    assert!(found > 250, "{found}");
}

fn calls(way: Option<&Way>) -> String {
    way.map_or("F".into(), |way| way.2.iter().map(|step| format!("{step} ")).collect::<String>() + "S")
}

#[test]
fn a_goal_is_reached_at_the_least_cost() {
    let mut longest = 0;
    for seed in seeds(500) {
        let dice = &mut Dice(seed);
        // Each child ends with a step that is named after its cost.
        let child = |dice: &mut Dice| {
            let cost = 1 + dice.below(9);
            (cost, Node::Sequence(vec![Node::random(dice, 2, |_, _| None), Node::Step(1000 + cost)]))
        };
        let (children, goal) = ([(); 5].map(|()| child(dice)), [(); 3].map(|()| dice.below(4) as i64));
        let body: String = children.iter().map(|(cost, child)| child.text(2, &format!(" cost={cost}"))).collect();
        let text = format!("  achieve $k0 == {} and $k1 == {} and $k2 >= {}\n{body}", goal[0], goal[1], goal[2]);
        let (mut run, keys) = start(dice, &text);

        let (mut costs, mut pending) = (BTreeMap::from([(keys, 0)]), vec![keys]);
        while let Some(from) = pending.pop() {
            for (cost, child) in &children {
                for (_, to, _) in ways(child, from).into_iter().filter(|way| way.0) {
                    if costs.get(&to).is_none_or(|&known| costs[&from] + cost < known) {
                        costs.insert(to, costs[&from] + cost);
                        pending.push(to);
                    }
                }
            }
        }
        let is_met = |keys: &Keys| keys[..2] == goal[..2] && keys[2] >= goal[2];
        let least = costs.iter().filter(|(keys, _)| is_met(keys)).map(|(_, &cost)| cost).min();

        let calls = run.tick();
        let paid: Vec<_> = calls.split(' ').filter_map(|step| step.parse::<u64>().ok()?.checked_sub(1000)).collect();
        assert_eq!(calls.ends_with('S').then(|| paid.iter().sum()), least, "{keys:?}\n{text}");
        assert_eq!(is_met(&["k0", "k1", "k2"].map(|key| run.get(key))), least.is_some());
        longest = longest.max(paid.len());
    }
    assert!(longest >= 6, "{longest}");
}
