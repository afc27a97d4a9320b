//! The header is generated from `src/api`. `GUMPTION_BLESS=1` writes it anew.

use std::{env, fs, path::Path};

use cbindgen::{Builder, Config, DocumentationStyle, Language, Style};

use crate::compiler::package;

/// A file's `//!` comment, as lines of a C comment.
fn introduction(source: &str) -> String {
    source.lines().filter_map(|line| line.strip_prefix("//!")).map(|line| format!("//{line}\n")).collect()
}

/// A type keeps its tag, so that C++ can declare it ahead, but is always used by its plain name.
fn without_tags(line: &str) -> String {
    let tags = ["struct", "enum", "union"].iter().filter(|_| !line.ends_with('{'));
    tags.fold(line.into(), |line, tag| line.replace(&format!("{tag} Gumption"), "Gumption"))
}

/// cbindgen puts all types before all functions, so it is given one section at a time.
fn section(path: &Path) -> String {
    let source = fs::read_to_string(path).unwrap();
    let mut config = Config::default();
    (config.language, config.style, config.documentation_style) = (Language::C, Style::Both, DocumentationStyle::Cxx);
    (config.no_includes, config.usize_is_size_t, config.line_length, config.tab_width) = (true, true, 120, 4);
    let types = source.lines().filter_map(|line| line.strip_prefix("pub struct ")?.split(' ').next());
    let functions = source.lines().filter_map(|line| line.strip_prefix("pub type ")?.split(' ').next());
    config.export.include = types.chain(functions).map(Into::into).collect();

    let mut declarations = Vec::new();
    Builder::new().with_config(config).with_src(path).generate().unwrap().write(&mut declarations);
    let declarations: Vec<_> = str::from_utf8(&declarations).unwrap().trim().lines().map(without_tags).collect();
    let rule = format!("// {}\n", "-".repeat(117));
    format!("{rule}{}{rule}\n{}\n\n", introduction(&source), declarations.join("\n"))
}

fn header() -> String {
    let api = package().join("src/api");
    let index = fs::read_to_string(api.join("mod.rs")).unwrap();
    let modules = index.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    let sections: String = modules.map(|module| section(&api.join(module).with_extension("rs"))).collect();
    format!(
        "{}//\n// This file is generated from crates/gumption-c/src/api. Licence: MIT or Apache-2.0.\n\n\
         #ifndef GUMPTION_H\n#define GUMPTION_H\n\n\
         #include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n\
         {sections}#ifdef __cplusplus\n}}\n#endif\n\n#endif\n",
        introduction(&index)
    )
}

#[test]
fn the_header_is_not_stale() {
    let (path, header) = (package().join("include/gumption.h"), header());
    if env::var_os("GUMPTION_BLESS").is_some() {
        fs::write(&path, &header).unwrap();
    }
    let kept = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let difference = kept.lines().zip(header.lines()).find(|(kept, generated)| kept != generated);
    assert!(kept == header, "run `GUMPTION_BLESS=1 cargo test -p gumption-c header`; first difference: {difference:?}");
}
