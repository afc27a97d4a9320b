//! Finds where an edited tree would part from a recording, by replaying the two side by side.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::{ops::RangeBounds, time::Duration};

use gumption_nodes::{Status, TaskKind};
use gumption_script::{
    diagnostic::Error,
    value::{Value, quoting::Quoted},
};

use super::{
    behaviors::{Request, is_effect},
    recording::Recording,
    replay::Replay,
};
use crate::{
    explain::{Explainer, Explanation},
    trace::{Event, EventKind},
    tree::Tree,
};

/// The first thing that an edited tree would do otherwise than the recorded one did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The tick in which it would.
    pub tick: u64,
    /// What the recorded tree did there, such as ``starts `chase speed=3` ``.
    pub recorded: String,
    /// What the edited tree does in its place.
    pub edited: String,
    /// Whether that is only to ask the game something that was not recorded, so that nobody can tell what follows.
    pub is_open: bool,
    /// Why the recorded tree did as it did in that tick.
    pub why_recorded: Explanation,
    /// The same for the edited tree. It is empty where it would rest on answers that were not recorded.
    pub why_edited: Explanation,
}

/// A call that acts on the game.
#[derive(Clone, Copy)]
struct Effect {
    verb: &'static str,
    site: u32,
    dt: Duration,
}

struct Side {
    replay: Replay,
    explainer: Explainer,
    /// Of the last tick.
    effects: Vec<Effect>,
    status: Status,
}

impl Recording {
    /// The first of these ticks in which an edited tree would call other instants or actions, hand them other settings or other
    /// time, end otherwise, or leave other values in its keys. `None` if there is none.
    ///
    /// The edited tree may ask its conditions and scorers in another order, or fewer of them. It takes the agent over
    /// at the first of the ticks, as after a [reload](crate::Behavior::reload).
    pub fn first_difference(&self, edited: &Tree, ticks: impl RangeBounds<u64>) -> Result<Option<Difference>, Error> {
        let mut ticks = self.ticks().filter(|tick| ticks.contains(tick)).peekable();
        let start = ticks.peek().copied().unwrap_or(self.first_tick);
        let side = || {
            let (mut replay, explainer) = (self.replay()?, Explainer::starting_at(start));
            replay.seek(start).map(|()| Side { replay, explainer, effects: Vec::new(), status: Status::Running })
        };
        let (mut old, mut new) = (side()?, side()?);
        new.replay.hand_to(edited)?;
        for tick in ticks {
            new.replay.edited_budget = old.step()?;
            new.step()?;
            let Some((recorded, edited, is_open)) = difference(&old, &new) else { continue };
            // An action with no answer is taken to be running, which is all that is said of it.
            let is_sure = new.replay.context.misses.iter().all(|&(site, _)| new.kind(site) == Some(TaskKind::Action));
            let why_edited = if is_sure { new.explainer.why() } else { Explanation::default() };
            return Ok(Some(Difference {
                tick,
                recorded,
                edited,
                is_open,
                why_recorded: old.explainer.why(),
                why_edited,
            }));
        }
        Ok(None)
    }
}

impl Side {
    /// Returns the tick's budget.
    fn step(&mut self) -> Result<u32, Error> {
        self.effects.clear();
        let watch = |Event { place, kind }: Event<'_>| {
            let (verb, dt) = match kind {
                EventKind::Did { .. } => ("does", Duration::ZERO),
                EventKind::Ticked { first, dt, .. } => (if first { "starts" } else { "goes on with" }, dt),
                EventKind::Aborted { .. } if is_effect(place.program.site(place.site).task) => {
                    ("aborts", Duration::ZERO)
                }
                EventKind::Paused => ("pauses", Duration::ZERO),
                _ => return,
            };
            self.effects.push(Effect { verb, site: place.site, dt });
        };
        let tick = self.replay.step((watch, &mut self.explainer))?;
        self.status = tick.as_ref().map_or(Status::Running, |tick| tick.status);
        Ok(tick.map_or(0, |tick| tick.budget))
    }

    fn kind(&self, site: u32) -> Option<TaskKind> {
        self.replay.activity().program.site(site).task
    }

    fn ending(&self) -> &'static str {
        match self.status {
            _ if self.replay.activity().is_suspended() => "runs out of steps",
            Status::Success => "succeeds",
            Status::Failure => "fails",
            Status::Running => "is left running",
        }
    }
}

/// What each did, and whether the second only asked something new.
fn difference(old: &Side, new: &Side) -> Option<(String, String, bool)> {
    let context = &new.replay.context;
    let requests = &context.behaviors.edit.as_ref()?.requests;
    let request = |side: usize, site: u32| requests[side].get(site as usize).and_then(Option::as_deref);
    let name = |request: Option<&Request>| Quoted('`', request.map_or("", |request| &request.text)).to_string();
    let open = context.misses.iter().find(|&&(site, _)| !is_effect(new.kind(site)));

    for index in 0..=old.effects.len().max(new.effects.len()) {
        let effects = [old.effects.get(index), new.effects.get(index)];
        let told = |side: usize| match effects[side] {
            Some(effect) => format!("{} {}", effect.verb, name(request(side, effect.site))),
            None => format!("calls nothing{} and {}", if index > 0 { " more" } else { "" }, [old, new][side].ending()),
        };
        if let Some(&(site, _)) = open.filter(|&&(_, effects_before)| effects_before == index) {
            return Some((told(0), format!("asks {}, and the recording has no answer", name(request(1, site))), true));
        }
        let [first, second] = [0, 1].map(|side| effects[side].map(|effect| (effect.verb, request(side, effect.site))));
        if first != second {
            let [mut first, mut second] = [0, 1].map(told);
            if first == second {
                (first, second) = (first + " with its own arguments", second + " with others");
            }
            return Some((first, second, false));
        }
        if let [Some(first), Some(second)] = effects
            && first.dt != second.dt
        {
            let timed = |side, effect: &Effect| format!("{}, handing it {}", told(side), Value::Duration(effect.dt));
            return Some((timed(0, first), timed(1, second), false));
        }
    }
    if old.ending() != new.ending() {
        return Some((old.ending().into(), new.ending().into(), false));
    }
    let edited: BTreeMap<_, _> = new.replay.activity().keys().collect();
    old.replay.activity().keys().find_map(|(key, value)| {
        // Each replay has placeholders of its own for objects, and a number that is NaN equals nothing.
        let told = |value: Option<&Value>| match value {
            Some(Value::Object(_)) => format!("leaves an object in {}", Value::Key(key.into())),
            Some(value) => format!("leaves {value} in {}", Value::Key(key.into())),
            None => format!("leaves no value in {}", Value::Key(key.into())),
        };
        let other = *edited.get(key).filter(|&&other| other != value)?;
        Some((told(value), told(other), false)).filter(|(first, second, _)| first != second)
    })
}
