//! What the engine keeps for one script.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, VecDeque},
    ops::Deref,
    rc::Rc,
};

use gumption::{EntityId, SharedBlackboard, Signal, Value};

use crate::{
    cast::Tag,
    data::{Data, fields},
    directory::{Address, Directory},
    failure::Result,
    objects::{NOTHING, object_number},
    script::{Scope, Script},
    things::{Thing, Things},
};

/// How deep tasks may tick other agents. Each level takes a part of a stack that scripts keep short.
const MOST_LEVELS: usize = 32;

/// The engine, for one Lua state or one instance of WebAssembly.
pub struct Runtime {
    pub(crate) things: Things,
    pub(crate) by_entity: RefCell<Directory>,
    pub(crate) by_board: RefCell<Directory>,
    script: Rc<dyn Script>,
    /// Those below `depth` are in use.
    frames: RefCell<Vec<Rc<Frame>>>,
    depth: Cell<usize>,
    notices: RefCell<Vec<Data>>,
}

/// One stay of an agent or a crowd in the engine, with what has to wait meanwhile.
pub(crate) struct Frame {
    pub scope: Rc<Scope>,
    pub cast: Cell<u32>,
    /// By member.
    pub changes: RefCell<BTreeMap<u32, VecDeque<Change>>>,
    pub late: RefCell<VecDeque<(u32, LateChange)>>,
    /// Each with its sender, and the sender's board.
    pub sent: RefCell<Vec<(u32, Option<u32>, Signal)>>,
    /// Those whose keys may have been written.
    pub boards: RefCell<Vec<u32>>,
    /// Whether any of the last four has something in it.
    pub has_more: Cell<bool>,
}

/// What can be done to an agent before and after its own turn.
pub(crate) enum Change {
    Set(String, Option<Value>),
    Signal(String, Option<Value>),
    Undelivered(Signal),
    Wake,
    Pause,
    Reset,
    Leave,
    Trace(bool),
    Explain(bool),
    /// With the most bytes to keep, or to stop.
    Record(Option<usize>),
    #[cfg(feature = "native")]
    Describe(gumption::Badge),
}

/// What needs the whole crowd.
pub(crate) enum LateChange {
    Spawn(Option<u64>, Option<EntityId>),
    Share(u32, SharedBlackboard),
    TimeScale(f64),
    Interval(u8),
    Remove,
}

/// A frame that is in use.
pub(crate) struct Entered<'a>(&'a Runtime, Rc<Frame>);

impl Runtime {
    /// With nothing in it.
    pub fn new(script: impl Script + 'static) -> Self {
        let (things, by_entity, by_board, frames, depth, notices) = Default::default();
        Self { things, by_entity, by_board, script: Rc::new(script), frames, depth, notices }
    }

    /// Drops what the script has collected. As in Rust, that aborts nothing.
    pub fn release(&self, number: u32) {
        if let Some(Thing::Cast(cast)) = self.things.remove(number)
            && let Ok(body) = cast.body.try_borrow()
        {
            body.agents().for_each(|(_, tag)| self.unlist(number, tag));
        }
    }

    /// Whether the script should [take](Self::take_notices) them. It asks after each request and each tick.
    #[inline]
    pub fn has_notices(&self) -> bool {
        !self.notices.borrow().is_empty()
    }

    /// A list of what has happened. Each has a `kind`, and the `number` and the `member` of whom it is about.
    ///
    /// | `kind` | Means |
    /// | --- | --- |
    /// | `hold` | This agent or shared blackboard now needs exactly these `objects`. |
    /// | `gone` | This agent has been despawned, and its number as a member is free. |
    /// | `fault` | A mistake has shown, with a `message`, and the `name`, the `file` and the `line` of its node. |
    /// | `sent` | The tree has sent the signal `name` with a `value`, which has been delivered. |
    /// | `events` | Its trace has seen these `events`. |
    pub fn take_notices(&self) -> Data {
        Data::List(self.notices.take())
    }

    pub(crate) fn notify(&self, kind: &str, (number, member): Address, details: Data) {
        self.notices.borrow_mut().push(fields! { kind: kind, number: number, member: member }.with(details));
    }

    /// Tells the script if the objects that `visit` finds are no longer those in `held`.
    #[inline]
    pub(crate) fn hold(
        &self,
        holder: Address,
        held: &[EntityId],
        visit: impl Fn(&mut dyn FnMut(EntityId)),
    ) -> Option<Vec<EntityId>> {
        let is_object = |entity| object_number(entity).is_some();
        let (mut rest, mut is_same) = (held.iter(), true);
        visit(&mut |entity| is_same &= !is_object(entity) || rest.next() == Some(&entity));
        if is_same && rest.len() == 0 {
            return None;
        }
        let mut objects = Vec::new();
        visit(&mut |entity| objects.extend(is_object(entity).then_some(entity)));
        self.notify("hold", holder, fields! { objects: Data::list(objects.iter().copied()) });
        Some(objects)
    }

    pub(crate) fn hold_for_board(&self, number: u32) {
        _ = self.things.board(number, |own| {
            let visit = |visit: &mut dyn FnMut(EntityId)| {
                own.board.forget_entities(|entity| {
                    visit(entity);
                    entity == NOTHING
                });
            };
            self.hold((number, 0), &own.held, visit).into_iter().for_each(|objects| own.held = objects);
        });
    }

    pub(crate) fn list(&self, cast: u32, tag: &Tag) {
        tag.entity.inspect(|entity| self.by_entity.borrow_mut().insert(entity.0, (cast, tag.member)));
        tag.board().inspect(|&&(board, _)| self.by_board.borrow_mut().insert(board.into(), (cast, tag.member)));
    }

    pub(crate) fn unlist(&self, cast: u32, tag: &Tag) {
        tag.entity.inspect(|entity| self.by_entity.borrow_mut().remove(entity.0, (cast, tag.member)));
        tag.board().inspect(|&&(board, _)| self.by_board.borrow_mut().remove(board.into(), (cast, tag.member)));
    }

    #[inline]
    pub(crate) fn enter(&self, cast: u32) -> Entered<'_> {
        let (depth, mut frames) = (self.depth.get(), self.frames.borrow_mut());
        if depth == frames.len() {
            let (changes, late, sent, boards, has_more) = Default::default();
            let scope = Rc::new(Scope::new(Rc::clone(&self.script)));
            frames.push(Rc::new(Frame { scope, cast: Cell::new(0), changes, late, sent, boards, has_more }));
        }
        frames[depth].cast.set(cast);
        self.depth.set(depth + 1);
        Entered(self, Rc::clone(&frames[depth]))
    }

    /// For all that can call a task.
    #[inline]
    pub(crate) fn check_depth(&self) -> Result<()> {
        if self.depth.get() < MOST_LEVELS {
            return Ok(());
        }
        Err(format!("tasks have ticked or stopped other agents {MOST_LEVELS} levels deep, which is the limit").into())
    }

    /// The frame that this agent or crowd is in. For 0 it is that of the task which is being called.
    pub(crate) fn frame_of(&self, cast: u32) -> Option<Rc<Frame>> {
        self.frames.borrow()[..self.depth.get()].iter().rfind(|frame| cast == 0 || frame.cast.get() == cast).cloned()
    }
}

impl Frame {
    pub(crate) fn put_off(&self, member: u32, change: LateChange) {
        self.late.borrow_mut().push_back((member, change));
        self.has_more.set(true);
    }
}

impl Deref for Entered<'_> {
    type Target = Frame;

    #[inline]
    fn deref(&self) -> &Frame {
        &self.1
    }
}

impl Drop for Entered<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.depth.update(|depth| depth - 1);
    }
}
