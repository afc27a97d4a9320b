//! Gives each Behavior3 node the built-in kind and settings that behave as it does.

use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};
use core::time::Duration;

use gumption_nodes::{Kind, api::Children, compat::LOOSE};
use gumption_script::{
    diagnostic::{ALLOW, Diagnostic, Excerpt, FOREIGN_ALLOW, Position, Report, Span},
    value::{DECIMAL_POINT, Value, has_decimal_comma, limiter_count, max_loop, milliseconds, variable_name},
};

use crate::{
    catalog,
    format::json::{Json, Object},
    format::unconverted,
    tree::{NodeData, Notes, Setting},
};

/// What a file's own names stand for.
#[derive(Default)]
pub(super) struct Names {
    pub trees: BTreeSet<String>,
    categories: BTreeMap<String, String>,
    /// Properties of built-ins that were reported as having no effect. Forks put them on every node.
    unused: BTreeSet<(String, String)>,
}

type Properties<'a> = Vec<(String, Json<'a>)>;

impl Names {
    pub(super) fn declare(&mut self, holder: &Object<'_>) -> Result<(), Diagnostic> {
        for declared in holder.list("custom_nodes")? {
            let declared = declared.object()?;
            self.categories.extend(declared.text("name")?.zip(declared.text("category")?));
        }
        Ok(())
    }

    /// The node, and the ids of its children.
    pub(super) fn lower<'a>(
        &mut self,
        json: &Object<'a>,
        report: &mut Report,
    ) -> Result<(NodeData, Vec<Json<'a>>), Diagnostic> {
        let at = json.require("name")?;
        let name = at.text()?;
        let mut children = json.list("children")?;
        children.extend(json.text("child")?.and(json.get("child")));
        let marked = json.text("category")?;
        let category = marked.as_ref().or(self.categories.get(&name)).map_or("", String::as_str);
        // The editor goes by the name alone.
        let category = if children.is_empty() && self.trees.contains(&name) { "tree" } else { category };
        let has_children = !children.is_empty() || category == "composite" || category == "decorator";

        let node = NodeData { span: Some(at.span()), ..NodeData::new(Kind::Invalid, "") };
        let (allowed, properties): (Vec<_>, _) =
            properties(json)?.into_iter().partition(|(key, _)| key == FOREIGN_ALLOW);
        let mut lowering = Lowering { name: &name, at, node, properties, unused: &mut self.unused, report };
        let is_composite =
            !children.is_empty() || category == "composite" || (category.is_empty() && json.get("children").is_some());
        match lowering.builtin(children.len(), is_composite) {
            Ok(true) => {}
            Ok(false) if has_children => lowering.named(Kind::Custom),
            Ok(false) if category == "tree" => {
                (lowering.node.kind, lowering.node.name) = (Kind::Run, name.as_str().into());
            }
            Ok(false) => lowering.named(if category == "condition" { Kind::Condition } else { Kind::Action }),
            Err(why) => {
                let line = unconverted_line(&why, &name, lowering.node.kind, self::properties(json)?);
                lowering.node = unconverted::with_line(&why, lowering.node.span, line);
                lowering.properties.clear();
            }
        }

        let Lowering { mut node, mut properties, .. } = lowering;
        properties.extend(allowed);
        let mut notes = notes(json, properties)?;
        notes.title.take_if(|title| *title == name);
        node.notes = (notes != Notes::default()).then(|| Box::new(notes));
        Ok((node, children))
    }
}

pub(super) fn notes(json: &Object<'_>, properties: Properties<'_>) -> Result<Notes, Diagnostic> {
    let own_name = |key: String| if key == FOREIGN_ALLOW { ALLOW.into() } else { key };
    let properties = properties.into_iter().map(|(key, json)| (own_name(key), json.value())).collect();
    Ok(Notes { label: None, title: json.text("title")?, description: json.text("description")?, properties })
}

/// A node's `properties`, and the `parameters` in which the oldest editor kept settings.
fn properties<'a>(json: &Object<'a>) -> Result<Properties<'a>, Diagnostic> {
    let mut all = json.entries("parameters")?;
    all.extend(json.entries("properties")?);
    let mut seen = BTreeSet::new();
    all.reverse();
    all.retain(|(key, json)| !key.is_empty() && !json.is_null() && seen.insert(key.clone()));
    all.reverse();
    Ok(all)
}

pub(super) fn setting_value(json: Json<'_>) -> Value {
    let value = json.value();
    match &value {
        Value::Text(text) => variable_name(text.trim()).map_or(value.clone(), |name| Value::Variable(name.into())),
        _ => value,
    }
}

/// The numeric setting of a built-in.
enum Number {
    Given(f64),
    Variable(Value, Span),
    Missing,
}

struct Lowering<'a, 'r> {
    name: &'r str,
    at: Json<'a>,
    node: NodeData,
    /// Those that have not become settings.
    properties: Properties<'a>,
    unused: &'r mut BTreeSet<(String, String)>,
    report: &'r mut Report,
}

impl Lowering<'_, '_> {
    /// Lowers the node if it is built in, and says whether it was. The error is why it cannot be used.
    fn builtin(&mut self, children: usize, is_composite: bool) -> Result<bool, String> {
        const REACTIVE: &[&str] = &["reactive"];
        const LATE: &[&str] = &["reactive", "compat.late"];
        const MEMORY: &[&str] = &["memory"];
        const LAST_RESULT: &[&str] = &["compat.eager", "compat.last_result"];
        const TICK_END: &[&str] = &["compat.tick_end"];

        let name = self.name;
        let (kind, flags) = match name {
            "Sequence" => (Kind::Sequence, LATE),
            "MemSequence" => (Kind::Sequence, MEMORY),
            "Priority" => (Kind::Selector, LATE),
            "MemPriority" => (Kind::Selector, MEMORY),
            // These are additions, so a game may have given their names to its own actions.
            "Select" if is_composite => (Kind::Selector, LATE),
            "MemSelect" if is_composite => (Kind::Selector, MEMORY),
            "Parallel" if is_composite => (Kind::Parallel, REACTIVE),
            "MemParallel" if is_composite => (Kind::Parallel, MEMORY),
            "Random" if is_composite => (Kind::Random, REACTIVE),
            "MemRandom" if is_composite => (Kind::Random, MEMORY),
            "Inverter" => (Kind::Invert, &[][..]),
            "Repeater" | "RepeatUntilFailure" | "RepeatUntilSuccess" => (Kind::Repeat, LAST_RESULT),
            "Limiter" => (Kind::Limit, &[][..]),
            "MaxTime" => (Kind::Timeout, TICK_END),
            "Wait" => (Kind::Wait, TICK_END),
            "Succeeder" => (Kind::Success, &[][..]),
            "Failer" => (Kind::Failure, &[][..]),
            "Runner" => (Kind::Running, &[][..]),
            "Error" => return Err("`Error` returns a fourth status, which gumption does not have".into()),
            _ => return Ok(false),
        };
        match catalog::by_kind(kind).map(|builtin| builtin.spec.children) {
            Some(Children::One) if children == 0 => {
                return Err(format!("the decorator `{name}` has no child"));
            }
            Some(Children::Some) if children == 0 => {
                let succeeds = matches!(kind, Kind::Sequence | Kind::Parallel);
                self.node.kind = if succeeds { Kind::Success } else { Kind::Failure };
                let verb = if succeeds { "succeeds" } else { "fails" };
                self.report.add(self.at.warning(format!("this `{name}` has no children, so it always {verb}")));
                return Ok(true);
            }
            _ => {}
        }
        self.node.kind = kind;
        self.numbers(kind)?;
        for &flag in flags {
            self.node.set(flag, true);
        }
        self.warn_of_unused_properties();
        Ok(true)
    }

    fn warn_of_unused_properties(&mut self) {
        for (key, json) in &self.properties {
            if self.unused.insert((self.name.into(), key.clone())) {
                let message = format!("`{}` has no setting `{}`, so that has no effect", self.name, Excerpt(key));
                self.report.add(json.warning(message));
            }
        }
    }

    fn warn_of_missing_length(&mut self) {
        let help = match &self.properties[..] {
            [(key, _)] => {
                self.unused.insert((self.name.into(), key.clone()));
                format!("`{}` has no effect; give the length as `milliseconds`", Excerpt(key))
            }
            _ => "give its length as the property `milliseconds`".into(),
        };
        self.report.add(self.at.warning("this `Wait` has no `milliseconds`, so it waits for one tick").with_help(help));
    }

    fn numbers(&mut self, kind: Kind) -> Result<(), String> {
        match kind {
            Kind::Repeat => {
                match self.number("maxLoop")? {
                    Number::Given(count) => max_loop(count).into_iter().for_each(|count| self.node.set("count", count)),
                    Number::Variable(variable, span) => self.defer("compat.max_loop", variable, span),
                    Number::Missing => {}
                }
                match self.name {
                    "RepeatUntilFailure" => self.node.set("until", "failure"),
                    "RepeatUntilSuccess" => self.node.set("until", "success"),
                    _ => {}
                }
            }
            Kind::Limit => match self.number("maxLoop")? {
                Number::Given(0.0) | Number::Missing => return Err("`Limiter` needs a `maxLoop` other than 0".into()),
                Number::Given(count) => self.node.set("count", limiter_count(count)),
                Number::Variable(variable, span) => self.defer("compat.max_loop", variable, span),
            },
            Kind::Timeout => match self.number("maxTime")? {
                Number::Given(0.0) | Number::Missing => return Err("`MaxTime` needs a `maxTime` other than 0".into()),
                time => self.duration(time)?,
            },
            Kind::Wait => {
                let time = self.number("milliseconds")?;
                if matches!(time, Number::Missing) {
                    self.warn_of_missing_length();
                }
                self.duration(time)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn duration(&mut self, time: Number) -> Result<(), String> {
        match time {
            Number::Given(ms) => {
                let duration =
                    milliseconds(ms).ok_or_else(|| format!("`{}` cannot last {ms} milliseconds", self.name))?;
                self.node.set("duration", duration);
            }
            Number::Variable(variable, span) => self.defer("compat.ms", variable, span),
            Number::Missing => self.node.set("duration", Duration::ZERO),
        }
        Ok(())
    }

    fn number(&mut self, key: &str) -> Result<Number, String> {
        let names = || self.properties.iter().map(|(name, _)| name);
        let exact = names().position(|name| name == key);
        let Some(index) = exact.or_else(|| names().position(|name| name.eq_ignore_ascii_case(key))) else {
            return Ok(Number::Missing);
        };
        let (_, json) = self.properties.remove(index);
        let value = setting_value(json);
        let number = match &value {
            Value::Variable(_) => return Ok(Number::Variable(value, json.span())),
            Value::Text(text) if text.trim().is_empty() => return Ok(Number::Missing),
            Value::Text(text) => text.trim().parse().ok().filter(|number: &f64| !number.is_nan()),
            other => other.as_number(),
        };
        number.map(Number::Given).ok_or_else(|| {
            self.node.span = Some(json.span());
            let why = format!("`{key}` of `{}` must be a number, but is {}", self.name, Excerpt(&format!("{value}")));
            match value {
                Value::Text(text) if has_decimal_comma(&text) => format!("{why}: {DECIMAL_POINT}"),
                _ => why,
            }
        })
    }

    /// Keeps a variable in a setting that is read by Behavior3's rules once it is resolved.
    fn defer(&mut self, key: &'static str, value: Value, span: Span) {
        self.node.settings.push(Setting { key: Some(key.into()), value, span: Some(span) });
    }

    /// Makes the node one of the game's, whose properties are its settings.
    fn named(&mut self, kind: Kind) {
        (self.node.kind, self.node.name) = (kind, self.name.into());
        let setting = |(key, json): (String, Json<'_>)| Setting {
            key: Some(key.into()),
            value: setting_value(json),
            span: Some(json.span()),
        };
        self.node.settings = core::mem::take(&mut self.properties).into_iter().map(setting).collect();
        self.node.set(LOOSE.name.clone(), true);
    }
}

/// `kind` is what it would have become, if that is known.
fn unconverted_line(why: &str, name: &str, kind: Kind, properties: Properties<'_>) -> String {
    let bad_value = |key: &str, keyword, setting, rest: &str| {
        let value = properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(key))?.1.value();
        let text = value.as_text().filter(|text| !text.trim().is_empty() && text.trim().parse::<f64>().is_err())?;
        Some(unconverted::with_bad_value(keyword, setting, text, rest))
    };
    let until = name.strip_prefix("RepeatUntil").map(|result| format!(" until={}", result.to_lowercase()));
    let line = match kind {
        Kind::Wait => bad_value("milliseconds", "wait", "duration", " compat.tick_end"),
        Kind::Timeout => bad_value("maxTime", "timeout", "duration", " compat.tick_end"),
        Kind::Limit => bad_value("maxLoop", "limit", "count", ""),
        Kind::Repeat => {
            bad_value("maxLoop", "repeat", "count", &(until.unwrap_or_default() + " compat.eager compat.last_result"))
        }
        _ => None,
    };
    line.unwrap_or_else(|| {
        unconverted::as_written(why, name, properties.iter().map(|(key, json)| (&**key, json.value())))
    })
}

/// In place of a node that cannot be read. `json` is what there is of it.
pub(super) fn invalid(error: &Diagnostic, json: Option<&Object<'_>>) -> NodeData {
    let name = json.and_then(|json| json.text("name").ok()?).filter(|name| !name.is_empty());
    let arguments = json.and_then(|json| json.entries("args").ok()).unwrap_or_default();
    let settings = arguments.iter().map(|(key, json)| (&**key, json.value()));
    let line = unconverted::as_written(error.message(), name.as_deref().unwrap_or("unreadable"), settings);
    unconverted::with_line(error.message(), error.position().map(Position::span), line)
}
