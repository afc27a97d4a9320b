//! What the page wants of a tick. An agent goes by its own flags and the page's together.

pub(crate) type Flags = u16;

/// The game is to describe the agent.
pub(crate) const BADGE: Flags = 1;
/// The agent's whole state is to be copied after the tick, and not only where it is.
pub(crate) const COPY: Flags = 1 << 1;
/// The agent is recorded for the page.
pub(crate) const WATCHED: Flags = 1 << 2;
/// The agent is a part of another, as a worker's ability is.
pub(crate) const PART: Flags = 1 << 3;
/// The game has so few agents that all are recorded.
pub(crate) const SMALL: Flags = 1 << 4;
/// Every tick is traced, and each agent's last is kept.
pub(crate) const TRACE: Flags = 1 << 5;
/// The game is paused, or on its way to a pause.
pub(crate) const STOPPING: Flags = 1 << 6;
/// No agent has ticked since the link last looked.
pub(crate) const STILL: Flags = 1 << 7;
/// The tick is no part of a crowd's frame, so it has to keep the mirror up to date itself.
pub(crate) const ALONE: Flags = 1 << 8;

/// With any of these, the debugger may want to trace the tick.
pub(crate) const TRACED: Flags = WATCHED | PART | SMALL | TRACE;
