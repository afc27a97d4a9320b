//! The one description of each command, which the machine, the writer and both spellings read.

use alloc::borrow::Cow;

use gumption_nodes::Kind;
use gumption_script::value::Value;

use crate::tree::Setting;

/// An operation with its operands. Those that it does not take are empty.
pub(super) struct Command<'a> {
    pub op: Op,
    pub name: Cow<'a, str>,
    pub count: u64,
    pub value: Option<Value>,
}

impl<'a> Command<'a> {
    pub(super) fn new(op: Op, name: impl Into<Cow<'a, str>>) -> Self {
        Self { op, name: name.into(), count: 0, value: None }
    }
}

/// An index into [`OPS`], which is also the operation's byte in bytecode.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Op(u8);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    Push(Shape),
    End,
    Setting,
    Argument,
    Label,
    Title,
    Description,
    Property,
    Name,
    Parameter,
    Optional,
    Entry,
    Include,
}

/// The node that a command makes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub kind: Kind,
    pub is_named: bool,
    /// `None` if the command gives the count.
    pub children: Option<u64>,
    pub implied: Option<Implied>,
}

/// A setting that a plain command stands for. It comes after all that other commands give the node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Implied {
    Loose,
    Memory,
    UntilFailure,
}

impl Implied {
    pub(super) fn setting(self) -> Setting {
        let (key, value) = match self {
            Self::Loose => ("compat.loose", true.into()),
            Self::Memory => ("memory", true.into()),
            Self::UntilFailure => ("until", "failure".into()),
        };
        Setting { key: Some(key.into()), value, span: None }
    }

    pub(super) fn is(self, setting: &Setting) -> bool {
        let own = self.setting();
        own.key == setting.key && own.value == setting.value
    }
}

impl Op {
    pub(super) fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..OPS.len() as u8).map(Self)
    }

    pub(super) fn from_byte(byte: u8) -> Option<Self> {
        (usize::from(byte) < OPS.len()).then_some(Self(byte))
    }

    pub(super) fn with_effect(effect: Effect) -> Self {
        Self::all().find(|op| op.effect() == effect).expect("each effect has a command")
    }

    pub(super) fn byte(self) -> u8 {
        self.0
    }

    pub(super) fn word(self) -> &'static str {
        OPS[usize::from(self.0)].0
    }

    pub(super) fn effect(self) -> Effect {
        OPS[usize::from(self.0)].1
    }

    /// Whether it is part of the language without the extensions.
    pub(super) fn is_plain(self) -> bool {
        OPS[..usize::from(self.0)].iter().all(|&(_, effect)| effect != Effect::End)
    }

    pub(super) fn takes_name(self) -> bool {
        match self.effect() {
            Effect::Push(shape) => shape.is_named,
            effect => !matches!(effect, Effect::End | Effect::Argument | Effect::Entry),
        }
    }

    pub(super) fn takes_count(self) -> bool {
        matches!(self.effect(), Effect::Push(Shape { children: None, .. }))
    }

    pub(super) fn takes_value(self) -> bool {
        matches!(self.effect(), Effect::Setting | Effect::Argument | Effect::Property | Effect::Optional)
    }
}

const LEAF: Option<u64> = Some(0);
const ONE: Option<u64> = Some(1);
const COUNTED: Option<u64> = None;

const fn node(kind: Kind, children: Option<u64>) -> Effect {
    Effect::Push(Shape { kind, is_named: false, children, implied: None })
}

const fn named(kind: Kind, children: Option<u64>) -> Effect {
    Effect::Push(Shape { kind, is_named: true, children, implied: None })
}

const fn implying(kind: Kind, children: Option<u64>, implied: Implied) -> Effect {
    Effect::Push(Shape { kind, is_named: matches!(kind, Kind::Action), children, implied: Some(implied) })
}

/// The plain commands, up to `End`, then the extensions. Shipped bytecode depends on the order: add only at the end.
static OPS: [(&str, Effect); 51] = [
    ("Action", implying(Kind::Action, LEAF, Implied::Loose)),
    ("RunBehaviour", named(Kind::Run, LEAF)),
    ("Sequence", node(Kind::Sequence, COUNTED)),
    ("Selector", implying(Kind::Selector, COUNTED, Implied::Memory)),
    ("Inverter", node(Kind::Invert, ONE)),
    ("Succeeder", node(Kind::ForceSuccess, ONE)),
    ("RepeatUntilFail", implying(Kind::Repeat, ONE, Implied::UntilFailure)),
    ("Repeater", node(Kind::Repeat, ONE)),
    ("End", Effect::End),
    ("Setting", Effect::Setting),
    ("Argument", Effect::Argument),
    ("Label", Effect::Label),
    ("Title", Effect::Title),
    ("Description", Effect::Description),
    ("Property", Effect::Property),
    ("Name", Effect::Name),
    ("Parameter", Effect::Parameter),
    ("Optional", Effect::Optional),
    ("Entry", Effect::Entry),
    ("Include", Effect::Include),
    ("Key", node(Kind::Key, LEAF)),
    ("Condition", named(Kind::Condition, LEAF)),
    ("Instant", named(Kind::Instant, LEAF)),
    ("Task", named(Kind::Action, LEAF)),
    ("Custom", named(Kind::Custom, COUNTED)),
    ("Priority", node(Kind::Selector, COUNTED)),
    ("If", node(Kind::If, COUNTED)),
    ("Parallel", node(Kind::Parallel, COUNTED)),
    ("Race", node(Kind::Race, COUNTED)),
    ("Random", node(Kind::Random, COUNTED)),
    ("Utility", node(Kind::Utility, COUNTED)),
    ("Option", named(Kind::Option, COUNTED)),
    ("Consider", node(Kind::Consider, LEAF)),
    ("Scorer", named(Kind::Consider, LEAF)),
    ("Switch", node(Kind::Switch, COUNTED)),
    ("Case", node(Kind::Case, ONE)),
    ("Default", node(Kind::Default, ONE)),
    ("Finally", node(Kind::Finally, COUNTED)),
    ("Ensure", node(Kind::Ensure, COUNTED)),
    ("ForceFailure", node(Kind::ForceFailure, ONE)),
    ("Timeout", node(Kind::Timeout, ONE)),
    ("Cooldown", node(Kind::Cooldown, ONE)),
    ("Limit", node(Kind::Limit, ONE)),
    ("Every", node(Kind::Every, ONE)),
    ("Wait", node(Kind::Wait, LEAF)),
    ("Success", node(Kind::Success, LEAF)),
    ("Failure", node(Kind::Failure, LEAF)),
    ("Running", node(Kind::Running, LEAF)),
    ("Check", node(Kind::Check, LEAF)),
    ("Set", node(Kind::Set, LEAF)),
    ("On", named(Kind::On, LEAF)),
];
