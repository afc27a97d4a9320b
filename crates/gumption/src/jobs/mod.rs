//! A job board, for colony-style work: the player posts requests, and characters take those that their job serves.
//!
//! An **ability** is a [`Behavior`](crate::Behavior) that serves a kind of [`Request`], and a **job** is a named
//! set of abilities. A [`JobBoard`] holds the requests, the work in progress and what that has reserved. A context
//! that implements [`Worker`] works the board from one branch of its own tree, through [`find`], [`work`] and
//! [`interrupt`].
//!
//! ```
//! use gumption::jobs::{self, JobBoard, Request, Worker};
//! use gumption::{Behavior, EntityId, Status, Tick, Tree};
//! use std::time::Duration;
//!
//! type Jobs = JobBoard<Farmer<'static>>;
//!
//! struct Farmer<'a> { id: EntityId, jobs: &'a mut Jobs, sown: &'a mut Vec<u32> }
//!
//! impl Worker for Farmer<'_> {
//!     type Tasks = Farmer<'static>;
//!     type Resource = EntityId;
//!
//!     fn id(&self) -> EntityId { self.id }
//!     fn jobs(&self) -> &Jobs { self.jobs }
//!     fn jobs_mut(&mut self) -> &mut Jobs { self.jobs }
//! }
//!
//! #[gumption::tasks]
//! impl Farmer<'_> {
//!     fn work(&mut self, tick: &mut Tick) -> Status { jobs::work(self, tick.dt()) }
//!
//!     #[abort(work)]
//!     fn down_tools(&mut self) { jobs::interrupt(self) }
//!
//!     fn sow(&mut self, row: u32) { self.sown.push(row) }
//! }
//!
//! let sow = Behavior::new(&Tree::parse("tree sow row\n  sow! $row")?)?;
//! let mut agent = Behavior::<Farmer>::new(&Tree::parse("tree farmer\n  work")?)?.spawn();
//!
//! let (mut jobs, id, mut sown) = (Jobs::new(), EntityId(1), Vec::new());
//! jobs.add_job("farmer", [("sow", &sow)])?;
//! jobs.set_job(id, "farmer")?;
//! jobs.post(Request::new("sow").with("row", 3))?;
//!
//! agent.tick(Duration::from_secs(1), &mut Farmer { id, jobs: &mut jobs, sown: &mut sown });
//! assert_eq!(sown, [3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod ability;
mod board;
pub(crate) mod entry;
mod error;
mod event;
mod failure;
mod guard;
pub(crate) mod position;
pub(crate) mod queue;
pub(crate) mod reloading;
pub(crate) mod request;
mod reservations;
#[cfg(feature = "spatial")]
mod rtree;
#[cfg(not(feature = "spatial"))]
mod scan;
mod search;
mod slab;
mod sorted_slots;
pub(crate) mod wait_list;
mod work;
mod worker;
pub(crate) mod worker_state;

pub use board::JobBoard;
pub use error::JobError;
pub use event::{Event, EventKind};
pub use failure::Failure;
pub use request::{Request, RequestId, State};
pub use search::find;
pub use work::{catch_up, interrupt, interrupt_with, pause, work, work_with};
pub use worker::Worker;
