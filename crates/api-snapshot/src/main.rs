//! `cargo run -p api-snapshot` fails if a library's public API is not its snapshot. With `-- --write` it updates them.
//!
//! Lines may be added to a snapshot. To change or remove one breaks programs that were written against a release.

use std::{
    collections::BTreeSet,
    env,
    error::Error,
    fs,
    path::Path,
    process::{Command, ExitCode},
};

/// Each library, with the crates whose public items it re-exports.
const LIBRARIES: [(&str, &[&str]); 3] = [("gumption", &INNER), ("bevy_gumption", &[]), ("gumption_scenario", &[])];

const INNER: [&str; 2] = ["gumption_nodes", "gumption_script"];

/// Auto traits that say little. The first is unstable too.
const NOISE: [&str; 3] = ["::Freeze ", "Unpin ", "UnwindSafe "];

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = package.join("../..");
    // For the whole workspace, so that its dependencies are checked with the features that they have anyway.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(&root).args(["doc", "--quiet", "--workspace", "--all-features", "--no-deps", "--lib"]);
    cargo.env("RUSTDOC", package.join("rustdoc")).env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json");
    if !cargo.status()?.success() {
        return Err("rustdoc failed".into());
    }

    let docs = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), Into::into).join("doc");
    let mut is_same = true;
    for (library, inner) in LIBRARIES {
        let listings = [library].into_iter().chain(inner.iter().copied());
        let now =
            listings.map(|name| listing(&docs.join(name).with_extension("json"))).collect::<Result<String, _>>()?;
        let path = root.join("api").join(library).with_extension("txt");
        if env::args().any(|word| word == "--write") {
            fs::write(&path, &now)?;
        }
        let snapshot = fs::read_to_string(&path)?;
        let [old, new] = [&snapshot, &now].map(|text| text.lines().collect::<BTreeSet<_>>());
        old.difference(&new).for_each(|line| println!("removed: {line}"));
        new.difference(&old).for_each(|line| println!("added: {line}"));
        is_same &= old == new;
    }
    if !is_same {
        eprintln!("error: the public API has changed. If that is meant: cargo run -p api-snapshot -- --write");
    }
    Ok(if is_same { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn listing(json: &Path) -> Result<String, Box<dyn Error>> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let is_noise = |line: &String| {
        line == "pub mod gumption::\n" || (line.starts_with("impl") && NOISE.iter().any(|name| line.contains(name)))
    };
    Ok(api.items().map(|item| as_reexported(format!("{item}\n"))).filter(|line| !is_noise(line)).collect())
}

/// Turns `gumption_script::value::data::Value` into `gumption::Value`.
fn as_reexported(mut line: String) -> String {
    while let Some(start) = INNER.iter().find_map(|name| line.find(name)) {
        let length = line[start..].find(char::is_uppercase).unwrap_or(line.len() - 1 - start);
        line.replace_range(start..start + length, "gumption::");
    }
    line
}
