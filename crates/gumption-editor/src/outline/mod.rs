//! A draft as the page shows it: a card for each node, in its place, and what is wrong.

mod cards;

use std::path::{MAIN_SEPARATOR, PathBuf};

use gumption::{Diagnostic, Manifest, Position, Subtree, Tree, Value, lint::Linter};
use serde::{Deserialize, Serialize};

pub(crate) use self::cards::Folds;
use self::cards::{Cards, PlacedCard};
use crate::{
    document::{self, Draft, Reading},
    error::Result,
    folder::Folder,
    places::Places,
};

#[derive(Deserialize)]
pub(crate) struct View {
    #[serde(flatten)]
    draft: Draft,
    #[serde(flatten)]
    folds: Folds,
}

#[derive(Serialize)]
pub(crate) struct Outline {
    /// In document order.
    cards: Vec<PlacedCard>,
    trees: Vec<Callable>,
    problems: Vec<Problem>,
    used: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Callable {
    name: String,
    title: Option<String>,
    parameters: Vec<(String, Option<String>)>,
}

#[derive(Serialize)]
struct Problem {
    severity: String,
    /// The lint's name, by which it can be allowed.
    lint: Option<&'static str>,
    message: String,
    help: Option<String>,
    line: Option<usize>,
}

impl Outline {
    pub(crate) fn new(view: &View, folder: &Folder, manifest: Option<&Manifest>) -> Result<Self> {
        let reading = view.draft.read(folder)?;
        let mut problems = problems(&reading, folder, manifest);
        let mut cards = Vec::new();
        if document::has_tree_line(&view.draft.text) {
            let elsewhere = |position: Position| {
                let file = || folder.shown(position.file().as_ref()).to_string_lossy().replace(MAIN_SEPARATOR, "/");
                (position.file() != reading.file).then(|| (file(), position.line()))
            };
            cards = Cards::of(&reading.tree, &Places::new(&reading), &view.folds, &elsewhere);
        } else if view.draft.text.trim().is_empty() {
            problems.clear();
        } else if !problems.iter().any(|problem| problem.severity == "error") {
            let (message, help) = ("this is not `.bt` text".into(), Some("start with a line `tree main`".into()));
            problems.push(Problem { severity: "error".into(), lint: None, message, help, line: Some(1) });
        }
        let trees = reading.tree.subtrees().filter(|tree| tree.position().is_some()).map(Callable::new).collect();
        Ok(Self { cards, trees, problems, used: reading.used })
    }

    /// A tree as a game ran it, with the names that the text has for its nodes.
    pub(crate) fn of_run(tree: &Tree, places: &Places, folds: &Folds) -> Self {
        let (cards, trees) = (Cards::of(tree, places, folds, &|_| None), tree.subtrees().map(Callable::new).collect());
        Self { cards, trees, problems: Vec::new(), used: Vec::new() }
    }
}

impl Callable {
    fn new(subtree: Subtree<'_>) -> Self {
        let parameters = subtree.parameters().map(|(name, default)| (name.into(), default.map(Value::to_string)));
        Self { name: subtree.name().into(), title: subtree.title().map(Into::into), parameters: parameters.collect() }
    }
}

fn problems(reading: &Reading, folder: &Folder, manifest: Option<&Manifest>) -> Vec<Problem> {
    let root = folder.root().join("").to_string_lossy().into_owned();
    let problem = |diagnostic: &Diagnostic| {
        let line = reading.line(diagnostic.position());
        let elsewhere = diagnostic.position().filter(|_| line.is_none()).map(|position| format!("{position}: "));
        Problem {
            severity: diagnostic.severity().to_string(),
            lint: diagnostic.lint().map(|lint| lint.name()),
            message: (elsewhere.unwrap_or_default() + diagnostic.message()).replace(&root, ""),
            help: diagnostic.help().map(Into::into),
            line,
        }
    };
    let linter = manifest.into_iter().fold(Linter::new(), Linter::manifest);
    linter.review(&reading.tree).diagnostics().iter().map(problem).collect()
}
