//! Matches the settings written on a node to those it takes.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use gumption_nodes::{Kind, api::Given, compat::LOOSE, planning::COST, random::WEIGHT};
use gumption_script::{
    diagnostic::{Diagnostic, Excerpt, Fix, Position},
    script::{self, CompileError, Name, Names, Script},
    value::{SettingSpec, Sort, Value, ValueType},
};

use super::checker::{Checker, Purpose, error};
use crate::{
    catalog,
    gather::Gather,
    tree::{
        Node, Setting,
        settings::{is_for_engine, is_for_task, is_own, reads_keys},
    },
};

/// The settings that an error lists, or searches for the one that was meant.
const MOST_LISTED: usize = 100;

/// What to make of settings that are not `key=value` with a known key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leeway {
    /// A built-in node: both are errors.
    None,
    /// A task: a bare value fills the first setting that has not been given.
    BareValues,
    /// An imported task: unknown keys are only warnings as well.
    UnknownKeys,
}

impl Checker<'_> {
    /// Matches the node's settings for which `is_meant` holds to the specs. `None` if any is wrong or not yet known.
    pub(super) fn check_settings(
        &mut self,
        node: Node<'_>,
        specs: &[SettingSpec],
        leeway: Leeway,
        is_meant: impl Fn(&Setting) -> bool,
    ) -> Option<Vec<Option<Given>>> {
        let mut given: Vec<Option<&Setting>> = alloc::vec![None; specs.len()];
        let (mut complete, mut first_free, names) = (true, 0, SpecNames::new(specs));
        let misindented = self.misindented;
        // The parent may be a `random` that could not be read.
        let may_be_drawn =
            misindented || node.parent().is_some_and(|up| matches!(up.kind(), Kind::Invalid | Kind::Custom));
        let may_be_for_engine = |setting: &Setting| {
            may_be_drawn && (setting.is(&WEIGHT) || setting.is(&COST)) && !specs.iter().any(|spec| setting.is(spec))
        };
        for setting in node
            .data()
            .settings
            .iter()
            .filter(|setting| is_meant(setting) && !is_for_engine(node, setting) && !may_be_for_engine(setting))
        {
            let index = match &setting.key {
                Some(key) => names.position(key),
                None if leeway == Leeway::None => None,
                None => names.flag_position(&setting.value).or_else(|| {
                    first_free += given[first_free..].iter().take_while(|given| given.is_some()).count();
                    (first_free < specs.len()).then_some(first_free)
                }),
            };
            let problem = match index {
                Some(index) if given[index].replace(setting).is_none() => continue,
                Some(index) => Diagnostic::error(format!("`{}` is given twice", specs[index].name))
                    .with_fixes([Fix::RemoveSetting]),
                None => self
                    .unknown_setting(node, specs, setting)
                    .with_fixes([Fix::RemoveSetting])
                    .error_if(leeway != Leeway::UnknownKeys),
            };
            complete &= !problem.is_error();
            self.report.add(problem.at(node.position_of(setting)));
        }

        // A required setting may be the one that was misspelt.
        let misspelt = !complete;
        let mut values = Vec::with_capacity(specs.len());
        for (spec, setting) in specs.iter().zip(given) {
            // Groot saves a port that was left empty.
            let is_blank =
                |setting: &&Setting| setting.value.as_text() == Some("") && spec.value_type != ValueType::Text;
            let value =
                match (setting.filter(|setting| leeway != Leeway::UnknownKeys || !is_blank(setting)), &spec.default) {
                    (Some(setting), _) => self.check_value(node, spec, setting).map(Some),
                    (None, None) if !spec.required => Some(None),
                    (None, None) if misspelt => None,
                    (None, None) => {
                        self.report.add(missing(node, spec));
                        None
                    }
                    (None, Some(default)) => {
                        spec.value_type.accept(default).map(Given::Fixed).map(Some).or_else(|| {
                            self.error(
                                node,
                                format!("the default of `{}` is {default}, but must be {}", spec.name, spec.value_type),
                            );
                            None
                        })
                    }
                };
            complete &= value.is_some();
            values.push(value.flatten());
        }
        complete.then_some(values)
    }

    pub(super) fn check_value(&mut self, node: Node<'_>, spec: &SettingSpec, setting: &Setting) -> Option<Given> {
        let (name, wanted) = (&spec.name, &spec.value_type);
        if setting.key.is_none() && SpecNames::new(core::slice::from_ref(spec)).flag_position(&setting.value).is_some()
        {
            return Some(Given::Fixed(true.into()));
        }
        // Older BehaviorTree.CPP files name the key of an output without braces.
        if let (ValueType::Output(_), Value::Text(key)) = (wanted, &setting.value)
            && node.has_flag(LOOSE.name())
        {
            return self.check_value(node, spec, &Setting { value: Value::Key(key.clone()), ..setting.clone() });
        }
        let given = self.evaluate_setting(node, setting)?;
        let key = if let Given::Live(script) = &given { script.as_key() } else { None };
        let held = key.map(|slot| self.plan.keys.keys[slot as usize].clone());
        let problem = match (&given, key.zip(held), wanted) {
            // Its setting has a name, but nobody writes that.
            (.., ValueType::Bool)
                if node.kind() == Kind::Check
                    && let Some(sort) = given.sort().filter(|&sort| sort != Sort::Bool) =>
            {
                Diagnostic::error(format!("`check` needs {wanted}, but this is {sort}"))
            }
            (_, Some((slot, key)), ValueType::Output(writes)) => match writes.as_deref() {
                Some(writes) if !key.value_type.may_take(writes) => {
                    Diagnostic::error(format!("`{name}` writes {writes}, but `${}` holds {}", key.name, key.value_type))
                }
                writes => {
                    self.traffic.entry(slot).or_default().written.extend(writes.cloned());
                    return Some(Given::Fixed(slot.into()));
                }
            },
            (_, None, ValueType::Output(_)) => {
                Diagnostic::error(format!("`{name}` must be a `$key` that can be written"))
            }
            (_, Some((_, key)), _) if !wanted.may_take(&key.value_type) => {
                Diagnostic::error(format!("`{name}` must be {wanted}, but `${}` holds {}", key.name, key.value_type))
            }
            (Given::Live(script), ..) => match script.sort.filter(|&sort| !wanted.may_hold(sort)) {
                Some(sort) => Diagnostic::error(format!("`{name}` must be {wanted}, but is {sort}")),
                None => {
                    let read = key.map(|slot| &mut self.traffic.entry(slot).or_default().read);
                    read.into_iter().for_each(|read| read.push((wanted.clone(), node.position_of(setting))));
                    return Some(given);
                }
            },
            (Given::Fixed(value), ..) => {
                let word = (*wanted == ValueType::Text && *value == setting.value)
                    .then(|| word_as_written(node, setting))
                    .flatten();
                let loosely = || node.has_flag(LOOSE.name()).then(|| wanted.accept_loosely(value))?;
                if let Some(accepted) = word.map(Value::from).or_else(|| wanted.accept(value)).or_else(loosely) {
                    return Some(Given::Fixed(accepted));
                }
                let problem =
                    Diagnostic::error(format!("`{name}` must be {wanted}, but is {}", Excerpt(&format!("{value}"))));
                wanted
                    .help_for(value)
                    .into_iter()
                    .fold(problem, Diagnostic::with_help)
                    .with_fixes(wanted.fixes_for(value))
            }
        };
        self.report.add(problem.at(node.position_of(setting)));
        None
    }

    /// A task that is not known still names keys, and its expressions can still be wrong. Returns a script for each of
    /// the task's settings that reads keys.
    pub(super) fn check_unknown_settings(&mut self, node: Node<'_>) -> Vec<Option<Script>> {
        let mut scripts = Vec::new();
        for setting in node.data().settings.iter().filter(|setting| !is_own(node, setting) && reads_keys(setting)) {
            let script = self.evaluate_setting(node, setting).map(into_script);
            scripts.extend(is_for_task(node, setting).then_some(script));
        }
        scripts
    }

    pub(super) fn evaluate_setting(&mut self, node: Node<'_>, setting: &Setting) -> Option<Given> {
        let assigns = match (node.kind(), setting.key.as_deref()) {
            (Kind::Set, Some("expression")) => true,
            (Kind::Effect, Some("expression") | None) => matches!(setting.value, Value::Expression(_)),
            _ => false,
        };
        self.evaluate(&setting.value, assigns, |text, part| {
            if text.is_empty() { node.position_of(setting) } else { node.position_in(setting, text, part) }
        })
    }

    /// Resolves keys and compiles expressions. `position` finds a part of an expression's text; given no text, the value.
    pub(super) fn evaluate(
        &mut self,
        value: &Value,
        assigns: bool,
        position: impl Fn(&str, &str) -> Option<Position>,
    ) -> Option<Given> {
        let unresolved = value.variables();
        for name in unresolved.iter().filter(|_| self.purpose != Purpose::Inspect) {
            self.report.add(Diagnostic::unresolved(name).at(position("", "")));
        }
        let given = match value {
            Value::Key(name) if !assigns => match self.lookup(name) {
                Name::Constant(value) => Given::Fixed(value.clone()),
                Name::Key(slot, value_type) => Given::Live(Script::key(slot, value_type.sort())),
                Name::Unknown => return None,
            },
            Value::Expression(text) => {
                let given = script::compile(text, assigns, self).map_err(|error| *error).and_then(|script| {
                    let folded = script.is_constant().then(|| {
                        script.run(&mut ()).map_err(|error| CompileError {
                            at: text,
                            message: error.describe(None),
                            meant: None,
                        })
                    });
                    Ok(folded.transpose()?.map_or(Given::Live(script), Given::Fixed))
                });
                let problem = |CompileError { at, message, meant }| {
                    // Where the part cannot be found, the whole setting is marked.
                    let position = position(text, at);
                    let is_marked = position.as_ref().is_some_and(|position| position.split_line()[1] == at);
                    Diagnostic::error(message).at(position).with_fixes(meant.filter(|_| is_marked).map(Fix::Replace))
                };
                given.map_err(|error| self.report.add(problem(error))).ok()?
            }
            value => Given::Fixed(value.clone()),
        };
        let is_complete = !matches!(&given, Given::Live(script) if !script.is_complete());
        (is_complete && unresolved.is_empty()).then_some(given)
    }

    pub(super) fn script_of(&mut self, given: Given) -> u32 {
        self.plan.scripts.push(into_script(given));
        self.plan.scripts.len() as u32 - 1
    }

    /// Enters a setting that is read at run time in the table by which its values are fitted.
    pub(super) fn live_setting(&mut self, spec: &SettingSpec) -> u32 {
        self.plan.keys.settings.push((spec.name().into(), spec.value_type.clone()));
        self.plan.keys.settings.len() as u32 - 1
    }

    fn unknown_setting(&self, node: Node<'_>, specs: &[SettingSpec], setting: &Setting) -> Diagnostic {
        let owner = match (node.task(), catalog::by_kind(node.kind())) {
            (Some((task, _)), _) => task,
            (None, Some(builtin)) if builtin.kind() != Kind::Run => builtin.keyword(),
            _ => node.name(),
        };
        let word = match (&setting.key, &setting.value) {
            (Some(key), _) => &**key,
            (None, Value::Text(word)) => word,
            (None, value) if node.kind() == Kind::Key => {
                return Diagnostic::error(format!("a key's first value is written `initial={value}`"))
                    .with_fixes([Fix::Replace(format!("initial={value}"))]);
            }
            (None, value) => return Diagnostic::error(format!("`{owner}` has no setting for the value {value}")),
        };
        let everyday =
            || specs.iter().take(MOST_LISTED).map(SettingSpec::name).filter(|name| !name.starts_with("compat."));
        let names: Vec<String> = everyday().map(|name| format!("`{name}`")).collect();
        // The word stands where the node's value should: `wait long`.
        let positional = catalog::by_kind(node.kind()).and_then(|builtin| builtin.positional());
        if let Some(name) = positional.filter(|&name| node.setting(name).is_none())
            && let Some(spec) = specs.iter().find(|spec| spec.name() == name)
            && setting.key.is_none()
            && node.task().is_none()
            && everyday().all(|name| name != word)
        {
            return Diagnostic::error(format!("`{name}` must be {}, but is `{}`", spec.value_type, Excerpt(word)));
        }
        Diagnostic::error(format!("`{owner}` has no setting `{}`", Excerpt(word)))
            .correcting(word, self.report.nearest(word, everyday()).filter(|&near| near != word))
            .with_help(match everyday().find(|&name| name == word) {
                Some(name) => format!("give it a value: `{name}=...`"),
                None if word == COST.name() && node.task().is_none() => {
                    "`cost=` goes on a child of `achieve` itself".into()
                }
                None if names.is_empty() => "it takes no settings".into(),
                None => format!("it takes {}", names.join(", ")),
            })
    }
}

pub(super) fn into_script(given: Given) -> Script {
    match given {
        Given::Fixed(value) => Script::constant(value),
        Given::Live(script) => script,
    }
}

/// The unquoted word in the file that a value was read from. As text, `007` must not become `7`.
fn word_as_written<'a>(node: Node<'a>, setting: &Setting) -> Option<&'a str> {
    let word = node.text_of(setting)?.rsplit('=').next()?.trim_start();
    (Value::from_word(word).as_ref() == Ok(&setting.value)).then_some(word)
}

/// Finds a setting by its name, or failing that by its name in another letter case.
struct SpecNames<'s> {
    specs: &'s [SettingSpec],
    /// By name, and by name in lower case. Only a tree's parameters can be so many that this pays.
    index: Option<[BTreeMap<String, usize>; 2]>,
}

impl<'s> SpecNames<'s> {
    fn new(specs: &'s [SettingSpec]) -> Self {
        // Reversed so that the first of two wins.
        let by = |spell: fn(&str) -> String| {
            specs.iter().enumerate().rev().map(|(at, spec)| (spell(&spec.name), at)).gather()
        };
        Self { specs, index: (specs.len() > 32).then(|| [by(|name| name.into()), by(str::to_ascii_lowercase)]) }
    }

    fn position(&self, key: &str) -> Option<usize> {
        let Some([exact, lower]) = &self.index else {
            let exact = self.specs.iter().position(|spec| spec.name == key);
            return exact.or_else(|| self.specs.iter().position(|spec| spec.name.eq_ignore_ascii_case(key)));
        };
        exact.get(key).or_else(|| lower.get(&key.to_ascii_lowercase())).copied()
    }

    fn flag_position(&self, value: &Value) -> Option<usize> {
        self.position(value.as_text()?).filter(|&index| self.specs[index].value_type == ValueType::Bool)
    }
}

pub(super) fn missing(node: Node<'_>, spec: &SettingSpec) -> Diagnostic {
    let name = &spec.name;
    let add = Fix::AddSetting { name: spec.name().into(), value: spec.value_type.example(name) };
    if node.kind() == Kind::Run {
        return error(node, format!("`{}` needs a value for its parameter `{name}`", node.name())).with_fixes([add]);
    }
    let problem = error(node, format!("`{}` needs the setting `{name}`, which is {}", node.name(), spec.value_type));
    match node.title() {
        Some(title) if spec.value_type.accept(&title.into()).is_some() => problem
            .with_help(format!("text alone in quotes is the node's title; write {name}=\"{}\"", Excerpt(title)))
            .with_fixes([Fix::TitleToSetting(spec.name().into())]),
        _ => problem.with_fixes([add]),
    }
}
