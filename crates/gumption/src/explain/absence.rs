//! Why a node did not run: control is followed from the root towards it, as far as it went.

use alloc::{format, string::String};

use super::{
    memory::{How, Memory, Remark},
    words::{self, when},
};
use crate::{
    machine::{Locus, Weighing},
    tree::Kind,
};

impl Memory {
    pub(super) fn absence(&self, locus: Locus) -> String {
        let name = self.outline.name(locus.site);
        match (self.runs.get(&locus).and_then(|run| run.remark.as_ref()), self.suspended_at) {
            (Some((tick, Remark::Scored(score))), _) => {
                format!("{name} gave {}{}", words::score(*score, 0.0), when(*tick, self.tick))
            }
            (_, Some(site)) => format!("not {name}: {}", self.out_of_steps(site)),
            _ => format!("not {name}: {}", self.obstacle(locus).unwrap_or_else(|| self.unseen())),
        }
    }

    fn unseen(&self) -> String {
        format!("that was decided before tick {}", self.first_tick)
    }

    fn obstacle(&self, locus: Locus) -> Option<String> {
        for step in self.outline.path(locus.site).windows(2) {
            let (parent, child) = (Locus { site: step[0], ..locus }, step[1]);
            if !self.went_through(parent, child) {
                return self.turning(parent, child, locus.site);
            }
        }
        let ending = self.runs.get(&locus)?.ending.as_ref()?;
        Some(if ending.how == How::Aborted {
            self.ended(ending)
        } else {
            self.ended(ending) + ", and is not tried again"
        })
    }

    /// Whether the child's last run has a part in where its parent stands.
    fn went_through(&self, parent: Locus, child: u32) -> bool {
        let (Some(own), Some(run)) = (self.runs.get(&parent), self.child_run(parent, child)) else { return false };
        let is_behind = match self.outline.kind(parent.site) {
            Kind::Sequence | Kind::Selector if self.outline.is_shuffled(parent.site) => false,
            Kind::Sequence | Kind::Selector | Kind::Ensure | Kind::Finally => own.latest > Some(child),
            Kind::If => child == parent.site + 1,
            Kind::Parallel | Kind::Race => true,
            _ => false,
        };
        run.ending.as_ref().is_none_or(|end| end.how != How::Aborted && (run.round == own.round || is_behind))
    }

    /// Why a node did not go to the child under which the target is.
    fn turning(&self, parent: Locus, child: u32, target: u32) -> Option<String> {
        let (run, kind, now) = (self.runs.get(&parent)?, self.outline.kind(parent.site), self.tick);
        if let Some(ending) = run.ending.as_ref().filter(|ending| ending.how == How::Aborted) {
            return Some(self.ended(ending));
        }
        if kind == Kind::Utility {
            let Some((tick, Remark::Weighed(weighing))) = &run.remark else { return None };
            let subject = if child == target { "it".into() } else { self.outline.name(child) };
            return Some(format!("{subject} {}", self.loss(parent, child, weighing, *tick)?));
        }
        let is_chain = matches!(kind, Kind::Sequence | Kind::Selector) && !self.outline.is_shuffled(parent.site);
        let Some(latest) = run.latest.filter(|&latest| latest != child) else {
            return Some(match &run.ending {
                Some(ending) if kind == Kind::Every => {
                    format!(
                        "{} repeated its last answer{}",
                        self.outline.name(parent.site),
                        when(ending.fact.tick, now)
                    )
                }
                Some(ending) => self.ended(ending),
                None => format!("{} has put off its next pass until the next tick", self.outline.name(parent.site)),
            });
        };
        let other = Locus { site: latest, ..parent };
        match kind {
            _ if is_chain && latest > child => {
                run.began.map(|_| format!("{} has kept its place, which is past it", self.outline.name(parent.site)))
            }
            Kind::If if latest != parent.site + 1 && child != parent.site + 1 => self.way(parent, latest).listed(now),
            Kind::Switch | Kind::Random | Kind::Custom => self.way(parent, latest).listed(now),
            Kind::Sequence | Kind::Selector if !is_chain => self.way(parent, latest).listed(now),
            Kind::Parallel | Kind::Race => run.ending.as_ref().map(|ending| self.ended(ending)),
            _ if !self.is_open(other) => self.ending_of(parent, latest)?.cause().listed(now),
            _ if latest > child => self.way(parent, latest).listed(now),
            Kind::Selector => {
                let (leaf, mut grounds) = (self.leaf_under(other), words::Grounds::default());
                let path = self.outline.path(leaf);
                for step in path.windows(2).filter(|step| step[0] >= latest) {
                    grounds.append(&self.way(Locus { site: step[0], ..parent }, step[1]));
                }
                Some(format!("{} comes first, and is running{}", self.outline.name(leaf), grounds.because(now)))
            }
            _ => Some(format!("it comes after {}, which is still running", self.outline.name(self.leaf_under(other)))),
        }
    }

    /// The site at which a running node is.
    fn leaf_under(&self, top: Locus) -> u32 {
        let running = |&site: &u32| self.outline.children(site).find(|&site| self.is_open(Locus { site, ..top }));
        core::iter::successors(Some(top.site), running).last().unwrap_or(top.site)
    }

    /// How an option fared, without its name.
    fn loss(&self, utility: Locus, option: u32, weighing: &Weighing, tick: u64) -> Option<String> {
        let own = weighing.scores[self.outline.children(utility.site).position(|site| site == option)?];
        let chosen =
            weighing.chosen.and_then(|(index, best)| Some((self.outline.children(utility.site).nth(index)?, best)));
        let at = when(tick, self.tick);
        let loss = match chosen {
            _ if own == 0.0 => self.unavailable(utility, option, tick),
            None => return None,
            Some((winner, best)) => {
                let scores = format!("scored {} against {}", words::score(own, best), words::score(best, own));
                let winner = self.outline.name(winner);
                match weighing.held {
                    Some(held) if own > best + weighing.margin => {
                        let [held, hold] = [held, weighing.hold].map(words::span);
                        format!("{scores}{at}, but {winner} had been held for only {held} of {hold}")
                    }
                    Some(_) if own >= best => format!("{scores}{at}, within the margin of {}", weighing.margin),
                    _ if own == best => format!("{scores}{at}, and {winner} comes first"),
                    _ => format!("{scores} for {winner}{at}"),
                }
            }
        };
        let is_committed = self.is_open(utility) && self.runs[&utility].remarked_in != self.round;
        Some(match chosen.filter(|_| is_committed) {
            Some((winner, _)) => format!("{loss}, and nothing is scored while {} runs", self.outline.name(winner)),
            None => loss,
        })
    }

    /// Why an option counted as zero.
    fn unavailable(&self, utility: Locus, option: u32, tick: u64) -> String {
        let (round, at) = (self.runs[&utility].remarked_in, when(tick, self.tick));
        let run = self.child_run(utility, option).filter(|run| run.round == round);
        if let Some(ending) = run.and_then(|run| run.ending.as_ref()).filter(|ending| ending.how == How::Failed) {
            return format!("failed{at}{}", ending.cause().because(self.tick));
        }
        if self.outline.node(option).task().is_some() {
            return format!("had no target that scored above 0{at}");
        }
        let gave_zero = |&site: &u32| {
            let remark = self.runs.get(&Locus { site, ..utility }).and_then(|run| run.remark.as_ref());
            matches!(remark, Some((_, Remark::Scored(0.0))))
        };
        match self.outline.children(option).find(gave_zero) {
            Some(site) => format!("scored 0{at}, since {} gave 0", self.outline.name(site)),
            None => format!("scored 0{at}"),
        }
    }
}
