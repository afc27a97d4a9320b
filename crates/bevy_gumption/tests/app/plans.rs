use crate::game::*;

const CAMPER: &str = "
tree t
  key $wood int initial=0
  achieve $wood >= 2
    effect $wood += 1
      wait 250ms @gather
";

#[test]
fn the_plan_shortens_as_its_steps_finish() {
    let mut game = Game::new();
    let camper = game.guard(CAMPER);
    let steps =
        |game: &mut Game| game.agent(camper).plan().filter(|step| step.node().label() == Some("gather")).count();
    let mut lengths = vec![steps(&mut game)];
    for _ in 0..6 {
        game.frame();
        lengths.push(steps(&mut game));
    }
    lengths.dedup();
    assert_eq!(lengths, [0, 2, 1, 0]);
}
