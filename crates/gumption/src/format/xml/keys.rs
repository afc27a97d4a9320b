//! The built-in nodes that read and write the blackboard by other means than scripts.

use alloc::{format, string::String, vec, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{Lint, NodeId},
    value::Value,
};

use super::{
    conditions::Answer,
    lowering::{Lowered, Lowering},
    markup::Attribute,
};
use crate::tree::IndirectWrite;

impl Lowering<'_, '_> {
    /// Text makes a new entry of text, and is read as the type of an entry that is there.
    pub(super) fn set_blackboard(&mut self) -> Lowered {
        let value = self.element.get_even_blank("value").map_or("".into(), Attribute::literal);
        let is_only_text = |text: &str| value.unquoted() == value && !text.contains(';');
        let pieces = match &value {
            Value::Key(_) | Value::Text(_) if !value.as_text().is_some_and(is_only_text) => {
                vec![String::new(), " = has(".into(), format!(") ? compat_like({value}, "), format!(") : {value}")]
            }
            _ => vec![String::new(), format!(" = {value}")],
        };
        self.write("output_key", pieces)
    }

    pub(super) fn unset_blackboard(&mut self) -> Lowered {
        self.write("key", vec![String::new(), " = none".into()])
    }

    /// The assignment that has the port's key between its pieces. In braces, the port is a key that holds that one's name.
    fn write(&mut self, port: &str, pieces: Vec<String>) -> Lowered {
        let port = self.require(port)?;
        let holder @ Value::Key(_) = port.port() else {
            return Ok(self.expression(Kind::Set, &pieces.join(&format!("{}", port.key())), self.span));
        };
        let success = self.fixed(true);
        let default = self.add(Kind::Default, &[], &[success]);
        let switch = self.add(Kind::Switch, &["memory"], &[default]);
        self.set(switch, "expression", Value::Expression(format!("text({holder})").into()), Some(port.span));
        // Most of its cases are never taken.
        let lints = [Lint::UnreadKey, Lint::ShadowedKey, Lint::ImpossibleValue, Lint::UnwrittenValue].map(Lint::name);
        self.allow(switch, &lints.join(" "));
        self.data.project.indirect_writes.push(IndirectWrite { switch, pieces });
        Ok(self.titled(switch))
    }

    /// A key for this node alone. Its `_` keeps it from being remapped.
    pub(super) fn own_key(&self, role: &str) -> Value {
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

    /// Takes one item of a `;`-separated queue for each pass. A queue in a key is copied when it first has an item.
    pub(super) fn queue_loop(&mut self, child: NodeId) -> Lowered {
        let (span, if_empty) = (self.span, self.answer("if_empty", Answer::Success)?);
        let (queue, ended) = (self.own_key("queue"), self.own_key("ended"));
        let (items, start) = match self.element.get("queue").map_or("".into(), Attribute::literal) {
            key @ Value::Key(_) => {
                (format!("(has({queue}) ? {queue} : has({key}) ? text({key}) : \"\")"), "none".into())
            }
            items => (format!("{queue}"), format!("text({items})")),
        };
        let first = format!("compat_first({items})");
        let item = match &*self.name.to_ascii_lowercase() {
            "loopint" => format!("round(number({first}))"),
            "loopdouble" => format!("number({first})"),
            "loopbool" => format!("bool({first})"),
            _ => first,
        };
        let hand_out = self.element.get("value").map_or(String::new(), |port| format!("{} = {item}; ", port.key()));
        let take = format!("{hand_out}{queue} = compat_rest({items})");

        let has_item = self.expression(Kind::Check, &format!("{items} != \"\""), span);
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
        let whole = self.after(&format!("{ended} = false; {queue} = {start}"), span, whole);
        Ok(self.titled(whole))
    }
}
