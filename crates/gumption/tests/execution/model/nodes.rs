//! The nodes that take more than a line or two.

use std::time::Duration;

use gumption::{
    Cue, Next,
    Status::{self, Failure, Running, Success},
};

use super::{End, Lane, MS, Model, Outcome, Reset, State};
use crate::{
    generate::{Amount, Argument, Compat, Consideration, Input, Key, Spec, Style},
    world::RECURSION_LIMIT,
};

impl Model<'_> {
    pub(super) fn act(&mut self, id: usize, resumed: bool, sleeps: bool, lane: &mut Lane) -> Outcome {
        self.commit(lane);
        let (due, slept) = self.nodes[id].nap.take().filter(|_| resumed).unwrap_or_default();
        let dt = slept + std::mem::take(&mut lane.pending);
        // A sleeper is woken to hear that its pause is over.
        let was_paused = std::mem::take(&mut self.nodes[id].was_paused) && resumed;
        if lane.end < due && !was_paused {
            self.nodes[id].nap = Some((due, dt));
            return Ok(Running);
        }
        let name = self.action(id);
        self.roll(id);
        self.world.note_pause(was_paused);
        let (status, reset) = self.world.act(&name, !resumed, Duration::from_nanos(dt));
        self.nodes[id].running = status == Running;
        if sleeps {
            self.nodes[id].nap =
                Some((lane.end.saturating_add(self.world.nap(&name).as_nanos().try_into().unwrap_or(u64::MAX)), 0));
        }
        if reset && !sleeps { Err(Reset) } else { Ok(status) }
    }

    pub(super) fn ensure(&mut self, id: usize, resumed: bool, lane: &mut Lane) -> Outcome {
        let (children, at) = (self.children(id), self.nodes[id].at);
        let provider = children.len() - 1;
        if !(resumed && at == provider) {
            let is_valid = match (resumed || self.e, provider) {
                (false, _) => Failure,
                (true, 0) => Success,
                (true, _) => self.child(id, 0, Style::Memory, lane)?,
            };
            if is_valid != Failure {
                return Ok(is_valid);
            }
            self.e = false;
        }
        Ok(if self.child(id, provider, Style::Memory, lane)? == Running { Running } else { self.e.into() })
    }

    pub(super) fn finally(&mut self, id: usize, resumed: bool, reports: bool, lane: &mut Lane) -> Outcome {
        if !resumed {
            if self.nodes[id].open {
                self.deliver(lane);
            }
            if reports {
                self.before_instant(self.ends(self.nodes[id].name), lane);
                self.world.test(&format!("open_{}", self.nodes[id].name));
            }
            self.nodes[id].open = true;
        }
        let status = self.node(self.nodes[id].children[0], lane)?;
        if status != Running {
            let is_skipped = lane.skipped && !reports;
            self.deliver_inside(id, lane);
            self.clean_up(id, Some(if is_skipped { End::Skipped } else { (status == Success).into() }), lane);
            lane.skipped = is_skipped;
        }
        Ok(status)
    }

    /// Ends a `finally` whose body has ended so, or else is aborted.
    pub(super) fn clean_up(&mut self, id: usize, body: Option<End>, lane: &mut Lane) {
        (self.nodes[id].open, self.nodes[id].body) = (false, body);
        let hooks = self.compat(id).hooks;
        let is_named = body.map_or(hooks[2], |end| end != End::Skipped && hooks[end as usize]);
        if hooks.contains(&true) && !is_named {
            return;
        }
        if let Spec::Finally { reports: true } = self.spec(id) {
            self.before_instant(body.into_iter().collect(), lane);
            self.world.test(&format!("close_{}", self.nodes[id].name));
        }
        assert!(self.node(self.nodes[id].children[1], lane).is_ok());
    }

    pub(super) fn custom(&mut self, id: usize, resumed: bool, style: Style, lane: &mut Lane) -> Outcome {
        let (name, count, at) = (format!("x{}", self.nodes[id].name), self.nodes[id].children.len(), self.nodes[id].at);
        let mut next = match (resumed, style) {
            (false, _) => self.world.ask(&name, Cue::Start, count),
            (true, Style::Memory) => Next::Child(at),
            (true, _) => self.world.ask(&name, Cue::Running(at), count),
        };
        while let Next::Child(index) = next {
            next = match self.child(id, index, Style::Reactive, lane)? {
                Running => return Ok(Running),
                Success => self.world.ask(&name, Cue::Succeeded(index), count),
                Failure => self.world.ask(&name, Cue::Failed(index), count),
            };
        }
        Ok((next == Next::Success).into())
    }

    /// A loop whose first pass is the node's own child, and whose others are fresh copies of it.
    pub(super) fn again(&mut self, id: usize, resumed: bool, argument: Argument, lane: &mut Lane) -> Outcome {
        let State { name, frames, depth, .. } = self.nodes[id];
        if !resumed {
            (self.nodes[id].at, self.nodes[id].passes, self.nodes[id].pass_began) = (0, 0, None);
        }
        for passes_now in 1.. {
            if self.nodes[id].pass_began.is_none() && self.nodes[id].passes > 0 {
                let depth = depth + u32::from(frames > 0);
                if depth > RECURSION_LIMIT {
                    return Ok(self.fault());
                }
                // A frame delivers what it owes before the next pass takes it over.
                if lane.owed.iter().any(|&owed| {
                    self.nodes[id].passes > 1 && self.holds(self.nodes[id].children[self.nodes[id].at], owed)
                }) {
                    self.deliver(lane);
                }
                let last_pass = self.nodes[id].children[self.nodes[id].at];
                let copy = self.start_frame(last_pass, argument, self.sample.children[name][0], [frames + 1, depth]);
                self.nodes[id].at = self.nodes[id].children.len();
                self.nodes[id].children.push(copy);
            }
            let (began, handed) = (*self.nodes[id].pass_began.get_or_insert(self.tick), lane.pending);
            match self.node(self.nodes[id].children[self.nodes[id].at], lane)? {
                Success => (self.nodes[id].pass_began, self.nodes[id].passes) = (None, self.nodes[id].passes + 1),
                status => return Ok(status),
            }
            if !(began < self.tick || (0 < lane.pending && lane.pending < handed)) || passes_now == 64 {
                break;
            }
        }
        Ok(self.take_all(lane))
    }

    pub(super) fn take_all(&mut self, lane: &mut Lane) -> Status {
        self.commit(lane);
        lane.pending = 0;
        Running
    }

    fn abort_now(&mut self, branches: &[usize], lane: &mut Lane) {
        branches.iter().for_each(|&branch| self.forget(branch, lane));
        self.deliver(lane);
    }

    pub(super) fn if_else(&mut self, id: usize, resumed: bool, style: Style, lane: &mut Lane) -> Outcome {
        let (children, was_at, handed) = (&self.children(id), self.nodes[id].at, lane.pending);
        let test = self.child(id, 0, style, lane)?;
        let branch = match test {
            Success if !lane.skipped => Some(1),
            Failure if children.len() == 3 => Some(2),
            _ => None,
        };
        if resumed && style == Style::Late && was_at > 0 {
            if branch == Some(was_at) { lane.pending = handed } else { self.abort_now(&[children[was_at]], lane) }
        }
        match branch {
            Some(branch) => self.child(id, branch, style, lane),
            None if test == Failure && self.compat(id).skips => {
                lane.skipped = true;
                Ok(Success)
            }
            None => Ok(test),
        }
    }

    pub(super) fn chain(
        &mut self,
        id: usize,
        resumed: bool,
        goes_on: Status,
        style: Style,
        shuffle: bool,
        lane: &mut Lane,
    ) -> Outcome {
        let children = &self.children(id);
        if !resumed {
            self.nodes[id].order = (0..children.len()).collect();
            for last in (1..children.len()).rev().filter(|_| shuffle) {
                self.nodes[id].order.swap(last, self.stream.below(last as u64 + 1) as usize);
            }
        }
        let (was_at, handed) = (self.nodes[id].at, lane.pending);
        let is_late = resumed && style == Style::Late;
        let mut status = goes_on;
        let goes_straight = resumed && style == Style::Memory;
        let first =
            if goes_straight { Some(was_at) } else { self.compat(id).keeps_place.then_some(self.nodes[id].place) };
        let first = first.or(self.nodes[id].kept_place.take().map(|place| place as usize));
        if !goes_straight {
            self.nodes[id].skipped_children = 0;
        }
        for index in
            self.nodes[id].order.clone().into_iter().skip_while(|&index| first.is_some_and(|first| index != first))
        {
            if is_late && index == was_at {
                lane.pending = handed;
            }
            status = self.child(id, index, style, lane)?;
            if std::mem::take(&mut lane.skipped) {
                self.nodes[id].skipped_children += 1;
                status = goes_on;
            }
            if status != goes_on {
                if is_late && index < was_at {
                    self.abort_now(&[children[was_at]], lane);
                }
                return Ok(status);
            }
            self.nodes[id].place = (index + 1) % children.len();
        }
        lane.skipped = !shuffle && self.nodes[id].skipped_children == children.len();
        Ok(if lane.skipped { Success } else { status })
    }

    pub(super) fn parallel(
        &mut self,
        id: usize,
        remembers: bool,
        successes: usize,
        failures: usize,
        lane: &mut Lane,
    ) -> Outcome {
        self.commit(lane);
        let children = &self.children(id);
        if !remembers {
            self.nodes[id].finished = vec![None; children.len()];
        }
        let Compat { waits_for_all, counts_skipped, .. } = self.compat(id);
        let counts_skipped = counts_skipped || matches!(self.spec(id), Spec::Parallel { success: None, .. });
        let (handed, mut skipped) = (lane.pending, 0);
        for (index, &child) in children.iter().enumerate() {
            if self.nodes[id].finished[index].is_some() {
                continue;
            }
            let mut own = Lane { pending: handed, end: lane.end, ..Lane::default() };
            let status = self.run_lane(child, &mut own)?;
            lane.pending = lane.pending.min(own.pending);
            self.nodes[id].finished[index] = (status != Running && !own.skipped).then_some(status == Success);
            skipped += usize::from(own.skipped);
            let count = |result| self.nodes[id].finished.iter().filter(|&&finished| finished == Some(result)).count();
            let has_enough = !waits_for_all && count(true) + if counts_skipped { skipped } else { 0 } >= successes;
            let (has_failed, is_skipped) = (count(false) >= failures, !has_enough && skipped == children.len());
            let is_over =
                if waits_for_all { count(true) + count(false) + skipped == children.len() } else { has_failed };
            if has_enough || is_over || is_skipped {
                self.abort_now(children, lane);
                lane.skipped = is_skipped;
                return Ok((has_enough || !has_failed).into());
            }
        }
        Ok(Running)
    }

    pub(super) fn utility(
        &mut self,
        id: usize,
        resumed: bool,
        style: Style,
        margin: f64,
        hold: u64,
        lane: &mut Lane,
    ) -> Outcome {
        let (options, at) = (&self.children(id), self.nodes[id].at);
        let is_committed =
            resumed && (style == Style::Memory || matches!(self.spec(options[at]), Spec::Option { commit: true, .. }));
        if is_committed {
            match self.node(options[at], lane)? {
                Failure => self.nodes[id].choice = None,
                status => return Ok(self.end_hold(id, status)),
            }
        }
        if resumed && !is_committed {
            self.draw_hold(id);
        }
        // Every option and target with its score. An option with no targets counts as having the target 0.
        let mut scores: Vec<((usize, u32), f64)> = Vec::new();
        for (index, &option) in options.iter().enumerate() {
            scores.extend(self.score(option).into_iter().map(|(target, score)| ((index, target), score)));
        }
        scores.retain(|&((index, _), score)| score > 0.0 && !(is_committed && index == at));
        loop {
            let Some(&(best, lead)) = scores.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)) else {
                self.nodes[id].choice = None;
                return Ok(Failure);
            };
            let choice = self.nodes[id].choice;
            let stays = |&(current, until): &((usize, u32), u64)| {
                scores.iter().any(|&(pair, own)| pair == current && !(self.clock >= until && lead > own + margin))
            };
            let picked = match (choice.filter(stays), self.modifiers(id).within) {
                (Some((current, _)), _) => current,
                (None, Some(within)) => self.draw_option(id, &scores, best.0, lead - within),
                (None, None) => best,
            };
            let same = choice.filter(|&(current, _)| current == picked);
            if same.is_none() && self.nodes[options[picked.0]].running {
                self.forget(options[picked.0], lane);
                lane.displaced = None;
            }
            let status = self.child(id, picked.0, Style::Reactive, lane)?;
            if status != Failure {
                self.nodes[id].choice = same.or_else(|| Some((picked, self.clock + self.hold(id, picked.0, hold))));
                return Ok(self.end_hold(id, status));
            }
            scores.retain(|&((index, _), _)| index != picked.0);
            self.nodes[id].choice.take_if(|((index, _), _)| *index == picked.0);
        }
    }

    /// Each option is drawn by its best target's score. The one that has just given way is left out, unless it leads.
    fn draw_option(&mut self, id: usize, scores: &[((usize, u32), f64)], leader: usize, least: f64) -> (usize, u32) {
        let best_of =
            |option: usize| scores.iter().rev().filter(|(pair, _)| pair.0 == option).max_by(|a, b| a.1.total_cmp(&b.1));
        let last = self.nodes[id].choice.map(|((option, _), _)| option).filter(|&last| last != leader);
        let weight =
            |option| best_of(option).filter(|best| best.1 >= least && last != Some(option)).map_or(0.0, |best| best.1);
        let weights: Vec<_> = (0..self.nodes[id].children.len()).map(weight).collect();
        best_of(self.draw_by_weight(&weights)).unwrap().0
    }

    fn hold(&mut self, id: usize, index: usize, usual: u64) -> u64 {
        let option = self.nodes[id].children[index];
        let (node, shortest) = self.modifiers(option).hold.map_or((id, usual), |own| (option, own));
        self.nodes[id].hold_to_draw = Some(node);
        shortest * MS
    }

    /// A hold's range is drawn when it first matters.
    fn draw_hold(&mut self, id: usize) {
        let extra = self.nodes[id].hold_to_draw.take().map_or(0, |node| self.draw_extra(node));
        self.nodes[id].choice.iter_mut().for_each(|(_, until)| *until += extra);
    }

    fn end_hold(&mut self, id: usize, status: Status) -> Status {
        let option = self.nodes[id].children[self.nodes[id].at];
        if status == Success {
            self.draw_hold(id);
        }
        if status == Success && matches!(self.spec(option), Spec::Option { keep: false, .. }) {
            self.nodes[id].choice.iter_mut().for_each(|(_, until)| *until = 0);
        }
        status
    }

    fn score(&mut self, option: usize) -> Vec<(u32, f64)> {
        let &Spec::Option { weight, compensate, ref considerations, has_targets, .. } = self.spec(option) else {
            unreachable!()
        };
        let boost = if compensate { 1.0 - 1.0 / considerations.len() as f64 } else { 0.0 };
        let mut scores = Vec::new();
        while let Some(target) = if has_targets {
            self.world.offer(&self.sample.targets(self.nodes[option].name), scores.len())
        } else {
            scores.is_empty().then_some(0)
        } {
            let score = considerations.iter().enumerate().fold(weight, |score, (index, consideration)| {
                let s = self.consider(option, index, consideration, target).unwrap_or(0.0);
                score * (s + s * (1.0 - s) * boost)
            });
            scores.push((target, score));
        }
        scores
    }

    /// `None` after a fault.
    fn consider(&mut self, option: usize, index: usize, consideration: &Consideration, target: u32) -> Option<f64> {
        let input = match consideration.input {
            Input::Scorer => self.world.score(&format!("s{}_{index}", self.nodes[option].name)),
            Input::Key(Key::D) => Duration::from_millis(self.read(option, Key::D)? as u64).as_secs_f64(),
            Input::Key(key) => self.read(option, key)? as f64,
            Input::Half(key) => self.read(option, key)? as f64 / 2.0,
            Input::IsOne(key) => (self.read(option, key)? == 1).into(),
            Input::Target => target.into(),
        };
        let scaled = consideration.range.map_or(input, |[from, to]| ((input - from) / (to - from)).clamp(0.0, 1.0));
        self.has_fault |= scaled > 1.0;
        (scaled <= 1.0).then(|| consideration.curve.1.at(scaled))
    }

    pub(super) fn repeat(
        &mut self,
        id: usize,
        resumed: bool,
        count: Option<Amount>,
        until: Option<bool>,
        last_result: bool,
        lane: &mut Lane,
    ) -> Outcome {
        if !resumed {
            (self.nodes[id].passes, self.nodes[id].pass_began) = (self.nodes[id].kept_place.take().unwrap_or(0), None);
            if count.is_some_and(|count| self.count(id, count) <= self.nodes[id].passes) {
                // It ends as if its last pass had not had the result that it waits for.
                return Ok(until.is_none_or(|until| last_result && !until).into());
            }
        }
        for passes_now in 1.. {
            let (began, handed) = (*self.nodes[id].pass_began.get_or_insert(self.tick), lane.pending);
            let status = self.node(self.nodes[id].children[0], lane)?;
            if status == Running {
                break;
            }
            let Compat { hurries, yields, is_eager, .. } = self.compat(id);
            let yields = yields && count.is_none();
            lane.skipped &= !self.modifiers(id).resumes;
            if lane.skipped && !yields {
                return Ok(Success);
            }
            self.nodes[id].pass_began = None;
            self.nodes[id].passes += 1;
            let is_met = !std::mem::take(&mut lane.skipped) && until == Some(status == Success);
            if is_met || count.is_some_and(|count| self.count(id, count) <= self.nodes[id].passes) {
                return Ok(if last_result { status } else { (is_met || until.is_none()).into() });
            }
            let made_progress = began < self.tick || (0 < lane.pending && lane.pending < handed);
            if count.is_none() && !is_eager && (yields || !(made_progress || hurries) || passes_now == 64) {
                return Ok(self.take_all(lane));
            }
        }
        Ok(Running)
    }

    pub(super) fn timeout(
        &mut self,
        id: usize,
        resumed: bool,
        limit: Amount,
        tick_end: bool,
        lane: &mut Lane,
    ) -> Outcome {
        let children = &self.children(id);
        if !resumed {
            let Some(limit) = self.time(id, limit) else { return Ok(Failure) };
            let limit = limit + self.draw_extra(id);
            self.nodes[id].timer = if tick_end { lane.end + limit } else { limit };
        }
        let timer = self.nodes[id].timer;
        let beyond = if tick_end { 0 } else { lane.pending.saturating_sub(timer) };
        (lane.pending, lane.end) = (lane.pending - beyond, lane.end - beyond);
        let handed = lane.pending;
        let status = self.node(children[0], lane)?;
        if !tick_end {
            self.nodes[id].timer -= handed - lane.pending;
        }
        (lane.pending, lane.end) = (lane.pending + beyond, lane.end + beyond);

        let is_over = if tick_end { lane.end > timer } else { self.nodes[id].timer == 0 };
        if is_over && status == Running {
            self.abort_now(children, lane);
        }
        Ok(if is_over && (status == Running || (tick_end && !lane.skipped)) { Failure } else { status })
    }
}
