//! Runs the program in a folder of files that a test writes.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command},
    thread,
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const GUARD: &str = include_str!("../../../../examples/guard.bt");

pub(crate) fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder with the tree `t.bt`.
    pub(crate) fn with_tree(tree: &str) -> Self {
        Self::new().with("t.bt", tree)
    }

    /// A folder with the tree `t.bt`, and the scenario `s.json`, which has these fields besides `tree`.
    pub(crate) fn with_scenario(tree: &str, fields: &str) -> Self {
        Self::with_tree(tree).with("s.json", format!("{{\"tree\": \"t.bt\",\n{fields}}}"))
    }

    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        command_in(self.path(), arguments)
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        Ran::from(&mut self.command(arguments))
    }
}

pub(crate) fn command_in(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gumption"));
    command.current_dir(folder).args(arguments.split_whitespace()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// A program that runs until it is dropped.
pub(crate) struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[track_caller]
pub(crate) fn eventually<V>(mut find: impl FnMut() -> Option<V>) -> V {
    (0..3000).inspect(|_| thread::sleep(Duration::from_millis(20))).find_map(|_| find()).expect("it never came about")
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that it is on either stream.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(said.contains(text), "{text:?} is not in:\n{said}");
        self
    }

    /// The JSON lines of a run that succeeded.
    #[track_caller]
    pub(crate) fn lines(self) -> Vec<Value> {
        self.exits(0).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One field of every line, as a JSON list.
    #[track_caller]
    pub(crate) fn column(self, field: &str) -> Value {
        self.lines().iter().map(|line| line[field].clone()).collect()
    }
}

/// A Behavior3 tree whose root has leaves of these names. It declares that `Declared` is a condition.
pub(crate) fn behavior3(root: &str, leaves: &[&str]) -> String {
    let mut nodes = serde_json::json!({ "root": { "name": root, "children": leaves } });
    for &leaf in leaves {
        nodes[leaf] = serde_json::json!({ "name": leaf, "properties": { "speed": 3 } });
    }
    let declared = serde_json::json!([{ "name": "Declared", "category": "condition" }]);
    serde_json::json!({ "root": "root", "nodes": nodes, "custom_nodes": declared }).to_string()
}
