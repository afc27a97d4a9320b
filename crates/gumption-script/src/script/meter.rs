//! Keeps text within its limits, so that neither an agent's memory nor the time of a step can run away.

use super::error::ScriptError;
use crate::{limits, value::Value};

/// Follows one run of a script.
pub(super) struct TextMeter {
    /// The bytes in the longest text that may be made.
    longest: usize,
    /// The bytes that operators have been handed.
    handed: usize,
}

impl TextMeter {
    #[inline(always)]
    pub(super) fn new(longest: usize) -> Self {
        Self { longest, handed: 0 }
    }

    /// Applies an operator to these operands. None takes longer than in proportion to their text.
    #[inline(always)]
    pub(super) fn apply<'v>(
        &mut self,
        operands: impl IntoIterator<Item = &'v Value>,
        operator: impl FnOnce() -> Result<Value, ScriptError>,
    ) -> Result<Value, ScriptError> {
        for operand in operands {
            if let Value::Text(text) = operand {
                let most = self.longest * limits::TEXTS_IN_A_STEP;
                self.handed += text.len();
                if self.handed > most {
                    return Err(ScriptError::MuchText(most));
                }
            }
        }
        let result = operator();
        if matches!(&result, Ok(Value::Text(text)) if text.len() > self.longest) {
            return Err(ScriptError::LongText(self.longest));
        }
        result
    }
}
