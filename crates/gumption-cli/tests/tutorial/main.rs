//! Follows `docs/tutorial.md` in an empty folder, and compares what happens with what the page says.
//!
//! Its listings are parts of one program and need files beside them, so they are compiled here and not as doctests.
//! With `STAGE` set, this program is the tutorial's game.

#[rustfmt::skip]
mod finished;
#[rustfmt::skip]
mod first;

use std::{
    env,
    error::Error,
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use gumption_link::{Directory, message::Search};

const PAGE: &str = include_str!("../../../../docs/tutorial.md");
const STAGE: &str = "TUTORIAL_STAGE";

fn main() -> Result<(), Box<dyn Error>> {
    match env::var(STAGE).as_deref() {
        Ok("first") => first::main(),
        Ok("finished") => finished::main(),
        Ok("saving") => finished::saving::main(),
        Ok("debugging") => finished::debugging::main(),
        _ => {
            the_listings_are_what_is_compiled();
            follow_the_steps(tempfile::tempdir()?.path())
        }
    }
}

fn the_listings_are_what_is_compiled() {
    let finished = bare(include_str!("finished.rs"));
    let [first, additions @ ..] = blocks::<5>("rust").map(bare);
    assert_eq!(first, bare(include_str!("first.rs")));
    for addition in additions {
        assert!(finished.contains(&addition), "`finished.rs` lacks {addition}");
    }
}

fn follow_the_steps(folder: &Path) -> Result<(), Box<dyn Error>> {
    let (trees, outputs, [scenario]) = (blocks::<3>("bt"), blocks::<4>("text"), blocks("json"));
    let (tree_file, scenario_file) = (folder.join("cat.bt"), folder.join("cat.test.json"));
    let passes = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gumption"));
        command.current_dir(folder).args(arguments.split(' ')).output().unwrap().status.success()
    };
    let game = |stage| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.current_dir(folder).env(STAGE, stage).env("GUMPTION_LINKS", folder).stderr(Stdio::inherit());
        command
    };
    let play = |stage| String::from_utf8(game(stage).output().unwrap().stdout).unwrap();

    assert!(passes("new cat") && passes("run cat.bt"));
    assert_eq!(bare(&fs::read_to_string(&tree_file)?), bare(trees[0]));
    assert_eq!(play("first"), outputs[0].replace('\r', ""));

    assert_eq!(bare(&fs::read_to_string(&scenario_file)?), bare(scenario));
    assert!(passes("test .") && passes("check . --deny-warnings"));
    fs::write(&tree_file, trees[0].replace(" reactive", ""))?;
    assert!(!passes("test ."));

    let scores = PAGE.split('`').find(|code| code.starts_with("\"scores\"")).unwrap();
    fs::write(&scenario_file, scenario.replace("\"expect\"", &format!("{scores} \"expect\"")))?;
    for step in 1..3 {
        fs::write(&tree_file, trees[step])?;
        assert_eq!(play("finished"), outputs[step].replace('\r', ""));
        assert!(passes("test ."));
    }
    assert_eq!(play("saving"), outputs[3].replace('\r', ""));

    let mut running = game("debugging").stdout(Stdio::null()).spawn()?;
    let cat = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(20))).find_map(|_| {
        Directory::at(folder).games().pop()?.find(Search { most_listed: 1, ..Search::default() }).ok()?.listed.pop()
    });
    running.kill()?;
    running.wait()?;
    assert!(cat.is_some() && passes("check . --tasks tasks.json --deny-warnings"));
    Ok(())
}

/// The page's blocks in one language.
fn blocks<const N: usize>(language: &str) -> [&'static str; N] {
    let blocks = PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let wanted: Vec<_> = blocks.filter(|(tag, _)| tag.trim() == language).map(|(_, code)| code).collect();
    wanted.try_into().unwrap_or_else(|found: Vec<_>| panic!("{} blocks are in `{language}`, not {N}", found.len()))
}

/// Code without its layout, and without what only a file of these tests or a starter tree has.
fn bare(code: &str) -> String {
    let lines = code.lines().map(str::trim).filter(|line| !line.starts_with("//!") && !line.starts_with("# "));
    lines.collect::<String>().replace("pub(crate) ", "")
}
