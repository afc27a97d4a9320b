use std::{ops::Range, time::Duration};

use gumption_demos::{Game, Observer};

pub(crate) const SEEDS: Range<u64> = 0..20;

/// Runs a game for `length`, and shows `look` the game and the events after each step. No tree may fault.
pub(crate) fn watch<G: Game>(game: &mut G, length: Duration, mut look: impl FnMut(&G, Vec<G::Event>)) {
    let (observer, end) = (Observer::default(), game.clock() + length);
    while game.clock() < end {
        let events = game.step(&observer);
        look(game, events);
    }
    assert_eq!(observer.take_faults().first().map(ToString::to_string), None);
}

/// The events of a run, each with its time.
pub(crate) fn story<G: Game>(game: &mut G, length: Duration) -> Vec<(Duration, G::Event)> {
    let mut story = Vec::new();
    watch(game, length, |game, events| story.extend(events.into_iter().map(|event| (game.clock(), event))));
    story
}
