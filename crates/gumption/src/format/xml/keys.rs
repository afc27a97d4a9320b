//! The built-in nodes that read and write the blackboard by other means than scripts.

use alloc::{format, string::String};

use super::{
    conditions::Answer,
    lower::{LATE, Lowered, Lowering},
};
use crate::tree::{Kind, NodeId, Value};

impl Lowering<'_, '_> {
    pub(super) fn set_blackboard(&mut self) -> Lowered {
        let key = self.require("output_key")?.key();
        Ok(self.expression(Kind::Set, &format!("{key} = {}", self.operand("value")), self.span))
    }

    pub(super) fn unset_blackboard(&mut self) -> Lowered {
        Ok(self.expression(Kind::Set, &format!("{} = none", self.require("key")?.key()), self.span))
    }

    fn operand(&self, port: &str) -> Value {
        self.element.get(port).map_or("".into(), |port| port.port())
    }

    /// A test of two ports, which is false if either is a key with no value.
    fn equality(&mut self, ports: [&str; 2]) -> NodeId {
        let [a, b] = ports.map(|port| match self.operand(port) {
            // `1.50` equals 1.5.
            text if text.unquoted().as_number().is_some() => text.unquoted(),
            other => other,
        });
        let present = [&a, &b].into_iter().filter(|operand| matches!(operand, Value::Key(_)));
        let present: String = present.map(|key| format!("has({key}) and ")).collect();
        self.expression(Kind::Check, &format!("{present}compat({a} == {b})"), self.span)
    }

    /// A chain of `if`s, since a case may be a key, may be given twice, and may be text for a number.
    pub(super) fn switch(&mut self, children: &[NodeId]) -> Lowered {
        self.require("variable")?;
        let mut otherwise = children[children.len() - 1];
        for (index, &child) in children[..children.len() - 1].iter().enumerate().rev() {
            let test = self.equality(["variable", &format!("case_{}", index + 1)]);
            otherwise = self.add(Kind::If, LATE, &[test, child, otherwise]);
        }
        Ok(self.titled(otherwise))
    }

    pub(super) fn blackboard_check(&mut self, child: NodeId) -> Lowered {
        let otherwise = self.answer("return_on_mismatch", Answer::Failure)?;
        let test = self.equality(["value_A", "value_B"]);
        let gate = self.gate(test, child, otherwise, LATE);
        Ok(self.titled(gate))
    }

    /// A key for this node alone. Its `_` keeps it from being remapped.
    fn own_key(&self, role: &str) -> Value {
        Value::Key(format!("_{role}{}", self.data.nodes.len()).into())
    }

    /// Succeeds if the entry has changed since this node last looked.
    pub(super) fn was_updated(&mut self) -> Lowered {
        let (entry, seen) = (self.require("entry")?.key(), self.own_key("seen"));
        self.warn("notices a new value, but not the same value written again");
        let differs = format!("has({entry}) and not (has({seen}) and compat({seen} == {entry}))");
        let test = self.expression(Kind::Check, &differs, self.span);
        let note = self.expression(Kind::Set, &format!("{seen} = {entry}"), self.span);
        Ok(self.add(Kind::Sequence, &[], &[test, note]))
    }

    pub(super) fn when_updated(&mut self, child: NodeId, otherwise: Answer) -> Lowered {
        let test = self.was_updated()?;
        let gate = self.gate(test, child, otherwise, &[]);
        Ok(self.titled(gate))
    }

    /// Takes one item of a `;`-separated queue for each pass. A queue in a key is used up.
    pub(super) fn queue_loop(&mut self, child: NodeId) -> Lowered {
        let (span, if_empty) = (self.span, self.answer("if_empty", Answer::Success)?);
        let (queue, start) = match self.operand("queue") {
            key @ Value::Key(_) => (key, String::new()),
            items => (self.own_key("queue"), format!("; {} = text({items})", self.own_key("queue"))),
        };
        let (ended, first) = (self.own_key("ended"), format!("compat_first(text({queue}))"));
        let item = match &*self.name.to_ascii_lowercase() {
            "loopint" => format!("round(number({first}))"),
            "loopdouble" => format!("number({first})"),
            "loopbool" => format!("bool({first})"),
            _ => first,
        };
        let take = format!("{} = {item}; {queue} = compat_rest(text({queue}))", self.require("value")?.key());

        let has_item = self.expression(Kind::Check, &format!("has({queue}) and text({queue}) != \"\""), span);
        // A loop that runs on with an empty queue looks at it again in each tick.
        let stops = !matches!(if_empty, Answer::Running);
        let (item, result) = (self.after(&take, span, child), self.fixed(!stops));
        let end = self.after(&format!("{ended} = {stops}"), span, result);
        let pass = self.add(Kind::If, &[], &[has_item, item, end]);
        let passes = self.add(Kind::Repeat, &["compat.yield"], &[pass]);
        self.set(passes, "until", "failure", None);

        let child_failed = self.expression(Kind::Check, &format!("not {ended}"), span);
        let failure = self.fixed(false);
        let result = self.gate(child_failed, failure, if_empty, &[]);
        let whole = self.add(Kind::If, &[], &[passes, result]);
        let whole = self.after(&format!("{ended} = false{start}"), span, whole);
        Ok(self.titled(whole))
    }
}
