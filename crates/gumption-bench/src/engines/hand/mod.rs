//! The floor: each tree as a state machine, with its leaves inlined.

mod choice;
mod trooper;
mod villager;

use self::{trooper::Trooper, villager::Villager};
use super::{Population, list};
use crate::workload::{Body, Workload};

const REST: u8 = 8;

/// The running branch, and the step in it. Step 0 means that nothing is running.
#[derive(Default)]
struct Errand {
    branch: u8,
    step: u8,
}

pub(super) fn spawn(workload: Workload, count: u32) -> Option<Box<dyn Population>> {
    match workload {
        Workload::Errand => list(count, Errand::default, |body, errand, _| {
            if errand.step == 0 {
                *errand = Errand { branch: first_alarm(body, REST).unwrap_or(REST), step: 1 };
            }
            advance(body, errand);
        }),
        Workload::Soldier => list(count, Errand::default, |body, errand, _| {
            if errand.step == 0 {
                *errand = Errand { branch: REST, step: 1 };
            }
            if let Some(branch) = first_alarm(body, errand.branch) {
                *errand = Errand { branch, step: 1 };
            }
            advance(body, errand);
        }),
        Workload::Sentry => list(
            count,
            || (),
            |body, (), _| {
                body.work(first_alarm(body, REST).map_or(1, |k| 10 * u32::from(k) + 11));
            },
        ),
        Workload::Deep => list(
            count,
            || 1_u8,
            |body, step, _| {
                while body.work((*step).into()) {
                    *step = *step % 17 + 1;
                    if *step == 1 {
                        break;
                    }
                }
            },
        ),
        Workload::Villager => {
            let mut seeds = 0..;
            list(count, || Villager::new(seeds.next().unwrap_or(0)), |body, villager, frame| villager.tick(body, frame))
        }
        Workload::Trooper => list(count, Trooper::new, |body, trooper, frame| trooper.tick(body, frame)),
    }
}

#[inline(always)]
fn first_alarm(body: &Body, branches: u8) -> Option<u8> {
    (0..branches).find(|&k| body.is(k.into()))
}

#[inline(always)]
fn advance(body: &mut Body, errand: &mut Errand) {
    let (base, last) = if errand.branch == REST { (0, 2) } else { (10 * u32::from(errand.branch) + 10, 3) };
    while body.work(base + u32::from(errand.step)) {
        if errand.step == last {
            errand.step = 0;
            break;
        }
        errand.step += 1;
    }
}
