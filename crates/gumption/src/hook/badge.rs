use alloc::{
    string::{String, ToString},
    vec::Vec,
};
use core::fmt::Display;

use gumption_script::value::Value;

/// How the debugger lists an agent. See [`Agent::describe`](crate::Agent::describe).
#[derive(Clone, Debug, Default)]
#[must_use]
#[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "only the debug link reads it"))]
pub struct Badge {
    pub(super) name: String,
    pub(super) values: Vec<(String, Value)>,
    pub(super) position: Option<[f32; 2]>,
    pub(super) is_inside_caller: bool,
}

impl Badge {
    /// With this name, by which the page also finds the agent again when the game restarts.
    pub fn new(name: impl Display) -> Self {
        Self { name: name.to_string(), ..Self::default() }
    }

    /// Adds a value to the name, with the game's own name for an entity or an object: "dig Grim Hollow". If there are
    /// several, each has its key.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.values.push((key.into(), value.into()));
        self
    }

    /// Puts it on the debugger's map, where `y` goes up.
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: (x.is_finite() && y.is_finite()).then_some([x, y]), ..self }
    }

    /// Makes it a part of the agent whose action is calling, as a job's ability is of its worker.
    ///
    /// The debugger then shows it inside that action, records the two together, and lists only the caller.
    pub fn inside_caller(self) -> Self {
        Self { is_inside_caller: true, ..self }
    }
}
