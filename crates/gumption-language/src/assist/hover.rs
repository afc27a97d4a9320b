//! Says what the word at a place is.

use std::{ops::Range, path::Path};

use gumption::{ValueType, lint::Lint};
use gumption_script::diagnostic::ALLOW;

use super::{
    describe::Description,
    places::{part_at, settings_on},
};
use crate::{
    mention::SymbolKind,
    project::Project,
    symbol::Symbol,
    syntax::{Part, Role, Syntax},
};

impl Project {
    /// The word that has this byte, and help on it.
    pub fn hover(&self, path: &Path, offset: usize) -> Option<(Range<usize>, Description)> {
        let syntax = self.syntax(path)?;
        let (index, part) = (syntax.line_at(offset), part_at(syntax, offset)?);
        if let Some(symbol) = self.symbol_at(path, offset) {
            return Some((symbol.range.clone(), self.describe_symbol(path, &symbol)?));
        }
        let mut settings = settings_on(self, path, index).into_iter();
        let line = &syntax.lines()[index];
        let description = match part.role {
            Role::Head => match line.builtin() {
                Some(builtin) => Description::of_builtin(builtin),
                None if line.node().is_some() => return None,
                None => Description::of_word(&syntax.name(part).to_lowercase())?,
            },
            Role::Setting => {
                Description::of_setting(settings.find(|spec| spec.name().eq_ignore_ascii_case(&syntax.name(part)))?)
            }
            Role::Value => Description::of_setting(
                settings.find(|spec| spec.value_type == ValueType::Bool && syntax.is_word(part, spec.name()))?,
            ),
            Role::Property if syntax.name(part) == ALLOW => allowed(syntax, part)?,
            _ => return None,
        };
        Some((part.range.clone(), description))
    }

    fn describe_symbol(&self, path: &Path, symbol: &Symbol) -> Option<Description> {
        let at = symbol.range.start;
        if symbol.kind == SymbolKind::Task {
            return self.task_at(path, self.syntax(path)?.line_at(at)).map(Description::of_task);
        }
        let place = self.definition(path, at).into_iter().next()?;
        let syntax = self.syntax(&place.path)?;
        Some(match symbol.kind {
            SymbolKind::File => Description::of_line(syntax, syntax.entry()?),
            SymbolKind::Key if !place.is_definition => {
                let text = format!("A key with no `key` line. It is first named on line {}.", place.line + 1);
                Description::new(super::spell::key(&symbol.name), text)
            }
            _ => Description::of_line(syntax, place.line),
        })
    }
}

fn allowed(syntax: &Syntax, part: &Part) -> Option<Description> {
    let list = syntax.value(part)?;
    let lints = list.as_text()?.split([' ', ',']).filter_map(Lint::named);
    let lints: String = lints.map(|lint| format!("\n- `{lint}`: {}", lint.summary())).collect();
    Some(Description::new("", format!("Turns lints off for this line and all under it.\n{lints}")))
}
