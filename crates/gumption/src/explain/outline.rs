//! The shape of a behavior, kept so that questions need no agent.

use alloc::{string::String, sync::Arc, vec::Vec};
use core::iter::successors;

use gumption_nodes::{Kind, Rule, TaskKind};
use gumption_script::diagnostic::NodeId;

use super::words;
use crate::{
    program::{NONE, Program},
    tree::{Node, Tree},
};

#[derive(Clone)]
pub(super) struct Outline {
    pub tree: Tree,
    rules: Arc<[Rule]>,
    links: Vec<Link>,
}

#[derive(Clone)]
struct Link {
    node: NodeId,
    parent: u32,
    end: u32,
    index: u32,
    rule: u32,
    kind: Kind,
    is_clean_up: bool,
    is_planned: bool,
}

impl Outline {
    pub(super) fn of(program: &Program) -> Self {
        let links = program.sites.iter().map(|site| {
            // An imported leaf is what it is bound to.
            let kind = match site.task {
                Some(TaskKind::Condition) => Kind::Condition,
                Some(TaskKind::Instant) => Kind::Instant,
                Some(TaskKind::Action) => Kind::Action,
                _ => program.tree.node(site.node).kind(),
            };
            Link {
                node: site.node,
                parent: site.parent,
                end: site.end,
                index: site.index,
                rule: site.rule,
                kind,
                is_clean_up: site.cleans_up.is_some(),
                is_planned: site.is_planned,
            }
        });
        Self { tree: program.tree.clone(), rules: Arc::clone(&program.rules), links: links.collect() }
    }

    pub(super) fn node(&self, site: u32) -> Node<'_> {
        self.tree.node(self.links[site as usize].node)
    }

    pub(super) fn kind(&self, site: u32) -> Kind {
        self.links[site as usize].kind
    }

    pub(super) fn name(&self, site: u32) -> String {
        words::name(self.node(site))
    }

    pub(super) fn parent(&self, site: u32) -> Option<u32> {
        Some(self.links[site as usize].parent).filter(|&parent| parent != NONE)
    }

    /// The site and those under it.
    pub(super) fn branch(&self, site: u32) -> core::ops::Range<u32> {
        site..self.links[site as usize].end
    }

    pub(super) fn children(&self, site: u32) -> impl Iterator<Item = u32> {
        let within = move |child: u32| self.branch(site).contains(&child).then_some(child);
        successors(within(site + 1), move |&child| within(self.branch(child).end))
    }

    /// From the root of its tree down to the site.
    pub(super) fn path(&self, site: u32) -> Vec<u32> {
        let mut path: Vec<_> = successors(Some(site), |&site| self.parent(site)).collect();
        path.reverse();
        path
    }

    pub(super) fn sites_of(&self, node: NodeId) -> impl Iterator<Item = u32> {
        (0..).zip(&self.links).filter(move |(_, link)| link.node == node).map(|(site, _)| site)
    }

    pub(super) fn rule(&self, site: u32) -> &Rule {
        &self.rules[self.links[site as usize].rule as usize]
    }

    /// Its place among its parent's children.
    pub(super) fn index(&self, site: u32) -> usize {
        self.links[site as usize].index as usize
    }

    /// Whether a plan goes straight through it.
    pub(super) fn is_planned(&self, site: u32) -> bool {
        self.links[site as usize].is_planned
    }

    pub(super) fn is_clean_up(&self, site: u32) -> bool {
        self.links[site as usize].is_clean_up
    }
}
