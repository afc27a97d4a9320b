use serde_json::json;

use crate::client::{Client, each};

#[test]
fn cards_go_by_line_and_calls_open_in_place() {
    let client = Client::new(&[("lib.bt", "tree leg\n  walk\n")]);
    let text = "use \"lib.bt\"\ntree main\n  sequence\n    run main\n    run leg\n";
    let outline = client.outline(text, &["4/3"], &["4", "5"]);
    assert_eq!(each(&outline["cards"], "id"), json!(["2", "3", "4", "4/3", "4/4", "4/5", "5", "5/u1"]));
    assert_eq!(each(&outline["cards"], "line"), json!([2, 3, 4, 3, 4, 5, 5, null]));
    let hidden: Vec<_> = (0..8).filter(|&index| outline["cards"][index]["box"].is_null()).collect();
    assert_eq!(hidden, [4, 5]);
    assert_eq!(outline["used"], json!(["lib.bt"]));
}

#[test]
fn errors_and_lints_have_their_lines() {
    let client = Client::new(&[]);
    let problems = |text| client.outline(text, &[], &[])["problems"].clone();
    let error = &problems("tree main\n  sequence\n    wait soon\n")[0];
    assert_eq!((&error["severity"], &error["line"]), (&json!("error"), &json!(3)));
    let lint = &problems("tree main\n  sequence\n    running\n    rest\n")[0];
    assert_eq!((&lint["lint"], &lint["line"]), (&json!("unreachable"), &json!(4)));
    assert_eq!(problems(" \n"), json!([]));
    assert_eq!(problems("<root><BehaviorTree ID=\"A\"><Go/></BehaviorTree></root>")[0]["severity"], "error");
}

#[test]
fn a_curve_is_sampled_by_the_engine() {
    let text = "tree main\n  utility\n    option a\n      consider fear curve=polynomial exponent=3\n      hide\n";
    let outline = Client::new(&[]).outline(text, &[], &[]);
    assert_eq!([0, 32, 64].map(|step| outline["cards"][3]["curve"][step].clone()), [0, 125, 1000]);
}

#[test]
fn no_start_of_a_file_upsets_it() {
    let (client, text) =
        (Client::new(&[]), "tree a x=1 \"T\"\n  key $k int\n  if\n    check ($k > 1)\n\trun a\ntree b\n");
    for end in 0..=text.len() {
        let outline = client.outline(&text[..end], &[], &["5"]);
        assert!(end == 0 || outline["cards"] != json!([]) || outline["problems"] != json!([]), "{end}");
    }
}

#[test]
fn a_tree_that_expands_past_the_word_limit_is_shown_with_that_problem() {
    let trees: String =
        (0..17).map(|n| format!("tree t{n}\n  sequence\n    run t{0}\n    run t{0}\n", n + 1)).collect();
    let keys: String = (0..200).map(|n| format!("  key $k{n}\n")).collect();
    let outline = Client::new(&[]).outline(&format!("{trees}tree t17\n{keys}  success\n"), &[], &[]);
    assert_eq!(each(&outline["problems"], "severity"), json!(["error"]));
    assert!(outline["problems"][0]["message"].as_str().unwrap().contains("word limit"));
    assert_eq!(outline["cards"].as_array().unwrap().len(), 17 * 4 + 202);
}

#[test]
fn a_host_shows_a_tree_in_place() {
    let text = "tree main\n  work\ntree build\n  hammer\n";
    let outline = Client::new(&[]).call("outline", json!({ "path": "a.bt", "text": text, "hosts": { "2": "build" } }));
    assert_eq!(each(&outline["cards"], "id"), json!(["1", "2", "2/4", "3", "4"]));
    assert_eq!(outline["cards"][1]["text"], json!([["head", "work"], ["caption", "tree build"]]));
}

#[test]
fn a_folded_state_keeps_its_lines_and_a_folded_chart_is_a_card() {
    let text = "tree main\n  states\n    state a\n      to b\n        ready?\n      walk\n    state b\n";
    let forms = |folded| {
        let outline = Client::new(&[]).outline(text, &[folded], &[]);
        let shown = outline["cards"].as_array().unwrap().iter().filter(|card| !card["box"].is_null());
        shown.map(|card| card["chart"]["form"].as_str().unwrap_or("card")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(forms("3"), "card chart state line guard state");
    assert_eq!(forms("4"), "card chart state line card state");
    assert_eq!(forms("2"), "card card");
}

#[test]
fn no_mistake_in_a_chart_upsets_it_and_a_huge_one_is_a_tree() {
    let client = Client::new(&[]);
    let lines =
        ["states", "state a", "state b sealed", "state", "to a", "to b after=1s", "to", "leave", "run main", "?"];
    for seed in 0..300_usize {
        let (mut text, mut depth, mut random) = (String::from("tree main\n states\n"), 1, seed);
        for _ in 0..12 {
            random = random.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
            depth = (depth + 1 - (random >> 8) % 3).max(2);
            text += &format!("{}{}\n", " ".repeat(depth), lines[(random >> 16) % lines.len()]);
        }
        let outline = client.outline(&text, &[&(seed % 14).to_string()], &["4", "5", "6"]);
        for card in outline["cards"].as_array().unwrap().iter().filter(|card| card["chart"]["form"] == "line") {
            let target = &outline["cards"][card["chart"]["to"].as_u64().unwrap() as usize];
            assert_eq!((&target["kind"], &target["name"]), (&json!("state"), &card["name"]), "{text}");
        }
    }
    let states: String = (0..1000).map(|n| format!("    state s{n}\n      to s{}\n", n * 7 % 1000)).collect();
    let outline = client.outline(&format!("tree main\n  states\n{states}"), &[], &[]);
    assert!(outline["cards"].as_array().unwrap().iter().all(|card| card["chart"].is_null() && card["box"].is_array()));
}
