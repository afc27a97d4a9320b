//! Random edits of random files, in which every comment and every task is told from the others by its number.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use gumption::{Kind, Tree};
use gumption_language::edit::{Edit, Edited, Field, Side, Way, catalog};

use crate::with_file;

const TYPED: [&str; 16] = [
    "", "3", "1s .. 3s", "1, 0, 2", "a b", "\"", "`", "x # y", "$a +", "(", "@x", "a=b", "can_see?", "é", "\\",
    "$a \"t\"",
];

struct Writer<'a> {
    rng: &'a mut Rng,
    unit: &'static str,
    text: String,
    count: usize,
    /// For each comment, the line of the node whose own it is.
    owners: BTreeMap<String, Option<usize>>,
}

impl Writer<'_> {
    fn comment(&mut self, owner: Option<usize>) -> String {
        self.count += 1;
        self.owners.insert(format!("c{}.", self.count), owner);
        format!(" c{}.", self.count)
    }

    fn line(&mut self, depth: usize, content: &str) -> usize {
        let indent = self.unit.repeat(depth);
        if self.rng.u8(..6) == 0 {
            let loose = self.comment(None);
            self.text += &format!("\n{indent}#{loose}\n\n");
        }
        let marks: Vec<_> = ["#", "##"].into_iter().filter(|_| self.rng.u8(..4) == 0).collect();
        let line = self.text.lines().count() + marks.len() + 1;
        for mark in marks {
            let own = self.comment(Some(line));
            self.text += &format!("{indent}{mark}{own}\n");
        }
        let beside = if self.rng.u8(..3) == 0 { format!("  #{}", self.comment(Some(line))) } else { String::new() };
        self.text += &format!("{indent}{content}{beside}\n");
        line
    }

    fn branch(&mut self, depth: usize) {
        self.count += 1;
        let (action, condition) =
            (format!("t{} 3 speed=($a * 2) @l{0} \"A # title\"", self.count), format!("t{}?", self.count));
        let (count, parts): (_, &[&str]) = match self.rng.u8(..if depth > 4 { 2 } else { 7 }) {
            0 => (0, &[&action]),
            1 => (0, &[&condition]),
            2 => (1, &["repeat 2"]),
            3 => (2, &["utility", "option"]),
            4 => (2, &["states", "state"]),
            _ => (self.rng.usize(1..4), &["selector  reactive"]),
        };
        self.line(depth, parts[0]);
        for index in 0..count {
            if let Some(part) = parts.get(1) {
                self.line(depth + 1, &format!("{part} p{index}"));
            }
            self.branch(depth + parts.len());
        }
    }
}

fn random_edit(rng: &mut Rng, text: &str, nodes: &[usize]) -> Edit {
    let [line, other] = [0, 1].map(|_| nodes[rng.usize(..nodes.len())]);
    let lines = if rng.u8(..4) == 0 { vec![other, nodes[rng.usize(..nodes.len())]] } else { vec![other] };
    let side = [Side::Inside, Side::Before, Side::After][rng.usize(..3)];
    let node = rng.choice(catalog(None)).unwrap().node;
    match rng.u8(..12) {
        0 => Edit::Add { node, line: Some(line), side },
        1 => Edit::Duplicate { lines },
        2 => Edit::Replace { line, node },
        3 | 4 => Edit::Move { lines, line, side },
        5 => Edit::Nudge { lines, way: [Way::Up, Way::Down, Way::In, Way::Out][rng.usize(..4)] },
        6 => Edit::Remove { lines },
        7 => Edit::Wrap { lines, node },
        8 => Edit::Unwrap { line },
        9 => Edit::Connect { line, state: rng.bool().then_some(other) },
        _ => {
            let form = with_file(text, |file| file.form(line)).unwrap();
            let fields: Vec<_> = form.rows.into_iter().chain(form.notes).filter_map(|row| row.field).collect();
            Edit::Set { line, changes: vec![(rng.choice(fields).unwrap(), rng.choice(TYPED).unwrap().into())] }
        }
    }
}

/// For each line of a node or a tree, the line that it is under, and what the engine reads there.
fn read(text: &str) -> BTreeMap<usize, (Option<usize>, String)> {
    let (tree, mut lines) = (Tree::read("a.bt", text.as_bytes()), BTreeMap::new());
    for (subtree, heading) in tree.subtrees().filter_map(|subtree| Some((subtree, subtree.position()?.line()))) {
        for node in subtree.keys().chain(subtree.root().descendants()) {
            let parent = node.parent().map_or(heading, |parent| parent.position().unwrap().line());
            let meaning =
                if node.kind() == Kind::Invalid { "invalid".into() } else { format!("{:?}", node.description()) };
            lines.insert(node.position().unwrap().line(), (Some(parent), meaning));
        }
        lines.insert(heading, (None, format!("{:?}", subtree.description())));
    }
    lines
}

fn check(text: &str, owners: &BTreeMap<String, Option<usize>>, edit: &Edit, edited: &Edited) -> Result<(), String> {
    let (before, new_text) = (read(text), edited.text());
    let after = read(&new_text);
    let (named, is_removal): (BTreeSet<_>, _) = match edit {
        Edit::Remove { lines } => (lines.iter().copied().collect(), true),
        Edit::Move { lines, line, .. } => (lines.iter().chain([line]).copied().collect(), false),
        Edit::Nudge { lines, .. } | Edit::Wrap { lines, .. } | Edit::Duplicate { lines } => {
            (lines.iter().copied().collect(), false)
        }
        Edit::Add { line, .. } => (line.iter().copied().collect(), false),
        Edit::Replace { line, .. } | Edit::Unwrap { line } | Edit::Set { line, .. } => ([*line].into(), false),
        Edit::Connect { .. } | Edit::Retarget { .. } => ([].into(), false),
    };
    let is_removed = |line: usize| {
        is_removal && std::iter::successors(Some(line), |line| before[line].0).any(|line| named.contains(&line))
    };
    let is_described = matches!(edit, Edit::Set { changes, .. } if changes[0].0 == Field::Description);
    for (comment, owner) in owners {
        let line = text.lines().position(|line| line.contains(comment)).unwrap() + 1;
        // A loose comment between two nodes of a deleted branch is in that branch.
        let neighbours = before.range(..line).next_back().zip(before.range(line..).next());
        let is_within = neighbours.is_some_and(|((&above, _), (&below, _))| {
            is_removed(above) && is_removed(below) && !named.contains(&below)
        });
        let is_within = is_within
            || neighbours
                .is_some_and(|(_, (below, (parent, _)))| named.contains(below) && parent.is_some_and(is_removed));
        let is_replaced = is_described
            && owner.is_some_and(|owner| named.contains(&owner))
            && text.contains(&format!("## {comment}"));
        if new_text.contains(comment) == (owner.map_or(is_within, is_removed) || is_replaced) {
            return Err(format!("the comment {comment} is lost, or has outlived its node"));
        }
    }

    let moved: BTreeMap<_, _> = edited.lines.iter().zip(1..).filter_map(|(line, at)| Some((line.from?, at))).collect();
    let old_lines: Vec<_> = text.lines().collect();
    for (line, (parent, meaning)) in before.iter().filter(|(line, _)| !is_removed(**line)) {
        let now = moved.get(line).and_then(|at| Some((after.get(at)?, edited.lines[at - 1].text.trim())));
        let is_concerned = named.contains(line);
        let Some(((new_parent, new_meaning), new_line)) = now else {
            if is_concerned && matches!(edit, Edit::Unwrap { .. }) {
                continue;
            } else {
                return Err(format!("line {line} is gone"));
            }
        };
        if new_meaning == "invalid" || (!(is_concerned && is_described) && new_meaning != meaning) {
            return Err(format!("line {line} no longer reads as it did"));
        }
        if !is_concerned && new_line != old_lines[line - 1].trim() {
            return Err(format!("line {line} has changed"));
        }
        // Only a new `sequence` may come between a node and its parent.
        let is_new = |at: &usize| edited.lines[at - 1].from.is_none();
        let above = new_parent.filter(is_new).map_or(*new_parent, |new| after[&new].0);
        let has_lost_parent = matches!(edit, Edit::Unwrap { line } if Some(*line) == *parent);
        // A second root, which unwrapping can leave, is read as a child of the first.
        if !is_concerned && !has_lost_parent && above != parent.map(|parent| moved[&parent]) {
            return Err(format!("line {line} has another parent"));
        }
    }
    Ok(())
}

#[test]
fn no_edit_loses_a_comment_or_breaks_another_line() {
    let mut made = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let unit = ["  ", "\t", "    "][rng.usize(..3)];
        let owners = BTreeMap::from([("header.".into(), None)]);
        let mut writer = Writer { rng: &mut rng, unit, text: "# header.\n".into(), count: 0, owners };
        for name in ["a", "b"] {
            let line = writer.line(0, &format!("tree {name}"));
            // Plain comments that follow the header with no gap are part of it.
            let header: String = writer.text.lines().take_while(|line| line.starts_with("# ")).collect();
            writer
                .owners
                .iter_mut()
                .filter(|(comment, owner)| **owner == Some(line) && header.contains(*comment))
                .for_each(|(_, owner)| *owner = None);
            writer.branch(1);
        }
        let Writer { text, owners, .. } = writer;
        let nodes: Vec<_> = read(&text).into_keys().collect();
        for _ in 0..20 {
            let edit = random_edit(&mut rng, &text, &nodes);
            let Ok(edited) = with_file(&text, |file| file.edit(&edit)) else { continue };
            made += 1;
            if let Err(fault) = check(&text, &owners, &edit, &edited) {
                panic!("seed {seed}: {fault}\n{edit:?}\n{text}\n=>\n{}", edited.text());
            }
        }
    }
    assert!(made > 1500, "only {made} edits were made");
}

#[test]
fn half_written_text_never_panics() {
    let whole = "\u{feff}gumption 1\r\nuse \"b.bt\"\n## d\ntree a n=1 # c\n  key $k int\n  states\n    state é\r      to é\n\t\t  x? @l \"t\"\n      achieve $a and $b\n        set $a = 'x' // y\n";
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let text: String = whole.chars().filter(|_| rng.u8(..25) > 0).collect();
        let lines: Vec<_> = (1..14).filter(|&line| with_file(&text, |file| file.form(line)).is_ok()).collect();
        for _ in 0..if lines.is_empty() { 0 } else { 8 } {
            let edit = random_edit(&mut rng, &text, &lines);
            _ = with_file(&text, |file| file.edit(&edit));
        }
        let pasted = Edit::Add { node: (&*text).into(), line: None, side: Side::Inside };
        _ = with_file(whole, |file| file.edit(&pasted));
    }
}
