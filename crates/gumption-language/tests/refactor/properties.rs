//! Refactorings of random projects leave their traces as they were. `GUMPTION_SEEDS=5000` tries more.

use std::{collections::BTreeMap, path::PathBuf};

use fastrand::Rng;
use gumption::Kind;
use gumption_language::{Change, Project, Refusal, SymbolKind};

use crate::{
    game::trace,
    random_project::{NAMES, draw},
    support::{Texts, applied},
};

const NEW_NAMES: [&str; 12] =
    ["a", "b", "e", "A", "weight", "main", "deep", "urgent", "fresh", "two words", "7", "meta.x"];

/// Draws a refactoring, and makes it. The game renames its signals too.
fn refactor(project: &Project, dice: &mut Rng, signals: &mut [String]) -> (String, String, Result<Change, Refusal>) {
    let paths: Vec<_> = project.paths().collect();
    let (path, name) = (paths[dice.usize(..paths.len())], NEW_NAMES[dice.usize(..NEW_NAMES.len())]);
    let lines = project.syntax(path).unwrap().lines();
    let runs: Vec<_> = (0..lines.len()).filter(|&line| lines[line].node() == Some(Kind::Run)).collect();
    match dice.u8(..5) {
        0 => {
            let line = dice.usize(..lines.len());
            ("extract".into(), format!("{path:?}:{} {name}", line + 1), project.extract(path, line, name))
        }
        1 | 2 if let Some(&line) = dice.choice(&runs) => {
            ("inline".into(), format!("{path:?}:{}", line + 1), project.inline(path, line))
        }
        _ => {
            let mentions = project.mentions(path);
            let kinds: std::collections::BTreeSet<_> = mentions.iter().map(|mention| mention.kind).collect();
            let kind = dice.choice(kinds).unwrap();
            let mention = dice.choice(mentions.iter().filter(|own| own.kind == kind).collect::<Vec<_>>()).unwrap();
            let change = project.rename(path, mention.range.start, name);
            for signal in signals.iter_mut().filter(|_| kind == SymbolKind::Signal && change.is_ok()) {
                if let Some(at) = [&*mention.name, name].iter().position(|own| own == signal) {
                    *signal = [name, &mention.name][at].into();
                }
            }
            (format!("rename {kind}"), format!("{path:?}:{} to {name}", mention.line + 1), change)
        }
    }
}

fn shown(texts: &Texts) -> String {
    texts.iter().map(|(path, text): (&PathBuf, _)| format!("==== {path:?}\n{text}\n")).collect()
}

fn comments(texts: &Texts) -> usize {
    texts.values().map(|text| text.matches("# ").count()).sum()
}

#[test]
fn every_refactoring_keeps_the_traces() {
    let seeds = std::env::var("GUMPTION_SEEDS").map_or(20, |seeds| seeds.parse().unwrap());
    let mut made = BTreeMap::<_, u32>::new();
    for seed in 0..seeds {
        let mut dice = Rng::with_seed(seed);
        let mut signals = NAMES.map(String::from);
        let playable = |texts: Texts| Some((trace(&Project::new(texts.clone()), &signals).ok()?, texts));
        let (expected, mut texts) = (0..200).find_map(|_| playable(draw(&mut dice))).expect("some project builds");
        for _ in 0..16 {
            let (kind, what, change) = refactor(&Project::new(texts.clone()), &mut dice, &mut signals);
            let Some(after) = change.ok().map(|change| applied(&texts, &change)).filter(|after| *after != texts) else {
                continue;
            };
            let found = trace(&Project::new(after.clone()), &signals);
            let is_kept = found.as_ref() == Ok(&expected) && comments(&after) >= comments(&texts);
            let difference =
                found.map(|found| expected.iter().cloned().zip(found).enumerate().find(|(_, (a, b))| a != b));
            assert!(is_kept, "seed {seed}: {kind} {what}: {difference:?}\n{}\nAFTER\n{}", shown(&texts), shown(&after));
            *made.entry(kind).or_default() += 1;
            texts = after;
        }
    }
    println!("{made:?}");
    // Refusing everything would keep the traces too.
    assert_eq!(made.len(), 10, "{made:?}");
}

#[test]
fn half_written_text_breaks_nothing() {
    for seed in 0..25 {
        let mut dice = Rng::with_seed(seed);
        let mut texts = draw(&mut dice);
        for text in texts.values_mut() {
            for _ in 0..dice.u8(..6) {
                let at = text.floor_char_boundary(dice.usize(..text.len()));
                let end = text.floor_char_boundary(at + dice.usize(..12));
                text.replace_range(
                    at..end,
                    dice.choice(["", "\"", "`", "(", "=", "\n", "\r", " ", "é", "$", "\ntree "]).unwrap(),
                );
            }
        }
        let project = Project::new(texts.clone());
        for (path, text) in &texts {
            let syntax = project.syntax(path).unwrap();
            let parts = syntax
                .lines()
                .iter()
                .flat_map(|line| &line.parts)
                .flat_map(|part| syntax.slice(&part.range).split_whitespace());
            assert_eq!(parts.collect::<String>(), text.split_whitespace().collect::<String>(), "seed {seed}");
            for mention in project.mentions(path).iter().step_by(5) {
                let uses = project.references(path, mention.range.start);
                assert!(uses.iter().any(|found| found.path == *path && found.line == mention.line), "seed {seed}");
                project.definition(path, mention.range.end);
            }
        }
        for _ in 0..20 {
            _ = refactor(&project, &mut dice, &mut []).2.map(|change| applied(&texts, &change));
        }
    }
}
