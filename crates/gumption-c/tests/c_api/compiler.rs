//! Compiles C programs against the libraries that cargo has built for these tests.

use std::{
    env,
    io::{self, Write},
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

const WARNINGS: [&str; 6] = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"];

pub(crate) fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub(crate) fn libraries() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().into()
}

/// Something that a fresh machine may lack, and CI may not.
pub(crate) fn skip(missing: &str) {
    assert!(!env::var("CI").is_ok_and(|ci| ci == "true"), "{missing} is missing");
    // The harness would hide `eprintln!` in a test that passes.
    _ = writeln!(io::stderr(), "skipped: {missing} is missing");
}

/// What a command printed. It must succeed.
pub(crate) fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [printed, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}: {}\n{printed}\n{errors}", output.status);
    printed.into()
}

#[derive(Clone, Copy)]
pub(crate) enum Language {
    C99,
    Cpp17,
}

impl Language {
    /// Those for which there is a compiler.
    pub(crate) fn all() -> Vec<Self> {
        if Self::Cpp17.compiler().arg("--version").output().is_ok() {
            return vec![Self::C99, Self::Cpp17];
        }
        skip("a C++ compiler");
        vec![Self::C99]
    }

    fn compiler(self) -> Command {
        let (variable, usual, flags) = match self {
            Self::C99 => ("CC", "cc", ["-std=c99", "-xc"]),
            Self::Cpp17 => ("CXX", "c++", ["-std=c++17", "-xc++"]),
        };
        let mut command = Command::new(env::var_os(variable).unwrap_or(usual.into()));
        command.args(flags).args(WARNINGS);
        command
    }
}

/// A compiled program, in the folder that it runs in.
pub(crate) struct Program {
    pub folder: TempDir,
}

impl Program {
    pub(crate) fn named(name: &str, language: Language) -> Self {
        Self::compile(&package().join("tests/programs").join(name).with_extension("c"), language)
    }

    pub(crate) fn compile(source: &Path, language: Language) -> Self {
        let (folder, mut compiler) = (tempfile::tempdir().unwrap(), language.compiler());
        compiler.arg(source).arg("-I").arg(package().join("include")).args(["-g", "-pthread", "-o", "program"]);
        compiler.arg("-L").arg(libraries()).arg("-lgumption_c").arg(format!("-Wl,-rpath,{}", libraries().display()));
        output_of(compiler.current_dir(&folder));
        Self { folder }
    }

    pub(crate) fn command(&self) -> Command {
        self.within(Command::new(self.folder.path().join("program")))
    }

    pub(crate) fn under_valgrind(&self) -> Command {
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--quiet", "--error-exitcode=9", "--leak-check=full", "./program"]);
        self.within(valgrind)
    }

    fn within(&self, mut command: Command) -> Command {
        // Cargo's search path may lead to a library from another build.
        command.current_dir(&self.folder).env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
        command
    }
}
