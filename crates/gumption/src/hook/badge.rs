use alloc::string::{String, ToString};
use core::fmt::Display;

/// How the debugger lists an agent. See [`Agent::describe`](crate::Agent::describe).
#[derive(Clone, Debug, Default)]
#[must_use]
#[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "only the debug link reads it"))]
pub struct Badge {
    pub(super) name: String,
    pub(super) position: Option<[f32; 2]>,
}

impl Badge {
    /// With this name, by which the page also finds the agent again when the game restarts.
    pub fn new(name: impl Display) -> Self {
        Self { name: name.to_string(), position: None }
    }

    /// Puts it on the debugger's map, where `y` goes up.
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: (x.is_finite() && y.is_finite()).then_some([x, y]), ..self }
    }
}
