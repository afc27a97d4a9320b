use serde_json::{Value, json};

use crate::client::Client;

fn start(client: &Client, text: &str, variables: Value) -> Value {
    client.call("start", json!({ "path": "a.bt", "text": text, "variables": variables, "targets": {} }))
}

fn step(started: &Value, results: Value, writes: Value) -> Value {
    let scores = json!({ "fear": 0.5 });
    json!({ "trial": started["trial"], "seconds": "0.5", "results": results, "scores": scores, "writes": writes, "signals": [] })
}

#[test]
fn a_run_shows_its_path_and_aborts_and_becomes_a_scenario() {
    let text = "tree main\n  selector\n    alarm?\n    run rounds\ntree rounds\n  patrol\n";
    let client = Client::new(&[("a.bt", text), ("tests/b.bt", "")]);
    let started = start(&client, text, json!({}));
    assert_eq!(started["tasks"], json!([["alarm", "condition"], ["patrol", "action"]]));

    let marks = |results| client.call("tick", step(&started, results, json!({})))["marks"].clone();
    assert_eq!(marks(json!({})), json!({ "2": "running", "3": "failure", "4": "running", "4/6": "running" }));
    assert_eq!(marks(json!({ "alarm": "success" })), json!({ "2": "success", "3": "success", "4/6": "aborted" }));

    client.call(
        "write",
        json!({ "format": "scenario", "path": "tests/a.json", "trial": started["trial"], "tree": "a.bt" }),
    );
    let scenario: Value = serde_json::from_str(&client.text("tests/a.json")).unwrap();
    assert_eq!((&scenario["tree"], &scenario["script"]), (&json!("../a.bt"), &json!({ "alarm": "FS", "patrol": "R" })));
    assert_eq!(scenario["expect"][1]["aborts"], json!(["patrol"]));
}

#[test]
fn an_instant_that_the_manifest_calls_sure_is_so_in_a_run_and_in_its_scenario() {
    let text = "tree main\n  selector\n    sequence\n      hurt?\n      flinch!\n      stagger\n    walk\n";
    let manifest = r#"{"gumption_tasks": 1, "tasks": [{"name": "flinch", "kind": "instant", "sure": true}]}"#;
    let client = Client::new(&[("a.bt", text), ("tasks.json", manifest)]);
    let started = start(&client, text, json!({}));
    assert_eq!(started["tasks"][1], json!(["flinch", "sure"]));
    for results in [json!({}), json!({ "hurt": "success" })] {
        client.call("tick", step(&started, results, json!({})));
    }
    client.call("write", json!({ "format": "scenario", "path": "a.json", "trial": started["trial"], "tree": "a.bt" }));
    let scenario: Value = serde_json::from_str(&client.text("a.json")).unwrap();
    assert_eq!((&scenario["sure"], &scenario["script"]["flinch"]), (&json!(["flinch"]), &json!("S")));
}

#[test]
fn the_options_that_lose_have_the_scores_that_the_engine_would_give() {
    let client = Client::new(&[]);
    let scores = |rival: f64| {
        let text = format!(
            "tree main\n utility\n  option a weight=0.9\n   consider fear\n   consider fear curve=polynomial\n   hide\n  option b weight={rival}\n   rest\n"
        );
        client.call("tick", step(&start(&client, &text, json!({})), json!({}), json!({})))["scores"].clone()
    };
    let (winning, losing) = (scores(0.1), scores(0.8));
    assert!((winning["3"].as_f64().unwrap() - losing["3"].as_f64().unwrap()).abs() < 1e-12);
    assert_eq!([&winning["4"], &winning["5"], &winning["7"]], [0.5, 0.25, 0.1]);
}

#[test]
fn bad_input_is_told_and_changes_nothing() {
    let (client, text) = (Client::new(&[]), "tree main\n  key $ammo int\n  wait <rest>\n");
    assert!(start(&client, text, json!({}))["obstacle"].as_str().unwrap().contains("<rest>"));
    let started = start(&client, text, json!({ "rest": "1s" }));
    let tick = |ammo: &str| client.try_call("tick", step(&started, json!({}), json!({ "ammo": ammo })));
    assert!(tick("many").unwrap_err().1.contains("ammo"));
    let frame = tick("3").unwrap();
    assert_eq!((&frame["seconds"], &frame["keys"]), (&json!(0.5), &json!([["ammo", "3"]])));
}

#[test]
fn a_loop_that_never_yields_is_suspended() {
    let client = Client::new(&[]);
    let started = start(&client, "tree main\n  repeat compat.eager\n    spin!\n", json!({}));
    let frame = client.call("tick", step(&started, json!({}), json!({})));
    assert_eq!((&frame["isSuspended"], frame["events"].as_array().unwrap().len()), (&json!(true), 200));
}

#[test]
fn what_stands_still_is_marked_as_paused_for_as_long_as_it_does() {
    let text = "tree main\n  pause\n    stunned?\n    parallel\n      walk\n      wait 9s\n";
    let client = Client::new(&[("a.bt", text)]);
    let started = start(&client, text, json!({}));
    let tick = |stunned| client.call("tick", step(&started, json!({ "stunned": stunned }), json!({})));
    let marks = |stunned, body| json!({ "2": "running", "3": stunned, "4": body, "5": body, "6": body });
    for (stunned, body) in
        [("failure", "running"), ("success", "paused"), ("success", "paused"), ("failure", "running")]
    {
        assert_eq!(tick(stunned)["marks"], marks(stunned, body));
    }
    assert_eq!(tick("success")["active"], json!(["walk (paused)", "wait (paused)"]));
}
