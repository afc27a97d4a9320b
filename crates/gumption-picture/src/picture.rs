//! What a drawing of a whole file has: cards, with each `states` node as a state chart.

use std::{collections::HashMap, iter::once};

use gumption::{Kind, Node, NodeId, Tree};

use crate::{
    card::{self, Card, Part},
    line, look,
    planned::{planned_trees, plans_children},
};

/// The cards of every subtree in document order, the entry's first. A `to` line and its guard are an arrow instead.
#[derive(Default)]
pub struct Picture {
    /// The cards.
    pub cards: Vec<Card>,
    /// One for each card.
    pub roles: Vec<Role>,
    /// For each card, those that start at it, in the order in which they are asked.
    pub arrows: Vec<Vec<Arrow>>,
}

/// What a card is drawn as.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A box with lines to its children.
    Node,
    /// A frame around its children, which are states.
    Chart,
    /// A box around its hooks and its branch.
    State {
        /// Whether its chart starts there.
        is_first: bool,
    },
    /// Where the lines that are directly under `states` start.
    AnyState,
}

/// A `to` line.
pub struct Arrow {
    /// A card of the same chart.
    pub to: usize,
    /// When it is taken.
    pub label: String,
    /// Whether it breaks into what is uninterrupted.
    pub is_urgent: bool,
}

impl Arrow {
    /// Its label, cut into lines.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        card::wrap(&self.label, card::WRAP)
    }
}

impl Picture {
    /// The picture of a tree.
    pub fn of(tree: &Tree) -> Self {
        let by_name: HashMap<_, _> = tree.subtrees().map(|subtree| (subtree.name(), subtree)).collect();
        let others = tree.subtrees().filter(|other| other.root().id() != tree.main().root().id());
        let (mut picture, mut card_of) = (Self::default(), HashMap::new());
        // The lines that are arrows, and the states that they lead to.
        let (mut targets, mut first_states) = (HashMap::new(), HashMap::new());
        let (mut lines, planned) = (Vec::new(), planned_trees(tree));
        for subtree in once(tree.main()).chain(others) {
            let heading = picture.add(Card::heading_with_keys(subtree), Role::Node);
            let mut pending = vec![(subtree.root(), heading, planned.contains(subtree.name()))];
            while let Some((node, parent, is_planned)) = pending.pop() {
                let role = match node.kind() {
                    Kind::States if let Some(leads) = lines_of(node) => {
                        targets.extend(leads);
                        Role::Chart
                    }
                    Kind::State if picture.roles[parent] == Role::Chart => {
                        Role::State { is_first: *first_states.entry(parent).or_insert(node.id()) == node.id() }
                    }
                    _ => Role::Node,
                };
                let index = picture.add(Card::of(node, parent, by_name.get(node.name()).copied(), is_planned), role);
                card_of.insert(node.id(), index);
                let (own, parts): (Vec<_>, Vec<_>) = node.children().partition(|part| targets.contains_key(&part.id()));
                pending.extend(parts.into_iter().rev().map(|part| (part, index, plans_children(node, is_planned))));
                if !own.is_empty() {
                    let from = if role == Role::Chart { picture.add(any_state(index), Role::AnyState) } else { index };
                    lines.push((from, own));
                }
            }
        }
        for (from, own) in lines {
            let arrow = |(index, &line): (usize, &Node<'_>)| {
                let rank = if own.len() > 1 { format!("{}. ", index + 1) } else { String::new() };
                let (to, is_urgent) = (card_of[&targets[&line.id()]], line::is_urgent(line));
                Arrow { to, label: rank + &line::label(line), is_urgent }
            };
            picture.arrows[from] = own.iter().enumerate().map(arrow).collect();
        }
        picture
    }

    /// Whether a line joins a card to its parent. Otherwise it is inside that, or has none.
    pub fn is_linked(&self, card: usize) -> bool {
        self.cards[card].parent.is_some_and(|parent| self.roles[parent] == Role::Node)
    }

    /// For each card, the cards directly under it.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.cards.len()];
        for (index, card) in self.cards.iter().enumerate() {
            card.parent.inspect(|&parent| children[parent].push(index));
        }
        children
    }

    fn add(&mut self, card: Card, role: Role) -> usize {
        self.cards.push(card);
        self.roles.push(role);
        self.arrows.push(Vec::new());
        self.cards.len() - 1
    }
}

fn any_state(chart: usize) -> Card {
    Card { parent: Some(chart), look: &look::STATE, is_reactive: false, parts: vec![(Part::Head, "any state".into())] }
}

/// Each line of a `states` node with its target. `None` if the node is too faulty to be a chart, and is drawn as written.
fn lines_of(chart: Node<'_>) -> Option<Vec<(NodeId, NodeId)>> {
    let mut states = HashMap::new();
    for state in chart.children().filter(|child| child.kind() != Kind::To) {
        let name = state.subject().filter(|_| state.kind() == Kind::State)?;
        states.insert(name, state.id()).is_none().then_some(())?;
    }
    let own = chart.children().filter(|child| child.kind() == Kind::State).flat_map(Node::children);
    let lines = chart.children().chain(own).filter(|node| node.kind() == Kind::To);
    lines.map(|line| Some((line.id(), *states.get(line.subject()?)?))).collect()
}
