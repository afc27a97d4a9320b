//! Scores all of a node's options in one go, with the result that their considerations' ops would have.

use alloc::{boxed::Box, vec::Vec};

use super::{
    consider::{Factor, Shape},
    rule::{boosted, product},
};
use crate::api::*;

/// The most whole numbers for which a consideration is worked out ahead.
const LONGEST_TABLE: f64 = 128.0;

/// The considerations, by what it takes to score their option. Those of one option are in a row.
#[derive(Default)]
pub(super) struct Scoring {
    /// These three follow from the keys alone: the options that have none, with their weights, and those that only read keys.
    constants: Vec<(u32, f64)>,
    tables: Vec<Term<(u32, Table)>>,
    curves: Vec<Term<(u32, Shape, f64)>>,
    others: Vec<Term<Factor>>,
    /// For when a key has no good value.
    all: Vec<Term<Factor>>,
    /// A bit for each option that follows from the keys.
    by_keys: u32,
}

struct Term<F> {
    option: u32,
    /// For an option's first: its weight.
    weight: Option<f64>,
    is_last: bool,
    factor: F,
}

/// What a consideration multiplies by, for the whole numbers within bounds. Beyond those it stays as it is there.
type Table = ([i64; 2], Box<[f64]>);

impl Scoring {
    /// There are at most 32 options.
    pub(super) fn add(&mut self, layout: &mut impl Layout, option: (u32, f64), factors: &[(usize, Factor)]) {
        self.all.extend(terms(option, factors, |factor| Some(factor.clone())).into_iter().flatten());
        let curve = |factor: &Factor| Some((factor.key?.0, factor.shape.clone(), factor.boost));
        if factors.is_empty() {
            self.constants.push(option);
        } else if let Some(terms) = terms(option, factors, |factor| table(layout, factor)) {
            self.tables.extend(terms);
        } else if let Some(terms) = terms(option, factors, curve) {
            self.curves.extend(terms);
        } else {
            return self.others.extend(terms(option, factors, |factor| Some(factor.clone())).into_iter().flatten());
        }
        self.by_keys |= 1 << option.0;
    }

    pub(super) fn reads_keys(&self) -> bool {
        !(self.tables.is_empty() && self.curves.is_empty())
    }

    /// How many considerations there are.
    pub(super) fn len(&self) -> u32 {
        self.all.len() as u32
    }

    #[inline(always)]
    pub(super) fn is_by_keys(&self, option: usize) -> bool {
        self.by_keys >> option & 1 != 0
    }

    /// Returns the best score, and if no key has a fault, the best of those that follow from the keys.
    #[inline(always)]
    pub(super) fn score_all(&self, machine: &mut impl Weigher, scores: ScratchList) -> (f64, Option<f64>) {
        let by_keys = self.score_by_keys(machine, scores);
        let constants = || self.constants.iter().map(|&(_, weight)| weight).fold(0.0, f64::max);
        let (terms, best) = by_keys.map_or_else(|| (&self.all, constants()), |best| (&self.others, best));
        (score_by_rule(terms, machine, scores, best), by_keys)
    }

    /// Those that do not follow from the keys. Returns the best.
    #[inline(always)]
    pub(super) fn score_others(&self, machine: &mut impl Weigher, scores: ScratchList) -> f64 {
        score_by_rule(&self.others, machine, scores, 0.0)
    }

    /// Returns the best. `None` if a key has no good value.
    #[inline(always)]
    pub(super) fn score_by_keys(&self, machine: &mut impl Weigher, scores: ScratchList) -> Option<f64> {
        let (keys, scores) = machine.keys_and_list(scores);
        self.score_in(keys, scores)
    }

    #[inline(never)]
    fn score_in(&self, keys: &[Option<Value>], scores: &mut [u64]) -> Option<f64> {
        let mut best = 0.0;
        for &(option, weight) in &self.constants {
            (*scores.get_mut(option as usize)?, best) = (weight.to_bits(), greater(weight, best));
        }
        let best = multiply_out(&self.tables, scores, best, |(slot, ([first, last], values))| {
            let Some(Value::Int(whole)) = *keys.get(*slot as usize)? else { return None };
            values.get((whole.max(*first).min(*last) - first) as usize).copied()
        })?;
        multiply_out(&self.curves, scores, best, |(slot, shape, boost)| {
            Some(boosted(shape.at(keys.get(*slot as usize)?.as_ref()?.as_number()?)?, *boost))
        })
    }
}

fn terms<F>(
    (option, weight): (u32, f64),
    factors: &[(usize, Factor)],
    mut form: impl FnMut(&Factor) -> Option<F>,
) -> Option<Vec<Term<F>>> {
    let terms = factors.iter().enumerate().map(|(index, (_, factor))| {
        let (weight, is_last) = ((index == 0).then_some(weight), index + 1 == factors.len());
        Some(Term { option, weight, is_last, factor: form(factor)? })
    });
    terms.collect()
}

/// With its key's slot.
fn table(layout: &mut impl Layout, factor: &Factor) -> Option<(u32, Table)> {
    let ((slot, is_whole), [from, to]) = (factor.key?, factor.shape.range?);
    let (first, last) = (libm::floor(from.min(to)), libm::ceil(from.max(to)));
    let is_short = is_whole && last - first <= LONGEST_TABLE && first.abs() < 1e15;
    (is_short && layout.has_room_for((last - first) as usize + 1)).then_some(())?;
    let values = (first as i64..=last as i64).map(|input| Some(boosted(factor.shape.at(input as f64)?, factor.boost)));
    Some((slot, ([first as i64, last as i64], values.collect::<Option<_>>()?)))
}

#[inline(always)]
fn multiply_out<F>(
    terms: &[Term<F>],
    scores: &mut [u64],
    mut best: f64,
    factor: impl Fn(&F) -> Option<f64>,
) -> Option<f64> {
    let mut score = 0.0;
    for term in terms {
        score = product(term.weight.unwrap_or(score), factor(&term.factor)?);
        if term.is_last {
            (*scores.get_mut(term.option as usize)?, best) = (score.to_bits(), greater(score, best));
        }
    }
    Some(best)
}

#[inline(always)]
fn score_by_rule(terms: &[Term<Factor>], machine: &mut impl Weigher, scores: ScratchList, mut best: f64) -> f64 {
    let mut score = 0.0;
    for term in terms {
        score = term.factor.multiply(machine, term.weight.unwrap_or(score));
        if term.is_last {
            machine.scratch_list(scores)[term.option as usize] = score.to_bits();
            best = greater(score, best);
        }
    }
    best
}

/// No score is NaN, which `f64::max` would take time to allow for.
#[inline(always)]
pub(super) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
