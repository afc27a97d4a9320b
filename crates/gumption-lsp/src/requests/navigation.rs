//! Definitions and uses.

use std::path::Path;

use gumption_language::{Location, SymbolKind};
use lsp_types::{self as lsp, DocumentHighlight, Position, ReferenceParams, TextDocumentPositionParams};

use super::Context;
use crate::{lines::units, scan, uri};

impl Context<'_> {
    pub(super) fn definition(&self, params: &TextDocumentPositionParams) -> Option<Vec<lsp::Location>> {
        let ((path, _, offset), project) = (self.place(params)?, &self.workspace.project);
        Some(match project.symbol_at(&path, offset)?.kind {
            SymbolKind::Task => vec![self.source_of_task(&path, offset)?],
            _ => self.locations(&project.definition(&path, offset)),
        })
    }

    pub(super) fn references(&self, params: &ReferenceParams) -> Option<Vec<lsp::Location>> {
        let (path, _, offset) = self.place(&params.text_document_position_params)?;
        let mut found = self.workspace.project.references(&path, offset);
        found.retain(|place| params.context.include_declaration || !place.is_definition);
        Some(self.locations(&found))
    }

    pub(super) fn highlights(&self, params: &TextDocumentPositionParams) -> Option<Vec<DocumentHighlight>> {
        let (path, lines, offset) = self.place(params)?;
        let here = self.workspace.project.references(&path, offset).into_iter().filter(|place| place.path == path);
        Some(here.map(|place| DocumentHighlight::new(lines.range(&place.range), None)).collect())
    }

    /// A place in a file of another format leads to its top.
    fn locations(&self, places: &[Location]) -> Vec<lsp::Location> {
        let mut found = Vec::new();
        for places in places.chunk_by(|a, b| a.path == b.path) {
            let (uri, lines) = (self.workspace.uri(&places[0].path), self.workspace.lines(&places[0].path));
            let ranges = places.iter().map(|place| lines.as_ref().map(|lines| lines.range(&place.range)));
            found.extend(ranges.map(|range| lsp::Location::new(uri.clone(), range.unwrap_or_default())));
        }
        found.dedup();
        found
    }

    /// The manifest has the compiler's path, which starts at the game's Cargo workspace.
    fn source_of_task(&self, path: &Path, offset: usize) -> Option<lsp::Location> {
        let workspace = self.workspace;
        let task = workspace.project.task_at(path, workspace.project.syntax(path)?.line_at(offset))?;
        let (file, line) = task.source()?;
        let folders =
            workspace.manifests.path_for(path).into_iter().chain([path]).flat_map(|own| own.ancestors().skip(1));
        let mut places = folders.chain(workspace.roots.iter().map(|root| &**root)).map(|folder| folder.join(file));
        let (file, code) = places.find_map(|file| scan::read(&file).ok().map(|code| (file, code)))?;
        let at = find_task(&String::from_utf8_lossy(&code), task.name(), line.saturating_sub(1));
        Some(lsp::Location::new(uri::from_path(&uri::without_dots(&file)), lsp::Range::new(at, at)))
    }
}

/// The code may have moved since the game wrote its manifest, so this is the task's name nearest to the line.
fn find_task(code: &str, name: &str, line: u32) -> Position {
    let starts = [format!("fn {name}("), format!("fn {name}<"), format!("\"{name}\"")];
    let named = code.lines().zip(0..).filter_map(|(text, line)| {
        let start = starts.iter().find_map(|start| Some(text.find(start)? + start.len() - name.len() - 1))?;
        Some(Position::new(line, units(&text[..start])))
    });
    named.min_by_key(|at| at.line.abs_diff(line)).unwrap_or(Position::new(line, 0))
}
