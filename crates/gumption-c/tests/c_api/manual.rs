//! The code in `docs/c.md`: the guard, and after it functions that show one thing each.

use std::{fs, path::Path};

use crate::compiler::{Language, Program, output_of, package};

/// The page's code in one language, block by block.
pub(crate) fn blocks(language: &str) -> Vec<String> {
    let page = fs::read_to_string(package().join("../../docs/c.md")).unwrap();
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(Into::into).collect()
}

/// Puts the guard's program and its tree in a folder.
pub(crate) fn write_guard(folder: &Path) {
    fs::write(folder.join("guard.c"), blocks("c").join("\n")).unwrap();
    fs::copy(package().join("../../examples/guard.bt"), folder.join("guard.bt")).unwrap();
}

/// What the page says that the guard prints.
pub(crate) fn guards_output() -> String {
    blocks("text").remove(0)
}

fn guard(language: Language) -> Program {
    let sources = tempfile::tempdir().unwrap();
    write_guard(sources.path());
    let program = Program::compile(&sources.path().join("guard.c"), language);
    write_guard(program.folder.path());
    program
}

#[test]
fn the_guard_chases_and_gives_up() {
    for language in Language::all() {
        assert_eq!(output_of(&mut guard(language).command()), guards_output());
    }
}

#[test]
#[ignore = "needs valgrind"]
fn the_guard_is_clean_under_valgrind() {
    let program = guard(Language::C99);
    assert_eq!(output_of(&mut program.under_valgrind()), guards_output());
}
