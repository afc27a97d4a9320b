//! `gumption run FILE --agents N`

use serde_json::json;

use crate::harness::{Folder, GUARD};

#[test]
fn prints_speed_size_and_shares() {
    let folder = Folder::with_tree("tree t\n  parallel\n    walk\n    walk\n    wait 2s");
    let ran = folder.run("run t.bt --agents 1500 --ticks 1 --threads 2").exits(0);
    assert_eq!(ran.stderr, "", "a pipe gets no progress bar");
    let shares = ran.stdout.lines().filter_map(|line| line.strip_prefix("100.0%"));
    assert_eq!(shares.map(|row| row.trim_start_matches([' ', '█'])).collect::<Vec<_>>(), ["wait 2s", "walk"]);
    ran.says("1,500 agents, 1 tick, 2 threads").says(" agent-ticks per second").says(" bytes per agent");
}

#[test]
fn threads_change_nothing() {
    let folder = Folder::with_tree(GUARD);
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let result = &folder.run(&format!("run t.bt --json --agents 5000 --ticks 20 --threads {threads}")).lines()[0];
        assert_eq!(result["threads"], threads);
        ["chase", "patrol", "wait 1s"].map(|name| result["active"][name].as_u64().unwrap())
    });
    assert_eq!((one, one), (two, eight));
    assert!(one.iter().all(|&agents| agents > 500), "{one:?}");
}

#[test]
fn a_crowd_of_one_is_the_single_agent() {
    let folder = Folder::with_tree("tree t\n  repeat\n    random\n      a\n      b\n      c\n      d");
    for seed in 0..8 {
        let single = folder.run(&format!("run t.bt --json --seed {seed}")).lines().pop().unwrap();
        let crowd = folder.run(&format!("run t.bt --json --seed {seed} --agents 1")).column("active");
        assert_eq!(crowd, json!([{ single["active"][0].as_str().unwrap(): 1 }]));
    }
}

#[test]
fn faults_are_counted() {
    let ran = Folder::with_tree(GUARD).run("run t.bt --agents 3 --dt 2000000h --ticks 2");
    ran.exits(0).says("fault in 3 agents").says("time overflowed");
}

#[test]
fn an_absurd_crowd_is_refused() {
    for agents in [5_000_000_000, u64::MAX] {
        Folder::with_tree(GUARD).run(&format!("run t.bt --agents {agents}")).exits(1).says("the memory limit of 4 GB");
    }
}
