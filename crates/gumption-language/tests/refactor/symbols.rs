use gumption_language::{Location, Project, SymbolKind};

use crate::support::{case, one, path};

fn places(found: Vec<Location>) -> Vec<String> {
    found.iter().map(|found| format!("{}:{}", found.path.file_name().unwrap().display(), found.line + 1)).collect()
}

#[test]
fn a_call_leads_to_its_tree_and_an_argument_to_its_parameter() {
    let lib = ("lib.bt", "tree idle\n  rest\ntree main speed=1\n  walk $speed\n");
    let call = case(&[("main.bt", "use \"lib.bt\"\ntree main\n  run li|b speed=2\n"), lib]);
    assert_eq!(places(call.project.definition(&call.path, call.offset)), ["lib.bt:3"]);
    let offset = call.offset + 4;
    assert_eq!(call.project.symbol_at(&call.path, offset).unwrap().kind, SymbolKind::Parameter);
    assert_eq!(places(call.project.references(&call.path, offset)), ["lib.bt:3", "lib.bt:4", "main.bt:3"]);
    assert_eq!(places(call.project.definition(&call.path, 6)), ["lib.bt:1"]);
}

#[test]
fn a_key_with_no_line_leads_to_its_first_use_and_a_signal_to_its_sender() {
    let key = one("tree main\n  sequence\n    set $x = 1\n    on hit\n    send hit\n    check |$x > 0\n");
    assert_eq!(places(key.project.definition(&key.path, key.offset)), ["main.bt:3"]);
    let on = key.texts[&key.path].find("hit").unwrap();
    assert_eq!(places(key.project.definition(&key.path, on)), ["main.bt:5"]);
}

#[test]
fn a_task_has_uses_in_every_file() {
    let task = case(&[("a.bt", "tree a\n  wa|lk\n"), ("b.bt", "tree b\n  for $x each=walk\n    run walk\n")]);
    assert_eq!(places(task.project.references(&task.path, task.offset)), ["a.bt:2", "b.bt:2"]);
}

#[test]
fn unsaved_text_stands_in_for_the_disks() {
    let mut project =
        case(&[("main.bt", "|use \"lib.bt\"\ntree main\n  run go\n"), ("lib.bt", "tree go\n  walk\n")]).project;
    let errors = |project: &Project| {
        let found = project.diagnostics(&path("main.bt"));
        found.iter().filter(|found| found.is_error()).filter_map(Project::file_of).collect::<Vec<_>>()
    };
    project.set_text(&path("lib.bt"), "tree go\n  invert\n");
    assert!(project.refresh().is_empty());
    assert_eq!(errors(&project), [path("lib.bt")]);
    project.close(&path("lib.bt"));
    assert!(errors(&project).is_empty());
}
