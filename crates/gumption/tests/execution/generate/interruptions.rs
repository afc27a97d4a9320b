//! Grows states, interruptions, signals and claims.

use super::{After, Amount, Hook, Key, Modifiers, Place, Sample, Signal, Soil, Spec, Stream, Style, TIMES, key, time};

impl Sample {
    /// The lines and the states of a `states` node, in any order.
    pub(super) fn grow_chart(&mut self, id: usize, stream: &mut Stream, soil: Soil) {
        let states: Vec<_> = (0..1 + stream.below(3)).map(|_| self.add(state(stream))).collect();
        self.children[id] = states.clone();
        states.iter().for_each(|&state| self.grow_state(state, &states, stream, soil));
        for _ in 0..stream.below(3) {
            let line = self.grow_line(&states, stream, soil);
            self.insert_anywhere(id, line, stream);
        }
    }

    fn grow_state(&mut self, id: usize, states: &[usize], stream: &mut Stream, soil: Soil) {
        let mut parts: Vec<_> = (0..stream.below(4)).map(|_| self.grow_line(states, stream, soil)).collect();
        let reports = matches!(self.specs[id], Spec::State { reports: true, .. });
        for hook in [Hook::Enter, Hook::Exit, Hook::Leave] {
            if stream.one_in(3) || (reports && hook != Hook::Leave) {
                let soil = Soil { depth: soil.depth + 2, leaves_may_run: hook == Hook::Leave, ..soil };
                let (part, child) = (self.add(Spec::Hook { hook, state: id }), self.grow(stream, soil));
                self.children[part].push(child);
                parts.push(part);
            }
        }
        parts.extend((!stream.one_in(8)).then(|| self.grow(stream, soil)));
        parts.into_iter().for_each(|part| self.insert_anywhere(id, part, stream));
    }

    fn grow_line(&mut self, states: &[usize], stream: &mut Stream, soil: Soil) -> usize {
        let (time, result) = (After::Time(stream.pick(&TIMES)), After::Result(stream.one_in(2)));
        let after = stream.pick(&[None, None, Some(time), Some(result), Some(result)]);
        let id = self.add(Spec::Line { target: stream.pick(states), after, is_urgent: stream.one_in(4) });
        self.modifiers[id].spread = stream.pick(&[0, 0, 200]);
        if stream.one_in(3) != after.is_none() || stream.one_in(4) {
            let guard = self.grow(stream, Soil { depth: soil.depth + 2, leaves_may_run: false, ..soil });
            self.children[id].push(guard);
        }
        id
    }

    fn insert_anywhere(&mut self, parent: usize, child: usize, stream: &mut Stream) {
        let at = stream.below(self.children[parent].len() as u64 + 1);
        self.children[parent].insert(at as usize, child);
    }

    /// Adds or removes a state or a line, or takes a part from a state.
    pub(super) fn edit_chart(&mut self, id: usize, stream: &mut Stream) {
        let (mut states, soil) = (self.states_of(id), Soil { depth: 2, ..Soil::TOP });
        let (chosen, owner) = (stream.pick(&states), stream.pick(&[&states[..], &[id]].concat()));
        match stream.below(4) {
            0 if states.len() > 1 => {
                self.children[id].retain(|&child| child != chosen);
                for parent in states.into_iter().chain([id]) {
                    let leads_there =
                        |part: usize| matches!(self.specs[part], Spec::Line { target, .. } if target == chosen);
                    self.children[parent].retain(|&part| !leads_there(part));
                }
            }
            1 => {
                let specs = &self.specs;
                let stays = |&part: &usize| matches!(specs[part], Spec::Hook { hook: Hook::Enter | Hook::Exit, .. });
                self.children[chosen].retain(|part| stays(part) || stream.one_in(2));
            }
            2 => {
                let line = self.grow_line(&states, stream, soil);
                self.insert_anywhere(owner, line, stream);
            }
            _ => {
                let added = self.add(state(stream));
                states.push(added);
                self.grow_state(added, &states, stream, soil);
                self.insert_anywhere(id, added, stream);
            }
        }
    }

    pub(crate) fn states_of(&self, id: usize) -> Vec<usize> {
        self.children[id].iter().copied().filter(|&child| matches!(self.specs[child], Spec::State { .. })).collect()
    }

    /// The cooldown or the limit that a `refresh` names, if its tree has any.
    pub(crate) fn refreshed(&self, id: usize) -> Option<usize> {
        let called = (0..self.specs.len()).filter(|&id| self.specs[id].argument().is_some());
        let mut trees = called.map(|id| self.children[id][0]).chain([0]).map(|root| self.nodes_of_tree(root));
        let mut nodes = trees.find(|nodes| nodes.contains(&id))?;
        nodes.retain(|&node| matches!(self.specs[node], Spec::Cooldown { .. } | Spec::Limit(_)));
        nodes.get(id % nodes.len().max(1)).copied()
    }

    fn nodes_of_tree(&self, root: usize) -> Vec<usize> {
        let children = if self.specs[root].argument().is_some() { &[] } else { &self.children[root][..] };
        children.iter().flat_map(|&child| self.nodes_of_tree(child)).chain([root]).collect()
    }
}

fn state(stream: &mut Stream) -> Spec {
    Spec::State { is_sealed: stream.one_in(5), reports: stream.one_in(2) }
}

pub(super) fn leaf(stream: &mut Stream, soil: Soil) -> Spec {
    let signal = stream.pick(&[Signal::Hit, Signal::Hit, Signal::Call]);
    let (within, into) =
        (stream.one_in(3).then(|| stream.pick(&TIMES)), stream.one_in(2).then(|| soil.variable(stream)));
    match stream.below(if soil.leaves_may_run { 9 } else { 5 }) {
        0 | 1 => Spec::Receive { signal, into, within, waits: false },
        2 | 3 => Spec::Send { signal, value: (signal == Signal::Hit || stream.one_in(2)).then(|| key(stream)) },
        4 => Spec::Refresh,
        5..8 => Spec::Receive { signal, into, within, waits: true },
        _ => Spec::Await(key(stream), stream.below(3) as i64),
    }
}

/// A node with children, and how many. A `states` node grows its own.
pub(super) fn parent(stream: &mut Stream, soil: Soil) -> (Spec, usize) {
    match stream.below(16) {
        0..3 => (Spec::States, 0),
        3..7 => (Spec::Uninterrupted, 1),
        7..10 => (Spec::Pause, 2),
        10 => (Spec::For { key: soil.variable(stream), until_success: stream.one_in(2) }, 1),
        11 | 12 => (Spec::Claim(stream.pick(&[Place::Post, Place::Post, Place::Attack, Place::Cover(Key::K)])), 1),
        13 => (Spec::Cooldown { length: time(stream), after_any: stream.one_in(2) }, 1),
        14 => (Spec::Claim(Place::Cover(key(stream))), 1),
        _ => (Spec::Chain { sequence: true, style: Style::Memory, shuffle: false }, 3),
    }
}

pub(super) fn modifiers(spec: &Spec, stream: &mut Stream) -> Modifiers {
    let (usual, either) = (Modifiers { spread: stream.pick(&[0, 0, 200]), ..Modifiers::default() }, stream.one_in(2));
    match *spec {
        Spec::Chain { sequence: true, style: Style::Memory, shuffle: false }
        | Spec::Repeat { count: Some(Amount::Fixed(1..) | Amount::Key(_)), .. }
        | Spec::For { .. }
        | Spec::States => Modifiers { resumes: either, ..usual },
        Spec::Random { style: Style::Memory, ref weights } => {
            Modifiers { avoids: stream.below(weights.iter().filter(|&&weight| weight > 0).count() as u64), ..usual }
        }
        Spec::Utility { .. } => Modifiers { within: either.then(|| stream.pick(&[0.1, 0.25, 1.0])), ..usual },
        Spec::Option { .. } => Modifiers { hold: either.then(|| stream.pick(&TIMES)), ..usual },
        Spec::Cooldown { .. } => Modifiers { name: either.then(|| stream.below(3) as usize), ..usual },
        Spec::Condition | Spec::Action { sleeps: false } => Modifiers { draws: stream.one_in(5), ..usual },
        _ => usual,
    }
}
