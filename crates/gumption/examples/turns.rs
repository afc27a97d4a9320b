//! A turn-based game has no frames: time jumps to whatever happens next.

use std::time::Duration;

use gumption::{Behavior, Error, Tree};

const TREE: &str = "
tree ogre
  selector
    sequence @stunned
      on hit
      wait 2s
    sequence @attack
      wait 5s
      swing!
";

#[derive(Default)]
struct Battle {
    now: Duration,
    swings: Vec<u64>,
}

#[gumption::tasks]
impl Battle {
    fn swing(&mut self) {
        println!("{:?}: the ogre swings", self.now);
        self.swings.push(self.now.as_secs());
    }
}

fn main() -> Result<(), Error> {
    let mut ogre = Behavior::<Battle>::new(&Tree::parse(TREE)?)?.spawn();
    let mut battle = Battle::default();
    let mut arrow = Some(Duration::from_secs(8));

    while battle.swings.len() < 2 {
        let due = battle.now + ogre.activity().next_due();
        let hit = arrow.take_if(|lands| *lands < due);
        let turn = hit.unwrap_or(due) - battle.now;
        battle.now += turn;
        ogre.tick(turn, &mut battle);

        // The signal comes after the turn's time, so that none of that counts toward the stun.
        if hit.is_some() {
            println!("{:?}: an arrow stuns the ogre", battle.now);
            ogre.signal("hit");
        }
    }
    assert_eq!(battle.swings, [5, 15]);
    Ok(())
}
