//! What a node is to a planner that looks ahead through it, and what a planner has found.

use alloc::vec::Vec;

use gumption_script::{script::Script, value::Value};

use super::{ends::End, keys::KeyInfo, read::Callee};

#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub shape: Shape<'a>,
    /// It is run as an ordinary branch. Looking ahead foresees how that will go, and makes no choice in it.
    pub is_step: bool,
}

#[derive(Clone, Copy)]
pub enum Shape<'a> {
    /// It is taken to succeed, and to write nothing.
    Opaque,
    /// It ends as this child does.
    Through(usize),
    /// The same with its only child, unless its first op would fail now.
    Gate,
    Sequence,
    Selector,
    If,
    Remap([End; 3]),
    Switch(u32),
    Case(Option<&'a Value>),
    Fixed(bool),
    Check(u32),
    Condition(u32),
    Set(u32),
    Effect {
        script: u32,
        is_expected: bool,
    },
    Run(&'a Callee),
}

impl<'a> Ahead<'a> {
    pub fn followed(shape: Shape<'a>) -> Self {
        Self { shape, is_step: false }
    }

    pub fn step(shape: Shape<'a>) -> Self {
        Self { shape, is_step: true }
    }

    /// Whether a plan goes straight to the nodes under it, so that it has no run of its own.
    pub fn is_structure(self) -> bool {
        !self.is_step && !matches!(self.shape, Shape::Fixed(_) | Shape::Check(_) | Shape::Condition(_) | Shape::Set(_))
    }
}

/// A checked tree, with its subtrees expanded.
pub trait Sites {
    fn ahead(&self, site: u32) -> Ahead<'_>;
    /// The site after the last one under it.
    fn end(&self, site: u32) -> u32;
    fn script(&self, script: u32) -> &Script;
    fn keys(&self) -> &[KeyInfo];
    /// A condition's task with the names of its settings, and their values.
    fn question(&self, site: u32) -> (&str, &[Script]);
}

/// The outcome of a search, for traces.
#[derive(Clone)]
pub struct Findings {
    /// The sites of the plan's steps, or what stands in the way of any plan.
    pub plan: Result<Vec<u32>, Obstacle>,
    /// The children of `achieve` that the plan uses, and what they cost.
    pub children: Vec<u32>,
    pub cost: Option<f64>,
    /// What was wrong with the plan before.
    pub cause: Option<Obstacle>,
    /// The branches that were tried, and led nowhere.
    pub rejected: Vec<(u32, Obstacle)>,
}

/// Where looking ahead could go no further.
#[derive(Clone, PartialEq)]
pub struct Obstacle {
    pub site: u32,
    pub verdict: Verdict,
    /// The first keys that the node read, by slot, as it saw them.
    pub values: Vec<(u32, Option<Value>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    False,
    True,
    Fails,
    Succeeds,
    /// In this run of the planner it has failed, or has not brought what it should.
    LeftOut,
    /// These two are about the planner itself.
    OutOfReach,
    GaveUp,
}

impl Verdict {
    pub const ALL: [Self; 7] =
        [Self::False, Self::True, Self::Fails, Self::Succeeds, Self::LeftOut, Self::OutOfReach, Self::GaveUp];

    /// They follow the node's name.
    pub fn words(self) -> &'static str {
        match self {
            Self::False => "would be false",
            Self::True => "would be true",
            Self::Fails => "would fail",
            Self::Succeeds => "would succeed",
            Self::LeftOut => "did not work",
            Self::OutOfReach => "is out of reach",
            Self::GaveUp => "reached the limit of its search",
        }
    }
}
