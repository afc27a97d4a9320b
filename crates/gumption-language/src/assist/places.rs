//! Finds what is on a line and around it.

use std::{ops::Range, path::Path};

use gumption::{Builtin, Kind, SettingSpec, TaskKind, TaskSpec};
use gumption_nodes::{SPECS, api::Spec, custom, planning::COST, random::WEIGHT};
use gumption_script::value::tokens::{self, Token};

use crate::{
    file::name_for_main,
    mention::{SymbolKind, parents_setting},
    project::Project,
    syntax::{LineKind, Part, Role, Syntax},
};

/// The tokens of the expression in a range, each with its own.
pub(super) fn tokens_in<'a>(
    syntax: &'a Syntax,
    range: &Range<usize>,
) -> impl Iterator<Item = (Range<usize>, Token<'a>)> + use<'a> {
    tokens::all(syntax.slice(range)).map(|(written, token)| {
        let start = written.as_ptr().addr() - syntax.text().as_ptr().addr();
        (start..start + written.len(), token)
    })
}

/// The part that has this byte.
pub(super) fn part_at(syntax: &Syntax, offset: usize) -> Option<&Part> {
    syntax.lines()[syntax.line_at(offset)].parts.iter().find(|part| part.range.contains(&offset))
}

/// The nearest line of this kind that a line is under.
pub(super) fn nearest_above(syntax: &Syntax, line: usize, kind: Kind) -> Option<usize> {
    let mut above = std::iter::successors(syntax.lines()[line].parent, |&line| syntax.lines()[line].parent);
    above.find(|&line| syntax.lines()[line].node() == Some(kind))
}

/// The trees that a file defines, each with its `tree` line and the name that `user` calls it by.
pub(super) fn trees_of<'a>(
    project: &'a Project,
    path: &'a Path,
    user: &Path,
) -> impl Iterator<Item = (usize, String)> + use<'a> {
    let is_own = path == user;
    let trees = project.mentions(path).iter().filter(|own| own.kind == SymbolKind::Tree && own.is_definition);
    trees.map(move |own| (own.line, if own.name == "main" && !is_own { name_for_main(path) } else { own.name.clone() }))
}

/// The `##` lines directly above a line.
pub(super) fn description_lines(syntax: &Syntax, line: usize) -> Range<usize> {
    let above = syntax.lines()[..line].iter().rposition(|line| line.kind != LineKind::Description);
    above.map_or(0, |above| above + 1)..line
}

/// The built-in node that a line is, or will be once it is complete.
pub(super) fn builtin_on(project: &Project, path: &Path, line: usize) -> Option<&'static Builtin> {
    let syntax = project.syntax(path)?;
    let line = &syntax.lines()[line];
    line.builtin().or_else(|| {
        let head = syntax.slice(&line.part(Role::Head)?.range);
        let is_task =
            project.manifest_for(path).is_some_and(|game| game.tasks().iter().any(|task| task.name() == head));
        Builtin::all().iter().find(|builtin| builtin.keyword() == head && !is_task)
    })
}

/// The name and kind of the task that a line calls.
pub(super) fn task_on(syntax: &Syntax, index: usize) -> Option<(String, TaskKind)> {
    let line = &syntax.lines()[index];
    let kind = match line.node()? {
        Kind::Condition => TaskKind::Condition,
        Kind::Instant => TaskKind::Instant,
        Kind::Action => TaskKind::Action,
        Kind::Custom => TaskKind::Composite,
        Kind::Consider => return Some((syntax.name_on(index)?, TaskKind::Scorer)),
        kind => {
            let setting = syntax.setting(index, spec_of(kind)?.targets?)?;
            return Some((syntax.value(setting)?.as_text()?.into(), TaskKind::Targets));
        }
    };
    Some((syntax.name(line.part(Role::Head)?), kind))
}

pub(super) fn spec_of(kind: Kind) -> Option<&'static Spec> {
    SPECS.get(kind as usize).map(|&(_, spec)| spec)
}

/// The settings that the catalog and the manifest give a line.
pub(super) fn settings_on<'a>(project: &'a Project, path: &Path, index: usize) -> Vec<&'a SettingSpec> {
    let syntax = project.syntax_of(path);
    let own = match builtin_on(project, path, index) {
        Some(builtin) => builtin.settings(),
        None if syntax.lines()[index].node() == Some(Kind::Custom) => &custom::SETTINGS,
        None => &[],
    };
    let of_task = project.task_at(path, index).into_iter().flat_map(TaskSpec::settings);
    let of_parent = [&WEIGHT, &COST].into_iter().filter(|spec| parents_setting(syntax, index) == Some(spec.name()));
    of_task.chain(own).chain(of_parent).collect()
}

impl Project {
    /// What the manifest says of the task that a line calls.
    pub fn task_at(&self, path: &Path, line: usize) -> Option<&TaskSpec> {
        let (name, kind) = task_on(self.syntax(path)?, line)?;
        let namesakes = self.manifest_for(path)?.tasks().iter().filter(|task| task.name() == name);
        namesakes.min_by_key(|task| task.kind() != kind)
    }
}
