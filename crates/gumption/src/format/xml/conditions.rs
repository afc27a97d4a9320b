//! Scripts, and the conditions that any node may have, as `if` and `finally` nodes around it.

use alloc::format;

use gumption_nodes::Kind;
use gumption_script::diagnostic::{NodeId, Span};

use super::{
    lowering::{LATE, Lowered, Lowering, Refusal},
    markup::Attribute,
    script::{Translation, translate},
};

/// What a node answers in place of its child.
#[derive(Clone, Copy)]
pub(super) enum Answer {
    Success,
    Failure,
    Skipped,
    Running,
}

type Wrap = fn(&mut Lowering<'_, '_>, &Attribute<'_>, NodeId) -> Lowered;

/// From the inside out. A result that a precondition forces still runs the scripts that follow results.
const CONDITIONS: [(&str, Wrap); 8] = [
    ("_onHalted", |this, script, node| this.then(script, node, &["compat.on_abort"])),
    ("_while", |this, script, node| {
        let test = this.test(script, true)?;
        Ok(this.gate(test, node, Answer::Skipped, LATE))
    }),
    ("_skipIf", |this, script, node| this.unless(script, node, Answer::Skipped)),
    ("_successIf", |this, script, node| this.unless(script, node, Answer::Success)),
    ("_failureIf", |this, script, node| this.unless(script, node, Answer::Failure)),
    ("_onSuccess", |this, script, node| this.then(script, node, &["compat.on_success"])),
    ("_onFailure", |this, script, node| this.then(script, node, &["compat.on_failure"])),
    ("_post", |this, script, node| this.then(script, node, &["compat.on_success", "compat.on_failure"])),
];

pub(super) fn names() -> [&'static str; 8] {
    CONDITIONS.map(|(name, _)| name)
}

impl Lowering<'_, '_> {
    pub(super) fn with_conditions(&mut self, mut node: NodeId) -> NodeId {
        for (name, wrap) in CONDITIONS {
            if let Some(script) = self.element.get(name) {
                self.span = script.span;
                node = wrap(self, script, node).unwrap_or_else(|refusal| self.invalid(refusal, alloc::vec![node]));
            }
        }
        // Editors add attributes of their own with a `_`, so only near misses are told.
        for unknown in self.element.attributes.iter().filter(|attribute| attribute.name.starts_with('_')) {
            let near = self.data.report.nearest(unknown.name, names());
            if near.is_some_and(|near| !near.eq_ignore_ascii_case(unknown.name)) {
                let warning = self.file.document.error(unknown.name, format!("`{}` has no effect", unknown.name));
                self.data.report.add(warning.suggesting(near).error_if(false));
            }
        }
        node
    }

    fn then(&mut self, script: &Attribute<'_>, node: NodeId, endings: &[&'static str]) -> Lowered {
        let clean_up = self.script(script)?;
        Ok(self.add(Kind::Finally, endings, &[node, clean_up]))
    }

    fn unless(&mut self, script: &Attribute<'_>, node: NodeId, answer: Answer) -> Lowered {
        let test = self.test(script, false)?;
        Ok(self.gate(test, node, answer, &[]))
    }

    /// Runs `node` if `test` succeeds, and else has this answer.
    pub(super) fn gate(&mut self, test: NodeId, node: NodeId, otherwise: Answer, flags: &[&'static str]) -> NodeId {
        match otherwise {
            Answer::Failure => self.add(Kind::If, flags, &[test, node]),
            Answer::Skipped => self.add(Kind::If, &[flags, &["compat.skip"]].concat(), &[test, node]),
            Answer::Success => {
                let success = self.fixed(true);
                self.add(Kind::If, flags, &[test, node, success])
            }
            // A reactive node asks again on each tick by itself.
            Answer::Running if flags.contains(&"reactive") => {
                let running = self.add(Kind::Running, &[], &[]);
                self.add(Kind::If, flags, &[test, node, running])
            }
            Answer::Running => {
                let patient = self.add(Kind::Repeat, &[], &[test]);
                self.set(patient, "until", "success", None);
                self.add(Kind::If, flags, &[patient, node])
            }
        }
    }

    pub(super) fn answer(&self, port: &str, default: Answer) -> Lowered<Answer> {
        let Some(port) = self.element.get(port) else { return Ok(default) };
        Ok(match &*port.text().to_ascii_uppercase() {
            "SUCCESS" => Answer::Success,
            "FAILURE" => Answer::Failure,
            "SKIPPED" => Answer::Skipped,
            "RUNNING" => Answer::Running,
            _ => return Err(port.expected("`SUCCESS`, `FAILURE`, `SKIPPED` or `RUNNING`")),
        })
    }

    /// A node that runs a script, and succeeds.
    pub(super) fn script(&mut self, script: &Attribute<'_>) -> Lowered {
        Ok(match &*self.translation(script)?.assignments {
            "" => self.fixed(true),
            assignments => self.expression(Kind::Set, assignments, script.span),
        })
    }

    /// A node that runs a script, and succeeds if the truth of its value is `wanted`.
    pub(super) fn test(&mut self, script: &Attribute<'_>, wanted: bool) -> Lowered {
        let Translation { assignments, truth } = self.translation(script)?;
        let check = self.expression(Kind::Check, &if wanted { truth } else { format!("not {truth}") }, script.span);
        Ok(if assignments.is_empty() { check } else { self.after(&assignments, script.span, check) })
    }

    /// Makes the assignments, then runs `node`. It is an `if`, since a sequence would hide that the node is skipped.
    pub(super) fn after(&mut self, assignments: &str, span: Span, node: NodeId) -> NodeId {
        let set = self.expression(Kind::Set, assignments, span);
        self.add(Kind::If, &[], &[set, node])
    }

    fn translation(&mut self, script: &Attribute<'_>) -> Lowered<Translation> {
        self.note_enums(script);
        translate(&script.value)
            .map_err(|why| Refusal(script.span, format!("cannot read the script in `{}`: {why}", script.name)))
    }
}
