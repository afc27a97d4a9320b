//! Answers that a debugger gives in place of tasks.

use gumption_script::value::Value;

use super::Game;
use crate::{
    status::Status,
    task::{Memory, Next, Question, Request, TickData},
};

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "only the debug link forces"))]
pub(crate) enum Forced {
    Result(bool),
    Score(f64),
}

pub(super) struct Forcing<'a, G> {
    pub game: G,
    /// By site.
    pub answers: &'a [(u32, Forced)],
}

impl<G> Forcing<'_, G> {
    fn answer(&self, memory: &Memory<'_>) -> Option<Forced> {
        self.answers.iter().find(|&&(site, _)| site == memory.site).map(|&(_, answer)| answer)
    }
}

impl<G: Game> Game for Forcing<'_, G> {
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
}
