//! Expressions over an agent's keys, as a breakpoint's condition or in a search.

use alloc::{format, string::String, vec::Vec};
use core::iter::successors;

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{Excerpt, nearest},
    script::{Name, Names, Script, ScriptError, Signatures, Slots, compile},
    value::{Sort, Value, ValueType, tokens},
};

use crate::{
    place::Place,
    program::Program,
    state::Keys,
    tree::{Node, Subtree},
};

/// The most bytes of one.
const LONGEST: usize = 1000;

/// It is false where it cannot be worked out, as with a key that has no value.
#[derive(Clone)]
pub(super) struct Expression {
    script: Script,
    /// For each of the script's slots, the agent's that it may stand for. The first that has a value counts.
    slots: Vec<Vec<u32>>,
}

/// Why a text is no [`Expression`] for a tree.
pub(super) enum Mistake {
    UnknownKey(String),
    Other(String),
}

struct Scope<'a> {
    program: &'a Program,
    /// `None` for the whole tree.
    site: Option<u32>,
    slots: Vec<Vec<u32>>,
    unknown: Option<String>,
    signatures: Signatures,
}

enum Meaning<'a> {
    Keys(Vec<u32>),
    Constant(&'a Value),
}

impl Expression {
    /// With the names that the node at a site can use, or with none, all that the tree has.
    pub(super) fn new(text: &str, program: &Program, site: Option<u32>) -> Result<Self, Mistake> {
        let refuse = |why: String| Err(Mistake::Other(why));
        if text.len() > LONGEST {
            return refuse(format!("an expression may have at most {LONGEST} bytes"));
        }
        if let Some((variable, _)) = tokens::variables(text).next() {
            return refuse(format!("`{}` is a variable, and only keys can be read here", Excerpt(variable)));
        }
        let mut scope = Scope { program, site, slots: Vec::new(), unknown: None, signatures: Signatures::default() };
        let script = match compile(text, false, &mut scope) {
            Ok(script) => script,
            Err(error) if error.at.is_empty() => return refuse(format!("{}, at the end", error.message)),
            Err(error) => return refuse(format!("{}, at `{}`", error.message, Excerpt(error.at))),
        };
        if let Some(name) = scope.unknown {
            let known = program.keys.keys.iter().map(|key| &*key.name);
            let help =
                nearest(&name, known).filter(|near| *near != name).map(|near| format!("; did you mean `${near}`?"));
            let place = if site.is_some() { " here" } else { "" };
            return Err(Mistake::UnknownKey(format!(
                "there is no key `${}`{place}{}",
                Excerpt(&name),
                help.unwrap_or_default()
            )));
        }
        match script.sort {
            None | Some(Sort::Bool) => Ok(Self { script, slots: scope.slots }),
            Some(_) => {
                refuse(format!("`{}` is neither true nor false; compare it with something", Excerpt(text.trim())))
            }
        }
    }

    pub(super) fn holds(&self, keys: Keys<'_>) -> bool {
        self.script.test(&mut Bound { slots: &self.slots, keys }) == Ok(true)
    }
}

impl From<Mistake> for String {
    fn from((Mistake::UnknownKey(why) | Mistake::Other(why)): Mistake) -> Self {
        why
    }
}

impl<'a> Scope<'a> {
    /// Goes out from the site through each call, in which a parameter stands for its argument.
    fn meaning<'n>(&self, mut name: &'n str) -> Option<Meaning<'a>>
    where
        'a: 'n,
    {
        let (program, keys) = (self.program, &self.program.keys);
        let slots = |is_wanted: &dyn Fn(Option<u32>) -> bool, name: &str| {
            let named = (0..).zip(&keys.keys).filter(|(_, key)| *key.name == *name && is_wanted(key.owner));
            Some(named.map(|(slot, _)| slot).collect::<Vec<_>>()).filter(|slots| !slots.is_empty()).map(Meaning::Keys)
        };
        let path = successors(self.site.map(|site| Place { program, site }), |place| place.parent());
        for (depth, place) in path.enumerate() {
            // A `run` node itself stands outside its call.
            if depth == 0 && place.node().kind() == Kind::Run {
                continue;
            }
            if let Some(own) = slots(&|owner| owner == Some(place.site), name) {
                return Some(own);
            }
            match argument(program, place.node(), name) {
                Some(Value::Key(outer)) => name = outer,
                Some(Value::Expression(_)) => return None,
                Some(constant) => return Some(Meaning::Constant(constant)),
                None => {}
            }
        }
        let own = keys.by_name.get(name).map(|&slot| Meaning::Keys(alloc::vec![slot]));
        own.or_else(|| default_of(program.tree.main(), name).map(Meaning::Constant))
            .or_else(|| slots(&|_| self.site.is_none(), name))
    }
}

/// If the node is a `run`: what it gives its callee's parameter, or else the default.
fn argument<'a>(program: &'a Program, node: Node<'a>, parameter: &str) -> Option<&'a Value> {
    (node.kind() == Kind::Run).then_some(())?;
    let callee = program.tree.subtrees().find(|subtree| subtree.name() == node.name())?;
    let index = callee.parameters().position(|(name, _)| name == parameter)?;
    let bare = || node.settings().filter(|(key, _)| key.is_none()).nth(index).map(|(_, value)| value);
    node.setting(parameter).or_else(bare).or_else(|| default_of(callee, parameter))
}

fn default_of<'a>(subtree: Subtree<'a>, parameter: &str) -> Option<&'a Value> {
    subtree.parameters().find(|&(name, _)| name == parameter)?.1.filter(|value| value.sort().is_some())
}

impl Names for Scope<'_> {
    fn lookup(&mut self, name: &str) -> Name<'_> {
        match self.meaning(name) {
            Some(Meaning::Constant(value)) if value.sort().is_some() => Name::Constant(value),
            Some(Meaning::Keys(slots)) => {
                let value_type = match slots[..] {
                    [only] => &self.program.keys.keys[only as usize].value_type,
                    _ => &ValueType::Any,
                };
                self.slots.push(slots);
                Name::Key(self.slots.len() as u32 - 1, value_type)
            }
            _ => {
                self.unknown.get_or_insert_with(|| name.into());
                Name::Unknown
            }
        }
    }

    fn signatures(&mut self) -> &mut Signatures {
        &mut self.signatures
    }
}

struct Bound<'a> {
    slots: &'a [Vec<u32>],
    keys: Keys<'a>,
}

impl Slots for Bound<'_> {
    fn load(&self, slot: u32) -> Option<&Value> {
        self.slots.get(slot as usize)?.iter().find_map(|&slot| self.keys.load(slot))
    }

    fn store(&mut self, slot: u32, _: Option<Value>) -> Result<(), ScriptError> {
        Err(ScriptError::Unset(slot))
    }
}
