use gumption::Status;

enum Gait {
    Walk,
}

#[derive(Default)]
struct Path;

struct Cat;

#[gumption::tasks]
impl Cat {
    fn go(&mut self, _gait: Gait) -> Status {
        Status::Running
    }

    fn is_on(&self, _route: Vec<f32>) -> bool {
        true
    }

    fn follow(&mut self, _: &mut Path) {}

    fn name(&self) -> String {
        String::new()
    }

    fn dig(&mut self, _: &mut f32) {}

    #[abort(dig)]
    fn stop(&mut self, _: &mut u32) {}
}

struct Dog;

struct Kennel(gumption::Agent<Dog>);

fn main() {}
