//! Hands agents to the engine. A task may ask for any change meanwhile, and it is made as soon as it can be.

use std::{rc::Rc, time::Duration};

use gumption::{EntityId, FaultKind, KeyError, Options, Recipient, Signal, Status, record::Recorder};
use gumption_host::{Busy, write};

use crate::{
    cast::{Body, Cast, Hand, Tag, either},
    data::{Data, fields},
    directory::Address,
    failure::{Failure, Result},
    objects::readable,
    runtime::{Change, Frame, LateChange, Runtime},
    watch::describe_fault,
};

pub(crate) const DESPAWNED: &str = "the agent has been despawned";

impl Runtime {
    /// Ticks a crowd, which counts as running, or a lone agent, whose budget is its behavior's if it is 0.
    #[inline]
    pub fn tick(&self, number: u32, seconds: f64, budget: u32) -> std::result::Result<Status, Failure> {
        if !(0.0..1e10).contains(&seconds) {
            return Err(format!("a tick cannot last {seconds} seconds").into());
        }
        let dt = Duration::from_nanos((seconds * 1e9 + 0.5) as u64);
        self.check_depth()?;
        self.run(number, |_, body, frame| {
            let scope = &mut Rc::clone(&frame.scope);
            match body {
                Body::Lone(agent, tag) => {
                    scope.member.set(0);
                    let options = if budget == 0 { Options::new() } else { Options::new().budget(budget) };
                    let status = match tag.watch() {
                        None => agent.tick_with(dt, scope, options),
                        Some(watch) => agent.tick_with(dt, scope, options.trace(watch.trace())),
                    };
                    self.settle(frame, &mut Hand::Lone(agent), tag);
                    Ok(status)
                }
                Body::Crowd(crowd) => {
                    crowd.tick(dt, |member, tag| {
                        scope.member.set(tag.member);
                        self.catch_up(frame, &mut Hand::Member(member), tag);
                        match (tag.is_leaving, tag.watch()) {
                            (true, _) => {}
                            (_, None) => _ = member.tick(scope),
                            (_, Some(watch)) => _ = member.tick_with(scope, Options::new().trace(watch.trace())),
                        }
                        self.settle(frame, &mut Hand::Member(member), tag);
                    });
                    Ok(Status::Running)
                }
                Body::Despawned => Err(DESPAWNED.into()),
            }
        })?
    }

    /// Moves a lone agent or a crowd to its behavior's newest version, unless it is in a tick.
    pub(crate) fn take_up(&self, number: u32) -> Result<()> {
        self.check_depth()?;
        if self.frame_of(number).is_some() {
            return Ok(());
        }
        self.run(number, |_, body, frame| match body {
            Body::Lone(agent, tag) => {
                frame.scope.member.set(0);
                agent.catch_up(&mut Rc::clone(&frame.scope));
                self.settle(frame, &mut Hand::Lone(agent), tag);
            }
            Body::Crowd(crowd) => _ = crowd.catch_up(),
            Body::Despawned => {}
        })
    }

    /// Does something with an agent or a crowd now, and then all that has had to wait for it.
    #[inline]
    pub(crate) fn run<R>(&self, number: u32, operation: impl FnOnce(&Cast, &mut Body, &Frame) -> R) -> Result<R> {
        let cast = self.things.cast(number, |cast| Rc::clone(cast))?;
        let mut body = cast.body.try_borrow_mut().map_err(|_| busy(&cast))?;
        let frame = self.enter(number);
        let result = operation(&cast, &mut body, &frame);
        if frame.has_more.get() {
            self.finish(&cast, &mut body, &frame);
            let (sent, boards) = (frame.sent.take(), frame.boards.take());
            frame.has_more.set(false);
            drop((frame, body));
            boards.into_iter().for_each(|board| self.hold_for_board(board));
            sent.into_iter().for_each(|(member, board, signal)| self.deliver((number, member), board, signal));
        }
        Ok(result)
    }

    /// As [`run`](Self::run), for one agent. `None` if that has been despawned.
    pub(crate) fn with_agent<R>(
        &self,
        (number, member): Address,
        operation: impl FnOnce(&Frame, &mut Hand<'_, '_>, &mut Tag) -> R,
    ) -> Result<Option<R>> {
        self.run(number, |cast, body, frame| self.visit(cast, body, frame, member, operation))
    }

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

    pub(crate) fn visit<R>(
        &self,
        cast: &Cast,
        body: &mut Body,
        frame: &Frame,
        member: u32,
        operation: impl FnOnce(&Frame, &mut Hand<'_, '_>, &mut Tag) -> R,
    ) -> Option<R> {
        frame.scope.member.set(member);
        cast.visit(body, member, |mut hand, tag| {
            let result = operation(frame, &mut hand, tag);
            self.settle(frame, &mut hand, tag);
            result
        })
    }

    /// Makes the changes that wait for this agent.
    #[inline(always)]
    fn catch_up(&self, frame: &Frame, hand: &mut Hand<'_, '_>, tag: &mut Tag) {
        if frame.has_more.get() {
            self.make_changes(frame, hand, tag);
        }
    }

    fn make_changes(&self, frame: &Frame, hand: &mut Hand<'_, '_>, tag: &mut Tag) {
        while let Some(change) = frame.next_change(tag.member) {
            self.apply(frame, hand, tag, change).unwrap_or_else(|error| self.refuse(frame, tag, &error));
        }
    }

    /// Ends an agent's turn, and takes what it has to tell.
    #[inline(always)]
    fn settle(&self, frame: &Frame, hand: &mut Hand<'_, '_>, tag: &mut Tag) {
        self.catch_up(frame, hand, tag);
        frame.scope.turn.end();
        if tag.extras.is_some() || either!(hand, agent => agent.activity()).has_keys_or_fault() {
            self.take_news(frame, hand, tag);
        }
    }

    fn take_news(&self, frame: &Frame, hand: &mut Hand<'_, '_>, tag: &mut Tag) {
        let (address, board) = ((frame.cast.get(), tag.member), tag.board().map(|&(board, _)| board));
        while let Some(signal) = either!(hand, agent => agent.take_sent()) {
            frame.sent.borrow_mut().push((tag.member, board, signal));
            frame.has_more.set(true);
        }
        if let Some(events) = tag.watch().and_then(|watch| watch.events.as_mut()).filter(|events| !events.is_empty()) {
            self.notify("events", address, fields! { events: Data::List(std::mem::take(events)) });
        }
        while let Some(fault) = either!(hand, agent => agent.take_fault()) {
            if !(frame.scope.has_reported.get() && fault.kind() == FaultKind::Task) {
                self.notify("fault", address, describe_fault(&fault.to_string(), fault.node()));
            }
        }
        frame.scope.has_reported.set(false);
        let agent = either!(hand, agent => agent.activity());
        let held = tag.extras.as_ref().map_or(&[][..], |extras| &extras.held);
        if let Some(objects) = self.hold(address, held, |visit| agent.visit_entities(visit)) {
            tag.extras().held = objects;
        }
        if let Some(board) = board.filter(|board| frame.boards.borrow().last() != Some(board)) {
            frame.boards.borrow_mut().push(board);
            frame.has_more.set(true);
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
    fn finish(&self, cast: &Cast, body: &mut Body, frame: &Frame) {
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
        cast.members
            .iter()
            .for_each(|members| gone.iter().for_each(|&member| _ = members.borrow_mut().remove(member as usize - 1)));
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

    fn deliver(&self, sender: Address, board: Option<u32>, signal: Signal) {
        let receivers = match (signal.to(), board) {
            (Recipient::Entity(EntityId(entity)), _) => self.by_entity.borrow().find(entity),
            (_, Some(board)) => self.by_board.borrow().find(board.into()),
            _ => vec![sender],
        };
        // Neither change can be refused.
        for &receiver in &receivers {
            _ = self.change(receiver, Change::Signal(signal.name().into(), signal.value().cloned()));
        }
        self.notify("sent", sender, fields! { name: signal.name(), value: signal.value() });
        if receivers.is_empty() && signal.to() != Recipient::Squad {
            _ = self.change(sender, Change::Undelivered(signal));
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

#[cold]
pub(crate) fn busy(cast: &Cast) -> Failure {
    if cast.members.is_some() { "the crowd is in the middle of its own tick".into() } else { Busy.into() }
}
