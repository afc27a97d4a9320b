//! Starts, ticks and stops one agent, and passes on its faults and what it has sent.

use std::time::Duration;

use bevy_asset::Assets;
use bevy_ecs::{prelude::*, system::SystemParam};
use gumption::{Context, Fault};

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

    #[inline(always)]
    pub(crate) fn tick(
        &self,
        agent: &mut Agent<T>,
        (entity, number): Identity,
        dt: Duration,
        context: &mut Context<'_, '_, '_, T>,
    ) {
        let Agent { tree, state } = agent;
        let Some(inner) = &mut state.inner else { return };
        if inner.time_scale() == 0.0 {
            // Its status and a wanted reset must wait too.
            return;
        }
        if state.wants_reset {
            state.wants_reset = false;
            inner.reset(context);
        }
        if let Some(pending) = state.pending.take() {
            pending.give_signals(inner);
        }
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
        loop {
            if let Some(fault) = agent.take_fault() {
                self.report(&fault, sender());
            }
            let Some(signal) = agent.take_sent() else { return };
            self.mail.post(agent, sender(), signal);
        }
    }

    #[cold]
    fn report(&self, fault: &Fault, sender: Sender) {
        if self.behaviors.is_first_fault(sender.tree, fault.node().id()) {
            self.problems.add((log::Level::Error, fault.to_string()), sender.entity);
        }
    }
}
