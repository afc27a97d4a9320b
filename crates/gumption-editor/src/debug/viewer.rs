//! The tracks of all the agents that are recorded, and which of them is shown.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, Instant},
};

use gumption::{__private::RecordingBuffer, Tree};
use gumption_link::message::{AgentInfo, GameState, Hit, Snapshot};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    history::History,
    marks::{self, Marked},
    naming::Namer,
    track::Track,
    tree_files::TreeFiles,
    view::{View, ViewRequest, no_tick},
};
use crate::{
    error::Result,
    frame,
    outline::{Folds, Outline},
};

/// For one look's replaying, which must leave time to keep the lease.
const PATIENCE: Duration = Duration::from_millis(400);
/// Stands for the agent of a file, or of a game's earlier run. A game counts its own from 1.
const DETACHED: u64 = 0;

#[derive(Default)]
pub(super) struct Viewer {
    /// By agent.
    tracks: BTreeMap<u64, Track>,
    shown: u64,
    /// Counts the tracks that there have been.
    editions: u64,
    /// Counts the states that have been shown of agents with no tick.
    standings: u64,
    pub namer: Namer,
}

#[derive(Deserialize)]
pub(crate) struct TickChoice {
    edition: Option<u64>,
    /// `None` for the last.
    pub tick: Option<u64>,
}

#[derive(Deserialize)]
pub(crate) struct OutlineRequest {
    #[serde(flatten)]
    choice: TickChoice,
    folds: Folds,
}

impl Viewer {
    pub(super) fn of_recording(buffer: RecordingBuffer) -> Result<Self> {
        Ok(Self { tracks: [(DETACHED, Track::of_recording(buffer)?)].into(), ..Self::default() })
    }

    /// Takes in the new ticks. The shown track stays, even if the game has forgotten it, until there is another to show.
    pub(super) fn take(&mut self, state: &GameState) {
        let deadline = Instant::now() + PATIENCE;
        let watched = || state.watched.iter().chain(&state.others);
        self.shown = state.watched.as_ref().map_or(self.shown, |watched| watched.agent.id);
        self.tracks.retain(|&id, _| id == self.shown || watched().any(|watched| watched.agent.id == id));
        for watched in watched() {
            let track = self.tracks.entry(watched.agent.id).or_default();
            if track.edition == 0 || watched.is_new {
                self.editions += 1;
                (track.edition, track.own) = (self.editions, Default::default());
            }
            track.take(watched, deadline);
            let stop = state.stopped_at.filter(|stop| stop.agent == watched.agent.id).map(|stop| stop.tick);
            track.stopped_at =
                stop.or(state.hits.iter().find(|hit| hit.agent.id == watched.agent.id).map(|hit| hit.tick));
        }
    }

    /// For a game that has started again, and gives out the same ids.
    pub(super) fn detach(&mut self) {
        self.tracks = self.tracks.remove(&self.shown).map(|track| (DETACHED, track)).into_iter().collect();
        self.shown = DETACHED;
    }

    /// Turns to an agent's track, if it has one.
    pub(super) fn show(&mut self, agent: u64) -> Option<AgentInfo> {
        let info = self.tracks.get(&agent)?.agent.clone();
        self.shown = agent;
        Some(info)
    }

    pub(super) fn forget(&mut self, agent: u64) {
        self.tracks.retain(|&id, _| id != agent || id == self.shown);
    }

    /// The agent that is shown, if there is no tick of it.
    pub(super) fn lacking_ticks(&self) -> Option<u64> {
        let is_lacking = |track: &&Track| track.own.history.is_none() && !track.is_gone && self.shown != DETACHED;
        self.tracks.get(&self.shown).filter(is_lacking).map(|track| track.agent.id)
    }

    pub(super) fn stand(&mut self, snapshot: Snapshot) {
        let Some(track) = self.tracks.get_mut(&snapshot.agent.id) else { return };
        // Its ticks will tell what is wrong with a state that cannot be read.
        self.standings += u64::from(track.stand(snapshot).unwrap_or(false));
    }

    /// Tells the shown track where its behaviors' files are.
    pub(super) fn find_homes(&mut self, mut home_of: impl FnMut(u64) -> Option<TreeFiles>) {
        let Some(track) = self.tracks.get_mut(&self.shown).filter(|_| self.shown != DETACHED) else { return };
        let standing = track.standing.as_ref().and_then(|standing| Some(standing.ability()?.0.behavior));
        let behaviors: BTreeSet<_> = track.spans.behaviors().chain(standing).chain([track.agent.behavior]).collect();
        track.homes.extend(behaviors.into_iter().filter_map(|id| Some((id, home_of(id)?))));
    }

    /// The same for a recording, unless it has a file already.
    pub(super) fn find_home(&mut self, home_of: impl FnOnce(&Tree) -> TreeFiles) -> Result<()> {
        let tree = self.tree(&TickChoice { edition: None, tick: None })?.clone();
        let track = self.tracks.get_mut(&self.shown).ok_or_else(no_tick)?;
        if track.home().is_none_or(|home| home.files.is_empty()) {
            track.homes.insert(track.agent.behavior, home_of(&tree));
        }
        Ok(())
    }

    pub(super) fn take_draft(&mut self, marked: Arc<Marked>) {
        self.namer.take_text(marked);
    }

    /// What there is of the shown track.
    pub(super) fn news(&self) -> Value {
        let empty = Track::default();
        let track = self.tracks.get(&self.shown).unwrap_or(&empty);
        let files: BTreeSet<_> = track.homes.values().flat_map(|home| &home.files).collect();
        json!({
            "edition": track.edition,
            "first": track.ticks().start,
            "end": track.ticks().end,
            "standing": track.standing.as_ref().map(|_| self.standings),
            "trouble": track.own.trouble.as_ref().or(track.abilities.trouble.as_ref()),
            "home": track.home(),
            "files": files,
        })
    }

    pub(super) fn is_gone(&self) -> bool {
        self.tracks.get(&self.shown).is_some_and(|track| track.is_gone)
    }

    /// The agents that have tracks.
    pub(super) fn recorded(&self) -> Value {
        let tracks = self.tracks.iter().filter(|&(&id, _)| id != DETACHED);
        tracks.map(|(id, track)| json!({ "id": id, "name": track.agent.name, "isGone": track.is_gone })).collect()
    }

    /// `None` until its tick can be shown. `home` is that of the behavior which has the node.
    pub(super) fn hit(&mut self, hit: &Hit, home: Option<&TreeFiles>) -> Option<Value> {
        let track = self.tracks.get(&hit.agent.id).filter(|track| track.ticks().contains(&hit.tick))?;
        let tree = if hit.is_in_ability {
            let (_, tick) = track.spans.within(hit.tick).into_iter().find(|(span, _)| span.behavior == hit.behavior)?;
            track.abilities.history.as_ref()?.tree(tick)?
        } else {
            track.own.history.as_ref()?.tree(hit.tick)?
        };
        let node = marks::node_named(tree, &hit.node)?;
        Some(json!({
            "agent": { "id": hit.agent.id, "name": hit.agent.name },
            "tick": hit.tick,
            "node": self.namer.name(tree, home).places.of_node(node),
            "name": frame::name(node),
            "trigger": hit.trigger,
        }))
    }

    pub(super) fn view(&mut self, request: &ViewRequest) -> Result<Value> {
        let id = self.id_of(request.edition);
        let view = View { request, namer: &mut self.namer };
        id.and_then(|id| self.tracks.get_mut(&id)).map_or(Ok(Value::Null), |track| view.of(track))
    }

    /// The picture of a tick's own tree, and of its abilities'.
    pub(super) fn outline(&mut self, OutlineRequest { choice, folds }: &OutlineRequest) -> Result<Outline> {
        let (own, track) = (self.tree(choice)?, self.track(choice.edition)?);
        let tree = match &track.ability_trees(choice.tick)[..] {
            [] => own.clone(),
            abilities => {
                let text = abilities.iter().fold(own.to_string(), |all, tree| format!("{all}\n{tree}"));
                Tree::read("as run", text.as_bytes())
            }
        };
        let homes = track.homes.clone();
        Ok(Outline::of_run(&tree, &self.namer.name(&tree, homes.values()).places, folds))
    }

    /// The one that the agent had in a tick, or in the nearest that there is.
    pub(super) fn tree(&self, &TickChoice { edition, tick }: &TickChoice) -> Result<&Tree> {
        let track = self.track(edition)?;
        let (ticks, standing) = (track.ticks(), track.standing.as_ref().map(|standing| standing.own.tree()));
        let nearest = ticks.clone().next_back().map(|last| tick.unwrap_or(last).clamp(ticks.start, last));
        nearest.and_then(|tick| track.own.history.as_ref()?.tree(tick)).or(standing).ok_or_else(no_tick)
    }

    pub(super) fn recording(&self, edition: Option<u64>) -> Result<Vec<u8>> {
        self.track(edition)?.own.history.as_ref().map(History::to_bytes).ok_or_else(no_tick)
    }

    fn track(&self, edition: Option<u64>) -> Result<&Track> {
        self.id_of(edition).and_then(|id| self.tracks.get(&id)).ok_or_else(no_tick)
    }

    /// The page names the track that it has in mind, as a breakpoint may turn to another at any time.
    fn id_of(&self, edition: Option<u64>) -> Option<u64> {
        let Some(edition) = edition else { return Some(self.shown) };
        self.tracks.iter().find(|(_, track)| track.edition == edition).map(|(&id, _)| id)
    }
}
