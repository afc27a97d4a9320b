//! A guard has four priorities. A higher one interrupts a lower one, whose action is told so.

use std::time::Duration;

use gumption::{Behavior, Error, Status, Tree};

const TREE: &str = "
tree guard
  selector
    sequence reactive @danger
      senses? fire
      go flee
    sequence reactive @pursuit
      senses? thief
      go chase
    sequence reactive @patrol
      on_duty?
      go walk
    running @idle
";

#[derive(Default)]
struct Guard {
    scene: &'static str,
    aborted: Vec<String>,
}

#[gumption::tasks]
impl Guard {
    fn senses(&self, thing: &str) -> bool {
        self.scene.contains(thing)
    }

    fn on_duty(&self) -> bool {
        self.scene.contains("night")
    }

    fn go(&mut self, _gait: &str) -> Status {
        Status::Running
    }

    #[abort(go)]
    fn halt(&mut self, gait: &str) {
        println!("  aborted: {gait}");
        self.aborted.push(gait.into());
    }
}

fn main() -> Result<(), Error> {
    let mut agent = Behavior::<Guard>::new(&Tree::parse(TREE)?)?.spawn();
    let mut guard = Guard::default();

    for (scene, priority) in [
        ("day", "@idle"),
        ("night", "@patrol"),
        ("night, and a thief", "@pursuit"),
        ("night, a thief and a fire", "@danger"),
        ("day", "@idle"),
    ] {
        println!("{scene}");
        guard.scene = scene;
        agent.tick(Duration::from_secs(1), &mut guard);

        let active = agent.active().next().expect("the guard always does something").to_string();
        println!("  active: {active}");
        assert!(active.contains(priority));
    }
    assert_eq!(guard.aborted, ["walk", "chase", "flee"]);
    Ok(())
}
