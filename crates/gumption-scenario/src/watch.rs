//! The traces that can be attached to a run.

use gumption::{Statistics, Trace, record::Recorder};

#[derive(Default)]
pub struct Watch {
    pub recorder: Option<Recorder>,
    pub statistics: Option<Statistics>,
}

impl Watch {
    pub fn trace(&mut self) -> impl Trace {
        (self.recorder.as_mut(), self.statistics.as_mut())
    }
}
