//! Imports point one way: among the modules of the core and of `gumption-script`, and among the files of each folder.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// A path from the crate's root, which is the empty one.
type Module = Vec<String>;

#[test]
fn the_core_has_no_circles_and_imports_nothing_through_its_root() {
    for source in ["src", "../gumption-script/src"] {
        let mut code = BTreeMap::new();
        read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join(source), &[], &mut code);
        assert!(code.len() > 20);
        assert_eq!(faults(&code), [""; 0], "in {source}");
    }
}

#[test]
fn each_kind_of_fault_is_found() {
    let faults_of = |files: &[(&str, &str)]| {
        faults(&files.iter().map(|&(name, text)| (name.split('/').map(Into::into).collect(), text.into())).collect())
    };
    let a = ("a", "use crate::{b::{inner::X, Y}, c};");
    assert_eq!(faults_of(&[a, ("b", "// crate::a"), ("b/inner", "use super::Y;"), ("c", "")]), [""; 0]);
    assert_eq!(faults_of(&[a, ("b", ""), ("c", "fn f(_: crate::a::Z) {}")]), ["a imports c", "c imports a"]);
    assert_eq!(faults_of(&[("a", "pub use b::X;"), ("a/b", "use super::Y;")]), ["a imports a/b", "a/b imports a"]);
    assert_eq!(faults_of(&[("a", "use crate::Status;")]), ["a imports through lib.rs"]);
}

fn read_modules(folder: &Path, parent: &[String], code: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let module = if name == "mod" { parent.to_vec() } else { [parent, &[name]].concat() };
        if path.is_dir() {
            read_modules(&path, &module, code);
        } else if module != ["lib"] && path.extension().is_some_and(|ending| ending == "rs") {
            code.insert(module, fs::read_to_string(path).unwrap());
        }
    }
}

/// Each import that is a part of a circle, or that goes through the root.
fn faults(code: &BTreeMap<Module, String>) -> Vec<String> {
    let (mut imports, mut faults) = (BTreeSet::new(), Vec::new());
    for (module, text) in code {
        for mut target in paths(module, text) {
            while !code.contains_key(&target) && target.pop().is_some() {}
            if target.is_empty() {
                faults.push(format!("{} imports through lib.rs", module.join("/")));
            }
            // From outside a folder, its files count as one.
            let depth = module.iter().zip(&target).take_while(|(a, b)| a == b).count() + 1;
            let [from, to] = [module, &target].map(|path| path[..depth.min(path.len())].join("/"));
            imports.extend((from != to).then_some((from, to)));
        }
    }
    for (from, to) in &imports {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![to]);
        while let Some(module) = pending.pop() {
            pending.extend(imports.iter().filter(|(a, b)| a == module && reached.insert(b)).map(|(_, b)| b));
        }
        faults.extend(reached.contains(from).then(|| format!("{from} imports {to}")));
    }
    faults
}

/// Every path in a module's code, as if those from other crates were its children.
fn paths(module: &Module, text: &str) -> Vec<Module> {
    let (mut code, mut is_inline_module) = (String::new(), false);
    for line in text.lines().map(|line| line.split("//").next().unwrap()) {
        is_inline_module = line != "}" && (is_inline_module || (line.starts_with("mod ") && line.ends_with('{')));
        let line = line.replace("(in crate::", "(in ") + " ";
        code += &if is_inline_module { line.replace("super::", "self::") } else { line };
    }
    let code = code.replace("::{", " OPEN ").replace("::", " JOIN ").replace('}', " CLOSE ");
    let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).peekable();
    let (mut paths, mut groups, mut path) = (Vec::new(), Vec::<Module>::new(), None::<Module>);
    while let Some(word) = words.next() {
        let is_alone = path.is_none() && groups.is_empty();
        let mut whole = path.take().or(groups.last().cloned()).unwrap_or_else(|| module.clone());
        match word {
            "CLOSE" => {
                groups.pop();
                continue;
            }
            "crate" => whole.clear(),
            "super" => _ = whole.pop(),
            "self" => {}
            name => whole.push(name.into()),
        }
        match words.next_if(|&next| next == "OPEN" || next == "JOIN") {
            Some("OPEN") => groups.push(whole),
            Some(_) => path = Some(whole),
            None => paths.extend((!is_alone).then_some(whole)),
        }
    }
    paths
}
