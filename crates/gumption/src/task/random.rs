//! A task's share of its agent's random stream.

use gumption_nodes::api::stream;

use super::tick::Memory;

/// Random numbers for one call of a task, seeded by one draw from its agent's stream.
///
/// So they are saved, rolled back and recorded with the agent, and are the same on every platform.
///
/// ```
/// use gumption::Random;
///
/// struct Guard { aim: f64 }
///
/// #[gumption::tasks]
/// impl Guard {
///     fn hits(&self, mut random: Random) -> bool {
///         random.fraction() < self.aim
///     }
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// For calling a task in a test of its own.
    pub fn seeded(seed: u64) -> Self {
        Self(seed)
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        stream::next(&mut self.0)
    }

    /// A whole number from 0 up to, but not including, `bound`. It is 0 if that is.
    pub fn below(&mut self, bound: u64) -> u64 {
        stream::below(&mut self.0, bound)
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        stream::fraction(&mut self.0)
    }
}

impl Memory<'_> {
    /// For a task whose needs say that it draws.
    pub fn random(&self) -> Random {
        let own = self.stream.expect("a task that draws is lent the stream");
        let mut state = own.get();
        let seed = stream::next(&mut state);
        own.set(state);
        Random(seed)
    }
}
