//! Agents that move from one version of their behavior to the next.

use gumption::{Behavior, Crowd, Tree};

use crate::{
    generate::{Sample, Stream},
    properties::{ENOUGH, assert_agrees_with_model, assert_every_start_ends, for_samples, frame_time},
    world::{Game, Run, World, behavior, bind_missing},
};

pub(crate) fn reload(behavior: &mut Behavior<Game>, text: &str) {
    let tree = Tree::parse(text).unwrap();
    let bind = |registry: &mut _| {
        bind_missing(registry, &tree);
        Ok(())
    };
    behavior.update(bind).unwrap();
    behavior.reload(&tree).unwrap();
}

pub(crate) fn edit(behavior: &mut Behavior<Game>, sample: &mut Sample, stream: &mut Stream) {
    sample.edit(stream);
    reload(behavior, &sample.text());
}

#[test]
fn a_version_that_changes_nothing_is_not_noticed() {
    for_samples(200, |seed, sample| {
        let (tree, mut stream) = (Tree::parse(&sample.text()).unwrap(), Stream(seed));
        assert_agrees_with_model(seed, sample, &[ENOUGH], |behavior| {
            if stream.one_in(4) {
                behavior.reload(&tree).unwrap();
            }
        });
    });
}

#[test]
fn every_start_has_one_end_under_random_edits() {
    for_samples(150, |seed, sample| {
        let mut edited = sample.clone();
        assert_every_start_ends(seed, sample, |behavior, stream| edit(behavior, &mut edited, stream));
    });
}

#[test]
fn a_crowd_takes_up_edits_as_single_agents_do() {
    for_samples(60, |seed, sample| {
        // A tree that gains its first random node has no seeds to go on from, so this one always has one.
        let text = |sample: &Sample| {
            format!(
                "tree top\n parallel\n  wait 1h..2h\n  repeat\n   run body\n{}",
                sample.text().replacen("main", "body", 1)
            )
        };
        let (mut edited, mut stream) = (sample.clone(), Stream(seed));
        let mut behavior = behavior(&text(sample));
        let mut crowd = Crowd::new(&behavior);
        let mut singles: Vec<_> = (0..4)
            .map(|seed| (crowd.spawn(World::seeded(seed)), behavior.spawn_seeded(seed), World::seeded(seed)))
            .collect();
        for _ in 0..20 {
            if stream.one_in(3) {
                edited.edit(&mut stream);
                reload(&mut behavior, &text(&edited));
            }
            let dt = frame_time(&mut stream);
            crowd.tick(dt, |member, world| _ = member.tick(world));
            for (handle, agent, world) in &mut singles {
                agent.tick(dt, world);
                assert_eq!(crowd.data_mut(*handle).unwrap().take_log(), world.take_log());
            }
        }
    });
}

/// Runs `before` for two ticks, and returns the next tick of the same agent in `after`.
fn next_tick(before: &str, after: &str) -> String {
    let mut run = Run::new(before, "work=R other=R first=S no=F tidy=S");
    run.tick(100);
    run.tick(100);
    reload(&mut run.agent.behavior().clone(), &format!("tree main\n {after}"));
    run.tick(100)
}

#[test]
fn a_running_action_goes_on_if_its_node_is_still_there() {
    let before = "selector\n  sequence\n   first!\n   work";
    for (after, calls) in [
        ("selector\n  sequence\n   no?\n   work\n  sequence\n   first!\n   work", "no F; tick work 100ms R"),
        ("invert\n  sequence\n   other\n   work", "tick work 100ms R"),
        ("selector\n  sequence\n   first!\n   other", "abort work; first S; start other 100ms R"),
        ("timeout 1h\n  work", "abort work; start work 100ms R"),
    ] {
        assert_eq!(next_tick(before, after), format!("running: {calls}"));
    }
}

#[test]
fn timers_and_finished_children_carry_over() {
    let after = "sequence\n  other\n  timeout 250ms\n   work";
    assert_eq!(next_tick("timeout 250ms\n  work", after), "failure: tick work 50ms R; abort work");
    let after = "parallel\n  other\n  work\n  first!";
    assert_eq!(next_tick("parallel\n  first!\n  work", after), "running: start other 100ms R; tick work 100ms R");
    assert_eq!(next_tick("parallel\n  first!\n  work", "parallel\n  first!"), "success: abort work");
}

#[test]
fn a_clean_up_runs_only_if_its_body_does_not_go_on() {
    let before = "finally\n  work\n  tidy!";
    assert_eq!(next_tick(before, "sequence\n  other\n  finally\n   work\n   tidy!"), "running: tick work 100ms R");
    assert_eq!(next_tick(before, "finally\n  other\n  tidy!"), "running: abort work; tidy S; start other 100ms R");
}

#[test]
fn an_agent_that_waits_for_its_turn_is_still_aborted_once() {
    let mut behavior = behavior("tree main\n work");
    let (mut crowd, mut world) = (Crowd::new(&behavior), World::default());
    world.scripts.extend(["work", "other"].map(|name| (name.into(), "R".into())));
    let handle = crowd.spawn(world);
    crowd.tick(Default::default(), |member, world| _ = member.tick(world));
    for text in ["tree main\n other", "tree main\n running"] {
        reload(&mut behavior, text);
        crowd.tick(Default::default(), |_, _| {});
    }
    let world = crowd.despawn(handle, |leaving, world| leaving.abort(world)).unwrap();
    assert_eq!(world.log, ["start work 0ns R", "abort work"]);
}

#[test]
fn a_clean_up_that_was_suspended_in_a_guard_is_finished_by_the_old_version() {
    let tree = "selector\n  finally\n   no?\n   sequence\n    first!\n    tidy!\n  work";
    let mut run = Run::new(tree, "work=R first=S no=F tidy=S");
    run.tick(100);
    assert_eq!(run.tick_within(4, 100), "suspended: no F; first S");
    reload(&mut run.agent.behavior().clone(), "tree main\n work");
    assert_eq!(run.tick(100), "running: tidy S; tick work 200ms R");
}

#[test]
fn a_recursive_call_goes_on_with_its_keys() {
    let text = |above: &str| {
        format!(
            "tree main\n key $total int initial=0\n {above}sequence\n    run down n=2 sum=$total\n    check $total == 3
tree down n sum\n sequence\n  set $own = $n\n  if\n   check $n == 0\n   work\n   run down n=($n - 1) sum=$sum\n  set $sum += $own"
        )
    };
    let mut run = Run { agent: behavior(&text("")).spawn(), world: World::default() };
    run.world.scripts.insert("work".into(), "RS".into());
    assert_eq!(run.tick(10), "running: start work 10ms R");
    reload(&mut run.agent.behavior().clone(), &text("key $added\n selector\n  check has($other)\n  "));
    assert_eq!(run.tick(10), "success: tick work 10ms S");
}
