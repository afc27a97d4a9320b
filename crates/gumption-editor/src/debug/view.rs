//! Tells the page of one tick of a track, in the names that its text has for nodes.

use std::{collections::BTreeMap, time::Duration};

use gumption::{__private::ReplaySnapshot, Explainer, Explanation, Node, Status, Tree, record::Names};
use gumption_link::message::AbilitySpan;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    history::{Keys, Replayed, spelt},
    marks,
    naming::{Namer, Naming},
    spans::Spans,
    track::Track,
};
use crate::{
    error::{Error, Result},
    frame::Frame,
};

#[derive(Deserialize)]
pub(crate) struct ViewRequest {
    /// The track, or `None` for that of the selected agent.
    pub edition: Option<u64>,
    /// `None` for the last.
    tick: Option<u64>,
    /// The node to explain.
    node: Option<String>,
    /// The first tick of the chart, or `None` for one that ends with the last; and how many it has.
    from: Option<u64>,
    span: u64,
    /// Whether to give every node's statistics, and not only that one's.
    heat: bool,
}

pub(super) struct View<'a> {
    pub request: &'a ViewRequest,
    pub namer: &'a mut Namer,
}

/// Each line with its node.
type Lines = Vec<(String, String)>;

/// What a worker runs inside one of its actions.
#[derive(Serialize)]
struct Ability {
    /// The place of that action.
    host: String,
    tree: String,
    request: String,
    keys: Keys,
    changes: Keys,
    /// As for the worker's own tree.
    naming: u64,
    differs: bool,
}

/// A tick of an agent, with those that its abilities made in it.
struct Whole {
    frame: Frame,
    why: Lines,
    why_node: Option<Lines>,
    abilities: Vec<Ability>,
}

impl View<'_> {
    /// Null if there is nothing to show yet. A tick that it does not have stands for the nearest that it has.
    pub(super) fn of(mut self, track: &mut Track) -> Result<Value> {
        let (ticks, request) = (track.ticks(), self.request);
        let (Some(history), Some(last)) = (&mut track.own.history, ticks.clone().next_back()) else {
            return Ok(self.of_standing(track).unwrap_or_default());
        };
        let (tick, home) =
            (request.tick.unwrap_or(last).clamp(ticks.start, last), track.homes.get(&track.agent.behavior));
        let tree = history.tree(tick).ok_or_else(no_tick)?.clone();
        let naming = self.namer.name(&tree, home);
        let Replayed { frame, explainer, changes, actions, signals, .. } =
            history.replay_with_scores(tick, &Spans::default(), &naming.places)?;
        let mut whole = Whole {
            why: lines(&explainer.why(), &naming, &frame.names),
            why_node: self.why_node(&explainer, &tree, &naming, &frame.names),
            frame,
            abilities: Vec::new(),
        };
        let from = request.from.unwrap_or(u64::MAX).min(ticks.end.saturating_sub(request.span)).max(ticks.start);
        let charted = from..from.saturating_add(request.span).min(ticks.end);
        let abilities = track.abilities.history.as_ref().map(|history| &history.timeline);
        let chart = json!(history.timeline.chart(charted, abilities, &track.spans));

        let host = |span: &AbilitySpan| {
            let node = marks::node_named(&tree, &span.node)?.id();
            actions.iter().rfind(|action| action.node == node)
        };
        let made = track.spans.within(tick);
        // An action that is paused or asleep gives its ability no tick.
        let waiting = track
            .spans
            .last_before(tick)
            .filter(|(span, _)| made.is_empty() && host(span).is_some_and(|host| host.is_running));
        let inner_ticks = made.into_iter().chain(waiting);
        let inner_ticks = inner_ticks.filter_map(|(span, inner)| Some((span.clone(), inner, &host(span)?.place)));
        for (span, inner, host) in inner_ticks.collect::<Vec<_>>() {
            self.add_ability(&mut whole, track, &span, inner, host, tick)?;
        }
        Ok(json!({
            "tick": tick,
            "frame": whole.frame,
            "changes": changes,
            "signals": signals,
            "why": whole.why,
            "node": request.node,
            "whyNode": whole.why_node,
            "abilities": whole.abilities,
            "naming": naming.number,
            "differs": naming.differs,
            "from": from,
            "chart": chart,
            "statistics": self.statistics(track),
        }))
    }

    /// `inner` is the ability's own number for its tick, and `tick` the worker's that is shown.
    fn add_ability(
        &mut self,
        whole: &mut Whole,
        track: &mut Track,
        span: &AbilitySpan,
        inner: u64,
        host: &str,
        tick: u64,
    ) -> Result<()> {
        let Some(history) = &mut track.abilities.history else { return Ok(()) };
        let (Some(tree), home) = (history.tree(inner).cloned(), track.homes.get(&span.behavior)) else { return Ok(()) };
        let naming = self.namer.name(&tree, home);
        let Replayed { mut frame, explainer, mut changes, afterwards, .. } =
            history.replay_with_scores(inner, &track.spans, &naming.places)?;
        if track.spans.worker_tick(inner) == Some(tick) {
            let why = lines(&explainer.why(), &naming, &frame.names).into_iter();
            let why: Lines = why.map(|(node, line)| (format!("{host}/{node}"), line)).collect();
            if self.request.node.as_deref() == host.rsplit('/').next() {
                whole.why_node.get_or_insert_default().extend(why.iter().cloned());
            }
            whole.why.extend(why);
        } else {
            (frame, changes) = (afterwards, Keys::new());
        }
        whole.why_node = whole.why_node.take().or_else(|| self.why_node(&explainer, &tree, &naming, &frame.names));
        whole.abilities.push(Ability {
            host: host.into(),
            tree: tree.main().name().into(),
            request: span.name.clone(),
            keys: frame.keys.clone(),
            changes,
            naming: naming.number,
            differs: naming.differs,
        });
        whole.frame.adopt(host, frame);
        Ok(())
    }

    /// An agent that has made no tick since the page came. What runs is known, but not why.
    fn of_standing(&mut self, track: &Track) -> Option<Value> {
        let frame_of = |agent: &ReplaySnapshot, naming: &Naming| {
            let mut frame = Frame::default();
            frame.finish(Status::Running, Duration::ZERO, agent.activity(), &naming.places);
            frame.keys = spelt(agent.activity().keys(), agent.names());
            frame
        };
        let standing = track.standing.as_ref()?;
        let (activity, naming) = (standing.own.activity(), self.namer.name(standing.own.tree(), track.home()));
        let (mut frame, mut abilities) = (frame_of(&standing.own, &naming), Vec::new());
        // Of several actions, any might be the one that runs it.
        let host = activity.active().next().filter(|_| activity.active().count() == 1);
        if let Some((info, inner)) = standing.ability() {
            let inner_naming = self.namer.name(inner.tree(), track.homes.get(&info.behavior));
            let host = host.map(|host| naming.places.of(host)).unwrap_or_default();
            frame.adopt(&host, frame_of(inner, &inner_naming));
            abilities.push(Ability {
                host,
                tree: inner.tree().main().name().into(),
                request: info.name.clone(),
                keys: spelt(inner.activity().keys(), inner.names()),
                changes: Keys::new(),
                naming: inner_naming.number,
                differs: inner_naming.differs,
            });
        }
        Some(json!({
            "tick": null,
            "isOutOfDate": !standing.is_current(),
            "frame": frame,
            "changes": [],
            "signals": spelt(activity.waiting_signals(), standing.own.names()),
            "why": [],
            "abilities": abilities,
            "naming": naming.number,
            "differs": naming.differs,
        }))
    }

    /// `None` if the tree lacks the node that was asked about.
    fn why_node(&self, explainer: &Explainer, tree: &Tree, naming: &Naming, names: &Names) -> Option<Lines> {
        let id = self.request.node.as_ref()?;
        let asked = tree.nodes().find(|&node| naming.places.of_node(node) == id)?;
        Some(lines(&explainer.why_node(asked.id()), naming, names))
    }

    /// An ability's nodes are measured against all of the worker's ticks.
    fn statistics(&mut self, track: &Track) -> Option<Value> {
        let (ViewRequest { heat, node: asked, .. }, mut nodes) = (self.request, BTreeMap::new());
        let mut namer = |tree: &Tree| {
            let naming = self.namer.name(tree, track.homes.values());
            move |node: Node<'_>| {
                let id = naming.places.of_node(node);
                // A node with no twin is numbered within its own version, so its number would add up strangers.
                (!id.is_empty() && !id.starts_with('x') && (*heat || asked.as_deref() == Some(id)))
                    .then(|| id.to_owned())
            }
        };
        let own = &track.own.history.as_ref()?.figures;
        own.add_to(&mut nodes, &mut namer);
        track.abilities.history.iter().for_each(|history| history.figures.add_to(&mut nodes, &mut namer));
        Some(json!({ "totals": own.totals(), "nodes": nodes }))
    }
}

fn lines(answer: &Explanation, naming: &Naming, names: &Names) -> Lines {
    answer.lines().map(|(node, line)| (naming.places.of_id(node).into(), names.in_line(line))).collect()
}

pub(super) fn no_tick() -> Error {
    Error::new("the agent has not ticked yet")
}
