//! Tells the page of a history, in the names that its text has for nodes.

use std::{collections::BTreeMap, sync::Arc};

use gumption::{
    __private::{RecordingBuffer, is_same_tree},
    Explanation, Node, Statistics, Tree,
};
use gumption_link::message::{EntityNotation, Stop, Watched};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    entities,
    history::History,
    marks::{self, Marked},
    tree_files::TreeFiles,
};
use crate::{
    error::{Error, Result},
    frame,
    places::Places,
};

#[derive(Default)]
pub(super) struct Viewer {
    /// A game's recording, until it has a tick.
    early_entries: Option<RecordingBuffer>,
    history: Option<History>,
    /// Counts the tapes, so that the page knows when tick numbers start again.
    edition: u64,
    /// Why the history goes no further.
    trouble: Option<String>,
    pub home: Option<TreeFiles>,
    pub entities: EntityNotation,
    marked: Option<Arc<Marked>>,
    /// For the trees that were last shown, until the text changes.
    places: Vec<(Tree, Arc<Places>)>,
}

#[derive(Deserialize)]
pub(crate) struct ViewRequest {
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

impl Viewer {
    pub(super) fn of_recording(buffer: RecordingBuffer) -> Result<Self> {
        let cut = buffer.is_cut_short().then(|| "the end of the file is missing".into());
        let mut history = History::new(buffer)?;
        let trouble = match history.play_all() {
            Err(error) if history.ticks().is_empty() => return Err(error),
            played => played.err().map(|error| error.to_string()).or(cut),
        };
        Ok(Self { history: Some(history), trouble, ..Self::default() })
    }

    pub(super) fn take(&mut self, watched: &Watched) {
        if watched.is_new {
            (self.early_entries, self.history, self.trouble, self.edition) = (None, None, None, self.edition + 1);
        }
        if self.trouble.is_none() {
            self.trouble = watched.error.clone().or_else(|| self.follow(watched).err().map(|error| error.to_string()));
        }
    }

    fn follow(&mut self, Watched { is_new, recording, .. }: &Watched) -> Result<()> {
        match (&mut self.history, &mut self.early_entries) {
            (Some(history), _) => return history.follow(recording),
            (None, Some(buffer)) => buffer.extend(recording)?,
            (None, None) => self.early_entries = is_new.then(|| RecordingBuffer::new(recording)).transpose()?,
        }
        self.history = self.early_entries.take_if(|buffer| !buffer.ticks().is_empty()).map(History::new).transpose()?;
        self.history.as_mut().map_or(Ok(()), |history| history.follow(&[]))
    }

    pub(super) fn take_draft(&mut self, marked: Arc<Marked>) {
        self.marked = Some(marked);
        self.places.clear();
    }

    pub(super) fn news(&self) -> Value {
        let ticks = self.history.as_ref().map_or(0..0, History::ticks);
        json!({ "edition": self.edition, "first": ticks.start, "end": ticks.end, "trouble": self.trouble, "home": self.home })
    }

    /// That of the last tick.
    pub(super) fn tree(&self) -> Result<&Tree> {
        self.history.as_ref().and_then(|history| history.tree(history.ticks().next_back()?)).ok_or_else(no_tick)
    }

    pub(super) fn recording(&self) -> Result<Vec<u8>> {
        self.history.as_ref().map(History::to_bytes).ok_or_else(no_tick)
    }

    /// `None` until its tick can be shown.
    pub(super) fn stop(&mut self, Stop { tick, node, trigger }: &Stop) -> Option<Value> {
        let tree = self.history.as_ref()?.tree(*tick)?.clone();
        let (node, places) = (marks::node_named(&tree, node)?, self.places(&tree));
        Some(json!({ "tick": tick, "node": places.of_node(node), "name": frame::name(node), "trigger": trigger }))
    }

    /// Null if there is no tick yet. A tick that it does not have stands for the nearest that it has.
    pub(super) fn view(&mut self, request: &ViewRequest) -> Result<Value> {
        let Some(mut history) = self.history.take_if(|history| !history.ticks().is_empty()) else {
            return Ok(Value::Null);
        };
        let view = self.view_of(&mut history, request);
        self.history = Some(history);
        view
    }

    fn view_of(&mut self, history: &mut History, request: &ViewRequest) -> Result<Value> {
        let ticks = history.ticks();
        let tick = request.tick.unwrap_or(u64::MAX).clamp(ticks.start, ticks.end - 1);
        let tree = history.tree(tick).ok_or_else(no_tick)?.clone();
        let places = self.places(&tree);
        let mut replayed = history.replay(tick, &places)?;
        if let Some(scored) = history.timeline.last_scored(tick).filter(|&scored| scored != tick) {
            let places = self.places(history.tree(scored).ok_or_else(no_tick)?);
            replayed.frame.scores = history.replay(scored, &places)?.frame.scores;
        }
        let notation = self.entities;
        entities::show_in_keys(notation, &mut replayed.frame.keys);
        entities::show_in_keys(notation, &mut replayed.changes);
        let lines = |answer: Explanation| -> Value {
            answer
                .lines()
                .map(|(node, line)| json!([places.of_id(node), entities::show_in_line(notation, line)]))
                .collect()
        };
        let asked = request.node.as_ref().and_then(|id| tree.nodes().find(|&node| places.of_node(node) == id));
        let from = request.from.unwrap_or(u64::MAX).min(ticks.end.saturating_sub(request.span)).max(ticks.start);
        Ok(json!({
            "tick": tick,
            "frame": replayed.frame,
            "changes": replayed.changes,
            "why": lines(replayed.explainer.why()),
            "node": request.node,
            "whyNode": asked.map(|node| lines(replayed.explainer.why_node(node.id()))),
            "strangers": tree.nodes().count() - places.count(),
            "from": from,
            "chart": history.timeline.chart(from..from.saturating_add(request.span).min(ticks.end)),
            "statistics": self.statistics(&history.statistics, request),
        }))
    }

    fn statistics(&mut self, statistics: &Statistics, request: &ViewRequest) -> Option<Value> {
        let tree = statistics.tree()?;
        let places = self.places(tree);
        let figures = |node: Node<'_>| {
            let counts = statistics.node(node.id());
            json!({
                "visits": counts.visits,
                "successes": counts.successes,
                "failures": counts.failures,
                "aborts": counts.aborts,
                "seconds": counts.time.as_secs_f64(),
                "share": counts.share,
            })
        };
        let is_wanted = |id: &str| !id.is_empty() && (request.heat || request.node.as_deref() == Some(id));
        let nodes = tree.nodes().map(|node| (places.of_node(node), node)).filter(|(id, _)| is_wanted(id));
        let nodes: BTreeMap<_, _> = nodes.map(|(id, node)| (id, figures(node))).collect();
        Some(json!({ "ticks": statistics.ticks(), "seconds": statistics.time().as_secs_f64(), "nodes": nodes }))
    }

    /// A file that the tree is not in names none of its nodes, however like them its own are.
    fn places(&mut self, tree: &Tree) -> Arc<Places> {
        let is_home = |marked: &&Arc<Marked>| self.home.as_ref().is_some_and(|home| home.has(&marked.path));
        let Some(marked) = self.marked.as_ref().filter(is_home) else { return Arc::default() };
        if let Some((_, places)) = self.places.iter().find(|(known, _)| is_same_tree(known, tree)) {
            return Arc::clone(places);
        }
        let places = Arc::new(Places::of_twins(tree, &marked.reading));
        self.places.truncate(2);
        self.places.insert(0, (tree.clone(), Arc::clone(&places)));
        places
    }
}

fn no_tick() -> Error {
    Error::new("the agent has not ticked yet")
}
