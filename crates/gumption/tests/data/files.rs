//! `use`

use std::{fs, path::Path};

use gumption::{Behavior, Error, Tree};

use crate::support::Run;

/// Writes the files to a folder of this name, and loads the first.
fn load(folder: &str, files: &[(&str, &str)]) -> Result<Tree, Error> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("use").join(folder);
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    Tree::load(folder.join(files[0].0))
}

/// The file's name, the line, the column and the message of each problem.
fn problems(error: &Error) -> Vec<String> {
    let brief = |problem: &gumption::Diagnostic| {
        let at = problem.position().unwrap();
        let file = Path::new(at.file()).file_name().unwrap().display();
        format!("{file}:{}:{} {}", at.line(), at.column(), problem.message())
    };
    error.diagnostics().iter().map(brief).collect()
}

#[test]
fn paths_are_relative_and_a_diamond_is_read_once() {
    let files = [
        ("a.bt", "use \"lib/b.bt\"\nuse \"lib\\\\c.bt\"\ntree a\n  sequence\n    run b\n    run c"),
        ("lib/b.bt", "use \"d.bt\"\ntree main\n  run d 1"),
        ("lib/c.bt", "use \"../lib/d.bt\"\ntree c\n  run d 2"),
        ("lib/d.bt", "tree d n\n  say! $n"),
    ];
    assert_eq!(Run::of(Behavior::new(&load("diamond", &files).unwrap())).tick(), "1, 2 -> Success");
}

#[test]
fn a_cycle_or_a_missing_file_is_one_error_at_its_line() {
    let a = ("a.bt", "use \"b.bt\"\ntree a\n  run b");
    let cycle = problems(&load("cycle", &[a, ("b.bt", "\nuse \"a.bt\"\ntree b\n  success")]).unwrap_err());
    assert!(matches!(&cycle[..], [only] if only.starts_with("b.bt:2:5 these files use each other")), "{cycle:?}");
    let missing = problems(&load("missing", &[a]).unwrap_err());
    assert!(matches!(&missing[..], [only] if only.starts_with("a.bt:1:5 cannot read")), "{missing:?}");
}

#[test]
fn errors_and_faults_point_into_the_used_file() {
    let a = |argument| format!("use \"b.bt\"\ntree a\n  run b {argument}");
    let b = ("b.bt", "tree b n\n  check $n > 1");
    let error = load("error", &[("a.bt", &a("north")), b]).unwrap().check(None).unwrap_err();
    assert_eq!(problems(&error), ["b.bt:2:12 `>` does not work on text and a whole number"]);

    let mut run = Run::of(Behavior::new(&load("fault", &[("a.bt", &a("$x")), b]).unwrap()));
    run.tick();
    assert!(run.fault().ends_with("b.bt:2:3: `$x` has no value"));
}

#[test]
fn files_can_come_from_a_function() {
    let tree = Tree::read_file_with("pack/main.bt", |path| match path.file_name().and_then(|name| name.to_str()) {
        Some("main.bt") => Ok(b"use \"leg.bt\"\nuse \"lost.bt\"\ntree main\n  run leg".into()),
        Some("leg.bt") => Ok(b"tree leg\n  walk".into()),
        _ => Err(std::io::Error::other("it is not in the pack")),
    });
    assert_eq!(tree.subtrees().map(|subtree| subtree.name()).collect::<Vec<_>>(), ["main", "leg"]);
    let found = problems(&tree.check(None).unwrap_err());
    assert!(matches!(&found[..], [only] if only.starts_with("main.bt:2:5") && only.ends_with("not in the pack")));
}

/// Loads the first of these files, each of which takes a while. Also gives the paths that were asked for.
fn load_async(files: &[(&str, &str)]) -> (Result<Tree, gumption::Error>, Vec<std::path::PathBuf>) {
    let mut asked = Vec::new();
    let loading = Tree::load_async(files[0].0, |path| {
        asked.push(path.clone());
        async move {
            tokio::task::yield_now().await;
            let file = files.iter().find(|(name, _)| path == std::path::Path::new(name));
            file.map(|&(_, text)| text.into()).ok_or(std::io::Error::other("it is not in the pack"))
        }
    });
    (tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(loading), asked)
}

#[test]
fn awaited_files_are_each_asked_for_once() {
    let files = [
        ("ai/main.bt", "use \"./legs/leg.bt\"\nuse \"../foot.bt\"\ntree main\n  run leg"),
        ("ai/legs/leg.bt", "use \"../../foot.bt\"\ntree leg\n  run foot"),
        ("foot.bt", "tree foot\n  walk"),
    ];
    let (tree, asked) = load_async(&files);
    assert_eq!(tree.unwrap().subtrees().map(|subtree| subtree.name()).collect::<Vec<_>>(), ["main", "leg", "foot"]);
    assert_eq!(asked, files.map(|(name, _)| std::path::Path::new(name)));

    let error = load_async(&files[..2]).0.unwrap_err().to_string();
    assert!(error.contains("leg.bt:1:5") && error.contains("cannot read foot.bt: it is not in the pack"), "{error}");
}

#[test]
fn a_cycle_through_dots_is_found_in_files_that_are_on_no_disk() {
    let text = "use \"../pack/main.bt\"\ntree main\n  walk";
    let errors = [
        load_async(&[("pack/main.bt", text)]).0.unwrap_err(),
        Tree::read_file_with("pack/main.bt", |_| Ok(text.into())).check(None).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| error.to_string().contains("use each other in a cycle")), "{errors:?}");
}
