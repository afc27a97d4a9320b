//! BehaviorTree.CPP's own nodes, and the nodes that behave as each does.

use alloc::{format, vec::Vec};
use core::ops::RangeInclusive;

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::NodeId,
    value::{Value, milliseconds},
};

use super::{
    conditions::Answer,
    lowering::{LATE, Lowered, Lowering, Whole},
    markup::Attribute,
};

struct Builtin {
    names: &'static [&'static str],
    children: RangeInclusive<usize>,
    lower: fn(&mut Lowering<'_, '_>, &[NodeId]) -> Lowered,
}

const LEAF: RangeInclusive<usize> = 0..=0;
const ONE: RangeInclusive<usize> = 1..=1;
const ANY: RangeInclusive<usize> = 0..=usize::MAX;

const fn builtin(
    names: &'static [&'static str],
    children: RangeInclusive<usize>,
    lower: fn(&mut Lowering<'_, '_>, &[NodeId]) -> Lowered,
) -> Builtin {
    Builtin { names, children, lower }
}

#[rustfmt::skip]
static BUILTINS: [Builtin; 39] = [
    builtin(&["Sequence"], ANY, |this, all| this.control(Kind::Sequence, &[], all)),
    builtin(&["Fallback", "FallbackStar"], ANY, |this, all| this.control(Kind::Selector, &["memory"], all)),
    builtin(&["AsyncSequence"], ANY, |this, all| this.asynchronous(Kind::Sequence, &[], all)),
    builtin(&["AsyncFallback"], ANY, |this, all| this.asynchronous(Kind::Selector, &["memory"], all)),
    builtin(&["ReactiveSequence"], ANY, |this, all| this.control(Kind::Sequence, LATE, all)),
    builtin(&["ReactiveFallback"], ANY, |this, all| this.control(Kind::Selector, LATE, all)),
    builtin(&["SequenceWithMemory", "SequenceStar"], ANY, |this, all| this.control(Kind::Sequence, &["compat.keep_place"], all)),
    builtin(&["Parallel"], ANY, |this, all| this.parallel(all)),
    builtin(&["ParallelAll"], ANY, |this, all| this.parallel_all(all)),
    builtin(&["IfThenElse"], 2..=3, |this, all| Ok(this.add(Kind::If, &[], all))),
    builtin(&["WhileDoElse"], 2..=3, |this, all| Ok(this.add(Kind::If, LATE, all))),
    builtin(&["Switch2"], 3..=3, |this, all| this.switch(all)),
    builtin(&["Switch3"], 4..=4, |this, all| this.switch(all)),
    builtin(&["Switch4"], 5..=5, |this, all| this.switch(all)),
    builtin(&["Switch5"], 6..=6, |this, all| this.switch(all)),
    builtin(&["Switch6"], 7..=7, |this, all| this.switch(all)),
    builtin(&["TryCatch"], 2..=usize::MAX, |this, all| this.try_catch(all)),

    builtin(&["Inverter"], ONE, |this, one| Ok(this.add(Kind::Invert, &[], one))),
    builtin(&["ForceSuccess"], ONE, |this, one| Ok(this.add(Kind::ForceSuccess, &[], one))),
    builtin(&["ForceFailure"], ONE, |this, one| Ok(this.add(Kind::ForceFailure, &[], one))),
    builtin(&["Repeat"], ONE, |this, one| this.repeat("num_cycles", "failure", one)),
    builtin(&["RetryUntilSuccessful", "RetryUntilSuccesful"], ONE, |this, one| this.repeat("num_attempts", "success", one)),
    builtin(&["KeepRunningUntilFailure"], ONE, |this, one| Ok(this.until("failure", &["compat.yield"], one))),
    builtin(&["RunOnce"], ONE, |this, one| this.run_once(one)),
    builtin(&["Precondition"], ONE, |this, one| this.precondition(one[0])),
    builtin(&["Timeout"], ONE, |this, one| this.timeout(one)),
    builtin(&["Delay"], ONE, |this, one| this.delay(one[0])),
    builtin(&["LoopInt", "LoopBool", "LoopDouble", "LoopString"], ONE, |this, one| this.queue_loop(one[0])),
    builtin(&["SkipUnlessUpdated"], ONE, |this, one| this.when_updated(one[0], Answer::Skipped)),
    builtin(&["WaitValueUpdate"], ONE, |this, one| this.when_updated(one[0], Answer::Running)),
    builtin(&["BlackboardCheckInt", "BlackboardCheckDouble", "BlackboardCheckString", "BlackboardCheckBool"], ONE, |this, one| this.blackboard_check(one[0])),

    builtin(&["SubTree", "SubTreePlus"], LEAF, |this, _| this.subtree(this.require("ID")?.text())),
    builtin(&["AlwaysSuccess", "AlwaysFailure"], LEAF, |this, _| Ok(this.fixed(this.is("AlwaysSuccess")))),
    builtin(&["Script"], LEAF, |this, _| this.script(this.require("code")?)),
    builtin(&["ScriptCondition"], LEAF, |this, _| this.test(this.require("code")?, true)),
    builtin(&["SetBlackboard"], LEAF, |this, _| this.set_blackboard()),
    builtin(&["UnsetBlackboard"], LEAF, |this, _| this.unset_blackboard()),
    builtin(&["WasEntryUpdated"], LEAF, |this, _| this.was_updated().map(|test| this.titled(test))),
    builtin(&["Sleep"], LEAF, |this, _| this.timer(Kind::Wait, this.require("msec")?, &[])),
];

/// In a file of version 3, a leaf of one of these names may well be the game's.
const LEAVES_OF_VERSION_4: [&str; 5] = ["Sleep", "Script", "ScriptCondition", "UnsetBlackboard", "WasEntryUpdated"];

/// `None` if the element is not built in.
pub(super) fn lower(lowering: &mut Lowering<'_, '_>, children: &[NodeId]) -> Option<Lowered> {
    let builtin = BUILTINS.iter().find(|builtin| builtin.names.iter().any(|name| lowering.is(name)))?;
    let fits = builtin.children.contains(&children.len());
    let is_too_new = lowering.file.document.is_version_3 && LEAVES_OF_VERSION_4.contains(&lowering.name);
    if is_too_new || !builtin.names.contains(&lowering.name) {
        // A game may have its own `sleep` or `repeat`, so the built-in must fit in every way.
        let is_declared = lowering.data.project.tasks.contains_key(lowering.name);
        let has_shape = fits && children.is_empty() == (builtin.children == LEAF);
        let lowered = (has_shape && !is_declared).then(|| (builtin.lower)(lowering, children));
        return lowered.filter(|lowered| lowered.is_ok() || !children.is_empty());
    }
    if fits {
        return Some((builtin.lower)(lowering, children));
    }
    let wanted = match (*builtin.children.start(), *builtin.children.end()) {
        (_, 0) => "no children".into(),
        (_, 1) => "one child".into(),
        (least, usize::MAX) => format!("at least {least} children"),
        (least, most) if least == most => format!("{most} children"),
        (least, most) => format!("{least} or {most} children"),
    };
    Some(lowering.refuse(&format!("takes {wanted}, but has {}", children.len())))
}

impl Lowering<'_, '_> {
    fn control(&mut self, kind: Kind, flags: &[&'static str], children: &[NodeId]) -> Lowered {
        if children.is_empty() {
            let succeeds = kind != Kind::Selector;
            self.warn(&format!("has no children, so it always {}", if succeeds { "succeeds" } else { "fails" }));
            return Ok(self.fixed(succeeds));
        }
        Ok(self.add(kind, flags, children))
    }

    /// Lets the guards above be asked between two children, if the first has finished in the tick that started it.
    fn asynchronous(&mut self, kind: Kind, flags: &[&'static str], children: &[NodeId]) -> Lowered {
        let (passed, mut steps) = (self.own_key("passed"), Vec::from(children));
        for step in &mut steps[..children.len().saturating_sub(1)] {
            let facing = |this: &mut Self, node| {
                if kind == Kind::Sequence { node } else { this.add(Kind::Invert, &[], &[node]) }
            };
            let child = facing(self, *step);
            let pausing = self.yield_after_success(child, &passed);
            *step = facing(self, pausing);
        }
        let node = self.control(kind, flags, &steps)?;
        Ok(self.titled(node))
    }

    /// A loop yields after a pass that took no time. This one's first pass is the child, and its second ends it.
    fn yield_after_success(&mut self, child: NodeId, passed: &Value) -> NodeId {
        let is_first = self.expression(Kind::Check, &format!("not {passed}"), self.span);
        let note = self.expression(Kind::Set, &format!("{passed} = true"), self.span);
        let first = self.add(Kind::If, &[], &[child, note]);
        let pass = self.add(Kind::If, &[], &[is_first, first]);
        let passes = self.add(Kind::Repeat, &[], &[pass]);
        self.set(passes, "until", "failure", None);
        let has_passed = self.expression(Kind::Check, &format!("{passed}"), self.span);
        let whole = self.add(Kind::If, &[], &[passes, has_passed]);
        self.after(&format!("{passed} = false"), self.span, whole)
    }

    /// A count of children, and whether it was counted from the end.
    fn threshold(&self, ports: &[&str], default: i64, children: usize) -> Lowered<(Value, bool)> {
        let (port, children) = (ports.iter().find_map(|port| self.element.get(port)), children as i64);
        let written = match port.map(Attribute::whole).transpose()? {
            Some(Whole::Later(later)) => return Ok((later, false)),
            Some(Whole::Fixed(written)) => written,
            None => default,
        };
        match (if written < 0 { children + written + 1 } else { written }, port) {
            (count, Some(port)) if !(1..=children).contains(&count) => {
                Err(port.expected(&format!("from 1 to {children}, or from -{children} to -1, with these children")))
            }
            (count, _) => Ok((count.into(), written < 0)),
        }
    }

    fn parallel(&mut self, children: &[NodeId]) -> Lowered {
        if children.is_empty() {
            return self.control(Kind::Parallel, &[], children);
        }
        let ports = ["success_count", "success_threshold", "threshold"];
        let (successes, counts_skipped) = self.threshold(&ports, -1, children.len())?;
        // With the oldest spelling it fails only when success is out of reach.
        let default = if self.element.get("threshold").is_some() { -1 } else { 1 };
        let (failures, _) = self.threshold(&["failure_count", "failure_threshold"], default, children.len())?;

        let needs_all = counts_skipped && successes == (children.len() as i64).into();
        let flags: &[_] = if counts_skipped && !needs_all { &["compat.count_skipped"] } else { &[] };
        let node = self.add(Kind::Parallel, flags, children);
        let is_implied =
            matches!((&successes, &failures), (Value::Int(a), Value::Int(b)) if a + b > children.len() as i64);
        if !is_implied {
            self.set(node, "compat.failures", failures, None);
        }
        if !needs_all {
            self.set(node, "success", successes, None);
        }
        Ok(node)
    }

    fn parallel_all(&mut self, children: &[NodeId]) -> Lowered {
        if children.is_empty() {
            return self.control(Kind::Parallel, &[], children);
        }
        let (failures, _) = self.threshold(&["max_failures"], 1, children.len())?;
        let node = self.add(Kind::Parallel, &["compat.wait_all"], children);
        self.set(node, "compat.failures", failures, None);
        Ok(node)
    }

    fn try_catch(&mut self, children: &[NodeId]) -> Lowered {
        let on_halt = self.flag("catch_on_halt", false)?;
        let (steps, catch) = children.split_at(children.len() - 1);
        let steps = self.add(Kind::Sequence, &[], steps);
        let node = if on_halt {
            self.add(Kind::Finally, &["compat.on_failure", "compat.on_abort"], &[steps, catch[0]])
        } else {
            let (success, catch) = (self.fixed(true), self.add(Kind::ForceFailure, &[], catch));
            self.add(Kind::If, &[], &[steps, success, catch])
        };
        Ok(self.titled(node))
    }

    fn until(&mut self, result: &str, pace: &[&'static str], child: &[NodeId]) -> NodeId {
        let node = self.add(Kind::Repeat, &[pace, &["compat.last_result"]].concat(), child);
        self.set(node, "until", result, None);
        node
    }

    fn repeat(&mut self, port: &str, until: &str, child: &[NodeId]) -> Lowered {
        let port = self.require(port)?;
        let count = match port.whole()? {
            // Not `compat.eager`: a loop that waits for a sibling, or is under a guard, must let those have a turn.
            Whole::Fixed(-1) => return Ok(self.until(until, &["compat.hurry"], child)),
            Whole::Fixed(count) => count.max(0).into(),
            Whole::Later(count) => {
                Value::Expression(format!("compat({count} == -1 ? {} : max({count} + 0, 0))", i64::MAX).into())
            }
        };
        let node = self.until(until, &[], child);
        self.set(node, "count", count, Some(port.span));
        Ok(node)
    }

    fn run_once(&mut self, child: &[NodeId]) -> Lowered {
        let afterwards = if self.flag("then_skip", true)? { "compat.skip" } else { "compat.last_result" };
        let node = self.add(Kind::Limit, &[afterwards], child);
        self.set(node, "count", 1, None);
        Ok(node)
    }

    fn precondition(&mut self, child: NodeId) -> Lowered {
        let otherwise = self.answer("else", Answer::Failure)?;
        let test = self.test(self.require("if")?, true)?;
        Ok(self.gate(test, child, otherwise, &[]))
    }

    fn timer(&mut self, kind: Kind, port: &Attribute<'_>, children: &[NodeId]) -> Lowered {
        let duration = match port.port().unquoted() {
            later @ (Value::Key(_) | Value::Variable(_)) => Value::Expression(format!("number({later}) * 1ms").into()),
            length => length
                .as_number()
                .and_then(milliseconds)
                .ok_or_else(|| port.expected("a number of milliseconds"))?
                .into(),
        };
        let node = self.add(kind, &[], children);
        self.set(node, "duration", duration, Some(port.span));
        Ok(node)
    }

    fn timeout(&mut self, child: &[NodeId]) -> Lowered {
        match self.require("msec")? {
            // That is no limit.
            port if port.port().unquoted().as_number() == Some(0.0) => Ok(self.add(Kind::Sequence, &[], child)),
            port => self.timer(Kind::Timeout, port, child),
        }
    }

    fn delay(&mut self, child: NodeId) -> Lowered {
        let wait = self.timer(Kind::Wait, self.require("delay_msec")?, &[])?;
        let node = self.add(Kind::If, &[], &[wait, child]);
        Ok(self.titled(node))
    }
}
