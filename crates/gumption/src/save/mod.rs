//! Saves: state in a versioned, self-describing form that later releases and later trees can load.

mod agent;
mod document;
mod entity;
mod fields;
mod file;
mod hash;
mod jobs;
mod others;
mod outline;
mod plans;
mod read;
mod remap;
mod version_1;
mod write;

pub use self::file::Save;
pub(crate) use self::{
    document::{Datum, KeyName, SavedAgent, SavedTree, is_default, object_address, sparse},
    file::{Subject, refuse},
    hash::{Digest, StateHasher},
    outline::Tokens,
    read::Reader,
    write::Writer,
};
