//! Writes what was typed in a field into its line.

use gumption::{Kind, TaskKind, Value, ValueType};
use gumption_nodes::api::Head;
use gumption_script::value::quoting::{Name, Quoted, is_plain_name};

use super::{
    curve,
    file::{Branch, File, split_lines},
    form::parameter,
    grammar::{self, Grammar},
    keywords,
    palette::spell_task,
    request::{Field, Result},
    rewrite::{Line, Rewrite},
    values,
    words::{Word, Words, unquoted},
};
use crate::syntax::{Role, read_value};

impl<'a> File<'a> {
    pub(super) fn set(&self, branch: &Branch<'a>, changes: &[(Field, String)]) -> Result<Rewrite> {
        let (mut rewrite, indent) = (Rewrite::new(self), self.indent(branch.index));
        let mut line = Editor::new(self, branch);
        let mut description = None;
        for (field, typed) in changes {
            let typed = typed.trim();
            if *field != Field::Description && typed.contains(['\n', '\r']) {
                return Err("It takes one line.".into());
            }
            match field {
                Field::Description => description = Some(typed),
                Field::Line => line.retype(indent, typed)?,
                Field::Task => line.task(typed)?,
                Field::Argument => line.argument(typed)?,
                Field::Mode => line.mode(typed)?,
                Field::Setting(name) => line.setting(name, typed)?,
                Field::Default(name) => line.default(name, typed)?,
                Field::Word(index) => line.word(*index, typed)?,
                Field::More => line.more(None, typed)?,
                Field::Title => line.note(Role::Title, (!typed.is_empty()).then(|| Quoted('"', typed).to_string())),
                Field::Label => line.label(typed)?,
            }
        }
        rewrite.set(branch.index, line.finish()?);
        if let Some(text) = description {
            rewrite.take(self.description(branch.index));
            let lines = split_lines(text).filter(|_| !text.is_empty());
            rewrite.put(branch.index, lines.map(|line| Line::new(format!("{indent}## {line}").trim_end())));
        }
        Ok(rewrite)
    }
}

/// One line, while its fields are being set.
struct Editor<'f, 'a> {
    file: &'f File<'a>,
    branch: &'f Branch<'a>,
    grammar: Grammar,
    words: Words,
}

impl<'f, 'a> Editor<'f, 'a> {
    fn new(file: &'f File<'a>, branch: &'f Branch<'a>) -> Self {
        let grammar = Grammar::new(file, branch);
        Self { file, branch, words: grammar.read(file.words(branch)), grammar }
    }

    fn finish(self) -> Result<Words> {
        match self.words.reads_back() {
            true => Ok(self.words),
            false => Err("It would be read as part of what comes before it on its line. Finish that first.".into()),
        }
    }

    fn retype(&mut self, indent: &str, typed: &str) -> Result<()> {
        let words = Words::read(&format!("{indent}{typed}"), self.branch.has_children());
        if words.all.is_empty() {
            return Err("A line needs a node. To take this one away, delete it.".into());
        }
        self.words = words;
        Ok(())
    }

    /// Takes a name, or a call as a message or the palette spells it: `can_see?`, `wait 2s`, `walk speed=3`.
    fn task(&mut self, typed: &str) -> Result<()> {
        let given = Words::read(typed, self.branch.has_children());
        let is_known = |name: &str| self.file.known_tasks().iter().find(|task| task.name() == name);
        let is_keyword = keywords::reserved(given.head()).is_some() && is_known(typed).is_none();
        let is_call = given.all.iter().all(Word::is_readable)
            && given.tail.is_empty()
            && (is_keyword || given.position(Role::Setting).is_some() || given.head().ends_with(['?', '!', '`']));
        let (head, rest) = match given.all.split_first() {
            Some((head, rest)) if is_call && is_known(typed).is_none() => (&*head.value, rest),
            _ => (typed, &[][..]),
        };
        let written = self.branch.node.map(|node| node.kind());
        let (name, kind) = match (head.strip_suffix('?'), head.strip_suffix('!')) {
            (Some(name), _) => (name, TaskKind::Condition),
            (_, Some(name)) => (name, TaskKind::Instant),
            _ if let Some(task) = is_known(head) => (head, task.kind()),
            _ if written == Some(Kind::Condition) => (head, TaskKind::Condition),
            _ if written == Some(Kind::Instant) => (head, TaskKind::Instant),
            _ => (head, TaskKind::Action),
        };
        let name = unquoted(name.trim_end());
        if name.is_empty() {
            return Err("A task needs a name.".into());
        }
        if matches!(kind, TaskKind::Scorer | TaskKind::Targets) {
            return Err(format!("`{name}` belongs in an `option`, as `{}`.", spell_task(&name, kind)));
        }
        self.words.all[0].value = if is_keyword && is_call { head.into() } else { spell_task(&name, kind) };
        for word in rest {
            let old = match word.role {
                Role::Title | Role::Label => self.words.position(word.role),
                _ => word.key.as_ref().and_then(|key| self.words.setting(key)),
            };
            match word.role {
                Role::Name | Role::Argument | Role::Expression => self.words.all.insert(1, word.clone()),
                _ => self.words.put(old, word.clone()),
            }
        }
        Ok(())
    }

    fn argument(&mut self, typed: &str) -> Result<()> {
        let keyword = self.branch.keyword;
        let (Some(index), Some(spec)) = (self.grammar.argument(&self.words), keywords::spec(keyword)) else {
            return Err(format!("Nothing follows `{}`.", self.branch.head()));
        };
        // A message may have suggested it with its keyword.
        let typed = typed.strip_prefix(keyword).and_then(|rest| rest.strip_prefix(' ')).unwrap_or(typed).trim_start();
        let word = match spec.head {
            _ if typed.is_empty() => return Err(format!("`{keyword}` cannot do without it.")),
            Head::Expression => return self.expression(index, typed),
            Head::Value if keyword == "case" => Word::new(Role::Argument, values::spell(&ValueType::Any, typed)?),
            Head::Value => Word::new(Role::Argument, values::key(typed)),
            Head::NameOrValue if typed.contains(['$', '(', '<']) && !typed.starts_with('`') => {
                Word::new(Role::Argument, values::spell(&ValueType::Float(f64::MIN, f64::MAX), typed)?)
            }
            _ => Word::new(Role::Name, name(typed)?),
        };
        self.words.put(Some(index), word);
        Ok(())
    }

    /// After a keyword that is not reserved, some expressions need brackets.
    fn expression(&mut self, index: usize, typed: &str) -> Result<()> {
        if let Some(mistake) = values::mistake_in(typed) {
            return Err(format!("{mistake}."));
        }
        let is_reserved = keywords::reserved(self.branch.keyword).is_some();
        for spelt in [typed.into(), format!("({typed})")].into_iter().take(if is_reserved { 1 } else { 2 }) {
            self.words.put(Some(index), Word::new(Role::Expression, spelt));
            if self.words.reads_back() {
                return Ok(());
            }
        }
        Err("This is not one whole expression.".into())
    }

    fn mode(&mut self, typed: &str) -> Result<()> {
        let other = match typed {
            "reactive" => "memory",
            "memory" => "reactive",
            _ => return Err("It is `reactive` or `memory`.".into()),
        };
        let old = self.words.setting(typed).or(self.words.setting(other));
        self.words.put(old, Word::flag(typed));
        self.words.unset(other);
        Ok(())
    }

    fn setting(&mut self, name: &str, typed: &str) -> Result<()> {
        let spec = self.grammar.spec(name).cloned().unwrap_or_else(|| grammar::open(name));
        // A message may have suggested it with its name.
        let typed = typed.strip_prefix(name).and_then(|rest| rest.strip_prefix('=')).unwrap_or(typed);
        let preset = (spec.default() == Some(&true.into())).to_string();
        if typed.is_empty() || (*spec.value_type() == ValueType::Bool && !spec.is_required() && typed == preset) {
            self.words.unset(name);
        } else {
            set_value(&self.grammar, &mut self.words, name, &values::spell(spec.value_type(), typed)?);
        }
        if self.branch.keyword == "consider" && name == "curve" && !typed.starts_with(['$', '(', '<']) {
            curve::refit(&mut self.words, typed);
        }
        Ok(())
    }

    fn default(&mut self, name: &str, typed: &str) -> Result<()> {
        let index = self.parameter(name).ok_or_else(|| format!("There is no parameter `{name}`."))?;
        let word = match typed {
            "" => Word::new(Role::Value, values::bare(&values::text(name))),
            _ => Word::setting(name, &values::spell(&ValueType::Any, typed)?),
        };
        self.words.put(Some(index), word);
        Ok(())
    }

    fn parameter(&self, name: &str) -> Option<usize> {
        self.words.all.iter().position(|word| parameter(word).is_some_and(|own| own == name))
    }

    fn word(&mut self, index: usize, typed: &str) -> Result<()> {
        let is_stray = |word: &Word| matches!(word.role, Role::Value | Role::Setting | Role::Property);
        if !self.words.all.get(index).is_some_and(is_stray) {
            return Err("That value is no longer on its line.".into());
        }
        if typed.is_empty() {
            self.words.remove(index);
        }
        self.more(Some(index), typed)
    }

    /// Takes `name=value`, a value alone, or several words as they are written. They replace the word at `index`.
    fn more(&mut self, mut index: Option<usize>, typed: &str) -> Result<()> {
        let is_tree = self.branch.node.is_none();
        let typed = if is_tree { typed.trim_start_matches('$') } else { typed };
        let given = Words::read(&format!("_ {typed}"), false);
        let is_written = given.all.iter().all(Word::is_readable) && given.tail.trim().is_empty();
        let is_several = given.all.iter().skip(2).any(|word| word.role != Role::Value);
        let named = typed.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
        let one = match named.filter(|(name, _)| is_plain_name(name)) {
            _ if typed.is_empty() => return Ok(()),
            Some((name, "")) => Err(format!("`{name}=` needs a value.")),
            Some((name, value)) => {
                let value_type = self.grammar.spec(name).map_or(&ValueType::Any, |spec| spec.value_type());
                values::spell(value_type, value).map(|value| Word::setting(name, &value))
            }
            None => values::spell(&ValueType::Any, typed).map(|value| Word::new(Role::Value, values::bare(&value))),
        };
        let words = match one {
            Ok(word) if !(is_written && is_several) => vec![word],
            _ if is_written => given.all[1..].to_vec(),
            one => vec![one?],
        };
        for word in words {
            let taken = match parameter(&word) {
                Some(name) if is_tree => self.parameter(&name).map(|at| (at, name)),
                None if is_tree && word.role == Role::Value => return Err("Write `name` or `name=default`.".into()),
                _ if word.role == Role::Title => self.words.position(word.role).map(|at| (at, "title".into())),
                _ if word.role == Role::Label => self.words.position(word.role).map(|at| (at, "label".into())),
                _ => word.key.clone().and_then(|key| Some((self.words.setting(&key)?, key))),
            };
            if let Some((_, name)) = taken.filter(|&(at, _)| Some(at) != index) {
                return Err(format!("The line has `{name}` already."));
            }
            self.words.put(index.take(), word);
        }
        Ok(())
    }

    fn label(&mut self, typed: &str) -> Result<()> {
        let label = unquoted(typed.strip_prefix('@').unwrap_or(typed));
        let has_it =
            |other: &Branch<'a>| other != self.branch && other.node.and_then(|node| node.label()) == Some(&label);
        match (self.branch.keyword, self.file.whole_tree(self.branch).find(|other| has_it(other))) {
            ("refresh", _) if label.is_empty() => return Err("`refresh` needs the label of what it clears.".into()),
            ("refresh", _) | (_, None) => self.note(Role::Label, (!label.is_empty()).then(|| Name(&label).to_string())),
            (_, Some(other)) => return Err(format!("Line {} has the label `{label}` already.", other.index + 1)),
        }
        Ok(())
    }

    fn note(&mut self, role: Role, spelt: Option<String>) {
        match (self.words.position(role), spelt) {
            (index, Some(spelt)) => self.words.put(index, Word::new(role, spelt)),
            (Some(index), None) => _ = self.words.remove(index),
            (None, None) => {}
        }
    }
}

/// Gives a setting a value that is spelt already.
pub(super) fn set_value(grammar: &Grammar, words: &mut Words, name: &str, spelt: &str) {
    words.set(name, spelt, grammar.is_flag(name));
    let is_flag_word = |text: &str| grammar.spec(text).is_some_and(|spec| *spec.value_type() == ValueType::Bool);
    // Bare, the state `sealed` would be read as that flag.
    if let (Some(index), Ok(Value::Text(text))) = (words.setting(name), read_value(spelt))
        && is_flag_word(&text)
    {
        words.spell_out(index);
    }
}

fn name(typed: &str) -> Result<String> {
    let name = unquoted(typed);
    if name.is_empty() { Err("A name cannot be empty.".into()) } else { Ok(Name(&name).to_string()) }
}
