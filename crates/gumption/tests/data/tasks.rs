//! Typed inputs and outputs.

use gumption::{Behavior, Call, Output, Registry, Setting, Status, Value, ValueType};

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
    assert_eq!(run.agent.blackboard().get::<std::sync::Arc<Path>>("path").unwrap().0, 3);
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

#[test]
fn a_dynamic_task_reads_any_number_of_settings_and_writes_its_outputs() {
    let numbers = (0..10).map(|index| Setting::of_type(format!("n{index}"), ValueType::Int(0, 99)).optional());
    let into = Setting::of_type("into", ValueType::Output(None));
    let mut registry = Registry::<World>::new();
    registry.bind("add").dynamic(numbers.chain([into])).instant(|_, call| {
        let sum: i64 = (0..12).filter_map(|index| call.setting(index)?.get::<i64>()).sum();
        let into = call.output(10).unwrap();
        assert!(call.output(9).is_none() && call.tick().is_none());
        call.blackboard().unwrap().write(into, Value::Int(sum))
    });
    let tree = bt("add! n0=1 n9=$n into=$sum");
    let mut run = Run::of(Behavior::builder(&tree).registry(&registry).build());
    run.set("n", 20).tick();
    run.tick();
    assert_eq!(run.agent.blackboard().get("sum"), Some(42));
}

#[test]
fn a_dynamic_condition_or_abort_handler_can_only_read() {
    let look = |world: &mut World, call: &mut Call<'_>| {
        assert!(call.blackboard().is_none() && call.tick().is_none());
        world.log.push(format!("{:?} {:?}", call.keys().collect::<Vec<_>>(), call.active().collect::<Vec<_>>()));
    };
    let mut registry = Registry::<World>::new();
    registry.bind("look").dynamic([]).condition(look);
    let load = Setting::of_type("load", ValueType::Int(0, 9));
    registry.bind("hold").dynamic([load]).action(|_, _, ()| Status::Running, move |world, call, ()| look(world, call));
    let tree = bt("sequence reactive\n  look?\n  hold $n @it");
    let mut run = Run::of(Behavior::builder(&tree).registry(&registry).build());
    assert_eq!(run.set("n", 1).tick(), r#"[("n", Some(Int(1)))] [] -> Running"#);
    let seen = run.set("n", 10).tick();
    assert!(seen.starts_with(r#"[("n", Some(Int(10)))] [sequence/@it]"#), "{seen}");
    assert!(seen.ends_with(r#"[("n", Some(Int(10)))] [] -> Failure"#), "{seen}");
}

#[test]
fn a_key_error_tells_an_unknown_key_from_a_wrong_type() {
    let mut run = Run::new("key $n int\nsuccess");
    assert!(run.agent.blackboard().set("m", 1).unwrap_err().is_unknown_key());
    assert!(!run.agent.blackboard().set("n", "one").unwrap_err().is_unknown_key());
}
