//! Jobs, their abilities, and how a request's data gets into an ability's keys.

use alloc::{boxed::Box, format, vec::Vec};

use gumption_script::value::Value;

use super::{
    error::JobError,
    request::{Request, Sample},
};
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

    pub(crate) fn of(name: Box<str>, abilities: Vec<(Box<str>, Behavior<T>)>) -> Self {
        Self { name, abilities }
    }

    /// The same job with other behaviors.
    pub(super) fn map(&self, other: impl Fn(&Behavior<T>) -> Behavior<T>) -> Self {
        Self::of(self.name.clone(), self.abilities().map(|(kind, ability)| (kind.into(), other(ability))).collect())
    }

    pub(crate) fn abilities(&self) -> impl Iterator<Item = (&str, &Behavior<T>)> {
        self.abilities.iter().map(|(kind, ability)| (&**kind, ability))
    }

    pub(crate) fn ability(&self, kind: &str) -> Option<&Behavior<T>> {
        self.abilities.iter().find(|(served, _)| **served == *kind).map(|(_, ability)| ability)
    }

    /// An agent of the ability that serves `request`, with its data. `None` if the job has no such ability.
    pub(super) fn bind(&self, request: &Request, seed: u64) -> Option<Result<Agent<T>, JobError>> {
        let agent = self.ability(request.kind())?.spawn_seeded(seed);
        let mismatch = |why| JobError(format!("`{request}` does not fit the ability of `{}`: {why}", self.name));
        Some(fill(agent, || request.data().map(|(key, value)| (key, Some(value)))).map_err(mismatch))
    }
}

impl<T: Tasks> Clone for Job<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), abilities: self.abilities.clone() }
    }
}

/// Abilities for one kind need not want the same data, so each gets only what it has keys for.
fn fill<'a, T: Tasks, D>(mut agent: Agent<T>, data: impl Fn() -> D) -> Result<Agent<T>, Box<str>>
where
    D: Iterator<Item = (&'a str, Option<&'a Value>)>,
{
    let is_missing = |name| data().all(|(key, _)| key != name);
    for (name, default) in agent.behavior().tree().main().parameters() {
        match (default, is_missing(name)) {
            (None, true) => return Err(format!("it needs `{name}`").into()),
            (Some(_), false) => {
                return Err(format!("its default fixes `{name}`; build the ability with it `per_agent`").into());
            }
            _ => {}
        }
    }
    for (key, value) in data().filter_map(|(key, value)| Some((key, value?))) {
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
    check_keys(&agents, request.kind(), request.data().map(|(key, _)| key))
}

/// As [`check`], for the requests of one shape.
pub(super) fn check_sample<T: Tasks>(jobs: &[Job<T>], sample: &Sample) -> Result<(), JobError> {
    let kind = sample.kind();
    let bind = |job: &Job<T>| {
        let mismatch =
            |why| JobError(format!("the game's `{kind}` requests would not fit the ability of `{}`: {why}", job.name));
        Some(fill(job.ability(kind)?.spawn_seeded(0), || sample.data()).map_err(mismatch))
    };
    let agents: Vec<_> = jobs.iter().filter_map(bind).collect::<Result<_, _>>()?;
    check_keys(&agents, kind, sample.data().map(|(key, _)| key))
}

fn check_keys<'a, T: Tasks>(
    agents: &[Agent<T>],
    kind: &str,
    mut given: impl Iterator<Item = &'a str>,
) -> Result<(), JobError> {
    let known = || agents.iter().flat_map(keys);
    match given.find(|&key| known().all(|name| name != key)) {
        Some(key) => Err(JobError::unknown(&format!("no ability for `{kind}` has the key"), key, known())),
        None => Ok(()),
    }
}
