//! The blackboard: each call of a tree has a scope, which says where its keys are.

use super::{MS, Model};
use crate::generate::{Amount, Argument, DEFAULT_ARGUMENT, Key, Own, TIME_UNIT};

/// By [`Key`], an index into the model's values.
pub(super) type Scope = [usize; 4];

pub(super) const ENTRY_SCOPE: Scope = [0, 1, 2, 3];
pub(super) const FIRST_VALUES: [Option<i64>; 4] = [Some(0), Some(1), Some(0), Some(100)];

impl Model<'_> {
    /// A key as the game sees it.
    pub(crate) fn entry_key(&mut self, key: Key) -> &mut Option<i64> {
        self.key(0, key)
    }

    pub(super) fn key(&mut self, id: usize, key: Key) -> &mut Option<i64> {
        &mut self.values[self.nodes[id].scope[key as usize]]
    }

    /// Reading a key that has no value is a fault.
    pub(super) fn read(&mut self, id: usize, key: Key) -> Option<i64> {
        let value = *self.key(id, key);
        self.has_fault |= value.is_none();
        value
    }

    pub(super) fn following(&mut self, id: usize, key: Key) -> Option<i64> {
        self.read(id, key).map(|value| (value + 1) % 3)
    }

    pub(super) fn count(&mut self, id: usize, amount: Amount) -> u64 {
        match amount {
            Amount::Fixed(count) => count,
            Amount::Key(key) => self.read(id, key).unwrap() as u64,
        }
    }

    /// In nanoseconds.
    pub(super) fn time(&mut self, id: usize, amount: Amount) -> Option<u64> {
        Some(match amount {
            Amount::Fixed(time) => time * MS,
            Amount::Key(key) => self.read(id, key)? as u64 * if key == Key::D { MS } else { TIME_UNIT * MS },
        })
    }

    /// Puts a branch in a scope, and each tree that it runs in a new one.
    pub(super) fn set_scope(&mut self, id: usize, scope: Scope, root: usize) {
        (self.nodes[id].scope, self.nodes[id].root) = (scope, root);
        let inner =
            self.spec(id).argument().map_or(scope, |argument| self.scope_of_call(id, argument, self.compat(id).own));
        let is_call = self.spec(id).argument().is_some();
        self.children(id)
            .into_iter()
            .for_each(|child| self.set_scope(child, inner, if is_call { child } else { root }));
    }

    /// Fresh nodes and keys for a recursive call of the tree whose root is `name`.
    pub(super) fn start_frame(
        &mut self,
        caller: usize,
        argument: Argument,
        name: usize,
        [frames, depth]: [u32; 2],
    ) -> usize {
        let (root, scope) = (self.copy(name, frames, depth), self.scope_of_call(caller, argument, Own::Declared));
        self.set_scope(root, scope, root);
        self.compute_argument(caller, argument, root);
        root
    }

    fn scope_of_call(&mut self, caller: usize, argument: Argument, own: Own) -> Scope {
        let outer = self.nodes[caller].scope;
        let mut scope = outer;
        scope[Key::P as usize] = match argument {
            Argument::Default => self.new_key(Some(DEFAULT_ARGUMENT)),
            Argument::Fixed(value) => self.new_key(Some(value)),
            Argument::Reference(key) => outer[key as usize],
            Argument::Computed(_) => self.new_key(None),
        };
        scope[Key::Own as usize] = match own {
            Own::Declared | Own::NotRemapped => self.new_key(Some(0)),
            Own::Port(Some(first)) => self.new_key(Some(first)),
            Own::Remapped | Own::Port(None) => outer[Key::Own as usize],
        };
        scope
    }

    /// What a call does when it starts.
    pub(super) fn compute_argument(&mut self, caller: usize, argument: Argument, callee: usize) {
        if let Argument::Computed(key) = argument {
            *self.key(callee, Key::P) = self.following(caller, key);
        }
    }

    fn new_key(&mut self, value: Option<i64>) -> usize {
        self.values.push(value);
        self.values.len() - 1
    }
}
