//! What is worked out once for a program, so that looking at an agent walks no tree.

use alloc::vec::Vec;
use core::ops::Range;

use gumption_nodes::{Kind, api::State, utility::Choice};

use crate::{
    program::{NONE, Program},
    state::Activity,
};

pub(crate) struct Layout {
    /// By site: the innermost option or state at or above it.
    alternatives: Vec<u32>,
    /// By site: the utility node that a run from there goes to with no other choice on the way, and its state's words.
    utilities: Vec<Option<(u32, Range<usize>)>>,
}

impl Layout {
    pub(crate) fn new(program: &Program) -> Self {
        let kind = |site: u32| program.tree.node(program.site(site).node).kind();
        let mut alternatives = Vec::with_capacity(program.sites.len());
        for (index, site) in (0..).zip(&program.sites) {
            let outer = alternatives.get(site.parent as usize).copied().unwrap_or(NONE);
            alternatives.push(if matches!(kind(index), Kind::Option | Kind::State) { index } else { outer });
        }
        let mut utilities = alloc::vec![None; program.sites.len()];
        for state in program.states.iter().filter(|state| state.name == Choice::SPEC.name) {
            utilities[state.site as usize] = Some((state.site, state.words.clone()));
        }
        for (index, site) in program.sites.iter().enumerate().rev().filter(|(_, site)| site.parent != NONE) {
            let passes_on = match kind(site.parent) {
                Kind::Utility => false,
                Kind::Sequence | Kind::Option => true,
                _ => program.children(site.parent).nth(1).is_none(),
            };
            if passes_on && utilities[index].is_some() {
                utilities[site.parent as usize] = utilities[index].clone();
            }
        }
        Self { alternatives, utilities }
    }

    #[inline]
    pub(super) fn alternative(&self, site: u32) -> u32 {
        self.alternatives.get(site as usize).copied().unwrap_or(NONE)
    }

    /// Of an agent that has nothing running: the innermost option that its last run took, or [`NONE`].
    pub(super) fn last_choice(&self, agent: Activity<'_>) -> u32 {
        let chosen_under = |site: u32| {
            let (utility, words) = self.utilities[site as usize].clone()?;
            agent.program.children(utility).nth(Choice::load(&agent.parts(0).1[words]).present()?)
        };
        core::iter::successors(chosen_under(0), |&option| chosen_under(option)).last().unwrap_or(NONE)
    }
}
