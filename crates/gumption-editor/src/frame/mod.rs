//! One tick as the page shows it. It needs only a trace and an [`Activity`], so any agent can be its source.

mod plans;
mod trail;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use gumption::{Activity, Event, EventKind, Kind, Node, Place, Recipient, Status, Value, record::Names};
use serde::Serialize;

use self::plans::Plan;
pub(crate) use self::trail::Trail;
use crate::{places::Places, values};

const MOST_EVENTS: usize = 200;
/// Those that are named of one plan.
const MOST_STEPS: usize = 40;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Frame {
    seconds: f64,
    status: &'static str,
    is_suspended: bool,
    /// By place: how it ended in this tick, or that it is running or paused afterwards.
    marks: BTreeMap<String, &'static str>,
    /// By place, for options and considerations.
    pub scores: BTreeMap<String, f64>,
    /// For each `states` node that runs, the place of the line that it took last.
    lines: BTreeSet<String>,
    /// The lines that were taken in this tick.
    followed: BTreeSet<String>,
    plans: Vec<Plan>,
    /// What is running, by name.
    active: Vec<String>,
    pub keys: Vec<(String, Option<String>)>,
    events: Vec<TraceLine>,
    events_left_out: usize,
    /// The game's names for entities and objects.
    #[serde(skip)]
    pub names: Names,
    /// The considerations of the option being scored, so far.
    #[serde(skip)]
    considered: Vec<(String, f64)>,
}

#[derive(Serialize)]
struct TraceLine {
    place: String,
    mark: &'static str,
    text: String,
}

impl Frame {
    pub(crate) fn add(&mut self, event: Event<'_>, places: &Places) {
        let (node, place) = (event.place.node(), places.of(event.place));
        let name = name(node);
        let (mark, text) = match event.kind {
            EventKind::Tested { status, .. } => {
                (word(status), Some(format!("{name}? {}", if status == Status::Success { "yes" } else { "no" })))
            }
            EventKind::Ticked { status: Status::Running, first, .. } => {
                return self.tell(place, "running", format!("{name} {}", if first { "starts" } else { "goes on" }));
            }
            EventKind::Began if node.kind() == Kind::State => return,
            EventKind::Began if is_planner(node) => return self.tell(place, "running", format!("{name} thinks")),
            EventKind::Planned(steps) => return self.tell(place, "chosen", format!("{name} finds {}", way(steps))),
            EventKind::NoPlan(obstacle) => {
                let is_own = obstacle.node().id() == node.id();
                let blame =
                    if is_own { String::new() } else { format!(", blocked by {}", self::name(obstacle.node())) };
                return self.tell(places.of(obstacle), "failure", format!("{name} finds no way{blame}"));
            }
            EventKind::Finished(Status::Success) if node.kind() == Kind::Effect => {
                let is_expected = node.setting("expected").and_then(Value::get) == Some(true);
                ("success", Some(format!("{name} is {}", if is_expected { "expected" } else { "made" })))
            }
            EventKind::Began => return self.tell(place, "running", format!("{name} starts")),
            EventKind::Did { status, .. } | EventKind::Ticked { status, .. } | EventKind::Finished(status) => {
                let verb = if status == Status::Success { "succeeds" } else { "fails" };
                // These have told what they did.
                let is_told = matches!(node.kind(), Kind::Send | Kind::To | Kind::Receive) && status == Status::Success;
                (word(status), (node.children().len() == 0 && !is_told).then(|| format!("{name} {verb}")))
            }
            EventKind::Followed => {
                self.followed.insert(place.clone());
                ("success", Some(format!("the line {name} is taken")))
            }
            EventKind::Entered => return self.tell(place, "chosen", format!("{name} is entered")),
            EventKind::Left => ("aborted", Some(format!("{name} is left"))),
            EventKind::Aborted { .. } if node.kind() == Kind::State => ("aborted", None),
            EventKind::Paused => return self.tell(place, "paused", format!("{name} is paused")),
            EventKind::Sent(signal) => {
                let to = match signal.to() {
                    Recipient::Entity(entity) => self.spell(&entity.into()),
                    Recipient::Squad => "the squad".into(),
                    _ => "itself".into(),
                };
                ("success", Some(format!("{} is sent to {to}{}", signal.name(), self.with(signal.value()))))
            }
            EventKind::Received(value) => {
                ("success", Some(format!("{} is received{}", node.subject().unwrap_or_default(), self.with(value))))
            }
            EventKind::Claimed => return self.tell(place, "success", format!("{name} gets a place")),
            EventKind::Refused(_) => ("failure", Some(format!("{name} gets no place"))),
            EventKind::Aborted { by, .. } => {
                let by = by.map(|by| format!(" by {}", self::name(by.node()))).unwrap_or_default();
                ("aborted", Some(format!("{name} is aborted{by}")))
            }
            EventKind::Fault(fault) => {
                let reason = self.names.in_line(&fault.to_string());
                return self.tell(place, "fault", reason.lines().next().unwrap_or_default().into());
            }
            EventKind::Scored(score) => return self.consider(event.place, score, places),
            EventKind::Chosen(score) => {
                let rivals = node.parent().into_iter().flat_map(Node::children);
                for rival in rivals.filter(|rival| considerations(*rival).next().is_none()) {
                    self.scores
                        .extend(option_score(rival, &[]).map(|score| (places.beside(event.place, rival), score)));
                }
                self.scores.insert(place.clone(), score);
                return self.tell(place, "chosen", format!("{name} is chosen, at {score:.2}"));
            }
            _ => return,
        };
        self.marks.insert(place.clone(), mark);
        text.into_iter().for_each(|text| self.tell(place.clone(), mark, text));
    }

    pub(crate) fn finish(&mut self, status: Status, clock: Duration, activity: Activity<'_>, places: &Places) {
        self.seconds = clock.as_secs_f64();
        (self.status, self.is_suspended, self.keys) = (word(status), activity.is_suspended(), keys(activity));
        self.plans = plans::of(activity, places);
        let bodies: BTreeSet<_> = activity.paused_bodies().map(|body| places.of(body)).collect();
        for leaf in activity.active() {
            let mut is_paused = false;
            for place in leaf.path().into_iter().map(|place| places.of(place)) {
                is_paused |= bodies.contains(&place);
                self.marks.insert(place, if is_paused { "paused" } else { "running" });
            }
            let remark = if is_paused {
                " (paused)"
            } else if is_planner(leaf.node()) {
                " (thinking)"
            } else {
                ""
            };
            self.active.push(name(leaf.node()) + remark);
        }
    }

    /// Adds the lines that led to the present states. The trail must have had this tick's events.
    pub(crate) fn follow(&mut self, trail: &Trail, activity: Activity<'_>, places: &Places) {
        let charts = activity.active().flat_map(Place::path).filter(|place| place.node().kind() == Kind::States);
        self.lines = charts.filter_map(|chart| Some(places.beside(chart, trail.line(chart)?))).collect();
    }

    /// Takes in the tick of another agent that a node runs, as if that node were a `run` of its tree.
    pub(crate) fn adopt(&mut self, host: &str, guest: Self) {
        let inside = |place: String| format!("{host}/{place}");
        self.marks.extend(guest.marks.into_iter().map(|(place, mark)| (inside(place), mark)));
        self.scores.extend(guest.scores.into_iter().map(|(place, score)| (inside(place), score)));
        self.lines.extend(guest.lines.into_iter().map(inside));
        self.followed.extend(guest.followed.into_iter().map(inside));
        for mut plan in guest.plans {
            plan.place = inside(plan.place);
            plan.steps = plan.steps.into_iter().map(|(place, name)| (inside(place), name)).collect();
            self.plans.push(plan);
        }
        guest.events.into_iter().for_each(|TraceLine { place, mark, text }| self.tell(inside(place), mark, text));
        self.events_left_out += guest.events_left_out;
        self.active.extend(guest.active);
    }

    fn spell(&self, value: &Value) -> String {
        self.names.of(value).map_or_else(|| values::spell(value), String::from)
    }

    fn with(&self, value: Option<&Value>) -> String {
        value.map(|value| format!(" with {}", self.spell(value))).unwrap_or_default()
    }

    fn tell(&mut self, place: String, mark: &'static str, text: String) {
        if self.events.len() < MOST_EVENTS {
            self.events.push(TraceLine { place, mark, text });
        } else {
            self.events_left_out += 1;
        }
    }

    /// After an option's last consideration, keeps the scores if they are those of its best target so far.
    fn consider(&mut self, place: Place<'_>, score: f64, places: &Places) {
        let Some(option) = place.parent() else { return };
        self.considered.push((places.of(place), score));
        if considerations(option.node()).last().is_some_and(|last| last.id() == place.node().id()) {
            let (considered, id) = (std::mem::take(&mut self.considered), places.of(option));
            let total = option_score(option.node(), &considered);
            if self.scores.get(&id).is_none_or(|&best| total > Some(best)) {
                self.scores.extend(considered.into_iter().chain(total.map(|total| (id, total))));
            }
        }
    }
}

pub(crate) fn keys(activity: Activity<'_>) -> Vec<(String, Option<String>)> {
    activity.keys().map(|(key, held)| (key.into(), held.map(values::spell))).collect()
}

fn is_planner(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Plan | Kind::Achieve)
}

fn way(steps: &[Place<'_>]) -> String {
    let named: Vec<_> = steps.iter().take(MOST_STEPS).map(|step| name(step.node())).collect();
    match steps.len() - named.len() {
        _ if steps.is_empty() => "a way with no steps".into(),
        0 => format!("a way: {}", named.join(", ")),
        more => format!("a way: {} and {more} more", named.join(", ")),
    }
}

fn considerations(option: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    option.children().filter(|child| child.kind() == Kind::Consider)
}

/// A trace has the total only for the winner. `None` if a setting is a parameter, whose value a trace lacks too.
fn option_score(option: Node<'_>, considered: &[(String, f64)]) -> Option<f64> {
    let weight = option.setting("weight").map_or(Some(1.0), |weight| match weight {
        Value::Text(text) => text.trim().parse().ok(),
        other => other.as_number(),
    })?;
    let compensates = option.setting("compensate").map_or(Some(true), Value::get)?;
    let boost = if compensates { 1.0 - 1.0 / considered.len() as f64 } else { 0.0 };
    Some(considered.iter().map(|(_, s)| s + s * (1.0 - s) * boost).product::<f64>() * weight)
}

pub(crate) fn name(node: Node<'_>) -> String {
    match (node.kind(), node.setting("expression")) {
        (Kind::Check | Kind::Set | Kind::Effect | Kind::Achieve, Some(Value::Expression(text))) => {
            format!("{} {text}", node.name())
        }
        (Kind::Achieve, Some(goal)) => format!("achieve {goal}"),
        (Kind::On, _) => format!("on {}", node.name()),
        (Kind::Run, _) => format!("run {}", node.name()),
        (Kind::Refresh, _) => format!("refresh @{}", node.written_label().unwrap_or_default()),
        _ => node.subject().map_or_else(|| node.name().into(), |subject| format!("{} {subject}", node.name())),
    }
}

pub(crate) fn word(status: Status) -> &'static str {
    match status {
        Status::Success => "success",
        Status::Failure => "failure",
        Status::Running => "running",
    }
}
