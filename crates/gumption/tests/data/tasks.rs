//! Typed inputs and outputs.

use gumption::{Behavior, Output, Registry, Setting, Status};

use crate::support::{Path, Run, World, bt};

#[test]
fn an_input_that_goes_bad_aborts_its_action_once() {
    let mut run = Run::new("walk speed=$pace");
    assert_eq!(run.set("pace", 1).tick(), "walk 1 -> Running");
    assert_eq!(run.set("pace", 2.5).tick(), "walk 2.5 -> Running");
    assert_eq!(run.set("pace", "fast").tick(), "halt 2.5 -> Failure");
    assert_eq!(run.fault(), "t.bt:2:3: `speed` must be a number, but was given text");
    assert_eq!(run.tick(), "-> Failure");
}

#[test]
fn an_output_carries_a_type_of_the_games() {
    let mut run = Run::new("sequence\n  plan! 3 $path\n  is_short? $path");
    assert_eq!(run.tick(), "plan -> Success");
    assert_eq!(run.agent.board().get::<std::sync::Arc<Path>>("path").unwrap().0, 3);
}

#[test]
fn registered_tasks_have_inputs_and_outputs_too() {
    let mut registry = Registry::<World>::new();
    registry
        .bind("double")
        .with((Setting::<i64>::new("of"), Setting::<Output<i64>>::new("into")))
        .instant(|_, board, &(of, into)| board.write(into, of * 2));
    registry
        .bind("hold")
        .with(Setting::<u8>::new("load"))
        .action(|world, _, load| {
            world.log.push(format!("hold {load}"));
            Status::Running
        })
        .on_abort(|world| world.log.push("drop".into()));
    let tree = bt("sequence\n  double! ($n + 1) $load\n  hold $load");
    let mut run = Run::of(Behavior::builder(&tree).registry(&registry).build());
    assert_eq!(run.set("n", 2).tick(), "hold 6 -> Running");
    assert_eq!(run.set("load", 300).tick(), "drop -> Failure");
    assert_eq!(run.fault(), "t.bt:4:5: `load` must be a whole number from 0 to 255, but was given another value");
}
