//! `gumption why`

use std::{io::Write, path::PathBuf, process::ExitCode};

use gumption::{Kind, Node, Tree};

use crate::{
    error::{Error, Result},
    show::{
        names,
        terminal::{self, DIM, Printable, paint},
    },
    watch,
};

/// The nodes of one name that are explained.
const MOST_NODES: usize = 8;

#[derive(clap::Args)]
pub(crate) struct Why {
    /// A recording, from a game or from `--record`
    file: PathBuf,
    /// A task, an option, a state, a @label or a node's text: why it ran, how it ended, or why it did not run
    node: Option<String>,
    /// The tick to explain [default: the last]
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
}

impl Why {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let recording = watch::read(&self.file)?;
        let mut replay = recording.replay()?;
        let explainer = replay.explain(self.tick.unwrap_or(recording.ticks().end - 1))?;
        let (tree, mut output) = (replay.tree(), terminal::output());
        let Some(name) = &self.node else {
            explainer
                .why()
                .lines()
                .try_for_each(|(_, line)| writeln!(output, "{}", Printable(&replay.names().in_line(line))))?;
            return Ok(ExitCode::SUCCESS);
        };
        let (nodes, branches) = (find(tree, name)?, names::Branches::of(tree));
        for (number, &node) in (1..).zip(&nodes).take(MOST_NODES) {
            let indent = if nodes.len() > 1 { "  " } else { "" };
            if nodes.len() > 1 {
                let branch = branches.above(node).map(|branch| format!(", in {branch}")).unwrap_or_default();
                writeln!(output, "{}", paint(DIM, format!("{number} of {}{branch}:", nodes.len())))?;
            }
            explainer
                .why_node(node.id())
                .lines()
                .try_for_each(|(_, line)| writeln!(output, "{indent}{}", Printable(&replay.names().in_line(line))))?;
        }
        if nodes.len() > MOST_NODES {
            writeln!(
                output,
                "{}",
                paint(DIM, format!("and {} more; a @label names one node", nodes.len() - MOST_NODES))
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The nodes that the user's word names in the most exact way that names any.
fn find<'a>(tree: &'a Tree, word: &str) -> Result<Vec<Node<'a>>> {
    let all = || tree.subtrees().flat_map(|subtree| subtree.root().descendants());
    let ways: [fn(Node<'_>) -> Option<String>; 8] = [
        |node| Some(format!("@{}", node.label()?)),
        // A state is often named like its action, and both are then explained.
        |node| Some(node.subject().filter(|_| node.kind() == Kind::State).unwrap_or(node.name()).into()),
        |node| node.label().map(String::from),
        |node| Some(names::short(node)),
        |node| Some(node.to_string()),
        |node| node.title().map(String::from),
        |node| node.subject().map(String::from),
        |node| Some(node.name().into()),
    ];
    let found = ways.iter().map(|way| all().filter(|&node| way(node).as_deref() == Some(word)).collect::<Vec<_>>());
    found.into_iter().find(|nodes| !nodes.is_empty()).ok_or_else(|| {
        let known: Vec<_> = all().flat_map(|node| ways[..2].iter().filter_map(move |way| way(node))).collect();
        Error::new(format!("the recorded tree has no node `{word}`")).suggest_or(
            word,
            known.iter().map(String::as_str),
            "`gumption replay FILE --stats` lists its nodes",
        )
    })
}
