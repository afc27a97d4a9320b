//! The game leaves a named place in its tree, and a mod adds a branch there while a villager is at work.

use std::time::Duration;

use gumption::{Behavior, Branch, Error, Kind, Plain, Registry, Status, Tree};

const TREE: &str = "
tree villager
  selector
    reactions meta.allow=unguarded-action # each reaction brings its own guard
    farm
";

#[derive(Default)]
struct Villager {
    hears_music: bool,
    doing: &'static str,
}

impl Villager {
    fn keep(&mut self, doing: &'static str) -> Status {
        self.doing = doing;
        Status::Running
    }
}

fn festival_mod(registry: &mut Registry<Plain<Villager>>) -> Result<(), Error> {
    let music = registry.unnamed(|task| task.condition(|villager| villager.hears_music));
    let dance = registry.unnamed(|task| _ = task.action(|villager, _| villager.keep("dancing")));
    registry.children("reactions")?.push(Branch::sequence([music, dance]));
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut registry = Registry::<Plain<Villager>>::new();
    registry.bind("reactions").subtree(Branch::new(Kind::Selector));
    registry.bind("farm").action(|villager, _| villager.keep("farming"));
    let mut behavior = Behavior::builder(&Tree::parse(TREE)?).registry(&registry).build()?;

    let (mut agent, mut villager) = (behavior.spawn(), Villager { hears_music: true, ..Villager::default() });
    agent.tick(Duration::from_secs(1), &mut villager);
    println!("Music plays, and the villager is {}", villager.doing);
    assert_eq!(villager.doing, "farming");

    behavior.update(festival_mod)?;
    agent.tick(Duration::from_secs(1), &mut villager);
    println!("With the mod, the villager is {}", villager.doing);
    assert_eq!(villager.doing, "dancing");
    Ok(())
}
