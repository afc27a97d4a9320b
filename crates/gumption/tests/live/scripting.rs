//! What a binding to a scripting language asks of the engine.

use std::sync::atomic::{AtomicU32, Ordering};

use gumption::{Behavior, Call, Plain, Registry, Tree};

use crate::world::ms;

type Log = Vec<String>;

fn run(registry: &Registry<Plain<Log>>, text: &str, ticks: usize) -> Result<Log, gumption::Error> {
    let mut agent = Behavior::builder(&Tree::parse(text)?).registry(registry).build()?.spawn();
    let mut log = Log::new();
    (0..ticks).for_each(|_| _ = agent.tick(ms(1), &mut log));
    Ok(log)
}

fn noting(describe: impl Fn(&Call<'_>) -> String + Send + Sync + 'static) -> Registry<Plain<Log>> {
    let mut registry = Registry::<Plain<Log>>::new();
    registry.bind("note").any_settings().instant(move |log, call| log.push(describe(call)));
    registry
}

fn settings(call: &Call<'_>) -> String {
    let show = |(name, value): (Option<&str>, Option<&gumption::Value>)| {
        format!("{}={}", name.unwrap_or_default(), value.map(ToString::to_string).unwrap_or_default())
    };
    call.settings().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_task_that_declares_nothing_gets_what_is_written_for_it() {
    let tree = "tree main\n  key $n int initial=2\n  random\n    note! 7 to=$nobody weight=3 twice=($n * 2) 1s";
    assert_eq!(run(&noting(settings), tree, 1).unwrap(), ["=7 to= twice=4 =1s"]);
    let error = run(&noting(settings), "tree main\n  note! a=1 a=2", 0).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "`a` is given twice");
}

#[test]
fn each_place_has_one_memo_and_knows_whether_its_settings_are_fixed() {
    let made = AtomicU32::new(0);
    let registry = noting(move |call| {
        format!("{:?} {}", call.memo(|| made.fetch_add(1, Ordering::Relaxed)), call.has_fixed_settings())
    });
    let log = run(&registry, "tree main\n  sequence\n    note! a=(1 + 1)\n    note! a=$key", 2).unwrap();
    assert_eq!(log, ["Some(0) true", "Some(1) false", "Some(0) true", "Some(1) false"]);
}

#[test]
fn a_name_stands_for_a_tree_with_its_own_keys_and_helpers() {
    let file = "tree helper n\n  note! helper=$n\n\ntree main\n  key $n int initial=5\n  sequence\n    run helper n=$n\n    set $n += 1; $outer = $n";
    let mut registry = noting(settings);
    registry.bind("extra").tree(&Tree::parse(file).unwrap());
    let log = run(&registry, "tree main\n  key $n int initial=1\n  sequence\n    extra\n    note! $n $outer", 1);
    assert_eq!(log.unwrap(), ["helper=5", "=1 =6"]);
}
