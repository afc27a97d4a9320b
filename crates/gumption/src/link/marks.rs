//! The page's breakpoints and forced answers, at the sites of one version of a behavior.

use alloc::{string::String, vec::Vec};

use gumption_link::message::{self, Mark, NodeName, Trigger};

use super::{expression::Expression, nodes::sites_of};
use crate::{machine::Forced, matching::Matching, program::Program};

#[derive(Clone, Default)]
pub(super) struct Marks {
    pub answers: Vec<(u32, Forced)>,
    pub breakpoints: Vec<Breakpoint>,
}

#[derive(Clone)]
pub(super) struct Breakpoint {
    pub site: u32,
    pub trigger: Trigger,
    pub any_agent: bool,
    /// With its text, for the next version.
    pub condition: Option<(String, Expression)>,
}

impl Breakpoint {
    fn new(
        program: &Program,
        site: u32,
        (trigger, any_agent): (Trigger, bool),
        condition: &str,
    ) -> Result<Self, String> {
        let compile = |text: &str| Expression::new(text, program, Some(site)).map(|compiled| (text.into(), compiled));
        let condition = Some(condition).filter(|text| !text.trim().is_empty()).map(compile).transpose()?;
        Ok(Self { site, trigger, any_agent, condition })
    }
}

impl Marks {
    pub(super) fn is_empty(&self) -> bool {
        self.answers.is_empty() && self.breakpoints.is_empty()
    }

    pub(super) fn set_answers(&mut self, program: &Program, marks: &[(NodeName, Mark)]) -> Result<(), String> {
        self.answers.clear();
        for (node, mark) in marks {
            let answer = match *mark {
                Mark::Result(result) => Forced::Result(result),
                Mark::Score(score) => Forced::Score(score),
            };
            self.answers.extend(sites_of(program, node)?.into_iter().map(|site| (site, answer)));
        }
        Ok(())
    }

    /// Returns why each was refused, if it was. A condition need only fit one of the calls of its node's subtree.
    pub(super) fn set_breakpoints(&mut self, program: &Program, wanted: &[message::Breakpoint]) -> Vec<Option<String>> {
        self.breakpoints.clear();
        let set = |wanted: &message::Breakpoint| {
            let (before, mut refusal) = (self.breakpoints.len(), None);
            for site in sites_of(program, &wanted.node)? {
                match Breakpoint::new(program, site, (wanted.trigger, wanted.any_agent), &wanted.condition) {
                    Ok(breakpoint) => self.breakpoints.push(breakpoint),
                    Err(why) => _ = refusal.get_or_insert(why),
                }
            }
            refusal.filter(|_| self.breakpoints.len() == before).map_or(Ok(()), Err)
        };
        wanted.iter().map(set).map(Result::err).collect()
    }

    /// Those whose nodes are still there, and whose conditions still fit.
    pub(super) fn carried_over(&self, matching: &Matching, new: &Program) -> Self {
        let carry = |old: &Breakpoint| {
            let condition = old.condition.as_ref().map_or("", |(text, _)| text);
            Breakpoint::new(new, matching.twin(old.site)?, (old.trigger, old.any_agent), condition).ok()
        };
        Self {
            answers: self.answers.iter().filter_map(|&(site, answer)| Some((matching.twin(site)?, answer))).collect(),
            breakpoints: self.breakpoints.iter().filter_map(carry).collect(),
        }
    }
}
