//! The host's enums. A file does not declare them, so they are the names that it never uses as entries.

use alloc::{collections::BTreeSet, format, string::String};

use gumption_script::value::{Value, quoting::is_plain_key};

use super::{
    conditions,
    lowering::Lowering,
    markup::{Attribute, Document},
    ports, script,
};

/// The names that the file writes, puts in braces, or gives to a subtree's port.
pub(super) fn entries<'d>(document: &'d Document<'_>) -> BTreeSet<&'d str> {
    let mut entries = BTreeSet::new();
    for element in &document.elements {
        let is_model_port = element.tag.ends_with("_port");
        for attribute in &element.attributes {
            let (name, text) = (attribute.name, attribute.text());
            entries.extend(ports::braced(text));
            entries.extend((element.is("SubTree") || matches!(text, "=" | "{=}")).then_some(name));
            entries.extend((name == "output_key" || (is_model_port && name == "name")).then_some(text));
            if ["code", "if"].contains(&name) || conditions::names().contains(&name) {
                entries.extend(script::names(text).into_iter().filter_map(|(name, is_set)| is_set.then_some(name)));
            }
        }
    }
    entries.into_iter().map(|name| name.strip_prefix('@').unwrap_or(name)).collect()
}

impl Lowering<'_, '_> {
    fn may_be_enum(&self, name: &str) -> bool {
        let is_name = is_plain_key(name) && !name.starts_with(|c: char| c.is_ascii_digit());
        is_name && !self.file.document.is_version_3 && !self.file.entries.contains(name)
    }

    /// The key that has the enum's number, if this text may name an enum.
    pub(super) fn enum_key(&self, text: &Value) -> Option<Value> {
        let name =
            text.as_text().filter(|name| self.may_be_enum(name) && !matches!(text.unquoted(), Value::Bool(_)))?;
        Some(Value::Key(format!("@{name}").into()))
    }

    /// Lets a subtree's script see enums. A name in lower case is more likely an entry that nobody has remapped.
    pub(super) fn note_enums(&mut self, script: &Attribute<'_>) {
        for (name, _) in script::names(&script.value) {
            if name.starts_with(char::is_uppercase) && self.may_be_enum(name) {
                self.data.project.enums.entry(self.tree.into()).or_default().insert(String::from(name));
            }
        }
    }
}
