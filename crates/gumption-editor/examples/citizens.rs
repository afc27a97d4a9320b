//! A game for the browser tests to attach to: `citizens FILE COUNT [NAME]` has so many agents run a tree of the tasks below.
//!
//! The first agent has the name, if one is given. An agent that does `leave!` is despawned. Each line of input
//! pauses the game by itself, as its menu would, or lets it go on.

use std::{env, error::Error, io, sync::mpsc, thread, time::Duration};

use gumption::{Badge, Behavior, DebugLink, Plain, Registry, Status, Tree};

const FRAME: Duration = Duration::from_millis(16);
/// The hunger of one that has left.
const GONE: u32 = u32::MAX;

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = env::args().skip(1);
    let (file, count) = words.next().zip(words.next()).ok_or("usage: citizens FILE COUNT [NAME]")?;
    let (count, first_name) = (count.parse::<u32>()?, words.next());

    // An agent's context is its hunger.
    let mut registry = Registry::<Plain<u32>>::new();
    registry.bind("hungry").condition(|hunger| *hunger > 60);
    registry.bind("work").action(|hunger, _| {
        *hunger += 1;
        Status::Running
    });
    registry.bind("eat").action(|hunger, _| {
        *hunger = hunger.saturating_sub(4);
        if *hunger == 0 { Status::Success } else { Status::Running }
    });
    registry.bind("leave").instant(|hunger, _| *hunger = GONE);
    let behavior = Behavior::builder(&Tree::load(file)?).registry(&registry).build()?;
    let link = DebugLink::named("town")?;
    link.attach(&behavior);

    let mut people: Vec<_> = (0..count).map(|index| (behavior.spawn(), index % 60)).collect();
    let street = count.isqrt() + 1;
    let (typing, typed) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|line| typing.send(line)));
    let mut is_in_menu = false;
    println!("open");
    loop {
        is_in_menu ^= typed.try_recv().is_ok();
        let is_paused = is_in_menu || link.is_paused();
        for (index, (agent, hunger)) in (0..).zip(&mut people).filter(|_| !is_paused) {
            agent.describe(|| {
                let name = first_name.clone().filter(|_| index == 0).unwrap_or_else(|| format!("citizen {index}"));
                Badge::new(name).at((index % street) as f32, (index / street) as f32)
            });
            agent.tick(FRAME, hunger);
        }
        people.retain(|&(_, hunger)| hunger != GONE);
        thread::sleep(FRAME);
    }
}
