//! Starts, ticks and stops one agent, and passes on its faults and what it has sent.

use std::{mem, time::Duration};

use bevy_asset::Assets;
use bevy_ecs::{prelude::*, system::SystemParam};
use gumption::{Context, Fault, Signal};

use crate::{
    actor::Actor,
    agent::Agent,
    asset::TreeAsset,
    behaviors::Behaviors,
    mail::{Mail, Sender},
    orphans::Orphans,
    problems::Problems,
};

#[derive(SystemParam)]
pub(crate) struct Runner<'w, 's, T: Actor> {
    pub behaviors: Res<'w, Behaviors<T>>,
    pub orphans: Res<'w, Orphans<T>>,
    pub mail: Res<'w, Mail>,
    pub problems: Local<'s, Problems>,
}

/// An agent's entity and its number.
pub(crate) type Identity = (Entity, u64);

impl<T: Actor> Runner<'_, '_, T> {
    /// Sees that the agent runs its component's tree, if that has loaded.
    #[inline(never)]
    pub(crate) fn start(
        &self,
        agent: &mut Agent<T>,
        (entity, number): Identity,
        trees: &Assets<TreeAsset>,
        context: &mut Context<'_, '_, '_, T>,
    ) {
        let (tree, state) = (agent.tree().id(), &mut agent.state);
        match &state.orphan_slot {
            Some(orphan_slot) if orphan_slot.tree == tree => return,
            Some(_) => {
                *state = state.fresh();
                self.abort_orphans((entity, number), context);
            }
            None => {}
        }
        if state.inner.is_none() {
            let Some(behavior) = self.behaviors.get(tree, trees) else { return };
            state.start(&behavior, number, context).into_iter().for_each(|error| self.problems.add(error, entity));
        }
        state.take_places(number);
        state.orphan_slot = Some(Box::new(self.orphans.orphan_slot(entity, number, tree)));
    }

    /// Does what must come before the tick of an agent that is not ready. Says whether it is to have one.
    #[cold]
    #[inline(never)]
    pub(crate) fn make_ready(
        &self,
        agent: &mut Agent<T>,
        identity: Identity,
        trees: &Assets<TreeAsset>,
        context: &mut Context<'_, '_, '_, T>,
    ) -> bool {
        self.start(agent, identity, trees, context);
        let state = &mut agent.state;
        // A frozen agent's status and a wanted reset must wait too.
        let Some(inner) = state.inner.as_mut().filter(|inner| inner.time_scale() != 0.0) else { return false };
        if mem::take(&mut state.wants_reset) {
            inner.reset(context);
        }
        if let Some(pending) = state.pending.take() {
            pending.give_signals(inner);
        }
        state.is_ready = state.needs_only_ticks();
        true
    }

    #[inline(always)]
    pub(crate) fn tick(
        &self,
        Agent { tree, state }: &mut Agent<T>,
        (entity, number): Identity,
        dt: Duration,
        context: &mut Context<'_, '_, '_, T>,
    ) {
        let Some(inner) = &mut state.inner else { return };
        state.status = Some(inner.tick(dt, context));
        self.pass_on(inner, || Sender { entity, number, tree: tree.id() });
    }

    /// Aborts what the entity's agent runs, and what those before it ran.
    pub(crate) fn stop(&self, agent: &mut Agent<T>, (entity, number): Identity, context: &mut Context<'_, '_, '_, T>) {
        self.abort_orphans((entity, number), context);
        if let Some(inner) = &mut agent.state.inner {
            inner.reset(context);
            self.pass_on(inner, || Sender { entity, number, tree: agent.tree.id() });
        }
    }

    pub(crate) fn abort_orphans(&self, (entity, number): Identity, context: &mut Context<'_, '_, '_, T>) {
        for (tree, mut orphan) in self.orphans.take(entity) {
            orphan.reset(context);
            self.pass_on(&mut orphan, || Sender { entity, number, tree });
        }
    }

    #[inline(always)]
    fn pass_on(&self, agent: &mut gumption::Agent<T>, sender: impl Fn() -> Sender) {
        if let Some(fault) = agent.take_fault() {
            self.report(fault, sender());
        }
        if let Some(signal) = agent.take_sent() {
            self.post_all(agent, signal, sender());
        }
    }

    #[cold]
    #[inline(never)]
    fn post_all(&self, agent: &mut gumption::Agent<T>, first: Signal, sender: Sender) {
        let mut next = Some(first);
        while let Some(signal) = next {
            self.mail.post(agent, sender, signal);
            agent.take_fault().into_iter().for_each(|fault| self.report(fault, sender));
            next = agent.take_sent();
        }
    }

    #[cold]
    #[inline(never)]
    fn report(&self, fault: Fault, sender: Sender) {
        if self.behaviors.is_first_fault(sender.tree, fault.node().id()) {
            self.problems.add((log::Level::Error, fault.to_string()), sender.entity);
        }
    }
}
