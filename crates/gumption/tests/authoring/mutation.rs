//! Damaged files are read, checked and built without a panic.

use gumption::{Behavior, Error, Manifest, Severity, Tree, lint::Linter};

use crate::{
    behavior3::project,
    support::{World, assert_reads_back, ms},
    text::GUARD,
};

/// A tree with keys, expressions, parameters and every node that uses them.
const EVERYTHING: &str = include_str!("everything.bt");

const ROUNDS: usize = 1500;
const PIECES: [&str; 31] = [
    "$",
    "(",
    ")",
    ";",
    "'",
    " $n",
    " - 1",
    "\"",
    "`",
    "\\",
    "#",
    "=",
    "@",
    "?",
    "!",
    "<v>",
    "..",
    "\t",
    " ",
    "\n",
    "\r",
    "\0",
    "é",
    "-1",
    "0",
    "1e999",
    "null",
    "[",
    "}",
    " compat.loose",
    " weight=0",
];

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn damage(&mut self, file: &str) -> Vec<u8> {
        let mut lines: Vec<Vec<u8>> = file.split_inclusive('\n').map(Vec::from).collect();
        for _ in 0..=self.below(3) {
            let (at, other) = (self.below(lines.len()), self.below(lines.len()));
            let column = self.below(lines[at].len() + 1);
            match self.below(7) {
                0 => lines.swap(at, other),
                1 => lines.insert(at, lines[other].clone()),
                2 => lines[at].clear(),
                3 => lines[at].truncate(column),
                4 => lines[at].insert(column, self.below(256) as u8),
                _ => drop(lines[at].splice(column..column, PIECES[self.below(PIECES.len())].bytes())),
            }
        }
        lines.concat()
    }
}

/// Damages the file many ways, of which `accepts` must let some through and refuse some.
fn shake(file: &str, accepts: impl Fn(&[u8]) -> bool) {
    let mut dice = Dice(1);
    let accepted = (0..ROUNDS).filter(|_| accepts(&dice.damage(file))).count();
    assert!((ROUNDS / 50..ROUNDS).contains(&accepted), "{accepted} of {ROUNDS}");
}

fn builds(bytes: &[u8]) -> bool {
    let tree = Tree::read("damaged", bytes);
    match tree.check(None) {
        Ok(_) => assert_eq!(Tree::parse(&tree.to_string()).unwrap().nodes().count(), tree.nodes().count()),
        Err(error) => assert_prints(&error),
    }
    assert_eq!(Linter::new().review(&tree).worst() == Some(Severity::Error), tree.check(None).is_err());
    let built = Behavior::<World>::builder(&tree).allow_unbound().build().inspect_err(assert_prints);
    built.map(|behavior| behavior.spawn().tick(ms(100), &mut World::default())).is_ok()
}

fn assert_prints(error: &Error) {
    assert!(error.to_string().contains("error: "));
}

#[test]
fn damaged_text() {
    shake(GUARD, builds);
    shake(EVERYTHING, builds);
}

#[test]
fn keys_and_expressions_print_as_they_were_written() {
    assert_eq!(Tree::parse(EVERYTHING).unwrap().to_string(), EVERYTHING);
}

#[test]
fn damaged_text_that_still_reads_prints_true() {
    let prints_true = |bytes: &[u8]| {
        let tree = Tree::parse(&String::from_utf8_lossy(bytes)).ok().filter(|tree| tree.check(None).is_ok());
        // Printing a description turns its control characters into spaces.
        let is_plain = |byte: &u8| !byte.is_ascii_control() || b"\n\t".contains(byte);
        tree.filter(|_| bytes.iter().all(is_plain)).inspect(assert_reads_back).is_some()
    };
    shake(GUARD, prints_true);
    shake(EVERYTHING, prints_true);
}

#[test]
fn damaged_behavior3() {
    shake(&format!("{:#}", project()), builds);
}

#[test]
#[cfg(feature = "xml")]
fn damaged_xml() {
    shake(crate::xml::EVERYTHING, builds);
}

#[test]
fn damaged_manifests() {
    let tree = Tree::parse(GUARD).unwrap();
    shake(&Manifest::of::<World>().to_json(), |bytes| {
        let checked = Manifest::from_json(&String::from_utf8_lossy(bytes)).and_then(|tasks| tree.check(Some(&tasks)));
        checked.inspect_err(assert_prints).is_ok()
    });
}
