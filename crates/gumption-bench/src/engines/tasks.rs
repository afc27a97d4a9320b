//! The twelve tasks that gumption's rows dispatch among.

use gumption::{Status, Tick};

use crate::workload::{Body, DT};

/// A context, with these arguments for its tasks.
macro_rules! context {
    ($context:ident $(, $($arguments:tt)*)?) => {
        pub(crate) struct $context<'a>(pub &'a mut Body);

        #[gumption::tasks($($($arguments)*)?)]
        impl $context<'_> {
            pub(super) fn is(&self, k: u32) -> bool {
                self.0.is(k)
            }

            pub(super) fn is_not(&self, k: u32) -> bool {
                !self.0.is(k)
            }

            pub(super) fn is_either(&self, j: u32, k: u32) -> bool {
                self.0.is(j) || self.0.is(k)
            }

            pub(super) fn is_below(&self, k: u32) -> bool {
                self.0.alarm() < k
            }

            pub(super) fn is_dozy(&self) -> bool {
                self.0.is_dozy()
            }

            pub(super) fn is_double(&self, k: u32) -> bool {
                self.0.is(k.wrapping_mul(2))
            }

            pub(super) fn alarm(&self) -> f64 {
                self.0.alarm().into()
            }

            pub(super) fn work(&mut self, k: u32) -> Status {
                progress(self.0.work(k))
            }

            pub(super) fn hurry(&mut self, k: u32) -> Status {
                progress(self.0.work(k) || self.0.work(k))
            }

            pub(super) fn toil(&mut self, k: u32) -> Status {
                self.0.work(k);
                Status::Running
            }

            pub(super) fn dabble(&mut self, tick: &mut Tick, k: u32) -> Status {
                progress(self.0.work(k) || tick.elapsed() > DT)
            }

            pub(super) fn rest(&mut self) -> Status {
                progress(self.0.is(0))
            }
        }
    };
}

context!(Worker);
context!(
    CompiledWorker,
    compile("src/errand.bt", "src/soldier.bt", "src/sentry.bt", "src/deep.bt", "src/villager.bt", "src/trooper.bt")
);

#[inline(always)]
fn progress(done: bool) -> Status {
    if done { Status::Success } else { Status::Running }
}
