//! The requests that are answered with edits.

use std::path::Path;

use gumption::{Kind, Tree};
use gumption_language::Change;
use lsp_server::ErrorCode;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DocumentFormattingParams, OptionalVersionedTextDocumentIdentifier,
    PrepareRenamePlaceholder, RenameParams, TextDocumentEdit, TextDocumentIdentifier, TextDocumentPositionParams,
    TextEdit, Uri, WorkspaceEdit,
};
use serde::{Deserialize, Serialize};

use super::{Context, Failure, read};

/// A code action that is worked out once it is chosen, since one is asked for at every move of the caret.
#[derive(Serialize, Deserialize)]
struct Refactoring {
    uri: Uri,
    version: Option<i32>,
    line: usize,
    /// The name of the tree to extract. With none, the line is inlined.
    extracted: Option<String>,
}

impl Context<'_> {
    pub(super) fn prepare_rename(
        &self,
        params: &TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenamePlaceholder>, Failure> {
        let Some((path, lines, offset)) = self.place(params) else { return Ok(None) };
        let symbol = self.workspace.project.can_rename(&path, offset)?;
        // On a `$` or an `@`, the range must still have the caret in it.
        Ok(Some(PrepareRenamePlaceholder::new(
            lines.range(&(symbol.range.start.min(offset)..symbol.range.end)),
            symbol.name,
        )))
    }

    pub(super) fn rename(&self, params: &RenameParams) -> Result<Option<WorkspaceEdit>, Failure> {
        let Some((path, _, offset)) = self.place(&params.text_document_position_params) else { return Ok(None) };
        Ok(Some(self.workspace_edit(&self.workspace.project.rename(&path, offset, &params.new_name)?)))
    }

    /// A text with syntax errors is left alone. Its diagnostics say why, and an error here would come up at every save.
    pub(super) fn formatting(&self, params: &DocumentFormattingParams) -> Option<Vec<TextEdit>> {
        let path = self.workspace.path(&params.text_document.uri);
        let (lines, text) = (self.workspace.lines(&path)?, self.workspace.project.text(&path)?);
        let body = text.trim_start_matches('\u{feff}');
        let formatted = Tree::reformat(&path.to_string_lossy(), body.as_bytes()).ok()?;
        let whole = lines.range(&(text.len() - body.len()..text.len()));
        Some((formatted != body).then(|| TextEdit::new(whole, formatted)).into_iter().collect())
    }

    pub(super) fn code_actions(&self, params: &CodeActionParams) -> Vec<CodeAction> {
        let path = self.workspace.path(&params.text_document.uri);
        let is_wanted = |kind: CodeActionKind| {
            let is_within = |only: &CodeActionKind| format!("{kind}.").starts_with(&format!("{only}."));
            params.context.only.as_ref().is_none_or(|only| only.iter().any(is_within))
        };
        let mut actions = self.quick_fixes(&path, params.range.start.line..=params.range.end.line);
        actions.extend(self.refactorings(&path, params).into_iter().flatten());
        actions.retain(|action| action.kind.clone().is_some_and(is_wanted));
        let complete = |action| if self.client.resolves_actions { Some(action) } else { self.resolve(action).ok() };
        actions.into_iter().filter_map(complete).collect()
    }

    pub(super) fn resolve(&self, mut action: CodeAction) -> Result<CodeAction, Failure> {
        let Some(data) = action.data.take() else { return Ok(action) };
        let Refactoring { uri, version, line, extracted } = read(data)?;
        let (project, path) = (&self.workspace.project, self.workspace.path(&uri));
        if version != self.workspace.version(&path) {
            return Err(Failure(ErrorCode::ContentModified, "the text has changed since this was offered".into()));
        }
        let change = extracted.map_or_else(|| project.inline(&path, line), |name| project.extract(&path, line, &name));
        Ok(CodeAction { edit: Some(self.workspace_edit(&change?)), ..action })
    }

    /// A caret anywhere on a diagnostic's line will do.
    fn quick_fixes(&self, path: &Path, lines: std::ops::RangeInclusive<u32>) -> Vec<CodeAction> {
        let mut actions = Vec::new();
        for problem in self.diagnostics.of(path).into_iter().filter(|own| lines.contains(&own.shown.range.start.line)) {
            actions.extend(problem.source.iter().flat_map(|source| self.workspace.project.fixes(source)).map(|fix| {
                CodeAction {
                    kind: Some(CodeActionKind::QuickFix),
                    diagnostics: Some(vec![problem.shown.clone()]),
                    is_preferred: Some(fix.is_preferred),
                    edit: Some(self.workspace_edit(&fix.change)),
                    title: fix.title,
                    ..CodeAction::default()
                }
            }));
        }
        actions
    }

    fn refactorings(&self, path: &Path, params: &CodeActionParams) -> Option<Vec<CodeAction>> {
        let (project, line) = (&self.workspace.project, params.range.start.line as usize);
        let syntax = project.syntax(path)?;
        let (first, end) = (syntax.lines().get(line)?, params.range.end);
        let is_call = first.node()? == Kind::Run;
        // Each is for one branch, and would mislead where several are selected.
        let selected = end.line as usize + usize::from(end.character > 0);
        if syntax.lines().iter().take(selected).skip(first.end).any(|line| line.node().is_some()) {
            return None;
        }
        let action = |title, kind, extracted| {
            let (uri, version) = (params.text_document.uri.clone(), self.workspace.version(path));
            let data = serde_json::to_value(Refactoring { uri, version, line, extracted }).ok();
            CodeAction { title, kind: Some(kind), data, ..CodeAction::default() }
        };
        let extract = project
            .can_extract(path, line)
            .ok()
            .map(|name| action(format!("Extract to the tree `{name}`"), CodeActionKind::RefactorExtract, Some(name)));
        let inline = syntax
            .name_on(line)
            .filter(|_| is_call)
            .map(|name| action(format!("Inline `{name}`"), CodeActionKind::RefactorInline, None));
        Some(inline.into_iter().chain(extract).collect())
    }

    fn workspace_edit(&self, change: &Change) -> WorkspaceEdit {
        let files = change.files.iter().filter_map(|(path, edits)| {
            let lines = self.workspace.lines(path)?;
            Some((
                self.workspace.uri(path),
                self.workspace.version(path),
                edits.iter().map(|edit| lines.edit(edit)).collect::<Vec<_>>(),
            ))
        });
        if !self.client.versions_edits {
            return WorkspaceEdit {
                changes: Some(files.map(|(uri, _, edits)| (uri, edits)).collect()),
                ..WorkspaceEdit::default()
            };
        }
        let documents = files.map(|(uri, version, edits)| {
            let document = OptionalVersionedTextDocumentIdentifier::new(version, TextDocumentIdentifier::new(uri));
            TextDocumentEdit::new(document, edits.into_iter().map(Into::into).collect()).into()
        });
        WorkspaceEdit { document_changes: Some(documents.collect()), ..WorkspaceEdit::default() }
    }
}
