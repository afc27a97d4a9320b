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

#[test]
fn statistics_give_each_choice_its_share_over_time() {
    let tree = "tree t\n  states\n    state early\n      to late\n        on bell\n      wait 9s\n    state late\n      run nap\ntree nap\n  wait 9s";
    let folder = Folder::with_tree(tree);
    let command = "run t.bt --agents 1200 --ticks 8 --signal 2:bell --stats";
    let ran = folder.run(command).exits(0);
    let ran = ran.says("  25%          0  ██         state early").says("  75%      1,200    ██████   state late");
    ran.says("tree nap\n  75%      1,200    wait 9s")
        .says("stuck: none\ndithering: none\nfaulting: none\nout of budget: none");

    let statistics = &folder.run(&format!("{command} --json")).lines()[0]["statistics"];
    assert_eq!(statistics["choices"][0]["series"], json!([1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
    assert_eq!(
        statistics["nodes"][0],
        json!({ "tree": "t", "depth": 0, "node": "states", "agents": 1200, "share": 1.0 })
    );

    let long = &folder.run("run t.bt --agents 1 --ticks 1000 --dt 1s --signal 500:bell --stats --json").lines()[0]["statistics"];
    let series: Vec<f64> = serde_json::from_value(long["choices"][1]["series"].clone()).unwrap();
    assert_eq!((series.len(), &long["times"][124], series[61], series[62]), (125, &json!(1000.0), 0.0, 0.5));
}

#[test]
fn statistics_name_the_suspects() {
    let flicker = "tree t\n  key $n int initial=0\n  parallel\n    repeat\n      sequence\n        set $n += 1\n        wait 100ms\n    \
                   utility\n      option odd\n        consider ($n % 2 == 1)\n        running\n      option even weight=0.5\n        running";
    for (tree, options, finding) in [
        (flicker, "", "dithering: 4 agents, such as --seed 0: back and forth between `odd` and `even`"),
        ("tree t\n  check $ammo > 0", "", "faulting: 4 agents, such as --seed 0: in `check $ammo > 0`, "),
        ("tree t\n  sequence\n    success\n    success\n    running", "--budget 1", "out of budget: 4 agents"),
    ] {
        Folder::with_tree(tree).run(&format!("run t.bt --agents 4 --stats {options}")).exits(0).says(finding);
    }
}
