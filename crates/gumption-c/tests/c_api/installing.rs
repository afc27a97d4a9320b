//! Builds the manual's guard against an installed prefix, in the ways that the manual gives.

use std::{fs, path::Path, process::Command};

use crate::{
    compiler::{libraries, output_of, package},
    manual::{blocks, guards_output, write_guard},
};

fn shell(folder: &Path, script: &str) -> String {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(folder).env_remove("LD_LIBRARY_PATH");
    shell.env("PKG_CONFIG_PATH", folder.join("prefix/lib/pkgconfig")).env("CMAKE_PREFIX_PATH", folder.join("prefix"));
    output_of(&mut shell)
}

#[test]
#[ignore = "needs CMake and pkg-config"]
fn pkg_config_and_cmake_find_both_libraries_in_a_prefix_that_has_moved() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    output_of(Command::new(package().join("install.sh")).arg("first place").arg(libraries()).current_dir(folder));
    fs::rename(folder.join("first place"), folder.join("prefix")).unwrap();
    write_guard(folder);

    let project = blocks("cmake").remove(0);
    for (linkage, package) in [("shared", "gumption"), ("static", "gumption-static")] {
        fs::write(folder.join("CMakeLists.txt"), project.replace("gumption::static", &format!("gumption::{linkage}")))
            .unwrap();
        shell(folder, &format!("cmake -B {linkage} && cmake --build {linkage}"));
        shell(folder, &format!("cc guard.c $(pkg-config --cflags --libs {package}) -o {linkage}/by-hand"));
    }
    assert_eq!(shell(folder, "shared/guard"), guards_output());
    assert_eq!(shell(folder, "LD_LIBRARY_PATH=prefix/lib shared/by-hand"), guards_output());

    fs::remove_dir_all(folder.join("prefix")).unwrap();
    assert_eq!(shell(folder, "! shared/guard && static/guard && static/by-hand"), guards_output().repeat(2));
}
