//! The one description of each built-in node, which parsing, checking and printing all read.

use alloc::borrow::Cow;
use core::ops::RangeInclusive;

use gumption_script::value::{SettingSpec, Value, ValueType};

use super::node::Kind;

pub(crate) use crate::utility::{HOLD, MARGIN};

/// Describes a built-in node, for editors and other tools.
///
/// ```
/// let wait = gumption::Builtin::all().iter().find(|builtin| builtin.keyword() == "wait").unwrap();
/// assert_eq!((wait.children(), wait.positional()), (0..=0, Some("duration")));
/// ```
#[derive(Debug)]
pub struct Builtin {
    pub(crate) kind: Kind,
    pub(crate) keyword: &'static str,
    pub(crate) children: Children,
    pub(crate) head: Head,
    pub(crate) positional: Option<&'static str>,
    pub(crate) settings: &'static [SettingSpec],
    pub(crate) help: &'static str,
}

impl Builtin {
    /// Every built-in node.
    pub fn all() -> &'static [Self] {
        &BUILTINS
    }

    /// The kind of its nodes.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The word that starts its line.
    pub fn keyword(&self) -> &'static str {
        self.keyword
    }

    /// What it does, in a sentence.
    pub fn help(&self) -> &'static str {
        self.help
    }

    /// How many children it takes. With no upper limit, the range ends at `usize::MAX`.
    pub fn children(&self) -> RangeInclusive<usize> {
        match self.children {
            Children::None => 0..=0,
            Children::One => 1..=1,
            Children::OneOrTwo => 1..=2,
            Children::Two => 2..=2,
            Children::TwoOrThree => 2..=3,
            Children::Some => 1..=usize::MAX,
        }
    }

    /// Whether a name, a value or an expression must follow the keyword, as in `run patrol`.
    pub fn has_argument(&self) -> bool {
        self.head != Head::Nothing
    }

    /// The setting that the argument or a bare value fills, as in `wait 2s`.
    pub fn positional(&self) -> Option<&'static str> {
        self.positional
    }

    /// Its settings, the `compat.` ones included.
    pub fn settings(&self) -> &'static [SettingSpec] {
        self.settings
    }
}

/// What must follow a keyword.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Head {
    Nothing,
    /// `run patrol`
    Name,
    /// `case "idle"`
    Value,
    /// `consider danger` or `consider $health`
    NameOrValue,
    /// `check $ammo > 0`
    Expression,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Children {
    None,
    One,
    OneOrTwo,
    Two,
    TwoOrThree,
    Some,
}

/// Words that no task may take, besides the built-in nodes. The format's version fixes the set.
const RESERVED: [&str; 2] = ["tree", "use"];

pub(crate) fn by_keyword(word: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.keyword.eq_ignore_ascii_case(word))
}

pub(crate) fn by_kind(kind: Kind) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.kind == kind)
}

pub(crate) fn is_keyword(word: &str) -> bool {
    by_keyword(word).is_some() || RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(word))
}

const fn optional(name: &'static str, value_type: ValueType, doc: &'static str) -> SettingSpec {
    spec(name, value_type, false, None, doc)
}

const fn required(name: &'static str, value_type: ValueType, doc: &'static str) -> SettingSpec {
    spec(name, value_type, true, None, doc)
}

const fn preset(name: &'static str, value_type: ValueType, default: Value, doc: &'static str) -> SettingSpec {
    spec(name, value_type, false, Some(default), doc)
}

const fn flag(name: &'static str, doc: &'static str) -> SettingSpec {
    optional(name, ValueType::Bool, doc)
}

const fn spec(
    name: &'static str,
    value_type: ValueType,
    required: bool,
    default: Option<Value>,
    doc: &'static str,
) -> SettingSpec {
    SettingSpec { name: Cow::Borrowed(name), value_type, required, default, doc: Cow::Borrowed(doc) }
}

const COUNT: ValueType = ValueType::Int(0, i64::MAX);
const FRACTION: ValueType = ValueType::Float(0.0, 1.0);
const NUMBER: ValueType = ValueType::Float(f64::MIN, f64::MAX);
const KEY: ValueType = ValueType::Output(None);
const POSITIVE: ValueType = ValueType::Float(0.001, 1000.0);
#[rustfmt::skip]
const CURVES: &[Cow<'static, str>] = &[
    Cow::Borrowed("linear"), Cow::Borrowed("polynomial"), Cow::Borrowed("logistic"), Cow::Borrowed("logit"),
    Cow::Borrowed("bell"), Cow::Borrowed("sine"), Cow::Borrowed("step"), Cow::Borrowed("points"),
];
#[rustfmt::skip]
const TYPES: &[Cow<'static, str>] = &[
    Cow::Borrowed("bool"), Cow::Borrowed("int"), Cow::Borrowed("float"), Cow::Borrowed("text"), Cow::Borrowed("duration"),
    Cow::Borrowed("vector"), Cow::Borrowed("entity"), Cow::Borrowed("object"), Cow::Borrowed("any"),
];
const RESULTS: &[Cow<'static, str>] = &[Cow::Borrowed("success"), Cow::Borrowed("failure")];
const ENDINGS: &[Cow<'static, str>] = &[Cow::Borrowed("success"), Cow::Borrowed("any")];

const REACTIVE: SettingSpec = flag("reactive", "Start from the first child on every tick.");
const MEMORY: SettingSpec = flag("memory", "Go straight to the running child.");
const TICK_END: SettingSpec =
    flag("compat.tick_end", "Count from the end of the first tick, and end only past the limit.");
const MILLISECONDS: SettingSpec = optional("compat.ms", NUMBER, "The duration as a bare number of milliseconds.");

/// Any child of a `random` may have this.
pub(crate) static WEIGHT: SettingSpec = optional("weight", ValueType::Float(0.0, 1e300), "Its share of the draws.");

/// Any task may have this.
pub(crate) static LOOSE: SettingSpec =
    flag("compat.loose", "Take the kind from what the name is bound to, and only warn of unknown settings.");

pub(crate) static COMPOSITE: [SettingSpec; 2] = [REACTIVE, MEMORY];
static IF: [SettingSpec; 4] = [
    REACTIVE,
    MEMORY,
    flag("compat.late", "Tick the test before aborting the running branch, and abort that before ticking the other."),
    flag("compat.skip", "With no third child, a failed test skips the node."),
];
static CHAIN: [SettingSpec; 5] = [
    REACTIVE,
    MEMORY,
    flag("shuffle", "Take the children in a fresh random order on each start."),
    flag("compat.late", "Tick the other child before aborting the running one."),
    flag("compat.keep_place", "Start from the child that it last stopped at."),
];
static PARALLEL: [SettingSpec; 6] = [
    REACTIVE,
    MEMORY,
    optional("success", ValueType::Int(1, i64::MAX), "How many must succeed. Default: all."),
    optional("compat.failures", ValueType::Int(1, i64::MAX), "Fail once this many have failed."),
    flag("compat.wait_all", "Decide only when every child has finished."),
    flag("compat.count_skipped", "Count skipped children towards `success`."),
];
static UTILITY: [SettingSpec; 4] = [
    REACTIVE,
    MEMORY,
    preset("margin", FRACTION, Value::Float(MARGIN), "How far another option must lead to take over."),
    preset("hold", ValueType::Duration, Value::Duration(HOLD), "How long a choice stays at least, unless it succeeds."),
];
static OPTION: [SettingSpec; 6] = [
    optional("each", ValueType::Text, "A task that offers targets. The option is scored once for each."),
    optional("into", KEY, "The key that holds the target."),
    preset("weight", FRACTION, Value::Float(1.0), "Multiplies the considerations."),
    flag("commit", "Score nothing while this option runs."),
    flag("keep", "Hold on after a success, for a branch that is one step of many."),
    preset("compensate", ValueType::Bool, Value::Bool(true), "Make up for having many considerations."),
];
static REPEAT: [SettingSpec; 7] = [
    optional("count", COUNT, "The most passes. Default: no limit."),
    optional("until", ValueType::Choice(Cow::Borrowed(RESULTS)), "Succeed when the child has this result."),
    flag("compat.eager", "Never yield."),
    flag("compat.hurry", "Yield only at the limit of passes in one tick."),
    flag("compat.yield", "Yield after every pass."),
    flag("compat.last_result", "Return the last pass's result."),
    optional("compat.max_loop", NUMBER, "The count, rounded up; zero or less means no limit."),
];
static TIMEOUT: [SettingSpec; 3] =
    [optional("duration", ValueType::Duration, "The time allowed."), TICK_END, MILLISECONDS];
static COOLDOWN: [SettingSpec; 2] = [
    required("duration", ValueType::Duration, "The time before the child may run again."),
    optional("after", ValueType::Choice(Cow::Borrowed(ENDINGS)), "`any` counts failure and abort too."),
];
static LIMIT: [SettingSpec; 4] = [
    optional("count", COUNT, "How often the child may finish."),
    optional("compat.max_loop", NUMBER, "The count, rounded up; zero or less means never."),
    flag("compat.skip", "Past the limit, be skipped."),
    flag("compat.last_result", "Past the limit, repeat the child's last result."),
];
static FINALLY: [SettingSpec; 3] = [
    flag("compat.on_failure", "Clean up after a failure, and only for the endings that are named."),
    flag("compat.on_success", "Clean up after a success, and only for the endings that are named."),
    flag("compat.on_abort", "Clean up after an abort, and only for the endings that are named."),
];
pub(crate) static RUN: [SettingSpec; 3] = [
    flag("compat.ports", "Any argument makes a key of that name in the tree that is run."),
    flag("compat.autoremap", "Its other keys are the caller's, unless they start with `_`."),
    flag("compat.remap_all", "With `compat.autoremap`, those that start with `_` are the caller's too."),
];
static WAIT: [SettingSpec; 3] =
    [optional("duration", ValueType::DurationRange, "How long, or a range to draw from."), TICK_END, MILLISECONDS];

static CONSIDER: [SettingSpec; 9] = [
    optional("input", ValueType::Any, "A key or an expression, in place of a scorer."),
    optional("from", NUMBER, "The input that counts as 0. Default: 0."),
    optional("to", NUMBER, "The input that counts as 1. Default: 1."),
    optional("curve", ValueType::Choice(Cow::Borrowed(CURVES)), "Shapes the input. Default: linear."),
    optional("exponent", POSITIVE, "Of a polynomial. Default: 2."),
    optional("steepness", POSITIVE, "Of a logistic or a logit. Default: 10."),
    optional("midpoint", FRACTION, "Of a logistic, a logit, a bell or a step. Default: 0.5."),
    optional("width", POSITIVE, "Of a bell. Default: 0.15."),
    optional("points", ValueType::Text, "The curve's corners as `input:score` pairs, such as \"0:0 0.5:1 1:0\"."),
];
static CHECK: [SettingSpec; 1] = [required("expression", ValueType::Bool, "What must be true.")];
static SET: [SettingSpec; 1] = [required("expression", ValueType::Any, "Assignments, with `;` between them.")];
static SWITCH: [SettingSpec; 3] =
    [required("expression", ValueType::Any, "The value to find a case for."), REACTIVE, MEMORY];
static CASE: [SettingSpec; 1] = [required("value", ValueType::Any, "The value for which the child runs.")];
static EVERY: [SettingSpec; 1] = [required("duration", ValueType::Duration, "The least time between two askings.")];
static ENSURE: [SettingSpec; 1] = [required("key", KEY, "The key that must hold a value.")];
static DECLARATION: [SettingSpec; 5] = [
    required("key", KEY, "The key."),
    optional("type", ValueType::Choice(Cow::Borrowed(TYPES)), "What it holds. Default: any."),
    optional("initial", ValueType::Any, "Its value in a new agent. Default: none."),
    flag("global", "It is the entry tree's key of this name."),
    flag("shared", "It is global, and on the shared blackboard if the agent has one."),
];

impl Builtin {
    const fn new(kind: Kind, keyword: &'static str, children: Children, help: &'static str) -> Self {
        Self { kind, keyword, children, head: Head::Nothing, positional: None, settings: &[], help }
    }

    const fn with(self, settings: &'static [SettingSpec]) -> Self {
        Self { settings, ..self }
    }

    const fn bare(self, setting: &'static str) -> Self {
        Self { positional: Some(setting), ..self }
    }

    const fn named(self) -> Self {
        Self { head: Head::Name, ..self }
    }

    const fn head(self, head: Head, setting: &'static str) -> Self {
        Self { head, ..self.bare(setting) }
    }
}

#[rustfmt::skip]
pub(crate) static BUILTINS: [Builtin; 31] = [
    Builtin::new(Kind::Sequence, "sequence", Children::Some, "Runs its children in order until one does not succeed.").with(&CHAIN),
    Builtin::new(Kind::Selector, "selector", Children::Some, "Runs its children in order until one does not fail.").with(&CHAIN),
    Builtin::new(Kind::If, "if", Children::TwoOrThree, "Runs its second child if the first succeeds, else its third.").with(&IF),
    Builtin::new(Kind::Parallel, "parallel", Children::Some, "Runs its children side by side until enough succeed.").with(&PARALLEL),
    Builtin::new(Kind::Race, "race", Children::Some, "Runs its children side by side until one finishes.").with(&COMPOSITE),
    Builtin::new(Kind::Random, "random", Children::Some, "Runs one child, drawn at random.").with(&COMPOSITE),
    Builtin::new(Kind::Utility, "utility", Children::Some, "Runs the option with the best score.").with(&UTILITY),
    Builtin::new(Kind::Option, "option", Children::Some, "Holds the considerations and the branch of one choice.").with(&OPTION).named(),
    Builtin::new(Kind::Consider, "consider", Children::None, "Multiplies its option's score by a scorer's, a key's or an expression's.").with(&CONSIDER).head(Head::NameOrValue, "input"),
    Builtin::new(Kind::Invert, "invert", Children::One, "Swaps its child's success and failure."),
    Builtin::new(Kind::ForceSuccess, "force_success", Children::One, "Succeeds when its child finishes."),
    Builtin::new(Kind::ForceFailure, "force_failure", Children::One, "Fails when its child finishes."),
    Builtin::new(Kind::Repeat, "repeat", Children::One, "Runs its child again and again.").with(&REPEAT).bare("count"),
    Builtin::new(Kind::Timeout, "timeout", Children::One, "Aborts its child and fails when time is up.").with(&TIMEOUT).bare("duration"),
    Builtin::new(Kind::Cooldown, "cooldown", Children::One, "Fails for a while after its child succeeds.").with(&COOLDOWN).bare("duration"),
    Builtin::new(Kind::Limit, "limit", Children::One, "Fails once its child has finished so many times.").with(&LIMIT).bare("count"),
    Builtin::new(Kind::Wait, "wait", Children::None, "Succeeds when the time has passed.").with(&WAIT).bare("duration"),
    Builtin::new(Kind::Success, "success", Children::None, "Succeeds at once."),
    Builtin::new(Kind::Failure, "failure", Children::None, "Fails at once."),
    Builtin::new(Kind::Running, "running", Children::None, "Runs until it is displaced."),
    Builtin::new(Kind::Run, "run", Children::None, "Runs another tree as if it were written here.").with(&RUN).named(),
    Builtin::new(Kind::Switch, "switch", Children::Some, "Runs the case that has an expression's value.").with(&SWITCH).head(Head::Expression, "expression"),
    Builtin::new(Kind::Case, "case", Children::One, "Holds the branch for one value.").with(&CASE).head(Head::Value, "value"),
    Builtin::new(Kind::Default, "default", Children::One, "Holds the branch for any other value."),
    Builtin::new(Kind::Every, "every", Children::One, "Asks its conditions only now and then, and repeats their answer in between.").with(&EVERY).bare("duration"),
    Builtin::new(Kind::Finally, "finally", Children::Two, "Runs its first child, then cleans up with its second, however the first ends.").with(&FINALLY),
    Builtin::new(Kind::Ensure, "ensure", Children::OneOrTwo, "Runs its last child unless the key has a value that the first finds valid.").with(&ENSURE).head(Head::Value, "key"),
    Builtin::new(Kind::Check, "check", Children::None, "Succeeds if an expression is true.").with(&CHECK).head(Head::Expression, "expression"),
    Builtin::new(Kind::Set, "set", Children::None, "Writes keys, and succeeds.").with(&SET).head(Head::Expression, "expression"),
    Builtin::new(Kind::On, "on", Children::None, "Succeeds in the tick after the game sends this signal.").named(),
    Builtin::new(Kind::Key, "key", Children::None, "Declares a key of its tree.").with(&DECLARATION).head(Head::Value, "key"),
];
