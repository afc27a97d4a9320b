//! Walks a picture for the formats that put a box's contents between an opening and a closing line.

use gumption_picture::{Picture, Role};

pub(super) enum Visit {
    Card(usize),
    /// Everything in this chart or state has been visited.
    End(usize),
}

pub(super) fn visits(picture: &Picture) -> Vec<Visit> {
    let (mut visits, mut path) = (Vec::new(), Vec::new());
    let parents = picture.cards.iter().map(|card| card.parent).chain([None]);
    for (index, parent) in parents.enumerate() {
        while let Some(done) = path.pop_if(|&mut open| Some(open) != parent) {
            visits.extend((picture.roles[done] != Role::Node).then_some(Visit::End(done)));
        }
        path.push(index);
        visits.extend((index < picture.cards.len()).then_some(Visit::Card(index)));
    }
    visits
}
