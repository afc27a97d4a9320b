use gumption_language::TextEdit;

use crate::{main_file, project};

/// The fix with this title turns `before` into `after`, which has one diagnostic less of that wording.
#[track_caller]
fn mends(before: &str, title: &str, after: &str) {
    for (start, end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let [before, after] = [before, after].map(|text| start.to_owned() + &text.replace('\n', end));
        let mut project = project(&before);
        let diagnostics = project.diagnostics(main_file());
        let offers: Vec<_> =
            diagnostics.iter().flat_map(|own| project.fixes(own).into_iter().map(move |fix| (own, fix))).collect();
        let titles: Vec<_> = offers.iter().map(|(_, fix)| &fix.title).collect();
        let (mended, fix) = offers
            .iter()
            .find(|(_, fix)| fix.title == title)
            .unwrap_or_else(|| panic!("{titles:?} for {diagnostics:#?}"));
        assert_eq!(TextEdit::apply(&fix.change.files[main_file()], &before), after);
        project.set_text(main_file(), &after);
        assert!(project.diagnostics(main_file()).iter().all(|own| own.message() != mended.message()));
    }
}

#[track_caller]
fn mends_root(before: &str, title: &str, after: &str) {
    let tree = |root: &str| format!("tree main\n  {}\n", root.replace('\n', "\n  "));
    mends(&tree(before), title, &tree(after));
}

#[test]
fn a_task_gets_its_name_and_its_mark() {
    mends_root("can_se range=2", "Change to `can_see?`", "can_see? range=2");
    mends_root("chase! # é", "Change to `chase`", "chase # é");
    mends_root("MoveTo", "Change to ``Move To``", "`Move To`");
    mends_root("wiat 2s", "Change to `wait`", "wait 2s");
    mends_root("seqence\n  chase", "Change to `sequence`", "sequence\n  chase");
    mends_root(
        "utility\n  option a\n    consider dangr\n    chase",
        "Change to `danger`",
        "utility\n  option a\n    consider danger\n    chase",
    );
    mends("tree main\n  rest\ntree rest\n  chase", "Change to `run rest`", "tree main\n  run rest\ntree rest\n  chase");
}

#[test]
fn settings_are_respelt_added_and_removed() {
    mends_root("can_see? rnge=2", "Change to `range`", "can_see? range=2");
    mends_root("race reactve\n  chase", "Change to `reactive`", "race reactive\n  chase");
    mends_root("chase gait=sprnt", "Change to `sprint`", "chase gait=sprint");
    mends_root("`Move To` 3 @go", "Remove `3`", "`Move To` @go");
    mends_root("shout! @cry # now", "Add `words=\"\"`", "shout! words=\"\" @cry # now");
    mends_root("shout! \"Halt\"", "Give the text to `words`", "shout! words=\"Halt\"");
    mends_root("wait", "Add `1s`", "wait 1s");
    mends_root("wait 2", "Change to `2s`", "wait 2s");
    mends_root("wait duration=3s..1s", "Change to `1s..3s`", "wait duration=1s..3s");
    mends_root("key $a 3\nchase", "Change to `initial=3`", "key $a initial=3\nchase");
}

#[test]
fn slips_of_syntax_are_mended() {
    mends_root("chase // go", "Change to `#`", "chase # go");
    mends_root("shout! words=“Halt”", "Change to `\"Halt\"`", "shout! words=\"Halt\"");
    mends_root("can_see? range=0,5", "Change to `0.5`", "can_see? range=0.5");
    mends_root("check lenght(\"ab\") > 1", "Change to `length`", "check length(\"ab\") > 1");
    mends_root("check 1 < health", "Change to `$health`", "check 1 < $health");
}

#[test]
fn keys_are_respelt_or_declared() {
    mends_root("key $health\ncheck $helth > 1", "Change to `$health`", "key $health\ncheck $health > 1");
    mends("tree main\n\tcheck $alarm", "Declare `$alarm`", "tree main\n\tkey $alarm\n\tcheck $alarm");
    let with = |keys| format!("tree main\n  run sub\ntree sub\n{keys}  check $alarm\n");
    mends(&with(""), "Declare `$alarm` as global", &with("  key $alarm global\n"));
    mends(&with("  key $alarm bool\n"), "Declare `$alarm` as global", &with("  key $alarm bool global\n"));
}

#[test]
fn a_missing_tree_is_used_or_made() {
    let call = "tree main\n  run travel place=1\n";
    mends(call, "Add `use \"lib/moves.bt\"`", &format!("use \"lib/moves.bt\"\n\n{call}"));
    mends(
        &format!("# Mine.\n## Starts.\n{call}"),
        "Add `use \"lib/moves.bt\"`",
        &format!("# Mine.\nuse \"lib/moves.bt\"\n\n## Starts.\n{call}"),
    );
    mends(call, "Create the tree `travel`", &format!("{call}\ntree travel place\n  success\n"));
    mends(
        "use \"lib/moves.bt\"\ntree main\n  run movs",
        "Change to `moves`",
        "use \"lib/moves.bt\"\ntree main\n  run moves",
    );
}

#[test]
fn states_labels_signals_and_values_are_respelt() {
    let machine = |to| format!("states\n  state idle\n    to {to} after=1s");
    mends_root(&machine("idel"), "Change to `idle`", &machine("idle"));
    mends_root(&machine("flee"), "Add the state `flee`", &(machine("flee") + "\n  state flee"));
    let limit = |label| format!("sequence\n  limit 1 @once\n    chase\n  refresh @{label}");
    mends_root(&limit("onec"), "Change to `once`", &limit("once"));
    mends_root("sequence\n  send alram\n  await alarm", "Change to `alarm`", "sequence\n  send alarm\n  await alarm");
    let test = |mood| format!("sequence\n  set $mood = \"angry\"\n  check $mood == \"{mood}\"");
    mends_root(&test("angyr"), "Change to `angry`", &test("angry"));
}

#[test]
fn children_are_put_where_they_belong() {
    mends_root(
        "invert\n  # first\n  chase\n  wait 1s",
        "Put the children under a `sequence`",
        "invert\n  sequence\n    # first\n    chase\n    wait 1s",
    );
    mends_root("can_see?\n  chase", "Line them up under a `sequence`", "sequence\n  can_see?\n  chase");
    mends_root(
        "sequence memory\n  can_see?\n  chase",
        "Make it a `sequence reactive`",
        "sequence reactive\n  can_see?\n  chase",
    );
    mends_root("sequence\n  running\n  ## Never.\n  invert\n    chase", "Remove the branch", "sequence\n  running");
    mends("# Mine.\ntree old\n  chase\n\ntree main\n  chase\n", "Remove the tree", "# Mine.\n\ntree main\n  chase\n");
}

#[test]
fn a_lint_can_be_allowed() {
    let with = |notes| format!("tree main\n  chase\ntree old{notes} \"Old\"\n  chase");
    mends(&with(""), "Allow `unused-tree` here", &with(" meta.allow=unused-tree"));
    mends(&with(" meta.allow=busy-loop"), "Allow `unused-tree` here", &with(" meta.allow=\"busy-loop unused-tree\""));
    mends_root(
        "chase meta.allow=\"busy-loop unreachible\"",
        "Change to `unreachable`",
        "chase meta.allow=\"busy-loop unreachable\"",
    );
}

#[test]
fn only_a_first_fix_that_loses_nothing_is_preferred() {
    let preferred = |root| {
        let project = project(&format!("tree main\n  {root}"));
        project.fixes(&project.diagnostics(main_file())[0]).iter().map(|fix| fix.is_preferred).collect::<Vec<_>>()
    };
    assert_eq!(preferred("can_see? rnge=2"), [true, false, false]);
    assert_eq!(preferred("can_see? colour=2"), [false, false]);
}
