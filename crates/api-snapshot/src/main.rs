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

/// `gumption` re-exports all that the second shows.
const LIBRARIES: [&str; 3] = ["gumption", "gumption_script", "bevy_gumption"];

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
    for library in LIBRARIES {
        let now = listing(&docs.join(library).with_extension("json"))?;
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
    let is_noise = |line: &String| line.starts_with("impl") && NOISE.iter().any(|name| line.contains(name));
    Ok(api.items().map(|item| format!("{item}\n")).filter(|line| !is_noise(line)).collect())
}
