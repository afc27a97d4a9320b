use crate::support::{case, gives, one, refuses};

#[test]
fn a_key_is_renamed_in_its_tree_but_not_in_text_or_in_other_trees() {
    let text = "tree main\n  key $h|p int # $hp\n  sequence \"$hp\"\n    check $hp<$hp_max and \"$hp\" != \"\"\n    run heal hp=$hp\n\
        tree heal hp\n  say! ($hp + 1)\n";
    let renamed = "tree main\n  key $life int # $hp\n  sequence \"$hp\"\n    check $life<$hp_max and \"$hp\" != \"\"\n    run heal hp=$life\n\
        tree heal hp\n  say! ($hp + 1)\n";
    gives(one(text).rename("$life"), &[renamed]);
    refuses(one(text).rename("hp_max"), "the name `hp_max` is taken, by the key at main.bt:4");
}

#[test]
fn a_global_key_is_renamed_in_every_tree_that_shares_it() {
    let lib = "tree a\n  key $n global\n  set $n = 1\ntree b\n  set $n = 2\ntree c\n  key $m global\n  success\n";
    let files = [
        ("lib.bt", lib),
        ("main.bt", "use \"lib.bt\"\ntree main\n  say! $|n\n"),
        ("other.bt", "tree main\n  say! $n\n"),
    ];
    gives(case(&files).rename("k"), &[&lib.replacen("$n", "$k", 2), "use \"lib.bt\"\ntree main\n  say! $k\n"]);
    refuses(case(&files).rename("m"), "lib.bt:7");
}

#[test]
fn a_shared_key_and_a_signal_are_renamed_in_files_that_never_meet() {
    let other = ("b.bt", "tree b\n  key $alarm shared\n  await hit\n");
    gives(
        case(&[("a.bt", "tree a\n  key $|alarm shared\n  on hit\n"), other]).rename("red alert"),
        &["tree a\n  key $`red alert` shared\n  on hit\n", "tree b\n  key $`red alert` shared\n  await hit\n"],
    );
    gives(
        case(&[("a.bt", "tree a\n  on |hit\n"), other]).rename("3"),
        &["tree a\n  on 3\n", "tree b\n  key $alarm shared\n  await `3`\n"],
    );
}

#[test]
fn a_tree_is_renamed_in_its_callers_files() {
    let (main, apart) =
        ("use \"lib.bt\"\r\ntree main\r\n  sequence\r\n    run other\r\n    run old\r\n", "tree other\n  run other\n");
    let files = [("apart.bt", apart), ("lib.bt", "tree ot|her\n  a\ntree old\n  b\n"), ("main.bt", main)];
    gives(case(&files).rename("other2"), &["tree other2\n  a\ntree old\n  b\n", &main.replace("other", "other2")]);
    refuses(case(&files).rename("old"), "the name `old` is taken, by the tree at lib.bt:3");
}

#[test]
fn a_used_files_main_goes_by_the_files_name() {
    let user = ("main.bt", "use \"moves.bt\"\ntree main\n  run moves\n");
    gives(
        case(&[user, ("moves.bt", "tree |main\n  a\n")]).rename("go"),
        &["use \"moves.bt\"\ntree main\n  run go\n", "tree go\n  a\n"],
    );
    let user = ("main.bt", "use \"moves.bt\"\ntree main\n  run |go\n");
    gives(
        case(&[user, ("moves.bt", "tree go\n  a\n")]).rename("main"),
        &["use \"moves.bt\"\ntree main\n  run moves\n", "tree main\n  a\n"],
    );
}

#[test]
fn agents_still_start_where_they_did() {
    refuses(one("tree a\n  x\ntree |main\n  y\n").rename("b"), "agents would start in `a`");
    refuses(one("tree a\n  x\ntree |b\n  y\n").rename("main"), "no longer in `a`");
}

#[test]
fn a_parameter_is_renamed_in_the_calls() {
    let text = "tree main\n  random\n    run go Speed=$speed weight=2\ntree go |speed=1\n  walk speed=$speed\n";
    gives(
        one(text).rename("pace"),
        &["tree main\n  random\n    run go pace=$speed weight=2\ntree go pace=1\n  walk speed=$pace\n"],
    );
    refuses(one(text).rename("weight"), "`weight` has a meaning of its own at main.bt:3");
}

#[test]
fn a_state_is_renamed_in_its_own_chart() {
    let text = "tree main\n  states\n    to a urgent\n      on a\n    state |a\n      states\n        state a\n    state b\n      to name=a\n";
    let renamed = "tree main\n  states\n    to c urgent\n      on a\n    state c\n      states\n        state a\n    state b\n      to name=c\n";
    gives(one(text).rename("c"), &[renamed]);
    refuses(one(text).rename("b"), "taken, by the state at main.bt:8");
    refuses(one(text).rename("sealed"), "a meaning of its own");
}

#[test]
fn a_label_is_renamed_in_its_refresh() {
    let text = "tree main\n  sequence @all\n    limit 1 @once\n      a\n    refresh |@once\n";
    gives(one(text).rename("@first"), &[&text.replace('|', "").replace("once", "first")]);
    refuses(one(text).rename("all"), "taken");
}

#[test]
fn of_two_definitions_that_clash_only_one_is_renamed() {
    let text = "tree main\n  states\n    state a\n      to a after=1s\n    state |a\n";
    gives(one(text).rename("b"), &[&text.replace("|a", "b")]);
}

#[test]
fn a_name_that_may_be_meant_out_of_sight_is_refused() {
    refuses(one("tree main\n  sequence\n    set $|x = 1\n    say! ($x + \n").rename("y"), "main.bt:4 cannot be read");
    refuses(
        one("tree main\n  sequence\n    send |hit\n    run w hit\ntree w s\n  await $s\n").rename("y"),
        "as an argument",
    );
    refuses(one("tree main\n  wa|lk\n").rename("go"), "one of the game's tasks");
    refuses(one("tree |t\n  walk\n").rename(" "), "needs a name");
    let xml = r#"<root BTCPP_format="4"><BehaviorTree ID="go"><AlwaysSuccess/></BehaviorTree></root>"#;
    refuses(
        case(&[("main.bt", "use \"go.xml\"\ntree main\n  run |go\n"), ("go.xml", xml)]).rename("x"),
        "go.xml would have to change",
    );
}

#[test]
fn an_imported_tree_shares_its_callers_keys() {
    let text = "tree main\n  sequence\n    set $|x = 1\n    run a compat.autoremap\ntree a\n  run b compat.autoremap\ntree b\n  say! $x $`@x`\n";
    gives(one(text).rename("y"), &[&text.replace('|', "").replace("$x", "$y").replace("@x", "@y")]);
    refuses(one(text).rename("_y"), "compat.autoremap");
}
