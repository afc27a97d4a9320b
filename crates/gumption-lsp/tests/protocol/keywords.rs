//! The grammars in `editors/` list the catalog's keywords.

use std::{fs, path::Path};

use gumption::Builtin;

#[track_caller]
fn assert_lists(file: &str, before: &str, is_listed: impl Fn(&Builtin) -> bool, after: &str) {
    let keywords: Vec<_> = Builtin::all().iter().filter(|builtin| is_listed(builtin)).map(Builtin::keyword).collect();
    let list = format!("{before}{}{after}", keywords.join("|"));
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../editors").join(file)).unwrap();
    assert!(text.contains(&list), "editors/{file} should have\n{list}");
}

#[test]
fn reserved_keywords_are_in_any_letter_case_and_later_ones_are_not() {
    for file in ["vscode/gumption.tmLanguage.json", "helix/queries/highlights.scm"] {
        assert_lists(file, "(?i:", Builtin::is_reserved, ")");
        assert_lists(file, ")|", |builtin| !builtin.is_reserved(), ")");
    }
    assert_lists("neovim/syntax/gumption.vim", r"\v\c^\s*(", Builtin::is_reserved, ")");
    assert_lists("neovim/syntax/gumption.vim", r"\v^\s*(", |builtin| !builtin.is_reserved(), ")");
}

#[test]
fn enter_indents_after_a_node_that_needs_children() {
    let is_parent = |builtin: &Builtin| *builtin.children().start() > 0 || builtin.keyword() == "state";
    assert_lists("vscode/language-configuration.json", "(tree|", is_parent, ")");
}
