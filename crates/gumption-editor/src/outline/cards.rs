//! A card for each node of a tree, in its place.

use std::collections::{HashMap, HashSet};

use gumption::{Builtin, Kind, Node, Position, Subtree, Tree, utility::Curve};
use gumption_picture::{
    Card, Figure, Form, Part, Point, Rect, Size,
    chart::{MOST_LINES, MOST_STATES},
};
use serde::{Deserialize, Serialize};

use crate::{catalog, places::Places};

const LINE_HEIGHT: usize = 16;
/// Around a card's text, across and down. The icon is on its left.
const PADDING: [usize; 2] = [48, 14];
const HEADING_PADDING: [usize; 2] = [92, 18];
const ROW_PADDING: [usize; 2] = [6, 0];
const SPARKLINE_WIDTH: usize = 38;
const LINK_WIDTH: usize = 16;
const CURVE_STEPS: u32 = 64;
/// Past this many cards, no more calls are opened.
const MOST_CARDS: usize = 200_000;

/// Which cards show their children.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Folds {
    folded: HashSet<String>,
    /// The `run` nodes that show their trees in place.
    opened: HashSet<String>,
    /// Other nodes that show a tree in place, such as one that runs a job's ability, each with its name.
    hosts: HashMap<String, String>,
}

/// A path in the folder, and a line.
pub(super) type Source = (String, usize);

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PlacedCard {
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
    bounds: Option<[i32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<(String, String)>,
    /// Its scores for evenly spaced inputs, in thousandths.
    #[serde(skip_serializing_if = "Option::is_none")]
    curve: Option<Vec<u16>>,
    /// Where it is written, if that is in another file; or else where the tree that it runs is, if that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chart: Option<Box<ChartPart>>,
}

/// What a card is in a state chart.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChartPart {
    form: &'static str,
    /// What it shows in place of its text.
    rows: Vec<(&'static str, String)>,
    frame: Option<[i32; 4]>,
    any_state: Option<[i32; 4]>,
    is_first: bool,
    is_sealed: bool,
    is_urgent: bool,
    /// The card that a line leads to.
    to: Option<usize>,
    route: Vec<Point>,
}

/// A node that waits for its card.
struct Pending<'a> {
    node: Node<'a>,
    parent: usize,
    /// What its id starts with.
    calls: String,
    is_planned: bool,
}

/// A card that shows.
struct Shown {
    card: usize,
    figure: Figure,
    /// For a chart, the names of its states, and the figure of each that has one so far.
    states: HashMap<String, Option<usize>>,
}

pub(super) struct Cards<'a> {
    places: &'a Places,
    folds: &'a Folds,
    /// Tells where a position is, unless it is in the file being edited.
    elsewhere: &'a dyn Fn(Position) -> Option<Source>,
    trees: HashMap<&'a str, Subtree<'a>>,
    cards: Vec<PlacedCard>,
    shown: Vec<Shown>,
    /// For each card, its index in `shown`.
    figure_of: Vec<Option<usize>>,
}

impl<'a> Cards<'a> {
    /// In document order.
    pub(super) fn of(
        tree: &'a Tree,
        places: &'a Places,
        folds: &'a Folds,
        elsewhere: &'a dyn Fn(Position) -> Option<Source>,
    ) -> Vec<PlacedCard> {
        let trees = tree.subtrees().map(|subtree| (subtree.name(), subtree)).collect();
        let (cards, shown, figure_of) = Default::default();
        let mut builder = Self { places, folds, elsewhere, trees, cards, shown, figure_of };
        let planned = gumption_picture::planned_trees(tree);
        for (subtree, id) in tree.subtrees().enumerate().filter_map(|(at, own)| Some((own, places.of_tree(at)?))) {
            builder.add_tree(subtree, id, planned.contains(subtree.name()));
        }
        builder.place()
    }

    fn add_tree(&mut self, subtree: Subtree<'a>, id: &str, is_planned: bool) {
        let (line, name, parent) = (id.parse().ok(), subtree.name().into(), self.cards.len());
        let heading = PlacedCard { id: id.into(), line, kind: "tree", family: "tree", name, ..Default::default() };
        self.push(&Card::heading(subtree), heading, Form::Card);

        let tops = subtree.keys().chain(root(subtree));
        let mut pending: Vec<_> = tops.map(|node| Pending { node, parent, calls: String::new(), is_planned }).collect();
        pending.reverse();
        while let Some(Pending { node, parent, calls, is_planned }) = pending.pop() {
            let (id, index) = (format!("{calls}{}", self.places.of_node(node)), self.cards.len());
            let namesake = self.trees.get(node.name()).copied();
            let guest = self.folds.hosts.get(&id).and_then(|name| self.trees.get(&**name).copied());
            let callee = namesake.filter(|_| node.kind() == Kind::Run);
            let mut card = Card::of(node, parent, namesake, is_planned);
            card.parts.extend(guest.map(|guest| (Part::Caption, Card::heading(guest).parts.swap_remove(0).1)));

            let is_planned = gumption_picture::plans_children(node, is_planned);
            let opened = guest.or(callee.filter(|_| self.folds.opened.contains(&id))).filter(|_| index < MOST_CARDS);
            let under = |node, calls| Pending { node, parent: index, calls, is_planned };
            pending.extend(opened.and_then(root).map(|root| under(root, format!("{id}/"))));
            pending.extend(node.children().rev().map(|child| under(child, calls.clone())));
            self.add_node(node, id, card, callee);
        }
    }

    fn add_node(&mut self, node: Node<'_>, id: String, mut card: Card, callee: Option<Subtree<'_>>) {
        let kind = kind(node);
        if kind == "invalid" {
            card.parts = vec![(Part::Head, "unreadable line".into())];
        }
        let (written, defined) = (node.position(), callee.and_then(Subtree::position));
        let (written, defined) = (written.and_then(self.elsewhere), defined.and_then(self.elsewhere));
        let other_file = defined.as_ref().filter(|(file, _)| written.as_ref().is_none_or(|(own, _)| own != file));
        card.parts
            .extend(other_file.map(|(file, _)| (Part::Caption, format!("in {}", gumption_picture::visible(file)))));

        let sample = |curve: Curve| {
            let inputs = (0..=CURVE_STEPS).map(|step| f64::from(step) / f64::from(CURVE_STEPS));
            inputs.map(|input| (curve.at(input) * 1000.0).round() as u16).collect()
        };
        let (name, form) = (node.subject().unwrap_or(node.name()), self.form(node, &id, card.parent));
        let placed = PlacedCard {
            id,
            line: self.places.of_node(node).parse().ok(),
            kind,
            name: name.into(),
            family: catalog::family(node.kind()),
            task: node.task().map(|(name, kind)| (name.into(), kind.to_string())),
            curve: node.curve().map(sample),
            link: written.or(defined),
            chart: form.and_then(|form| ChartPart::of(node, &card, form)).map(Box::new),
            ..PlacedCard::default()
        };
        let Some(form) = form else { return self.push_hidden(&card, placed) };
        let figure = self.shown.len();
        self.push(&card, placed, form);
        match (form, self.shown[figure].figure.parent) {
            (Form::Chart, _) => self.shown[figure].states = states(node).map(|name| (name.into(), None)).collect(),
            (Form::State { .. }, Some(chart)) if node.kind() == Kind::State => {
                self.shown[chart].states.entry(name.into()).or_default().get_or_insert(figure);
            }
            _ => {}
        }
    }

    /// `None` if a fold hides it. A folded state keeps its lines, and a line that leads nowhere is a card.
    fn form(&self, node: Node<'_>, id: &str, parent: Option<usize>) -> Option<Form> {
        let (parent, above) = parent.and_then(|parent| Some((&self.cards[parent], self.figure_of[parent]?)))?;
        let is_line =
            |chart: &Shown| node.kind() == Kind::To && node.subject().is_some_and(|to| chart.states.contains_key(to));
        match self.shown[above].figure.form {
            _ if self.chart_around(above).is_some_and(is_line) => Some(Form::Line { to: 0 }),
            _ if self.folds.folded.contains(&parent.id) => None,
            Form::Line { .. } | Form::Guard => Some(Form::Guard),
            Form::Chart => {
                let is_first = node.kind() == Kind::State && self.shown[above].states.values().all(Option::is_none);
                Some(Form::State { is_first })
            }
            _ if is_chart(node) && !self.folds.folded.contains(id) => Some(Form::Chart),
            _ => Some(Form::Card),
        }
    }

    /// The chart that a figure is, or is a state of.
    fn chart_around(&self, figure: usize) -> Option<&Shown> {
        match self.shown[figure].figure {
            Figure { form: Form::Chart, .. } => Some(&self.shown[figure]),
            Figure { form: Form::State { .. }, parent, .. } => Some(&self.shown[parent?]),
            _ => None,
        }
    }

    fn push(&mut self, card: &Card, placed: PlacedCard, form: Form) {
        let parent = card.parent.and_then(|parent| self.figure_of[parent]);
        let extras = [placed.curve.as_ref().map(|_| SPARKLINE_WIDTH), placed.link.as_ref().map(|_| LINK_WIDTH)];
        let extra: usize = extras.into_iter().flatten().sum();
        self.push_hidden(card, placed);
        let placed = &self.cards[self.cards.len() - 1];
        let (rows, [across, down]) = match (&placed.chart, form) {
            (Some(part), Form::State { .. }) => (&part.rows, HEADING_PADDING),
            (Some(part), Form::Line { .. } | Form::Guard) => (&part.rows, ROW_PADDING),
            _ => (&placed.text, PADDING),
        };
        // A label has only small letters.
        let part = |class| if class == "head" && down > 0 { Part::Head } else { Part::Settings };
        let width = rows.iter().map(|(class, row)| part(*class).width_of(row)).max().unwrap_or(0) + across + extra;
        let size = Size { width: width as i32, height: (rows.len() * LINE_HEIGHT + down) as i32 };
        self.figure_of[self.cards.len() - 1] = Some(self.shown.len());
        self.shown.push(Shown {
            card: self.cards.len() - 1,
            figure: Figure { parent, form, size },
            states: HashMap::new(),
        });
    }

    fn push_hidden(&mut self, card: &Card, placed: PlacedCard) {
        let text = classed(card.lines());
        self.figure_of.push(None);
        self.cards.push(PlacedCard { parent: card.parent, is_reactive: card.is_reactive, text, ..placed });
    }

    fn place(mut self) -> Vec<PlacedCard> {
        let aimed = |Shown { card, figure, .. }: &Shown| {
            let target = || *self.chart_around(figure.parent?)?.states.get(&self.cards[*card].name)?;
            match figure.form {
                Form::Line { .. } => Figure { form: Form::Line { to: target().unwrap_or_default() }, ..*figure },
                _ => *figure,
            }
        };
        let figures: Vec<_> = self.shown.iter().map(aimed).collect();
        let bounds = |Rect { left, top, width, height }| [left, top, width, height];
        for ((shown, figure), placed) in self.shown.iter().zip(&figures).zip(gumption_picture::arrange(&figures)) {
            let card = &mut self.cards[shown.card];
            card.bounds = Some(bounds(placed.own));
            let Some(part) = &mut card.chart else { continue };
            (part.frame, part.any_state, part.route) =
                (placed.frame.map(bounds), placed.any_state.map(bounds), placed.route);
            if let Form::Line { to } = figure.form {
                part.to = Some(self.shown[to].card);
            }
        }
        self.cards
    }
}

impl ChartPart {
    fn of(node: Node<'_>, card: &Card, form: Form) -> Option<Self> {
        let (name, rows) = match form {
            Form::Card => return None,
            Form::Chart => ("chart", classed(card.lines())),
            Form::State { .. } => {
                let mut rows = classed(card.lines());
                // Its frame says what it is.
                if let Some((_, head)) = rows.first_mut().filter(|_| node.kind() == Kind::State) {
                    *head = head.strip_prefix("state ").unwrap_or(head).into();
                }
                ("state", rows)
            }
            Form::Line { .. } => ("line", classed(gumption_picture::line_rows(node))),
            Form::Guard if node.kind() == Kind::Invalid => ("guard", classed(card.lines())),
            Form::Guard => ("guard", classed(gumption_picture::guard_rows(node))),
        };
        let [is_sealed, is_urgent] = ["sealed", "urgent"].map(|flag| gumption_picture::has_flag(node, flag));
        let (is_first, (frame, any_state, to, route)) = (form == Form::State { is_first: true }, Default::default());
        Some(Self { form: name, rows, frame, any_state, is_first, is_sealed, is_urgent, to, route })
    }
}

fn classed(rows: impl IntoIterator<Item = (Part, impl Into<String>)>) -> Vec<(&'static str, String)> {
    let class = |part| match part {
        Part::Head => "head",
        Part::Settings | Part::Key => "settings",
        Part::Caption => "caption",
    };
    rows.into_iter().map(|(part, row)| (class(part), row.into())).collect()
}

/// A tree with no root has an invalid one, on its own line.
fn root(tree: Subtree<'_>) -> Option<Node<'_>> {
    Some(tree.root()).filter(|root| root.kind() != Kind::Invalid || root.position() != tree.position())
}

fn kind(node: Node<'_>) -> &'static str {
    match (Builtin::all().iter().find(|builtin| builtin.kind() == node.kind()), node.kind()) {
        (Some(builtin), _) => builtin.keyword(),
        (_, Kind::Condition) => "condition",
        (_, Kind::Instant) => "instant",
        (_, Kind::Action) => "action",
        (_, Kind::Custom) => "composite",
        _ => "invalid",
    }
}

fn states(chart: Node<'_>) -> impl Iterator<Item = &str> {
    chart.children().filter(|child| child.kind() == Kind::State).filter_map(Node::subject)
}

fn is_chart(node: Node<'_>) -> bool {
    let lines =
        || node.children().chain(node.children().flat_map(Node::children)).filter(|part| part.kind() == Kind::To);
    let boxes = || node.children().filter(|child| child.kind() != Kind::To);
    node.kind() == Kind::States && (1..=MOST_STATES).contains(&boxes().count()) && lines().count() <= MOST_LINES
}
