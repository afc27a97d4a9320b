//! `random`

use alloc::{boxed::Box, format, vec::Vec};

use super::api::*;

pub(super) static RANDOM: Spec = Spec {
    settings: &[
        REACTIVE,
        MEMORY,
        optional("avoid", ValueType::Int(1, u32::MAX as i64), "Draw none of its last so many picks."),
    ],
    ..Spec::new("random", Children::Some, Effect::Instant, "Runs one child, drawn at random.")
};

/// Any of its children may have this.
pub static WEIGHT: SettingSpec = optional("weight", ValueType::Float(0.0, 1e300), "Its share of the draws.");

pub struct Random {
    pub is_reactive: bool,
    weights: Box<[f64]>,
    avoids: u32,
}

state! {
    struct Picks as "random" {
        remembered picks: u64,
    }
    each_child last_picked: u64
}

pub enum Draw {
    /// By child: the sum of the weights up to its own.
    Any(Box<[f64]>, Draws),
    /// With the weights themselves, and how many picks it avoids.
    Fresh(Box<[f64]>, Draws, Slot<Picks>, u32),
}

impl NodeType for Random {
    type Step = Draw;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let weights: Vec<_> = (0..reader.children()).map(|index| weight(reader, index)).collect();
        let weights: Option<Box<[f64]>> = weights.into_iter().collect();
        if weights.as_ref().is_some_and(|weights| !weights.is_empty() && weights.iter().all(|&weight| weight == 0.0)) {
            reader.refuse::<()>("every child of this `random` has the weight 0");
        }
        let settings = reader.settings()?;
        let (is_reactive, weights) = (reader.is_reactive(&settings, false)?, weights?);
        let (avoids, drawn) =
            (settings.whole("avoid").unwrap_or(0), weights.iter().filter(|&&weight| weight > 0.0).count());
        match avoids {
            1.. if is_reactive => {
                reader.refuse("`avoid` is for a `memory` node, since a reactive one could never go on")
            }
            1.. if avoids >= drawn as u64 => {
                reader.refuse(format!("`avoid={avoids}` leaves nothing to draw among {drawn} children"))
            }
            _ => Some(Self { is_reactive, weights, avoids: avoids as u32 }),
        }
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let sums = self.weights.iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        let draw = match self.avoids {
            0 => Draw::Any(sums.collect(), layout.draws()),
            avoids => Draw::Fresh(self.weights.clone(), layout.draws(), layout.state(), avoids),
        };
        list_choice(layout, self.is_reactive, draw, Role::Work);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.children().fold(Ends::NONE, |ends, index| {
            outlook.child(index).is_entered = self.weights[index] > 0.0;
            ends | outlook.lead(index, Ends::result).when(self.weights[index] > 0.0)
        })
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        let Why::Entered(child) = why else { return Reason::Usual };
        Reason::Own(format!("{} drew {}", run.name(), run.child_name(child)))
    }

    fn order(&self) -> Order {
        Order::Picked
    }

    fn carry(&self, carry: &mut Carry<'_>) {
        for (&picked, child) in carry.old[Picks::SPEC.words..].iter().zip((carry.successors)()) {
            child.into_iter().for_each(|child| carry.new[Picks::SPEC.words + child] = picked);
        }
    }
}

fn weight(reader: &mut dyn Reader, index: usize) -> Option<f64> {
    let Some(given) = reader.child_setting(index, &WEIGHT)? else { return Some(1.0) };
    let weight = given.fixed().and_then(Value::as_number);
    if weight.is_none() {
        let problem = Diagnostic::error("`weight` cannot change while the tree runs, so it cannot read a key");
        reader.report(Some(index), problem);
    }
    weight
}

/// Lists an op that picks one child, and then the children, whose result is the node's.
pub(super) fn list_choice(layout: &mut impl Layout, is_reactive: bool, pick: impl Step, role: Role) {
    let ((starts, menu), retry) = (layout.starts(), layout.retry(is_reactive));
    layout.step("start", pick).menu(menu).role(role);
    starts.into_iter().enumerate().for_each(|(index, start)| layout.watched_child(index, SAME_RESULT, start, retry));
    layout.place(retry.end);
}

impl Step for Draw {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        match *self {
            Self::Any(ref sums, draws) => {
                let (total, fraction) = (sums[sums.len() - 1], stream::fraction(machine.random(draws)));
                // Rounding can make the point the total itself, which belongs to the last child with any weight.
                Ok(Go::pick(sums.partition_point(|&sum| sum <= fraction * total && sum < total)))
            }
            Self::Fresh(ref weights, draws, slot, avoids) => {
                let (fraction, picks) = (stream::fraction(machine.random(draws)), machine.get(slot).picks + 1);
                machine.set(slot, Picks { picks });
                let last_picked = machine.list(slot.list(weights.len()));
                let is_fresh = |picked: u64| picked == 0 || picked + u64::from(avoids) < picks;
                let shares = weights
                    .iter()
                    .zip(&*last_picked)
                    .map(|(&weight, &picked)| if is_fresh(picked) { weight } else { 0.0 });
                let child = stream::weighted(shares, fraction).unwrap_or(0);
                last_picked[child] = picks;
                Ok(Go::pick(child))
            }
        }
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
