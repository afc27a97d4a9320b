struct Guard;

#[gumption::tasks]
impl Guard {
    fn consumes(self) {}

    fn generic<T>(&self) {}

    fn two_states(&mut self, _a: &mut u32, _b: &mut u32) {}

    fn state_default(&mut self, #[default(5)] _count: &mut u32) {}

    fn unnamed(&self, _: u32) {}

    #[task(condition)]
    fn ticked(&self, _: &mut gumption::Tick) {}

    #[task(verb)]
    fn unknown(&self) {}

    // No second error, though its action was refused.
    #[abort(two_states)]
    fn stop(&mut self) {}
}

fn main() {}
