//! Keeps the editor's diagnostics up to date, one file's check at a time.
//!
//! A check of a file also finds things in the files that it uses, such as a parameter that its argument does not fit. So a
//! file shows what its own check has found, and what those of its users have found in it.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    path::{Path, PathBuf},
};

use gumption::{Diagnostic, Severity, lint::Lint};
use gumption_language::{Project, SymbolKind};
use lsp_types::{self as lsp, DiagnosticSeverity, DiagnosticTag, Position, PublishDiagnosticsParams, Uri};

use crate::{lines::units, workspace::Workspace};

/// A diagnostic as the editor has it, and as the engine gave it, with its fixes.
pub(crate) struct Problem {
    pub shown: lsp::Diagnostic,
    pub source: Option<Diagnostic>,
}

#[derive(Default)]
pub(crate) struct Diagnostics {
    /// The files to check, the most pressing first.
    pending: VecDeque<PathBuf>,
    /// By the file that they are in, and then by the one whose check found them.
    found: BTreeMap<PathBuf, BTreeMap<PathBuf, Vec<Problem>>>,
    /// The files that some `use` line names.
    used: BTreeSet<PathBuf>,
    /// What the editor has, and under which URI.
    published: BTreeMap<PathBuf, (Uri, Vec<lsp::Diagnostic>)>,
}

impl Diagnostics {
    /// These files have changed, come or gone. Those that are open are checked first, before their open users.
    pub(crate) fn invalidate(&mut self, project: &Project, paths: &[PathBuf]) {
        for path in paths {
            // Their places were in the old text.
            self.found.remove(path);
        }
        let changed = paths.iter().map(PathBuf::as_path);
        let users = project.with_all_users(changed.clone());
        // Whether a file is a library depends on whether it is used.
        let (was_used, is_used) = (std::mem::take(&mut self.used), project.paths().flat_map(|path| project.uses(path)));
        self.used = is_used.cloned().collect();
        let libraries: Vec<_> = self.used.symmetric_difference(&was_used).cloned().collect();

        let all = changed.chain(users).chain(libraries.iter().map(PathBuf::as_path));
        let (open, closed): (Vec<_>, Vec<_>) = all.partition(|path| project.is_open(path));
        self.check_first(open);
        self.check_later(closed);
    }

    fn check_first<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        let later = std::mem::take(&mut self.pending);
        self.check_later(paths);
        self.check_later(later.iter().map(PathBuf::as_path));
    }

    fn check_later<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        let mut queued: BTreeSet<_> = self.pending.iter().cloned().collect();
        self.pending.extend(paths.into_iter().map(Path::to_owned).filter(|path| queued.insert(path.clone())));
    }

    /// Every file that there is, or that has diagnostics, the open ones first.
    pub(crate) fn invalidate_all(&mut self, workspace: &Workspace) {
        let (project, shown) = (&workspace.project, self.published.keys().cloned().collect::<Vec<_>>());
        self.check_first(project.paths().filter(|path| project.is_open(path)).chain(workspace.manifests.paths()));
        self.check_later(project.paths().chain(shown.iter().map(PathBuf::as_path)));
    }

    /// The file to check next.
    pub(crate) fn next(&self) -> Option<&Path> {
        self.pending.front().map(PathBuf::as_path)
    }

    pub(crate) fn take_next(&mut self) -> Option<PathBuf> {
        self.pending.pop_front()
    }

    /// Whether the file was waiting for a check.
    pub(crate) fn take(&mut self, path: &Path) -> bool {
        self.pending.iter().position(|own| own == path).and_then(|index| self.pending.remove(index)).is_some()
    }

    /// Checks a file, and returns what to tell the editor.
    pub(crate) fn check(&mut self, workspace: &Workspace, path: &Path) -> Vec<PublishDiagnosticsParams> {
        let stale = self.found.iter_mut().filter_map(|(file, by_check)| by_check.remove(path).map(|_| file.clone()));
        let mut touched: BTreeSet<_> = stale.collect();
        for (file, problem) in find(workspace, path, self.used.contains(path)) {
            self.found.entry(file.clone()).or_default().entry(path.into()).or_default().push(problem);
            touched.insert(file);
        }
        touched.remove(path);
        let others = touched.iter().map(|file| (&**file, false));
        [(path, workspace.project.is_open(path))]
            .into_iter()
            .chain(others)
            .filter_map(|(file, is_due)| self.publish(workspace, file, is_due))
            .collect()
    }

    /// What a file shows, in order.
    pub(crate) fn of(&self, path: &Path) -> Vec<&Problem> {
        let key = |problem: &&Problem| {
            let text = problem.source.as_ref().map(|source| source.message().to_owned());
            (problem.shown.range, text)
        };
        let mut by_check: Vec<_> = self.found.get(path).into_iter().flatten().collect();
        by_check.sort_by_key(|(checked, _)| *checked != path);
        let mut problems: Vec<_> = by_check.into_iter().flat_map(|(_, problems)| problems).collect();
        problems.sort_by_cached_key(key);
        problems.dedup_by_key(|problem| key(&&**problem));
        problems
    }

    /// Unless an answer `is_due`, only a change is told.
    fn publish(&mut self, workspace: &Workspace, path: &Path, is_due: bool) -> Option<PublishDiagnosticsParams> {
        let diagnostics: Vec<_> = self.of(path).into_iter().map(|problem| problem.shown.clone()).collect();
        let old = self.published.remove(path);
        let is_news = diagnostics != old.as_ref().map_or(&[][..], |(_, old)| old);
        let uri = old.filter(|_| !workspace.project.is_open(path)).map_or_else(|| workspace.uri(path), |(uri, _)| uri);
        if !diagnostics.is_empty() {
            self.published.insert(path.into(), (uri.clone(), diagnostics.clone()));
        }
        (is_due || is_news).then(|| PublishDiagnosticsParams { uri, version: workspace.version(path), diagnostics })
    }
}

/// What a check of one file finds, each with the file that it is in.
fn find(workspace: &Workspace, path: &Path, is_library: bool) -> Vec<(PathBuf, Problem)> {
    let project = &workspace.project;
    let mut diagnostics = match workspace.manifests.errors_of(path) {
        Some(errors) => errors.into(),
        None if project.text(path).is_some() => project.diagnostics(path),
        None => Vec::new(),
    };
    // Nobody needs all of a library.
    diagnostics.retain(|diagnostic| !is_library || diagnostic.lint() != Some(Lint::UnusedTree));
    let placed = diagnostics.into_iter().map(|diagnostic| {
        let file = Project::file_of(&diagnostic).unwrap_or_else(|| path.into());
        let has_mark = project.text(&file).is_some_and(|text| text.starts_with('\u{feff}'));
        (file, Problem { shown: show(&diagnostic, has_mark), source: Some(diagnostic) })
    });
    let mut found: Vec<_> = placed.collect();
    found.extend(broken_uses(workspace, path, &found).into_iter().map(|problem| (path.into(), problem)));
    found
}

/// A file is of no use while one that it uses has errors, which its `use` line says.
fn broken_uses(workspace: &Workspace, path: &Path, found: &[(PathBuf, Problem)]) -> Vec<Problem> {
    let (project, is_error) =
        (&workspace.project, |problem: &Problem| problem.shown.severity == Some(DiagnosticSeverity::Error));
    let errors: Vec<_> = found.iter().filter(|(file, problem)| file != path && is_error(problem)).collect();
    let Some(lines) = (!errors.is_empty()).then(|| workspace.lines(path)).flatten() else { return Vec::new() };
    let lines_of_use = project.mentions(path).iter().filter(|mention| mention.kind == SymbolKind::File);
    let problems = lines_of_use.zip(project.uses(path)).filter_map(|(mention, used)| {
        let reached = project.with_used(used);
        let (file, error) = errors.iter().find(|(file, _)| reached.contains(&**file))?;
        let (location, message) =
            (lsp::Location::new(workspace.uri(file), error.shown.range), error.source.as_ref()?.message());
        let shown = lsp::Diagnostic {
            range: lines.range(&mention.range),
            message: format!(
                "{} has an error on line {}: {message}",
                file.file_name()?.display(),
                location.range.start.line + 1
            )
            .into(),
            related_information: Some(vec![lsp::DiagnosticRelatedInformation::new(location, message.into())]),
            ..blank(DiagnosticSeverity::Error)
        };
        Some(Problem { shown, source: None })
    });
    problems.collect()
}

/// The engine does not count a byte-order mark, and an editor that sends one does.
fn show(diagnostic: &Diagnostic, has_mark: bool) -> lsp::Diagnostic {
    let range = diagnostic.position().map(|position| {
        let ([before, marked, _], line) = (position.split_line(), position.line() as u32 - 1);
        let start = units(before) + u32::from(has_mark && line == 0);
        lsp::Range::new(Position::new(line, start), Position::new(line, start + units(marked)))
    });
    let is_dead = matches!(diagnostic.lint(), Some(Lint::Unreachable | Lint::UnusedTree | Lint::UnreachedState));
    let help = diagnostic.help().map(|help| format!("\nhelp: {help}"));
    lsp::Diagnostic {
        range: range.unwrap_or_default(),
        code: diagnostic.lint().map(|lint| lsp::Code::String(lint.name().into())),
        message: format!("{}{}", diagnostic.message(), help.unwrap_or_default()).into(),
        tags: is_dead.then(|| vec![DiagnosticTag::Unnecessary]),
        ..blank(match diagnostic.severity() {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            _ => DiagnosticSeverity::Hint,
        })
    }
}

fn blank(severity: DiagnosticSeverity) -> lsp::Diagnostic {
    lsp::Diagnostic { severity: Some(severity), source: Some("gumption".into()), ..Default::default() }
}
