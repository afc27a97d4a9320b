use gumption::{Agent, Save};

use crate::world::Run;

/// A plan in a recursion, with a step left out; a search; and "no plan", with the answer that it rests on.
const THREE: &str = "key $n int initial=0 | key $gold int initial=4 | parallel | .plan | ..run stairs 3
    | .achieve $n == 24 effort=10 | ..effect $n += 1 | ...go count | .repeat | ..force_success | ...plan | ....sequence
    | .....is? $gold | .....check $gold >= 5 | .....go buy
    | tree stairs floor | if | .check $floor == 0 | .selector | ..go lift | ..go jump | .sequence | ..run stairs ($floor - 1) | ..go $floor";

#[test]
fn a_save_of_version_2_goes_on_with_its_plan_its_search_and_its_refusal() {
    let mut run = Run::new(THREE, "lift=F 1=RS count=R");
    assert_eq!([run.tick(), run.tick()], ["lift lift! jump 1 4? R", "2 3 4? R"]);

    let mut run = Run::new(THREE, "count=R");
    let save = Save::from_bytes(include_bytes!("../fixtures/v2/plans.save")).unwrap();
    run.agent = Agent::from_save(run.agent.behavior(), &save).unwrap().0;
    assert_eq!([run.plan(), run.tick(), run.tick()], ["$floor $floor $floor", "2 3 4? R", "count 4? R"]);
}
