//! Writes random trees, and a macro that names them. `GUMPTION_TREES=500` makes it write more.

use std::{env, fmt::Write, fs, path::PathBuf};

fn main() {
    println!("cargo::rerun-if-env-changed=GUMPTION_TREES");
    let count = env::var("GUMPTION_TREES").map_or(40, |count| count.parse().expect("a number of trees"));
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo runs this"));
    let mut paths = Vec::new();
    for seed in 0..count {
        let mut writer =
            Writer { text: "tree main\n  key $n int initial=0\n  key $x float initial=0.5\n".into(), seed };
        // Compiled code has most to do where nothing but tasks and waits is used.
        writer.branch(1, if seed % 3 == 0 { 6 } else { 20 });
        let path = paths.push_mut(folder.join(format!("{seed}.bt")));
        fs::write(path, writer.text).expect("the folder can be written");
    }
    let list = format!("{paths:?}");
    let code = format!("macro_rules! with_trees {{ ($then:ident) => {{ $then!{list}; }} }}");
    fs::write(folder.join("trees.rs"), code).expect("the folder can be written");
}

struct Writer {
    text: String,
    seed: u64,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.seed = self.seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        (self.seed >> 20) as usize % bound
    }

    /// One of these, with a number in place of `#`.
    fn line(&mut self, depth: usize, choices: &[&str]) {
        let line = choices[self.below(choices.len())].replace('#', &self.below(8).to_string());
        _ = writeln!(self.text, "{}{line}", "  ".repeat(depth));
    }

    fn guard(&mut self, depth: usize) {
        match self.below(12) {
            0 => self.over(depth, &["invert", "every 50ms"], |this, depth| this.line(depth, &["ask? #"])),
            1 => self.over(depth, &["sequence", "selector"], |this, depth| (0..2).for_each(|_| this.guard(depth))),
            2..=4 => self
                .line(depth, &["check $n > #", "check $x <= 0.#", "check $n == #", "check $n * 2 > #", "receive hit"]),
            _ => self.line(
                depth,
                &["ask? #", "ask? #", "ask? # flip=true", "ask? ($n % 8)", "is_named? word=\"w#\"", "try! #"],
            ),
        }
    }

    fn leaf(&mut self, depth: usize) {
        let plain = ["work #", "work #", "work # pace=2.5", "work # pace=1 span=1s", "wait #0ms", "wait 10ms..90ms"];
        let others = [
            "work ($n % 8)",
            "count #",
            "doze #",
            "gamble #",
            "say! #",
            "set $n = ($n + #) % 8",
            "await hit",
            "running",
        ];
        let is_plain = self.below(3) > 0;
        self.line(depth, if is_plain { &plain } else { &others });
    }

    fn over(&mut self, depth: usize, choices: &[&str], children: impl FnOnce(&mut Self, usize)) {
        self.line(depth, choices);
        children(self, depth + 1);
    }

    /// It uses the first `kinds` of branch.
    fn branch(&mut self, depth: usize, kinds: usize) {
        if depth > 4 || (depth > 2 && self.below(3) == 0) {
            return self.leaf(depth);
        }
        let (count, one) = (2 + self.below(2), |this: &mut Self, depth| this.branch(depth, kinds));
        let many = |this: &mut Self, depth| (0..count).for_each(|_| one(this, depth));
        let guarded = |this: &mut Self, depth| {
            this.over(depth, &["sequence", "sequence", "sequence reactive"], |this, depth| {
                this.guard(depth);
                one(this, depth);
            });
        };
        match self.below(kinds) {
            0..=2 => self.over(depth, &["selector", "selector", "selector memory"], |this, depth| {
                (0..count).for_each(|_| guarded(this, depth));
                one(this, depth);
            }),
            3..=5 => self.over(depth, &["sequence"], many),
            6..=8 => {
                self.over(depth, &["timeout 1#0ms", "cooldown #0ms", "uninterrupted", "repeat", "force_success"], one)
            }
            9..=11 => self.over(depth, &["parallel", "parallel reactive", "race", "parallel success=1"], many),
            12 => self.over(depth, &["pause"], |this, depth| {
                guarded(this, depth);
                one(this, depth);
            }),
            13 => self.over(depth, &["service 1#0ms"], |this, depth| {
                this.line(depth, &["set $n = ($n + 1) % 8", "say! #"]);
                one(this, depth);
            }),
            14..=16 => {
                self.over(depth, &["utility", "utility hold=20ms..80ms", "utility margin=0 hold=0s"], |this, depth| {
                    (0..count).for_each(|index| this.option(depth, index, one));
                })
            }
            _ => self.over(depth, &["states"], |this, depth| {
                this.over(depth, &["to s0", "to s1 urgent"], Self::guard);
                (0..count).for_each(|index| this.state(depth, [index, (index + 1) % count], one));
            }),
        }
    }

    fn option(&mut self, depth: usize, index: usize, body: impl Fn(&mut Self, usize)) {
        self.over(depth, &[&format!("option o{index}"), &format!("option o{index} weight=0.#5")], |this, depth| {
            for _ in 0..this.below(3) {
                let keys =
                    ["consider $n from=0 to=7", "consider $n from=6.5 to=1 curve=logistic", "consider $x curve=sine"];
                this.line(depth, &[&keys[..], &["consider mood #", "consider ($n / 8)"]].concat());
            }
            body(this, depth);
        });
    }

    fn state(&mut self, depth: usize, [own, next]: [usize; 2], body: impl Fn(&mut Self, usize)) {
        self.over(depth, &[&format!("state s{own}")], |this, depth| {
            this.over(depth, &[&format!("to s{next}"), &format!("to s{next} after=#0ms")], Self::guard);
            let times = ["success", "2#0ms", "100ms..300ms"].map(|time| format!("to s{next} after={time}"));
            this.line(depth, &times.each_ref().map(String::as_str));
            if this.below(4) == 0 {
                this.over(depth, &["leave"], Self::leaf);
            }
            body(this, depth);
        });
    }
}
