//! Behaviors that change while their agents run.

use gumption::{
    Behavior, Branch, Kind, Registry, Setting,
    Status::{Failure, Running, Success},
    Tree,
};

use crate::world::{Run, World, behavior_with, crowd_of, frame_calls, ms};

fn with_slot(branch: Branch) -> Behavior<World> {
    behavior_with("chores", |registry| registry.bind("chores").subtree(branch))
}

fn memory_selector() -> Behavior<World> {
    with_slot(Branch::new(Kind::Selector).with("memory", true))
}

/// A closure that logs how long it has run, and fails after 20 ms.
fn chore(registry: &mut Registry<World>, name: &'static str) -> Branch {
    registry.unnamed(|task| {
        task.action(move |world, tick| {
            world.say(&format!("{name}@{}", tick.elapsed().as_millis()));
            if tick.elapsed() < ms(20) { Running } else { Failure }
        })
        .on_abort(move |world| world.say(&format!("abort {name}")));
    })
}

fn push(behavior: &mut Behavior<World>, name: &'static str) {
    let change = behavior.update(|registry| {
        let chore = chore(registry, name);
        registry.children("chores").map(|mut chores| chores.push(chore))
    });
    change.unwrap();
}

fn prepend(behavior: &mut Behavior<World>, name: &'static str) {
    let change = behavior.update(|registry| {
        let chore = chore(registry, name);
        registry.children("chores").map(|mut chores| chores.prepend(chore))
    });
    change.unwrap();
}

/// Two mods add to the selector, each through its own clone of the behavior. `tick` lets 10 ms pass and returns the calls.
fn add_mods(behavior: &Behavior<World>, mut tick: impl FnMut() -> String) {
    let (mut one, mut other) = (behavior.clone(), behavior.clone());
    assert_eq!(tick(), "");
    push(&mut one, "middle");
    assert_eq!(tick(), "middle@10");
    push(&mut other, "back");
    prepend(&mut one, "front");
    assert_eq!([tick(), tick(), tick()], ["middle@20, back@0", "back@10", "back@20"]);
    assert_eq!([tick(), tick(), tick(), tick()], ["front@10", "front@20, middle@0", "middle@10", "middle@20, back@0"]);
}

#[test]
fn mods_add_children_while_an_agent_runs() {
    let behavior = memory_selector();
    let mut run = Run::new(&behavior);
    add_mods(&behavior, || run.calls(10));
}

#[test]
fn mods_add_children_while_a_crowd_runs() {
    let behavior = memory_selector();
    let (mut crowd, [_, _]) = crowd_of(&behavior);
    add_mods(&behavior, || {
        let calls = frame_calls(&mut crowd, 10);
        assert_eq!(calls[0], calls[1]);
        calls[0].clone()
    });
}

#[test]
fn an_empty_selector_fails_and_an_empty_sequence_succeeds() {
    let results = [Kind::Selector, Kind::Sequence].map(|kind| Run::new(&with_slot(Branch::new(kind))).tick(1));
    assert_eq!(results, [Failure, Success]);
}

#[test]
fn a_new_first_child_of_a_reactive_selector_takes_over() {
    let mut behavior = with_slot(Branch::new(Kind::Selector));
    push(&mut behavior, "old");
    let mut run = Run::new(&behavior);
    assert_eq!(run.calls(10), "old@10");
    prepend(&mut behavior, "new");
    assert_eq!(run.calls(10), "abort old, new@10");
}

fn bind_job(registry: &mut Registry<World>, name: &'static str) {
    let job = registry.bind("job").action(move |world, tick| {
        world.say(&format!("{name}@{}", tick.elapsed().as_millis()));
        Running
    });
    job.on_abort(move |world| world.say(&format!("abort {name}")));
}

fn rebind(behavior: &mut Behavior<World>, name: &'static str) {
    let change = behavior.update(|registry| {
        bind_job(registry, name);
        Ok(())
    });
    change.unwrap();
}

#[test]
fn a_rebound_action_gets_one_abort_through_the_old_task() {
    let mut behavior = behavior_with("parallel\n  work a\n  job", |registry| bind_job(registry, "old"));
    let (mut run, mut leaving) = (Run::new(&behavior), Run::new(&behavior));
    assert_eq!([run.calls(10), leaving.calls(10)], ["a1, old@10"; 2]);
    rebind(&mut behavior, "skipped");
    rebind(&mut behavior, "new");
    assert_eq!([run.calls(10), run.calls(10)], ["abort old, a2, new@10", "a3, new@20"]);
    leaving.agent.despawn(&mut leaving.world);
    assert_eq!(leaving.world.calls(), "abort a, abort old");
}

#[test]
fn a_rebound_action_in_a_crowd_gets_its_abort_at_its_next_turn_or_despawn() {
    let mut behavior = behavior_with("job", |registry| bind_job(registry, "old"));
    let (mut crowd, [_, gone]) = crowd_of(&behavior);
    assert_eq!(frame_calls(&mut crowd, 10), ["old@10"; 2]);
    rebind(&mut behavior, "new");
    crowd.tick(ms(0), |_, _| {});
    assert_eq!(crowd.despawn(gone, |leaving, world| leaving.abort(world)).unwrap().calls(), "abort old");
    assert_eq!(frame_calls(&mut crowd, 10), ["abort old, new@10"]);
}

#[test]
fn a_coroutine_and_the_keys_outlive_an_update() {
    let mut behavior = behavior_with("key $coins int\nsequence\n  co coins=$coins\n  chores", |registry| {
        registry.bind("chores").subtree(Branch::new(Kind::Sequence));
        registry.bind("co").with(Setting::<i64>::new("coins")).coroutine(|co, coins| async move {
            co.with(|world| world.say(&format!("start with {coins}")));
            co.wait(ms(30)).await;
        });
    });
    let mut run = Run::new(&behavior);
    run.agent.blackboard().set("coins", 7).unwrap();
    assert_eq!(run.calls(10), "start with 7");
    push(&mut behavior, "sweep");
    assert_eq!([run.calls(10), run.calls(10)], ["", "sweep@0"]);
    assert_eq!(run.agent.blackboard().get("coins"), Some(7));
}

#[test]
fn a_refused_update_changes_nothing() {
    let mut behavior = memory_selector();
    push(&mut behavior, "sweep");
    let mut run = Run::new(&behavior);
    assert_eq!(run.calls(10), "sweep@10");
    let misspelt = behavior.update(|registry| registry.children("chore").map(drop)).unwrap_err().to_string();
    assert!(misspelt.contains("no subtree is bound to `chore`") && misspelt.contains("`chores`"), "{misspelt}");
    let unbound =
        behavior.update(|registry| registry.children("chores").map(|mut all| all.push(Branch::action("fly"))));
    assert!(unbound.unwrap_err().to_string().contains("the action `fly` is not bound"));
    push(&mut behavior, "dust");
    assert_eq!(run.calls(10), "sweep@20, dust@0");
}

#[test]
fn a_recursive_call_sleeps_and_goes_on_after_an_update() {
    let tree = "key $deep bool initial=false global\nif\n  check $deep\n  nap a 50ms\n  sequence\n    set $deep = true\n    run main\n    chores";
    let mut behavior = behavior_with(tree, |registry| registry.bind("chores").subtree(Branch::new(Kind::Sequence)));
    let mut run = Run::new(&behavior);
    assert_eq!([run.calls(10), run.calls(10)], ["a+10", ""]);
    assert_eq!(run.agent.activity().idle_time(), ms(40));
    push(&mut behavior, "sweep");
    assert_eq!(run.calls(10), "");
    assert_eq!(run.agent.activity().idle_time(), ms(30));
}

#[test]
fn an_action_whose_setting_starts_to_read_a_key_still_gets_its_abort() {
    let mut behavior = behavior_with("key $who text initial=b\nnap a", |_| {});
    let mut run = Run::new(&behavior);
    assert_eq!(run.calls(10), "a+10");
    behavior.reload(&Tree::parse("tree main\n key $who text initial=b\n nap $who").unwrap()).unwrap();
    assert_eq!(run.calls(10), "abort a, b+10");
}
