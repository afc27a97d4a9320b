//! gumption decides what game characters do, with behavior trees and utility AI.
//!
//! A tree is data, from a file or built in code. A registry holds the game's tasks. Together they make a behavior,
//! which is checked once and shared. An agent is one character's progress through it, and a crowd packs many.
//!
//! ERRORS. A function that can fail returns a `GumptionResult`, and `gumption_last_error` says more. Unless its
//! comment says otherwise it has then changed nothing, and what it gives through a pointer is zero.
//!
//! HANDLES. Objects are named by small structs, passed by value. All zeroes is null. Once an object is destroyed its
//! handle is refused for good. Objects may be destroyed in any order: each keeps what it needs of the others.
//!
//! OPTIONS. A struct whose name ends in `Def` or `Options` must come from its `gumption_default_` function. Where a
//! comment says so, NULL means the defaults. New options take the place of `reserved`, so sizes never change.
//!
//! MEMORY. Text is UTF-8 and ends in a zero. The library copies all that it is given, but for pointers named
//! `user_data` or `context`, which it only hands back. You never free what it gives you: text is lent until the
//! same thread next calls the same function, and lists and bytes are copied to your buffer.
//!
//! BUFFERS. A function that fills one writes as much as fits and gives the whole count. If that is more than the
//! capacity it returns GUMPTION_ERROR_SHORT_BUFFER. To ask only for the count, pass NULL and 0.
//!
//! TIME is seconds of game time, rounded to the nanosecond: not negative, and under 292 years.
//!
//! THREADS. Any thread may call any function. An agent, or a crowd with all its agents, serves one thread at a time:
//! another gets GUMPTION_ERROR_BUSY at once. All other objects may be used by many threads. Callbacks run on the
//! thread that ticks.
//!
//! CALLBACKS must return: no exception, `longjmp` or switch of fibers may leave one. They may call any function on
//! other objects. On their own agent they may call `gumption_agent_get` and `gumption_agent_active`; an instant or
//! an action's tick may call `gumption_agent_set`, and an action's tick `gumption_agent_reset`. Anything else on that
//! agent, its crowd or the crowd's other agents is GUMPTION_ERROR_REENTRY.

// The header has a section for each, in this order.

pub mod results;

pub mod handles;

pub mod values;

pub mod trees;

pub mod nodes;

pub mod calls;

pub mod tasks;

pub mod behaviors;

pub mod agents;

pub mod activity;

pub mod blackboards;

pub mod crowds;

pub mod signals;

pub mod events;

pub mod selectors;

pub mod saves;

pub mod debugging;

pub mod languages;
