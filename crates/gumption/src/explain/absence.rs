//! Why a node did not run: control is followed from the root towards it, as far as it went.

use alloc::{format, string::String};

use gumption_nodes::{
    Kind,
    api::{Order, Reason, Remark, Why, score_in_words},
};

use super::{
    memory::Memory,
    words::{Grounds, when},
};
use crate::state::FrameSite;

impl Memory {
    pub(super) fn absence(&self, at: FrameSite) -> String {
        let name = self.outline.name(at.site);
        match (self.runs.get(&at).and_then(|run| run.remark.as_ref()), self.suspended_at) {
            (Some((tick, Remark::Scored(score))), _) => {
                format!("{name} gave {}{}", score_in_words(*score, 0.0), when(*tick, self.tick))
            }
            (_, Some(site)) => format!("not {name}: {}", self.out_of_steps(site)),
            _ => format!("not {name}: {}", self.obstacle(at).unwrap_or_else(|| self.unseen())),
        }
    }

    fn unseen(&self) -> String {
        format!("that was decided before tick {}", self.first_tick)
    }

    fn obstacle(&self, at: FrameSite) -> Option<String> {
        for step in self.outline.path(at.site).windows(2) {
            let (parent, child) = (FrameSite { site: step[0], ..at }, step[1]);
            if let Some(reason) = self.not_in_plan(parent, at.site) {
                return Some(reason);
            }
            if self.outline.is_planned(parent.site) || self.plan_of(parent).is_some() {
                continue;
            }
            if let Some(held) = self.held_instead(parent, child) {
                return Some(format!("{} is uninterrupted", self.outline.name(held)));
            }
            if !self.went_through(parent, child) {
                return self.turning(parent, child, at.site);
            }
        }
        let ending = self.runs.get(&at)?.ending.as_ref()?;
        Some(if ending.end.is_none() { self.ended(ending) } else { self.ended(ending) + ", and is not tried again" })
    }

    /// Whether the child's last run has a part in where its parent stands.
    fn went_through(&self, parent: FrameSite, child: u32) -> bool {
        let (Some(own), Some(run)) = (self.runs.get(&parent), self.child_run(parent, child)) else { return false };
        let is_behind = match self.outline.rule(parent.site).order() {
            Order::Stages | Order::InTurn | Order::Ranked => own.latest > Some(child),
            Order::TestFirst => child == parent.site + 1,
            Order::Together => true,
            Order::Picked => false,
        };
        run.ending.as_ref().is_none_or(|end| end.end.is_some() && (run.round == own.round || is_behind))
    }

    /// Why a node did not go to the child under which the target is.
    fn turning(&self, parent: FrameSite, child: u32, target: u32) -> Option<String> {
        let (run, now) = (self.runs.get(&parent)?, self.tick);
        if let Some(ending) = run.ending.as_ref().filter(|ending| ending.end.is_none()) {
            return Some(self.ended(ending));
        }
        match self.ask(parent, Why::PassedOver(self.outline.index(child)), target) {
            Reason::Own(reason) => return Some(reason),
            Reason::Nothing => return None,
            _ => {}
        }
        let Some(latest) = run.latest.filter(|&latest| latest != child) else {
            return Some(match &run.ending {
                Some(ending) => self.ended(ending),
                None => format!("{} has put off its next pass until the next tick", self.outline.name(parent.site)),
            });
        };
        let other = FrameSite { site: latest, ..parent };
        match self.outline.rule(parent.site).order() {
            Order::InTurn | Order::Ranked if latest > child => {
                run.began.map(|_| format!("{} has kept its place, which is past it", self.outline.name(parent.site)))
            }
            Order::TestFirst if latest != parent.site + 1 && child != parent.site + 1 => {
                self.way(parent, latest).listed(now)
            }
            Order::Picked => self.way(parent, latest).listed(now),
            Order::Together => run.ending.as_ref().map(|ending| self.ended(ending)),
            _ if !self.is_open(other) => self.ending_of(parent, latest)?.cause().listed(now),
            _ if latest > child => self.way(parent, latest).listed(now),
            Order::Ranked => {
                let (leaf, mut grounds) = (self.leaf_under(other), Grounds::default());
                let path = self.outline.path(leaf);
                for step in path.windows(2).filter(|step| step[0] >= latest) {
                    grounds.append(&self.way(FrameSite { site: step[0], ..parent }, step[1]));
                }
                Some(format!("{} comes first, and is running{}", self.outline.name(leaf), grounds.because(now)))
            }
            _ => Some(format!("it comes after {}, which is still running", self.outline.name(self.leaf_under(other)))),
        }
    }

    /// The leaf that keeps a node from trying a child that it otherwise might.
    fn held_instead(&self, parent: FrameSite, child: u32) -> Option<u32> {
        let latest = self.runs.get(&parent)?.latest.filter(|&latest| latest != child && self.is_open(parent))?;
        let (node, was_tried) =
            (self.outline.node(parent.site), self.child_run(parent, child).is_some_and(|run| run.round == self.round));
        let might = match node.kind() {
            _ if was_tried || node.has_flag("memory") => false,
            Kind::State => self.outline.kind(child) == Kind::To,
            Kind::States | Kind::Switch | Kind::Utility => true,
            Kind::Selector => child < latest,
            _ => child < latest && node.has_flag("reactive"),
        };
        let leaf = self.leaf_under(FrameSite { site: latest, ..parent });
        let is_holder = |site: u32| (latest..leaf).contains(&site) && self.outline.kind(site) == Kind::Uninterrupted;
        (might && self.outline.path(leaf).into_iter().any(is_holder)).then_some(leaf)
    }

    /// The site at which a running node is.
    fn leaf_under(&self, top: FrameSite) -> u32 {
        let running = |&site: &u32| self.outline.children(site).find(|&site| self.is_open(FrameSite { site, ..top }));
        core::iter::successors(Some(top.site), running).last().unwrap_or(top.site)
    }
}
