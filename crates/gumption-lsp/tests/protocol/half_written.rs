//! No text makes the server fail, or give an edit that an editor could not apply. `GUMPTION_SEEDS` makes it try more.

use std::{fs, path::Path};

use fastrand::Rng;
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::editor::{Editor, apply, position, range};

/// It has every kind of line and of word.
const SAMPLE: &str = "gumption 1\nuse \"lib.bt\"\n## Keeps watch.\ntree main pace=2 \"É😀\"\n  key $`hit points` int initial=3 global\n  \
    states @all # why\n    to idle after=1s..2s\n      check min($pace, 1) > <low> and \"a\" == 'b'\n    state idle\n      \
    utility\n        option nap each=foes into=$foe\n          consider ($pace * 2) curve=bell\n          sequence meta.allow=busy-loop\n            \
    run go far=$foe\n            `Move To`? 3\n            send hit\n            refresh @all\n";
const LIBRARY: &str = "tree go far\n  set $far += 1\n";
const MANIFEST: &str = r#"{ "gumption_tasks": 1, "tasks": [{ "name": "foes", "kind": "targets" },
    { "name": "Move To", "kind": "condition", "settings": [{ "name": "far", "type": "float", "required": true }] }] }"#;

const SCRAPS: [&str; 36] = [
    "\"",
    "`",
    "'",
    "(",
    ")",
    "$",
    "@",
    "=",
    "#",
    "## ",
    "?",
    "!",
    "<",
    "\\",
    "..",
    "//",
    "\n",
    "\r",
    "\r\n",
    "\t",
    "  ",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "\0",
    "é",
    "😀",
    "tree ",
    "use ",
    "run ",
    "key ",
    "state ",
    "to ",
    "meta.",
    "main",
    "\ntree main\n",
];

fn start(has_manifest: bool) -> Editor {
    let mut editor =
        Editor::connect(&[("lib.bt", LIBRARY), ("tasks.json", if has_manifest { MANIFEST } else { "" })], None);
    let symbols = json!({ "documentSymbol": { "hierarchicalDocumentSymbolSupport": has_manifest } });
    editor.initialize(json!({ "rootUri": editor.uri(""), "capabilities": { "textDocument": symbols } }));
    editor.open("a.bt", "");
    editor
}

/// Only a refactoring may fail, and that with a reason.
fn ask(editor: &mut Editor, text: &str, method: &str, params: Value) -> Value {
    let answer = editor.ask_about(method, "a.bt", params.clone());
    let is_refusal = |code| method.ends_with("ename") && code == ErrorCode::RequestFailed as i32;
    assert!(
        answer.as_ref().err().is_none_or(|error| is_refusal(error.code)),
        "{method} {params} on {text:?}: {answer:?}"
    );
    assert!(editor.log.is_empty(), "{:?} on {text:?}", editor.log);
    answer.unwrap_or_default()
}

fn check_edit(editor: &Editor, text: &str, edit: &Value) {
    if let Some(edits) = edit["changes"].get(editor.uri("a.bt")) {
        apply(text, edits);
    }
}

fn type_text(editor: &mut Editor, text: &str, lines: &[u32]) {
    editor.change("a.bt", json!([{ "text": text }]));
    for method in ["documentSymbol", "semanticTokens/full", "formatting"] {
        ask(editor, text, method, json!({ "options": { "tabSize": 2, "insertSpaces": true } }));
    }
    for &line in lines {
        let actions =
            ask(editor, text, "codeAction", json!({ "range": range(line, 0, 0), "context": { "diagnostics": [] } }));
        actions.as_array().unwrap().iter().for_each(|action| check_edit(editor, text, &action["edit"]));
    }
}

fn ask_at(editor: &mut Editor, text: &str, line: u32, column: u32) {
    for method in ["completion", "hover", "definition", "references", "documentHighlight", "prepareRename", "rename"] {
        let params = json!({ "position": position(line, column), "context": { "includeDeclaration": true }, "newName": "new name" });
        let answer = ask(editor, text, method, params);
        check_edit(editor, text, &answer);
        if let Some(edit) = answer[0].get("textEdit") {
            apply(text, &json!([edit]));
        }
    }
}

/// The line and column just past a text.
fn end_of(text: &str) -> (u32, u32) {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    (text.matches('\n').count() as u32, text.rsplit('\n').next().unwrap().encode_utf16().count() as u32)
}

#[test]
fn every_prefix_of_a_tree_is_served() {
    let mut editor = start(true);
    for text in SAMPLE.char_indices().map(|(at, _)| &SAMPLE[..at]) {
        let (line, column) = end_of(text);
        type_text(&mut editor, text, &[line]);
        ask_at(&mut editor, text, line, column);
    }
}

#[test]
fn every_place_in_a_tree_is_served() {
    let mut editor = start(false);
    type_text(&mut editor, SAMPLE, &Vec::from_iter(0..20));
    for (text, line) in SAMPLE.split('\n').chain([""]).zip(0..) {
        (0..text.len() as u32 + 2).for_each(|column| ask_at(&mut editor, SAMPLE, line, column));
    }
}

#[test]
fn mangled_trees_are_served() {
    let examples = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")).unwrap();
    let mut paths: Vec<_> = examples
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|own| own == "bt"))
        .collect();
    paths.sort();
    let trees: Vec<_> = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let mut editors = [start(false), start(true)];
    for seed in 0..std::env::var("GUMPTION_SEEDS").map_or(100, |seeds| seeds.parse().unwrap()) {
        let mut random = Rng::with_seed(seed);
        let mut text: Vec<char> =
            if random.bool() { SAMPLE } else { &trees[random.usize(..trees.len())] }.chars().collect();
        let mut places = Vec::new();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..=text.len());
            let cut = at..text.len().min(at + [0, 0, 1, 4, 40, 9999][random.usize(..6)]);
            text.splice(
                cut,
                (0..random.usize(..3)).flat_map(|_| SCRAPS[random.usize(..SCRAPS.len())].chars()).collect::<Vec<_>>(),
            );
            places.extend([at, at + 1, at + 3]);
        }
        let places: Vec<_> = places.into_iter().map(|at| end_of(&text.iter().take(at).collect::<String>())).collect();
        let (editor, text) = (&mut editors[random.usize(..2)], String::from_iter(text));
        type_text(
            editor,
            &text,
            &Vec::from_iter(places.iter().step_by(3).flat_map(|&(line, _)| [line.saturating_sub(1), line, line + 1])),
        );
        places.into_iter().for_each(|(line, column)| ask_at(editor, &text, line, column));
    }
}

#[test]
fn a_very_deep_tree_and_a_very_long_line_are_served() {
    let mut editor = start(true);
    let deep: String = (1..1500).map(|depth| format!("{}invert @n{depth}\n", " ".repeat(depth))).collect();
    for text in [format!("tree main\n{deep}"), format!("tree main\n  check {}1", "(\"é\" + $a".repeat(20_000))] {
        type_text(&mut editor, &text, &[1]);
        ask_at(&mut editor, &text, 1, 10);
    }
}
