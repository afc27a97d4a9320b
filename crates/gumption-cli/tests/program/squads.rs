//! Signals and claims on the command line: with stand-ins, in crowds, and from a game's recording.

use std::time::Duration;

use gumption::{Behavior, Options, Plain, Registry, SharedBlackboard, Status, Tree, Value, record::Recorder};
use serde_json::json;

use crate::harness::Folder;

#[test]
fn a_signal_can_carry_a_value() {
    let folder = Folder::with_tree("tree main\n  await hit into=$by");
    let ran = folder.run("run t.bt --ticks 4 --json --signal 1:hit=12 --signal 1:hit=#7 --signal 3:hit=2s");
    let held = [json!(null), json!(12), json!({"entity": 7}), json!({"duration": "2s"})];
    assert_eq!(ran.column("blackboard"), json!(held.map(|by| json!({ "by": by }))));

    folder.run("run t.bt --signal 1:hot").exits(1).says("did you mean `hit`?");
    folder.run("run t.bt --signal 60:hit").exits(1).says("the run ends before tick 60");
    for wrong in ["hit", "x:hit", "1:", "1:hit="] {
        folder.run(&format!("run t.bt --signal {wrong}")).exits(2).says("such as 3:alarm");
    }
}

#[test]
fn a_loop_gets_stand_in_targets_of_its_key_s_type() {
    let folder = Folder::with_tree("tree main\n  key $post int\n  for $post each=posts\n    set $last = $post");
    assert_eq!(folder.run("run t.bt --ticks 1 --json").column("blackboard")[0]["last"], 3);
}

#[test]
fn a_crowd_shares_its_places_by_squads_on_any_threads() {
    let tree = "tree main\n  states\n    state calm\n      to alert\n        on alarm\n    state alert\n      \
                selector\n        claim attack slots=2\n          wait 1h\n        wait 2h";
    let folder = Folder::with_tree(tree);
    for (options, attackers) in [("--threads 1", 2), ("--threads 2", 2), ("--squad 5", 8), ("--squad 1", 20)] {
        let crowd = &folder.run(&format!("run t.bt --agents 20 --signal 2:alarm --json {options}")).lines()[0];
        assert_eq!((&crowd["active"]["wait 1h"], &crowd["states"]), (&json!(attackers), &json!({"alert": 20})));
    }
    folder.run("run t.bt --agents 20").says("20 agents in squads of 20").says("in state calm");
}

#[test]
fn a_crowd_delivers_what_its_agents_send() {
    let tree = "tree main\n  sequence\n    force_success\n      claim horn\n        sequence\n          \
                send call to=squad\n          wait 1h\n    await call\n    wait 2h";
    let crowd = &Folder::with_tree(tree).run("run t.bt --agents 12 --squad 4 --json").lines()[0];
    assert_eq!(crowd["active"], json!({"wait 1h": 3, "wait 2h": 9}));
}

const SOLDIER: &str = "
tree soldier
  states
    state idle
      to fight
        receive order into=$power
    state fight
      to idle after=success
      to idle after=failure
      enter
        send shout value=$power to=squad
      claim attack
        sequence
          await shout
          wait 200ms
          strike power=$power
";

/// A recording of the second of two soldiers, who are ordered to attack at once, and then he alone.
fn recording(tree: &str) -> Folder {
    let mut registry = Registry::<Plain<()>>::new();
    registry.bind("strike").ignore_settings().action(|(), _| Status::Success);
    let behavior = Behavior::builder(&Tree::parse(tree).unwrap()).registry(&registry).build().unwrap();
    let (board, mut recorder) = (SharedBlackboard::new(), Recorder::new());
    let mut squad = [4, 9].map(|seed| behavior.spawn_seeded(seed));
    squad.iter_mut().for_each(|agent| agent.share(&board));
    for tick in 0..30 {
        let mut sent = Vec::new();
        for (index, agent) in squad.iter_mut().enumerate() {
            if tick == 1 || (index == 1 && tick % 10 == 0 && tick > 0) {
                agent.signal_with("order", Value::from(tick));
            }
            let trace = (index == 1).then_some(&mut recorder);
            agent.tick_with(Duration::from_millis(100), &mut (), Options::new().trace(trace));
            sent.extend(std::iter::from_fn(|| agent.take_sent()));
        }
        for signal in sent {
            squad.iter_mut().for_each(|agent| _ = agent.signal_with(signal.name(), signal.value().cloned()));
        }
    }
    let folder = Folder::with_tree(tree);
    recorder.recording().unwrap().write(folder.path().join("r.rec")).unwrap();
    folder
}

#[test]
fn a_recording_with_refused_claims_and_values_becomes_a_scenario() {
    let folder = recording(SOLDIER);
    folder.run("replay r.rec").exits(0).says("claim  attack: no place, held by #4").says("strike power=10");
    folder.run("replay r.rec --to-scenario --tree t.bt -o s.json").exits(0);
    let scenario: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("s.json")).unwrap()).unwrap();
    assert_eq!((&scenario["claims"], &scenario["deliver"]), (&json!({"attack": "FSS"}), &json!(false)));
    assert_eq!(scenario["signals"]["10"], json!([{"name": "order", "value": 10}]));
    assert_eq!(scenario["expect"].as_array().unwrap().len(), 30);
    folder.run("test s.json").exits(0);

    let folder = folder.with("t.bt", SOLDIER.replace("send shout", "send yell"));
    folder.run("test s.json").exits(1).says("tick 1 differs in `sent`");
}

#[test]
fn so_does_one_in_which_another_agent_uses_up_a_shared_cooldown() {
    let tree = "tree soldier\n  sequence\n    receive order\n    cooldown 1500ms name=blow shared\n      strike";
    let folder = recording(tree);
    let ran = folder.run("replay r.rec --to-scenario -o s.json").exits(0);
    assert_eq!(ran.stderr, "");
    folder.run("test s.json").exits(0);
}

#[test]
fn every_later_node_is_formatted_and_converted_or_refused() {
    let tree = "tree main\n  # all of them\n  states resume\n    to b urgent # at once\n      receive hit into=$by within=1s..2s\n    \
                state a\n      enter\n        send go value=($by + 1) to=squad\n      exit\n        refresh @rest\n      \
                leave\n        await ($by > 1)\n      for $post each=posts until=success\n        claim post of=$post\n          \
                uninterrupted\n            walk\n    state b sealed\n      pause\n        stunned?\n        \
                cooldown 1s..2s name=rest shared @rest\n          await go\n";
    let folder = Folder::with_tree(&tree.replace("  ", "\t").replace(" urgent ", "   urgent   "));
    folder.run("fmt t.bt").exits(0);
    assert_eq!(std::fs::read_to_string(folder.path().join("t.bt")).unwrap(), tree);
    folder.run("fmt --check t.bt").exits(0);

    let plain = folder.run("convert t.bt --to bt").exits(0).stdout;
    for format in ["bt", "postfix", "bytecode"] {
        folder.run(&format!("convert t.bt --to {format} -o copy")).exits(0);
        assert_eq!(folder.run("convert copy --to bt").exits(0).stdout, plain, "{format}");
    }
    folder.run("convert t.bt --to behavior3").exits(1).says("`states resume`: Behavior3 has no such node");
}
