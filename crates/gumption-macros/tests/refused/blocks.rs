struct Four<'a, 'b, 'c, 'd>(&'a (), &'b (), &'c (), &'d ());

#[gumption::tasks]
impl Four<'_, '_, '_, '_> {}

struct Guard;

#[gumption::tasks]
impl Drop for Guard {
    fn drop(&mut self) {}
}

fn main() {}
