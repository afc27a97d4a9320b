//! Every code block is checked, by its language.

use std::fs;

use gumption::{Builtin, Manifest, Severity, Tree, lint::Linter};
use serde_json::Value;

use super::page::{Block, Page};
use crate::harness::{Folder, workspace};

type Checked = Result<(), String>;

#[test]
fn every_example_is_right() {
    let (mut count, mut faults) = (0, String::new());
    for page in Page::all() {
        for block in &page.blocks {
            count += 1;
            faults.extend(check(&page, block).err().map(|fault| page.fault(block.line, &fault)));
        }
    }
    assert!(faults.is_empty() && count > 0, "in {count} blocks:\n{faults}");
}

fn check(page: &Page, block: &Block) -> Checked {
    match block.language() {
        // Its trees are faulty on purpose, and the tests of the lints hold each to its comments.
        "bt" if page.path.ends_with("lints.md") => Ok(()),
        _ if is_bt(block) => check_tree("tree.bt", &whole(&block.code)),
        "postfix" => check_tree("tree.btp", &block.code),
        "xml" => check_tree("tree.xml", &block.code),
        "json" => check_json(page, block),
        // Its blocks are steps of one program, which `tests/tutorial` builds and runs.
        "rust" if page.path.ends_with("tutorial.md") => Ok(()),
        "rust" => check_is_doctest(page, block).and_then(|()| check_strings(&block.code)),
        // The tests of the C API build these.
        "c" | "cmake" if page.path.ends_with("c.md") => Ok(()),
        // Their bindings' own tests run each page's guard.
        "csharp" if page.path.ends_with("dotnet.md") => Ok(()),
        "gdscript" if page.path.ends_with("godot.md") => Ok(()),
        "js" | "ts" | "html" if page.path.ends_with("javascript.md") => Ok(()),
        "text" if block.code.trim_start().starts_with("tick ") || block.code.trim().is_empty() => {
            check_trace(page, block)
        }
        "lua" | "sh" | "text" | "toml" => Ok(()),
        other => Err(format!("nothing checks a block in `{other}`; mark a tree as `bt` and output as `text`")),
    }
}

/// A tree is found even where it is marked as plain text.
fn is_bt(block: &Block) -> bool {
    let first = block.code.split_whitespace().next().unwrap_or_default();
    let has_root = Builtin::all().iter().any(|node| node.keyword() == first) && block.code.contains("\n  ");
    block.language() == "bt" || (block.language() == "text" && (has_root || names(&block.code).next().is_some()))
}

fn names(bt: &str) -> impl Iterator<Item = &str> {
    bt.lines().filter_map(|line| line.strip_prefix("tree ")?.split_whitespace().next())
}

/// A block may leave out its `tree` line.
fn whole(bt: &str) -> String {
    match names(bt).next() {
        Some(_) => bt.into(),
        None => bt.lines().fold("tree main\n".into(), |tree, line| format!("{tree}  {line}\n")),
    }
}

fn check_tree(name: &str, text: &str) -> Checked {
    let review = Linter::new().review(&Tree::read(name, text.as_bytes()));
    let faults = review.diagnostics().iter().filter(|found| found.severity() > Severity::Hint);
    let faults: String = faults.map(|found| format!("\n{found}")).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

/// A trace is that of the last tree above it. Its comment has the scenario's fields: `<!-- 2 ticks: "seconds": 1 -->`.
fn check_trace(page: &Page, trace: &Block) -> Checked {
    let comment = trace.comment.as_deref().and_then(|comment| comment.split_once(" ticks: "));
    let (ticks, fields) = comment.ok_or("a trace needs `<!-- N ticks: FIELDS OF A SCENARIO -->` on the line above")?;
    let tree =
        page.blocks.iter().rfind(|block| block.line < trace.line && is_bt(block)).ok_or("no tree is above it")?;
    let ran = Folder::with_scenario(&tree.code, fields).run(&format!("run --scenario s.json --ticks {ticks}"));
    // The program's first line is the tree's name.
    let is_same = ran.stdout.lines().skip(1).eq(trace.code.lines());
    if is_same { Ok(()) } else { Err(format!("the program prints:\n{}{}", ran.stdout, ran.stderr)) }
}

/// The trees that Rust code spells out, on lines of their own.
fn check_strings(rust: &str) -> Checked {
    let mut trees = rust.split('"').filter(|string| string.starts_with("\ntree "));
    trees.try_for_each(|tree| check_tree("tree.bt", tree))
}

fn check_json(page: &Page, block: &Block) -> Checked {
    let json: Value = serde_json::from_str(&block.code).map_err(|error| error.to_string())?;
    if json.get("gumption_tasks").is_some() {
        Manifest::from_json(&block.code).map(drop).map_err(|error| error.to_string())
    } else if let Some(tree) = json.get("tree") {
        let mut folder = Folder::new().with("scenario.json", &block.code);
        if let Some(file) = tree.as_str() {
            folder = folder.with(file, scenarios_tree(page, block, file)?);
        }
        let ran = folder.run("test scenario.json");
        if ran.code == Some(0) { Ok(()) } else { Err(ran.stdout + &ran.stderr) }
    } else {
        check_tree("tree.json", &block.code)
    }
}

/// The last tree above the scenario that is named like its file, or else that file in `examples`.
fn scenarios_tree(page: &Page, scenario: &Block, file: &str) -> Result<String, String> {
    let name = file.rsplit('/').next().unwrap().trim_end_matches(".bt");
    let mut above = page.blocks.iter().filter(|block| block.line < scenario.line && is_bt(block));
    match above.rfind(|block| names(&block.code).any(|own| own == name)) {
        Some(block) => Ok(block.code.clone()),
        None => fs::read_to_string(workspace().join("examples").join(file))
            .map_err(|_| format!("`{file}` is neither shown above nor in `examples`")),
    }
}

/// Only rustdoc can run a block, and only if a crate includes its page.
fn check_is_doctest(page: &Page, block: &Block) -> Checked {
    if block.tag.contains("ignore") {
        return Err("an ignored block is not compiled; `no_run` is for one that cannot run".into());
    }
    let line = format!("#[doc = include_str!(\"../../../{}\")]", page.path.display()).replace('\\', "/");
    let crates = fs::read_dir(workspace().join("crates")).unwrap();
    let mut roots = crates.filter_map(|entry| fs::read_to_string(entry.unwrap().path().join("src/lib.rs")).ok());
    if roots.any(|root| root.contains(&line)) { Ok(()) } else { Err(format!("add {line} to a crate's `lib.rs`")) }
}
