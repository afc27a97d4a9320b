//! Edits to a tree while agents run, and the watcher that finds them.

use std::{fs, time::Duration};

use gumption::{Behavior, Crowd, Status, Tick, Tree, TreeFile};

#[derive(Default)]
struct Log(Vec<String>);

#[gumption::tasks]
impl Log {
    fn alarm(&self, #[default(0)] _level: u32) -> bool {
        false
    }

    fn work(&mut self, tick: &mut Tick, name: &str) -> Status {
        self.0.push(format!("{name} {}", tick.elapsed().as_secs()));
        Status::Running
    }

    #[abort(work)]
    fn stop(&mut self, name: &str) {
        self.0.push(format!("abort {name}"));
    }
}

const SECOND: Duration = Duration::from_secs(1);

fn tree(body: &str) -> Tree {
    Tree::parse(&format!("tree main\n {body}")).unwrap()
}

#[test]
fn an_edit_elsewhere_restarts_neither_a_running_action_nor_its_timers() {
    const RUNNING: &str = "\n  timeout 3s\n   work dig";
    let before = format!("selector\n  alarm? 1\n  check false{RUNNING}\n  failure");
    for after in [
        format!("selector\n  sequence\n   alarm?\n   work flee\n  alarm? 1\n  check false{RUNNING}\n  failure"),
        format!("selector\n  failure\n  check false{RUNNING}\n  alarm? 1"),
        format!("selector\n  alarm? 2\n  check false{RUNNING}\n  failure"),
    ] {
        let (mut behavior, mut log) = (Behavior::<Log>::new(&tree(&before)).unwrap(), Log::default());
        let mut agent = behavior.spawn();
        agent.tick(SECOND, &mut log);
        behavior.reload(&tree(&after)).unwrap();
        assert_eq!(agent.catch_up(&mut log).to_string(), "kept: `work` at selector/timeout[2]/work[0]\n");
        assert_eq!([(); 2].map(|()| agent.tick(SECOND, &mut log)), [Status::Running, Status::Failure]);
        assert_eq!(log.0, ["dig 1", "dig 2", "dig 3", "abort dig"]);
    }
}

#[test]
fn a_key_that_was_never_written_follows_an_edit_to_its_initial_value() {
    let tree = |keys: &str| Tree::parse(&format!("tree main\n{keys} work dig")).unwrap();
    let before = tree(" key $range int initial=4\n key $coins int initial=0\n key $speed int\n");
    let (mut behavior, mut log) = (Behavior::<Log>::new(&before).unwrap(), Log::default());
    let mut agent = behavior.spawn();
    agent.blackboard().set("coins", 7).unwrap();
    behavior
        .reload(&tree(" key $range int initial=9\n key $coins int initial=1\n key $speed int initial=2\n"))
        .unwrap();
    agent.catch_up(&mut log);
    assert_eq!(["range", "coins", "speed"].map(|key| agent.blackboard().get::<i64>(key)), [9, 7, 2].map(Some));
}

#[test]
fn a_key_that_has_been_written_stays_though_it_has_its_initial_value() {
    let tree = |n: u32| tree(&format!("key $ammo initial={n}\n key $lives initial={n}\n set $ammo -= 1; $ammo += 1"));
    let (mut behavior, mut log) = (Behavior::<Log>::new(&tree(3)).unwrap(), Log::default());
    let mut agent = behavior.spawn();
    agent.tick(SECOND, &mut log);
    agent.blackboard().set("lives", 3).unwrap();
    #[cfg(feature = "save")]
    let mut agent = gumption::Agent::from_save(&behavior, &agent.save().unwrap()).unwrap().0;
    for initial in [3, 9] {
        behavior.reload(&tree(initial)).unwrap();
        agent.catch_up(&mut log);
    }
    assert_eq!(["ammo", "lives"].map(|key| agent.blackboard().get(key)), [Some(3); 2]);
}

#[test]
fn agents_are_numbered_as_in_a_crowd_also_if_the_tree_draws_only_after_an_edit() {
    let (still, draws) = (tree("running"), tree("wait 1s..9s"));
    let mut behavior = Behavior::<Log>::new(&still).unwrap();
    let (mut agents, mut crowd) = (vec![behavior.spawn(), behavior.clone().spawn()], Crowd::new(&behavior));
    (0..2).for_each(|_| _ = crowd.spawn(()));
    behavior.reload(&draws).unwrap();
    agents.push(behavior.spawn());
    let wait = |mut agent: gumption::Agent<Log>| {
        agent.tick(Duration::ZERO, &mut Log::default());
        agent.activity().next_due()
    };
    let waits: Vec<_> = agents.into_iter().map(wait).collect();
    assert_eq!(waits, [0, 1, 2].map(|seed| wait(behavior.spawn_seeded(seed))));
    assert!(waits[0] != waits[1] && waits[1] != waits[2]);
    crowd.tick(Duration::ZERO, |agent, ()| _ = agent.tick(&mut Log::default()));
    assert_eq!(crowd.iter().map(|(_, agent, ())| agent.next_due()).collect::<Vec<_>>(), waits[..2]);
}

#[test]
fn the_report_lists_what_was_kept_and_what_was_not_for_a_whole_crowd() {
    let start = "sequence\n  set $a = 1; $b = 2\n  cooldown 9s @once\n   success\n  parallel\n   wait 5s";
    let before = tree(&format!("{start}\n   work dig\n   limit 1\n    success"));
    let mut behavior = Behavior::<Log>::new(&before).unwrap();
    let (mut crowd, mut log) = (Crowd::new(&behavior), Log::default());
    (0..3).for_each(|_| _ = crowd.spawn(()));
    crowd.tick(SECOND, |agent, ()| _ = agent.tick(&mut log));

    behavior.reload(&tree(&start.replace("; $b = 2", ""))).unwrap();
    let report = crowd.catch_up();
    let expected = "kept: `$a` (3 times)
kept: `wait` at sequence/parallel[2]/wait[0] (3 times)
kept: the memory of `cooldown` at sequence/@once (3 times)
aborted: `work` at sequence/parallel[2]/work[1] (3 times)
dropped: `$b` (3 times)
dropped: the memory of `limit` at sequence/parallel[2]/limit[2] (3 times)
";
    assert_eq!((report.to_string(), report.is_whole()), (expected.into(), false));
    crowd.tick(SECOND, |agent, ()| _ = agent.tick(&mut log));
    assert_eq!(log.0[3..], ["abort dig"; 3]);
    assert!(crowd.catch_up().items().next().is_none());
}

#[test]
fn a_watched_file_is_read_once_it_is_still_and_a_broken_edit_keeps_the_old_tree() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("main.bt", "use \"job.bt\"\ntree main\n run job");
    write("job.bt", "tree job\n work dig");
    let (mut file, mut log) = (TreeFile::new(folder.path().join("main.bt")), Log::default());
    let mut behavior = Behavior::<Log>::new(&file.read()).unwrap();
    let mut agent = behavior.spawn();
    // Returns the first line of the error, if the files were read.
    let mut frame = || {
        let reloaded = file.changed().map(|tree| behavior.reload(&tree));
        agent.tick(SECOND, &mut log);
        reloaded.map(|result| result.err().map(|error| error.diagnostics()[0].message().to_owned()))
    };
    assert_eq!([frame(), frame()], [None, None]);

    write("job.bt", "tree job\n wrok digging");
    assert_eq!([frame(), frame(), frame()], [None, Some(Some("the action `wrok` is not bound".into())), None]);
    fs::remove_file(folder.path().join("job.bt")).unwrap();
    assert!([frame(), frame()][1].clone().flatten().unwrap().starts_with("cannot read"));
    write("job.bt", "tree job\n wait 10s");
    assert_eq!([frame(), frame()], [None, Some(None)]);
    assert_eq!(log.0[7..], ["dig 8", "abort dig"]);
}
