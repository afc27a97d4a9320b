//! Edits of an ability that its requests would not fit.

use gumption::{Behavior, Plain, Reload, Tree, Value, jobs::*};

/// What the board says to an edit, after these requests have been posted and perhaps cancelled.
fn check(old: &str, new: &str, sites: &[Value], stay: bool) -> Result<(), String> {
    let ability = Behavior::<Plain<()>>::new(&Tree::parse(old).unwrap()).unwrap();
    let mut jobs = JobBoard::<Plain<()>>::new();
    jobs.add_job("builder", [("build", &ability)]).unwrap();
    for site in sites {
        let id = jobs.post(Request::new("build").with("site", site.clone())).unwrap();
        assert!(stay || jobs.cancel(id, ""));
    }
    let mut reload = Reload::new();
    reload.add(&ability, &Tree::parse(new).unwrap()).unwrap();
    jobs.check_reload(&reload).map_err(|error| error.to_string())
}

const BUILD: &str = "tree build site\n  running";

#[test]
fn an_ability_must_go_on_taking_the_games_data_whether_or_not_any_is_on_the_board() {
    for (sites, stay) in [(&[3.into()][..], true), (&[3.into()], false), (&[], false)] {
        let refusal = |new| check(BUILD, new, sites, stay).unwrap_err();
        assert!(refusal("tree build site extra\n  running").ends_with("it needs `extra`"));
        assert!(refusal("tree build\n  running").contains("has the key `site`"));
        assert!(refusal("tree build site=1\n  running").contains("its default fixes `site`"));
        for harmless in ["tree build site extra=1\n  wait 1s", "tree build\n  key $site int\n  running"] {
            assert_eq!(check(BUILD, harmless, sites, stay), Ok(()));
        }
    }
}

#[test]
fn a_key_that_every_request_gives_may_become_a_parameter() {
    assert_eq!(check("tree build\n  key $site int\n  running", BUILD, &[3.into()], false), Ok(()));
}

#[test]
fn a_key_must_keep_a_type_that_takes_every_requests_value() {
    let typed = "tree build\n  key $site int\n  running";
    assert!(check(BUILD, typed, &["north".into()], false).unwrap_err().contains("site"));
    let refusal = check(BUILD, typed, &[3.into(), "north".into()], true).unwrap_err();
    assert!(refusal.starts_with("`build site=\"north\"` would no longer fit"), "{refusal}");
}

#[test]
fn behaviors_change_only_when_their_reload_is_committed() {
    let tree = |span: &str| Tree::parse(&format!("tree nap\n  wait {span}")).unwrap();
    let all = [(); 2].map(|()| Behavior::<Plain<()>>::new(&tree("1s")).unwrap());
    let texts = || all.each_ref().map(|behavior| behavior.spawn().behavior().tree().main().root().to_string());

    let mut reload = Reload::new();
    reload.add(&all[0], &tree("2s")).unwrap();
    assert!(reload.add(&all[1], &tree("soon")).is_err() && reload.next(&all[1]).is_none());
    reload.add(&all[1], &tree("3s")).unwrap();
    reload.add(&all[1], &tree("4s")).unwrap();
    // Neither an agent that is being tried out nor a reload in between keeps it from going live.
    let _trial = reload.next(&all[0]).unwrap().spawn();
    all[1].clone().reload(&tree("5s")).unwrap();
    assert_eq!(texts(), ["wait 1s", "wait 5s"]);
    reload.commit().unwrap();
    assert_eq!(texts(), ["wait 2s", "wait 4s"]);
}
