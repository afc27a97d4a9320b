//! Spawning agents, changing them and looking at them.

use std::{rc::Rc, time::Duration};

use gumption::{Activity, Crowd, EntityId, Kind, Node, Place, TimeScaleError, Tree};
use gumption_host::{Turn, find_key};

use super::{tree::describe, unknown};
use crate::{
    cast::{Body, Cast, Tag, either},
    data::{Arguments, Data, fields},
    directory::Address,
    failure::Result,
    objects::readable,
    runtime::{Change, LateChange, Runtime},
    things::Thing,
    turns::{DESPAWNED, busy},
};

/// What a recording keeps by default, as in Rust.
const RECORDING_BYTES: u32 = 4 << 20;

pub(super) fn request(runtime: &Runtime, what: &str, mut arguments: Arguments) -> Result<Data> {
    if what == "spawn" {
        let behavior = runtime.things.behavior(arguments.take("the behavior")?)?;
        let (entity, seed) = identity(&mut arguments)?;
        let agent = seed.map_or_else(|| behavior.spawn(), |seed| behavior.spawn_seeded(seed));
        let cast = Cast { body: Body::Lone(agent, Tag::new(entity, 0)).into(), members: None };
        let number = runtime.things.insert(Thing::Cast(Rc::new(cast)));
        runtime.list(number, &Tag::new(entity, 0));
        return Ok(number.into());
    }
    let address = (arguments.take("the agent")?, arguments.take("the agent")?);
    let change = |change| runtime.change(address, change).map(Data::from);
    let change_late = |change| runtime.change_late(address, change).map(Data::from);
    match what {
        "set" => change(Change::Set(arguments.take("the key")?, arguments.take("the value")?)),
        "signal" => change(Change::Signal(arguments.take("the signal")?, arguments.take("the value")?)),
        // In a tick it is on the version that it will stay on.
        "has" if runtime.frame_of(address.0).is_some() => Ok(true.into()),
        "has" => Ok(look(runtime, address, "get", arguments).is_ok().into()),
        "wake" => change(Change::Wake),
        "pause" => change(Change::Pause),
        "reset" => change(Change::Reset),
        "despawn" => change(Change::Leave),
        "trace" => change(Change::Trace(arguments.take("the choice")?)),
        "explain" => change(Change::Explain(arguments.take("the choice")?)),
        "record" => {
            let (is_on, bytes): (bool, Option<u32>) = (arguments.take("the choice")?, arguments.take("the size")?);
            change(Change::Record(is_on.then_some(bytes.unwrap_or(RECORDING_BYTES) as usize)))
        }
        "share" => {
            let number = arguments.take("the blackboard")?;
            change_late(LateChange::Share(number, runtime.things.board(number, |own| own.board.clone())?))
        }
        "set_time_scale" => {
            let scale = arguments.take("a time scale")?;
            TimeScaleError::check(scale)?;
            change_late(LateChange::TimeScale(scale))
        }
        "set_interval" => match (u8::try_from(arguments.take::<u32>("an interval")?), address) {
            (_, (_, 0)) => Err("only a member of a crowd has an interval".into()),
            (Ok(frames @ 1..), _) => change_late(LateChange::Interval(frames)),
            _ => Err("an interval is from 1 to 255 frames".into()),
        },
        _ => match runtime.frame_of(address.0).filter(|frame| frame.scope.member.get() == address.1) {
            Some(frame) => look_in_turn(&frame.scope.turn, what, arguments),
            None => look(runtime, address, what, arguments),
        },
    }
}

pub(super) fn request_of_crowd(runtime: &Runtime, what: &str, mut arguments: Arguments) -> Result<Data> {
    let number = arguments.take("the crowd")?;
    let set = |set: &dyn Fn(&mut Crowd<_, _>)| {
        let changed = runtime.run(number, |_, body, _| {
            if let Body::Crowd(crowd) = body {
                set(crowd)
            }
        });
        changed.map(Data::from)
    };
    match what {
        "new" => {
            let body = Body::Crowd(Box::new(Crowd::new(&runtime.things.behavior(number)?)));
            let cast = Cast { body: body.into(), members: Some(Box::default()) };
            Ok(runtime.things.insert(Thing::Cast(Rc::new(cast))).into())
        }
        "spawn" => {
            let (entity, seed) = identity(&mut arguments)?;
            let member = runtime.things.cast(number, |cast| Some(cast.members.as_ref()?.borrow_mut().insert(None)))?;
            let member = member.ok_or("this is not a crowd")? as u32 + 1;
            runtime.change_late((number, member), LateChange::Spawn(seed, entity))?;
            Ok(member.into())
        }
        "set_budget" => arguments.take("a budget").and_then(|steps| set(&|crowd| crowd.set_budget(steps))),
        "set_sleeping" => arguments.take("the choice").and_then(|is_on| set(&|crowd| crowd.set_sleeping(is_on))),
        _ => Err(unknown(what)),
    }
}

/// The entity of a new agent's context, and its seed.
fn identity(arguments: &mut Arguments) -> Result<(Option<EntityId>, Option<u64>)> {
    Ok((arguments.take("the context")?, arguments.take("the seed")?))
}

fn look_in_turn(turn: &Turn, what: &str, mut arguments: Arguments) -> Result<Data> {
    let seen = match what {
        "get" => Some(turn.key(&arguments.take::<String>("the key")?)?.into()),
        "states" => Some(Data::list(turn.states())),
        "keys" => turn.lent().with(|call| Data::list(call.keys().map(|(name, _)| name))),
        "active" => turn.lent().with(|call| places(call.active())),
        _ => None,
    };
    seen.ok_or_else(|| gumption_host::Busy.into())
}

fn look(runtime: &Runtime, address: Address, what: &str, mut arguments: Arguments) -> Result<Data> {
    let cast = runtime.things.cast(address.0, |cast| Rc::clone(cast))?;
    let mut body = cast.body.try_borrow_mut().map_err(|_| busy(&cast))?;
    let word: Option<String> = arguments.take(if what == "get" { "the key" } else { "the node" })?;
    if let ("get", Some(key)) = (what, &word) {
        // The blackboard has the latest values of shared keys.
        let held =
            cast.visit(
                &mut body,
                address.1,
                |mut hand, _| match either!(&mut hand, agent => agent.blackboard().get(key)) {
                    None => find_key(either!(&hand, agent => agent.activity()).keys(), key),
                    held => Ok(held),
                },
            );
        return Ok(held.ok_or(DESPAWNED)??.into());
    }
    let (agent, tag) = match (&*body, cast.handle(address.1)) {
        (Body::Lone(agent, tag), _) => Some((agent.activity(), tag)),
        (Body::Crowd(crowd), Some(handle)) => crowd.get(handle),
        _ => None,
    }
    .ok_or(DESPAWNED)?;
    let watch = tag.extras.as_ref().and_then(|extras| extras.watch.as_ref());
    match what {
        "why" => {
            let explainer = watch.and_then(|watch| watch.explainer.as_ref());
            let explainer = explainer.ok_or("`why` needs the agent to have been told to `explain` before its tick")?;
            let answers = match word.zip(body.tree()) {
                Some((word, tree)) => called(tree, &word)?.iter().map(|node| explainer.why_node(node.id())).collect(),
                None => vec![explainer.why()],
            };
            let lines: Vec<_> = answers.iter().flat_map(|answer| answer.lines().map(|(_, line)| line)).collect();
            Ok(readable(&lines.join("\n")).into())
        }
        "recording" => {
            let recorder = watch.and_then(|watch| watch.recorder.as_ref()).ok_or("the agent is not being recorded")?;
            Ok(Data::Bytes(recorder.recording()?.as_bytes().into()))
        }
        _ => look_at_activity(agent, what),
    }
}

fn look_at_activity(agent: Activity<'_>, what: &str) -> Result<Data> {
    let seconds = |span: Duration| if span == Duration::MAX { f64::INFINITY } else { span.as_secs_f64() };
    Ok(match what {
        "keys" => Data::list(agent.keys().map(|(name, _)| name)),
        "active" => places(agent.active()),
        "plan" => places(agent.plan()),
        "states" => Data::list(agent.states()),
        "failure" => {
            agent.failure().map(|(place, reason)| fields! { name: place.node().name(), reason: reason }).into()
        }
        "is_suspended" => agent.is_suspended().into(),
        "time_scale" => agent.time_scale().into(),
        "idle_time" => seconds(agent.idle_time()).into(),
        "next_due" => seconds(agent.next_due()).into(),
        "get" => return Err("the key must be text, but is missing".into()),
        _ => return Err(unknown(what)),
    })
}

fn places<'a>(places: impl Iterator<Item = Place<'a>>) -> Data {
    Data::list(places.map(|place| describe(place.node()).with(fields! { path: place.to_string() })))
}

/// The nodes with this label, or else those of this task, option or state, or with this title or text.
fn called<'a>(tree: &'a Tree, word: &str) -> Result<Vec<Node<'a>>> {
    let is_labelled = |node: &Node<'_>| node.label() == Some(word.trim_start_matches('@'));
    let is_named = |node: &Node<'_>| {
        let state = node.subject().filter(|_| node.kind() == Kind::State);
        [state.or(Some(node.name())), node.title(), Some(&node.to_string())].contains(&Some(word))
    };
    let found = [tree.nodes().filter(is_labelled).collect::<Vec<_>>(), tree.nodes().filter(is_named).collect()];
    found.into_iter().find(|nodes| !nodes.is_empty()).ok_or_else(|| format!("the tree has no node `{word}`").into())
}
