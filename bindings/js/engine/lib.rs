//! The other end of `src/engine.js`.
//!
//! Data crosses on two stacks, one on each side: a value is pushed, and a list takes its items off again. All that
//! passes is numbers, so the engine never keeps an object of JavaScript's alive, and there is no generated code.

use std::{cell::RefCell, time::Duration};

use gumption::{EntityId, Status, Value};
use gumption_bridge::{Data, Failure, Invocation, Runtime, Script, object_entity, object_number};

#[link(wasm_import_module = "gumption")]
unsafe extern "C" {
    safe fn call(step: u32, place: i32, member: u32, run: u32, seconds: f64) -> f64;
    safe fn panicked(text: *const u8, length: usize);
    safe fn give_nothing();
    safe fn give_boolean(truth: bool);
    safe fn give_number(number: f64);
    safe fn give_bigint(number: i64);
    safe fn give_text(text: *const u8, length: usize);
    safe fn give_bytes(bytes: *const u8, length: usize);
    safe fn give_vector(x: f64, y: f64, z: f64);
    safe fn give_duration(seconds: f64);
    safe fn give_entity(id: u64);
    safe fn give_object(number: f64);
    safe fn give_list(items: usize);
    safe fn give_map(pairs: usize);
}

/// Up to this, every whole number is one of JavaScript's.
const MOST_SAFE: i64 = (1 << 53) - 1;
/// What a request or a tick returns has these bits beside a tick's status.
const FAILED: u32 = 4;
const HAS_NOTICES: u32 = 8;

struct JavaScript;

impl Script for JavaScript {
    fn call(&self, Invocation { step, place, member, run, seconds }: Invocation) -> Result<f64, Box<str>> {
        Ok(call(step, place, member, run, seconds))
    }
}

thread_local! {
    static RUNTIME: Runtime = {
        std::panic::set_hook(Box::new(|panic| {
            let message = panic.to_string();
            panicked(message.as_ptr(), message.len());
        }));
        Runtime::new(JavaScript)
    };
    static STACK: RefCell<Vec<Data>> = const { RefCell::new(Vec::new()) };
    /// Where JavaScript writes the next text or bytes.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    /// Texts that come often, such as the names of keys, and so are sent only once.
    static NAMES: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
}

fn push(data: Data) {
    STACK.with_borrow_mut(|stack| stack.push(data));
}

fn pop(count: usize) -> Vec<Data> {
    STACK.with_borrow_mut(|stack| stack.drain(stack.len() - count..).collect())
}

fn take_buffer(length: usize) -> Vec<u8> {
    let mut bytes = BUFFER.take();
    bytes.truncate(length);
    bytes
}

fn take_text(length: usize) -> Value {
    Value::from(&*String::from_utf8_lossy(&take_buffer(length)))
}

fn text(data: &Data) -> &str {
    if let Data::Value(Value::Text(text)) = data { text } else { "" }
}

fn give(data: &Data) {
    match data {
        &Data::Value(Value::Bool(truth)) => give_boolean(truth),
        &Data::Value(Value::Int(number)) if (-MOST_SAFE..=MOST_SAFE).contains(&number) => give_number(number as f64),
        &Data::Value(Value::Int(number)) => give_bigint(number),
        &Data::Value(Value::Float(number)) => give_number(number),
        Data::Value(Value::Text(text)) => give_text(text.as_ptr(), text.len()),
        &Data::Value(Value::Vector([x, y, z])) => give_vector(x.into(), y.into(), z.into()),
        Data::Value(Value::Duration(span)) => give_duration(span.as_secs_f64()),
        &Data::Value(Value::Entity(entity)) => match object_number(entity) {
            Some(number) => give_object(number as f64),
            None => give_entity(entity.0),
        },
        Data::Nil | Data::Value(_) => give_nothing(),
        Data::Bytes(bytes) => give_bytes(bytes.as_ptr(), bytes.len()),
        Data::List(items) => {
            items.iter().for_each(give);
            give_list(items.len());
        }
        Data::Map(pairs) => {
            for (name, item) in pairs {
                give_text(name.as_ptr(), name.len());
                give(item);
            }
            give_map(pairs.len());
        }
    }
}

fn conclude(runtime: &Runtime, outcome: Result<u32, Failure>) -> u32 {
    let code = outcome.unwrap_or_else(|failure| {
        give(&failure.into());
        FAILED
    });
    code | if runtime.has_notices() { HAS_NOTICES } else { 0 }
}

/// Defines functions that JavaScript can call.
macro_rules! export {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $Type:ty),*) $(-> $Result:ty)? $body:block)+) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $Type),*) $(-> $Result)? $body
    )+};
}

export! {
    fn reserve(length: usize) -> *mut u8 {
        BUFFER.set(vec![0; length]);
        BUFFER.with_borrow_mut(Vec::as_mut_ptr)
    }

    fn add_name(length: usize) {
        NAMES.with_borrow_mut(|names| names.push(take_text(length)));
    }

    fn push_name(index: usize) {
        push(Data::Value(NAMES.with_borrow(|names| names[index].clone())));
    }

    fn push_text(length: usize) {
        push(Data::Value(take_text(length)));
    }

    fn push_bytes(length: usize) {
        push(Data::Bytes(take_buffer(length)));
    }

    fn push_nothing() {
        push(Data::Nil);
    }

    fn push_boolean(truth: u32) {
        push((truth != 0).into());
    }

    /// A whole number is an integer, since JavaScript has no other way to write one.
    fn push_number(number: f64) {
        let is_whole = number.fract() == 0.0 && number.abs() <= MOST_SAFE as f64;
        push(Data::Value(if is_whole { Value::Int(number as i64) } else { Value::Float(number) }));
    }

    fn push_bigint(number: i64) {
        push(Data::Value(Value::Int(number)));
    }

    fn push_vector(x: f32, y: f32, z: f32) {
        push(Data::Value([x, y, z].into()));
    }

    fn push_duration(seconds: f64) {
        push(Data::Value(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).into()));
    }

    fn push_entity(id: u64) {
        push(Data::Value(EntityId(id).into()));
    }

    fn push_object(number: f64) {
        push(Data::Value(object_entity(number as u64).into()));
    }

    fn push_list(items: usize) {
        push(Data::List(pop(items)));
    }

    fn push_map(pairs: usize) {
        let mut items = pop(2 * pairs).into_iter();
        push(Data::Map(std::iter::from_fn(|| Some((text(&items.next()?).into(), items.next()?))).collect()));
    }

    fn discard(items: usize) {
        pop(items);
    }

    /// Its name is on the stack above its arguments. It gives one reply, or one failure.
    fn request(arguments: usize) -> u32 {
        let name = STACK.with_borrow_mut(Vec::pop).unwrap_or_default();
        RUNTIME.with(|runtime| {
            let reply = runtime.request(text(&name), pop(arguments));
            conclude(runtime, reply.inspect(give).map(|_| 0))
        })
    }

    fn tick(number: u32, seconds: f64, budget: u32) -> u32 {
        let code = |status| match status {
            Status::Failure => 0,
            Status::Success => 1,
            Status::Running => 2,
        };
        RUNTIME.with(|runtime| conclude(runtime, runtime.tick(number, seconds, budget).map(code)))
    }

    fn give_notices() {
        give(&RUNTIME.with(Runtime::take_notices));
    }

    fn release(number: u32) {
        RUNTIME.with(|runtime| runtime.release(number));
    }
}
