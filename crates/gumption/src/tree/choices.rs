//! What a game chooses for a tree: the values of its variables, and its entry.

use alloc::{format, vec::Vec};

use gumption_script::{
    diagnostic::{Diagnostic, Error, nearest},
    value::Value,
};

use super::data::{Tree, TreeData};

impl Tree {
    /// Replaces each `<variable>` for which `lookup` has a value.
    ///
    /// Text is read as the setting needs it, so `"2s"` serves as a duration and `"3"` as a number.
    ///
    /// ```
    /// # use std::collections::HashMap;
    /// let mut tree = gumption::Tree::parse("tree nap\n  wait <rest>")?;
    /// let tuning = HashMap::from([("rest", "2s")]);
    /// tree.resolve(|name| tuning.get(name).copied());
    /// assert_eq!(tree.variables().count(), 0);
    /// # Ok::<(), gumption::Error>(())
    /// ```
    pub fn resolve<V: Into<Value>>(&mut self, mut lookup: impl FnMut(&str) -> Option<V>) {
        let TreeData { nodes, subtrees, choices: (resolved, _), .. } = self.data_mut();
        let settings = nodes.iter_mut().flat_map(|node| &mut node.settings).map(|setting| &mut setting.value);
        let defaults =
            subtrees.iter_mut().flat_map(|subtree| &mut subtree.parameters).filter_map(|(_, default)| default.as_mut());
        let mut lookup =
            |name: &str| lookup(name).map(Into::into).inspect(|value| _ = resolved.insert(name.into(), value.clone()));
        settings.chain(defaults).for_each(|value| value.resolve(&mut lookup));
    }

    /// Gives a tree that replaces `old` what the game gave only that one: the values of variables, and if it is the same
    /// file read again, the entry.
    pub(crate) fn take_choices_from(&mut self, old: &Self) {
        let (resolved, _) = &old.data().choices;
        // Those that this edit has no use for are kept for the next.
        if resolved.keys().any(|name| !self.data().choices.0.contains_key(name)) {
            self.resolve(|name| resolved.get(name).cloned());
            for (name, value) in resolved {
                self.data_mut().choices.0.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
        if self.data().path.is_some() && self.data().path == old.data().path {
            self.take_entry_from(old);
        }
    }

    /// Chooses the entry that the game chose for `old`, unless it has chosen one for this tree.
    pub(crate) fn take_entry_from(&mut self, old: &Self) {
        let main = old.data().choices.1.as_ref().filter(|_| self.data().choices.1.is_none());
        if let Some(error) = main.and_then(|main| self.set_main(main).err()) {
            error.diagnostics().iter().for_each(|error| self.data_mut().report.add(error.clone()));
        }
    }

    /// Makes the subtree with this name the entry; failing that, the only one with this title.
    pub fn set_main(&mut self, name: &str) -> Result<(), Error> {
        let mut found: Vec<_> = self.subtrees().filter(|subtree| subtree.name() == name).take(1).collect();
        if found.is_empty() {
            found.extend(self.subtrees().filter(|subtree| subtree.title() == Some(name)));
        }
        let index = match found[..] {
            [only] => only.index(),
            [] => {
                let known = self.subtrees().flat_map(|subtree| [Some(subtree.name()), subtree.title()]).flatten();
                return Err(Diagnostic::error(format!("there is no tree `{name}`"))
                    .suggesting(nearest(name, known))
                    .into());
            }
            [first, ..] => {
                let error = Diagnostic::error(format!("{} trees have the title `{name}`", found.len()));
                return Err(error.with_help(format!("use a name, such as `{}`", first.name())).into());
            }
        };
        let data = self.data_mut();
        (data.main, data.project.picks_entry, data.project.missing_entry) = (index, false, None);
        data.choices.1 = Some(name.into());
        Ok(())
    }
}
