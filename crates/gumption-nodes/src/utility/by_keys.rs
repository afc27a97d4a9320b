//! Scores all the options whose considerations only read keys, in one pass.

use alloc::{boxed::Box, vec::Vec};

use super::{
    consider::{Factor, Shape},
    rule::{boosted, product},
};
use crate::api::*;

/// The most whole numbers for which a consideration is worked out ahead.
const LONGEST_TABLE: f64 = 128.0;

/// The considerations of such options. Those of one option are in a row.
#[derive(Default)]
pub(super) struct ByKeys {
    /// Of the options for which all are tables.
    tables: Vec<Term<Table>>,
    curves: Vec<Term<(Shape, f64)>>,
}

struct Term<F> {
    slot: u32,
    option: u32,
    /// For an option's first: its weight.
    weight: Option<f64>,
    is_last: bool,
    factor: F,
}

/// What a consideration multiplies by, for the whole numbers within bounds. Beyond those it stays as it is there.
type Table = ([i64; 2], Box<[f64]>);

impl ByKeys {
    /// `None` unless the option has considerations, and each is of a key.
    pub(super) fn add(
        &mut self,
        layout: &mut impl Layout,
        option: (u32, f64),
        factors: &[(usize, Factor)],
    ) -> Option<()> {
        factors.first()?;
        match terms(option, factors, |factor| {
            factor.key.filter(|&(_, is_whole)| is_whole).and_then(|_| table(layout, factor))
        }) {
            Some(terms) => self.tables.extend(terms),
            None => self.curves.extend(terms(option, factors, |factor| Some((factor.shape.clone(), factor.boost)))?),
        }
        Some(())
    }

    /// Returns the best of those scores. `None` if a key has no good value, which takes the considerations' own rule.
    #[inline(always)]
    pub(super) fn score(&self, keys: &[Option<Value>], scores: &mut [u64]) -> Option<f64> {
        let look_up = |([first, last], values): &Table, value: &Option<Value>| match *value {
            Some(Value::Int(whole)) => values.get((whole.max(*first).min(*last) - first) as usize).copied(),
            _ => None,
        };
        let best = score(&self.tables, (keys, scores), 0.0, look_up)?;
        if self.curves.is_empty() { Some(best) } else { self.score_curves(keys, scores, best) }
    }

    #[inline(never)]
    fn score_curves(&self, keys: &[Option<Value>], scores: &mut [u64], best: f64) -> Option<f64> {
        score(&self.curves, (keys, scores), best, |(shape, boost), value| {
            Some(boosted(shape.at(value.as_ref()?.as_number()?)?, *boost))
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
        Some(Term { slot: factor.key?.0, option, weight, is_last, factor: form(factor)? })
    });
    terms.collect()
}

fn table(layout: &mut impl Layout, factor: &Factor) -> Option<Table> {
    let [from, to] = factor.shape.range?;
    let (first, last) = (libm::floor(from.min(to)), libm::ceil(from.max(to)));
    (last - first <= LONGEST_TABLE && first.abs() < 1e15 && layout.has_room_for((last - first) as usize + 1))
        .then_some(())?;
    let values = (first as i64..=last as i64).map(|input| Some(boosted(factor.shape.at(input as f64)?, factor.boost)));
    Some(([first as i64, last as i64], values.collect::<Option<_>>()?))
}

#[inline(always)]
fn score<F>(
    terms: &[Term<F>],
    (keys, scores): (&[Option<Value>], &mut [u64]),
    mut best: f64,
    factor: impl Fn(&F, &Option<Value>) -> Option<f64>,
) -> Option<f64> {
    let mut score = 0.0;
    for term in terms {
        score = product(term.weight.unwrap_or(score), factor(&term.factor, keys.get(term.slot as usize)?)?);
        if term.is_last {
            *scores.get_mut(term.option as usize)? = score.to_bits();
            best = if score > best { score } else { best };
        }
    }
    Some(best)
}
