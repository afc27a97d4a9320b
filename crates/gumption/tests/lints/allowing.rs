//! The ways to say that a lint is meant.

use gumption::{
    Format, Tree,
    lint::{Lint, Linter},
};

use crate::support::{brief, finds, is_clean, told, tree};

#[test]
fn an_allowance_covers_all_that_runs_under_it() {
    is_clean("selector | .success | .eat meta.allow=unreachable");
    is_clean("selector meta.allow=unreachable | .success | .eat");
    is_clean("tree main meta.allow=unreachable | selector | .success | .eat");
    is_clean("timeout 1s meta.allow=wait-too-long | .run nap | tree nap | wait 2s");
    is_clean("selector meta.allow=\"unreachable, unguarded-action\" | .eat | .running | .sleep");
}

#[test]
fn and_nothing_else() {
    finds("unreachable:4", "selector | .success meta.allow=unreachable | .eat");
    finds("unreachable:4", "selector meta.allow=never-wins | .success | .eat");
    finds(
        "wait-too-long:7",
        "timeout 1s | .race | ..run nap meta.allow=wait-too-long | ..run nap | tree nap | wait 2s",
    );
}

#[test]
fn a_linter_can_allow_a_lint_everywhere() {
    let tree = tree("selector | .eat | .running | .sleep");
    assert_eq!(brief(&Linter::new().allow(Lint::Unreachable).review(&tree)), "unguarded-action:3");
}

#[test]
fn a_name_that_is_no_lints_is_told() {
    finds("unknown-lint:1", "tree main meta.allow=everything | eat");
    finds("unknown-lint:2", "eat meta.allow=true");
    assert!(told("eat meta.allow=unreachible").contains("did you mean `unreachable`?"));
    assert!("never_wins".parse::<Lint>().unwrap_err().to_string().contains("did you mean `never-wins`?"));
    is_clean("eat meta.allow=unreachable meta.colour=red");
}

#[test]
fn allowances_survive_every_format() {
    let allow = "meta.allow=unreachable";
    for [on_tree, on_builtin, on_task] in [[allow, "", ""], ["", allow, ""], ["", "", allow], [""; 3]] {
        let tree = tree(&format!("tree main {on_tree} | selector memory {on_builtin} | .success | .eat {on_task}"));
        let expected = usize::from([on_tree, on_builtin, on_task] == [""; 3]);
        for format in [Format::Bt, Format::Postfix, Format::Bytecode, Format::Behavior3] {
            let copy = Tree::read("copy", &tree.to_bytes(format).unwrap());
            assert_eq!(Linter::new().review(&copy).diagnostics().len(), expected, "{format:?}\n{copy}");
        }
    }
}

#[cfg(feature = "xml")]
#[test]
fn xml_allows_with_an_attribute() {
    let found = |on_tree: &str, on_node: &str| {
        let nodes = format!("<Fallback><AlwaysSuccess/><Eat _onSuccess='a:=1' {on_node}/></Fallback>");
        let xml = format!("<root BTCPP_format='4'><BehaviorTree ID='main' {on_tree}>{nodes}</BehaviorTree></root>");
        brief(&Linter::new().review(&Tree::parse(&xml).unwrap()))
    };
    let allow = "_allow='unreachable'";
    assert_eq!([found("", ""), found(allow, ""), found("", allow)], ["unreachable:1", "", ""]);
}
