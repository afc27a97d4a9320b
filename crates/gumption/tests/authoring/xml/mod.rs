//! BehaviorTree.CPP files.

mod files;
mod keys;
mod nodes;
mod scripts;

use gumption::{Tree, Value};

use crate::support::{Run, brief};

pub(crate) const EVERYTHING: &str = include_str!("everything.xml");

fn file(contents: &str) -> Tree {
    Tree::read("test.xml", format!("<root BTCPP_format='4'>{contents}</root>").as_bytes())
}

/// A tree with this root, which starts on line 2. `[a]` is short for the action `work` with the id `a`.
fn tree(root: &str) -> Tree {
    let root = root.replace('[', "<work id='").replace(']', "'/>");
    file(&format!("<BehaviorTree ID='Main'>\n{root}</BehaviorTree>"))
}

/// A file of version 3 with this root, and a tree `Sub`.
fn version_3(root: &str, sub: &str) -> Tree {
    let root = root.replace('[', "<work id='").replace(']', "'/>");
    let trees = format!("<BehaviorTree ID='Main'>{root}</BehaviorTree><BehaviorTree ID='Sub'>{sub}</BehaviorTree>");
    Tree::parse(&format!("<root main_tree_to_execute='Main'>{trees}</root>")).unwrap()
}

fn run(root: &str) -> Run {
    Run::new(&tree(root))
}

fn errors(tree: &Tree) -> Vec<String> {
    brief(tree.check(None).unwrap_err().diagnostics())
}

impl Run {
    fn with(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.agent.blackboard().set(key, value).unwrap();
        self
    }

    /// As it prints.
    fn key(&self, name: &str) -> String {
        let (_, value) = self.agent.activity().keys().find(|&(key, _)| key == name).unwrap();
        value.map_or("none".into(), Value::to_string)
    }

    fn ticks<const N: usize>(&mut self) -> [String; N] {
        std::array::from_fn(|_| self.tick())
    }
}
