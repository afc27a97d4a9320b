//! What the trace has said about each node of one agent.

use std::collections::BTreeMap;

use gumption::{Event, EventKind, Explainer, Kind, Node, NodeId, Status, Tree, Value};

/// How a node's last run ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    Succeeded,
    Failed,
    Aborted,
}

#[derive(Default)]
struct Note {
    /// With the tick in which it was made.
    mark: Option<(Mark, u64)>,
    /// The last tick in which a utility node or a consideration scored.
    scored_in: u64,
    /// A consideration's scores in that tick, one for each target.
    scores: Vec<f64>,
}

/// Nodes go by their path from the root, since a subtree's node stands at each `run` that leads to it.
#[derive(Default)]
pub(crate) struct Notes {
    ticks: u64,
    by_path: BTreeMap<Vec<NodeId>, Note>,
    /// Only a tree with states or a planner has one, since a game may have thousands of agents.
    explainer: Option<Explainer>,
    /// Why each state was last entered. It is `None` until the tick that entered it is over.
    entries: BTreeMap<NodeId, Option<String>>,
    /// The first `claim` that failed in the latest tick.
    failed_claim: Option<NodeId>,
    /// The steps of the latest plan.
    plan: Vec<NodeId>,
    /// Its planner, and why it is that plan. That is `None` until the tick that made it is over.
    planner: Option<(NodeId, Option<Vec<String>>)>,
}

/// An option's score, and those of its considerations. With targets, they are the best target's.
pub(crate) struct Scores {
    pub option: f64,
    pub considerations: Vec<f64>,
}

impl Notes {
    pub(super) const BLANK: &'static Self = &Self {
        ticks: 0,
        by_path: BTreeMap::new(),
        explainer: None,
        entries: BTreeMap::new(),
        failed_claim: None,
        plan: Vec::new(),
        planner: None,
    };

    pub(super) fn take(&mut self, event: Event<'_>, starts_tick: bool) {
        self.ticks += u64::from(starts_tick);
        let now = self.ticks;
        let path: Vec<_> = event.place.path().into_iter().map(|place| place.node().id()).collect();
        let above = |levels: usize| path[..path.len() - levels].to_vec();
        let node = event.place.node();
        self.failed_claim.take_if(|_| starts_tick);
        if node.kind() == Kind::Claim && matches!(event.kind, EventKind::Finished(Status::Failure)) {
            self.failed_claim.get_or_insert(node.id());
        }
        let mark = match event.kind {
            EventKind::Tested { status, .. }
            | EventKind::Did { status, .. }
            | EventKind::Ticked { status, .. }
            | EventKind::Finished(status) => match status {
                Status::Success => Mark::Succeeded,
                Status::Failure => Mark::Failed,
                Status::Running => return,
            },
            EventKind::Aborted { .. } | EventKind::Left => Mark::Aborted,
            EventKind::Followed => Mark::Succeeded,
            EventKind::Entered => return self.entries.extend([(node.id(), None)]),
            EventKind::Planned(steps) => {
                self.plan = steps.iter().map(|step| step.node().id()).collect();
                return self.planner = Some((node.id(), None));
            }
            EventKind::NoPlan(_) => return self.planner = Some((node.id(), None)),
            EventKind::Chosen(_) => return self.at(above(1)).scored_in = now,
            EventKind::Scored(score) => {
                self.at(above(2)).scored_in = now;
                let note = self.at(path);
                if std::mem::replace(&mut note.scored_in, now) != now {
                    note.scores.clear();
                }
                return note.scores.push(score);
            }
            _ => return,
        };
        self.at(path).mark = Some((mark, now));
    }

    pub(super) fn lend_explainer(&mut self, tree: &Tree) -> Option<Explainer> {
        let wants_one = self.ticks == 0 && (has_planner(tree) || tree.nodes().any(|node| node.kind() == Kind::States));
        self.explainer.take().or_else(|| wants_one.then(Explainer::new))
    }

    /// Takes the explainer back after a tick. Asked now, it gives its reasons without the numbers of ticks.
    pub(super) fn explain(&mut self, explainer: Explainer) {
        for (&state, why) in self.entries.iter_mut().filter(|(_, why)| why.is_none()) {
            *why = first_line(&explainer, state);
        }
        if let Some((planner, why @ None)) = &mut self.planner {
            let answer = explainer.why_node(*planner);
            // Before them come lines about what runs, which the pane shows.
            let lines = answer.lines().map(|(_, line)| line).skip_while(|line| !line.contains(" plan"));
            *why = Some(lines.map(String::from).collect());
        }
        self.explainer = Some(explainer);
    }

    /// Why a state was last entered, if that was seen.
    pub(crate) fn why_in(&self, state: NodeId) -> Option<&str> {
        self.entries.get(&state)?.as_deref()
    }

    /// The steps of the latest plan that are done, if it was seen to be made and so many are left.
    pub(crate) fn steps_done(&self, left: usize) -> &[NodeId] {
        &self.plan[..self.plan.len().saturating_sub(left)]
    }

    /// Why the latest plan was made, and why not another.
    pub(crate) fn why_plan(&self) -> &[String] {
        self.planner.as_ref().and_then(|(_, why)| why.as_deref()).unwrap_or_default()
    }

    /// Why a `claim` failed in the latest tick, if one did.
    pub(crate) fn why_no_claim(&self) -> Option<String> {
        first_line(self.explainer.as_ref()?, self.failed_claim?)
    }

    fn at(&mut self, path: Vec<NodeId>) -> &mut Note {
        self.by_path.entry(path).or_default()
    }

    /// The ticks in which something happened.
    pub(crate) fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How the node's last run ended, and whether that was in the latest tick.
    pub(crate) fn mark(&self, path: &[NodeId]) -> Option<(Mark, bool)> {
        self.by_path.get(path)?.mark.map(|(mark, tick)| (mark, tick == self.ticks))
    }

    /// What an option scored when its utility node last chose.
    ///
    /// The trace gives a total only for the winner, so this multiplies the considerations as the manual says.
    pub(crate) fn scores(&self, option: Node<'_>, path: &[NodeId]) -> Option<Scores> {
        let round = self.by_path.get(&path[..path.len() - 1]).filter(|utility| utility.scored_in > 0)?.scored_in;
        let of_round = |consideration: Node<'_>| {
            let note = self.by_path.get(&[path, &[consideration.id()]].concat());
            note.filter(|note| note.scored_in == round).map_or(&[][..], |note| &note.scores)
        };
        let columns: Vec<_> = option.children().filter(|child| child.kind() == Kind::Consider).map(of_round).collect();

        let weight = option.setting("weight").and_then(Value::as_number).unwrap_or(1.0);
        let compensates = option.setting("compensate") != Some(&Value::Bool(false));
        let boost = if compensates { 1.0 - 1.0 / columns.len() as f64 } else { 0.0 };
        let of_target = |target: usize| {
            let considerations: Vec<_> = columns.iter().map(|scores| scores[target]).collect();
            let option = considerations.iter().fold(weight, |total, s| total * (s + s * (1.0 - s) * boost));
            Scores { option, considerations }
        };
        let targets = columns.iter().map(|scores| scores.len()).min().unwrap_or(1);
        let best = (0..targets).map(of_target).max_by(|a, b| a.option.total_cmp(&b.option));
        Some(best.unwrap_or(Scores { option: 0.0, considerations: Vec::new() }))
    }
}

/// Whether there is a `plan` or an `achieve` in the entry tree, or in a tree that it runs.
pub(crate) fn has_planner(tree: &Tree) -> bool {
    let (mut open, mut called) = (vec![tree.main().root()], Vec::new());
    while let Some(node) = open.pop() {
        match node.kind() {
            Kind::Plan | Kind::Achieve => return true,
            Kind::Run if !called.contains(&node.name()) => {
                called.push(node.name());
                open.extend(tree.subtrees().find(|tree| tree.name() == node.name()).map(|tree| tree.root()));
            }
            _ => open.extend(node.children()),
        }
    }
    false
}

fn first_line(explainer: &Explainer, node: NodeId) -> Option<String> {
    explainer.why_node(node).lines().next().map(|(_, line)| line.into())
}
