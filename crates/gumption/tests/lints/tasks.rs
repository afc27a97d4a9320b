//! What the game's manifest adds.

use gumption::{
    Manifest, Output, Plain, Registry, Setting, Severity, Status,
    lint::{Lint, Linter},
};

use crate::support::{brief, tree};

fn manifest() -> Manifest {
    let mut registry = Registry::<Plain<()>>::new();
    registry.bind("can_see").condition(|()| true);
    registry.bind("walk").with(Setting::<f32>::new("speed")).action(|(), _, _| Status::Running);
    registry.bind("measure").with(Setting::<Output<f32>>::new("into")).instant(|(), _, _| true);
    registry.manifest()
}

#[track_caller]
fn finds(expected: &str, lines: &str) {
    assert_eq!(brief(&Linter::new().manifest(&manifest()).review(&tree(lines))), expected);
}

#[test]
fn tasks_must_match_the_manifest_unless_that_is_allowed() {
    let manifest = manifest();
    for (lint, wrong, right) in [
        (Lint::UnknownTask, "can_se?", "can_see?"),
        (Lint::WrongKind, "can_see", "can_see compat.loose"),
        (Lint::WrongSetting, "walk speed=fast", "walk speed=2"),
        (Lint::WrongSetting, "walk", "walk 2"),
    ] {
        finds(&format!("{lint}:2"), wrong);
        finds("", right);
        finds("", &format!("{wrong} meta.allow={lint}"));
        finds(&format!("{lint}:4"), &format!("sequence | .{wrong} meta.allow={lint} | .{wrong}"));
        let linter = Linter::new().manifest(&manifest);
        assert_eq!(linter.review(&tree(wrong)).worst(), Some(Severity::Error));
        assert!(linter.allow(lint).review(&tree(wrong)).steps().is_some());
    }
    finds("unknown-task:2", "twice | .walk 2");
}

#[test]
fn an_allowance_hides_no_other_error() {
    let manifest = manifest();
    let linter = Linter::new().manifest(&manifest).allow(Lint::WrongSetting);
    assert_eq!(linter.review(&tree("walk speed=(1 / 0)")).worst(), Some(Severity::Error));
}

#[test]
fn the_manifest_tells_inputs_from_outputs() {
    finds("unwritten-key:4", "run a | tree a | walk $pace");
    finds("", "run a | tree a | sequence | .measure! $pace | .walk $pace");
}

#[test]
fn the_manifest_tells_kinds() {
    finds("unguarded-action:3", "selector | .walk 1 compat.loose | .walk 2");
    finds("", "selector | .can_see compat.loose | .walk 2");
    finds("unreachable:4", "race | .can_see? | .walk 2");
}
