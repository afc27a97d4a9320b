//! Text from anywhere, on its way into a file.

use std::collections::{HashMap, HashSet};

use gumption::Kind;
use gumption_script::value::quoting::Name;

use super::{
    file::{File, indent_of, split_lines},
    keywords::{self, TASK},
    request::NewNode,
    rewrite::Line,
    words::{self, Words},
};
use crate::syntax::{LineKind, Role};

pub(super) struct Snippet {
    /// Without their indents, each with its depth.
    pub lines: Vec<(usize, Words)>,
    /// Its `use` lines, which go at the top of the file.
    pub uses: Vec<Words>,
    /// It is one line, and not a copy of something that is complete.
    pub is_typed: bool,
}

impl Snippet {
    pub(super) fn new(node: &NewNode) -> Self {
        let needed = node.needs.as_ref().map(|path| format!("use {}", gumption::Value::from(&**path)));
        let mut uses = Vec::from_iter(needed.map(|line| Words::read(&line, false)));
        let (mut lines, mut widths) = (Vec::new(), Vec::new());
        for line in split_lines(node.text.trim_start_matches('\u{feff}').trim_end()) {
            let (width, words) = (indent_of(line).chars().count(), Words::read(line.trim(), false));
            let depth = widths.iter().filter(|&&above| above < width).count();
            match words::kind_of(line) {
                LineKind::Use => uses.push(words),
                LineKind::Version if depth == 0 => {}
                LineKind::Blank if lines.is_empty() => {}
                LineKind::Blank | LineKind::Comment | LineKind::Description => lines.push((depth, words)),
                _ => {
                    widths.truncate(depth);
                    widths.push(width);
                    lines.push((depth, words));
                }
            }
        }
        let mut snippet = Self { lines, uses, is_typed: !node.text.contains(['\n', '\r']) };
        if let (Some(mark), Some(root)) = (node.mark, snippet.roots_mut().next()) {
            root.all[0].value.push(mark);
        }
        snippet
    }

    pub(super) fn roots(&self) -> impl Iterator<Item = &Words> {
        self.lines.iter().filter(|(depth, words)| is_root(*depth, words)).map(|(_, words)| words)
    }

    pub(super) fn roots_mut(&mut self) -> impl Iterator<Item = &mut Words> {
        self.lines.iter_mut().filter(|(depth, words)| is_root(*depth, words)).map(|(_, words)| words)
    }

    /// What each of its branches would be in a file.
    pub(super) fn keywords(&self, file: &File<'_>) -> Vec<&'static str> {
        let keyword = |root: &Words| {
            let head = root.head();
            let is_used = || {
                let outside = file
                    .branches()
                    .filter(|own| file.parent(own).is_some_and(|parent| !matches!(parent.keyword, "state" | "states")));
                outside.filter_map(|own| own.node).any(|node| node.kind() == Kind::Action && node.name() == head)
            };
            let is_task = || {
                file.known_tasks().iter().any(|task| task.name() == head)
                    || ((root.all.len() == 1 || !self.is_typed) && is_used())
            };
            match keywords::reserved(head).or_else(|| keywords::builtin(head).filter(|_| !is_task())) {
                Some(builtin) => builtin.keyword(),
                None if head.eq_ignore_ascii_case("tree") => "tree",
                None => TASK,
            }
        };
        self.roots().map(keyword).collect()
    }

    /// Numbers those of its labels that are taken. The label after `refresh` is another node's, and follows that one.
    pub(super) fn relabel(&mut self, taken: &HashSet<&str>) {
        let labels = || self.lines.iter().filter_map(|(_, words)| Some((words.note(Role::Label)?, words.head())));
        let mut written: HashSet<_> = labels().map(|(label, _)| label).collect();
        let mut fresh = HashMap::new();
        for (label, _) in labels().filter(|(label, head)| *head != "refresh" && taken.contains(&**label)) {
            let name = keywords::free_name(&label, |name| taken.contains(name) || written.contains(name));
            written.insert(name.clone());
            fresh.insert(label, name);
        }
        for (_, words) in &mut self.lines {
            if let (Some(index), Some(name)) =
                (words.position(Role::Label), words.note(Role::Label).and_then(|label| fresh.get(&label)))
            {
                words.all[index].value = Name(name).to_string();
            }
        }
    }

    /// Indented as a file is, with the first node selected.
    pub(super) fn indented(&self, indent: &str, unit: &str) -> Vec<Line> {
        let line = |(depth, words): &(usize, Words)| {
            Line::new(format!("{indent}{}{words}", unit.repeat(*depth)).trim_end()).focused(is_root(*depth, words))
        };
        self.lines.iter().map(line).collect()
    }
}

fn is_root(depth: usize, words: &Words) -> bool {
    depth == 0 && words.all.first().is_some_and(|head| !head.value.starts_with("//"))
}
