use gumption::{Blackboard, Co, Next, Question, Status, Tick};

struct Guard;

#[gumption::tasks]
impl Guard {
    async fn borrows(&mut self) {}

    fn not_async(_: Co<Self>) {}

    async fn ticked(_: Co<Self>, _: &mut Tick<'_>) {}

    #[task(condition)]
    async fn awaited(_: Co<Self>) {}

    fn writes(&mut self, _: &mut Blackboard) -> Status {
        Status::Running
    }

    #[task(instant)]
    fn asked(&self, _: &Question) -> Next {
        Next::Success
    }

    #[task(targets)]
    fn foes(&self) -> Option<i64> {
        None
    }
}

struct Miner;

#[gumption::tasks]
impl Miner {
    async fn dig(_: Co<Self>) {}

    #[abort(dig)]
    fn stop(&mut self, _: &mut Blackboard) {}

    #[abort(dig)]
    async fn stop_slowly(_: Co<Self>) {}
}

fn main() {}
