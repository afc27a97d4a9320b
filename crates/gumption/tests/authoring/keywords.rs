//! A keyword that came after version 1 of the format never takes a name from a game.

use std::time::Duration;

use gumption::{Behavior, Builtin, Cue, Format, Next, Plain, Registry, Status, Tree};

/// Those that are built in, and those that may be one day.
const WORDS: [&str; 18] = [
    "states",
    "state",
    "to",
    "enter",
    "exit",
    "leave",
    "uninterrupted",
    "pause",
    "service",
    "for",
    "refresh",
    "receive",
    "await",
    "send",
    "claim",
    "effect",
    "plan",
    "achieve",
];

type Log = Vec<String>;

fn calls(tree: &Tree, registry: &Registry<Plain<Log>>) -> Log {
    let mut log = Log::new();
    let mut agent = Behavior::builder(tree).registry(registry).build().unwrap().spawn();
    assert_eq!(agent.tick(Duration::ZERO, &mut log), Status::Success, "{tree}");
    log
}

/// The tree, and what comes back from each format.
fn copies(text: &str) -> Vec<Tree> {
    let tree = Tree::parse(text).unwrap();
    let read = |format| Tree::read("copy", &tree.to_bytes(format).unwrap());
    let copies = [Format::Bt, Format::Postfix, Format::Bytecode].map(read);
    [tree].into_iter().chain(copies).collect()
}

#[test]
fn only_the_keywords_of_version_1_are_reserved() {
    let reserved = Builtin::all().iter().filter(|builtin| builtin.is_reserved());
    assert_eq!(reserved.count(), 31);
    assert!(Builtin::all().iter().all(|builtin| builtin.is_reserved() != WORDS.contains(&builtin.keyword())));
}

#[test]
fn a_leaf_that_the_game_binds_is_the_games() {
    for word in WORDS {
        for line in [format!("{word}!"), format!("{word}! hit"), word.into(), format!("{word} hit")] {
            let mut registry = Registry::<Plain<Log>>::new();
            let binding = registry.bind(word).ignore_settings();
            if line.contains('!') {
                binding.instant(move |log, _| log.push(word.into()));
            } else {
                binding.action(move |log, _| log.push(word.into()));
            }
            for tree in copies(&format!("tree main\n  {line}")) {
                assert_eq!(calls(&tree, &registry), [word], "{line}");
            }
        }
    }
}

#[test]
fn so_is_a_composite_whatever_its_shape() {
    for word in WORDS {
        let mut registry = Registry::<Plain<Log>>::new();
        registry.bind(word).ignore_settings().composite(move |log, question, ()| {
            log.push(word.into());
            if question.cue == Cue::Start { Next::Child(0) } else { Next::Success }
        });
        for values in ["", "1s", "name"] {
            for children in 1..=2 {
                let text = format!("tree main\n  {word} {values}{}", "\n    failure".repeat(children));
                for tree in copies(&text) {
                    assert_eq!(calls(&tree, &registry), [word, word], "{text}");
                    assert_eq!(tree.check(Some(&registry.manifest())).unwrap().len(), 0);
                }
            }
        }
    }
}

#[test]
fn a_for_is_written_as_it_was_read() {
    let line = "for $post each=posts resume";
    let tree = Tree::parse(&format!("tree main\n  {line}\n    walk $post")).unwrap();
    assert_eq!(tree.main().root().to_string(), line);
}
