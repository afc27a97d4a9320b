use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::editor::{Editor, apply, position, range, span};

const MAIN: &str = "use \"moves.bt\"\r\n\r\ntree main\r\n  key $mood\r\n  sequence \"😀\" @all\r\n    run travel \"😀\" speed=$mood\r\n    chase\r\n";
const MOVES: &str = "## Goes ```far```.\ntree travel speed\n  walk pace=$speed\n";

fn start(capabilities: Value) -> Editor {
    let task = |name, line| json!({ "name": name, "kind": "action", "ignores_settings": true, "source": { "file": "game/src/ai.rs", "line": line } });
    let manifest = json!({ "gumption_tasks": 1, "tasks": [task("chase", 1), task("walk", 4)] }).to_string();
    let code = "// It has moved.\nimpl Guard {\n    fn chase(&mut self) {}\n    fn stroll(&mut self) {}\n}";
    let mut editor =
        Editor::connect(&[("game/moves.bt", MOVES), ("game/tasks.json", &manifest), ("game/src/ai.rs", code)], None);
    editor.initialize(json!({ "rootUri": editor.uri("game"), "capabilities": capabilities }));
    editor.open("game/main.bt", MAIN);
    editor
}

fn places(found: &Value) -> Vec<String> {
    let place =
        |own: &Value| format!("{} {}", own["uri"].as_str().unwrap().rsplit('/').next().unwrap(), span(&own["range"]));
    found.as_array().unwrap().iter().map(place).collect()
}

fn actions(editor: &mut Editor, line: u32, only: Value) -> Vec<Value> {
    let params = json!({ "range": range(line, 0, 0), "context": { "diagnostics": [], "only": only } });
    editor.ask_about("codeAction", "game/main.bt", params).unwrap().as_array().unwrap().clone()
}

#[test]
fn a_completion_replaces_what_is_typed() {
    let found = start(json!({})).ask_at("completion", "game/main.bt", 5, 29);
    assert_eq!(
        found,
        json!([{
            "label": "$mood", "kind": 6, "detail": "key $mood", "sortText": "00000",
            "textEdit": { "range": range(5, 26, 29), "newText": "$mood" },
        }])
    );
}

#[test]
fn a_hover_keeps_the_users_text_as_text() {
    let found = start(json!({})).ask_at("hover", "game/main.bt", 5, 9);
    assert_eq!(found["contents"]["value"], "```gumption\ntree travel speed\n```\nGoes \\`\\`\\`far\\`\\`\\`.");
    assert_eq!(span(&found["range"]), "5:8-14");
}

#[test]
fn definitions_and_references_cross_files() {
    let mut editor = start(json!({}));
    let mut definition = |name, line, column| places(&editor.ask_at("definition", name, line, column));
    assert_eq!(definition("game/main.bt", 5, 9), ["moves.bt 1:5-11"]);
    assert_eq!(definition("game/main.bt", 0, 7), ["moves.bt 0:0-0"]);
    assert_eq!(definition("game/main.bt", 6, 4), ["ai.rs 2:7-7"]);
    assert_eq!(definition("game/moves.bt", 2, 3), ["ai.rs 3:0-0"]);
    let mut references = |all: bool| {
        let params = json!({ "position": position(5, 21), "context": { "includeDeclaration": all } });
        places(&editor.ask_about("references", "game/main.bt", params).unwrap())
    };
    assert_eq!(references(true), ["main.bt 5:20-25", "moves.bt 1:12-17", "moves.bt 2:13-18"]);
    assert_eq!(references(false), ["main.bt 5:20-25", "moves.bt 2:13-18"]);
    assert_eq!(
        editor.ask_at("documentHighlight", "game/main.bt", 3, 8),
        json!([{ "range": range(3, 7, 11) }, { "range": range(5, 27, 31) }])
    );
}

#[test]
fn a_rename_edits_each_file_as_it_is_now() {
    let mut editor = start(json!({}));
    assert_eq!(
        editor.ask_at("prepareRename", "game/main.bt", 5, 21),
        json!({ "range": range(5, 20, 25), "placeholder": "speed" })
    );
    let moved = format!("\n\n{MOVES}");
    editor.save("game/moves.bt", &moved);
    let edit =
        editor.ask_about("rename", "game/main.bt", json!({ "position": position(5, 21), "newName": "haste" })).unwrap();
    for (name, text) in [("game/main.bt", MAIN), ("game/moves.bt", &moved)] {
        assert_eq!(apply(text, &edit["changes"][editor.uri(name)]), text.replace("speed", "haste"));
    }
}

#[test]
fn a_rename_gives_versions_or_its_reason() {
    let mut editor = start(json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } }));
    editor.save("game/moves.bt", &format!("{MOVES}tree taken\n  walk"));
    let mut rename =
        |name| editor.ask_about("rename", "game/main.bt", json!({ "position": position(5, 9), "newName": name }));
    let edit = rename("go").unwrap();
    assert_eq!(
        [0, 1].map(|file| edit["documentChanges"][file]["textDocument"]["version"].clone()),
        [json!(2), Value::Null]
    );
    let refusal = rename("taken").unwrap_err();
    assert!(refusal.code == ErrorCode::RequestFailed as i32 && refusal.message.contains("taken"), "{refusal:?}");
}

#[test]
fn symbols_are_nested_for_an_editor_that_can_show_that() {
    let mut editor =
        start(json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } }));
    let nested = editor.ask_about("documentSymbol", "game/main.bt", json!({})).unwrap();
    assert_eq!(
        [&nested[0]["name"], &nested[0]["children"][0]["name"], &nested[0]["children"][1]["name"]],
        ["main", "$mood", "@all"]
    );
    assert_eq!(span(&nested[0]["children"][1]["selectionRange"]), "4:16-20");
    let flat = start(json!({})).ask_about("documentSymbol", "game/main.bt", json!({})).unwrap();
    assert_eq!([&flat[1]["name"], &flat[1]["containerName"]], ["$mood", "main"]);
    let found = editor.ask("workspace/symbol", json!({ "query": "TVL" })).unwrap();
    assert_eq!((found.as_array().unwrap().len(), &found[0]["name"]), (1, &json!("travel")));
}

#[test]
fn formatting_keeps_the_mark_and_the_line_ends_and_leaves_broken_text_alone() {
    let mut editor = Editor::start(&[]);
    let mut format = |text| {
        editor.open("a.bt", text);
        editor.ask_about("formatting", "a.bt", json!({ "options": { "tabSize": 4, "insertSpaces": true } })).unwrap()
    };
    let messy = "\u{feff}TREE a\r\n\tWait  2s # 😀";
    assert_eq!(apply(messy, &format(messy)), "\u{feff}tree a\r\n  wait 2s # 😀\r\n");
    assert_eq!([format("tree a\n  nap\n"), format("tree a\n    nap \"")], [json!([]), Value::Null]);
}

#[test]
fn a_quick_fix_is_for_the_text_that_was_just_typed() {
    let mut editor = start(json!({}));
    editor.change("game/main.bt", json!([{ "range": range(6, 6, 7), "text": "" }]));
    let found = actions(&mut editor, 6, json!(["quickfix"]));
    assert_eq!(
        found.iter().map(|own| &own["title"]).collect::<Vec<_>>(),
        ["Change to `chase`", "Allow `unknown-task` here"]
    );
    assert_eq!(found[0]["diagnostics"][0]["code"], "unknown-task");
    assert_eq!(apply(&MAIN.replace("chase", "chse"), &found[0]["edit"]["changes"][editor.uri("game/main.bt")]), MAIN);
}

#[test]
fn a_refactoring_comes_with_its_edit_or_gets_it_when_it_is_chosen() {
    let (mut eager, only) = (start(json!({})), json!(["refactor"]));
    let mut lazy = start(json!({ "textDocument": { "codeAction": { "resolveSupport": { "properties": ["edit"] } } } }));
    let offered = actions(&mut lazy, 5, only.clone());
    assert_eq!(offered.iter().map(|own| &own["kind"]).collect::<Vec<_>>(), ["refactor.inline", "refactor.extract"]);
    for ((action, complete), sign) in
        offered.iter().zip(actions(&mut eager, 5, only)).zip(["    walk pace=$mood", "\r\ntree "])
    {
        assert_eq!(action["edit"], Value::Null);
        let edits =
            lazy.ask("codeAction/resolve", action.clone()).unwrap()["edit"]["changes"][lazy.uri("game/main.bt")].take();
        assert_eq!(edits, complete["edit"]["changes"][eager.uri("game/main.bt")]);
        assert!(apply(MAIN, &edits).matches(sign).count() > MAIN.matches(sign).count(), "{edits}");
    }
    let two_branches = json!({ "range": { "start": position(5, 0), "end": position(6, 9) }, "context": { "diagnostics": [], "only": ["refactor"] } });
    assert_eq!(lazy.ask_about("codeAction", "game/main.bt", two_branches).unwrap(), json!([]));
    lazy.change("game/main.bt", json!([{ "range": range(0, 0, 0), "text": "\n" }]));
    assert_eq!(lazy.ask("codeAction/resolve", offered[0].clone()).unwrap_err().code, ErrorCode::ContentModified as i32);
}

#[test]
fn semantic_tokens_count_from_the_one_before() {
    let mut editor = Editor::connect(&[], None);
    let legend = editor.initialize(json!({}))["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"].take();
    editor.open("untitled:1", "## A\ntree a\n  go \"😀\" $b");
    let data: Vec<usize> = serde_json::from_value(
        editor.ask_about("semanticTokens/full", "untitled:1", json!({})).unwrap()["data"].take(),
    )
    .unwrap();
    let tokens: Vec<_> =
        data.chunks(5).map(|own| format!("{:?} {} {}", &own[..3], legend[own[3]].as_str().unwrap(), own[4])).collect();
    assert_eq!(
        tokens,
        [
            "[0, 0, 4] comment 1",
            "[1, 0, 4] keyword 0",
            "[0, 5, 1] type 0",
            "[1, 2, 2] function 0",
            "[0, 3, 4] string 0",
            "[0, 5, 2] variable 0"
        ]
    );
}
