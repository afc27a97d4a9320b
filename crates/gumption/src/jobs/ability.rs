//! Jobs, their abilities, and how a request's data gets into an ability's keys.

use alloc::{boxed::Box, format, vec::Vec};

use super::{error::JobError, request::Request};
use crate::{agent::Agent, behavior::Behavior, task::Tasks};

pub(crate) struct Job<T: Tasks> {
    pub name: Box<str>,
    /// By the kind of request that each serves.
    abilities: Vec<(Box<str>, Behavior<T>)>,
}

impl<T: Tasks> Job<T> {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.into(), abilities: Vec::new() }
    }

    pub(super) fn learn(&mut self, kind: &str, ability: Behavior<T>) -> Result<(), JobError> {
        if self.ability(kind).is_some() {
            return Err(JobError(format!("the job `{}` has two abilities for `{kind}`", self.name)));
        }
        self.abilities.push((kind.into(), ability));
        Ok(())
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = &str> {
        self.abilities.iter().map(|(kind, _)| &**kind)
    }

    pub(crate) fn ability(&self, kind: &str) -> Option<&Behavior<T>> {
        self.abilities.iter().find(|(served, _)| **served == *kind).map(|(_, ability)| ability)
    }

    /// An agent of the ability that serves `request`, with its data. `None` if the job has no such ability.
    pub(super) fn bind(&self, request: &Request, seed: u64) -> Option<Result<Agent<T>, JobError>> {
        let agent = self.ability(request.kind())?.spawn_seeded(seed);
        let mismatch = |why| JobError(format!("`{request}` does not fit the ability of `{}`: {why}", self.name));
        Some(fill(agent, request).map_err(mismatch))
    }
}

impl<T: Tasks> Clone for Job<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), abilities: self.abilities.clone() }
    }
}

/// Abilities for one kind need not want the same data, so each gets only what it has keys for.
fn fill<T: Tasks>(mut agent: Agent<T>, request: &Request) -> Result<Agent<T>, Box<str>> {
    let is_missing = |name| request.data().all(|(key, _)| key != name);
    for (name, default) in agent.behavior().tree().main().parameters() {
        match (default, is_missing(name)) {
            (None, true) => return Err(format!("it needs `{name}`").into()),
            (Some(_), false) => {
                return Err(format!("its default fixes `{name}`; build the ability with it `per_agent`").into());
            }
            _ => {}
        }
    }
    for (key, value) in request.data() {
        if keys(&agent).any(|name| name == key) {
            agent.blackboard().set(key, value.clone()).map_err(|error| format!("{error}"))?;
        }
    }
    Ok(agent)
}

fn keys<T: Tasks>(agent: &Agent<T>) -> impl Iterator<Item = &str> {
    agent.activity().keys().map(|(name, _)| name)
}

/// Finds a misspelt kind or key when the request is posted, and not when someone takes it.
pub(super) fn check<T: Tasks>(jobs: &[Job<T>], request: &Request) -> Result<(), JobError> {
    let agents: Vec<_> = jobs.iter().filter_map(|job| job.bind(request, 0)).collect::<Result<_, _>>()?;
    if agents.is_empty() {
        return Err(JobError::unknown("no job serves the kind", request.kind(), jobs.iter().flat_map(Job::kinds)));
    }
    let known = || agents.iter().flat_map(keys);
    match request.data().find(|&(key, _)| known().all(|name| name != key)) {
        Some((key, _)) => {
            Err(JobError::unknown(&format!("no ability for `{}` has the key", request.kind()), key, known()))
        }
        None => Ok(()),
    }
}
