//! A pet weighs food against sleep, and keeps to its choice until the other is clearly better.

use std::time::Duration;

use gumption::{Behavior, Error, Status, Tree};

const TREE: &str = "
tree pet
  utility margin=0.25
    option food
      consider hunger
      eat
    option sleep
      consider tiredness
      doze
";

struct Pet {
    hunger: f32,
    tiredness: f32,
}

#[gumption::tasks]
impl Pet {
    fn hunger(&self) -> f32 {
        self.hunger
    }

    fn tiredness(&self) -> f32 {
        self.tiredness
    }

    fn eat(&mut self) -> Status {
        self.hunger -= 0.1;
        self.tiredness += 0.1;
        Status::Running
    }

    fn doze(&mut self) -> Status {
        self.hunger += 0.1;
        self.tiredness -= 0.1;
        Status::Running
    }
}

fn main() -> Result<(), Error> {
    let mut agent = Behavior::<Pet>::new(&Tree::parse(TREE)?)?.spawn();
    let mut pet = Pet { hunger: 0.7, tiredness: 0.3 };

    let day = [(); 9].map(|()| {
        print!("hunger {:.1}, tiredness {:.1}: ", pet.hunger, pet.tiredness);
        agent.tick(Duration::from_secs(1), &mut pet);
        let doing = agent.active().next().expect("the pet is busy").node().name().to_owned();
        println!("{doing}");
        doing
    });
    assert_eq!(day, ["eat", "eat", "eat", "eat", "doze", "doze", "doze", "doze", "eat"]);
    Ok(())
}
