struct Guard;

#[gumption::tasks]
impl Guard {
    fn shout(&mut self) {}

    fn walk(&mut self, _: &mut gumption::Tick) {}

    #[abort(wakl, shout)]
    fn misdirected(&mut self) {}

    #[abort(walk)]
    fn with_state(&mut self, _steps: &mut u32) {}

    #[abort(walk)]
    fn with_setting(&mut self, _speed: f32) {}

    #[abort(walk, walk)]
    fn twice(&mut self) {}
}

fn main() {}
