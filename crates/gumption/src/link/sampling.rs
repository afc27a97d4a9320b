//! Asks agents for their state a few at a time, so that a frame costs about the same with a million as with a thousand.

use alloc::sync::Arc;
use core::time::Duration;
use std::{sync::Mutex, thread, time::Instant};

use crate::hook::{
    Mirror, Page,
    flags::{BADGE, COPY, Flags, STILL},
    lock,
};

/// The mirrors that are asked for copies at each call, and for names and positions at each search.
const COPIED: usize = 4;
const DESCRIBED: usize = 2;
/// From one sample of the crowd to the next.
const INTERVAL: Duration = Duration::from_millis(250);
/// For how long an answer waits for the frame that brings fresh copies.
const PATIENCE: Duration = Duration::from_millis(40);
/// A game that has not ticked for so long is not waited for.
const STOPPED: Duration = Duration::from_millis(500);

pub(super) struct Sampler(Mutex<State>);

struct State {
    last_call: Instant,
    /// The last call before which an agent had ticked.
    last_movement: Instant,
    /// The time between calls in which any did.
    run_time: Duration,
    last_sample: Option<Instant>,
    is_sampled: bool,
    /// The mirrors that are to be asked next.
    to_copy: usize,
    to_describe: usize,
}

impl Default for Sampler {
    fn default() -> Self {
        Self(Mutex::new(State::new()))
    }
}

impl State {
    fn new() -> Self {
        let (now, (run_time, last_sample, to_copy, to_describe)) = (Instant::now(), Default::default());
        Self { last_call: now, last_movement: now, run_time, last_sample, is_sampled: true, to_copy, to_describe }
    }
}

impl Sampler {
    /// For each of the page's calls.
    pub(super) fn take_call(&self, page: &Page, is_first: bool) {
        let (state, now) = (&mut *lock(&self.0), Instant::now());
        let has_moved = !page.set(STILL, true);
        if is_first {
            *state = State::new();
        } else if has_moved {
            (state.last_movement, state.is_sampled) = (now, false);
            state.run_time += now - state.last_call;
        }
        state.last_call = now;
        ask_in_turn(&page.agents.mirrors(), &mut state.to_copy, COPIED, COPY);
    }

    pub(super) fn ask_for_badges(&self, mirrors: &[Arc<Mirror>]) {
        ask_in_turn(mirrors, &mut lock(&self.0).to_describe, DESCRIBED, BADGE);
    }

    /// For how long no agent has ticked.
    pub(super) fn still_for(&self) -> Duration {
        let state = lock(&self.0);
        state.last_call - state.last_movement
    }

    /// If a sample is due: the seconds for which the game has run.
    pub(super) fn take_due_sample(&self) -> Option<f32> {
        let state = &mut *lock(&self.0);
        (!state.is_sampled && state.last_sample.is_none_or(|last| last.elapsed() >= INTERVAL)).then(|| {
            (state.last_sample, state.is_sampled) = (Some(Instant::now()), true);
            state.run_time.as_secs_f32()
        })
    }

    /// Asks for copies, and waits a little for them if the game is running.
    pub(super) fn refresh(&self, mirrors: &[Arc<Mirror>]) {
        mirrors.iter().for_each(|mirror| mirror.ask(COPY));
        let (start, is_running) = (Instant::now(), self.still_for() < STOPPED);
        for mirror in mirrors.iter().filter(|_| is_running) {
            while start.elapsed() < PATIENCE && mirror.owes_copies() {
                thread::sleep(PATIENCE / 20);
            }
        }
    }
}

fn ask_in_turn(mirrors: &[Arc<Mirror>], next: &mut usize, count: usize, what: Flags) {
    for _ in 0..count.min(mirrors.len()) {
        *next = (*next + 1) % mirrors.len();
        mirrors[*next].ask(what);
    }
}
