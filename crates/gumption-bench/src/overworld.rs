//! A whole game: the overworld demo, with its tasks, its path finding and its agenda.

use std::num::NonZeroU16;

use gumption_demos::{Game, Observer, overworld::Overworld};

use crate::engines::Population;

pub(crate) const PARTIES: NonZeroU16 = NonZeroU16::new(1000).unwrap();

struct Island {
    game: Overworld,
    events: u32,
}

pub(crate) fn island() -> Option<Box<dyn Population>> {
    Some(Box::new(Island { game: Overworld::new(0, PARTIES).ok()?, events: 0 }))
}

/// A frame is as many turns as there are parties.
impl Population for Island {
    fn frame(&mut self, _: u32) {
        let observer = Observer::default();
        (0..PARTIES.get()).for_each(|_| self.events += self.game.step(&observer).len() as u32);
    }

    fn checksum(&self) -> u32 {
        self.events
    }
}
