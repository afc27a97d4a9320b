//! The types of the operators, which are found by trying them on a sample of each sort that an operand may have.

use alloc::{collections::BTreeMap, vec::Vec};

use super::{error::ScriptError, operator::Operator};
use crate::value::{Sort, Value};

/// The sort of an operator's result if it always has the same, or why it has no result.
type Signature = Result<Option<Sort>, ScriptError>;

/// Those that have been found, since one can take hundreds of trials.
#[derive(Default)]
pub struct Signatures(BTreeMap<(u8, bool, [Option<u8>; 3]), Signature>);

impl Signatures {
    pub(super) fn of(&mut self, operator: Operator, is_loose: bool, sorts: &[Option<Sort>]) -> Signature {
        let given = [0, 1, 2].map(|index| sorts.get(index).copied().flatten());
        let key = (operator as u8, is_loose, given.map(|sort| sort.map(|sort| sort as u8)));
        *self.0.entry(key).or_insert_with(|| {
            let apply = if is_loose { Operator::apply_loosely } else { Operator::apply };
            let mut results = trials(sorts).into_iter().filter_map(|operands| match apply(operator, &operands) {
                Err(ScriptError::Operands(..)) => None,
                result => Some(result.ok().and_then(|value| value.sort())),
            });
            let first = results.next().ok_or(ScriptError::Operands(operator, given))?;
            Ok(first.filter(|_| results.all(|sort| sort == first)))
        })
    }
}

fn trials(sorts: &[Option<Sort>]) -> Vec<Vec<Value>> {
    sorts.iter().fold(alloc::vec![Vec::new()], |trials, sort| {
        let samples = || Sort::ALL.into_iter().filter(|&own| sort.is_none_or(|sort| sort == own)).map(Sort::sample);
        trials.iter().flat_map(|before| samples().map(move |sample| [&before[..], &[sample]].concat())).collect()
    })
}
