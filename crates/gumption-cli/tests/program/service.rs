//! `service` in the commands, none of which knows of it.

use crate::harness::Folder;

const TREE: &str = "tree main\n  service 250ms\n    aim!\n    shoot\n";

#[test]
fn it_converts_and_is_drawn() {
    let folder = Folder::with_tree(TREE);
    for (format, file) in [("postfix", "t.btp"), ("bytecode", "t.btb")] {
        folder.run(&format!("convert t.bt --to {format} -o {file}")).exits(0);
        assert!(folder.run(&format!("convert {file} --to bt")).exits(0).stdout.ends_with(TREE));
        folder.run(&format!("draw {file} --to mermaid")).exits(0).says("service 250ms");
    }
    folder.run("convert t.bt --to behavior3").exits(1).says("Behavior3 has no such node");
}

#[test]
fn a_scenario_that_scripts_the_name_has_a_node_of_its_own() {
    let built_in = r#""script": {"aim": "S", "shoot": "R"}, "expect": [{"calls": ["aim=S", "shoot=R"]}]"#;
    let own = r#""script": {"service": "F"}, "expect": [{"status": "failure", "calls": []}]"#;
    for fields in [built_in, own] {
        Folder::with_scenario(TREE, fields).run("test .").exits(0).says("1 passed");
    }
}
