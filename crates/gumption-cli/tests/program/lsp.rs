//! `gumption lsp`. The protocol itself is tested in `gumption-lsp`.

use std::{
    io::Write,
    process::{Output, Stdio},
};

use serde_json::{Value, json};

use crate::harness::Folder;

fn session(folder: &Folder, arguments: &str, messages: &[Value]) -> Output {
    let mut server = folder.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for body in messages.iter().map(Value::to_string) {
        write!(server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }
    server.wait_with_output().unwrap()
}

#[test]
fn serves_with_the_manifest_that_is_named() {
    let manifest = r#"{ "gumption_tasks": 1, "tasks": [{ "name": "nap", "kind": "action", "doc": "Dozes off." }] }"#;
    let document = json!({ "uri": "untitled:1", "languageId": "gumption", "version": 1, "text": "tree cat\n  nap" });
    let place = json!({ "textDocument": document, "position": { "line": 1, "character": 2 } });
    let messages = [
        json!({ "id": 1, "method": "initialize", "params": {} }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        json!({ "id": 2, "method": "textDocument/hover", "params": place }),
        json!({ "id": 3, "method": "shutdown" }),
        json!({ "method": "exit" }),
    ];
    let output = session(&Folder::new().with("cat.json", manifest), "lsp --stdio --tasks cat.json", &messages);
    assert!(String::from_utf8_lossy(&output.stdout).contains("Dozes off."), "{output:?}");
    assert_eq!(output.status.code(), Some(0));
}

#[test]
fn ends_when_its_editor_is_gone() {
    let output = session(&Folder::new(), "lsp", &[json!({ "id": 1, "method": "initialize", "params": {} })]);
    assert_eq!(output.status.code(), Some(1));
}
