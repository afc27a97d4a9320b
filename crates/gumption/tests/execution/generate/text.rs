//! A random tree as a `.bt` file.

use std::fmt::{self, Write};

use super::{
    After, Amount, Argument, COOLDOWN_NAMES, Compat, Consideration, DEFAULT_ARGUMENT, Hook, Input, Key, Modifiers, Own,
    Place, Sample, Signal, Spec, Style, TIME_UNIT,
};

const GLOBALS: &str = "  key $k int initial=0 global\n  key $d duration initial=100ms global\n";
const E: &str = "  key $e global\n";
const OWN: &str = "  key $_own int initial=0\n";

impl Sample {
    pub(crate) fn text(&self) -> String {
        let mut text = format!("tree main\n{GLOBALS}{E}{OWN}  key $p int initial=1\n");
        self.write(&mut text, 0, 1, None);
        for (id, spec) in self.specs.iter().enumerate() {
            let (above, below) = match spec {
                Spec::Run(_) => ("", String::new()),
                Spec::Recursive(_) => ("  limit 1000000\n", String::new()),
                Spec::Again { then, .. } => ("  sequence\n", format!("    run t{id}{then}\n")),
                _ => continue,
            };
            let (e, own) = match self.compat[id].own {
                Own::Declared => (E, OWN),
                Own::NotRemapped => ("", OWN),
                Own::Remapped => ("", ""),
                Own::Port(_) => (E, ""),
            };
            write!(text, "tree t{id} p={DEFAULT_ARGUMENT}\n{GLOBALS}{e}{own}{above}").unwrap();
            self.write(&mut text, self.children[id][0], 1 + usize::from(!above.is_empty()), None);
            text += &below;
        }
        text
    }

    fn write(&self, text: &mut String, id: usize, depth: usize, weight: Option<u64>) {
        let (indent, spec) = ("  ".repeat(depth), &self.specs[id]);
        let weight = weight.map_or(String::new(), |weight| format!(" weight={weight}"));
        let label = flag(self.has_label(id), &format!("@n{id}"));
        writeln!(text, "{indent}{}{}{}{weight}{label}", self.line(id), self.modifiers[id], self.compat[id]).unwrap();
        if spec.argument().is_some() {
            return;
        }
        if let Spec::Option { considerations, .. } = spec {
            for (index, consideration) in considerations.iter().enumerate() {
                writeln!(text, "{indent}  consider {}", self.consideration(id, index, consideration)).unwrap();
            }
        }
        if self.is_in_squad && matches!(spec, Spec::State { .. } | Spec::Claim(_) | Spec::Finally { .. }) {
            return self.write_for_squad(text, id, depth + 1);
        }
        let reports = |state: usize| matches!(self.specs[state], Spec::State { reports: true, .. });
        let open = |name| format!("sequence\n{indent}    open_{name}!");
        let close = |name| format!("sequence\n{indent}    force_success\n{indent}      close_{name}!");
        for (index, &child) in self.children[id].iter().enumerate() {
            let above = match (spec, index) {
                (Spec::Switch(..), 2) => Some("default".into()),
                (Spec::Switch(..), _) => Some(format!("case {index}")),
                (Spec::Finally { reports: true }, 0) => Some(open(id.to_string())),
                (Spec::Finally { reports: true }, _) => Some(close(id.to_string())),
                (&Spec::Hook { hook: Hook::Enter, state }, _) if reports(state) => Some(open(format!("s{state}"))),
                (&Spec::Hook { hook: Hook::Exit, state }, _) if reports(state) => Some(close(format!("s{state}"))),
                _ => None,
            };
            above.iter().for_each(|above| writeln!(text, "{indent}  {above}").unwrap());
            let weight = if let Spec::Random { weights, .. } = spec { Some(weights[index]) } else { None };
            self.write(text, child, depth + 1 + usize::from(above.is_some()), weight.filter(|&weight| weight != 1));
        }
    }

    /// The children of a state or a claim, which tell the world of it; or of a `finally`, which do not.
    fn write_for_squad(&self, text: &mut String, id: usize, depth: usize) {
        let (indent, children) = ("  ".repeat(depth), &self.children[id]);
        if let Spec::Claim(place) = self.specs[id] {
            writeln!(text, "{indent}finally\n{indent}  sequence\n{indent}    open_{}!", place.name()).unwrap();
            self.write(text, children[0], depth + 2, None);
            return writeln!(text, "{indent}  close_{}!", place.name()).unwrap();
        }
        let hooks = [(Hook::Enter, "enter", "open"), (Hook::Exit, "exit", "close")];
        let is_hook = |part: usize, which| matches!(self.specs[part], Spec::Hook { hook, .. } if hook == which);
        for (hook, word, report) in hooks.into_iter().filter(|_| matches!(self.specs[id], Spec::State { .. })) {
            writeln!(text, "{indent}{word}\n{indent}  sequence\n{indent}    {report}_state!").unwrap();
            let part = children.iter().find(|&&part| is_hook(part, hook));
            part.into_iter().for_each(|&part| self.write(text, self.children[part][0], depth + 2, None));
        }
        let others = children.iter().filter(|&&part| !is_hook(part, Hook::Enter) && !is_hook(part, Hook::Exit));
        others.for_each(|&part| self.write(text, part, depth, None));
    }

    fn consideration(&self, option: usize, index: usize, consideration: &Consideration) -> String {
        let input = match consideration.input {
            Input::Scorer => self.task(option, "rate", &format!("s{option}_{index}"), ""),
            Input::Key(key) => key.to_string(),
            Input::Half(key) => format!("({key} / 2)"),
            Input::IsOne(key) => format!("({key} == 1)"),
            Input::Target => format!("$g{option}"),
        };
        let range = match consideration.range {
            None => String::new(),
            Some([0.0, to]) => format!(" to={to}"),
            Some([from, to]) => format!(" from={from} to={to}"),
        };
        format!("{input}{range} {}", consideration.curve.0).trim_end().into()
    }

    /// A call of the task `name`, or of the world's `method` that stands for it.
    fn task(&self, id: usize, method: &str, name: &str, mark: &str) -> String {
        if self.is_method(id) { format!("{method}{mark} id={name}") } else { format!("{name}{mark}") }
    }

    fn line(&self, id: usize) -> String {
        let Compat { has_bare_number, is_loose, .. } = self.compat[id];
        // Every other node leaves out what is the default.
        let unless_default = |is_default: bool, text: &str| flag(!is_default || id.is_multiple_of(2), text);
        let style = |style: Style, default: Style| {
            let words = ["memory", "reactive", "reactive compat.late"];
            unless_default(style == default, words[style as usize])
        };
        let time = |amount: Amount| match amount {
            Amount::Fixed(time) if has_bare_number => format!("compat.ms={time}"),
            Amount::Fixed(time) => format!("{time}ms"),
            Amount::Key(Key::D) => Key::D.to_string(),
            Amount::Key(key) => format!("({key} * {TIME_UNIT}ms)"),
        };
        let range = |shortest: u64| match self.spread(id) {
            0 => format!("{shortest}ms"),
            spread => format!("{shortest}ms..{}ms", shortest + spread),
        };
        let span = |amount: Amount| match amount {
            Amount::Fixed(shortest) if !has_bare_number => range(shortest),
            _ => time(amount),
        };
        let setting =
            |name: &str, value: Option<String>| value.map_or(String::new(), |value| format!(" {name}={value}"));
        let count = |amount: Amount| match amount {
            Amount::Fixed(count) if has_bare_number => format!("compat.max_loop={}", count as f64 - 0.5),
            Amount::Fixed(count) => count.to_string(),
            Amount::Key(key) => key.to_string(),
        };
        let result = |succeeded: bool| if succeeded { "success" } else { "failure" };
        use Style::{Memory, Reactive};
        match self.specs[id] {
            Spec::Chain { sequence, style: chosen, shuffle } => format!(
                "{}{}{}",
                if sequence { "sequence" } else { "selector" },
                style(chosen, if sequence || shuffle { Memory } else { Reactive }),
                flag(shuffle, "shuffle")
            ),
            Spec::If(chosen) => format!("if{}", style(chosen, Memory)),
            Spec::Parallel { style: chosen, success } => {
                let success = success.map_or(String::new(), |success| format!(" success={success}"));
                format!("parallel{}{success}", style(chosen, Memory))
            }
            Spec::Race(chosen) => format!("race{}", style(chosen, Memory)),
            Spec::Random { style: chosen, .. } => format!("random{}", style(chosen, Memory)),
            Spec::Utility { style: chosen, margin, hold } => format!(
                "utility{}{}{}",
                style(chosen, Reactive),
                unless_default(margin == 0.1, &format!("margin={margin}")),
                unless_default(hold == 250 && self.spread(id) == 0, &format!("hold={}", range(hold)))
            ),
            Spec::Option { weight, commit, keep, compensate, has_targets, .. } => format!(
                "option o{id}{}{}{}{}{}{}",
                setting("hold", self.modifiers[id].hold.map(range)),
                unless_default(weight == 1.0, &format!("weight={weight}")),
                unless_default(compensate, &format!("compensate={compensate}")),
                flag(commit, "commit"),
                flag(keep, "keep"),
                flag(has_targets, &format!("each={} into=$g{id}", self.targets(id)))
            ),
            Spec::Invert => "invert".into(),
            Spec::Force(succeeded) => format!("force_{}", result(succeeded)),
            Spec::Call(target, argument) => format!("run t{target}{argument}"),
            Spec::Run(argument) | Spec::Recursive(argument) | Spec::Again { first: argument, .. } => {
                format!("run t{id}{argument}")
            }
            Spec::Repeat { count: passes, until, last_result } => format!(
                "repeat{}{}{}",
                passes.map_or(flag(has_bare_number, "compat.max_loop=-1"), |passes| format!(" {}", count(passes))),
                until.map_or(String::new(), |until| format!(" until={}", result(until))),
                flag(last_result, "compat.last_result"),
            ),
            Spec::Timeout { limit, tick_end } => {
                format!("timeout {}{}", span(limit), flag(tick_end, "compat.tick_end"))
            }
            Spec::Cooldown { length, after_any } => {
                let after = if after_any { "after=any" } else { "after=success" };
                format!("cooldown {}{}", span(length), unless_default(!after_any, after))
            }
            Spec::Limit(most) => format!("limit {}", count(most)),
            Spec::Wait { shortest, spread, tick_end } => {
                let length = match shortest {
                    Amount::Fixed(shortest) if spread > 0 || (!has_bare_number && id.is_multiple_of(2)) => {
                        format!("{shortest}ms..{}ms", shortest + spread)
                    }
                    _ => time(shortest),
                };
                format!("wait {length}{}", flag(tick_end, "compat.tick_end"))
            }
            Spec::Fixed(succeeded) => result(succeeded).into(),
            Spec::Running => "running".into(),
            Spec::Condition if self.modifiers[id].draws => format!("gamble? id=c{id}"),
            Spec::Action { .. } if self.modifiers[id].draws => format!("fidget id=a{id}"),
            Spec::Condition => self.task(id, "holds", &format!("c{id}"), "?"),
            Spec::Instant { is_sure: false } => self.task(id, "attempt", &format!("i{id}"), "!"),
            Spec::Instant { is_sure: true } => self.task(id, "perform", &format!("sure_{id}"), "!"),
            Spec::Action { sleeps: false } => self.task(id, "labor", &format!("a{id}"), ""),
            Spec::Action { sleeps: true } => self.task(id, "slumber", &format!("z{id}"), ""),
            Spec::Check(key, value) if self.is_method(id) && is_loose => {
                format!("equals? left={key} right=\"{value}\" unknown=1 compat.loose")
            }
            Spec::Check(key, value) if self.is_method(id) => format!("equals? {key} {value}"),
            Spec::Check(key, value) => format!("check {key} == {value}"),
            Spec::Step(key) if self.is_method(id) => format!("assign! {key} (({key} + 1) % 3)"),
            Spec::Step(key) => format!("set {key} = ({key} + 1) % 3"),
            Spec::Provide(provides) => format!("set $e = {}", if provides { "1" } else { "none" }),
            Spec::Report => format!("report! {} {}", Key::P, Key::Own),
            Spec::On => "on hit".into(),
            Spec::Switch(key, chosen) => format!("switch {key}{}", style(chosen, Reactive)),
            Spec::Ensure => "ensure $e".into(),
            Spec::Every(length) => format!("every {}", span(length)),
            Spec::Service(interval) => format!("service {}", span(interval)),
            Spec::Finally { .. } => "finally".into(),
            Spec::Custom(chosen) => self.task(id, "steer", &format!("x{id}"), "") + &style(chosen, Memory),
            Spec::States => "states".into(),
            Spec::State { is_sealed, .. } => format!("state s{id}{}", flag(is_sealed, "sealed")),
            Spec::Line { target, after, is_urgent } => {
                let after = after.map(|after| match after {
                    After::Time(shortest) => range(shortest),
                    After::Result(succeeded) => result(succeeded).into(),
                });
                format!("to s{target}{}{}", setting("after", after), flag(is_urgent, "urgent"))
            }
            Spec::Hook { hook, .. } => ["enter", "exit", "leave"][hook as usize].into(),
            Spec::Uninterrupted => "uninterrupted".into(),
            Spec::Pause => "pause".into(),
            Spec::For { key, until_success } => {
                format!("for {key} each={}{}", self.targets(id), flag(until_success, "until=success"))
            }
            Spec::Refresh => self.refreshed(id).map_or(format!("sure_{id}!"), |target| format!("refresh @n{target}")),
            Spec::Receive { signal, into, within, waits } => format!(
                "{} {signal}{}{}",
                if waits { "await" } else { "receive" },
                setting("into", into.map(|key| if signal == Signal::Hit { key.to_string() } else { "$e".into() })),
                setting("within", within.map(range))
            ),
            Spec::Await(key, value) => format!("await ({key} == {value})"),
            Spec::Send { signal, value } => format!(
                "send {signal}{}{}",
                setting("value", value.map(|key| key.to_string())),
                flag(self.is_in_squad && !id.is_multiple_of(3), "to=squad")
            ),
            Spec::Claim(place) => format!(
                "claim {}{}{}",
                place.name(),
                unless_default(place.slots() == 1, &format!("slots={}", place.slots())),
                if let Place::Cover(key) = place { format!(" of={key}") } else { String::new() }
            ),
        }
    }
}

fn flag(is_on: bool, text: &str) -> String {
    if is_on { format!(" {text}") } else { String::new() }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["$k", "$p", "$_own", "$d"][*self as usize])
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["hit", "call"][*self as usize])
    }
}

/// Those that do not change how a time or a task is written.
impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", flag(self.resumes, "resume"), flag(self.avoids > 0, &format!("avoid={}", self.avoids)))?;
        self.within.iter().try_for_each(|within| write!(f, " pick=weighted within={within}"))?;
        self.name.iter().try_for_each(|&name| write!(f, " {}", COOLDOWN_NAMES[name]))
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => Ok(()),
            Self::Fixed(value) => write!(f, " {value}"),
            Self::Reference(key) => write!(f, " p={key}"),
            Self::Computed(key) => write!(f, " p=(({key} + 1) % 3)"),
        }
    }
}

impl fmt::Display for Compat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = [
            (self.skips, "skip"),
            (self.repeats_result, "last_result"),
            (self.keeps_place, "keep_place"),
            (self.waits_for_all, "wait_all"),
            (self.counts_skipped, "count_skipped"),
            (self.hurries, "hurry"),
            (self.yields, "yield"),
            (self.is_eager, "eager"),
            (self.hooks[0], "on_failure"),
            (self.hooks[1], "on_success"),
            (self.hooks[2], "on_abort"),
            (matches!(self.own, Own::NotRemapped | Own::Remapped), "autoremap"),
            (self.own == Own::Remapped, "remap_all"),
        ];
        flags.iter().filter(|(is_on, _)| *is_on).try_for_each(|(_, name)| write!(f, " compat.{name}"))?;
        match (self.failures, self.own) {
            (Some(failures), _) => write!(f, " compat.failures={failures}"),
            (_, Own::Port(Some(first))) => write!(f, " compat.ports _own={first}"),
            (_, Own::Port(None)) => write!(f, " compat.ports _own={}", Key::Own),
            _ => Ok(()),
        }
    }
}
