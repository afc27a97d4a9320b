//! Finds and replaces the `<variable>`s in a value.

use alloc::{format, string::String, vec::Vec};

use super::{data::Value, tokens};

impl Value {
    /// The names of the unresolved variables in this value.
    #[doc(hidden)]
    pub fn variables(&self) -> Vec<&str> {
        match self {
            Self::Variable(name) => alloc::vec![name],
            Self::Range(bounds) => bounds.iter().flat_map(Self::variables).collect(),
            Self::Expression(text) if text.contains('<') && text.contains('>') => {
                tokens::variables(text).map(|(_, name)| name).collect()
            }
            _ => Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn resolve(&mut self, lookup: &mut impl FnMut(&str) -> Option<Value>) {
        match self {
            Self::Variable(name) => {
                if let Some(value) = lookup(name) {
                    *self = value;
                }
            }
            Self::Range(bounds) => bounds.iter_mut().for_each(|bound| bound.resolve(lookup)),
            Self::Expression(text) => {
                let (mut resolved, mut copied) = (String::new(), 0);
                for (written, value) in
                    tokens::variables(text).filter_map(|(written, name)| Some((written, lookup(name)?)))
                {
                    let start = written.as_ptr().addr() - text.as_ptr().addr();
                    resolved += &format!("{}{}", &text[copied..start], value.unquoted());
                    copied = start + written.len();
                }
                *text = (resolved + &text[copied..]).into();
            }
            _ => {}
        }
    }
}
