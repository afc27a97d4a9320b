//! A node's state by the names of its fields.

use alloc::{borrow::Cow, collections::BTreeMap};

use ciborium::Value as Cbor;
use gumption_nodes::api::FieldType;

use super::document::SavedNode;
use crate::{
    gather::Gather,
    program::{Program, SiteState},
};

/// `None` if the state is fresh.
pub(super) fn write(state: &SiteState, row: &[u64]) -> Option<SavedNode> {
    let words = row.get(state.words.clone()).filter(|words| words.iter().any(|&word| word != 0))?;
    let fields = state.spec.fields().map(|(field, place)| (field, place.read(words))).filter(|&(_, bits)| bits != 0);
    let fields = fields.map(|(field, bits)| (field.name, value(field.field_type, bits)));
    let list = state.spec.list.map(|list| {
        (list.name, Cbor::Array(words[state.spec.words..].iter().map(|&bits| value(list.field_type, bits)).collect()))
    });
    let fields: BTreeMap<_, _> = fields.chain(list).map(|(name, value)| (Cow::Borrowed(name), value)).gather();
    Some(SavedNode(state.site, state.name.into(), fields))
}

/// `None` if the node has no such state, or it cannot hold these values. With no `scratch`, what belongs there is dropped.
pub(super) fn read(
    program: &Program,
    [row, scratch]: [&mut [u64]; 2],
    SavedNode(site, name, fields): SavedNode,
) -> Option<()> {
    let (states, children) = (program.states_named(site, name), program.children(site).count() as u64);
    states.clone().next()?;
    for (name, value) in fields {
        let state = states.clone().find(|state| state.spec.has(&name))?;
        let words = if state.spec.is_scratch { &mut *scratch } else { &mut *row };
        let Some(words) = words.get_mut(state.words.clone()) else { continue };
        if let Some((field, place)) = state.spec.fields().find(|(field, _)| field.name == name) {
            place.write(words, bits(field.field_type, &value, children)?);
            continue;
        }
        let items = value.as_array().filter(|items| items.len() as u64 == children)?;
        for (word, item) in words[state.spec.words..].iter_mut().zip(items) {
            *word = bits(state.spec.list?.field_type, item, children)?;
        }
    }
    Some(())
}

fn value(field_type: FieldType, bits: u64) -> Cbor {
    match field_type {
        FieldType::Flag => (bits != 0).into(),
        FieldType::Number(_) | FieldType::Index | FieldType::Moment => bits.into(),
        FieldType::OptionalNumber | FieldType::Child => (bits - 1).into(),
        FieldType::Float => f64::from_bits(bits).into(),
        FieldType::Named(names) => names[bits as usize].into(),
    }
}

fn bits(field_type: FieldType, value: &Cbor, children: u64) -> Option<u64> {
    let number = || u64::try_from(value.as_integer()?).ok();
    match field_type {
        FieldType::Flag => value.as_bool().map(u64::from),
        FieldType::Number(_) | FieldType::Moment => number(),
        FieldType::Index => number().filter(|&index| index < children),
        FieldType::OptionalNumber => number()?.checked_add(1),
        FieldType::Child => number().filter(|&index| index < children).map(|index| index + 1),
        FieldType::Float => value.as_float().map(f64::to_bits),
        FieldType::Named(names) => {
            names.iter().position(|&name| Some(name) == value.as_text()).map(|index| index as u64)
        }
    }
}
