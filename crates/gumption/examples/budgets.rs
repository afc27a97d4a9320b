//! On a budget of one step a frame, a decision takes several frames, but no abort is ever lost.

use std::time::Duration;

use gumption::{Agent, Behavior, Error, Status, Tick, Tree};

const TREE: &str = "
tree worker
  selector
    sequence reactive
      alarm?
      work hide
    work dig
";

#[derive(Default)]
struct Worker {
    alarm: bool,
    is_confused: bool,
    log: Vec<String>,
}

#[gumption::tasks]
impl Worker {
    fn alarm(&self) -> bool {
        self.alarm
    }

    fn work(&mut self, tick: &mut Tick, job: &str) -> Status {
        self.log.push(job.into());
        if self.is_confused {
            // It is queued, and applied when this action returns.
            tick.request_reset();
        }
        Status::Running
    }

    #[abort(work)]
    fn stop(&mut self, job: &str) {
        self.log.push(format!("stop {job}"));
    }
}

/// Runs some frames, and returns what the worker did in each.
fn frames<const N: usize>(title: &str, agent: &mut Agent<Worker>, worker: &mut Worker) -> [String; N] {
    println!("{title}");
    [(); N].map(|()| {
        agent.tick(Duration::from_millis(16), worker);
        let done = std::mem::take(&mut worker.log).join(", ");
        println!("  [{done}]{}", if agent.is_suspended() { " suspended" } else { "" });
        done
    })
}

fn main() -> Result<(), Error> {
    let behavior = Behavior::<Worker>::builder(&Tree::parse(TREE)?).budget(1).build()?;

    let (mut agent, mut ann) = (behavior.spawn(), Worker::default());
    assert_eq!(frames("Ann checks the alarm, then digs", &mut agent, &mut ann), ["", "dig"]);
    ann.alarm = true;
    assert_eq!(
        frames("The alarm takes three frames to get her hidden", &mut agent, &mut ann),
        ["", "stop dig", "hide"]
    );

    // Teardown ignores the budget.
    agent.despawn(&mut ann);
    println!("Ann leaves\n  {:?}", ann.log);
    assert_eq!(ann.log, ["stop hide"]);

    // So does a reset.
    let (mut agent, mut bob) = (behavior.spawn(), Worker { is_confused: true, ..Worker::default() });
    assert_eq!(frames("Bob asks for a reset as he digs", &mut agent, &mut bob), ["", "dig, stop dig"]);
    Ok(())
}
