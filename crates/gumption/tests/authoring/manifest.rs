//! The list of a game's tasks, and checking trees against it.

use gumption::{Behavior, Manifest, Plain, Registry, Setting, TaskKind, Value, ValueType};

use crate::{
    support::{brief, bt, messages, ms},
    tasks::{Log, registry},
};

#[test]
fn a_block_and_a_registry_describe_their_tasks_alike() {
    let block = Manifest::of::<Log>();
    let go = &block.tasks()[0];
    assert_eq!((go.name(), go.kind(), go.doc()), ("go", TaskKind::Instant, "Sets off."));
    let (distance, pause) = (&go.settings()[1], &go.settings()[4]);
    assert_eq!((distance.name(), distance.doc(), distance.is_required()), ("distance", "In metres.", true));
    assert_eq!(distance.value_type(), &ValueType::Int(0, 255));
    assert_eq!((pause.is_required(), pause.default()), (false, Some(&ms(2000).into())));

    let registry = registry();
    for task in block.tasks() {
        assert_eq!(registry.get(task.name(), task.kind()), Some(task));
    }
}

#[test]
fn a_saved_manifest_loads_the_same() {
    let mut registry = Registry::<Log>::new();
    registry.bind("Move \"To\"").doc("Two\nlines").ignore_settings().action(|_, _| true);
    let settings = (Setting::<Value>::new("any"), Setting::<u64>::new("n"), Setting::<String>::new("s").default("3"));
    registry.bind("odd").with(settings).condition(|_, _| true);

    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("tasks.json");
    registry.manifest().write(&path).unwrap();
    assert_eq!(Manifest::load(&path).unwrap(), registry.manifest());
}

#[test]
fn a_closure_is_where_it_was_bound_and_stays_the_same_task_when_that_moves() {
    let mut registry = Registry::<Plain<()>>::new();
    let ((), line) = (registry.bind("calm").condition(|()| true), line!());
    registry.bind("scripted").dynamic([]).condition(|(), _| true);
    let manifest = registry.manifest();
    assert_eq!(manifest.tasks().iter().map(|task| task.source()).collect::<Vec<_>>(), [Some((file!(), line)), None]);

    let moved = Manifest::from_json(&manifest.to_json().replace(&format!("\"line\": {line}"), "\"line\": 1")).unwrap();
    assert_eq!((moved.tasks()[0].source().unwrap().1, &moved), (1, &manifest));
}

#[test]
fn checking_against_a_manifest_finds_what_building_does() {
    let manifest = Manifest::from_json(&Manifest::of::<Log>().to_json()).unwrap();
    let wrong = bt("sequence\n  go! distance=far\n  clmb\n  locked");
    assert!(wrong.check(None).unwrap().is_empty());
    let found = wrong.check(Some(&manifest)).unwrap_err();
    assert_eq!(found.diagnostics().len(), 3);
    assert_eq!(found.to_string(), Behavior::<Log>::new(&wrong).unwrap_err().to_string());
    assert!(bt("go! distance=<far>").check(Some(&manifest)).unwrap().is_empty());
}

#[test]
fn a_default_of_the_wrong_type_is_reported_when_a_tree_leans_on_it() {
    let mut registry = Registry::<Plain<()>>::new();
    registry.bind("hop").with(Setting::<u8>::new("height").default("high")).instant(|(), _, _| {});
    assert!(bt("hop! 2").check(Some(&registry.manifest())).unwrap().is_empty());
    assert_eq!(
        messages(bt("hop!").check(Some(&registry.manifest())).unwrap_err().diagnostics()),
        ["the default of `height` is \"high\", but must be a whole number from 0 to 255"]
    );
}

#[test]
fn a_wrong_manifest_is_refused_with_a_position() {
    for (text, expected) in [
        (r#"{"nodes": {}}"#, "1:1 this is not a task manifest (a game writes its manifest with `Manifest::write`)"),
        (
            r#"{"gumption_tasks": 2}"#,
            "1:20 the manifest is in version 2 of the format, and this gumption reads version 1",
        ),
        (
            r#"{"gumption_tasks": 1, "tasks": [{"name": "a", "kind": "verb"}]}"#,
            "1:55 a task's kind is `condition`, `instant`, `action`, `scorer`, `targets` or `composite`",
        ),
    ] {
        assert_eq!(brief(Manifest::from_json(text).unwrap_err().diagnostics()), [expected]);
    }
}

#[test]
fn a_range_is_described_by_the_ends_that_it_has() {
    use gumption::ValueType::{Float, Int};

    for (range, words) in [
        (Int(i64::MIN, 9), "a whole number, 9 or less"),
        (Int(1, i64::MAX), "a whole number, 1 or more"),
        (Float(f64::MIN, 1.0), "a number, 1 or less"),
        (Float(f64::NEG_INFINITY, 0.5), "a number, 0.5 or less"),
        (Float(0.0, f64::MAX), "a number, 0 or more"),
        (Float(-1.0, 1.0), "a number from -1 to 1"),
    ] {
        assert_eq!(range.to_string(), words);
    }
}
