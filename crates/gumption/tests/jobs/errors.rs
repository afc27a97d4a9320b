use gumption::{
    Tree,
    jobs::{Request, State},
};

use crate::yard::{ANN, Jobs, SECOND, Yard, behavior};

const BUILD: &str = "tree build seconds tool=axe\n  key $at float\n  toil $seconds";

#[test]
fn a_request_that_no_ability_could_serve_is_refused() {
    let mut jobs = Yard::new(BUILD, &[]).jobs;
    let build = || Request::new("build").with("seconds", 1);
    for (request, error) in [
        (Request::new("biuld"), "no job serves the kind `biuld` (known: `build`)"),
        (Request::new("build"), "`build` does not fit the ability of `builder`: it needs `seconds`"),
        (build().with("ta", 1), "no ability for `build` has the key `ta` (known: `at`, `seconds`)"),
        (build().with("tool", 1), "`build seconds=1 tool=1` does not fit the ability of `builder`: its default fixes"),
        (build().with("at", true), "`build seconds=1 at=true` does not fit the ability of `builder`: `$at` "),
    ] {
        let message = jobs.post(request).unwrap_err().to_string();
        assert!(message.starts_with(error), "{message}");
    }
    assert_eq!((jobs.tick(SECOND).len(), jobs.requests().len()), (0, 0));
}

#[test]
fn data_that_only_another_jobs_ability_wants_is_passed_over() {
    let mut yard = Yard::new(BUILD, &[]);
    yard.jobs.add_job("wizard", [("build", &behavior("tree conjure\n  success"))]).unwrap();
    yard.hire(ANN, "wizard");
    yard.jobs.post(Request::new("build").with("seconds", 9)).unwrap();
    assert_eq!(yard.run(1)[1], "#1 build seconds=9: done by 1");
}

#[test]
fn wrong_jobs_are_refused() {
    let (mut jobs, build) = (Yard::new(BUILD, &[ANN]).jobs, behavior(BUILD));
    let errors = [
        jobs.add_job("builder", []),
        jobs.add_job("mason", [("build", &build), ("build", &build)]),
        jobs.set_job(ANN, "mason"),
        Jobs::new().set_job(ANN, "mason"),
    ];
    assert_eq!(
        errors.map(|error| error.unwrap_err().to_string()),
        [
            "there is already a job `builder`",
            "the job `mason` has two abilities for `build`",
            "there is no job `mason` (known: `builder`, `idler`)",
            "there is no job `mason` (known: none)",
        ]
    );
    assert_eq!(jobs.job(ANN), Some("builder"));
}

#[test]
fn a_fault_in_an_ability_is_an_event() {
    let mut yard = Yard::new("tree build\n  wait $seconds", &[ANN]);
    yard.post();
    let events = yard.run(1);
    assert!(
        events[1].starts_with("#1 build: fault in the work of 1: ") && events[1].contains("$seconds"),
        "{events:?}"
    );
    assert_eq!(events[2], "#1 build: postponed for 1s by 1");
}

#[test]
fn a_request_waits_out_a_reload_that_it_does_not_fit() {
    let (mut yard, mut build) = (Yard::default(), behavior("tree build\n  success"));
    yard.jobs.add_job("builder", [("build", &build)]).unwrap();
    yard.hire(ANN, "builder");
    let id = yard.post();
    build.reload(&Tree::parse(BUILD).unwrap()).unwrap();
    assert!(yard.run(1)[1].ends_with("it needs `seconds`"));
    assert_eq!((yard.state(id), yard.assignment(ANN)), (Some(State::Waiting), None));

    build.reload(&Tree::parse("tree build\n  wait 1s").unwrap()).unwrap();
    assert_eq!(yard.run(2)[1], "#1 build: done by 1");
}
