//! Builds and starts the programs in `big-brain/` and `planners/`, which need older Bevys and so are workspaces of their own.

use std::{
    env,
    error::Error,
    path::Path,
    process::{Command, Stdio},
    sync::Once,
};

use crate::measure::Figures;

/// One round, which the program in that folder times by itself.
pub(crate) fn round(folder: &str, arguments: &[&str]) -> Figures {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| eprintln!("Starting the peers' programs. The first build of each takes minutes."));
    run(folder, arguments).unwrap_or_else(|error| panic!("the program in `{folder}` did not run: {error}"))
}

fn run(folder: &str, arguments: &[&str]) -> Result<Figures, Box<dyn Error>> {
    // This program is in `target/release`.
    let target = env::current_exe()?.ancestors().nth(2).ok_or("there is no target folder")?.join(folder);
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--release", "--locked", "--target-dir"])
        .arg(target)
        .arg("--")
        .args(arguments)
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(format!("cargo ended with {}", output.status).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
