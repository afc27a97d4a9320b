//! Shared blackboards.

use std::convert::Infallible;

use gumption::Value;
use gumption_host::write;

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
            let Ok(()) = write(board.get(&name), value, |value| {
                value.map_or_else(|| board.clear(&name), |value| board.set(&name, value));
                Ok::<_, Infallible>(())
            });
            runtime.hold_for_board(number);
            // An agent reads its own copies, so one whose task has done this would not see it in this tick.
            if let Some(frame) = runtime.frame_of(0) {
                frame.scope.turn.lent().with(|call| call.writable_keys().map(|mut keys| keys.receive_shared()));
            }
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
