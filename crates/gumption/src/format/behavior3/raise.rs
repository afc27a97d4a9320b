//! Finds the Behavior3 node that behaves as one of ours does: the reverse of `lower`.

use alloc::{format, string::String, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{ALLOW, FOREIGN_ALLOW},
    value::{Value, milliseconds, variable_name},
};

use crate::tree::Node;

/// Names that are read as built-in nodes wherever they stand.
const BUILT_IN: [&str; 15] = [
    "Sequence",
    "MemSequence",
    "Priority",
    "MemPriority",
    "Inverter",
    "Repeater",
    "RepeatUntilFailure",
    "RepeatUntilSuccess",
    "Limiter",
    "MaxTime",
    "Wait",
    "Succeeder",
    "Failer",
    "Runner",
    "Error",
];

/// Names that are read as built-in nodes if they have children.
const ADDITIONS: [&str; 6] = ["Select", "MemSelect", "Parallel", "MemParallel", "Random", "MemRandom"];

pub(super) struct Raised<'a> {
    pub name: &'a str,
    pub category: &'static str,
    pub properties: Vec<(&'a str, Value)>,
}

impl Raised<'_> {
    /// Whether the editor must be told of its name.
    pub(super) fn is_custom(&self) -> bool {
        !BUILT_IN.contains(&self.name)
    }
}

/// The error is why Behavior3 has no such node.
pub(super) fn raise(node: Node<'_>) -> Result<Raised<'_>, String> {
    if node.written_label().is_some() {
        return Err("Behavior3 has no labels".into());
    }
    let settings = node.settings().map(|(key, value)| Some((key?, value))).collect::<Option<_>>();
    let mut settings = Settings(settings.ok_or("a Behavior3 property needs a name, as in `speed=3`")?);
    let raised = match node.kind() {
        Kind::Condition | Kind::Instant | Kind::Action | Kind::Custom | Kind::Run => named(node, &mut settings)?,
        _ => builtin(node, &mut settings)?,
    };
    settings.0.first().map_or(Ok(raised), |(key, _)| Err(format!("Behavior3 has no `{key}` on such a node")))
}

fn named<'a>(node: Node<'a>, settings: &mut Settings<'a>) -> Result<Raised<'a>, String> {
    let name = node.name();
    if BUILT_IN.contains(&name) || name == "Root" || (node.kind() == Kind::Custom && ADDITIONS.contains(&name)) {
        return Err("Behavior3 has a built-in node of that name".into());
    }
    let category = match node.kind() {
        Kind::Run => return Ok(Raised { name, category: "tree", properties: free_properties(node).collect() }),
        Kind::Condition => "condition",
        Kind::Custom if node.children().len() == 1 => "decorator",
        Kind::Custom => "composite",
        _ => "action",
    };
    if node.properties().any(|(key, _)| key != ALLOW) {
        return Err("in Behavior3 its free properties would be settings".into());
    }
    settings.take("compat.loose");
    let property = |(key, value): (&'a str, &Value)| match value {
        Value::Text(text) if variable_name(text.trim()).is_some() => Err(format!("`{key}` would be a variable")),
        _ if key == FOREIGN_ALLOW => Err(format!("`{key}` would allow lints")),
        value => Ok((key, as_property(value))),
    };
    let properties = settings.0.drain(..).map(property).chain(free_properties(node).map(Ok));
    Ok(Raised { name, category, properties: properties.collect::<Result<_, _>>()? })
}

fn builtin<'a>(node: Node<'a>, settings: &mut Settings<'a>) -> Result<Raised<'a>, String> {
    let kind = node.kind();
    let (name, category, number) = match kind {
        Kind::Sequence | Kind::Selector | Kind::Parallel | Kind::Random => {
            (composite(node, settings)?, "composite", None)
        }
        Kind::Invert => ("Inverter", "decorator", None),
        Kind::Repeat => {
            settings.require("compat.eager", "Behavior3's repeaters never yield")?;
            settings.require("compat.last_result", "Behavior3's repeaters return the last pass's result")?;
            let name = match settings.take("until").map(|until| until.as_text().map(str::to_lowercase)) {
                None => "Repeater",
                Some(Some(until)) if until == "failure" => "RepeatUntilFailure",
                Some(Some(until)) if until == "success" => "RepeatUntilSuccess",
                Some(_) => return Err("in Behavior3 `until` is fixed".into()),
            };
            let count = match settings.number("count", "compat.max_loop")? {
                Some(Value::Int(0)) => return Err("Behavior3 reads a count of 0 as no limit".into()),
                count => count.unwrap_or(Value::Int(-1)),
            };
            (name, "decorator", Some(("maxLoop", count)))
        }
        Kind::Limit => {
            // Behavior3 refuses 0, and lets nothing through for less.
            let count = settings.number("count", "compat.max_loop")?.filter(|count| *count != Value::Int(0));
            ("Limiter", "decorator", Some(("maxLoop", count.unwrap_or(Value::Int(-1)))))
        }
        Kind::Timeout | Kind::Wait => {
            settings.require("compat.tick_end", "Behavior3 counts time from the end of the first tick")?;
            match settings.number("duration", "compat.ms")?.unwrap_or(Value::Int(0)) {
                time if kind == Kind::Wait => ("Wait", "action", Some(("milliseconds", time))),
                Value::Int(0) => return Err("Behavior3's `MaxTime` cannot be 0".into()),
                time => ("MaxTime", "decorator", Some(("maxTime", time))),
            }
        }
        Kind::Success => ("Succeeder", "action", None),
        Kind::Failure => ("Failer", "action", None),
        Kind::Running => ("Runner", "action", None),
        _ => return Err("Behavior3 has no such node".into()),
    };
    if let Some((key, _)) = number.as_ref().filter(|(key, _)| node.properties().any(|(free, _)| free == *key)) {
        return Err(format!("in Behavior3 its free property `{key}` would be a setting"));
    }
    Ok(Raised { name, category, properties: number.into_iter().chain(free_properties(node)).collect() })
}

fn composite(node: Node<'_>, settings: &mut Settings<'_>) -> Result<&'static str, String> {
    let (reactive, memory) = (settings.flag("reactive")?, settings.flag("memory")?);
    let is_reactive = reactive.or(memory.map(|memory| !memory)).unwrap_or(node.kind() == Kind::Selector);
    if is_reactive && matches!(node.kind(), Kind::Sequence | Kind::Selector) {
        settings.require("compat.late", "Behavior3 ticks an earlier child before it aborts the running one")?;
    }
    let names = match node.kind() {
        Kind::Sequence => ["MemSequence", "Sequence"],
        Kind::Selector => ["MemPriority", "Priority"],
        Kind::Parallel => ["MemParallel", "Parallel"],
        _ => ["MemRandom", "Random"],
    };
    Ok(names[usize::from(is_reactive)])
}

fn free_properties(node: Node<'_>) -> impl Iterator<Item = (&str, Value)> {
    node.properties().map(|(key, value)| (if key == ALLOW { FOREIGN_ALLOW } else { key }, value.clone()))
}

fn as_property(setting: &Value) -> Value {
    if let Value::Variable(_) = setting { format!("{setting}").into() } else { setting.clone() }
}

/// The settings that nothing has accounted for yet.
struct Settings<'a>(Vec<(&'a str, &'a Value)>);

impl Settings<'_> {
    fn take(&mut self, key: &str) -> Option<Value> {
        let index = self.0.iter().position(|(name, _)| name.eq_ignore_ascii_case(key))?;
        Some(self.0.remove(index).1.unquoted())
    }

    fn flag(&mut self, key: &str) -> Result<Option<bool>, String> {
        match self.take(key) {
            None => Ok(None),
            Some(Value::Bool(truth)) => Ok(Some(truth)),
            Some(_) => Err(format!("in Behavior3 `{key}` is fixed")),
        }
    }

    fn require(&mut self, key: &str, why: &str) -> Result<(), String> {
        if self.flag(key)? == Some(true) { Ok(()) } else { Err(format!("{why}; add `{key}` if that will do")) }
    }

    /// A count or milliseconds, from our own setting or from the one that holds a variable by Behavior3's rules.
    fn number(&mut self, own: &str, deferred: &str) -> Result<Option<Value>, String> {
        let refuse = |value| Err(format!("Behavior3 needs a plain number, which {value} does not give"));
        match self.take(own) {
            Some(Value::Duration(time)) => match time.as_nanos() as f64 / 1e6 {
                ms if milliseconds(ms) != Some(time) => refuse(time.into()),
                ms if time.subsec_nanos().is_multiple_of(1_000_000) => Ok(Some(Value::Int(ms as i64))),
                ms => Ok(Some(ms.into())),
            },
            Some(Value::Int(count)) => Ok(Some(count.into())),
            Some(other) => refuse(other),
            None => match self.take(deferred) {
                Some(value @ (Value::Variable(_) | Value::Int(_) | Value::Float(_))) => Ok(Some(as_property(&value))),
                other => other.map_or(Ok(None), refuse),
            },
        }
    }
}
