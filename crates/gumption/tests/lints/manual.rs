//! The manual lists the lints that there are, and the project's own trees have none.

use std::{
    fs,
    path::{Path, PathBuf},
};

use gumption::{
    Diagnostic, Severity, Tree,
    lint::{Lint, Linter},
};

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn page() -> String {
    fs::read_to_string(workspace().join("docs/lints.md")).unwrap()
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(workspace().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

/// The trees in a text that stand between these marks.
fn trees_in(text: &str, opening: &str, closing: &str) -> Vec<Tree> {
    let parts = text.split(opening).skip(1).filter_map(|rest| Some(rest.split_once(closing)?.0));
    let files = parts.filter(|part| part.lines().any(|line| line.starts_with("tree ")));
    files.map(|file| Tree::parse(&file.replace("\\\"", "\"")).unwrap()).collect()
}

#[test]
fn the_manuals_table_is_the_list_of_lints() {
    let page = page();
    let table = page.split("\n\n").find(|part| part.starts_with("| Lint |")).unwrap();
    let row = |lint: &Lint| format!("| `{lint}` | {} | {} |", lint.severity(), lint.summary());
    assert_eq!(table.lines().skip(2).collect::<Vec<_>>(), Lint::ALL.iter().map(row).collect::<Vec<_>>());
}

#[test]
fn the_manuals_examples_have_the_lints_that_their_comments_name() {
    let trees = trees_in(&page(), "```bt\n", "```");
    assert!(trees.len() >= 5);
    let marked: Vec<Lint> = page().lines().filter_map(|line| line.split_once("  # ")?.1.parse().ok()).collect();
    let reviews: Vec<_> = trees.iter().map(|tree| Linter::new().review(tree)).collect();
    let found: Vec<_> = reviews.iter().flat_map(|review| review.diagnostics()).collect();
    assert_eq!(found.iter().map(|found| found.lint().unwrap()).collect::<Vec<_>>(), marked);
    found.iter().for_each(|found| assert!(found.to_string().contains(&format!("# {}", found.lint().unwrap()))));
}

#[test]
fn our_tree_files_have_not_even_a_hint() {
    let folders = ["examples", "crates/gumption/examples", "crates/gumption-demos/trees"];
    let paths = folders.map(|folder| files(folder, "bt")).concat();
    assert!(paths.len() >= 7);
    for path in paths {
        let review = Linter::new().review(&Tree::read_file(path));
        assert_eq!(review.diagnostics().iter().map(|found| format!("{found}\n")).collect::<String>(), "");
    }
}

#[test]
fn the_trees_in_our_programs_have_no_warning() {
    let (mut count, mut faults) = (0, String::new());
    for path in &files("crates/gumption/examples", "rs") {
        for tree in trees_in(&fs::read_to_string(path).unwrap(), "= \"", "\";") {
            count += 1;
            let is_fault = |found: &&Diagnostic| found.severity() > Severity::Hint && found.lint().is_some();
            let review = Linter::new().allow(Lint::UnknownTask).review(&tree);
            assert!(review.steps().is_some(), "{path:?}: {review:?}");
            faults.extend(review.diagnostics().iter().filter(is_fault).map(|found| format!("{path:?}\n{found}\n")));
        }
    }
    assert!(faults.is_empty() && count >= 7, "in {count} trees:\n{faults}");
}
