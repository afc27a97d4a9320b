//! Files that are not read, and what is said of them.

use gumption::{Manifest, Tree};

use crate::support::brief;

fn error(text: &str) -> String {
    brief(Tree::parse(text).unwrap_err().diagnostics()).concat()
}

#[test]
fn a_trailing_comma_is_pointed_at() {
    for (text, place) in
        [("{\"root\": 1,\n}", "1:11"), ("{\"trees\": [{}, ]}", "1:14"), ("{\"é\": {\"a\": 1,}}", "1:14")]
    {
        let expected = format!("{place} this is not valid JSON: remove this trailing comma");
        assert_eq!(error(text), expected);
        assert_eq!(brief(Manifest::from_json(text).unwrap_err().diagnostics()), [expected]);
    }
    assert_eq!(error("{\"root\": 1, // top\n}"), "1:13 this is not valid JSON: JSON has no comments");
    assert_eq!(error("{\"root\": \",\"]"), "1:13 this is not valid JSON: expected `,` or `}`");
}

#[test]
fn another_engines_file_is_named() {
    for (text, name) in [
        ("[gd_resource type=\"BehaviorTree\"]\n", "a Godot resource"),
        ("; Saved by hand\n\n[gd_scene format=3]\n", "a Godot scene"),
        ("root {\n  action [Bark]\n}", "mistreevous"),
        ("/* The\n dog */ root [Dog]{ selector {\nwait [5] } }", "mistreevous"),
        ("root entry(Wake)\n{\n  action [Bark]\n}", "mistreevous"),
        (r#"{"type": "root", "child": {"type": "action", "call": "Bark"}}"#, "mistreevous"),
        ("#\n# A dog\n#\nimport bark:\"pets.Bark\" walk:\"pets.Walk\"\nselector\n  bark\n  walk", "gdx-ai"),
        ("root # of it all\n  selector\n    pets.Bark times:2", "gdx-ai"),
        ("subtree name:\"rest\"\n  wait seconds:2\nroot\n  $rest", "gdx-ai"),
    ] {
        let error = error(text);
        assert!(error.contains(name) && error.contains("which gumption does not read"), "{error}");
    }
}

#[test]
fn a_task_may_have_the_name_that_such_a_file_starts_with() {
    let tree = Tree::parse("tree main\n  sequence\n    root\n    import").unwrap();
    assert_eq!(tree.tasks().count(), 2);
    assert!(error("root\ntree main\n  a").contains("this node is in no tree"));
}
