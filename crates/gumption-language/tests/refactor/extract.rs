use crate::support::{case, gives, one, refuses};

#[test]
fn a_branch_takes_its_comments_and_is_passed_its_keys() {
    let text = "tree main\n\trandom\n\t\t# why\n\t\t|sequence weight=2 @hunt # how\n\t\t\tcheck $hp > $low\n\n\t\t\t# then\n\t\t\tchase $hp\n\t\trest\n\n# next\ntree b\n\tx\n";
    let after = "tree main\n\trandom\n\t\trun hunt hp=$hp low=$low weight=2\n\t\trest\n\n\
        tree hunt hp low\n\t# why\n\tsequence @hunt # how\n\t\tcheck $hp > $low\n\n\t\t# then\n\t\tchase $hp\n\n# next\ntree b\n\tx\n";
    let case = one(text);
    assert_eq!(case.project.can_extract(&case.path, 3).unwrap(), "hunt");
    gives(case.extract("hunt"), &[after]);
}

#[test]
fn a_key_named_like_the_parents_setting_goes_by_order() {
    gives(
        one("tree main\r\n  random\r\n    |lift $weight").extract("t"),
        &["tree main\r\n  random\r\n    run t $weight\r\n\r\ntree t weight\r\n  lift $weight"],
    );
}

#[test]
fn a_name_that_any_user_of_the_file_has_is_taken() {
    let files = [("lib.bt", "tree a\n  |x\n"), ("main.bt", "use \"lib.bt\"\ntree main\n  run a\ntree b\n  y\n")];
    refuses(case(&files).extract("b"), "taken, by the tree at main.bt:4");
    refuses(case(&files).extract("main"), "agents would start");
}

#[test]
fn what_cannot_stand_alone_is_refused() {
    for (above, keyword) in [("utility", "option a"), ("states", "state a"), ("switch $x", "case 1")] {
        refuses(one(&format!("tree main\n  {above}\n    |{keyword}\n      x\n")).extract("t"), "cannot stand alone");
    }
    refuses(
        one("tree main\n  sequence\n    |limit 1 @a\n      x\n    refresh @a\n").extract("t"),
        "main.bt:5 would be left behind",
    );
    refuses(one("tree main\n  |sequence\n    x y=\n").extract("t"), "main.bt:3 has a mistake");
    refuses(one("|tree main\n  x\n").extract("t"), "no node");
}
