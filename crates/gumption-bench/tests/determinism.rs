//! One fixed run has one hash, on every platform and in every profile.
//!
//! It is here, and not with the core's tests, so that its release build is the one that the benchmark needs anyway.

use std::{collections::BTreeSet, time::Duration};

use gumption::{Behavior, Crowd, Event, EventKind, Options, Status, Tick, Tree};

/// It has every curve, and every node that draws.
const TREE: &str = r#"
tree villager
  key $coins float initial=1
  key $home vector
  utility margin=0.05 hold=120ms
    option eat
      consider need 0 curve=polynomial exponent=2.3
      consider need 1 curve=sine
      work 0
    option sleep
      consider need 1 curve=logistic steepness=7.5 midpoint=0.4
      consider need 2 curve=step midpoint=0.1
      sequence shuffle
        wait 10ms..400ms
        work 1
        set $home = vec($coins, 0.3, sqrt($coins))
    option wash weight=0.8
      consider need 2 curve=logit steepness=6
      random
        work 2 weight=2.5
        wait 50ms..90ms weight=0.7
        failure weight=0.2
    option visit each=friends into=$friend
      consider $friend from=0 to=7 curve=bell midpoint=0.45 width=0.2
      consider need 3 points="0:0 0.3:0.2 0.8:0.9 1:1"
      selector shuffle
        every 300ms
          check $coins > 2
        work 3
    option trade weight=0.5
      consider (has($home) ? distance($home, vec(1, 0, 2)) : 1) from=0 to=3
      sequence
        wait 30ms..200ms
        set $coins = ($coins * 1.37 + 0.11) % 4
"#;

struct Villager {
    needs: [f64; 4],
}

#[gumption::tasks]
impl Villager {
    fn need(&self, which: usize) -> f64 {
        self.needs[which]
    }

    #[task(targets)]
    fn friends(&self, index: usize) -> Option<f64> {
        self.needs.get(index).map(|need| need * 7.0)
    }

    fn work(&mut self, tick: &mut Tick, which: usize) -> Status {
        self.needs[which] = (self.needs[which] - f64::from(tick.seconds()) * 1.7).max(0.0);
        if self.needs[which] > 0.2 { Status::Running } else { Status::Success }
    }
}

/// FNV-1a.
fn mix(hash: &mut u64, bytes: &[u8]) {
    *hash = bytes.iter().fold(*hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
}

/// A hash of every event, with every bit of its scores and times; and the options that were chosen.
pub(crate) fn fixed_run() -> (u64, BTreeSet<String>) {
    let mut crowd = Crowd::new(&Behavior::<Villager>::new(&Tree::parse(TREE).unwrap()).unwrap());
    for number in 0..16 {
        crowd.spawn(Villager { needs: [3, 5, 7, 11].map(|step| f64::from(number * step % 17) / 17.0) });
    }
    let (mut hash, mut chosen) = (0xcbf2_9ce4_8422_2325, BTreeSet::new());
    let mut trace = |Event { place, kind, .. }: Event<'_>| {
        let number = match kind {
            EventKind::Scored(score) | EventKind::Chosen(score) => score.to_bits(),
            EventKind::Ticked { dt, status, .. } => dt.as_nanos() as u64 * 3 + status as u64,
            EventKind::Finished(status) => status as u64,
            EventKind::Fault(fault) => panic!("{fault}"),
            _ => 0,
        };
        mix(&mut hash, &(place.node().position().unwrap().line() as u64).to_le_bytes());
        mix(&mut hash, &number.to_le_bytes());
        if let EventKind::Chosen(_) = kind {
            chosen.insert(place.node().name().to_owned());
        }
    };
    for frame in 0..600 {
        crowd.tick(Duration::from_nanos(16_666_667 + frame % 7 * 1_000_003), |agent, villager| {
            for (need, growth) in villager.needs.iter_mut().zip([0.004, 0.0031, 0.0047, 0.0053]) {
                *need = (*need + growth).min(1.0);
            }
            agent.tick_with(villager, Options::new().trace(&mut trace));
        });
    }
    (hash, chosen)
}

#[test]
fn a_run_with_curves_and_draws_has_its_pinned_hash() {
    let (hash, chosen) = fixed_run();
    assert_eq!(Vec::from_iter(chosen), ["eat", "sleep", "trade", "visit", "wash"]);
    assert_eq!(format!("{hash:016x}"), "cbbaa9317cd8b5b6");
}
