//! The built-in nodes as they are written, for parsers, printers and tools.

use alloc::vec::Vec;
use core::{fmt, ops::RangeInclusive};

use gumption_nodes::{
    Kind, SPECS,
    api::{Children, Head, Spec},
    compat,
};
use gumption_script::value::{SettingSpec, Value, ValueType};
use spin::Lazy;

/// The words that no task may take. Version 1 of the format fixes the set: a later keyword is one only in its own
/// place and shape, and a task that a game binds under its name stays the game's.
#[rustfmt::skip]
const RESERVED: [&str; 33] = [
    "tree", "use", "key", "sequence", "selector", "if", "parallel", "race", "random", "utility", "option", "consider",
    "invert", "force_success", "force_failure", "repeat", "timeout", "cooldown", "limit", "wait", "success", "failure",
    "running", "run", "switch", "case", "default", "every", "finally", "ensure", "check", "set", "on",
];

static BUILTINS: Lazy<Vec<Builtin>> = Lazy::new(|| {
    let builtin = |&(kind, spec): &(Kind, &'static Spec)| Builtin {
        kind,
        spec,
        settings: [spec.settings, compat::settings_of(spec.keyword)].concat(),
        is_reserved: is_reserved(spec.keyword),
    };
    SPECS.iter().map(builtin).collect()
});

static LATER: Lazy<Vec<&Builtin>> = Lazy::new(|| BUILTINS.iter().filter(|builtin| !builtin.is_reserved).collect());

/// Describes a built-in node, for editors and other tools.
///
/// ```
/// let wait = gumption::Builtin::all().iter().find(|builtin| builtin.keyword() == "wait").unwrap();
/// assert_eq!((wait.children(), wait.positional()), (0..=0, Some("duration")));
/// ```
pub struct Builtin {
    kind: Kind,
    pub(crate) spec: &'static Spec,
    settings: Vec<SettingSpec>,
    pub(crate) is_reserved: bool,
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
        self.spec.keyword
    }

    /// Whether the keyword always means this node. If not, it does only in the node's own place and shape, and
    /// where the game has no task of that name.
    pub fn is_reserved(&self) -> bool {
        self.is_reserved
    }

    /// What it does, in a sentence.
    pub fn help(&self) -> &'static str {
        self.spec.help
    }

    /// How many children it takes. With no upper limit, the range ends at `usize::MAX`.
    pub fn children(&self) -> RangeInclusive<usize> {
        match self.spec.children {
            Children::None => 0..=0,
            Children::NoneOrOne => 0..=1,
            Children::One => 1..=1,
            Children::OneOrTwo => 1..=2,
            Children::Two => 2..=2,
            Children::TwoOrThree => 2..=3,
            Children::Some => 1..=usize::MAX,
            Children::Any => 0..=usize::MAX,
        }
    }

    /// Whether a name, a value or an expression must follow the keyword, as in `run patrol`.
    pub fn has_argument(&self) -> bool {
        self.spec.head != Head::Nothing
    }

    /// The setting that the argument or a bare value fills, as in `wait 2s`.
    pub fn positional(&self) -> Option<&'static str> {
        self.spec.positional
    }

    /// Its settings, the `compat.` ones included.
    pub fn settings(&self) -> &'static [SettingSpec] {
        settings_of(self.kind)
    }

    /// The flag that a bare word stands for.
    pub(crate) fn flag(&self, word: &Value) -> Option<&'static SettingSpec> {
        let word = word.as_text()?;
        self.settings().iter().find(|spec| spec.value_type == ValueType::Bool && spec.name.eq_ignore_ascii_case(word))
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Builtin({})", self.keyword())
    }
}

pub(crate) fn by_kind(kind: Kind) -> Option<&'static Builtin> {
    BUILTINS.get(kind as usize)
}

/// Empty for a node that is not built in.
pub(crate) fn settings_of(kind: Kind) -> &'static [SettingSpec] {
    by_kind(kind).map_or(&[], |builtin| &builtin.settings)
}

/// The node that this word always stands for, in any letter case.
#[cfg(feature = "text")]
pub(crate) fn by_reserved_word(word: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.is_reserved && builtin.keyword().eq_ignore_ascii_case(word))
}

/// The node that this word stands for in its own place and shape.
pub(crate) fn by_later_keyword(word: &str) -> Option<&'static Builtin> {
    LATER.iter().copied().find(|builtin| builtin.keyword() == word)
}

/// Whether a task of this name needs backticks.
#[doc(hidden)]
pub fn is_reserved(word: &str) -> bool {
    RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(word))
}
