//! Trees that are wide, or that grow wide as they run.

use gumption::{Behavior, Explainer, FaultKind, Options, Plain, Status, Tree};

use crate::world::{Run, ms};

#[test]
fn the_options_of_a_wide_node_fail_in_the_order_of_their_scores() {
    let weight = |option: usize| (option * 7 % 10) as f64 / 10.0;
    let options = (0..100).map(|option| format!("\n  option o{option} weight={}\n   c{option}?", weight(option)));
    let scripts: String = (0..100).map(|option| format!("c{option}=F ")).collect();
    let mut order: Vec<_> = (0..100).filter(|&option| weight(option) > 0.0).collect();
    order.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
    let calls: Vec<_> = order.iter().map(|option| format!("c{option} F")).collect();

    let (mut run, mut explainer) =
        (Run::new(&format!("utility{}", options.collect::<String>()), &scripts), Explainer::new());
    for _ in 0..2 {
        assert_eq!(run.tick(1), format!("failure: {}", calls.join("; ")));
    }
    while run.agent.tick_with(ms(0), &mut run.world, Options::new().budget(7).trace(&mut explainer)) == Status::Running
    {
        #[cfg(feature = "save")]
        {
            run.agent = gumption::Agent::from_save(run.agent.behavior(), &run.agent.save().unwrap()).unwrap().0;
        }
    }
    assert_eq!(run.world.log, calls);
}

#[test]
fn recursive_calls_that_multiply_end_in_a_fault() {
    let tree = "tree main\n parallel\n  sequence\n   wait 1s\n   run main\n  sequence\n   wait 1s\n   run main";
    let mut agent = Behavior::<Plain<()>>::new(&Tree::parse(tree).unwrap()).unwrap().spawn();
    let ticks =
        (1..12).find(|_| agent.tick_with(ms(1000), &mut (), Options::new().budget(u32::MAX)) == Status::Failure);
    let fault = agent.take_fault().unwrap();
    assert_eq!((ticks, fault.kind()), (Some(10), FaultKind::Recursion));
    assert!(fault.to_string().contains("limit of 1024 recursive calls in progress at once"), "{fault}");
}

#[test]
fn a_large_tree_may_have_fewer_calls() {
    let tree = format!("tree main\n parallel\n  run main{}", "\n  running".repeat(20_000));
    let mut agent = Behavior::<Plain<()>>::new(&Tree::parse(&tree).unwrap()).unwrap().spawn();
    agent.tick(ms(1), &mut ());
    assert!(agent.take_fault().unwrap().to_string().contains("limit of 104 recursive calls"));
}
