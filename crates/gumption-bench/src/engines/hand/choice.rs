//! Times, and a utility choice with its margin and its hold.

use crate::workload::DT;

pub(super) const MS: u64 = 1_000_000;

/// When a frame begins and ends. All agents share the game's clock.
#[inline(always)]
pub(super) fn times(frame: u32) -> (u64, u64) {
    let dt = DT.as_nanos() as u64;
    (u64::from(frame) * dt, u64::from(frame + 1) * dt)
}

#[inline(always)]
pub(super) fn scaled(input: impl Into<f64>, from: f64, to: f64) -> f64 {
    ((input.into() - from) / (to - from)).clamp(0.0, 1.0)
}

#[derive(Default)]
pub(super) struct Choice {
    pub option: Option<u8>,
    held_until: u64,
}

impl Choice {
    /// The option to try, unless all score zero.
    #[inline(always)]
    pub(super) fn weigh<const N: usize>(&self, scores: &[f64; N], now: u64) -> Option<u8> {
        let best = (1..N).fold(0, |best, next| if scores[next] > scores[best] { next } else { best });
        let stays = |&option: &u8| {
            let own = scores[usize::from(option)];
            own > 0.0 && (now < self.held_until || scores[best] <= own + 0.1)
        };
        self.option.filter(stays).or((scores[best] > 0.0).then_some(best as u8))
    }

    /// The option is running, or has succeeded.
    #[inline(always)]
    pub(super) fn adopt(&mut self, option: u8, has_succeeded: bool, now: u64) {
        if has_succeeded {
            self.held_until = 0;
        } else if self.option != Some(option) {
            self.held_until = now + 250 * MS;
        }
        self.option = Some(option);
    }

    /// The option has failed.
    #[inline(always)]
    pub(super) fn strike_out(&mut self, option: u8, scores: &mut [f64]) {
        self.option.take_if(|own| *own == option);
        scores[usize::from(option)] = 0.0;
    }
}
