//! The built-in nodes that compare ports: `Switch` and `BlackboardCheck`.

use alloc::{format, string::String};

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{Lint, NodeId},
    value::Value,
};

use super::{
    conditions::Answer,
    lowering::{LATE, Lowered, Lowering},
    markup::Attribute,
};

impl Lowering<'_, '_> {
    /// A chain of `if`s, since a case may be a key, may be given twice, and may be text for a number.
    pub(super) fn switch(&mut self, children: &[NodeId]) -> Lowered {
        let variable = self.require("variable")?.text_port();
        let mut otherwise = children[children.len() - 1];
        for (index, &child) in children[..children.len() - 1].iter().enumerate().rev() {
            let test = match self.element.get_even_blank(&format!("case_{}", index + 1)) {
                Some(case) => self.case(&variable, &case.text_port()),
                None => self.fixed(false),
            };
            otherwise = self.add(Kind::If, LATE, &[test, child, otherwise]);
        }
        Ok(self.titled(otherwise))
    }

    fn case(&mut self, variable: &Value, case: &Value) -> NodeId {
        let function = if self.file.document.is_version_3 { "compat_match_text" } else { "compat_match" };
        let matches = |this: &mut Self, a: &Value, b: &Value| this.comparison([a, b], &format!("{function}({a}, {b})"));
        let as_written = matches(self, variable, case);
        let enums = [variable, case].map(|text| self.enum_key(text));
        let [a, b] = match &enums {
            [None, None] => return as_written,
            [a, b] => [a.as_ref().unwrap_or(variable), b.as_ref().unwrap_or(case)],
        };
        let as_enum = matches(self, a, b);
        // Most such cases are only text, and no game writes a key of that name.
        self.allow(as_enum, Lint::UndeclaredKey.name());
        self.add(Kind::Selector, &["memory"], &[as_written, as_enum])
    }

    pub(super) fn blackboard_check(&mut self, child: NodeId) -> Lowered {
        let otherwise = self.answer("return_on_mismatch", Answer::Failure)?;
        let [a, b] = ["value_A", "value_B"].map(|port| self.element.get(port).map_or("".into(), Attribute::text_port));
        let test = match [a.unquoted(), b.unquoted()] {
            _ if self.is("BlackboardCheckString") => format!("compat_match_text({a}, {b})"),
            // Both may hold text, which `==` would compare as text.
            [Value::Key(_), Value::Key(_)] => format!("compat({a} + 0 == {b})"),
            [a, b] => format!("compat({a} == {b})"),
        };
        let test = self.comparison([&a, &b], &test);
        let gate = self.gate(test, child, otherwise, LATE);
        Ok(self.titled(gate))
    }

    /// A test that is false if an operand is a key with no value.
    fn comparison(&mut self, operands: [&Value; 2], test: &str) -> NodeId {
        let keys = operands.into_iter().filter(|operand| matches!(operand, Value::Key(_)));
        let present: String = keys.map(|key| format!("has({key}) and ")).collect();
        self.expression(Kind::Check, &format!("{present}{test}"), self.span)
    }
}
