//! The `states` node.

use std::collections::BTreeMap;

use gumption::Status::{Running, Success};

use super::{Lane, MS, Model, Outcome};
use crate::generate::{After, Hook, Spec, Stream};

const MOST_CHANGES: u32 = 64;

struct Line {
    node: usize,
    /// A time is as it was drawn, in nanoseconds.
    after: Option<After>,
    is_urgent: bool,
    /// It is directly under `states`, and leads to the present state.
    stays: bool,
}

impl Model<'_> {
    /// The names of the states that it is in, in document order.
    pub(crate) fn open_states(&self, id: usize) -> Vec<String> {
        let is_open = self.nodes[id].open && matches!(self.spec(id), Spec::State { .. });
        let own = is_open.then(|| format!("s{}", self.nodes[id].name));
        own.into_iter().chain(self.nodes[id].children.iter().flat_map(|&child| self.open_states(child))).collect()
    }

    pub(super) fn states(&mut self, id: usize, resumed: bool, lane: &mut Lane) -> Outcome {
        self.commit(lane);
        if !resumed {
            let first = self.part(id, |spec| matches!(spec, Spec::State { .. })).unwrap();
            let first = self.nodes[id].kept_place.take().map_or(first, |state| state as usize);
            self.enter(id, first);
        } else if self.nodes[self.nodes[id].at].open {
            self.nodes[id].timer += lane.pending;
        } else {
            // The state alone was reset.
            self.enter(id, self.nodes[id].at);
        }

        let mut changes = 0;
        if let Some(line) = self.line_that_applies(id, None) {
            self.take_line(id, line, lane);
            changes += 1;
        }
        // For each branch that has started in this visit, the pending time at its start.
        let mut started = BTreeMap::new();
        loop {
            let state = self.nodes[id].at;
            if let Some((target, is_urgent)) = self.nodes[id].bound_for {
                if let Some(leave) = self.hook(state, Hook::Leave).filter(|_| !is_urgent)
                    && self.run_lane(leave, lane)? == Running
                {
                    return Ok(Running);
                }
                self.exit(state);
                self.enter(id, target);
                continue;
            }
            let Some(branch) = self.part(state, |spec| !matches!(spec, Spec::Line { .. } | Spec::Hook { .. })) else {
                return Ok(self.take_all(lane));
            };
            // A branch that was reset alone keeps its place, so to the node it goes on.
            if !std::mem::take(&mut self.nodes[id].is_in_branch) {
                let before = started.insert(state, lane.pending);
                if changes >= MOST_CHANGES || before.is_some_and(|before| lane.pending == before || lane.pending == 0) {
                    return Ok(self.take_all(lane));
                }
            }
            let status = self.run_lane(branch, lane)?;
            if status == Running {
                self.nodes[id].is_in_branch = true;
                return Ok(Running);
            }
            match self.line_that_applies(id, Some(status == Success)) {
                Some(line) => {
                    self.take_line(id, line, lane);
                    changes += 1;
                }
                None => {
                    self.exit(state);
                    return Ok(status);
                }
            }
        }
    }

    fn part(&self, id: usize, is_it: impl Fn(&Spec) -> bool) -> Option<usize> {
        self.nodes[id].children.iter().copied().find(|&child| is_it(self.spec(child)))
    }

    /// What is under one of a state's hooks.
    fn hook(&self, state: usize, which: Hook) -> Option<usize> {
        let hook = self.part(state, |spec| matches!(spec, Spec::Hook { hook, .. } if *hook == which))?;
        Some(self.nodes[hook].children[0])
    }

    fn enter(&mut self, id: usize, state: usize) {
        let has_range = |line: &usize| {
            matches!(self.spec(*line), Spec::Line { after: Some(After::Time(_)), .. })
                && self.modifiers(*line).spread > 0
        };
        let mut parts = self.nodes[id].children.iter().flat_map(|&child| [vec![child], self.children(child)].concat());
        let luck = if parts.any(|part| has_range(&part)) { self.stream.next() } else { 0 };
        let node = &mut self.nodes[id];
        (node.at, node.timer, node.bound_for, node.luck) = (state, 0, None, luck);
        node.is_in_branch = false;
        (self.nodes[state].open, self.nodes[state].running) = (true, true);
        self.run_hook(state, Hook::Enter, "open");
    }

    pub(super) fn exit(&mut self, state: usize) {
        (self.nodes[state].open, self.nodes[state].running) = (false, false);
        self.run_hook(state, Hook::Exit, "close");
    }

    fn run_hook(&mut self, state: usize, hook: Hook, report: &str) {
        if let Spec::State { reports: true, .. } = self.spec(state) {
            self.world.test(&format!("{report}_s{}", self.nodes[state].name));
        }
        self.hook(state, hook).into_iter().for_each(|child| _ = self.ask(child));
    }

    /// Runs conditions and instants, which displace nothing.
    fn ask(&mut self, id: usize) -> bool {
        matches!(self.node(id, &mut Lane::default()), Ok(Success))
    }

    /// The present state's lines, in written order.
    fn lines(&self, id: usize) -> Vec<Line> {
        let state = self.nodes[id].at;
        let mut parts = Vec::new();
        for (index, child) in self.children(id).into_iter().enumerate() {
            if child == state {
                parts.extend(self.children(state).into_iter().enumerate().map(|(index, part)| (part, index, false)));
            } else if matches!(self.spec(state), Spec::State { is_sealed: false, .. }) {
                parts.push((child, index, true));
            }
        }
        let line = |(node, index, is_common): (usize, usize, bool)| {
            let Spec::Line { target, mut after, is_urgent } = *self.spec(node) else { return None };
            if let Some(After::Time(time)) = &mut after {
                let mut own = Stream(self.nodes[id].luck ^ (2 * index as u64 + u64::from(is_common)));
                *time = *time * MS + own.below(self.modifiers(node).spread * MS + 1);
            }
            let stays = is_common && target == self.nodes[state].name;
            (!stays || after.is_none()).then_some(Line { node, after, is_urgent, stays })
        };
        parts.into_iter().filter_map(line).collect()
    }

    /// Asks the lines for the result of the branch, or with none those of the tick's start.
    fn line_that_applies(&mut self, id: usize, result: Option<bool>) -> Option<usize> {
        let only_urgent = result.is_none() && (self.nodes[id].bound_for.is_some() || self.is_held(self.nodes[id].at));
        for Line { node, after, is_urgent, stays } in self.lines(id) {
            let is_due = match after {
                None => result.is_none(),
                Some(After::Time(time)) => result.is_none() && self.nodes[id].timer >= time,
                Some(After::Result(awaited)) => result == Some(awaited),
            };
            if is_due && (is_urgent || !only_urgent) && self.children(node).first().is_none_or(|&guard| self.ask(guard))
            {
                return (!stays).then_some(node);
            }
        }
        None
    }

    /// The time until the next line's is reached.
    pub(super) fn soonest_line(&self, id: usize) -> u64 {
        let lines = self.lines(id).into_iter().filter(|line| line.is_urgent || self.nodes[id].bound_for.is_none());
        let times = lines.filter_map(|line| if let Some(After::Time(time)) = line.after { Some(time) } else { None });
        times
            .filter(|&time| time > self.nodes[id].timer)
            .map(|time| time - self.nodes[id].timer)
            .min()
            .unwrap_or(u64::MAX)
    }

    fn take_line(&mut self, id: usize, line: usize, lane: &mut Lane) {
        let Spec::Line { target, is_urgent, .. } = *self.spec(line) else { unreachable!() };
        let must_yield = self.must_yield;
        self.forget_children(self.nodes[id].at, lane);
        self.deliver(lane);
        if is_urgent {
            self.must_yield = must_yield;
        }
        let target = self.children(id).into_iter().find(|&state| self.nodes[state].name == target).unwrap();
        self.nodes[id].bound_for = Some((target, is_urgent));
    }
}
