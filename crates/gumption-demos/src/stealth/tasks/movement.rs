//! Going places.

use gumption::{Blackboard, KeyError, Output, Random, Status, Tick};

use super::sentry::{Sentry, is_near, until};
use crate::{
    stealth::{map, roster::ROSTER},
    tile::Tile,
};

#[gumption::tasks(group = Movement)]
impl Sentry<'_> {
    /// The posts of the guard's rounds, in order.
    #[task(targets)]
    fn posts(&self, index: usize) -> Option<Tile> {
        ROSTER[self.who].post(index)
    }

    /// Walks, at `speed` tiles a second, until a place is `near` and in view.
    fn walk(
        &mut self,
        tick: &mut Tick,
        to: Tile,
        speed: f32,
        #[default(0.0)] near: f32,
    ) -> Result<Status, &'static str> {
        let has_stopped = self.advance(to, near, speed, tick.seconds());
        if has_stopped && !is_near(self.body().walker.tile, to, near) {
            Err("no way there")
        } else {
            Ok(until(has_stopped))
        }
    }

    /// Draws a place to search, `within` so many tiles of another. A bush is the likeliest.
    fn pick_corner(
        &self,
        blackboard: &mut Blackboard,
        mut random: Random,
        into: Output<Tile>,
        around: Tile,
        #[default(3.5)] within: f32,
    ) -> Result<bool, KeyError> {
        let near = Tile::all().filter(|&tile| map::is_open(tile) && tile.middle().distance(around.middle()) <= within);
        let lots: Vec<_> =
            near.flat_map(|tile| std::iter::repeat_n(tile, if map::hides(tile) { 6 } else { 1 })).collect();
        let corner = lots.get(random.below(lots.len() as u64) as usize).copied();
        blackboard.write(into, corner).map(|()| corner.is_some())
    }
}
