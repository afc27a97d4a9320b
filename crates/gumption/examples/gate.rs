//! A gate opens after a wait, and a reset starts the wait again.

use std::time::Duration;

use gumption::{Behavior, Error, Tree};

const TREE: &str = "
tree gate
  sequence
    wait 3s
    open!
";

struct Gate {
    is_open: bool,
}

#[gumption::tasks]
impl Gate {
    fn open(&mut self) {
        self.is_open = true;
    }
}

fn main() -> Result<(), Error> {
    let mut agent = Behavior::<Gate>::new(&Tree::parse(TREE)?)?.spawn();
    let mut gate = Gate { is_open: false };

    for second in 1..=5 {
        let status = agent.tick(Duration::from_secs(1), &mut gate);
        println!("{second}s: {status:?}, and the gate is {}", if gate.is_open { "open" } else { "shut" });
        assert_eq!(gate.is_open, second == 5);

        if second == 2 {
            println!("    someone lets go of the lever");
            agent.reset(&mut gate);
        }
    }
    Ok(())
}
