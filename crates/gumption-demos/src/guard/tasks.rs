//! The tasks of `guard.bt`.

use gumption::{FromValue, Status, Tick, Value, ValueType};

use super::yard::{Event, Post, Yard};

/// The metres from which the guard can seize the intruder.
const REACH: f32 = 0.6;

pub(super) struct Sentry<'a> {
    pub yard: &'a mut Yard,
}

#[gumption::tasks]
impl Sentry<'_> {
    /// Walks to a post, at `speed` metres a second.
    fn walk(&mut self, tick: &mut Tick, to: Post, speed: f32) -> Status {
        let yard = &mut *self.yard;
        yard.guard = yard.guard.toward(to.place(), speed * tick.seconds());
        if yard.guard != to.place() {
            return Status::Running;
        }
        yard.events.push(Event::Rests(to));
        Status::Success
    }

    /// Runs at the intruder, and succeeds by catching them.
    fn chase(&mut self, tick: &mut Tick, speed: f32) -> Status {
        let yard = &mut *self.yard;
        if tick.is_first() {
            yard.raise_alarm();
        }
        yard.guard = yard.guard.toward(yard.intruder, speed * tick.seconds());
        if yard.distance() > REACH {
            return Status::Running;
        }
        yard.throw_out();
        Status::Success
    }

    #[abort(chase)]
    fn give_up(&mut self) {
        self.yard.is_alarmed = false;
        self.yard.events.push(Event::GivesUp { distance: self.yard.distance() });
    }
}

impl FromValue for Post {
    fn value_type() -> ValueType {
        ValueType::choice(&["west", "east"])
    }

    fn from_value(value: Value) -> Option<Self> {
        [Self::West, Self::East].into_iter().find(|post| value.as_text() == Some(post.name()))
    }
}
