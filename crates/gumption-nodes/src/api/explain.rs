//! What a node is asked for `why` and `why not`, and what it has to go by.

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::{any::Any, ops::Range};

use super::{ends::End, step::Weighing};

#[derive(Clone, Copy)]
pub enum Why {
    /// Why did it end so? Its own words are a verb: "was used up".
    Ended(End),
    /// Why did it go to this child? Its own words are a clause: "`random` drew `wave`".
    Entered(usize),
    /// Why did it not go to this child? Its own words are a clause.
    PassedOver(usize),
}

pub enum Reason {
    /// It ended as its last child did, and came to its children as its [`Order`] says.
    Usual,
    /// No other node had a part in it, and there is no more to say.
    Nothing,
    Own(String),
    /// How these children ended: all, or only those that ended in this way.
    Children(Range<usize>, Option<End>),
    /// How its first child ended in an earlier run.
    EarlierAnswer,
    /// How the tree that it called ended.
    Callee,
}

impl Reason {
    pub fn own(words: impl Into<String>) -> Self {
        Self::Own(words.into())
    }
}

/// How a node comes to its children.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// Each child is a stage of its own, after the one before.
    Stages,
    /// One after another, keeping its place.
    InTurn,
    /// The same, and an earlier child is preferred.
    Ranked,
    /// The first picks among the rest.
    TestFirst,
    /// It picks.
    Picked,
    Together,
}

/// What a node last went by.
#[derive(Clone)]
pub enum Remark {
    /// The values of the keys.
    Read(Option<Arc<str>>),
    TimeLeft(u64),
    Weighed(Vec<f64>, Weighing),
    Scored(f64),
    Picked,
    /// The numbers of the agents that had all the places.
    Refused(Vec<u64>),
    Planned(Arc<PlanInWords>),
}

/// A planner's [`Findings`](super::ahead::Findings), with each obstacle as a clause.
pub struct PlanInWords {
    pub plan: Result<Vec<u32>, String>,
    pub children: Vec<u32>,
    pub cost: Option<f64>,
    pub cause: Option<String>,
    pub rejected: Vec<(u32, String)>,
}

/// A node's last run, as an explainer has seen it.
pub trait LastRun {
    /// In backticks, as are the other names.
    fn name(&self) -> String;
    fn children(&self) -> usize;
    fn child_name(&self, index: usize) -> String;
    /// A child as the subject of a clause: "it", if the question is about that child itself.
    fn subject(&self, index: usize) -> String;
    fn child_rule(&self, index: usize) -> &dyn Any;
    /// The child that control was in last.
    fn latest(&self) -> Option<usize>;
    /// How a child has ended in this run, unless it was aborted.
    fn child_end(&self, index: usize) -> Option<End>;
    /// " at tick 7" if the run has ended, or nothing for the present tick.
    fn ended_when(&self) -> Option<String>;
    /// With " at tick 7", or nothing for the present tick.
    fn remark(&self) -> Option<(&Remark, String)>;
    /// Whether it is running, and has made no remark in the present tick.
    fn is_remark_old(&self) -> bool;
    /// If the child failed in the tick of the remark: the score that it was chosen with, and " because ..." or nothing.
    fn failure_since_remark(&self, index: usize) -> Option<(f64, String)>;
    /// Whether its choice was made because another had failed.
    fn is_fallback(&self) -> bool;
    /// The first of a child's own children that scored zero.
    fn zero_under(&self, index: usize) -> Option<String>;
}

/// For a condition of any kind.
pub fn as_answer(why: Why) -> Reason {
    match why {
        Why::Ended(end) => Reason::own(if end.result() { "was true" } else { "was false" }),
        _ => Reason::Usual,
    }
}

/// For a node that has its own word for ending without going to a child.
pub fn if_no_child(why: Why, run: &dyn LastRun, verb: &str) -> Reason {
    if matches!(why, Why::Ended(_)) && run.latest().is_none() { Reason::own(verb) } else { Reason::Usual }
}

/// To a hundredth of its unit: `250ms`, `1.25s`.
pub fn span_in_words(nanos: u64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "us"), (1.0, "ns")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| nanos as f64 >= scale).unwrap_or(units[0]);
    decimal(nanos as f64 / scale, 2) + unit
}

/// Two places, or as many more as tell it from zero and from its rival.
pub fn score_in_words(score: f64, rival: f64) -> String {
    let tells = |other: f64, places| score == other || decimal(score, places) != decimal(other, places);
    match (2..10).find(|&places| tells(0.0, places) && tells(rival, places)) {
        Some(places) => decimal(score, places),
        None => format!("{score:e}"),
    }
}

fn decimal(number: f64, places: usize) -> String {
    // Adding zero turns -0 into 0.
    format!("{:.places$}", number + 0.0).trim_end_matches('0').trim_end_matches('.').into()
}
