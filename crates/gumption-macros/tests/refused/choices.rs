#[derive(Clone, gumption::FromValue)]
struct Point(f32, f32);

#[derive(Clone, gumption::FromValue)]
enum Order {
    Stay,
    Follow(u32),
}

#[derive(Clone, gumption::FromValue)]
enum Side {
    Npc,
    NPC,
}

fn main() {}
