//! Made-up tasks and custom nodes, so that any tree can run with no game and no script.
//!
//! A stand-in task keeps no state. Its answer is a hash of its name, the agent's seed and the tick's
//! number, so it costs a few multiplications and is the same on any thread.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, LazyLock},
    time::Duration,
};

use gumption::{
    Behavior, Branch, Cue, EntityId, Kind, Next, Node, NodeId, Plain, Question, Registry, Status, TaskKind, Tree, Value,
};

use crate::{
    error::Result,
    load::{self, Variables},
    show::{names, terminal::Printable},
};

/// The ticks for which a condition keeps an answer, and in which a score drifts to its next value.
const SPELL: u64 = 10;

/// How many targets an `each=` task offers.
const TARGETS: usize = 3;

// Chances, in 256ths.
const CONDITION_HOLDS: u8 = 102;
const ACTION_ENDS: u8 = 48;
const TASK_SUCCEEDS: u8 = 230;

/// All that a stand-in knows.
pub(crate) struct StandInContext {
    pub seed: u64,
    pub tick: u64,
}

/// A behavior whose tasks are all stand-ins.
pub(crate) struct StandIns {
    pub behavior: Behavior<Plain<StandInContext>>,
    /// The tasks that the entry reaches, as they are written in a tree.
    pub tasks: BTreeSet<String>,
    /// The same for the custom composites and decorators.
    pub custom_nodes: BTreeSet<String>,
    /// The assignments of the `expected` effects, which are made in the game's place.
    pub effects: BTreeSet<String>,
}

impl StandIns {
    pub(crate) fn new(mut tree: Tree, variables: &Variables, per_agent: &[&str]) -> Result<Self> {
        let is_custom = |node: &Node<'_>| node.kind() == Kind::Custom;
        if tree.nodes().filter(is_custom).any(|node| !load::is_imported(node)) {
            // A misspelt keyword reads as a custom node, and a stand-in would hide the slip.
            tree.check(None)?;
        }
        let reached = reached(&tree);
        let tasks = reached.iter().filter(|node| !is_custom(node)).filter_map(|&node| task_name(node)).collect();
        let expected: Vec<_> = reached.iter().copied().filter(|&node| names::is_expected(node)).collect();
        let effects = expected.iter().copied().map(names::short).collect();
        let fulfilled: Vec<_> = expected.into_iter().filter_map(fulfilled).collect();
        let custom_nodes = reached.into_iter().filter(is_custom).map(names::short).collect();

        // Editors save a custom composite that has no children yet, which can only be run as an action.
        tree.rewrite(|node| (is_custom(&node) && node.children().len() == 0).then(|| Branch::action(node.name())));
        let registry = registry(&tree);
        let how_to_give = |name: &str| format!("give it one with --var {name}=VALUE");
        let build = |tree| load::build(tree, variables, per_agent, &registry, how_to_give);
        // First as it is written, so that errors point into its lines.
        let mut behavior = build(tree.clone())?;
        if !fulfilled.is_empty() {
            fulfilled.into_iter().for_each(|(id, effect)| tree.replace(id, effect));
            behavior = build(tree)?;
        }
        Ok(Self { behavior, tasks, custom_nodes, effects })
    }
}

/// An `effect` without its `expected`. No game is there to write the keys, and without them every plan would go astray.
fn fulfilled(effect: Node<'_>) -> Option<(NodeId, Branch)> {
    Some((effect.id(), Branch::new(Kind::Effect).with("expression", effect.setting("expression")?.clone())))
}

/// The nodes of the entry and of the subtrees that it runs.
fn reached(tree: &Tree) -> Vec<Node<'_>> {
    let mut unvisited: BTreeMap<_, _> = tree.subtrees().map(|subtree| (subtree.name(), subtree)).collect();
    let (mut nodes, mut pending) = (Vec::new(), vec![tree.main()]);
    while let Some(subtree) = pending.pop() {
        for node in subtree.root().descendants() {
            if node.kind() == Kind::Run {
                pending.extend(unvisited.remove(node.name()));
            }
            nodes.push(node);
        }
    }
    nodes
}

fn task_name(node: Node<'_>) -> Option<String> {
    node.task()
        .map(|(name, kind)| if kind == TaskKind::Targets { Printable(name).to_string() } else { names::short(node) })
}

/// A key as a node names it, and its declared type.
type TypedKey<'a> = (Option<&'a Value>, Option<&'a str>);

/// By the name of each `each=` task, and each instant with an `into=`: the key that it first fills.
fn filled_keys(tree: &Tree) -> BTreeMap<(&str, TaskKind), TypedKey<'_>> {
    let (mut declared, mut filled) = (BTreeMap::new(), BTreeMap::new());
    for key in tree.subtrees().flat_map(|subtree| subtree.keys()) {
        declared.entry(key.setting("key").map(Value::to_string)).or_insert(key.setting("type"));
    }
    for node in tree.nodes() {
        let key = node.setting(if node.kind() == Kind::For { "key" } else { "into" });
        if let (Some(task @ (_, TaskKind::Targets)), _) | (Some(task @ (_, TaskKind::Instant)), Some(_)) =
            (node.task(), key)
        {
            let type_name = declared.get(&key.map(Value::to_string)).copied().flatten().and_then(Value::as_text);
            filled.entry(task).or_insert((key, type_name));
        }
    }
    filled
}

/// Makes targets of a type, or else entities.
fn target_maker(type_name: Option<&str>) -> fn(u8) -> Value {
    match type_name.map(str::to_lowercase).as_deref() {
        Some("bool") => |number| (number % 2 == 1).into(),
        Some("int" | "float") => Value::from,
        Some("text") => |number| format!("target {number}").into(),
        Some("duration") => |number| Duration::from_secs(number.into()).into(),
        Some("vector") => |number| [number.into(), 0.0, 0.0].into(),
        Some("object") => |number| OBJECTS[usize::from(number) - 1].clone(),
        _ => |number| EntityId(number.into()).into(),
    }
}

/// An object equals only its own clones, so each target is made once.
static OBJECTS: LazyLock<[Value; TARGETS]> = LazyLock::new(|| std::array::from_fn(|index| Arc::new(index).into()));

fn registry(tree: &Tree) -> Registry<Plain<StandInContext>> {
    let (mut registry, filled) = (Registry::<Plain<StandInContext>>::new(), filled_keys(tree));
    for (name, kind) in tree.tasks() {
        let (binding, task) = (load::bind(&mut registry, name), Task::named(name));
        match kind {
            TaskKind::Condition => binding.condition(move |now| task.holds(now)),
            TaskKind::Instant if let Some(&(Some(Value::Key(key)), type_name)) = filled.get(&(name, kind)) => {
                let (key, found) = (key.clone(), target_maker(type_name)(1));
                binding.instant(move |now, board| {
                    let succeeds = task.succeeds(now);
                    if succeeds && board.get::<Value>(&key).is_none() {
                        // A subtree's own key has no name out here, and stays empty.
                        _ = board.set(&key, found.clone());
                    }
                    succeeds
                })
            }
            TaskKind::Instant => binding.instant(move |now, _| task.succeeds(now)),
            TaskKind::Scorer => binding.scorer(move |now| task.score(now)),
            TaskKind::Targets => {
                let make = target_maker(filled[&(name, kind)].1);
                binding.targets(move |_, index| (index < TARGETS).then(|| make(index as u8 + 1)));
            }
            TaskKind::Composite => binding.composite(move |now, question, first| task.pick(now, question, first)),
            _ => _ = binding.action(move |now, tick| task.act(now, tick.is_first())),
        }
    }
    registry
}

/// The hash of a name, so that editing a tree leaves the answers of its other tasks as they were.
#[derive(Clone, Copy)]
struct Task(u64);

impl Task {
    fn named(name: &str) -> Self {
        // Any start would do. With this one the example guard's first run shows each of its branches early.
        Self(name.bytes().fold(6, |hash, byte| mix(hash ^ u64::from(byte))))
    }

    fn holds(self, now: &StandInContext) -> bool {
        let (spell, _) = self.spell(now);
        self.dice(now, spell)[0] < CONDITION_HOLDS
    }

    fn succeeds(self, now: &StandInContext) -> bool {
        self.dice(now, now.tick)[1] < TASK_SUCCEEDS
    }

    /// Never finishes in its first tick, so a loop around it cannot spin.
    fn act(self, now: &StandInContext, is_first: bool) -> Status {
        if is_first || self.dice(now, now.tick)[0] >= ACTION_ENDS { Status::Running } else { self.succeeds(now).into() }
    }

    /// A selector that starts at any child, and so visits them all in time.
    fn pick(self, now: &StandInContext, question: &Question, first: &mut usize) -> Next {
        let after = |child: usize| (child + 1) % question.children;
        match question.cue {
            Cue::Succeeded(_) => Next::Success,
            Cue::Failed(child) if after(child) == *first => Next::Failure,
            Cue::Failed(child) => Next::Child(after(child)),
            Cue::Running(child) => Next::Child(child),
            _ => {
                *first = (u64::from_le_bytes(self.dice(now, now.tick)) % question.children as u64) as usize;
                Next::Child(*first)
            }
        }
    }

    fn score(self, now: &StandInContext) -> f64 {
        let (spell, ticks_in) = self.spell(now);
        let [from, to] = [spell, spell + 1].map(|spell| f64::from(self.dice(now, spell)[0]) / 255.0);
        from + (to - from) * ticks_in as f64 / SPELL as f64
    }

    /// Which spell it is, and how far in. They are staggered, so that answers do not all change in one tick.
    fn spell(self, now: &StandInContext) -> (u64, u64) {
        let tick = now.tick + (self.0 ^ now.seed) % SPELL;
        (tick / SPELL, tick % SPELL)
    }

    fn dice(self, now: &StandInContext, throw: u64) -> [u8; 8] {
        mix(mix(self.0 ^ now.seed).wrapping_add(throw)).to_le_bytes()
    }
}

/// One step of SplitMix64.
fn mix(value: u64) -> u64 {
    [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)]
        .into_iter()
        .fold(value.wrapping_add(0x9e37_79b9_7f4a_7c15), |bits, (shift, factor)| {
            (bits ^ (bits >> shift)).wrapping_mul(factor)
        })
}
