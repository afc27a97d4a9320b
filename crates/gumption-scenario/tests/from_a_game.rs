//! The one call with which a game runs its scenarios.

use std::{fs, panic::catch_unwind, path::Path};

use tempfile::TempDir;

const TREE: &str = "tree guard pace=2\n  sequence\n    can_see?\n    chase speed=($pace * 2)\n";

fn folder(speeds: &[u32]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("guard.bt"), TREE).unwrap();
    for speed in speeds {
        let expect = format!(r#"[{{"settings": {{"chase": {{"speed": {speed}}}}}}}]"#);
        let script = r#"{"can_see": "S", "chase": "R"}"#;
        let scenario = format!(r#"{{"tree": "guard.bt", "script": {script}, "expect": {expect}}}"#);
        fs::write(folder.path().join(format!("{speed}.json")), scenario).unwrap();
    }
    folder
}

fn failure(path: &Path) -> String {
    *catch_unwind(|| gumption_scenario::test(path)).unwrap_err().downcast().unwrap()
}

#[test]
fn a_failure_has_the_first_difference_of_each_scenario_in_plain_text() {
    let folder = folder(&[3, 4, 5]);
    gumption_scenario::test(folder.path().join("4.json"));
    gumption_scenario::test_with_budget(folder.path().join("4.json"), 1);

    let report = failure(folder.path());
    for part in ["3.json:1:", "5.json:1:", "tick 0 differs in the setting `speed` of `chase`", "  actual: 4"] {
        assert!(report.contains(part), "{part:?} is not in:\n{report}");
    }
    assert!(report.ends_with("1 passed, 2 failed") && !report.contains('\x1b'), "{report}");
}

#[test]
fn finding_nothing_is_a_failure() {
    let folder = folder(&[]);
    assert!(failure(folder.path()).contains("no scenario was found"));
    assert!(failure(&folder.path().join("missing")).contains("cannot read"));
}
