//! Finds out whether edited abilities could still serve the game's requests.

use alloc::{collections::BTreeSet, format, vec::Vec};

use super::{
    ability::{self, Job},
    board::JobBoard,
    error::JobError,
    request::{Request, Sample},
};
use crate::{reload::Reload, task::Tasks};

impl<T: Tasks + 'static, R: Ord + Clone> JobBoard<T, R> {
    /// Refuses a [`Reload`] after which an ability could not take its requests: those that are on the board, or more
    /// like those that have been. A kind that was never posted is taken to give its abilities' present parameters.
    pub fn check_reload(&self, reload: &Reload) -> Result<(), JobError> {
        check(&self.jobs, reload, self.queue.shapes.samples(), self.requests().map(|(_, request, _)| request))
    }
}

pub(crate) fn check<'a, T: Tasks + 'static>(
    jobs: &[Job<T>],
    reload: &Reload,
    samples: impl Iterator<Item = &'a Sample> + Clone,
    requests: impl Iterator<Item = &'a Request>,
) -> Result<(), JobError> {
    let next: Vec<_> =
        jobs.iter().map(|job| job.map(|ability| reload.next(ability).unwrap_or(ability).clone())).collect();
    let edited = jobs.iter().flat_map(Job::abilities).filter(|(_, ability)| reload.next(ability).is_some());
    let edited: BTreeSet<_> = edited.map(|(kind, _)| kind).collect();

    let unposted = edited.iter().filter(|&&kind| samples.clone().all(|sample| sample.kind() != kind));
    let unposted: Vec<_> = unposted.map(|kind| least_request(jobs, kind)).collect();
    for sample in samples.cloned().chain(unposted).filter(|sample| edited.contains(sample.kind())) {
        // What did not fit before is not this edit's fault.
        if ability::check_sample(jobs, &sample).is_ok() {
            ability::check_sample(&next, &sample)?;
        }
    }

    // Their keys are those of the samples, so only their values are left.
    let abilities = jobs.iter().flat_map(Job::abilities);
    let trial = |(kind, old)| Some((kind, [old, reload.next(old)?].map(|ability| ability.spawn_seeded(0))));
    let mut trials: Vec<_> = abilities.filter_map(trial).collect();
    for request in requests {
        for (_, [old, new]) in trials.iter_mut().filter(|(kind, _)| *kind == request.kind()) {
            for (key, value) in request.data() {
                if let Some(why) = new.blackboard().set(key, value.clone()).err().filter(|why| !why.is_unknown_key())
                    && old.blackboard().set(key, value.clone()).err().is_none_or(|why| why.is_unknown_key())
                {
                    return Err(JobError(format!("`{request}` would no longer fit its ability: {why}")));
                }
            }
        }
    }
    Ok(())
}

/// One with only the data that the kind's abilities need.
fn least_request<T: Tasks>(jobs: &[Job<T>], kind: &str) -> Sample {
    let agents: Vec<_> = jobs.iter().filter_map(|job| Some(job.ability(kind)?.spawn_seeded(0))).collect();
    let parameters = agents.iter().flat_map(|agent| agent.behavior().tree().main().parameters());
    Sample::of_keys(kind, parameters.filter(|(_, default)| default.is_none()).map(|(name, _)| name))
}
