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

const LIBRARIES: [&str; 2] = ["gumption", "bevy_gumption"];

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (root, writes) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), env::args().any(|word| word == "--write"));
    let mut is_same = true;
    for library in LIBRARIES {
        let (now, path) = (listing(&root, library)?, root.join("api").join(library).with_extension("txt"));
        if writes {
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

fn listing(root: &Path, library: &str) -> Result<String, Box<dyn Error>> {
    let target = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), Into::into);
    // Only rustdoc's JSON is unstable, and it is switched on for this one crate so that nothing else is built again.
    let mut rustdoc = Command::new(env!("CARGO"));
    rustdoc.current_dir(root).env("RUSTC_BOOTSTRAP", library).args(["rustdoc", "--quiet", "--lib", "--all-features"]);
    if !rustdoc.args(["-p", library, "--", "-Zunstable-options", "--output-format=json"]).status()?.success() {
        return Err(format!("rustdoc failed on {library}").into());
    }
    let builder = public_api::Builder::from_rustdoc_json(target.join("doc").join(library).with_extension("json"));
    let api = builder.omit_blanket_impls(true).build()?;
    // The rest of the auto traits say little, and one of them is unstable.
    let is_noise = |line: &String| {
        ["::Freeze ", "Unpin ", "UnwindSafe "].iter().any(|name| line.starts_with("impl") && line.contains(name))
    };
    Ok(api.items().map(|item| format!("{item}\n")).filter(|line| !is_noise(line)).collect())
}
