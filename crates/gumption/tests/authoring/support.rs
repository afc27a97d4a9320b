//! A world that logs its calls, and short ways to write trees and read results.

use std::{collections::HashMap, time::Duration};

use gumption::{Agent, Behavior, Diagnostic, Status, Tick, Tree};
use serde_json::{Value as Json, json};

#[derive(Default)]
pub(crate) struct World {
    pub log: Vec<String>,
    /// What `work` returns, by `id`. Any other runs.
    pub results: HashMap<&'static str, Status>,
    pub alarm: bool,
}

#[gumption::tasks]
impl World {
    fn alarm(&self) -> bool {
        self.alarm
    }

    fn can_see(&self, range: f32) -> bool {
        range > 3.0
    }

    fn say(&mut self, words: &str) {
        self.log.push(words.into());
    }

    /// Logs `id` and the ticks of this run so far.
    fn work(&mut self, _: &mut Tick, ticks: &mut u32, id: &str) -> Status {
        *ticks += 1;
        self.log.push(format!("{id}{ticks}"));
        self.results.get(id).copied().unwrap_or(Status::Running)
    }

    #[abort(work)]
    fn stop(&mut self, ticks: &mut u32, id: &str) {
        self.log.push(format!("abort {id}{ticks}"));
    }

    fn danger(&self) -> f64 {
        0.5
    }
}

/// One agent and its world.
pub(crate) struct Run {
    pub agent: Agent<World>,
    pub world: World,
}

impl Run {
    pub(crate) fn new(tree: &Tree) -> Self {
        Self { agent: Behavior::new(tree).unwrap().spawn(), world: World::default() }
    }

    pub(crate) fn set(&mut self, id: &'static str, result: Status) -> &mut Self {
        self.world.results.insert(id, result);
        self
    }

    /// Ticks 100 ms, and gives the calls and the result: `a1, b1 -> Running`.
    pub(crate) fn tick(&mut self) -> String {
        let status = self.agent.tick(ms(100), &mut self.world);
        format!("{} -> {status:?}", std::mem::take(&mut self.world.log).join(", "))
    }

    pub(crate) fn ticks_to_finish(&mut self) -> usize {
        (1..100).find(|_| self.agent.tick(ms(100), &mut self.world) != Status::Running).expect("it finishes")
    }
}

pub(crate) fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A tree whose root, on line 2, is the first of these lines.
pub(crate) fn bt(lines: &str) -> Tree {
    Tree::read("test.bt", format!("tree main\n  {}", lines.replace('\n', "\n  ")).as_bytes())
}

/// `line:column message (help)`
pub(crate) fn brief(diagnostics: &[Diagnostic]) -> Vec<String> {
    let brief = |diagnostic: &Diagnostic| {
        let at = diagnostic.position().map(|at| format!("{}:{} ", at.line(), at.column()));
        let help = diagnostic.help().map(|help| format!(" ({help})"));
        format!("{}{}{}", at.unwrap_or_default(), diagnostic.message(), help.unwrap_or_default())
    };
    diagnostics.iter().map(brief).collect()
}

pub(crate) fn messages(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(Diagnostic::message).collect()
}

/// Why the tree cannot be built for a [`World`].
pub(crate) fn refusal(tree: &Tree) -> Vec<Diagnostic> {
    Behavior::<World>::new(tree).unwrap_err().diagnostics().to_vec()
}

/// A Behavior3 tree export of these nodes, whose root has the id `r`.
pub(crate) fn export(nodes: Json) -> Json {
    json!({ "root": "r", "nodes": nodes })
}

pub(crate) fn read_json(file: &Json) -> Tree {
    Tree::read("test.json", format!("{file:#}").as_bytes())
}

/// The Behavior3 node that calls [`World::work`].
pub(crate) fn work(id: &str) -> Json {
    json!({ "name": "work", "properties": { "id": id } })
}

/// Asserts that the printed tree reads back with the same nodes, settings and notes.
pub(crate) fn assert_reads_back(tree: &Tree) {
    let facts = |tree: &Tree| -> Vec<String> {
        let of_node = |node: gumption::Node<'_>| {
            let (settings, properties): (Vec<_>, Vec<_>) = (node.settings().collect(), node.properties().collect());
            let notes = (node.label(), node.title(), node.description(), properties);
            format!("{:?}", (node.kind(), node.name(), node.children().len(), settings, notes))
        };
        let of_subtree = |subtree: gumption::Subtree<'_>| {
            let properties: Vec<_> = subtree.properties().collect();
            let data: (Vec<_>, Vec<_>) = (subtree.parameters().collect(), subtree.keys().map(of_node).collect());
            format!("{:?}", (subtree.name(), subtree.title(), subtree.description(), properties, data))
        };
        tree.subtrees().map(of_subtree).chain(tree.nodes().map(of_node)).collect()
    };
    assert_eq!(facts(&Tree::parse(&tree.to_string()).unwrap()), facts(tree));
}
