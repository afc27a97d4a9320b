//! Puts together the answer to "why?", for the whole agent or for one node.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use gumption_nodes::{
    Kind,
    api::{End, Remark},
};
use gumption_script::diagnostic::NodeId;

use super::{
    explanation::Explanation,
    memory::{Ending, Memory},
    words,
};
use crate::state::FrameSite;

/// The running leaves, or the places of one node, that an answer tells of.
const MOST_PLACES: usize = 6;

const ROOT: FrameSite = FrameSite { frame: 0, site: 0 };

impl Memory {
    pub(super) fn why(&self) -> Explanation {
        let mut answer = Explanation::default();
        self.news.iter().for_each(|(site, fact)| self.say(&mut answer, *site, fact.stated(self.tick)));
        if let Some(site) = self.suspended_at {
            self.say(&mut answer, site, format!("nothing is decided yet: {}", self.out_of_steps(site)));
            return answer;
        }
        let mut told = BTreeSet::new();
        for &leaf in self.leaves.iter().take(MOST_PLACES) {
            let above = self.outline.path(leaf.site).into_iter().map(|site| FrameSite { site, ..leaf });
            for at in above.filter(|&at| at == leaf || self.outline.kind(at.site) == Kind::State) {
                if told.insert(at) {
                    self.doing(&mut answer, at);
                }
            }
            self.passed_over(&mut answer, leaf);
            for planner in self.outline.path(leaf.site).into_iter().map(|site| FrameSite { site, ..leaf }) {
                let lines = Some(self.about_plan(planner)).filter(|lines| !lines.is_empty() && told.insert(planner));
                lines.into_iter().flatten().for_each(|(site, line)| self.say(&mut answer, site, line));
            }
        }
        if self.leaves.len() > MOST_PLACES {
            self.say(&mut answer, 0, format!("doing {} more things", self.leaves.len() - MOST_PLACES));
        }
        if let Some(ending) = self.ended_now(ROOT).filter(|ending| ending.end.is_some()) {
            let verb = if ending.end == Some(End::Failure) { "failed" } else { "succeeded" };
            self.say(&mut answer, 0, format!("the tree {verb}{}", ending.cause().because(self.tick)));
        }
        answer
    }

    pub(super) fn why_node(&self, node: NodeId) -> Explanation {
        let mut answer = Explanation::default();
        let sites: Vec<_> = self.outline.sites_of(node).collect();
        let places = self.runs.keys().copied().filter(|at| sites.binary_search(&at.site).is_ok());
        let mut is_explained = false;
        for at in places.filter(|&at| self.is_open(at) || self.ended_now(at).is_some()).take(MOST_PLACES) {
            match self.ended_now(at) {
                Some(ending) => self.say(&mut answer, at.site, self.ended(ending)),
                None => self.doing(&mut answer, at),
            }
            self.about_plan(at).into_iter().for_each(|(site, line)| self.say(&mut answer, site, line));
            is_explained |= self.ended_now(at).is_none_or(|ending| ending.end.is_some());
        }
        // Of a tree that calls itself, the entry's own copy speaks for the rest.
        let own = sites.iter().filter(|site| !is_explained && self.outline.branch(0).contains(site));
        for &site in own.take(MOST_PLACES) {
            self.say(&mut answer, site, self.absence(FrameSite { frame: 0, site }));
        }
        if sites.is_empty() && node.index() < self.outline.tree.data().nodes.len() {
            answer.add(
                node,
                format!("not {}: nothing in the entry tree runs it", words::name(self.outline.tree.node(node))),
            );
        }
        answer
    }

    fn say(&self, answer: &mut Explanation, site: u32, line: String) {
        answer.add(self.outline.node(site).id(), line);
    }

    fn ended_now(&self, at: FrameSite) -> Option<&Ending> {
        let run = self.runs.get(&at)?;
        run.ending.as_ref().filter(|ending| run.round == self.round || ending.fact.tick == self.tick)
    }

    pub(super) fn ended(&self, ending: &Ending) -> String {
        let because = ending.grounds.as_ref().map(|grounds| grounds.because(self.tick));
        ending.fact.stated(self.tick) + &because.unwrap_or_default()
    }

    pub(super) fn out_of_steps(&self, site: u32) -> String {
        format!("the tick ran out of steps at {}", self.outline.name(site))
    }

    fn doing(&self, answer: &mut Explanation, at: FrameSite) {
        let (name, run) = (self.outline.name(at.site), self.runs.get(&at));
        if self.outline.kind(at.site) == Kind::State {
            let why = match run.map(|run| (&run.entry, run.began)) {
                Some((Some(grounds), _)) => grounds.because(self.tick),
                Some((None, Some(_))) => ", where it started".into(),
                _ => format!(" since before tick {}", self.first_tick),
            };
            self.say(answer, at.site, format!("in {name}{why}"));
            if let Some((line, grounds)) = self.way_out(at) {
                let (by, why) = (self.outline.name(*line), grounds.because(self.tick));
                self.say(answer, *line, format!("leaving {name} by {by}{why}"));
            }
            return;
        }
        if let Some(tick) = run.and_then(|run| run.paused_at) {
            return self.say(answer, at.site, format!("{name} was paused{}", words::when(tick, self.tick)));
        }
        if self.leaves.contains(&at) && matches!(self.outline.kind(at.site), Kind::Plan | Kind::Achieve) {
            return self.say(answer, at.site, format!("{name} is still looking for a plan"));
        }
        let grounds = self.way_to(at).because(self.tick);
        let path = self.outline.path(at.site);
        let line = match self.suspended_at {
            Some(site) => format!("{name} has not ended, and {}", self.out_of_steps(site)),
            None if path
                .iter()
                .any(|&site| matches!(self.outline.kind(site), Kind::State | Kind::Plan | Kind::Achieve)) =>
            {
                format!("doing {name}{grounds}")
            }
            None if grounds.is_empty() && self.runs.get(&at).is_some_and(|run| run.began.is_some()) => {
                format!("doing {name}, which nothing comes before")
            }
            None => format!("doing {name}{grounds}"),
        };
        self.say(answer, at.site, line);
        if self.leaves.contains(&at) && matches!(self.outline.kind(at.site), Kind::Repeat | Kind::Run) {
            self.say(answer, at.site, format!("{name} has put off its next pass until the next tick"));
        }
        if self.leaves.contains(&at) && self.outline.kind(at.site) == Kind::Uninterrupted {
            self.say(answer, at.site, format!("{name} waits, so that the guards above it get their turn"));
        } else if path.iter().any(|&site| site != at.site && self.outline.kind(site) == Kind::Uninterrupted) {
            self.say(answer, at.site, format!("{name} is uninterrupted"));
        }
        match self.runs.get(&at).and_then(|run| run.began) {
            Some(tick) if tick == self.tick => {}
            Some(tick) => self.say(answer, at.site, format!("{name} started at tick {tick}")),
            None => self.say(answer, at.site, format!("{name} started before tick {}", self.first_tick)),
        }
    }

    /// For each choice above a leaf, the option that came nearest, unless none was available.
    fn passed_over(&self, answer: &mut Explanation, leaf: FrameSite) {
        for utility in self.outline.path(leaf.site).into_iter().map(|site| FrameSite { site, ..leaf }) {
            let Some((_, Remark::Weighed(scores, _))) = self.runs.get(&utility).and_then(|run| run.remark.as_ref())
            else {
                continue;
            };
            let options = self.outline.children(utility.site).zip(scores);
            let rivals = options.filter(|&(site, &score)| score > 0.0 && !self.is_open(FrameSite { site, ..leaf }));
            if let Some((site, _)) = rivals.reduce(|best, next| if next.1 > best.1 { next } else { best }) {
                self.say(answer, site, self.absence(FrameSite { site, ..leaf }));
            }
        }
    }
}
