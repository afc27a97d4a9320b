//! The line that each `states` node took last. It is kept from tick to tick, as few ticks take one.

use std::collections::BTreeMap;

use gumption::{Event, EventKind, Kind, Node, Place};

/// It goes by names, so it holds through a reload.
#[derive(Clone, Default)]
pub(crate) struct Trail(BTreeMap<String, Taken>);

#[derive(Clone)]
struct Taken {
    /// `None` for a line from any state.
    from: Option<String>,
    to: Option<String>,
    /// Among the lines of its parent.
    index: usize,
    has_arrived: bool,
}

impl Trail {
    pub(crate) fn add(&mut self, Event { place, kind, .. }: Event<'_>) {
        if !matches!(kind, EventKind::Followed | EventKind::Entered) {
            return;
        }
        let (node, mut above) = (place.node(), std::iter::successors(place.parent(), |place| place.parent()));
        let Some(chart) = above.find(|above| above.node().kind() == Kind::States) else { return };
        let (chart, subject) = (chart.to_string(), node.subject().map(String::from));
        match (kind, self.0.get_mut(&chart), node.parent()) {
            (EventKind::Followed, _, Some(parent)) => {
                let index = lines(parent).take_while(|line| line.id() != node.id()).count();
                let from = parent.subject().filter(|_| parent.kind() == Kind::State).map(Into::into);
                self.0.insert(chart, Taken { from, to: subject, index, has_arrived: false });
            }
            (_, Some(taken), _) if !taken.has_arrived && taken.to == subject => taken.has_arrived = true,
            // The node has started again.
            _ => _ = self.0.remove(&chart),
        }
    }

    /// The line that led to the state that a `states` node is in, or that is leading out of it.
    pub(super) fn line<'a>(&self, chart: Place<'a>) -> Option<Node<'a>> {
        let (Taken { from, to, index, .. }, chart) = (self.0.get(&chart.to_string())?, chart.node());
        let is_source = |state: &Node<'_>| state.kind() == Kind::State && state.subject() == from.as_deref();
        let parent = if from.is_some() { chart.children().find(is_source)? } else { chart };
        lines(parent).nth(*index).filter(|line| line.subject() == to.as_deref())
    }
}

fn lines(parent: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    parent.children().filter(|child| child.kind() == Kind::To)
}
