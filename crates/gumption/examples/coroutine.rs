//! An action with several steps is an `async fn`, with no state machine to write.

use std::time::Duration;

use gumption::{Behavior, Co, Error, Tree};

const TREE: &str = "
tree door
  let_through pause=2s
";

/// Made afresh for each tick.
struct Door<'a> {
    is_open: &'a mut bool,
    is_blocked: bool,
}

#[gumption::tasks]
impl Door<'_> {
    async fn let_through(co: Co<Self>, pause: Duration) {
        co.with(|door| *door.is_open = true);
        co.wait(pause).await;
        co.until(|door| !door.is_blocked).await;
        co.with(|door| *door.is_open = false);
    }
}

fn main() -> Result<(), Error> {
    let mut agent = Behavior::<Door>::new(&Tree::parse(TREE)?)?.spawn();
    let mut is_open = false;

    for second in 1..=4 {
        let is_blocked = (2..=3).contains(&second);
        let status = agent.tick(Duration::from_secs(1), &mut Door { is_open: &mut is_open, is_blocked });
        println!("{second}s: {status:?}, blocked: {is_blocked}, open: {is_open}");
        assert_eq!(is_open, second < 4);
    }
    Ok(())
}
