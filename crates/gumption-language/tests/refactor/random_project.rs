//! Draws projects of two games' files and the files that they share. Everything has one of a few names, so that names meet.

use fastrand::Rng;

use crate::support::{Texts, path};

pub(crate) const NAMES: [&str; 5] = ["a", "b", "c", "d", "weight"];

#[derive(Clone)]
struct Callee {
    name: String,
    /// Each with whether it has a default.
    parameters: Vec<(&'static str, bool)>,
}

struct Writer<'a> {
    dice: &'a mut Rng,
    lines: Vec<(usize, String)>,
    callees: Vec<Callee>,
    /// Of the tree that is being written: what it can read, what it can write, and its cooldowns' labels.
    readable: Vec<&'static str>,
    writable: Vec<&'static str>,
    labels: Vec<&'static str>,
    is_planned: bool,
}

pub(crate) fn draw(dice: &mut Rng) -> Texts {
    let mut writer = Writer {
        dice,
        lines: vec![],
        callees: vec![],
        readable: vec![],
        writable: vec![],
        labels: vec![],
        is_planned: false,
    };
    let deep = writer.file(&[], &["a", "main"], "deep");
    let moves = writer.file(&["deep.bt"], &["b", "c"], "moves");
    let shared = writer.callees.clone();
    let other = writer.file(&["lib/moves.bt"], &["d", "e"], "other");
    writer.callees = shared;
    let main = writer.file(&["lib/deep.bt", "./lib/../lib/moves.bt"], &["d", "main"], "main");
    let files = [("lib/deep.bt", deep), ("lib/moves.bt", moves), ("other.bt", other), ("main.bt", main)];
    files.into_iter().map(|(name, text)| (path(name), text)).collect()
}

impl Writer<'_> {
    /// Its trees come in reverse, so that each can run those before it in `trees`.
    fn file(&mut self, uses: &[&str], trees: &[&str], stem: &str) -> String {
        let mut lines = Vec::new();
        for (index, name) in trees.iter().enumerate() {
            let is_entry = index + 1 == trees.len() && matches!(stem, "main" | "other");
            self.tree(name, is_entry);
            lines.splice(..0, self.lines.drain(..).chain([(0, String::new())]));
        }
        self.callees.iter_mut().filter(|callee| callee.name == "main").for_each(|callee| callee.name = stem.into());
        lines.splice(..0, uses.iter().map(|used| (0, format!("use \"{used}\""))));
        let (step, end) = (self.pick(&["  ", "\t", "    "]), self.pick(&["\n", "\n", "\r\n"]));
        lines.iter().map(|(depth, text)| step.repeat(*depth) + text).collect::<Vec<_>>().join(end)
    }

    fn tree(&mut self, name: &str, is_entry: bool) {
        let mut names = NAMES;
        self.dice.shuffle(&mut names);
        let (parameters, keys) = names.split_at(if is_entry { 0 } else { self.dice.usize(..3) });
        let parameters: Vec<_> = parameters.iter().map(|&name| (name, self.dice.bool())).collect();
        let header =
            parameters.iter().map(|(name, has_default)| format!(" {name}{}", if *has_default { "=2" } else { "" }));
        self.lines.push((0, format!("tree {name}{}", header.collect::<String>())));
        self.writable = keys[..self.dice.usize(1..=3)].into();
        self.readable = parameters.iter().map(|(name, _)| *name).chain(self.writable.clone()).collect();
        self.labels.clear();
        for key in self.writable.clone() {
            let rest = self.pick(&[
                "initial=1",
                "initial=1",
                "int initial=1",
                "initial=1 global",
                "int initial=1 shared",
                "global",
                "",
            ]);
            self.lines.extend((!rest.is_empty()).then(|| (1, format!("key ${key} {rest}"))));
        }
        let own = Callee { name: name.into(), parameters };
        let is_recursive = !is_entry && self.dice.u8(..6) == 0;
        self.callees.extend(is_recursive.then(|| own.clone()));
        self.node(1, 3, "");
        self.callees.extend((!is_recursive).then_some(own));
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.dice.usize(..choices.len())].clone()
    }

    /// Adds a line. `%r` and `%w` are keys to read and to write, `%n` is any name, and `%v` any value.
    fn line(&mut self, depth: usize, pattern: &str, tail: &str) {
        let mut pieces = pattern.split('%');
        let mut text = pieces.next().unwrap().to_string();
        for piece in pieces {
            let (read, write) = (self.pick(&self.readable.clone()), self.pick(&self.writable.clone()));
            text += &match &piece[..1] {
                "r" => format!("${read}"),
                "w" => format!("${write}"),
                "n" => self.pick(&NAMES).into(),
                _ => self
                    .pick(&["3", "-1", "(1 + 1)", "(~ + 1)", "(~)", "~", "~", "~", "~"])
                    .replace('~', &format!("${read}")),
            };
            text += &piece[1..];
        }
        match self.dice.u8(..24) {
            0 => self.lines.push((depth, "# of $a and @b".into())),
            1 => self.lines.push((depth, "## run c".into())),
            _ => {}
        }
        let end = self.pick(&["", "", "", "", "", "", "", " # $b", " \"$c\""]);
        self.lines.push((depth, text + tail + end));
    }

    fn over(&mut self, depth: usize, levels: usize, pattern: &str, tail: &str, children: usize) {
        self.line(depth, pattern, tail);
        (0..children).for_each(|_| self.node(depth + 1, levels - 1, ""));
    }

    fn node(&mut self, depth: usize, levels: usize, tail: &str) {
        if levels == 0 || self.dice.u8(..5) == 0 {
            return self.leaf(depth, tail);
        }
        match self.dice.u8(..16) {
            0..6 => {
                let pattern = self.pick(&[
                    "sequence",
                    "sequence",
                    "selector",
                    "sequence reactive",
                    "selector shuffle",
                    "parallel",
                    "race",
                ]);
                let children = self.dice.usize(2..4);
                self.over(depth, levels, pattern, tail, children);
            }
            6 => {
                let pattern = self.pick(&["if", "pause"]);
                self.over(depth, levels, pattern, tail, 2);
            }
            7..9 => {
                let patterns = [
                    "repeat 2",
                    "timeout 1s",
                    "limit 3",
                    "invert",
                    "claim %n",
                    "cooldown 1s name=%n",
                    "cooldown 2s name=%n shared",
                    "uninterrupted",
                    "for %w each=offer",
                ];
                let pattern = self.pick(&patterns);
                self.over(depth, levels, pattern, tail, 1);
            }
            9 if self.labels.len() < NAMES.len() => {
                self.labels.push(NAMES[self.labels.len()]);
                self.over(depth, levels, &format!("cooldown 2s @{}", NAMES[self.labels.len() - 1]), tail, 1);
            }
            10 => {
                self.line(depth, "random", tail);
                [" weight=3", ""].into_iter().for_each(|tail| self.node(depth + 1, levels - 1, tail));
            }
            11 => {
                self.line(depth, "utility", tail);
                for option in ["option a", "option b each=offer into=%w"] {
                    let factor = self.pick(&["consider rate %r", "consider %r from=0 to=9"]);
                    self.line(depth + 1, option, "");
                    self.line(depth + 2, factor, "");
                    self.node(depth + 2, levels - 1, "");
                }
            }
            12 => {
                self.line(depth, "states", tail);
                for (state, line) in
                    [("a", "to b after=1s"), ("b", "to name=a after=success"), ("c", "to a after=failure")]
                {
                    self.line(depth + 1, &format!("state {state}"), "");
                    self.line(depth + 2, line, "");
                    self.line(depth + 2, "to c", "");
                    self.line(depth + 3, "on %n", "");
                    self.node(depth + 2, levels - 1, "");
                }
            }
            13 if !self.is_planned => {
                self.is_planned = true;
                self.over(depth, levels, "plan", tail, 1);
                self.is_planned = false;
            }
            14 => {
                self.line(depth, "achieve effort=50 limit=50 %r > 3", tail);
                self.over(depth + 1, levels, "effect %w += 2", " cost=2", 1);
            }
            _ => {
                self.line(depth, "every 1s", tail);
                self.line(depth + 1, "ask? %r", "");
            }
        }
    }

    fn leaf(&mut self, depth: usize, tail: &str) {
        if !self.callees.is_empty() && self.dice.u8(..4) == 0 {
            let Callee { name, mut parameters } = self.pick(&self.callees.clone());
            let by_order = self.dice.u8(..3) == 0 || parameters.iter().any(|(name, _)| *name == "weight");
            parameters.retain(|(_, has_default)| by_order || !has_default || self.dice.bool());
            let arguments =
                parameters.iter().map(|(name, _)| if by_order { " %v".into() } else { format!(" {name}=%v") });
            return self.line(depth, &format!("run {name}{}", arguments.collect::<String>()), tail);
        }
        if let Some(label) = self.labels.first().filter(|_| self.dice.u8(..8) == 0) {
            return self.line(depth, &format!("refresh @{label}"), tail);
        }
        let patterns = [
            "act",
            "act %r",
            "act what=(%r * 2 - %r)",
            "say! %r",
            "say! what=%r",
            "ask? %r",
            "wait 200ms..1s",
            "check %r < %r + 1",
            "set %w = %r + 1",
            "set %w += 1; %w = 1 -%r",
            "on %n",
            "send %n value=%r",
            "send %n to=squad",
            "receive %n into=%w",
            "await %n",
            "await (%r > 1)",
        ];
        let pattern = self.pick(&patterns);
        self.line(depth, pattern, tail);
    }
}
