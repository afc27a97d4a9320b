use gumption_lsp::Exit;
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::editor::{Editor, range};

#[test]
fn a_session_has_a_start_and_an_end() {
    let mut editor = Editor::connect(&[], None);
    let symbols =
        |editor: &mut Editor| editor.ask("workspace/symbol", json!({ "query": "" })).map_err(|error| error.code);
    assert_eq!(symbols(&mut editor), Err(ErrorCode::ServerNotInitialized as i32));
    assert_eq!(editor.initialize(json!({ "rootUri": null, "capabilities": {} }))["serverInfo"]["name"], "gumption");
    assert_eq!(symbols(&mut editor), Ok(json!([])));
    assert_eq!(editor.ask("shutdown", Value::Null).unwrap(), Value::Null);
    assert_eq!(symbols(&mut editor), Err(ErrorCode::InvalidRequest as i32));
    assert_eq!(editor.exit(), Exit::AfterShutdown);
    assert_eq!(Editor::start(&[]).exit(), Exit::Abrupt);
}

#[test]
fn a_wrong_message_does_not_end_it() {
    let mut editor = Editor::start(&[]);
    editor.send_raw("{ not json");
    editor.notify("textDocument/didOpen", json!({ "textDocument": 3 }));
    editor.notify("$/cancelRequest", json!({ "id": 99 }));
    editor.change("never_opened.bt", json!([{ "text": "" }]));
    assert_eq!(editor.ask("textDocument/moniker", json!({})).unwrap_err().code, ErrorCode::MethodNotFound as i32);
    assert_eq!(editor.ask("textDocument/hover", json!({})).unwrap_err().code, ErrorCode::InvalidParams as i32);
    assert_eq!(editor.ask_at("hover", "never_opened.bt", 0, 0), Value::Null);
    assert_eq!(editor.log.len(), 2, "{:?}", editor.log);
}

#[test]
fn half_of_an_emoji_keeps_its_column() {
    let mut editor = Editor::start(&[]);
    editor.open("a.bt", "tree main\n  wait \"\" 2");
    let change = json!({ "range": range(1, 8, 8), "text": "HALVES" });
    let params = json!({ "textDocument": { "uri": editor.uri("a.bt"), "version": 9 }, "contentChanges": [change] });
    let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params });
    editor.send_raw(&message.to_string().replace("HALVES", r"\ud83d\ud83d\ude00"));
    assert_eq!(editor.expect("a.bt", &["1:13-14 `duration` must be"])["version"], 9);
}
