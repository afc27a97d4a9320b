//! Hands agents to the engine, and takes what they have to tell afterwards.

use std::{rc::Rc, time::Duration};

use gumption::{EntityId, FaultKind, Options, Recipient, Signal, Status};
use gumption_host::Busy;

use crate::{
    cast::{Body, Cast, Hand, Tag, either},
    data::{Data, fields},
    directory::Address,
    failure::{Failure, Result},
    runtime::{Change, Frame, Runtime},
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

#[cold]
pub(crate) fn busy(cast: &Cast) -> Failure {
    if cast.members.is_some() { "the crowd is in the middle of its own tick".into() } else { Busy.into() }
}
