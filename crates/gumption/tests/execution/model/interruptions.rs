//! `uninterrupted`, `pause`, `for` and `refresh`.

use gumption::Status::{Failure, Running, Success};

use super::{Lane, Model, Outcome};
use crate::generate::{Key, Spec};

impl Model<'_> {
    /// Whether an `uninterrupted` holds in this branch.
    pub(super) fn is_held(&self, id: usize) -> bool {
        let node = &self.nodes[id];
        let holds = node.running && !node.is_yielding && matches!(self.spec(id), Spec::Uninterrupted);
        !node.stands_still && (holds || node.children.iter().any(|&child| self.is_held(child)))
    }

    pub(super) fn uninterrupted(&mut self, id: usize, resumed: bool, lane: &mut Lane) -> Outcome {
        if !resumed || self.nodes[id].is_yielding {
            let is_inner =
                self.path.iter().any(|&above| above != id && matches!(self.spec(above), Spec::Uninterrupted));
            self.nodes[id].is_yielding = self.must_yield && !is_inner;
            if self.nodes[id].is_yielding {
                return Ok(self.take_all(lane));
            }
            (self.nodes[id].holds_since, self.nodes[id].is_inner) = (self.tick, is_inner);
        }
        let status = self.node(self.nodes[id].children[0], lane)?;
        if status != Running {
            self.let_go(id);
        }
        Ok(status)
    }

    pub(super) fn let_go(&mut self, id: usize) {
        self.must_yield |= self.nodes[id].holds_since < self.tick && !self.nodes[id].is_inner;
    }

    /// The node's timer is the time that its body has missed.
    pub(super) fn pause(&mut self, id: usize, resumed: bool, lane: &mut Lane) -> Outcome {
        self.commit(lane);
        let [interruption, body] = self.nodes[id].children[..] else { unreachable!() };
        if !resumed {
            (self.nodes[id].timer, self.nodes[body].stands_still) = (0, false);
        }
        let to_pause = (!self.nodes[body].stands_still).then_some(body);
        let mut first = Lane { pending: lane.pending, end: lane.end, to_pause, ..Lane::default() };
        if self.run_lane(interruption, &mut first)? != Failure {
            self.commit(&mut first);
            self.nodes[id].timer += std::mem::take(&mut lane.pending);
            return Ok(Running);
        }
        self.nodes[id].timer += lane.pending - first.pending;
        self.nodes[body].stands_still = false;
        let mut second = Lane { pending: first.pending, end: lane.end - self.nodes[id].timer, ..Lane::default() };
        let status = self.run_lane(body, &mut second)?;
        lane.pending = second.pending;
        Ok(status)
    }

    pub(super) fn tell_of_pause(&mut self, id: usize) {
        // One that has not been ticked since it was last told is not told again.
        if self.nodes[id].running && !self.nodes[id].was_paused && matches!(self.spec(id), Spec::Action { .. }) {
            self.nodes[id].was_paused = true;
            self.world.pause(&self.action(id));
        }
        self.children(id).into_iter().for_each(|child| self.tell_of_pause(child));
    }

    pub(super) fn for_each(
        &mut self,
        id: usize,
        resumed: bool,
        key: Key,
        until_success: bool,
        lane: &mut Lane,
    ) -> Outcome {
        if !resumed {
            self.nodes[id].passes = self.nodes[id].kept_place.take().unwrap_or(0);
        }
        let mut goes_on = resumed;
        loop {
            if !std::mem::take(&mut goes_on) {
                let (task, index) = (self.sample.targets(self.nodes[id].name), self.nodes[id].passes as usize);
                let Some(target) = self.world.offer(&task, index) else { return Ok((!until_success).into()) };
                *self.key(id, key) = Some(target.into());
            }
            let status = self.node(self.nodes[id].children[0], lane)?;
            if status == Running || (status == Success) == until_success {
                return Ok(status);
            }
            self.nodes[id].passes += 1;
        }
    }

    pub(super) fn refresh(&mut self, id: usize, target: usize) {
        let target = self.find_in_tree(self.nodes[id].root, target).unwrap();
        (*self.last_used(target), self.nodes[target].tally) = (None, 0);
    }

    fn find_in_tree(&self, id: usize, name: usize) -> Option<usize> {
        if self.nodes[id].name == name {
            return Some(id);
        }
        let children = self.nodes[id].children.iter().filter(|&&child| self.nodes[child].root == self.nodes[id].root);
        children.into_iter().find_map(|&child| self.find_in_tree(child, name))
    }

    /// When a cooldown began to cool.
    pub(super) fn last_used(&mut self, id: usize) -> &mut Option<u64> {
        match self.modifiers(id).name {
            Some(name) => &mut self.named_cooldowns[name],
            None => &mut self.nodes[id].stamp,
        }
    }

    pub(super) fn start_cooling(&mut self, id: usize) {
        *self.last_used(id) = Some(self.clock + self.draw_extra(id));
    }

    /// What the node's range adds to its shortest time.
    pub(super) fn draw_extra(&mut self, id: usize) -> u64 {
        self.draw_within(self.sample.spread(self.nodes[id].name))
    }

    pub(super) fn draw_within(&mut self, spread: u64) -> u64 {
        if spread > 0 { self.stream.below(spread * super::MS + 1) } else { 0 }
    }
}
