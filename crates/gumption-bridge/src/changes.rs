//! Changes an agent: at once, or if a task has asked for it, as soon as that can be done.

use std::rc::Rc;

use gumption::{KeyError, Options, record::Recorder};
use gumption_host::write;

use crate::{
    cast::{Body, Cast, Hand, Tag, either},
    data::{Data, fields},
    directory::Address,
    failure::Result,
    objects::readable,
    runtime::{Change, Frame, LateChange, Runtime},
};

impl Runtime {
    /// Changes an agent. One that has been despawned ignores it.
    pub(crate) fn change(&self, address @ (number, member): Address, change: Change) -> Result<()> {
        let Some(frame) = self.frame_of(number) else {
            if matches!(change, Change::Pause | Change::Reset | Change::Leave) {
                self.check_depth()?;
            }
            let changed = self.with_agent(address, |frame, hand, tag| self.apply(frame, hand, tag, change))?;
            return Ok(changed.unwrap_or(Ok(()))?);
        };
        let (turn, has_turn) = (&frame.scope.turn, frame.scope.member.get() == member);
        match change {
            Change::Set(key, value) if has_turn => return Ok(turn.set_key(&key, value)?),
            // A hook that asks for the reset which it is part of would never end.
            Change::Reset if has_turn && turn.set_stopping(true) => return Ok(()),
            Change::Leave if has_turn => _ = turn.set_stopping(true),
            _ => {}
        }
        frame.changes.borrow_mut().entry(member).or_default().push_back(change);
        frame.has_more.set(true);
        Ok(())
    }

    pub(crate) fn change_late(&self, (number, member): Address, change: LateChange) -> Result<()> {
        match self.frame_of(number) {
            Some(frame) => frame.put_off(member, change),
            None => self.run(number, |_, _, frame| frame.put_off(member, change))?,
        }
        Ok(())
    }

    pub(crate) fn make_changes(&self, frame: &Frame, hand: &mut Hand<'_, '_>, tag: &mut Tag) {
        while let Some(change) = frame.next_change(tag.member) {
            self.apply(frame, hand, tag, change).unwrap_or_else(|error| self.refuse(frame, tag, &error));
        }
    }

    fn refuse(&self, frame: &Frame, tag: &Tag, error: &KeyError) {
        self.notify("fault", (frame.cast.get(), tag.member), fields! { message: readable(&error.to_string()) });
    }

    fn apply(
        &self,
        frame: &Frame,
        hand: &mut Hand<'_, '_>,
        tag: &mut Tag,
        change: Change,
    ) -> std::result::Result<(), KeyError> {
        let scope = &mut Rc::clone(&frame.scope);
        match change {
            Change::Set(key, value) => {
                write(either!(hand, agent => agent.blackboard().get(&key)), value, |value| match value {
                    Some(value) => either!(hand, agent => agent.set_parameter(&key, value)),
                    None => either!(hand, agent => agent.blackboard().clear(&key)),
                })?
            }
            Change::Signal(name, value) => _ = either!(hand, agent => agent.signal_with(&name, value)),
            Change::Undelivered(signal) => either!(hand, agent => agent.report_undelivered(&signal)),
            Change::Wake => either!(hand, agent => agent.wake()),
            Change::Pause => either!(hand, agent => agent.pause(scope)),
            Change::Reset | Change::Leave => {
                if matches!(change, Change::Leave) && !std::mem::replace(&mut tag.is_leaving, true) {
                    frame.put_off(tag.member, LateChange::Remove);
                }
                scope.turn.set_stopping(true);
                match tag.watch() {
                    None => either!(hand, agent => agent.reset_with(None, scope, Options::new())),
                    Some(watch) => {
                        either!(hand, agent => agent.reset_with(None, scope, Options::new().trace(watch.trace())))
                    }
                }
                scope.turn.set_stopping(false);
            }
            Change::Trace(_) | Change::Explain(_) | Change::Record(_) => {
                let mut watch = tag.extras().watch.take().unwrap_or_default();
                match change {
                    Change::Trace(is_on) => watch.events = is_on.then(|| watch.events.take().unwrap_or_default()),
                    Change::Explain(is_on) => {
                        watch.explainer = is_on.then(|| watch.explainer.take().unwrap_or_default());
                    }
                    Change::Record(bytes) => watch.recorder = bytes.map(Recorder::within),
                    _ => {}
                }
                tag.extras().watch = watch.is_on().then_some(watch);
            }
            #[cfg(feature = "native")]
            Change::Describe(badge) => either!(hand, agent => agent.describe(|| badge)),
        }
        Ok(())
    }

    /// Makes all the changes that are left, and those that they lead to.
    #[cold]
    pub(crate) fn finish(&self, cast: &Cast, body: &mut Body, frame: &Frame) {
        let mut gone = Vec::new();
        loop {
            let late = frame.late.borrow_mut().pop_front();
            let waiting = || frame.changes.borrow().keys().next().copied();
            let Some(member) = late.as_ref().map(|&(member, _)| member).or_else(waiting) else { break };
            match late {
                Some((_, LateChange::Remove)) => gone.extend(self.remove(cast, body, frame, member)),
                Some((_, change)) => self.apply_late(cast, body, frame, member, change),
                None if self.visit(cast, body, frame, member, |_, _, _| {}).is_some() => {}
                None => _ = frame.changes.borrow_mut().remove(&member),
            }
        }
        // Only now, so that no task gets a number which the script still has for another.
        if let Some(members) = &cast.members {
            gone.into_iter().for_each(|member| _ = members.borrow_mut().remove(member as usize - 1));
        }
    }

    fn remove(&self, cast: &Cast, body: &mut Body, frame: &Frame, member: u32) -> Option<u32> {
        let tag = match (std::mem::replace(body, Body::Despawned), cast.handle(member)) {
            (Body::Lone(_, tag), _) => Some(tag),
            (Body::Crowd(mut crowd), handle) => {
                // It has had its aborts.
                let tag = handle
                    .and_then(|handle| crowd.despawn(handle, |agent, _| agent.abort(&mut Rc::clone(&frame.scope))));
                *body = Body::Crowd(crowd);
                tag
            }
            (Body::Despawned, _) => None,
        };
        self.unlist(frame.cast.get(), &tag?);
        self.notify("gone", (frame.cast.get(), member), Data::Nil);
        Some(member)
    }

    fn apply_late(&self, cast: &Cast, body: &mut Body, frame: &Frame, member: u32, change: LateChange) {
        let number = frame.cast.get();
        match (change, &mut *body, cast.handle(member)) {
            (LateChange::Spawn(seed, entity), Body::Crowd(crowd), _) => {
                let tag = Tag::new(entity, member);
                self.list(number, &tag);
                let handle = if let Some(seed) = seed { crowd.spawn_seeded(seed, tag) } else { crowd.spawn(tag) };
                cast.members.iter().for_each(|members| members.borrow_mut()[member as usize - 1] = Some(handle));
            }
            (LateChange::Share(board_number, board), own, handle) => {
                match (own, handle) {
                    (Body::Lone(agent, _), _) => agent.share(&board),
                    (Body::Crowd(crowd), Some(handle)) => _ = crowd.share(handle, &board),
                    _ => {}
                }
                self.visit(cast, body, frame, member, |_, _, tag| {
                    self.unlist(number, tag);
                    tag.extras().board = Some((board_number, board));
                    self.list(number, tag);
                });
            }
            // The scale was checked when it was asked for.
            (LateChange::TimeScale(scale), Body::Lone(agent, _), _) => _ = agent.set_time_scale(scale),
            (LateChange::TimeScale(scale), Body::Crowd(crowd), Some(handle)) => _ = crowd.set_time_scale(handle, scale),
            (LateChange::Interval(frames), Body::Crowd(crowd), Some(handle)) => _ = crowd.set_interval(handle, frames),
            _ => {}
        }
    }
}

impl Frame {
    fn next_change(&self, member: u32) -> Option<Change> {
        let mut changes = self.changes.borrow_mut();
        let change = changes.get_mut(&member)?.pop_front();
        if change.is_none() {
            changes.remove(&member);
        }
        change
    }
}
