//! A draft as the page shows it: a card for each node, in its place, and what is wrong.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use gumption::{Builtin, Diagnostic, Kind, Manifest, Node, Subtree, Value, lint::Linter, utility::Curve};
use gumption_picture::{Card, Item, Part};
use serde::{Deserialize, Serialize};

use crate::{
    catalog,
    document::{self, Draft, Reading},
    error::Result,
    folder::Folder,
    places::Places,
};

const LINE_HEIGHT: usize = 16;
/// Around a card's text, across and down. The icon is on its left.
const PADDING: (usize, usize) = (48, 14);
const SPARKLINE_WIDTH: usize = 38;
const CURVE_STEPS: u32 = 64;
/// Past this many cards, no more calls are opened.
const MOST_CARDS: usize = 200_000;

#[derive(Deserialize)]
pub(crate) struct View {
    #[serde(flatten)]
    draft: Draft,
    folded: HashSet<String>,
    /// The `run` nodes that show their trees in place.
    opened: HashSet<String>,
}

#[derive(Serialize)]
pub(crate) struct Outline {
    /// In document order.
    cards: Vec<PlacedCard>,
    trees: Vec<Callable>,
    problems: Vec<Problem>,
    used: Vec<PathBuf>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct PlacedCard {
    id: String,
    parent: Option<usize>,
    /// `None` in a used file.
    line: Option<usize>,
    /// A keyword, a kind of task, or `invalid`.
    kind: &'static str,
    /// For a node that names a state, a signal or a claim, that name.
    name: String,
    family: &'static str,
    is_reactive: bool,
    text: Vec<(&'static str, String)>,
    /// Left, top, width and height. `None` under a folded card.
    #[serde(rename = "box")]
    bounds: Option<[usize; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<(String, String)>,
    /// As it is written. Only the engine can tell where it ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    expression: Option<String>,
    /// Its scores for evenly spaced inputs, in thousandths.
    #[serde(skip_serializing_if = "Option::is_none")]
    curve: Option<Vec<u16>>,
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
            cards = Builder::build(&reading, view);
        } else if view.draft.text.trim().is_empty() {
            problems.clear();
        } else if !problems.iter().any(|problem| problem.severity == "error") {
            let (message, help) = ("this is not `.bt` text".into(), Some("start with a line `tree main`".into()));
            problems.push(Problem { severity: "error".into(), lint: None, message, help, line: Some(1) });
        }
        let trees = reading.tree.subtrees().filter(|tree| tree.position().is_some()).map(Callable::new).collect();
        Ok(Self { cards, trees, problems, used: reading.used })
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

struct Builder<'a> {
    reading: &'a Reading,
    view: &'a View,
    cards: Vec<PlacedCard>,
    /// The boxes of the cards that show, and for each card which is its own.
    items: Vec<Item>,
    item_of: Vec<Option<usize>>,
}

impl<'a> Builder<'a> {
    fn build(reading: &'a Reading, view: &'a View) -> Vec<PlacedCard> {
        let mut builder = Self { reading, view, cards: Vec::new(), items: Vec::new(), item_of: Vec::new() };
        let places = Places::new(reading);
        let by_name: HashMap<_, _> = reading.tree.subtrees().map(|subtree| (subtree.name(), subtree)).collect();
        // A tree with no root has an invalid one, on its own line.
        let root = |tree: Subtree<'a>| Some(tree.root()).filter(|root| root.position() != tree.position());

        for subtree in reading.tree.subtrees() {
            let Some(line) = reading.line(subtree.position().as_ref()) else { continue };
            let (id, name, heading) = (line.to_string(), subtree.name().into(), builder.cards.len());
            let card = PlacedCard { id, line: Some(line), kind: "tree", family: "tree", name, ..Default::default() };
            builder.push(&Card::heading(subtree), card);

            let mut pending: Vec<_> =
                subtree.keys().chain(root(subtree)).map(|node| (node, heading, String::new())).collect();
            pending.reverse();
            while let Some((node, parent, calls)) = pending.pop() {
                let (id, index) = (format!("{calls}{}", places.of_node(node)), builder.cards.len());
                let namesake = by_name.get(node.name()).copied();
                if node.kind() == Kind::Run && view.opened.contains(&id) && index < MOST_CARDS {
                    pending.extend(namesake.and_then(root).map(|root| (root, index, format!("{id}/"))));
                }
                pending.extend(node.children().rev().map(|child| (child, index, calls.clone())));
                builder.push_node(node, id, Card::node(node, parent, namesake));
            }
        }
        builder.place()
    }

    fn push_node(&mut self, node: Node<'_>, id: String, mut card: Card) {
        let builtin = Builtin::all().iter().find(|builtin| builtin.kind() == node.kind());
        let kind = match (builtin, node.kind()) {
            (Some(builtin), _) => builtin.keyword(),
            (_, Kind::Condition) => "condition",
            (_, Kind::Instant) => "instant",
            (_, Kind::Action) => "action",
            (_, Kind::Custom) => "composite",
            _ => {
                card.parts = vec![(Part::Head, "unreadable line".into())];
                "invalid"
            }
        };
        let sample = |curve: Curve| {
            let inputs = (0..=CURVE_STEPS).map(|step| f64::from(step) / f64::from(CURVE_STEPS));
            inputs.map(|input| (curve.at(input) * 1000.0).round() as u16).collect()
        };
        let placed = PlacedCard {
            id,
            line: self.reading.line(node.position().as_ref()),
            kind,
            name: node.subject().unwrap_or(node.name()).into(),
            family: catalog::family(node.kind()),
            task: node.task().map(|(name, kind)| (name.into(), kind.to_string())),
            expression: match (node.kind(), node.setting("expression")) {
                (
                    Kind::Check | Kind::Set | Kind::Switch | Kind::Effect | Kind::Achieve,
                    Some(Value::Expression(text)),
                ) => Some(text.to_string()),
                (Kind::Effect | Kind::Achieve, value) => value.map(Value::to_string),
                _ => None,
            },
            curve: node.curve().map(sample),
            ..PlacedCard::default()
        };
        self.push(&card, placed);
    }

    fn push(&mut self, card: &Card, placed: PlacedCard) {
        let class = |part| match part {
            Part::Head => "head",
            Part::Settings | Part::Key => "settings",
            Part::Caption => "caption",
        };
        let text: Vec<_> = card.lines().map(|(part, line)| (class(part), line.into())).collect();
        let is_open = |&parent: &usize| !self.view.folded.contains(&self.cards[parent].id);
        let parent = card.parent.filter(is_open).and_then(|parent| self.item_of[parent]);
        let shows = parent.is_some() || card.parent.is_none();
        self.item_of.push(shows.then_some(self.items.len()));
        if shows {
            let width = card.text_width() + PADDING.0 + placed.curve.as_ref().map_or(0, |_| SPARKLINE_WIDTH);
            self.items.push(Item { parent, width, height: text.len() * LINE_HEIGHT + PADDING.1 });
        }
        self.cards.push(PlacedCard { parent: card.parent, is_reactive: card.is_reactive, text, ..placed });
    }

    fn place(mut self) -> Vec<PlacedCard> {
        let places = gumption_picture::place(&self.items);
        for (card, item) in self.cards.iter_mut().zip(self.item_of) {
            card.bounds = item.map(|item| {
                let (Item { width, height, .. }, place) = (&self.items[item], places[item]);
                [place.left, place.middle - height / 2, *width, *height]
            });
        }
        self.cards
    }
}
