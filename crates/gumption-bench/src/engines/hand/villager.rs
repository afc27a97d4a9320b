//! `villager.bt` by hand. Like the tree, it works out all four scores in every tick.

use std::sync::LazyLock;

use super::choice::{Choice, MS, scaled, times};
use crate::workload::Body;

const FLEE: u8 = 0;
const GATHER: u8 = 1;
const TRADE: u8 = 2;

static LOW: LazyLock<f64> = LazyLock::new(|| sigmoid(0.0));

#[derive(Default)]
pub(super) struct Villager {
    choice: Choice,
    is_running: bool,
    has_gathered: bool,
    fatigue: u16,
    stock: u16,
    /// When the running option's wait or timeout ends.
    due: u64,
    trades_from: u64,
    stream: u64,
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-10.0 * (x - 0.5)).exp())
}

impl Villager {
    pub(super) fn new(seed: u64) -> Self {
        Self { stream: seed, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn tick(&mut self, body: &mut Body, frame: u32) {
        let ((mut cursor, now), low) = (times(frame), *LOW);
        let mut scores = [
            scaled(body.alarm(), 6.0, 0.0),
            0.6 * scaled(self.fatigue, 10.0, 0.0),
            0.7 * scaled(self.stock, 0.0, 12.0).powi(2),
            if self.fatigue == 0 { 0.0 } else { (sigmoid(scaled(self.fatigue, 0.0, 10.0)) - low) / (1.0 - 2.0 * low) },
        ];
        while let Some(option) = self.choice.weigh(&scores, now) {
            let starts = !self.is_running || self.choice.option != Some(option);
            let has_succeeded = match option {
                FLEE => {
                    self.due = if starts { cursor + 150 * MS } else { self.due };
                    let has_fled = body.work(3);
                    if !has_fled && self.due <= now {
                        (cursor, self.is_running) = (self.due, false);
                        self.choice.strike_out(option, &mut scores);
                        continue;
                    }
                    has_fled
                }
                GATHER => {
                    if starts {
                        (self.due, self.has_gathered) = (cursor + 100 * MS + self.draw(200 * MS + 1), false);
                    }
                    self.has_gathered = self.has_gathered || body.work(4);
                    self.has_gathered && self.due <= now
                }
                TRADE if starts && now < self.trades_from => {
                    self.choice.strike_out(option, &mut scores);
                    continue;
                }
                TRADE => body.work(5),
                _ => {
                    self.due = if starts { cursor + 300 * MS } else { self.due };
                    self.due <= now
                }
            };
            match option {
                _ if !has_succeeded => {}
                FLEE => {}
                GATHER => (self.fatigue, self.stock) = (self.fatigue + 1, self.stock + 2),
                TRADE => (self.stock, self.trades_from) = (0, now + 500 * MS),
                _ => self.fatigue = 0,
            }
            self.is_running = !has_succeeded;
            return self.choice.adopt(option, has_succeeded, now);
        }
        (self.choice.option, self.is_running) = (None, false);
    }

    /// As the manual maps an agent's draws.
    fn draw(&mut self, bound: u64) -> u64 {
        self.stream = self.stream.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.stream ^ self.stream >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(mixed ^ mixed >> 31) * u128::from(bound)) >> 64) as u64
    }
}
