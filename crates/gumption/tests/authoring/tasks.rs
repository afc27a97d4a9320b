//! Tasks. Each rule is tried on a `#[tasks]` block and on a registry that binds the same tasks.

use std::time::Duration;

use gumption::{
    Action, Behavior, Error, Event, EventKind, FromValue, Options, Plain, Registry, Setting, Status, Tasks, Tick, Tree,
    Value, ValueType,
};
use serde_json::json;

use crate::support::{brief, bt, export, messages, ms, read_json};

#[derive(Clone, Copy, Debug)]
enum Gait {
    Walk,
    Run,
}

impl FromValue for Gait {
    fn value_type() -> ValueType {
        ValueType::choice(&["walk", "run", "fly"])
    }

    fn from_value(value: Value) -> Option<Self> {
        [("walk", Self::Walk), ("run", Self::Run)]
            .into_iter()
            .find(|&(word, _)| value == word.into())
            .map(|pair| pair.1)
    }
}

#[derive(Default)]
pub(crate) struct Log(Vec<String>);

#[gumption::tasks]
impl Log {
    /// Sets off.
    fn go(
        &mut self,
        quietly: Option<bool>,
        /// In metres.
        distance: u8,
        #[default(1.5)] speed: f32,
        #[default("walk")] gait: Gait,
        #[default("2s")] pause: Duration,
        to: Option<&str>,
    ) {
        self.0.push(format!("{quietly:?} {distance} {speed} {gait:?} {pause:?} {to:?}"));
    }

    fn count(&mut self, total: &mut u32, step: u32) -> Status {
        *total += step;
        self.0.push(total.to_string());
        if *total < 3 * step { Status::Running } else { Status::Success }
    }

    #[abort(count)]
    fn lose_count(&mut self, step: u32, total: &mut u32) {
        self.0.push(format!("lost {total} by {step}"));
    }

    fn locked(&self) -> Result<bool, &'static str> {
        Err("no key")
    }

    fn climb(&mut self, tick: &mut Tick) -> Result<Status, String> {
        if tick.is_first() { Ok(Status::Running) } else { Err(format!("fell after {:?}", tick.elapsed())) }
    }

    fn give_up(&mut self, tick: &mut Tick) {
        tick.request_reset();
    }

    #[task(name = "`wait`")]
    fn serve(&mut self) {
        self.0.push("served".into());
    }

    fn hunger(&self, level: f32) -> f32 {
        level
    }
}

#[derive(Clone)]
struct Count(u32);

impl Action<Plain<Log>> for Count {
    type State = u32;
    type Outcome = Status;

    fn tick(&self, log: &mut Log, _: &mut Tick, total: &mut u32) -> Status {
        log.count(total, self.0)
    }

    fn abort(&self, log: &mut Log, total: &mut u32) {
        log.lose_count(self.0, total);
    }
}

pub(crate) fn registry() -> Registry<Plain<Log>> {
    let mut registry = Registry::<Plain<Log>>::new();
    let settings = (
        Setting::new("quietly"),
        Setting::new("distance").doc("In metres."),
        Setting::new("speed").default(1.5),
        Setting::new("gait").default("walk"),
        Setting::new("pause").default(ms(2000)),
        Setting::<Option<String>>::new("to"),
    );
    registry.bind("go").doc("Sets off.").with(settings).instant(
        |log, _, &(quietly, distance, speed, gait, pause, ref to)| {
            log.go(quietly, distance, speed, gait, pause, to.as_deref());
        },
    );
    registry.bind("count").with(Setting::new("step")).object(Count);
    registry.bind("locked").condition(|log| log.locked());
    registry.bind("climb").action(Log::climb);
    registry.bind("give_up").action(Log::give_up);
    registry.bind("`wait`").instant(|log, _| log.serve());
    registry.bind("hunger").with(Setting::new("level")).scorer(|log, &level| log.hunger(level));
    registry
}

/// Makes a test of each way to supply tasks. The body gets the function that builds a tree that way.
macro_rules! both_ways {
    ($(fn $name:ident($build:ident) $body:block)+) => {$(
        mod $name {
            use super::*;

            #[test]
            fn in_a_block() {
                let $build = |tree: &Tree| Behavior::<Log>::new(tree);
                $body
            }

            #[test]
            fn in_a_registry() {
                let $build = |tree: &Tree| Behavior::builder(tree).registry(&registry()).build();
                $body
            }
        }
    )+};
}

/// The log after so many ticks and a despawn.
fn log_of<T: Tasks<Family = <Log as Tasks>::Family>>(
    behavior: Result<Behavior<T>, Error>,
    ticks: usize,
) -> Vec<String> {
    let (mut agent, mut log) = (behavior.unwrap().spawn(), Log::default());
    for _ in 0..ticks {
        agent.tick(ms(100), &mut log);
    }
    agent.despawn(&mut log);
    log.0
}

both_ways! {
    fn settings_arrive_typed(build) {
        for (line, expected) in [
            ("go! distance=3", "None 3 1.5 Walk 2s None"),
            ("go! to=\"the inn\" pause=5ms gait=RUN speed=2 distance=\"4\"", "None 4 2 Run 5ms Some(\"the inn\")"),
            ("go! false 3 0.5 run 1s inn", "Some(false) 3 0.5 Run 1s Some(\"inn\")"),
            ("go! quietly 3", "Some(true) 3 1.5 Walk 2s None"),
            ("go! distance=3 to=007", "None 3 1.5 Walk 2s Some(\"007\")"),
            ("go! distance=3 to = 1.10", "None 3 1.5 Walk 2s Some(\"1.10\")"),
        ] {
            assert_eq!(log_of(build(&bt(line)), 1), [expected]);
        }
    }

    fn wrong_settings_are_build_errors(build) {
        for (line, expected) in [
            ("go!", "2:3 `go` needs the setting `distance`, which is a whole number from 0 to 255"),
            ("go! distance=256", "2:7 `distance` must be a whole number from 0 to 255, but is 256"),
            ("go! distance=1.5", "2:7 `distance` must be a whole number from 0 to 255, but is 1.5"),
            ("go! distance=1 distance=2", "2:18 `distance` is given twice"),
            ("go! distance=1 quietly=yes", "2:18 `quietly` must be `true` or `false`, but is \"yes\""),
            ("go! distance=1 gait=hop", "2:18 `gait` must be `walk` or `run` or `fly`, but is \"hop\""),
            ("go! distance=1 gait=fly", "2:3 `go` does not accept this value of `gait`"),
            ("go! distance=1 pause=3", "2:18 `pause` must be a duration, but is 3 (give it a unit: `3s` or `3ms`)"),
            ("climb 3", "2:9 `climb` has no setting for the value 3"),
        ] {
            assert_eq!(brief(build(&bt(line)).unwrap_err().diagnostics()), [expected]);
        }
    }

    fn state_is_fresh_at_each_start(build) {
        assert_eq!(log_of(build(&bt("count 1")), 4), ["1", "2", "3", "1", "lost 1 by 1"]);
        assert_eq!(log_of(build(&bt("sequence\n  count 1\n  count 10")), 3), ["1", "2", "3", "10", "lost 10 by 10"]);
        let aborted = bt("timeout 200ms\n  count 1");
        assert_eq!(log_of(build(&aborted), 3), ["1", "2", "lost 2 by 1", "1", "lost 1 by 1"]);
    }

    fn each_agent_has_its_own_state(build) {
        let (behavior, mut log) = (build(&bt("count 1")).unwrap(), Log::default());
        let (mut first, mut second) = (behavior.spawn(), behavior.spawn());
        first.tick(ms(1), &mut log);
        let mut clone = first.clone();
        for agent in [&mut first, &mut second, &mut clone] {
            agent.tick(ms(1), &mut log);
        }
        assert_eq!(log.0, ["1", "2", "1", "2"]);
    }

    fn parallel_children_have_their_own_state(build) {
        let tree = bt("parallel\n  count 1\n  count 10");
        assert_eq!(log_of(build(&tree), 2), ["1", "10", "2", "20", "lost 2 by 1", "lost 20 by 10"]);
    }

    fn a_late_replacement_has_its_own_state(build) {
        let tree = read_json(&export(json!({
            "r": { "name": "Sequence", "children": ["a", "b"] },
            "a": { "name": "count", "properties": { "step": 1 } },
            "b": { "name": "count", "properties": { "step": 10 } },
        })));
        assert_eq!(log_of(build(&tree), 5), ["1", "2", "3", "10", "1", "lost 10 by 10", "2", "lost 2 by 1"]);
    }

    fn reasons_reach_the_agent_and_the_trace(build) {
        let mut agent = build(&bt("selector memory\n  locked?\n  climb")).unwrap().spawn();
        let (mut kept, mut traced) = (Vec::new(), Vec::new());
        for _ in 0..2 {
            let trace = |event: Event<'_>| {
                if let EventKind::Tested { reason, .. } | EventKind::Ticked { reason, .. } = event.kind {
                    traced.push(format!("{reason:?}"));
                }
            };
            agent.tick_with(ms(100), &mut Log::default(), Options::new().trace(trace));
            kept.extend(agent.failure().map(|(place, reason)| format!("{place}: {reason}")));
        }
        assert_eq!(kept, ["selector/locked[0]: no key", "selector/climb[1]: fell after 200ms"]);
        assert_eq!(traced, ["Some(\"no key\")", "None", "Some(\"fell after 200ms\")"]);
        agent.reset(&mut Log::default());
        assert!(agent.failure().is_none());
    }

    fn an_action_can_ask_for_a_reset(build) {
        let mut agent = build(&bt("parallel\n  count 1\n  give_up\n  count 10")).unwrap().spawn();
        let mut log = Log::default();
        assert_eq!([agent.tick(ms(1), &mut log), agent.tick(ms(1), &mut log)], [Status::Running; 2]);
        assert_eq!(log.0, ["1", "lost 1 by 1", "1", "lost 1 by 1"]);
    }

    fn a_keyword_names_a_task_in_backticks(build) {
        assert_eq!(log_of(build(&bt("sequence\n  wait 0s\n  `wait`!")), 1), ["served"]);
    }

    fn scorers_take_settings(build) {
        let tree = bt("utility\n  option a\n    consider hunger 0.2\n    count 1\n  option b\n    consider hunger 0.7\n    count 10");
        assert_eq!(log_of(build(&tree), 1), ["10", "lost 10 by 10"]);
    }
}

#[test]
fn a_keyword_bound_without_backticks_is_refused() {
    let mut registry = Registry::<Plain<()>>::new();
    registry.bind("repeat").instant(|(), _| {});
    assert_eq!(
        brief(Behavior::builder(&bt("success")).registry(&registry).build().unwrap_err().diagnostics()),
        ["a task is bound as `repeat`, which is a keyword \
          (rename it, or quote it: bind it as \"`repeat`\" and write `repeat`! in trees)"]
    );
}

#[test]
fn unbound_tasks_are_all_listed_and_on_request_fail() {
    let tree = bt("selector\n  awake?\n  swim speed=2");
    let unbound = ["the condition `awake` is not bound", "the action `swim` is not bound"];
    assert_eq!(messages(Behavior::<Log>::new(&tree).unwrap_err().diagnostics()), unbound);

    let behavior = Behavior::<Log>::builder(&tree).allow_unbound().build().unwrap();
    assert_eq!(messages(behavior.warnings()), unbound);
    let mut agent = behavior.spawn();
    assert_eq!(agent.tick(ms(1), &mut Log::default()), Status::Failure);
    assert_eq!(agent.failure().map(|(place, why)| (place.node().name(), why)), Some(("swim", "the task is not bound")));
}

#[test]
fn rebinding_and_unbinding_leave_built_behaviors_alone() {
    let tree = bt("swim");
    let mut registry = Registry::<Plain<Log>>::new();
    registry.bind("swim").action(|_, _| Status::Running).on_abort(|log| log.0.push("sank".into()));
    let first = Behavior::builder(&tree).registry(&registry).build();
    registry.bind("swim").action(|log, _| {
        log.0.push("floats".into());
        Status::Running
    });
    let second = Behavior::builder(&tree).registry(&registry).build();

    assert_eq!([registry.unbind("swim"), registry.unbind("swim")], [true, false]);
    assert!(Behavior::builder(&tree).registry(&registry).build().is_err());
    assert_eq!([log_of(first, 1), log_of(second, 1)], [["sank"], ["floats"]]);
}

#[test]
fn a_registry_stands_behind_a_block() {
    let mut registry = Registry::<Log>::new();
    registry.bind("`wait`").instant(|log, _| log.0.push("hidden".into()));
    registry.bind("wave").ignore_settings().instant(|log, _| log.0.push("waved".into()));
    let behavior = Behavior::builder(&bt("sequence\n  `wait`!\n  wave! 1 at=you")).registry(&registry).build();
    assert_eq!(
        messages(behavior.as_ref().unwrap().warnings()),
        ["the instant `wait` is bound twice, and the first is used"]
    );
    assert_eq!(log_of(behavior, 1), ["served", "waved"]);
}
