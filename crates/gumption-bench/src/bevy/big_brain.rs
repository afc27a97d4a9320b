//! Builds and starts the program in `big-brain/`, which needs an older Bevy and so is a workspace of its own.

use std::{
    env,
    error::Error,
    process::{Command, Stdio},
    sync::Once,
};

use crate::measure::Figures;

/// One round, which the program times by itself.
pub(super) fn round() -> Figures {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| eprintln!("Starting big-brain. Its first build takes minutes."));
    run().unwrap_or_else(|error| panic!("big-brain did not run: {error}"))
}

fn run() -> Result<Figures, Box<dyn Error>> {
    // This program is in `target/release`.
    let target = env::current_exe()?.ancestors().nth(2).ok_or("there is no target folder")?.join("big-brain");
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--release", "--locked", "--target-dir"])
        .arg(target)
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/big-brain"))
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(format!("cargo ended with {}", output.status).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
