use gumption::{Blackboard, Co, EntityId, Status, Tick};

struct Cat;

#[gumption::tasks]
impl Cat {
    fn owns_tick(&mut self, _: Tick) {}

    fn owns_blackboard(&mut self, _: Blackboard) {}

    async fn borrows_co(_: &Co<Self>) {}

    fn reads_keys(&self, _: &Blackboard) -> bool {
        true
    }

    fn counts(&self) -> u32 {
        1
    }

    fn may_score(&self) -> Result<f32, String> {
        Ok(1.0)
    }

    fn scores_and_changes(&mut self) -> f32 {
        1.0
    }

    fn mice(&self, _index: usize) -> Option<EntityId> {
        None
    }

    async fn hunts(_: Co<Self>) -> Status {
        Status::Success
    }
}

struct Dog;

#[gumption::tasks]
impl Dog {
    fn chase(&mut self, _: &Tick) {}

    #[abort(chase)]
    fn refuse(&mut self) -> Status {
        Status::Running
    }
}

fn main() {}
