//! Which node a running action is at after an edit.

use gumption::{Behavior, Plain, Registry, Status, Tree, Value};

/// `;` parts the children of a sequence, in which `act` runs and `*` marks the one that is reached.
fn sequence(children: &str) -> Tree {
    Tree::parse(&format!("tree main\n sequence\n  {}", children.replace("; ", "\n  ").replace("*act", "act"))).unwrap()
}

/// The index of the child at which the action goes on, unless it is aborted.
fn goes_on_at(before: &str, after: &str) -> Option<usize> {
    let mut registry = Registry::<Plain<usize>>::new();
    for name in ["act", "look", "bow"] {
        registry.bind(name).ignore_settings().action(|to_pass, _| match to_pass.checked_sub(1) {
            Some(left) => {
                *to_pass = left;
                Status::Success
            }
            None => Status::Running,
        });
    }
    let mut behavior = Behavior::builder(&sequence(before)).registry(&registry).build().unwrap();
    let mut agent = behavior.spawn();
    agent.tick(Default::default(), &mut before.split("; ").position(|child| child.starts_with('*')).unwrap());
    behavior.reload(&sequence(after)).unwrap();
    let report = agent.catch_up(&mut 0).to_string();
    let leaf = agent.active().next().map(|leaf| leaf.path()[1].node());
    assert_eq!(report.starts_with("kept"), leaf.is_some(), "{report}");
    leaf.and_then(|leaf| leaf.parent()?.children().position(|child| child.id() == leaf.id()))
}

#[test]
fn an_action_goes_on_at_its_own_node() {
    for (before, after, index) in [
        ("act walk 2s; *act open 1s", "act walk 3s; act knock 1s; act open 2s", 2),
        ("act 1; *act 2", "act 0; act 1; act 2; act 3", 2),
        ("act 1; *act 2", "act 3; act 4", 1),
        ("act 1; look; *act 2", "act 2; look; act 3", 2),
        ("*act 1; look; act 2", "act 2; look; act 1", 2),
        ("act; look; act; bow; *act", "act; look; bow; act", 3),
        ("act to=$a; *act to=($b * 2)", "act to=($b * 3); act to=$a", 0),
        ("look; *act \"Old title\"", "look; bow; act \"New title\"", 2),
        ("act open; *act shut @door", "act slam @door; act open", 0),
    ] {
        assert_eq!(goes_on_at(before, after), Some(index), "{before} -> {after}");
    }
}

#[test]
fn where_that_would_be_a_guess_it_is_aborted() {
    for (before, after) in [
        ("act walk; *act open", "act walk; act knock"),
        ("act 1; *act 2", "act 1; act 3; act 4"),
        ("*act 1; act 2", "act 2; act 3"),
        ("act; *act", "act; act; act"),
        ("look; *act; bow; act", "look; bow; act"),
        ("*act; look; act", "look; act; bow; act"),
        ("*act to=$a", "act to=$b"),
        ("*act from=mine to=home", "act from=home to=mine"),
        ("*act 1 @home", "act 7 @cliff"),
    ] {
        assert_eq!(goes_on_at(before, after), None, "{before} -> {after}");
    }
}

#[test]
fn a_branch_with_another_guard_is_another_branch() {
    let tree = |guards: &str| {
        let keys = "key $hungry initial=true\n key $scared initial=true";
        Tree::parse(&format!("tree main\n {keys}\n selector\n  sequence\n   {guards}\n   running")).unwrap()
    };
    for (guards, goes_on) in
        [("check $scared", false), ("check $scared\n   check $hungry", true), ("check $hungry", true)]
    {
        let mut behavior = Behavior::<Plain<()>>::new(&tree("check $hungry")).unwrap();
        let mut agent = behavior.spawn();
        agent.tick(Default::default(), &mut ());
        behavior.reload(&tree(guards)).unwrap();
        assert_eq!(agent.catch_up(&mut ()).is_whole(), goes_on, "{guards}");
    }
}

#[test]
fn a_limit_over_another_deed_is_not_spent() {
    let tree = |key: &str| Tree::parse(&format!("tree main\n limit 1\n  set ${key} = true")).unwrap();
    let mut behavior = Behavior::<Plain<()>>::new(&tree("intro")).unwrap();
    let mut agent = behavior.spawn();
    let statuses = ["intro", "intro", "outro"].map(|key| {
        behavior.reload(&tree(key)).unwrap();
        agent.tick(Default::default(), &mut ())
    });
    assert_eq!(statuses, [Status::Success, Status::Failure, Status::Success]);
}

#[test]
fn the_arguments_of_a_call_count_as_settings_do() {
    let tree = |calls: &str| Tree::parse(&format!("tree main\n selector\n{calls}tree idle mood\n running")).unwrap();
    let mut behavior = Behavior::<Plain<()>>::new(&tree("  run idle calm\n")).unwrap();
    let mut agent = behavior.spawn();
    agent.tick(Default::default(), &mut ());
    behavior.reload(&tree("  run idle angry\n  run idle calm\n")).unwrap();
    agent.catch_up(&mut ());
    let call = agent.active().next().unwrap().parent().unwrap().node();
    assert_eq!(call.settings().next().unwrap().1, &Value::from("calm"));
}
