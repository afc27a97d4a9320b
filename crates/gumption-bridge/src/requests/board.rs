//! Shared blackboards.

use gumption::Value;

use super::unknown;
use crate::{
    data::{Arguments, Data},
    failure::Result,
    runtime::{Change, Runtime},
    things::Thing,
};

pub(super) fn request(runtime: &Runtime, what: &str, mut arguments: Arguments) -> Result<Data> {
    if what == "new" {
        return Ok(runtime.things.insert(Thing::Board(Box::default())).into());
    }
    let number = arguments.take("the blackboard")?;
    let board = runtime.things.board(number, |own| own.board.clone())?;
    let (name, value): (String, Option<Value>) = (arguments.take("the name")?, arguments.take("the value")?);
    match what {
        "get" => return Ok(board.get::<Value>(&name).into()),
        "set" => {
            value.map_or_else(|| board.clear(&name), |value| board.set(&name, value));
            runtime.hold_for_board(number);
        }
        "signal" => {
            let members = runtime.by_board.borrow().find(number.into());
            members
                .into_iter()
                .try_for_each(|agent| runtime.change(agent, Change::Signal(name.clone(), value.clone())))?;
        }
        _ => return Err(unknown(what)),
    }
    Ok(Data::Nil)
}
