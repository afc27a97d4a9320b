use gumption::Place;

/// What C is told of a node. It outlives the version of the behavior that the node is in.
#[derive(Clone)]
pub(crate) struct OwnedPlace {
    pub name: String,
    pub label: String,
    pub path: String,
    pub line: usize,
}

impl OwnedPlace {
    pub(crate) fn of(place: Place<'_>) -> Self {
        let node = place.node();
        Self {
            name: node.name().into(),
            label: node.label().unwrap_or_default().into(),
            path: place.to_string(),
            line: node.position().map_or(0, |position| position.line()),
        }
    }
}
