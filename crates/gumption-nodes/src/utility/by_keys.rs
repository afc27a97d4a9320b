//! Scores all the options whose considerations only read keys, in one pass.

use alloc::{boxed::Box, vec::Vec};

use super::{
    consider::{Factor, Shape},
    rule::{boosted, product},
};
use crate::api::*;

/// The most whole numbers for which a consideration is worked out ahead.
const LONGEST_TABLE: f64 = 128.0;

/// One consideration. Those of an option are in a row.
pub(super) struct Term {
    slot: u32,
    option: u32,
    /// For an option's first: its weight.
    weight: Option<f64>,
    is_last: bool,
    /// What it multiplies by, for the whole numbers within `bounds`. Beyond those it stays as it is there.
    table: Box<[f64]>,
    bounds: [i64; 2],
    shape: Shape,
    boost: f64,
}

/// `None` unless the option has considerations, and each is of a key.
pub(super) fn terms(
    layout: &mut impl Layout,
    (option, weight): (u32, f64),
    factors: &[(usize, Factor)],
) -> Option<Vec<Term>> {
    let terms = factors.iter().enumerate().map(|(index, (_, factor))| {
        let ((slot, is_whole), shape, boost) = (factor.key?, factor.shape.clone(), factor.boost);
        let (bounds, table) = is_whole.then(|| table(layout, factor)).flatten().unwrap_or_default();
        let (weight, is_last) = ((index == 0).then_some(weight), index + 1 == factors.len());
        Some(Term { slot, option, weight, is_last, table, bounds, shape, boost })
    });
    terms.collect::<Option<Vec<_>>>().filter(|terms| !terms.is_empty())
}

fn table(layout: &mut impl Layout, factor: &Factor) -> Option<([i64; 2], Box<[f64]>)> {
    let [from, to] = factor.shape.range?;
    let (first, last) = (libm::floor(from.min(to)), libm::ceil(from.max(to)));
    (last - first <= LONGEST_TABLE && first.abs() < 1e15 && layout.has_room_for((last - first) as usize + 1))
        .then_some(())?;
    let values = (first as i64..=last as i64).map(|input| Some(boosted(factor.shape.at(input as f64)?, factor.boost)));
    Some(([first as i64, last as i64], values.collect::<Option<_>>()?))
}

/// Returns the best of those scores. `None` if a key has no good value, which takes the considerations' own rule.
#[inline(never)]
pub(super) fn score(terms: &[Term], keys: &[Option<Value>], scores: &mut [u64]) -> Option<f64> {
    let (mut score, mut best) = (0.0, 0.0);
    for term in terms {
        let factor = match *keys.get(term.slot as usize)? {
            Some(Value::Int(whole)) if !term.table.is_empty() => {
                *term.table.get((whole.max(term.bounds[0]).min(term.bounds[1]) - term.bounds[0]) as usize)?
            }
            Some(Value::Float(float)) => boosted(term.shape.at(float)?, term.boost),
            Some(Value::Int(whole)) => boosted(term.shape.at(whole as f64)?, term.boost),
            _ => return None,
        };
        score = product(term.weight.unwrap_or(score), factor);
        if term.is_last {
            *scores.get_mut(term.option as usize)? = score.to_bits();
            best = if score > best { score } else { best };
        }
    }
    Some(best)
}
