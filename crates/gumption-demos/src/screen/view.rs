use std::time::Duration;

use gumption::{Activity, Agent, Tasks, Tree, Value};
use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::Rect,
    style::Color,
    text::{Line, Span},
};

use crate::{AgentId, Game};

/// How a game looks, and what its keys do.
pub trait View: Game {
    /// What to watch for, in a few sentences.
    const ABOUT: &str;
    /// Its own keys, each with what it does in a word or two.
    const KEYS: &[(&str, &str)] = &[];
    /// The game time that passes in a second at normal speed.
    const PACE: Duration = Duration::from_secs(1);

    /// Draws the world, in an area of any size.
    fn draw(&self, selected: usize, area: Rect, buffer: &mut Buffer);

    /// The signs that it draws, each with its meaning.
    fn legend() -> Vec<(Span<'static>, &'static str)>;

    /// The score, in a few words.
    fn headline(&self) -> String;

    /// The colour of an event in the log.
    fn tint(event: &Self::Event) -> Color;

    /// The character whom an event is about. The log leaves out those about others than the selected one.
    fn subject(_event: &Self::Event) -> Option<usize> {
        None
    }

    /// How many characters can be selected. There is always one.
    fn characters(&self) -> usize {
        1
    }

    /// What to show of a character.
    fn character_view(&self, character: usize) -> CharacterView<'_>;

    /// Words for a value on a blackboard that only the game can read, such as an entity.
    fn describe(&self, _value: &Value) -> Option<String> {
        None
    }

    /// Takes a key that the shell has no use for.
    fn press(&mut self, _key: KeyCode, _selected: usize) {}
}

/// A character, as the side pane shows it.
pub struct CharacterView<'a> {
    /// Its name.
    pub name: String,
    /// A few short lines about its state.
    pub facts: Vec<Line<'static>>,
    /// Its agents, whose trees are shown one under the other.
    pub minds: Vec<AgentView<'a>>,
}

/// An agent, whatever its tasks.
pub struct AgentView<'a> {
    /// The name under which it is ticked.
    pub id: AgentId,
    /// Its behavior's tree.
    pub tree: &'a Tree,
    /// What it is doing.
    pub activity: Activity<'a>,
}

impl<'a> AgentView<'a> {
    /// The mind of an agent that the game holds.
    pub fn of<T: Tasks>(id: AgentId, agent: &'a Agent<T>) -> Self {
        Self { id, tree: agent.behavior().tree(), activity: agent.activity() }
    }
}
