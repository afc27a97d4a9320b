use std::fs;

use serde_json::{Value, json};

use crate::client::{Client, NAP, each};

const MAIN: &str = "use \"lib/nap.bt\"\ntree main\n  run nap\n";

fn refactor(client: &Client, text: &str, place: Value, action: &str, name: &str) -> Result<Value, (u16, String)> {
    client.try_call(
        "refactor",
        json!({ "path": "main.bt", "text": text, "place": place, "action": action, "name": name }),
    )
}

#[test]
fn the_survey_follows_the_disk_and_unsaved_texts() {
    let client = Client::new(&[("main.bt", MAIN), ("lib/nap.bt", NAP)]);
    let errors = |unsaved| {
        each(&client.call("survey", json!({ "path": "main.bt", "text": MAIN, "unsaved": unsaved })), "errors")
    };
    assert_eq!(errors(json!({})), json!([0, 0]));
    assert_eq!(errors(json!({ "lib/nap.bt": "tree nap\n  wait soon", "new.bt": "tree" })), json!([1, 0, 2]));
    fs::remove_file(client.path("lib/nap.bt")).unwrap();
    assert_eq!(errors(json!({})), json!([1]));
}

#[test]
fn a_refactoring_writes_nothing_and_returns_what_each_text_came_from() {
    let client = Client::new(&[("lib/nap.bt", NAP)]);
    let changes = &refactor(&client, MAIN, json!({ "line": 3, "kind": "tree" }), "rename", "doze").unwrap()["changes"];
    assert_eq!(each(changes, "path"), json!(["lib/nap.bt", "main.bt"]));
    assert_eq!(each(changes, "text"), json!([NAP.replace("nap", "doze"), MAIN.replace("run nap", "run doze")]));
    assert_eq!(each(changes, "disk"), json!([client.open("lib/nap.bt").unwrap(), null]));
    assert_eq!(client.text("lib/nap.bt"), NAP);
}

#[test]
fn columns_are_those_of_the_page() {
    let (client, text) = (Client::new(&[]), "tree main\r\n  say a=\"😀😀😀\" b=$one c=$two\r\n");
    let names = refactor(&client, text, json!({ "line": 2, "column": 20 }), "names", "").unwrap();
    assert_eq!((each(&names, "name"), each(&names, "column")), (json!(["one"]), json!([20])));
}

#[test]
fn a_place_that_is_not_there_is_refused() {
    let client = Client::new(&[]);
    for action in ["uses", "definition", "rename", "extract", "inline"] {
        for place in [json!({ "line": 0 }), json!({ "line": 3, "column": 99 }), json!({ "line": 99 })] {
            assert_eq!(refactor(&client, NAP, place, action, "other").unwrap_err().0, 422, "{action}");
        }
    }
}

#[test]
fn a_refactoring_reads_nothing_outside_the_folder() {
    let client = Client::new(&[]);
    fs::write(client.path("../nap.bt"), NAP).unwrap();
    let text = MAIN.replace("lib/", "../");
    assert_eq!(refactor(&client, &text, json!({ "line": 3 }), "definition", "").unwrap(), json!([]));
    assert!(refactor(&client, &text, json!({ "line": 3 }), "inline", "").is_err());
}
