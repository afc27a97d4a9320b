//! What the crate's own traces learn besides events: the agent's state, and what its tasks and ops went by.

use alloc::sync::Arc;

use gumption_nodes::{
    Status,
    api::{Findings, KeyTable, Next, Weighing},
};
use gumption_script::{diagnostic::NodeId, script::Script, value::Value};

use crate::{
    place::Place,
    state::{Activity, Keys, Now},
    tree::settings::{for_task, reads_keys},
};

/// It shows the machine's insides, so other crates can read almost nothing of it.
#[derive(Clone, Copy)]
pub struct Note<'a>(pub(crate) Detail<'a>);

impl<'a> Note<'a> {
    /// If a task that ignores its settings may be about to be called: each that it is given, as it stands now. A bare
    /// value has no name, and one that cannot be worked out, such as an empty key, has no value.
    pub fn settings(self) -> Option<impl Iterator<Item = (Option<&'a str>, Option<Value>)>> {
        let Detail::Calling { place, mut keys } = self.0 else { return None };
        let (node, mut scripts) = (place.node(), place.program.ignored_settings.get(&place.site).into_iter().flatten());
        Some(for_task(node).map(move |setting| {
            let mut read = || scripts.next()?.as_ref()?.run(&mut keys).ok();
            (setting.key.as_deref(), if reads_keys(setting) { read() } else { Some(setting.value.clone()) })
        }))
    }
}

impl<'a> From<Detail<'a>> for Note<'a> {
    #[inline(always)]
    fn from(detail: Detail<'a>) -> Self {
        Self(detail)
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "only the debug link reads it all"))]
pub(crate) enum Detail<'a> {
    /// Events that are not between this and `After` are the aborts of an older version of the behavior.
    Before {
        agent: Activity<'a>,
        call: Call,
    },
    /// A reset has no status.
    After {
        agent: Activity<'a>,
        status: Option<Status>,
    },
    /// What follows happens in this recursive call, or with zero in the agent itself.
    Frame(u32),
    /// A task may be about to be called.
    Calling {
        place: Place<'a>,
        keys: Keys<'a>,
    },
    Replied {
        place: Place<'a>,
        reply: Reply<'a>,
        reason: Option<&'a str>,
        keys: Keys<'a>,
    },
    /// A node is about to go by the keys of a script.
    Reading {
        site: u32,
        script: Option<&'a Script>,
        keys: Keys<'a>,
    },
    /// A built-in node has written a key.
    Stored {
        site: u32,
        slot: u32,
        keys: Keys<'a>,
    },
    /// The event that comes next finds the keys so.
    Reached {
        place: Place<'a>,
        keys: Keys<'a>,
    },
    TimeLeft {
        site: u32,
        left: u64,
    },
    /// As [`Report::Moved`](gumption_nodes::api::Report::Moved).
    Moved {
        line: u32,
        branch: Option<u32>,
        waited: Option<u64>,
    },
    /// A place has been asked for. If it was refused, these hold it.
    Claimed {
        site: u32,
        name: &'a Arc<str>,
        holders: Option<&'a [u64]>,
    },
    Planned {
        site: u32,
        findings: &'a Findings,
        keys: &'a KeyTable,
    },
    /// The task that has just been called has left the random stream so.
    Drew(u64),
    Weighed {
        site: u32,
        /// As the bits of `f64`s.
        scores: &'a [u64],
        /// They are as in the node's last weighing, but for the option that was chosen there and has failed.
        is_repeat: bool,
        weighing: Weighing,
    },
}

/// What the game has asked of an agent.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "save"), expect(dead_code, reason = "only the recorder reads it all"))]
pub(crate) enum Call {
    Tick { now: Now, budget: u32 },
    Reset(Option<NodeId>),
}

/// What a task handed back, before the engine made anything of it.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "save"), expect(dead_code, reason = "only the recorder reads replies"))]
pub(crate) enum Reply<'a> {
    Result {
        status: Status,
        sleep: u64,
        reset: bool,
    },
    Score(Option<f64>),
    Target(Option<&'a Value>),
    Next(Next),
    /// An abort or a pause has been delivered.
    Told,
}
