//! The world outside, as the interpreter sees it.

use gumption_nodes::{
    Status,
    api::{Next, Question},
};
use gumption_script::value::Value;

use crate::{
    note::Note,
    task::{ANY_TASK, Callee, Context, Memory, Request, Tasks, TickData},
    trace::{Event, Trace},
};

/// The game and the trace, behind pointers so that the interpreter is compiled once.
pub(super) struct Host<'a> {
    pub game: &'a mut dyn Game,
    pub trace: &'a mut dyn Sink,
    pub is_traced: bool,
    pub takes_notes: bool,
}

impl<'a> Host<'a> {
    #[inline(always)]
    pub(super) fn new<R: Trace>(game: &'a mut dyn Game, trace: &'a mut R) -> Self {
        Self { game, trace, is_traced: R::ON, takes_notes: R::TAKES_NOTES }
    }

    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> Host<'_> {
        Host { game: self.game, trace: self.trace, ..*self }
    }
}

pub(super) trait Sink {
    fn event(&mut self, event: Event<'_>);
    fn note(&mut self, note: Note<'_>);
}

impl<R: Trace> Sink for R {
    fn event(&mut self, event: Event<'_>) {
        Trace::event(self, event);
    }

    fn note(&mut self, note: Note<'_>) {
        Trace::note(self, note);
    }
}

/// Tasks by number, with the context already in hand.
pub(super) trait Game {
    fn test(&mut self, call: u32, memory: &mut Memory<'_>) -> bool;
    fn score(&mut self, call: u32, memory: &mut Memory<'_>) -> Option<f64>;
    fn offer(&mut self, call: u32, index: usize, memory: &mut Memory<'_>) -> Option<Value>;
    fn ask(&mut self, call: u32, question: &Question, memory: &mut Memory<'_>) -> Next;
    fn act(&mut self, call: u32, tick_data: &mut TickData, memory: &mut Memory<'_>) -> Status;
    fn abort(&mut self, call: u32, memory: &mut Memory<'_>);
    fn pause(&mut self, call: u32, memory: &mut Memory<'_>);
}

pub(super) struct Lending<'x, 'a, 'b, 'c, T: Tasks> {
    pub calls: &'x [Callee<T>],
    pub context: &'x mut Context<'a, 'b, 'c, T>,
}

impl<T: Tasks> Game for Lending<'_, '_, '_, '_, T> {
    fn test(&mut self, call: u32, memory: &mut Memory<'_>) -> bool {
        self.calls[call as usize].test::<ANY_TASK>(self.context, memory)
    }

    fn score(&mut self, call: u32, memory: &mut Memory<'_>) -> Option<f64> {
        self.calls[call as usize].score(self.context, memory)
    }

    fn offer(&mut self, call: u32, index: usize, memory: &mut Memory<'_>) -> Option<Value> {
        self.calls[call as usize].offer(self.context, index, memory)
    }

    fn ask(&mut self, call: u32, question: &Question, memory: &mut Memory<'_>) -> Next {
        self.calls[call as usize].ask(self.context, question, memory)
    }

    fn act(&mut self, call: u32, tick_data: &mut TickData, memory: &mut Memory<'_>) -> Status {
        self.calls[call as usize].act::<ANY_TASK>(self.context, tick_data, memory)
    }

    fn abort(&mut self, call: u32, memory: &mut Memory<'_>) {
        self.calls[call as usize].abort(self.context, memory);
    }

    fn pause(&mut self, call: u32, memory: &mut Memory<'_>) {
        self.calls[call as usize].pause(self.context, memory);
    }
}

/// An answer that a debugger gives in place of a task's.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "only the debug link forces"))]
pub(crate) enum Forced {
    Result(bool),
    Score(f64),
}

pub(super) struct Forcing<'a> {
    pub game: &'a mut dyn Game,
    /// By site.
    pub answers: &'a [(u32, Forced)],
}

impl Forcing<'_> {
    fn answer(&self, memory: &Memory<'_>) -> Option<Forced> {
        self.answers.iter().find(|&&(site, _)| site == memory.site).map(|&(_, answer)| answer)
    }
}

impl Game for Forcing<'_> {
    fn test(&mut self, call: u32, memory: &mut Memory<'_>) -> bool {
        let Some(Forced::Result(result)) = self.answer(memory) else { return self.game.test(call, memory) };
        result
    }

    fn score(&mut self, call: u32, memory: &mut Memory<'_>) -> Option<f64> {
        let Some(Forced::Score(score)) = self.answer(memory) else { return self.game.score(call, memory) };
        Some(score)
    }

    fn offer(&mut self, call: u32, index: usize, memory: &mut Memory<'_>) -> Option<Value> {
        self.game.offer(call, index, memory)
    }

    fn ask(&mut self, call: u32, question: &Question, memory: &mut Memory<'_>) -> Next {
        self.game.ask(call, question, memory)
    }

    fn act(&mut self, call: u32, tick_data: &mut TickData, memory: &mut Memory<'_>) -> Status {
        let Some(Forced::Result(result)) = self.answer(memory) else { return self.game.act(call, tick_data, memory) };
        // To the game, this run is cut short.
        if !tick_data.first {
            tick_data.request = Request::Abort;
        }
        result.into()
    }

    fn abort(&mut self, call: u32, memory: &mut Memory<'_>) {
        self.game.abort(call, memory);
    }

    fn pause(&mut self, call: u32, memory: &mut Memory<'_>) {
        self.game.pause(call, memory);
    }
}
