//! The types of object that handles name.

use crate::{api::results::GumptionResult::*, failure::Failure};

/// It is in every id, since other languages keep handles as plain numbers, which are easily mixed up.
///
/// Zero is left to the agents of crowds, whose ids are the crowd's own.
#[derive(Clone, Copy)]
pub(crate) enum Sort {
    Agent = 1,
    Crowd,
    Behavior,
    SharedBlackboard,
    DebugLink,
    Save,
    Selector,
    Registry,
    Tree,
    TreeFile,
}

impl Sort {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Crowd => "crowd",
            Self::Behavior => "behavior",
            Self::SharedBlackboard => "shared blackboard",
            Self::DebugLink => "debug link",
            Self::Save => "save",
            Self::Selector => "selector",
            Self::Registry => "registry",
            Self::Tree => "tree",
            Self::TreeFile => "tree file",
        }
    }

    /// Why an id names no living object.
    #[cold]
    pub(crate) fn refusal(self, id: u64) -> Failure {
        let noun = self.noun();
        match id {
            0 => GUMPTION_ERROR_NULL_HANDLE.because(format_args!("the {noun} handle is null")),
            _ => GUMPTION_ERROR_STALE_HANDLE.because(format_args!("the {noun} was destroyed, or never existed")),
        }
    }
}
