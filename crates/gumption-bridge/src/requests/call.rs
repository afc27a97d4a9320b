//! What a task asks for while it is being called.

use std::sync::atomic::Ordering;

use gumption::{Call, Value};
use gumption_host::{Answer, Wait};

use super::unknown;
use crate::{
    data::{Arguments, Bytes, Data, fields},
    failure::{Failure, Result},
    guest::GUEST,
    objects::object_number,
    run::loaded,
    runtime::Runtime,
    script::Place,
    watch::describe_fault,
};

const NO_CALL: &str = "a task's call is good only while that task is being called";

pub(super) fn request(runtime: &Runtime, what: &str, mut arguments: Arguments) -> Result<Data> {
    let frame = runtime.frame_of(0).ok_or(NO_CALL)?;
    let turn = &frame.scope.turn;
    let with = |look: &mut dyn FnMut(&mut Call<'_>) -> Data| turn.lent().with(look).ok_or(NO_CALL);
    // The game ticks its own agents, so nobody would learn which objects they hold.
    let value = |value: Option<Value>| match value {
        Some(Value::Entity(entity)) if frame.cast.get() == GUEST && object_number(entity).is_some() => {
            Err(Failure::from("an agent of the game's own cannot hold a script's object"))
        }
        value => Ok(value),
    };
    Ok(match what {
        "place" => with(&mut |call| {
            let place = place(call);
            place.inspect(|place| place.is_known.store(true, Ordering::Relaxed));
            fields! {
                task: place.map(|place| place.task),
                name: call.place().node().name(),
                names: Data::list(call.settings().map(|(name, _)| name.unwrap_or_default())),
                fixed: call.has_fixed_settings(),
            }
        })?,
        "settings" => with(&mut |call| {
            Data::list((0..place(call).map_or(0, |place| place.settings)).map(|index| call.setting(index)))
        })?,
        "loaded" => loaded(arguments.take("the run")?),
        "fault" => {
            let message = text(arguments.take("the message")?);
            let fault = with(&mut |call| {
                let node = call.place().node();
                let place = node.position().map(|place| format!("{place}: ")).unwrap_or_default();
                describe_fault(&(place + &message), node)
            })?;
            frame.scope.answer.set(Some(Box::new(Err(message))));
            frame.scope.has_reported.set(true);
            fault
        }
        "elapsed" => with(&mut |call| call.tick().map(|tick| tick.elapsed()).unwrap_or_default().into())?,
        "was_paused" => with(&mut |call| call.tick().is_some_and(|tick| tick.was_paused()).into())?,
        "random" => match with(&mut |call| call.random().map(|random| random.fraction()).into())? {
            Data::Nil => {
                return Err("only a condition, an instant or an action that is bound with `draws` can draw".into());
            }
            fraction => fraction,
        },
        "get" => turn.key(&arguments.take::<String>("the key")?)?.into(),
        "set" => {
            let (key, value): (String, _) = (arguments.take("the key")?, value(arguments.take("the value")?)?);
            turn.set_key(&key, value)?.into()
        }
        "write" => {
            let name: String = arguments.take("the setting")?;
            let output = |call: &mut Call<'_>| call.output(call.settings().position(|(own, _)| own == Some(&name))?);
            let output = turn.lent().with(output).flatten();
            let output = output.ok_or_else(|| format!("`{name}` must be declared as an output, and be given a key"))?;
            turn.set_output(output, value(arguments.take("the value")?)?)?.into()
        }
        _ => {
            let answer = match what {
                "fail" => Answer::Failed(text(arguments.take("the reason")?)),
                "sleep" => Answer::Sleep(arguments.take("a sleep")?),
                "sleep_kept" => Answer::Suspended((), Wait::Sleep(arguments.take("a sleep")?)),
                "wait" => Answer::Suspended((), Wait::Time(arguments.take("a wait")?)),
                "offer" => {
                    let targets = arguments.take::<Vec<Option<Value>>>("the targets")?.into_iter().map(value);
                    Answer::Targets(targets.filter_map(Result::transpose).collect::<Result<_>>()?)
                }
                _ => return Err(unknown(what)),
            };
            frame.scope.answer.set(Some(Box::new(Ok(answer))));
            Data::Nil
        }
    })
}

fn place<'a>(call: &'a Call<'_>) -> Option<&'a Place> {
    call.memo(|| unreachable!("it is made before the call"))
}

/// Lua's strings need not be UTF-8, and a message must get through all the same.
fn text(Bytes(bytes): Bytes) -> String {
    String::from_utf8_lossy(&bytes).into()
}
