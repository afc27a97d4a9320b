//! Saves and hashes of agents, crowds, shared blackboards and selectors.
//!
//! Only the game knows its objects from one run to the next. So a script asks which `entities` a save has, and
//! `rename`s them: from objects to the game's ids after saving, and back before loading.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use gumption::{Agent, Carryover, Crowd, EntityId, Handle, Save, SharedBlackboard, Value};

use super::unknown;
use crate::{
    cast::{Body, Cast, Tag, either},
    data::{Arguments, Bytes, Data, Fields, fields},
    failure::{Failure, Result},
    objects::{NOTHING, object_number},
    run::with_states,
    runtime::{Change, Frame, Runtime},
    script::Scripted,
    turns::DESPAWNED,
};

pub(super) fn request(runtime: &Runtime, what: &str, mut arguments: Arguments) -> Result<Data> {
    let read = |arguments: &mut Arguments| Ok::<_, Failure>(Save::from_bytes(arguments.take::<Bytes>("a save")?.0)?);
    let bytes = |save: Save| Data::Bytes(save.as_bytes().into());
    match what {
        "entities" => {
            let mut entities = BTreeSet::new();
            read(&mut arguments)?.remap_entities(|entity| {
                entities.insert(entity);
                entity
            })?;
            let (objects, ids): (Vec<_>, _) = entities.into_iter().partition(|&entity| object_number(entity).is_some());
            let is_partial = objects.contains(&NOTHING);
            let objects = objects.into_iter().filter(|&object| object != NOTHING);
            Ok(fields! { objects: Data::list(objects), ids: Data::list(ids), partial: is_partial })
        }
        "rename" => {
            let mut save = read(&mut arguments)?;
            let names: BTreeMap<EntityId, EntityId> = arguments.take::<Vec<_>>("the ids")?.into_iter().collect();
            let mut ids = BTreeSet::new();
            if let Some(EntityId(id)) = names.values().find(|&&id| object_number(id).is_none() && !ids.insert(id)) {
                return Err(format!("two objects have the id {id}").into());
            }
            let unnamed = |entity| if object_number(entity).is_some() { NOTHING } else { entity };
            save.remap_entities(|entity| names.get(&entity).copied().unwrap_or_else(|| unnamed(entity)))?;
            Ok(bytes(save))
        }
        "make" => {
            let (number, states) = (arguments.take("what to save")?, arguments.take("the states")?);
            let save = |body: &Body| match body {
                Body::Lone(agent, _) => Ok(agent.save()?),
                Body::Crowd(crowd) => Ok(crowd.save()?),
                Body::Despawned => Err(DESPAWNED.into()),
            };
            match sort_of(runtime, number) {
                Sort::Board(board) => Ok(board.save()?),
                Sort::Selector => Ok(runtime.things.selector(number, |selector| selector.save())??),
                Sort::Cast => runtime.run(number, |_, body, _| with_states(states, || save(body)).0)?,
            }
            .map(bytes)
        }
        "load" => {
            let (number, save) = (arguments.take("what to load")?, read(&mut arguments)?);
            let report = match sort_of(runtime, number) {
                Sort::Board(board) => board.load(&save).inspect(|_| runtime.hold_for_board(number))?,
                Sort::Selector => runtime.things.selector(number, |selector| selector.load(&save))??,
                Sort::Cast => {
                    runtime.check_depth()?;
                    return runtime.run(number, |cast, body, frame| load(runtime, cast, body, frame, &save))?;
                }
            };
            Ok(fields! { lost: &report })
        }
        "hash" => {
            let (number, states) = (arguments.take("what to hash")?, arguments.take("the states")?);
            let saved = arguments.take::<Option<Bytes>>("a save")?.map(|Bytes(bytes)| Save::from_bytes(bytes));
            Ok(hash(runtime, number, states, saved.transpose()?)?.map(|hash| format!("{hash:016x}")).into())
        }
        _ => Err(unknown(what)),
    }
}

enum Sort {
    Board(SharedBlackboard),
    Selector,
    Cast,
}

fn sort_of(runtime: &Runtime, number: u32) -> Sort {
    let board = runtime.things.board(number, |own| Sort::Board(own.board.clone()));
    board.or_else(|_| runtime.things.selector(number, |_| Sort::Selector)).unwrap_or(Sort::Cast)
}

/// The reply has what was `lost`, the `states` of objects by run, and a crowd's `members` with their entities.
fn load(runtime: &Runtime, cast: &Cast, body: &mut Body, frame: &Frame, save: &Save) -> Result<Data> {
    let scope = &mut Rc::clone(&frame.scope);
    let (loaded, states): (Result<Carryover>, _) = with_states(Vec::new(), || match body {
        Body::Lone(agent, _) => {
            scope.member.set(0);
            // So that a hook cannot have the loaded agent reset.
            scope.turn.set_stopping(true);
            let report = agent.load(save, scope);
            scope.turn.set_stopping(false);
            // What the hooks have asked for was meant for the agent that is going.
            frame
                .changes
                .borrow_mut()
                .values_mut()
                .for_each(|own| own.retain(|change| matches!(change, Change::Leave)));
            Ok(report?)
        }
        Body::Crowd(crowd) => {
            let (loaded, report) = Crowd::from_save(crowd.behavior(), save)?;
            replace_crowd(runtime, cast, body, frame, loaded);
            Ok(report)
        }
        Body::Despawned => Err(DESPAWNED.into()),
    });
    let report = loaded?;
    let members: Vec<_> = body.agents().map(|(_, tag)| (tag.member, tag.entity)).collect();
    for &(member, _) in &members {
        runtime.visit(cast, body, frame, member, |_, hand, _| {
            either!(hand, agent => agent.blackboard().forget_entities(is_nothing));
        });
    }
    let members = members.into_iter().map(|(member, entity)| Data::list([Data::from(member), entity.into()]));
    Ok(fields! { lost: &report, states: states, members: Data::list(members) })
}

fn replace_crowd(runtime: &Runtime, cast: &Cast, body: &mut Body, frame: &Frame, mut loaded: Crowd<Scripted, Tag>) {
    let (number, Some(members)) = (frame.cast.get(), &cast.members) else { return };
    for member in body.agents().map(|(_, tag)| tag.member).collect::<Vec<_>>() {
        _ = runtime.change((number, member), Change::Reset);
        runtime.visit(cast, body, frame, member, |_, _, _| {});
    }
    // What the hooks have asked for was meant for the crowd that is going.
    body.agents().for_each(|(_, tag)| runtime.unlist(number, tag));
    frame.changes.take();
    frame.late.take();
    let mut members = members.borrow_mut();
    members.clear();
    for handle in handles(&loaded) {
        let member = members.insert(Some(handle)) as u32 + 1;
        loaded.data_mut(handle).into_iter().for_each(|tag| {
            tag.member = member;
            runtime.list(number, tag);
        });
    }
    *body = Body::Crowd(Box::new(loaded));
}

/// Objects have other numbers in each run of a game. With any, there is no hash but that of a save which has their ids.
fn hash(runtime: &Runtime, number: u32, states: Vec<(u32, Fields)>, saved: Option<Save>) -> Result<Option<u64>> {
    let is_object = |data: &Data| matches!(data, &Data::Value(Value::Entity(it)) if object_number(it).is_some());
    let has_objects = states.iter().flat_map(|(_, Fields(fields))| fields).any(|(_, data)| is_object(data));
    let holds_objects = |tag: &Tag| tag.extras.as_ref().is_some_and(|own| !own.held.is_empty());
    match (sort_of(runtime, number), saved) {
        (Sort::Selector, _) => runtime.things.selector(number, |selector| Some(selector.state_hash())),
        (Sort::Board(board), None) => {
            runtime.things.board(number, |own| own.held.is_empty().then(|| board.state_hash()))
        }
        (Sort::Board(_), Some(save)) => {
            let copy = SharedBlackboard::new();
            copy.load(&save)?;
            copy.forget_entities(is_nothing);
            Ok(Some(copy.state_hash()))
        }
        (Sort::Cast, Some(save)) => {
            runtime.run(number, |_, body, _| with_states(states, || hash_copy(body, &save)).0)?.map(Some)
        }
        (Sort::Cast, None) => runtime.run(number, |_, body, _| match &*body {
            _ if has_objects || body.agents().any(|(_, tag)| holds_objects(tag)) => Ok(None),
            Body::Lone(agent, _) => Ok(Some(with_states(states, || agent.state_hash()).0)),
            Body::Crowd(crowd) => Ok(Some(with_states(states, || crowd.state_hash()).0)),
            Body::Despawned => Err(DESPAWNED.into()),
        })?,
    }
}

fn hash_copy(body: &Body, save: &Save) -> Result<u64> {
    match body {
        Body::Lone(agent, _) => {
            let (mut copy, _) = Agent::from_save(agent.behavior(), save)?;
            copy.blackboard().forget_entities(is_nothing);
            Ok(copy.state_hash())
        }
        Body::Crowd(crowd) => {
            let (mut copy, _) = Crowd::<_, Tag>::from_save(crowd.behavior(), save)?;
            for handle in handles(&copy) {
                copy.get_mut(handle)
                    .into_iter()
                    .for_each(|(mut agent, _)| agent.blackboard().forget_entities(is_nothing));
            }
            Ok(copy.state_hash())
        }
        Body::Despawned => Err(DESPAWNED.into()),
    }
}

fn handles(crowd: &Crowd<Scripted, Tag>) -> Vec<Handle> {
    crowd.iter().map(|(handle, ..)| handle).collect()
}

fn is_nothing(entity: EntityId) -> bool {
    entity == NOTHING
}
