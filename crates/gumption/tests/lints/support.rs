use gumption::{
    Diagnostic, Tree,
    lint::{Linter, Review},
};

/// A file from lines that are parted by `|` and indented by `.`. It opens with `tree main` unless it has its own.
pub(crate) fn tree(lines: &str) -> Tree {
    let mut text = String::from(if lines.starts_with("tree ") { "" } else { "tree main\n" });
    for line in lines.split('|').map(str::trim) {
        let bare = line.trim_start_matches('.');
        let depth = line.len() - bare.len() + usize::from(!line.starts_with("tree "));
        text += &format!("{}{bare}\n", "  ".repeat(depth));
    }
    Tree::parse(&text).unwrap()
}

/// Each diagnostic's lint and line, such as `unreachable:4`.
pub(crate) fn brief(review: &Review) -> String {
    let brief = |found: &Diagnostic| {
        assert!(found.lint().is_some() && found.help().is_some() && found.node().is_some(), "{found}");
        format!("{}:{}", found.lint().unwrap(), found.position().map_or(0, |position| position.line()))
    };
    review.diagnostics().iter().map(brief).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub(crate) fn finds(expected: &str, lines: &str) {
    let review = Linter::new().review(&tree(lines));
    assert_eq!(brief(&review), expected, "\n{}", tree(lines));
}

#[track_caller]
pub(crate) fn is_clean(lines: &str) {
    finds("", lines);
}

/// The first diagnostic, as it prints.
pub(crate) fn told(lines: &str) -> String {
    Linter::new().review(&tree(lines)).diagnostics()[0].to_string()
}
