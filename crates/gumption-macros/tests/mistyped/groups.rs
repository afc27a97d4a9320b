struct Guard;

#[gumption::tasks(include(Combat))]
impl Guard {
    fn attack(&mut self) {}
}

#[gumption::tasks(group = Combat)]
impl Guard {
    #[task(name = "attack")]
    fn strike(&mut self) {}
}

#[gumption::tasks(group = Forgotten)]
impl Guard {
    fn rest(&mut self) {}
}

struct Thief;

#[gumption::tasks(include(Combat))]
impl Thief {}

#[gumption::tasks(Stealth)]
impl Thief {
    fn hide(&mut self, #[default(1)] _seconds: u32) {}
}

fn main() {}
