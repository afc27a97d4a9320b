//! A node that cannot be converted is still in the `.bt` text, and its error there tells the cause.

use gumption::Tree;

use crate::support::brief;

/// The converted text, and the errors in that.
fn converted(file: &str) -> (String, String) {
    let tree = Tree::read("file", file.as_bytes());
    assert!(tree.check(None).is_err(), "{file}");
    let text = tree.to_string();
    let errors = Tree::read("file.bt", text.as_bytes()).check(None).expect_err(&text);
    (text, brief(errors.diagnostics()).join("\n"))
}

#[track_caller]
fn check(file: &str, line: &str, cause: &str) {
    let (found, errors) = converted(file);
    assert!(found.lines().any(|own| own.trim().starts_with(line)), "{found}");
    assert!(errors.contains(cause) && errors.lines().count() == 1, "{found}\n{errors}");
}

#[test]
fn behavior3_nodes_keep_their_bad_values() {
    let file = |name: &str, properties: &str, child: &str| {
        let node = format!(r#"{{"name": "{name}", "properties": {{{properties}}}{child}}}"#);
        format!(r#"{{"root": "1", "nodes": {{"1": {node}, "2": {{"name": "Go"}}}}}}"#)
    };
    let child = r#", "child": "2""#;
    check(&file("Wait", r#""milliseconds": "soon""#, ""), r#"wait duration="soon""#, "soon");
    check(&file("MaxTime", r#""maxTime": "1,5""#, child), r#"timeout duration="1,5""#, "1,5");
    check(&file("Limiter", r#""maxLoop": "few""#, child), r#"limit count="few""#, "few");
    check(&file("RepeatUntilFailure", r#""maxLoop": "x""#, child), r#"repeat count="x" until=failure"#, "`count`");
    check(&file("Limiter", r#""maxLoop": 0"#, child), "Limiter maxLoop=0", "needs a `maxLoop` other than 0");
    check(&file("Inverter", "", ""), "Inverter", "has no child");
    check(&file("Error", "", ""), "Error", "a fourth status");
    check(r#"{"root": "7", "nodes": {}}"#, "unreadable", "7");
}

#[test]
fn nested_nodes_keep_their_arguments() {
    let file = r#"{"name": "t", "root": {"name": "Repeat", "args": {"count": "x"}, "children": [{"name": "Go"}]}}"#;
    let text = Tree::read("file", file.as_bytes()).to_string();
    assert!(text.contains(r#"`Repeat` count="x" compat.error="`count` must be a number"#), "{text}");
}

#[cfg(feature = "xml")]
#[test]
fn xml_nodes_keep_their_ports() {
    let file = |body: &str| format!(r#"<root BTCPP_format="4"><BehaviorTree ID="T">{body}</BehaviorTree></root>"#);
    check(&file(r#"<Repeat num_cycles="lots"><Go/></Repeat>"#), r#"repeat count="lots""#, "lots");
    check(&file(r#"<Timeout msec="-5"><Go/></Timeout>"#), r#"timeout duration="-5""#, "-5");
    check(&file(r#"<Sleep msec="nap"/>"#), r#"wait duration="nap""#, "nap");
    check(&file(r#"<Delay delay_msec="x"><Go/></Delay>"#), r#"Delay delay_msec="x""#, "`delay_msec` must be");
    check(&file(r#"<Script code="a :=&#10;"/>"#), r#"Script code="a :="#, "`:=` has nothing after it");
    check(&file(r#"<Go _skipIf="a :="/>"#), r#"Go _skipIf="a :=""#, "cannot read the script in `_skipIf`");
    check(&file(r#"<Repeat><Go/></Repeat>"#), "`Repeat`", "needs a value for `num_cycles`");
    check(&file("<Go/><Go/>"), "BehaviorTree", "a tree has one root");
}
