//! Delivers what agents send, between ticks and in the order of the senders' numbers, so threads make no difference.

use std::{collections::HashMap, mem, sync::Mutex};

use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use gumption::{Fault, NodeId, Recipient, SharedBlackboard, Signal};

use crate::{actor::Actor, asset::TreeAsset, behaviors::Behaviors, lock::lock, problems::log_problem};

/// Is written for each signal that an agent sends to an entity or to its squad, in the order in which they arrive.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct SignalSent {
    /// The agent's entity, which may have been despawned since.
    pub sender: Entity,
    /// Its name and its value.
    pub signal: Signal,
    /// The entity that it was for, unless that was the squad.
    pub to: Option<Entity>,
    /// False if that entity had no agent.
    pub is_delivered: bool,
}

/// An agent, as its letters and its faults name it.
#[derive(Clone, Copy)]
pub(crate) struct Sender {
    pub entity: Entity,
    pub number: u64,
    pub tree: AssetId<TreeAsset>,
}

pub(crate) struct Letter {
    sender: Sender,
    pub sent: SignalSent,
    pub squad: Option<SharedBlackboard>,
    /// In case it is not delivered. By then the sender may be gone.
    fault: Option<Fault>,
    is_first_fault: fn(&World, AssetId<TreeAsset>, NodeId) -> bool,
}

/// The indices of the letters for each squad.
pub(crate) type Squads = HashMap<SharedBlackboard, Vec<usize>>;

/// Gives the agents of one actor their letters.
pub(crate) type HandOut = fn(&mut World, &mut [Letter], &Squads);

#[derive(Resource, Default)]
pub(crate) struct Mail {
    outbox: Mutex<Outbox>,
    pub actors: Vec<HandOut>,
}

#[derive(Default)]
struct Outbox {
    letters: Vec<Letter>,
    /// Some actors have yet to tick, so what a despawn sends waits with the rest.
    is_held: bool,
}

impl Mail {
    /// The agent's own fault must have been taken first.
    #[cold]
    pub(crate) fn post<T: Actor>(&self, agent: &mut gumption::Agent<T>, sender: Sender, signal: Signal) {
        let (mut to, mut squad, mut fault) = (None, None, None);
        match (signal.to(), agent.shared_blackboard()) {
            (Recipient::Entity(entity), _) => {
                agent.report_undelivered(&signal);
                (to, fault) = (Entity::try_from_bits(entity.0), agent.take_fault());
            }
            (_, Some(board)) => squad = Some(board.clone()),
            // It is a squad by itself.
            (_, None) => _ = agent.signal_with(signal.name(), signal.value().cloned()),
        }
        let sent = SignalSent { sender: sender.entity, is_delivered: signal.to() == Recipient::Squad, signal, to };
        let is_first_fault = |world: &World, tree, node| world.resource::<Behaviors<T>>().is_first_fault(tree, node);
        lock(&self.outbox).letters.push(Letter { sender, sent, squad, fault, is_first_fault });
    }

    /// Until [`deliver_after_ticks`].
    pub(crate) fn hold(&self) {
        lock(&self.outbox).is_held = true;
    }
}

/// As a command it follows those of the agents, so a signal finds an agent that a task has just spawned.
pub(crate) fn deliver_after_ticks(mut commands: Commands) {
    commands.queue(|world: &mut World| {
        lock(&world.resource::<Mail>().outbox).is_held = false;
        deliver(world);
    });
}

#[allow(clippy::mutable_key_type, reason = "a blackboard is hashed by its address")]
pub(crate) fn deliver(world: &mut World) {
    let mail = world.resource::<Mail>();
    let mut outbox = lock(&mail.outbox);
    if outbox.is_held || outbox.letters.is_empty() {
        return;
    }
    let (mut letters, actors) = (mem::take(&mut outbox.letters), mail.actors.clone());
    drop(outbox);

    letters.sort_by_key(|letter| letter.sender.number);
    let mut squads = Squads::new();
    for (index, letter) in letters.iter_mut().enumerate() {
        letter.squad.take().into_iter().for_each(|squad| squads.entry(squad).or_default().push(index));
    }
    actors.into_iter().for_each(|hand_out| hand_out(world, &mut letters, &squads));

    for Letter { sender, sent, fault, is_first_fault, .. } in letters {
        let is_news = |fault: &Fault| !sent.is_delivered && is_first_fault(world, sender.tree, fault.node().id());
        if let Some(fault) = fault.filter(is_news) {
            log_problem(world, log::Level::Error, &describe(&fault, &sent), sender.entity);
        }
        world.write_message(sent);
    }
}

/// The fault's own words show an entity as one number, and Bevy's log does not.
fn describe(fault: &Fault, sent: &SignalSent) -> String {
    let Some(to) = sent.to else { return fault.to_string() };
    let position = fault.position().map(|position| format!("{position}: ")).unwrap_or_default();
    format!("{position}the signal `{}` was sent to {to}, which has no agent", sent.signal.name())
}
